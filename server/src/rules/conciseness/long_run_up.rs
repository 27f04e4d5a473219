use crate::rules::prelude::*;
use crate::skill::body::sections::Role;
use crate::syntax::markdown::{BlockKind, Marker};

pub(crate) static RULE: Rule = Rule {
    id: "long-run-up",
    summary: "Over 150 words of prose come before the workflow.",
    reason: "The model reads the run-up on every use before it learns what to do. It costs 10 points of conciseness.",
    basis: Basis::Rubric,
    impact: Impact::Minor,
    fix: FixLevel::Template,
    scope: Scope::EnglishBodies,
    bad: concat!(
        "# Recipe units\n\n",
        crate::rules::description::padding!(),
        crate::rules::description::padding!(),
        "\n\n## Workflow\n\n1. Convert each quantity."
    ),
    good: "# Recipe units\n\nConverts quantities.\n\n## Workflow\n\n1. Convert each quantity.",
    check: Check::Skill(check),
};

const MAX_WORDS: usize = 150;

fn check(skill: &Skill, findings: &mut Findings) {
    let markdown = skill.markdown();
    let heading = skill
        .body
        .sections
        .filled(Role::Workflow)
        .map(|index| &markdown.headings[index])
        .find(|heading| heading.level > 1);
    let step = markdown
        .blocks
        .iter()
        .find(|block| block.kind == BlockKind::Item(Marker::Number) && !skill.is_in_template(block.span.start));
    let start = heading
        .map(|heading| heading.title)
        .into_iter()
        .chain(step.map(|step| skill.source.line_at(step.span.start).span))
        .min();
    // Numbered items late in a skill with no workflow are not what the text before them leads up to.
    let Some(start) = start.filter(|start| heading.is_some() || start.start < skill.text().len() / 2) else { return };
    let paragraphs =
        markdown.blocks_in(Span::new(0, start.start)).iter().filter(|block| block.kind == BlockKind::Paragraph);
    let words: usize = paragraphs.map(|block| skill.text()[block.span].split_ascii_whitespace().count()).sum();
    if words > MAX_WORDS {
        findings
            .add(
                start,
                format!(
                    "{words} words of prose come before the workflow starts here, and the model reads them on every use"
                ),
            )
            .deduct(Category::Conciseness, 10)
            .fix(move |skill| {
                let note = todo(&format!(
                    "cut the prose above to {MAX_WORDS} words, or move its background below the workflow"
                ));
                Fix::template(
                    "Shorten the run-up",
                    [skill.source.insert_block(skill.source.line_at(start.start).span.start, &note)],
                )
            });
    }
}
