use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "missing-argument-hint",
    summary: "The body takes arguments by position, and nothing tells the user which.",
    reason: "Claude Code shows `argument-hint` while the user types the command. Prices and code are not arguments.",
    basis: Basis::Agents,
    impact: Impact::Minor,
    fix: FixLevel::Template,
    scope: Scope::ClaudeSkills,
    bad: "Convert $ARGUMENTS[0] for $ARGUMENTS[1] people.",
    good: "argument-hint: \"[recipe] [servings]\"\n\nConvert $ARGUMENTS[0] for $ARGUMENTS[1] people.",
    check: Check::Phrases(&["$arguments["], check),
};

fn check(skill: &Skill, uses: &[Span], findings: &mut Findings) {
    if skill.entry("argument-hint").is_none()
        && skill.entry("arguments").is_none()
        && skill.source.frontmatter.fences.is_some()
    {
        findings
            .add(
                Span::new(uses[0].start, uses[0].end - 1),
                "The skill takes arguments by position, but has no `argument-hint` to tell the user which",
            )
            .fix(|skill| {
                Fix::template(
                    "Add `argument-hint`",
                    [skill.source.set_text("argument-hint", &todo("name each argument in brackets"))],
                )
            });
    }
}
