use crate::rules::prelude::*;
use crate::skill::placeholders;

pub(crate) static RULE: Rule = Rule {
    id: "empty-body",
    summary: "The body has no real instructions.",
    reason: "A model that loads an empty skill, a stub or an unfilled template learns nothing. It scores 0 in every \
        category but the description and the frontmatter, so emptying a skill never improves it.",
    basis: Basis::Rubric,
    impact: Impact::Severe,
    fix: FixLevel::Template,
    scope: Scope::Both,
    bad: "# Recipe units\n\nDo the task.",
    good: "# Recipe units\n\nConvert each quantity to grams.",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    if skill.body.has_instructions {
        return;
    }
    let placeholder = placeholders::first_in(&skill.placeholders, skill.source.body);
    let finding = findings.add(
        placeholder.unwrap_or(skill.body_anchor()),
        "The body has no real instructions, so the agent that reads it learns nothing",
    );
    for category in &Category::ALL[2..] {
        finding.cap(*category, 0);
    }
    finding.fix(|skill| {
        let steps = format!("## Workflow\n\n1. {}\n2. {}", todo("the first step"), todo("how to check the result"));
        Fix::template("Start a workflow", [skill.source.insert_block(skill.text().len(), &steps)])
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_and_placeholders_are_not_instructions() {
        assert_flags(&RULE, "# Recipe units\n\n## Workflow\n\n## Examples", &["Recipe units"]);
        assert_flags(
            &RULE,
            "# Recipe units\n\n[TODO: convert flour, sugar and butter]",
            &["[TODO: convert flour, sugar and butter]"],
        );
    }

    #[test]
    fn a_terse_body_is_still_a_body() {
        assert_quiet(&RULE, &["# A\n\nRun `/weigh`.", "# A\n\n把每种配料的用量换算成克。"]);
    }
}
