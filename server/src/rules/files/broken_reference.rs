use crate::rules::prelude::*;
use crate::skill::body::mentions::{Mention, MentionForm, file_name};
use crate::skill::{BundledFile, keys};
use rustc_hash::FxHashSet;

pub(crate) static RULE: Rule = Rule {
    id: "broken-reference",
    summary: "A link or a mention names a bundled file that is missing, or in another letter case.",
    reason: "The agent is sent to a file that it cannot open; a wrong case works on macOS and fails on Linux. API \
        routes, package names, output paths and placeholders are not references. The fix writes the right name \
        where there is one.",
    basis: Basis::Agents,
    impact: Impact::Fault,
    fix: FixLevel::Safe,
    scope: Scope::Skills,
    bad: "Read FORMS.md before filling one in.\n==> forms.md <==\nForms.",
    good: "Read forms.md before filling one in.\n==> forms.md <==\nForms.",
    check: Check::Skill(check),
};

/// A bare path under one of these is the skill's own, if the skill has that folder.
const BUNDLE_FOLDERS: [&str; 4] = ["references", "reference", "scripts", "assets"];
/// Beside these words a path is made up, is made by the skill, or belongs to something else.
const NOT_OURS: [&str; 34] = [
    "e.g",
    "example",
    "examples",
    "such as",
    "like",
    "create",
    "creates",
    "add",
    "write",
    "writes",
    "save",
    "saves",
    "output",
    "outputs",
    "generate",
    "generates",
    "generated",
    "exists",
    "exist",
    "present",
    "optional",
    "move",
    "put",
    "skill's",
    "project",
    "project's",
    "repo",
    "repo's",
    "repository",
    "its",
    "their",
    "own",
    "upstream",
    "planned",
];

fn check(skill: &Skill, findings: &mut Findings) {
    let bundle = skill.bundle();
    let mut reported = FxHashSet::default();
    for mention in
        skill.body.mentions.iter().filter(|mention| is_literal_path(mention) && bundle.get(&mention.path).is_none())
    {
        if !skill.is_instruction(mention.span.start) || reported.contains(&mention.path) {
            continue;
        }
        let other_case = bundle.files().iter().find(|file| file.path.eq_ignore_ascii_case(&mention.path));
        let (path, span) = (prose::excerpt(&mention.path), mention.span);
        if let Some(file) = other_case.filter(|_| mention.form != MentionForm::Bare || !is_excused(skill, mention)) {
            let (wrong, right) = (mention.path.clone(), file.path.clone());
            let message = format!("The file is named `{right}`: on Linux an agent cannot open `{path}`");
            findings.add(span, message).fix(move |skill| respell(skill, FixLevel::Safe, &wrong, &right));
        } else if is_reference(skill, mention) && !exists_nearby(skill, mention) {
            let is_outside = mention.path.starts_with("../");
            let place =
                if is_outside { "is outside the skill, and is not there" } else { "is not in the skill's folder" };
            let wrong = mention.path.clone();
            findings
                .add(span, format!("`{path}` {place}, so an agent cannot open it"))
                // Outside a repository this may be a partial copy, in which the neighbours are simply left out.
                .impact(if is_outside && !bundle.is_in_repository() { Impact::Minor } else { RULE.impact })
                .fix(move |skill| match likely_file(skill, &wrong) {
                    Some(file) => respell(skill, FixLevel::Unsafe, &wrong, &file.path),
                    None => patches::prompt_after(
                        skill,
                        span.start,
                        "Mark the missing file",
                        "add this file to the skill, or remove the mention",
                    ),
                });
        } else {
            continue;
        }
        reported.insert(&mention.path);
    }
}

fn is_literal_path(mention: &Mention) -> bool {
    const STAND_INS: [&str; 14] =
        ["url", "link", "path", "foo", "bar", "x", "xxx", "name", "file", "filename", "example", "topic", "your", "my"];
    let path = &mention.path;
    !path.is_empty()
        && !path.starts_with(['/', '~'])
        && !path.contains(['{', '<', '>', '$', '*', '[', ':', '…', '%'])
        && !path.contains("...")
        && !path.starts_with("path/to")
        && !path.eq_ignore_ascii_case("SKILL.md")
        && (mention.form == MentionForm::Link && path.contains('.')
            || !STAND_INS
                .contains(&file_name(path).split(['.', '-', '_']).next().unwrap_or_default().to_lowercase().as_str()))
}

