//! Shortens a body by moving whole sections into `references/`.

use rustc_hash::FxHashSet;

use crate::rules::engine::Fix;
use crate::skill::body::commands;
use crate::skill::body::mentions::{self, MentionForm};
use crate::skill::body::sections::{Role, is_step_title};
use crate::skill::{FileChange, Skill};
use crate::syntax::markdown::Heading;
use crate::syntax::{Edit, Span, apply_edits, prose, yaml};

/// A shorter section is not worth a file.
const MIN_LINES: usize = 15;
/// The heading, the pointer and the blank lines around it.
const STUB_LINES: usize = 4;
const STUB_BYTES: usize = 200;
/// The model needs these on every use.
const ESSENTIAL: [&str; 14] = [
    "when to use",
    "rule",
    "rules",
    "constraints",
    "safety",
    "security",
    "important",
    "critical",
    "guardrails",
    "principles",
    "quick start",
    "boundaries",
    "never",
    "mandatory",
];

/// Moves large, late sections until the body is within both limits, or else asks the author to.
pub(in crate::rules) fn into_references(skill: &Skill, max_lines: usize, max_bytes: usize) -> Fix {
    let source = &skill.source;
    let (mut lines, mut bytes) = (source.line_count(source.body), source.body.len());
    let mut candidates = movable(skill, source.body, 1);
    // What comes late in a skill is more often detail.
    candidates.sort_by_key(|heading| std::cmp::Reverse(source.line_count(heading.content) * heading.span.start));
    let mut fix = Fix::rewrite(String::new(), []);
    let mut paths = FxHashSet::default();
    for heading in candidates {
        if lines <= max_lines && bytes <= max_bytes {
            break;
        }
        let path = unused_path(skill, &prose::slug(&skill.text()[heading.title]), &mut paths);
        lines = lines + STUB_LINES - source.line_count(heading.section());
        bytes = (bytes + STUB_BYTES).saturating_sub(heading.content.len());
        fix.edits.push(Edit::replace(heading.content, source.with_newlines(&pointer(skill, heading, &path))));
        fix.file_changes.push(FileChange::Write { text: document(skill, heading, &path), path });
    }
    if lines > max_lines || bytes > max_bytes {
        let what =
            format!("cut the body to {max_lines} lines and about 5,000 tokens, by moving detail into references/");
        return super::note_at_end(skill, "Mark the body to shorten", &what);
    }
    fix.edits.sort_by_key(|edit| edit.span);
    fix.title = match fix.edits.len() {
        1 => "Move a section into `references/`".to_owned(),
        count => format!("Move {count} sections into `references/`"),
    };
    fix
}

/// The outermost sections that can be read on demand. Steps stay, with all that they hold.
fn movable(skill: &Skill, within: Span, level: u8) -> Vec<&Heading> {
    let mut sections = Vec::new();
    let mut covered = 0;
    for heading in skill.markdown().headings_in(within).iter().filter(|heading| heading.level > level) {
        let title = &skill.text()[heading.title];
        if heading.span.start < covered || skill.source.line_count(heading.content) < MIN_LINES {
            continue;
        }
        let is_step = Role::of_title(title).any(|role| role == Role::Workflow)
            || title.starts_with(|c: char| c.is_ascii_digit()) && heading.level == 2;
        if is_step || prose::has_any(title, &ESSENTIAL) {
            covered = heading.content.end;
            continue;
        }
        let holds_required =
            std::iter::once(heading).chain(skill.markdown().headings_in(heading.content)).any(|inner| {
                let mut roles = Role::of_title(&skill.text()[inner.title]);
                is_step_title(&skill.text()[inner.title])
                    || roles.any(|role| {
                        matches!(role, Role::Workflow | Role::QuickReference)
                            || role == Role::Overview && inner.level == 2
                    })
            });
        if !holds_required
            && !needs_substitution(skill, heading.content)
            && skill.source.line_at(heading.span.start).text.starts_with('#')
        {
            covered = heading.content.end;
            sections.push(heading);
        }
    }
    sections
}

/// Claude Code fills in placeholders and runs commands only in `SKILL.md` itself.
fn needs_substitution(skill: &Skill, section: Span) -> bool {
    let text = &skill.text()[section];
    text.contains("$ARGUMENTS")
        || text.contains("${CLAUDE_")
        || commands::load_commands(&skill.source).any(|command| section.contains(command.span.start))
}

fn unused_path(skill: &Skill, slug: &str, taken: &mut FxHashSet<String>) -> String {
    let folder = if skill.bundle().has_folder("reference") && !skill.bundle().has_folder("references") {
        "reference"
    } else {
        "references"
    };
    let words: Vec<_> = slug.split('-').skip_while(|word| word.parse::<u32>().is_ok()).take(6).collect();
    let stem = Some(words.join("-"))
        .filter(|stem| !stem.is_empty() && stem != "skill")
        .unwrap_or_else(|| "details".to_owned());
    let names = (1..)
        .map(|count| if count == 1 { format!("{folder}/{stem}.md") } else { format!("{folder}/{stem}-{count}.md") });
    let is_free = |path: &String| {
        !skill.bundle().exists(path) && !skill.bundle().files().iter().any(|file| file.path.eq_ignore_ascii_case(path))
    };
    names.filter(is_free).find(|path| taken.insert(path.clone())).unwrap_or_default()
}

