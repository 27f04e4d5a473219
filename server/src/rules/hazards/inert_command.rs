use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "inert-command",
    summary: "A load-time command is placed where it will not run.",
    reason: "Claude Code runs one only at the start of a line or after white space, so the model sees the command in \
        place of its output. The fix adds the space.",
    basis: Basis::Agents,
    impact: Impact::Fault,
    fix: FixLevel::Unsafe,
    scope: Scope::ClaudeSkills,
    bad: "Branch:!`git branch --show-current`",
    good: "Branch: !`git branch --show-current`",
    check: Check::Phrases(&[":!`", "=!`", "(!`", "*!`"], check),
};

fn check(skill: &Skill, marks: &[Span], findings: &mut Findings) {
    for mark in marks.iter().map(|mark| mark.start + 1).filter(|mark| skill.is_prose(*mark)) {
        if let Some(command) = skill.markdown().code_span_at(mark + 1) {
            findings
                .add(
                    Span::new(mark, command.end),
                    "Claude Code does not run this command, because no white space comes before the `!`",
                )
                .fix(move |_| {
                    Fix::rewrite("Add the space that makes it run", [Edit::replace(Span::sized(mark, 1), " !")])
                });
        }
    }
}
