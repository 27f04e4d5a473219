use crate::rules::patches::rewrite;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "few-triggers",
    summary: "The description names fewer than three triggers.",
    reason: "People ask for one thing in many ways. Three quoted phrases, or three listed occasions, give the model \
        more to match; fewer cost 20 points. The fix adds triggers that the body already names.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Unsafe,
    scope: Scope::Skills,
    bad: "description: Converts recipe quantities. Use this skill whenever the user wants grams.\n\n## When to use\n\n- The user wants to double a recipe\n- The user wants to halve a recipe",
    good: "description: Converts recipe quantities. Use this skill whenever the user wants grams, a doubled recipe or a halved one.",
    check: Check::Description(check),
};

fn check(skill: &Skill, description: &Description, findings: &mut Findings) {
    let Some(clause) = description.when_clauses.first() else { return };
    if !description.is_checkable()
        || description.has_enough_triggers()
        || super::slash_only_trigger::sole_trigger(skill, description).is_some()
    {
        return;
    }
    let named = ["no trigger", "one trigger", "two triggers"][description.trigger_count];
    findings
        .add(
            skill.locate_in_description(clause.span),
            format!(
                "The description names {named}: with three or more, the model matches more of the ways that people ask"
            ),
        )
        .deduct(Category::Description, 20)
        .fix(|skill| rewrite::fixes(skill, Description::has_enough_triggers));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_may_end_in_and() {
        assert_quiet(&RULE, &["description: Use this skill to scale recipes, convert cups and halve batches."]);
    }

    #[test]
    fn the_next_sentence_may_spell_out_the_clause() {
        assert_quiet(&RULE, &["description: Use this skill for recipes. This includes scaling, halving and pricing."]);
    }

    #[test]
    fn quoted_phrases_count() {
        assert_quiet(
            &RULE,
            &["description: Use this skill for recipes. People say 'in grams,' 'double it' and “halve it”."],
        );
    }
}
