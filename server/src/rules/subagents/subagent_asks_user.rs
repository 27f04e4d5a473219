use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "subagent-asks-user",
    summary: "A subagent is told to ask or wait for the user.",
    reason: "It cannot: it reports only to the agent that called it. Have it return the question, and put checkpoints \
        in the delegating prompt.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Template,
    scope: Scope::Subagents,
    bad: "==> .claude/agents/taster.md <==\n---\nname: taster\ndescription: Reviews recipe seasoning.\n---\nAsk the user how salty they like it.",
    good: "==> .claude/agents/taster.md <==\n---\nname: taster\ndescription: Reviews recipe seasoning.\n---\nNever ask the user; return your question.",
    check: Check::Phrases(
        &[
            "ask the user",
            "wait for the user",
            "wait for user",
            "confirm with the user",
            "ask for confirmation",
            "ask for clarification",
            "prompt the user",
        ],
        check,
    ),
};

fn check(skill: &Skill, requests: &[Span], findings: &mut Findings) {
    for &span in requests.iter().filter(|span| skill.is_prose(span.start)) {
        let lead = &skill.text()[skill.sentence_at(span.start).start.min(span.start)..span.start];
        if !prose::has_any(
            prose::before(lead, lead.len(), 40),
            &["never", "not", "cannot", "can't", "don't", "caller", "parent", "orchestrator"],
        ) {
            findings.add(span, "A subagent cannot reach the user, so it will guess or stall here").fix(move |skill| {
                patches::prompt_after(
                    skill,
                    span.start,
                    "Return the question instead",
                    "have it return the question to the caller instead",
                )
            });
        }
    }
}