/// What stays under the heading: when to read the file, and direct links to the files that the section named.
fn pointer(skill: &Skill, heading: &Heading, path: &str) -> String {
    let text = skill.text();
    let parts = skill.markdown().headings_in(heading.content).iter().filter(|inner| inner.level == heading.level + 1);
    let topics: Vec<_> = parts.map(|inner| yaml::one_line(&text[inner.title])).take(6).collect();
    let names: FxHashSet<_> =
        mentions_in(skill, heading.content).map(|mention| mentions::file_name(&mention.path)).collect();
    let named = skill.bundle().files().iter().filter(|file| file.is_markdown() && names.contains(file.name()));
    let links: Vec<_> = named.map(|file| super::link_to(&file.path)).collect();
    let mut pointer = match skill.body.is_english {
        true => format!("Read {} when you need this part.", super::link_to(path)),
        false => format!("→ {}", super::link_to(path)),
    };
    if topics.len() > 1 {
        pointer += &if skill.body.is_english {
            format!(" It covers: {}.", topics.join("; "))
        } else {
            format!(" ({})", topics.join("; "))
        };
    }
    if !links.is_empty() {
        pointer += &format!(" {} {}", if skill.body.is_english { "It draws on" } else { "→" }, links.join(", "));
    }
    format!("\n{pointer}\n{}", if heading.content.end < text.len() { "\n" } else { "" })
}

/// The section as a file of its own: headings promoted, and links made relative to its folder.
fn document(skill: &Skill, heading: &Heading, path: &str) -> String {
    let (text, section) = (skill.text(), heading.section());
    let folder = &path[..=path.find('/').unwrap_or(0)];
    let atx = skill.markdown().headings_in(section).iter().filter(|inner| text[inner.span].starts_with('#'));
    let promotions = atx.map(|inner| Edit::delete(Span::sized(inner.span.start, usize::from(heading.level) - 1)));
    let links = mentions_in(skill, section).filter(|mention| {
        mention.form == MentionForm::Link
            && text[..mention.span.start].ends_with(['(', '<'])
            && !mention.path.starts_with('/')
    });
    let rebased = links.map(|mention| {
        let written = text[mention.span].trim_start_matches("./");
        Edit::replace(mention.span, written.strip_prefix(folder).map_or(format!("../{written}"), str::to_owned))
    });
    let anchors = skill.markdown().links_in(section).iter().filter_map(|link| {
        let anchor = link.destination.strip_prefix('#')?;
        let is_inside = skill
            .markdown()
            .headings_in(section)
            .iter()
            .any(|inner| prose::slug(&text[inner.title]) == prose::slug(anchor));
        Some(Edit::insert(link.span.start + text[link.span].rfind("(#").filter(|_| !is_inside)? + 1, "../SKILL.md"))
    });
    let local = |edit: Edit| Edit::replace(Span::sized(edit.span.start - section.start, edit.span.len()), edit.text);
    let edits: Vec<_> = promotions.chain(rebased).chain(anchors).map(local).collect();
    apply_edits(&text[section], &edits).trim_end().to_owned() + skill.source.newline()
}

fn mentions_in(skill: &Skill, span: Span) -> impl Iterator<Item = &mentions::Mention> {
    skill.body.mentions.iter().filter(move |mention| span.contains(mention.span.start))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::fixture;

    #[test]
    fn a_section_moves_whole_and_its_links_still_work() {
        let skill = fixture(
            "## Gas ovens\n\nSee [a](references/a.md), [b](b.txt) and [steps](#workflow).\n\n### Dials\n…\n==> references/a.md <==\n==> references/gas-ovens.md <==\n",
        );
        let fix = into_references(&skill, 100, 20_000);
        let [FileChange::Write { path, text }] = &fix.file_changes[..] else { panic!("{fix:?}") };
        assert_eq!(path, "references/gas-ovens-2.md");
        assert!(
            text.starts_with(
                "# Gas ovens\n\nSee [a](a.md), [b](../b.txt) and [steps](../SKILL.md#workflow).\n\n## Dials\n- Oven 0"
            ),
            "{text}"
        );
        assert!(fix.edits[0].text.contains("It draws on [references/a.md](references/a.md)"));
    }

    #[test]
    fn steps_and_sections_with_arguments_stay() {
        for example in ["## Step 1\n…\nDone.", "## Ovens\n\nUse $ARGUMENTS.\n…\nDone."] {
            assert!(into_references(&fixture(example), 100, 20_000).file_changes.is_empty());
        }
    }
}
