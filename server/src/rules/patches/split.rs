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
const MAX_FILES: usize = 30;
/// The model needs these on every use.
const ESSENTIAL: [&str; 15] = [
    "when to use",
    "when not to use",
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
/// These hold for every result, so the model cannot be left to judge whether it needs them.
const BINDING: [&str; 31] = [
    "output",
    "return format",
    "response format",
    "report format",
    "deliverable",
    "deliverables",
    "delivery",
    "contract",
    "final",
    "checklist",
    "verification",
    "verify",
    "success criteria",
    "acceptance criteria",
    "gate",
    "gates",
    "prerequisite",
    "prerequisites",
    "pre-flight",
    "preflight",
    "before",
    "required",
    "requirements",
    "must",
    "always",
    "scope",
    "boundary",
    "conventions",
    "don't",
    "do not",
    "anti-patterns",
];

/// Moves sections until the body is within both limits, or else asks the author to.
/// What the model is sure to need moves only if detail is not enough.
pub(in crate::rules) fn into_references(skill: &Skill, max_lines: usize, max_bytes: usize) -> Fix {
    let needs = [Need::OnDemand, Need::AtStep, Need::Always];
    let mut attempts = needs.into_iter().filter_map(|most| attempt(skill, most, max_lines, max_bytes));
    attempts.next().unwrap_or_else(|| {
        let what =
            format!("cut the body to {max_lines} lines and about 5,000 tokens, by moving detail into references/");
        super::note_at_end(skill, "Mark the body to shorten", &what)
    })
}

/// When the model has to read a section.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    OnDemand,
    /// Each step keeps its heading, so the order of the workflow stays in view.
    AtStep,
    Always,
}

impl Need {
    /// A subsection is needed as much as the sections that hold it.
    fn of(skill: &Skill, heading: &Heading) -> Self {
        let own = |heading: &Heading| match () {
            () if is_step(skill, heading) => Self::AtStep,
            () if prose::has_any(&skill.text()[heading.title], &BINDING) => Self::Always,
            () => Self::OnDemand,
        };
        let sections = skill.markdown().headings_above(heading.span.start).filter(|section| section.level > 1);
        sections.map(own).max().unwrap_or(Self::OnDemand)
    }
}

/// Moves no section that is needed more than `most`.
fn attempt(skill: &Skill, most: Need, max_lines: usize, max_bytes: usize) -> Option<Fix> {
    let source = &skill.source;
    let (mut lines, mut bytes) = (source.line_count(source.body), source.body.len());
    let mut candidates = movable(skill, most);
    // What comes late in a skill is more often detail.
    candidates.sort_by_cached_key(|heading| {
        (Need::of(skill, heading), std::cmp::Reverse(source.line_count(heading.content) * heading.span.start))
    });
    let mut fix = Fix::rewrite(String::new(), []);
    let mut paths = FxHashSet::default();
    for heading in candidates.into_iter().take(MAX_FILES) {
        let path = unused_path(skill, &prose::slug(&skill.text()[heading.title]), &mut paths);
        let pointer = source.with_newlines(&pointer(skill, heading, &path));
        lines = lines + STUB_LINES - source.line_count(heading.section());
        bytes = bytes + pointer.len() - heading.content.len();
        fix.edits.push(Edit::replace(heading.content, pointer));
        fix.file_changes.push(FileChange::Write { text: document(skill, heading, &path), path });
        if lines <= max_lines && bytes <= max_bytes {
            fix.edits.sort_by_key(|edit| edit.span);
            fix.title = match fix.edits.len() {
                1 => "Move a section into `references/`".to_owned(),
                count => format!("Move {count} sections into `references/`"),
            };
            return Some(fix);
        }
    }
    None
}

