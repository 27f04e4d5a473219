use crate::rules::patches::rewrite;
use crate::rules::prelude::*;
use crate::skill::description::{LONG_LENGTH, MAX_LENGTH};

pub(crate) static RULE: Rule = Rule {
    id: "long-description",
    summary: "The description is over 500 characters.",
    reason: "Every description is in the model's context all the time, and they share one budget. Past 500 characters \
        it costs 15 points; the soft target is 230. The fix drops spare words, repeats and sentences, and \
        never a trigger.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Unsafe,
    scope: Scope::Skills,
    bad: concat!(
        "description: Converts recipes. Use this skill whenever the user asks to scale, halve or double a recipe.",
        crate::rules::description::padding!()
    ),
    good: "description: Converts recipes. Use this skill whenever the user asks to scale, halve or double a recipe.",
    check: Check::Description(check),
};

fn check(skill: &Skill, description: &Description, findings: &mut Findings) {
    if description.length > LONG_LENGTH && description.length <= MAX_LENGTH {
        let message = format!(
            "The description has {} characters: past {LONG_LENGTH} it crowds other skills out of the listing",
            description.length
        );
        findings
            .add(super::span_past(skill, LONG_LENGTH), message)
            .deduct(Category::Description, 15)
            .fix(|skill| rewrite::as_fixes(skill, rewrite::shortened(skill, LONG_LENGTH)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn length_counts_characters_not_bytes() {
        assert_quiet(&RULE, &[&format!("description: {}", "技".repeat(500))]);
        assert_flags(&RULE, &format!("description: {}能", "技".repeat(500)), &["能"]);
    }
}
