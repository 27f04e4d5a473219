use crate::rules::patches::rewrite;
use crate::rules::prelude::*;
use crate::skill::description::MAX_LENGTH;

pub(crate) static RULE: Rule = Rule {
    id: "overlong-description",
    summary: "The description is over 1,024 characters.",
    reason: "The specification forbids it, Codex cuts it there, and claude.ai refuses the upload. It caps the \
        description at 50. The fix drops whole sentences and keeps the one that says when to use the skill.",
    basis: Basis::Specification,
    impact: Impact::Broken,
    fix: FixLevel::Unsafe,
    scope: Scope::Skills,
    bad: concat!(
        "description: Converts recipes. Use this skill whenever the user asks to scale, halve or double a recipe.",
        crate::rules::description::padding!(),
        crate::rules::description::padding!()
    ),
    good: "description: Converts recipes. Use this skill whenever the user asks to scale, halve or double a recipe.",
    check: Check::Description(check),
};

fn check(skill: &Skill, description: &Description, findings: &mut Findings) {
    if description.length <= MAX_LENGTH {
        return;
    }
    let cuts = skill.surroundings.targets.iter().filter_map(|target| {
        let limit = target.profile().max_description.filter(|limit| description.length > *limit)?;
        Some(match target {
            Target::Spec | Target::ClaudeUpload => format!("{target} rejects it"),
            _ => format!("{target} cuts it at {limit}"),
        })
    });
    let outcome = Some(cuts.collect::<Vec<_>>().join("; ")).filter(|cuts| !cuts.is_empty());
    let outcome = outcome.unwrap_or_else(|| "the specification forbids that".to_owned());
    findings
        .add(
            super::span_past(skill, MAX_LENGTH),
            format!("The description has {} characters, over the limit of {MAX_LENGTH}: {outcome}", description.length),
        )
        .deduct(Category::Description, 15)
        .cap(Category::Description, 50)
        .fix(|skill| rewrite::as_fixes(skill, rewrite::shortened(skill, MAX_LENGTH)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_when_clause_survives() {
        assert_says(&RULE, RULE.bad, Severity::Error, "Codex cuts it at 1024");
        assert_fixed(&RULE, RULE.bad, "Use this skill whenever the user asks to scale, halve or double a recipe.");
    }
}
