use crate::rules::patches::rewrite;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "missing-when-clause",
    summary: "The description says what the skill does, but not when to use it.",
    reason: "A model picks a skill by matching the request to a stated occasion. It caps the description at 70, and \
        misses the criteria for directive wording and triggers. The fix draws a when-clause from the body.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Unsafe,
    scope: Scope::Skills,
    bad: "description: Normalises ingredient quantity records.\n\n## When to use\n\n- The user wants a recipe in grams\n- The user wants to double a recipe\n- The user wants to halve a recipe",
    good: "description: Normalises ingredient records. Use this skill whenever the user wants a recipe in grams.",
    check: Check::Description(check),
};

fn check(skill: &Skill, description: &Description, findings: &mut Findings) {
    if description.is_checkable() && description.when_clauses.is_empty() {
        findings
            .add(
                skill.description_span(),
                "The description never says when to use the skill, so the model has to guess",
            )
            .deduct(Category::Description, if description.has_enough_triggers() { 20 } else { 40 })
            .cap(Category::Description, 70)
            .fix(|skill| rewrite::fixes(skill, Description::is_directive));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_ways_of_saying_when_all_count() {
        for clause in [
            "Use for dinner parties.",
            "Triggers on cups.",
            "Triggers: cups.",
            "Use before baking.",
            "Ideal for bakers.",
            "Activate if cups appear.",
        ] {
            assert_quiet(&RULE, &[&format!("description: Converts recipe quantities. {clause}")]);
        }
        assert_quiet(&RULE, &["description: 转换食谱单位。当用户要求换算食谱时使用。"]);
    }

    #[test]
    fn a_pointer_or_a_detail_is_no_when_clause() {
        for sentence in ["Use `bar-units` for drinks.", "Rounds the grams down when eggs are small."] {
            assert_says(
                &RULE,
                &format!("description: Converts recipe quantities. {sentence}"),
                Severity::Information,
                "never says when",
            );
        }
    }

    #[test]
    fn a_not_for_clause_is_no_when_clause() {
        assert_says(
            &RULE,
            "description: Converts recipe quantities. Do not use when baking.",
            Severity::Information,
            "never says when",
        );
    }
}
