use super::naming;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "vague-name",
    summary: "The name says nothing about the skill.",
    reason: "Codex shows its model names only, and Claude Code does too once its listing is full. The fix asks for a \
        name made of the skill's subject.",
    basis: Basis::Heuristic,
    impact: Impact::Minor,
    fix: FixLevel::Template,
    scope: Scope::Skills,
    bad: "name: helper-utils",
    good: "name: recipe-units",
    check: Check::Skill(check),
};

const VAGUE: [&str; 17] = [
    "helper",
    "helpers",
    "util",
    "utils",
    "utility",
    "tool",
    "tools",
    "misc",
    "stuff",
    "my",
    "new",
    "skill",
    "general",
    "common",
    "files",
    "untitled",
    "assistant",
];

fn check(skill: &Skill, findings: &mut Findings) {
    if skill
        .source
        .frontmatter
        .text("name")
        .is_some_and(|name| name.split('-').all(|part| prose::is_one_of(part, &VAGUE)))
    {
        findings
            .add(skill.anchor(), "This name says nothing about the skill, and Codex shows its model only names")
            .fix(naming::ask_for_name);
    }
}
