//! Adds a missing section, prefilled from what the skill already says.

use crate::rules::engine::Fix;
use crate::skill::Skill;
use crate::skill::body::sections::Role;
use crate::skill::placeholders::todo;
use crate::syntax::markdown::{Block, BlockKind, Heading, Marker};
use crate::syntax::{prose, yaml};

const MAX_ITEMS: usize = 5;
/// The order in which sections usually come.
const ORDER: [Role; 11] = [
    Role::Overview,
    Role::QuickReference,
    Role::Inputs,
    Role::Workflow,
    Role::Rubric,
    Role::OutputFormat,
    Role::Details,
    Role::Examples,
    Role::AntiPatterns,
    Role::Gotchas,
    Role::Verification,
];

pub(in crate::rules) fn add(skill: &Skill, role: Role) -> Fix {
    let content = content(skill, role);
    if let Some(index) = skill.body.sections.hollow(role) {
        let heading = &skill.markdown().headings[index];
        let edit = skill.source.insert_block(end_of_own_text(skill, heading), &content);
        return Fix::template(format!("Fill in the {} section", role.title()), [edit]);
    }
    let edit = skill.source.insert_block(place_for(skill, role), &format!("## {}\n\n{content}", role.title()));
    Fix::template(format!("Add the {} section", role.title()), [edit])
}

pub(in crate::rules) fn add_pair(skill: &Skill) -> Fix {
    let headings = &skill.markdown().headings;
    match skill.body.sections.filled(Role::Examples).map(|index| &headings[index]).find(|heading| heading.level > 1) {
        Some(heading) => Fix::template("Add a ✅/❌ pair", [skill.source.insert_block(heading.content.end, &pair())]),
        None => add(skill, Role::Examples),
    }
}

fn pair() -> String {
    format!(
        "✅ {}\n\n❌ {}",
        todo("a real input, and the literal result that it should give"),
        todo("a tempting wrong result, and why it is wrong")
    )
}

fn content(skill: &Skill, role: Role) -> String {
    let said = |cues: &[&str]| sentences_opening_with(skill, cues);
    let list = |marker: &str, items: Vec<String>, question: &str| {
        let lines = items.into_iter().take(MAX_ITEMS).chain([todo(question)]).enumerate();
        let line = |(index, item): (usize, String)| {
            if marker == "1." { format!("{}. {item}", index + 1) } else { format!("{marker} {item}") }
        };
        lines.map(line).collect::<Vec<_>>().join("\n")
    };
    match role {
        Role::Overview => {
            let summary = skill.description.as_ref().and_then(|description| {
                let first = description
                    .sentences
                    .first()
                    .filter(|first| description.when_clauses.iter().all(|clause| !clause.span.touches(**first)))?;
                Some(yaml::one_line(&description.text[*first]) + " ")
            });
            summary.unwrap_or_default() + &todo("what the skill covers, and what it leaves out")
        }
        Role::Inputs => {
            let hint = skill.source.frontmatter.text("argument-hint").map(|hint| format!("`{}`", yaml::one_line(hint)));
            list(
                "-",
                hint.into_iter()
                    .chain(said(&["ask the user for", "ask for", "requires", "the user provides", "accept"]))
                    .collect(),
                "each input, and what to do when it is missing",
            )
        }
        Role::Workflow => list("1.", steps(skill), "the steps in order, each starting with a verb"),
        Role::OutputFormat => list(
            "-",
            said(&["output", "return", "save", "produce", "present", "respond with", "report"]),
            "the exact shape of the result, as a short sample",
        ),
        Role::Rubric => {
            list("-", said(&["check", "flag", "look for", "assess", "evaluate"]), "each criterion, and what passes it")
        }
        Role::AntiPatterns => {
            list("-", said(&["never", "do not", "don't", "avoid"]), "a common mistake, and what to do instead")
        }
        Role::Verification => list(
            "- [ ]",
            said(&["verify", "ensure", "make sure", "confirm", "check that"]),
            "a check that shows the result is right",
        ),
        Role::Gotchas => list(
            "-",
            said(&["note:", "warning", "beware", "watch out", "caution", "be careful"]),
            "something that goes wrong, and how to recover",
        ),
        Role::QuickReference => {
            let row = |heading: &Heading| {
                let title = &skill.text()[heading.title];
                let code = skill.markdown().code_spans_in(heading.content).first().map(|code| &skill.text()[*code]);
                let cell = |text: &str| yaml::one_line(text).replace('|', "\\|");
                format!(
                    "| {} | {} |\n",
                    cell(title),
                    code.map_or(format!("[See below](#{})", prose::slug(title)), cell)
                )
            };
            let rows: String = topics(skill).take(2 * MAX_ITEMS).map(row).collect();
            format!(
                "| Topic | Start with |\n|---|---|\n{rows}| {} | |",
                todo("the commonest tasks, and the call for each")
            )
        }
        Role::Examples => pair(),
        Role::Details => todo("one section for each topic, with its details"),
    }
}

