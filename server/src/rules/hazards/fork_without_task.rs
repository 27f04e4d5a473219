use crate::rules::prelude::*;
use crate::skill::body::sections::Role;
use crate::syntax::markdown::{BlockKind, Marker};

pub(crate) static RULE: Rule = Rule {
    id: "fork-without-task",
    summary: "A forked skill gives its subagent nothing to do.",
    reason: "With `context: fork` the body is the subagent's whole prompt, and it does not see the conversation. \
        Guidelines alone make it return nothing useful.",
    basis: Basis::Heuristic,
    impact: Impact::Minor,
    fix: FixLevel::Template,
    scope: Scope::ClaudeSkills,
    bad: "context: fork\n\n# Units\n\nA cup of flour weighs 125 grams.",
    good: "context: fork\n\n# Units\n\nConvert $ARGUMENTS to grams.",
    check: Check::Skill(check),
};

const TASK_WORDS: [&str; 14] = [
    "arguments",
    "task",
    "run",
    "find",
    "review",
    "create",
    "write",
    "check",
    "report",
    "return",
    "analyze",
    "research",
    "generate",
    "summarize",
];

fn check(skill: &Skill, findings: &mut Findings) {
    let Some(context) = skill.entry("context").filter(|context| context.text() == Some("fork")) else { return };
    let has_steps = skill.body.sections.has(Role::Workflow)
        || skill.markdown().blocks.iter().any(|block| block.kind == BlockKind::Item(Marker::Number));
    if skill.body.is_english
        && skill.body.has_instructions
        && !has_steps
        && !prose::has_any(&skill.text()[skill.source.body], &TASK_WORDS)
    {
        findings
            .add(context.anchor(skill.text()), "The forked subagent sees only this body, which gives it no task")
            .fix(|skill| {
                patches::note_at_end(skill, "Add the task", "what the subagent should do, and what it should give back")
            });
    }
}