/// The outermost sections that can go into a file of their own.
fn movable(skill: &Skill, most: Need) -> Vec<&Heading> {
    let (text, markdown) = (skill.text(), skill.markdown());
    let has_role = |heading: &Heading, wanted: Role| Role::of_title(&text[heading.title]).any(|role| role == wanted);
    let mut sections = Vec::new();
    let mut covered = 0;
    for heading in markdown.headings.iter().filter(|heading| heading.level > 1) {
        if heading.span.start < covered || skill.source.line_count(heading.content) < MIN_LINES {
            continue;
        }
        if prose::has_any(&text[heading.title], &ESSENTIAL) || Need::of(skill, heading) > most {
            covered = heading.content.end;
            continue;
        }
        let inner = markdown.headings_in(heading.content);
        let is_frame = has_role(heading, Role::Workflow) && !is_step_title(&text[heading.title])
            || has_role(heading, Role::Overview) && heading.level == 2
            || std::iter::once(heading).chain(inner).any(|heading| has_role(heading, Role::QuickReference))
            || !is_step(skill, heading) && inner.iter().any(|inner| is_step(skill, inner));
        if !is_frame && !needs_substitution(skill, heading.content) && text[heading.span].starts_with('#') {
            covered = heading.content.end;
            sections.push(heading);
        }
    }
    sections
}

fn is_step(skill: &Skill, heading: &Heading) -> bool {
    let title = &skill.text()[heading.title];
    is_step_title(title)
        || Role::of_title(title).any(|role| role == Role::Workflow)
        || heading.level == 2 && title.starts_with(|c: char| c.is_ascii_digit())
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
    let mut seen = FxHashSet::default();
    let titles = parts.map(|inner| yaml::one_line(&text[inner.title]));
    let topics: Vec<_> = titles.filter(|title| seen.insert(title.to_lowercase())).take(6).collect();
    let names: FxHashSet<_> =
        mentions_in(skill, heading.content).map(|mention| mentions::file_name(&mention.path)).collect();
    let named = skill.bundle().files().iter().filter(|file| file.is_markdown() && names.contains(file.name()));
    let links: Vec<_> = named.map(|file| super::link_to(&file.path)).collect();
    let link = super::link_to(path);
    let mut pointer = match Need::of(skill, heading) {
        _ if !skill.body.is_english => format!("→ {link}"),
        Need::OnDemand => format!("Read {link} when you need this part."),
        Need::AtStep => format!("Read {link} when you reach this step, and follow it."),
        Need::Always => format!("Always read {link}, and follow it."),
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
    fn steps_move_only_when_detail_is_not_enough() {
        let skill = fixture("## Ovens\n…\n## Step 1\n…\nDone.");
        assert_eq!(into_references(&skill, 150, 20_000).edits.len(), 1);
        assert!(into_references(&skill, 150, 20_000).patch().contains("ovens.md"));
        assert!(into_references(&skill, 50, 20_000).patch().contains("step-1.md) when you reach this step"));
    }

    #[test]
    fn rules_and_sections_with_arguments_stay() {
        for example in ["## Safety rules\n…\nDone.", "## Ovens\n\nUse $ARGUMENTS.\n…\nDone."] {
            assert!(into_references(&fixture(example), 100, 20_000).file_changes.is_empty());
        }
    }

    #[test]
    fn what_binds_every_result_moves_last_and_is_always_read() {
        for title in ["Output Format", "Final Tasting", "Before you bake"] {
            let skill = fixture(&format!("## Ovens\n…\n## {title}\n…\nDone."));
            let patch = into_references(&skill, 150, 20_000).patch();
            assert_eq!(patch.trim(), "Read [references/ovens.md](references/ovens.md) when you need this part.");
            let path = format!("references/{}.md", prose::slug(title));
            assert!(
                into_references(&skill, 50, 20_000).patch().contains(&format!("Always read [{path}]({path}), and"))
            );
        }
    }

    #[test]
    fn a_part_of_a_workflow_is_a_step() {
        let patch = into_references(&fixture("## Baking process\n\n### Knead\n…\nDone."), 50, 20_000).patch();
        assert!(patch.contains("knead.md) when you reach this step"), "{patch}");
    }

    #[test]
    fn a_pointer_names_each_topic_once() {
        let patch =
            into_references(&fixture("## Ovens\n\n### Gas\n\n### Fan\n\n### Gas\n…\nDone."), 50, 20_000).patch();
        assert!(patch.contains("It covers: Gas; Fan.\n"), "{patch}");
    }
}
