use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "unlabelled-tool-failure",
    summary: "A subagent is not told to label failed tool calls.",
    reason: "The caller sees only the summary, and may take an error message for data. The fix adds the instruction.",
    basis: Basis::Rubric,
    impact: Impact::Minor,
    fix: FixLevel::Unsafe,
    scope: Scope::Subagents,
    bad: "==> .claude/agents/taster.md <==\n---\nname: taster\ndescription: Reviews recipe seasoning.\n---\nReview the recipe's seasoning and acidity.",
    good: "==> .claude/agents/taster.md <==\n---\nname: taster\ndescription: Reviews recipe seasoning.\n---\nReview the seasoning. Report a failed call as `[tool failure: reason]`.",
    check: Check::Skill(check),
};

const SIGNS: [&str; 7] =
    ["tool failure", "tool error", "tool call fails", "tool fails", "command fails", "failed tool", "tool calls fail"];

fn check(skill: &Skill, findings: &mut Findings) {
    if skill.body.is_english && skill.body.has_instructions && !prose::has_any(&skill.text()[skill.source.body], &SIGNS)
    {
        findings.add(skill.body_anchor(), "Nothing tells this subagent to label a failed tool call, so its caller may take an error for data").fix(|skill| {
            let instruction = "If a tool call fails, say so in your reply as `[tool failure: reason]`, so that the caller does not take the error for data.";
            Fix::rewrite("Add the instruction", [skill.source.insert_block(skill.text().len(), instruction)])
        });
    }
}
