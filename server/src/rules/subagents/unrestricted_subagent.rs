use crate::rules::prelude::*;
use crate::skill::tools;

pub(crate) static RULE: Rule = Rule {
    id: "unrestricted-subagent",
    summary: "A subagent gets every tool.",
    reason: "Without `tools` it inherits them all, editing and the shell included. The smallest workable list is \
        safer, and makes its prompt shorter.",
    basis: Basis::Rubric,
    impact: Impact::Minor,
    fix: FixLevel::Template,
    scope: Scope::Subagents,
    bad: "==> .claude/agents/taster.md <==\n---\nname: taster\ndescription: Reviews recipe seasoning.\n---\nReview the seasoning.",
    good: "==> .claude/agents/taster.md <==\n---\nname: taster\ndescription: Reviews recipe seasoning.\ntools: Read, Grep\n---\nReview the seasoning.",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let span = match skill.entry("tools") {
        Some(entry) => {
            tools::grants(entry, skill.text()).iter().find(|grant| grant.text == "*").map(|grant| grant.span)
        }
        None => (skill.entry("disallowedTools").is_none() && skill.source.frontmatter.fences.is_some())
            .then(|| skill.anchor()),
    };
    if let Some(span) = span {
        findings.add(span, "This subagent gets every tool, editing and the shell included").fix(|skill| {
            Fix::template(
                "List the tools that it needs",
                [skill.source.set_text("tools", &format!("Read, Grep, Glob, {}", todo("only what else it needs")))],
            )
        });
    }
}