/// The skill's own sentences that open with one of these words and stand on their own.
fn sentences_opening_with(skill: &Skill, cues: &[&str]) -> Vec<String> {
    let blocks =
        skill.markdown().blocks.iter().filter(|block| block.is_text() && skill.is_instruction(block.span.start));
    let sentences = blocks.flat_map(|block| {
        let text = &skill.text()[block.span];
        prose::sentences(text).into_iter().map(|sentence| yaml::one_line(&text[sentence].replace("**", "")))
    });
    let stands_alone = |sentence: &String| {
        (20..200).contains(&sentence.len())
            && !sentence.ends_with(':')
            && !prose::has_any(sentence, &["it", "them", "these", "those", "above", "below"])
    };
    let mut found: Vec<_> = sentences
        .filter(|sentence| cues.iter().any(|cue| prose::starts_with_words(sentence, cue)))
        .filter(stands_alone)
        .collect();
    found.dedup();
    found
}

/// The first numbered list that reads as a sequence, rather than as rules or tips.
fn steps(skill: &Skill) -> Vec<String> {
    let is_step = |block: &&Block| block.kind == BlockKind::Item(Marker::Number);
    let is_in_sequence = |block: &&Block| {
        let heading = skill.markdown().headings_above(block.span.start).next().filter(|heading| heading.level > 1);
        heading.is_none_or(|heading| {
            prose::has_any(
                &skill.text()[heading.title],
                &["how", "setup", "start", "started", "usage", "using", "sequence", "approach", "method"],
            )
        })
    };
    let mut steps = skill.markdown().blocks.iter().filter(is_step).filter(is_in_sequence).peekable();
    let section = |block: &Block| skill.markdown().headings_above(block.span.start).next().map(|heading| heading.span);
    let first = steps.peek().map(|first| section(first));
    let first_sentence =
        |block: &Block| yaml::one_line(skill.text()[skill.sentence_at(block.span.start)].trim_end_matches(':'));
    steps.take_while(|step| Some(section(step)) == first).map(first_sentence).collect()
}

fn topics(skill: &Skill) -> impl Iterator<Item = &Heading> {
    skill.markdown().headings.iter().filter(|heading| {
        let title = &skill.text()[heading.title];
        heading.level == 2
            && Role::of_title(title).next().is_none()
            && !prose::has_any(title, &["when to use", "references", "related", "resources"])
    })
}

/// An opening section goes before the first section. Any other goes before the first that should follow it.
fn place_for(skill: &Skill, role: Role) -> usize {
    let rank = |role: Role| ORDER.iter().position(|other| *other == role);
    let mut sections = skill.markdown().headings.iter().filter(|heading| heading.level == 2);
    let next = sections.find(|heading| {
        let title = &skill.text()[heading.title];
        let own = Role::of_title(title).filter_map(rank).min();
        match role {
            Role::Overview => true,
            Role::QuickReference => own != rank(Role::Overview) && !prose::has_any(title, &["when to use"]),
            Role::Inputs | Role::Workflow => own > rank(role),
            _ => {
                own > rank(role)
                    && skill
                        .markdown()
                        .headings_in(crate::syntax::Span::new(heading.span.start, skill.text().len()))
                        .iter()
                        .all(|later| Role::of_title(&skill.text()[later.title]).all(|later| later != Role::Workflow))
            }
        }
    });
    next.map_or(skill.text().len(), |heading| heading.span.start)
}

fn end_of_own_text(skill: &Skill, heading: &Heading) -> usize {
    skill.markdown().headings_in(heading.content).first().map_or(heading.content.end, |child| child.span.start)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::fixture;

    fn added(example: &str, role: Role) -> String {
        let skill = fixture(example);
        add(&skill, role).applied_to(&skill).unwrap().source.text
    }

    #[test]
    fn a_section_starts_from_the_skills_own_sentences() {
        let text = added(
            "# A\n\n## Steps\n\nWeigh the flour. Never pack flour into a cup. Do not sift it.",
            Role::AntiPatterns,
        );
        assert!(text.ends_with("sift it.\n\n## Anti-Patterns\n\n- Never pack flour into a cup.\n- [TODO: a common mistake, and what to do instead]\n"), "{text}");
    }

    #[test]
    fn inputs_go_before_the_workflow() {
        let text = added("argument-hint: \"[recipe]\"", Role::Inputs);
        assert!(
            text.contains(
                "## Inputs\n\n- `[recipe]`\n- [TODO: each input, and what to do when it is missing]\n\n## Workflow"
            ),
            "{text}"
        );
    }
}
