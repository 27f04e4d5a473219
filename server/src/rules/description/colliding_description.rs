use crate::rules::patches::rewrite;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "colliding-description",
    summary: "A sibling skill claims the same requests.",
    reason: "The model has to guess between them. It costs 20 points until one of the two says what it is not for. \
        The fix adds a clause that names the sibling.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Unsafe,
    scope: Scope::Skills,
    bad: "description: Checks the quantities in a recipe. Use when the user asks to review a recipe.\n==> ../recipe-review/SKILL.md <==\n---\nname: recipe-review\ndescription: Reviews a recipe and checks its quantities. Use when the user asks to check a recipe.\n---\n",
    good: "description: Checks the quantities in a recipe. Not for a full review; use recipe-review for that.\n==> ../recipe-review/SKILL.md <==\n---\nname: recipe-review\ndescription: Reviews a recipe and checks its quantities. Use when the user asks to check a recipe.\n---\n",
    check: Check::Description(check),
};

fn check(skill: &Skill, description: &Description, findings: &mut Findings) {
    if skill.is_manual_only() || description.is_vague() {
        return;
    }
    let library = &skill.surroundings.library;
    let collisions = rewrite::rivals(skill, &description.text);
    let Some(worst) = collisions.first() else { return };
    let names = prose::listed(
        collisions
            .iter()
            .take(3)
            .map(|collision| format!("`{}`", prose::excerpt(&library.members()[collision.index].name))),
        "and",
    );
    let shared = prose::listed(worst.shared.iter().take(4).map(|word| format!("“{word}”")), "and");
    findings
        .add(
            skill.description_span(),
            format!(
                "The model may confuse this skill with {names}: the descriptions share {shared}, and draw no boundary"
            ),
        )
        .deduct(Category::Description, 20)
        .fix(move |skill| rewrite::as_fixes(skill, rewrite::with_boundary(skill, &collisions)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fix_names_the_sibling() {
        assert_says(&RULE, RULE.bad, Severity::Information, "`recipe-review`");
        assert_fixed(&RULE, RULE.bad, "recipe-review");
    }
}
