use crate::rules::prelude::*;
use crate::skill::FileChange;

pub(crate) static RULE: Rule = Rule {
    id: "singular-reference-folder",
    summary: "The folder is named `reference/`, not `references/`.",
    reason: "The specification's name is the plural, and tools that package or index skills look for it. It costs 10 \
        points of length. The fix moves the folder and updates the paths in `SKILL.md`.",
    basis: Basis::Rubric,
    impact: Impact::Minor,
    fix: FixLevel::Template,
    scope: Scope::Bodies,
    bad: "See [ovens](reference/ovens.md) when baking.\n==> reference/ovens.md <==\nOvens differ.",
    good: "See [ovens](references/ovens.md) when baking.\n==> references/ovens.md <==\nOvens differ.",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    if skill.bundle().has_folder("reference") {
        let span = folder_mentions(skill).next().unwrap_or(skill.anchor());
        findings
            .add(span, "The conventional name for this folder is `references/`")
            .deduct(Category::Length, 10)
            .fix(rename);
    }
}

fn folder_mentions(skill: &Skill) -> impl Iterator<Item = Span> {
    let mentions = skill.body.mentions.iter().filter(|mention| mention.path.starts_with("reference/"));
    mentions.filter_map(|mention| {
        Some(Span::sized(mention.span.start + skill.text()[mention.span].find("reference/")?, "reference".len()))
    })
}

fn rename(skill: &Skill) -> Fix {
    let title = "Rename the folder to `references/`";
    let edits = folder_mentions(skill).map(|span| Edit::replace(span, "references")).collect();
    if !skill.bundle().has_folder("references") {
        return Fix { edits, ..Fix::moving(title, "reference", "references") };
    }
    let paths = skill.bundle().files_under("reference").iter().map(|file| &*file.path);
    let words: Vec<_> = ["mv", "-i", "--"].into_iter().chain(paths.clone()).chain(["references/"]).collect();
    let moves =
        paths.map(|path| FileChange::Move { from: path.to_owned(), to: path.replacen("reference", "references", 1) });
    Fix { edits, file_changes: moves.collect(), ..Fix::command(title, &words) }
}
