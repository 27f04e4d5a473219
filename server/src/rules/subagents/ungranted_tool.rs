use crate::rules::prelude::*;
use crate::skill::tools;

pub(crate) static RULE: Rule = Rule {
    id: "ungranted-tool",
    summary: "A subagent lists a tool that subagents never get.",
    reason: "Claude Code keeps the tools that talk to the user or steer the session for the main conversation. The \
        fix removes the name.",
    basis: Basis::Agents,
    impact: Impact::Fault,
    fix: FixLevel::Safe,
    scope: Scope::Subagents,
    bad: "==> .claude/agents/taster.md <==\n---\nname: taster\ndescription: Reviews recipe seasoning.\ntools: Read, AskUserQuestion\n---\nReview the seasoning.",
    good: "==> .claude/agents/taster.md <==\n---\nname: taster\ndescription: Reviews recipe seasoning.\ntools: Read\n---\nReview the seasoning.",
    check: Check::Skill(check),
};

const NEVER_GRANTED: [&str; 5] =
    ["AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "ScheduleWakeup", "WaitForMcpServers"];

fn check(skill: &Skill, findings: &mut Findings) {
    let Some(entry) = skill.entry("tools") else { return };
    let grants = tools::grants(entry, skill.text());
    let kept = grants
        .iter()
        .map(|grant| grant.text)
        .filter(|tool| !NEVER_GRANTED.contains(tool))
        .collect::<Vec<_>>()
        .join(", ");
    for grant in grants.iter().filter(|grant| NEVER_GRANTED.contains(&grant.text)) {
        let kept = kept.clone();
        findings.add(grant.span, format!("Claude Code never gives `{}` to a subagent", grant.text)).fix(move |skill| {
            match kept.is_empty() {
                // An empty list would grant every tool.
                true => Fix::template(
                    "Choose other tools",
                    [skill.source.set_text("tools", &todo("the tools that it needs"))],
                ),
                false => Fix::safe("Remove the tool", [skill.source.set_text("tools", &kept)]),
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_other_tools_stay() {
        assert_fixed(&RULE, RULE.bad, "tools: Read\n");
    }
}
