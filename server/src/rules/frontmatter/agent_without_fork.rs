use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "agent-without-fork",
    summary: "`agent` is set without `context: fork`.",
    reason: "Claude Code hands a skill to a subagent only when it forks, so `agent` alone does nothing. The fix adds \
        `context: fork`.",
    basis: Basis::Agents,
    impact: Impact::Fault,
    fix: FixLevel::Unsafe,
    scope: Scope::ClaudeSkills,
    bad: "agent: Explore",
    good: "context: fork\nagent: Explore",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let Some(agent) = skill.entry("agent").filter(|agent| agent.text().is_some()) else { return };
    if skill.source.frontmatter.text("context").is_none_or(|context| context == "inline") {
        findings
            .add(agent.key_span, "Claude Code ignores `agent` without `context: fork`")
            .fix(|skill| Fix::rewrite("Add `context: fork`", [skill.source.set_text("context", "fork")]));
    }
}
