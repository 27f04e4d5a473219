use crate::rules::consequences;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "multi-line-description",
    summary: "The description runs over several lines.",
    reason: "Today's agents read it whole, so by default it costs no points. Claude Code 2.0 and some catalogues read \
        line by line and show only `|`, `>` or the first line; with such a target it is an error and the \
        description scores 0. The fix joins the lines.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Safe,
    scope: Scope::Both,
    bad: "description: >-\n  Converts recipe quantities.\n  Use this skill whenever the user asks to scale a recipe.",
    good: "description: Converts recipe quantities. Use this skill whenever the user asks to scale a recipe.",
    check: Check::Description(check),
};

fn check(skill: &Skill, _: &Description, findings: &mut Findings) {
    let entry = skill.entry("description").filter(|entry| entry.fault.is_none() && entry.is_placed());
    let Some(entry) = entry.filter(|entry| entry.is_multi_line(skill.text())) else { return };
    let is_lost = skill.targets(Target::ClaudeCode20);
    // A subagent's description often holds worked examples, and only today's Claude Code reads it.
    if skill.is_subagent() && !is_lost {
        return;
    }
    let span =
        Span::new(entry.key_span.start, skill.source.line_at(entry.key_span.start).span.end).trimmed(skill.text());
    let cause = "The description runs over several lines";
    let finding = match is_lost {
        true => findings
            .add(span, consequences::explain(skill, cause, "Claude Code 2.0 loses it"))
            .impact(Impact::Broken)
            .cap(Category::Description, 0),
        false => findings.add(
            span,
            format!("{cause}: today's agents read it, but Claude Code 2.0 and some catalogues show only this line"),
        ),
    };
    finding.fix(|skill| {
        let joined = yaml::one_line(skill.source.frontmatter.text("description").unwrap_or_default());
        Fix::safe("Put the description on one line", [skill.source.set_text("description", &joined)])
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_the_targets() {
        assert_says(&RULE, RULE.bad, Severity::Information, "today's agents read it");
        assert_says(
            &RULE,
            &format!("{}\n==> target: claude-code-2.0 <==", RULE.bad),
            Severity::Error,
            "Claude Code 2.0 shows “>-”",
        );
    }

    #[test]
    fn the_joined_text_is_quoted_where_it_must_be() {
        assert_fixed(&RULE, RULE.bad, RULE.good);
        assert_fixed(
            &RULE,
            "description: | # kept\n  Use when:\n  issue #12\nlicense: MIT",
            "description: \"Use when: issue #12\" # kept\nlicense",
        );
        assert_fixed(&RULE, "description:\n  One\n  two.", "description: One two.\n");
    }
}
