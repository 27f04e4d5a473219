use crate::rules::prelude::*;
use crate::skill::body::commands::{self, LoadCommand};

pub(crate) static RULE: Rule = Rule {
    id: "accidental-command",
    summary: "Text that is not meant as a command will run when the skill loads.",
    reason: "Claude Code runs an exclamation mark followed by a code span when it comes after white space, even in \
        examples and comments, and a command that fails aborts the skill. Deliberate uses are left alone. The \
        fix breaks the sequence.",
    basis: Basis::Agents,
    impact: Impact::Fault,
    fix: FixLevel::Unsafe,
    scope: Scope::ClaudeSkills,
    bad: "Write `allergen !` after nuts and `?` after an optional item.",
    good: "Current branch: !`git branch --show-current`",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    for found in commands::load_commands(&skill.source).filter(|found| is_accident(skill, found)) {
        let mark = found.span.start;
        let message = format!(
            "Claude Code runs “{}” as a shell command when the skill loads, and aborts the skill if it fails",
            prose::excerpt(&skill.text()[found.command])
        );
        let span = Span::new(mark, found.span.end.min(skill.source.line_at(mark).span.end));
        findings
            .add(span, message)
            .fix(move |_| Fix::rewrite("Keep it from running", [Edit::replace(Span::sized(mark, 2), "! `")]));
    }
}

fn is_accident(skill: &Skill, found: &LoadCommand) -> bool {
    let mark = found.span.start;
    let in_comment =
        prose::before(skill.text(), mark, 400).rsplit_once("<!--").is_some_and(|(_, rest)| !rest.contains("-->"));
    // Authors do put real commands in a shell or plain fence, but a Markdown fence shows a file.
    let is_shown = skill.source.in_code_of(mark, &["markdown", "md", "yaml"]);
    skill.markdown().code_span_at(mark).is_some() || in_comment || is_shown || !skill.is_instruction(mark)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn examples_and_comments_run_too() {
        assert_flags(&RULE, "```markdown\nStatus: !`git status`\n```", &["!`git status`"]);
        assert_flags(&RULE, "<!-- !`date` -->", &["!`date`"]);
        assert_says(&RULE, RULE.bad, Severity::Warning, "runs “after nuts and”");
        assert_quiet(
            &RULE,
            &["Write `!` after an allergen and `?` after an optional item.", "```\n!`git status`\n```"],
        );
    }
}
