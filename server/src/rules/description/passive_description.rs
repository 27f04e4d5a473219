use crate::rules::patches::rewrite;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "passive-description",
    summary: "The when-clause is a bare \"Use when\", or passive.",
    reason: "In one study of 650 trials, skills described with a directive such as \"Use this skill whenever\" were \
        picked 100% of the time, against 77% for the usual wording. It caps the description at 70. The fix \
        writes the directive form.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Unsafe,
    scope: Scope::Skills,
    bad: "description: Converts recipe quantities. Should be used when the user asks to scale a recipe.",
    good: "description: Converts recipe quantities. Use this skill whenever the user asks to scale a recipe.",
    check: Check::Description(check),
};

fn check(skill: &Skill, description: &Description, findings: &mut Findings) {
    let Some(clause) =
        description.when_clauses.first().filter(|_| description.is_checkable() && !description.is_directive())
    else {
        return;
    };
    let message = format!(
        "“{}” is weaker than a directive: agents follow “Use this skill whenever” more often",
        prose::excerpt(&description.text[clause.marker])
    );
    findings
        .add(skill.locate_in_description(clause.marker), message)
        .deduct(Category::Description, 20)
        .cap(Category::Description, 70)
        .fix(|skill| rewrite::fixes(skill, Description::is_directive));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marker_is_underlined_and_rewritten() {
        assert_flags(&RULE, RULE.bad, &["Should be used when"]);
        assert_fixed(
            &RULE,
            "description: Converts recipe quantities. Use when cups appear.",
            "quantities. Use this skill whenever cups appear.",
        );
    }

    #[test]
    fn every_directive_form_passes() {
        for clause in [
            "Use this skill to weigh flour.",
            "Use whenever cups appear.",
            "ALWAYS invoke it for cups.",
            "Use this skill if cups appear.",
        ] {
            assert_quiet(&RULE, &[&format!("description: Converts recipe quantities. {clause}")]);
        }
    }
}
