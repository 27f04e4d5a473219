use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "manual-only-triggers",
    summary: "A manual-only skill describes automatic triggers.",
    reason: "With `disable-model-invocation`, Claude Code never shows the description to its model, so the triggers \
        cannot fire. The fix marks the choice: remove the key, or reword the description.",
    basis: Basis::Agents,
    impact: Impact::Minor,
    fix: FixLevel::Template,
    scope: Scope::ClaudeSkills,
    bad: "description: Converts recipes. Use automatically whenever the user mentions cups.\ndisable-model-invocation: true",
    good: "description: Converts the open recipe to grams.\ndisable-model-invocation: true",
    check: Check::Description(check),
};

const AUTOMATIC: [&str; 7] =
    ["automatically", "proactively", "mentions", "always invoke", "always use", "triggers on", "even if"];

fn check(skill: &Skill, description: &Description, findings: &mut Findings) {
    let Some(key) = skill.entry("disable-model-invocation").filter(|_| skill.is_manual_only()) else { return };
    let mut clauses = description.when_clauses.iter();
    if clauses.any(|clause| prose::has_any(&description.text[clause.span], &AUTOMATIC)) {
        let offset = key.lines.start;
        findings
            .add(
                key.key_span,
                "The description asks for automatic use, but this key hides the skill from Claude Code's model",
            )
            .fix(move |skill| {
                patches::note_in_frontmatter(
                    skill,
                    offset,
                    "Mark the choice to make",
                    "remove the next line to let the model pick this skill",
                )
            });
    }
}