/// Whether the author is pointing at a file that should ship with the skill.
fn is_reference(skill: &Skill, mention: &Mention) -> bool {
    let folder = mention.path.split_once('/').map_or("", |(folder, _)| folder);
    match mention.form {
        MentionForm::Link => mention.path.contains(['.', '/']) && !prose::is_quoted(skill.text(), mention.span.start),
        MentionForm::Anchored => true,
        MentionForm::Bare if !BUNDLE_FOLDERS.contains(&folder) => false,
        MentionForm::Bare => {
            let is_document = folder.starts_with("reference") && mention.path.ends_with(".md");
            let is_shown = skill.markdown().in_code_block(mention.span.start) && folder != "scripts";
            // Data under `scripts/` is more often an argument from the user's own project.
            let is_data = folder == "scripts" && !BundledFile::at(&mention.path).is_script();
            (is_document || skill.bundle().has_folder(folder)) && !is_data && !is_shown && !is_excused(skill, mention)
        }
    }
}

fn is_excused(skill: &Skill, mention: &Mention) -> bool {
    let text = skill.text();
    let sentence = skill.sentence_at(mention.span.start);
    let lead = &text[sentence.start.min(mention.span.start)..mention.span.start];
    let near = prose::before(lead, lead.len(), 50);
    let next = prose::after(text, mention.span.end, 16);
    let names_other_skill = prose::words(&text[sentence])
        .any(|word| word != skill.name() && skill.surroundings.library.named(word).next().is_some());
    prose::has_any(near, &NOT_OURS)
        || prose::has_any(next, &["exists", "if", "optional"])
        || lead.trim_end_matches(['`', ' ', '\r', '\n']).ends_with("'s")
        || names_other_skill
        || is_about_skills(skill)
}

/// A skill for writing skills names many files that are only illustrations.
fn is_about_skills(skill: &Skill) -> bool {
    skill.name().split('-').any(|part| matches!(part, "skill" | "skills" | "plugin"))
}

/// A bare path may start from the plugin's or the repository's root instead.
fn exists_nearby(skill: &Skill, mention: &Mention) -> bool {
    let levels = if mention.form == MentionForm::Bare { 4 } else { 0 };
    (0..=levels).any(|level| skill.bundle().exists(&format!("{}{}", "../".repeat(level), mention.path)))
}

fn likely_file<'a>(skill: &'a Skill, wrong: &str) -> Option<&'a BundledFile> {
    let files = skill.bundle().files();
    let mut namesakes = files.iter().filter(|file| file.name().eq_ignore_ascii_case(file_name(wrong)));
    let moved = namesakes.next().filter(|_| namesakes.next().is_none() && !wrong.starts_with("../"));
    moved.or_else(|| skill.bundle().get(keys::nearest(wrong, files.iter().map(|file| &*file.path))?))
}

/// Mends every mention, and a link's text where that repeats the path.
fn respell(skill: &Skill, level: FixLevel, wrong: &str, right: &str) -> Fix {
    let mentions = skill.body.mentions.iter().filter(|mention| mention.path == wrong);
    let edits = mentions.map(|mention| {
        let written = &skill.text()[mention.span];
        match written.strip_suffix(']') {
            Some(label) => {
                Edit::replace(mention.span, format!("{}]({right})", label.split(']').next().unwrap_or(label)))
            }
            None if mention.form == MentionForm::Link => Edit::replace(mention.span, right.replace(' ', "%20")),
            None => Edit::replace(mention.span, right),
        }
    });
    Fix::new(level, format!("Change to `{right}`"), edits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_right_name_is_the_fix() {
        assert_fixed(&RULE, "See [FORMS.md](FORMS.md#top).\n==> forms.md <==\n", "[forms.md](forms.md#top)");
        assert_fixed(&RULE, "See [ovens](ovens.md).\n==> references/ovens.md <==\n", "(references/ovens.md)");
        assert_fixed(&RULE, "Run `scripts/wiegh.py`.\n==> scripts/weigh.py <==\n", "`scripts/weigh.py`");
        assert_flags(&RULE, "Read `references/ovens.md`, then `references/ovens.md`.", &["references/ovens.md"]);
        assert_flags(&RULE, "Run `${CLAUDE_SKILL_DIR}/weigh.py`.", &["weigh.py"]);
    }

    #[test]
    fn other_things_with_slashes_are_not_references() {
        assert_quiet(
            &RULE,
            &[
                "Call `/api/v1/recipes.json` with `@kitchen/scale.js`.",
                "Save it to `assets/menu.png`.\n==> assets/logo.png <==\n",
                "Read `references/<oven>.md` or `references/{oven}.md`.",
                "Run `scripts/build.sh` in the project.",
                "It follows `ovens`'s `references/gas.md`.",
                "Link it as [title](url), [site](https://example.com/a.md) or [top](#top).",
                "See [gas](references/gas%20ovens.md).\n==> references/gas ovens.md <==\n",
                "```markdown\n[a](missing.md)\n```",
            ],
        );
    }
}
