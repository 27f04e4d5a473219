use crate::rules::prelude::*;
use crate::skill::keys;
use crate::skill::tools::{self, TOOL_KEYS, TOOLS};

pub(crate) static RULE: Rule = Rule {
    id: "unknown-tool",
    summary: "A tool name that Claude Code does not have.",
    reason: "Tool names are case-sensitive, and a wrong one grants or denies nothing. Tool lists go stale, so a name \
        that is no near miss is only a hint. The fix writes the right name.",
    basis: Basis::Agents,
    impact: Impact::Fault,
    fix: FixLevel::Unsafe,
    scope: Scope::Both,
    bad: "allowed-tools: Read Webfetch",
    good: "allowed-tools: Read WebFetch mcp__kitchen__scale",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let is_tool_list = |key: &str| TOOL_KEYS.contains(&key) && skill.location().kind.key(key).is_some();
    for entry in skill.entries().filter(|entry| is_tool_list(&entry.key) && skill.targets_claude_code()) {
        let grants = tools::grants(entry, skill.text());
        let is_unknown = |tool: &str| !TOOLS.contains(&tool) && !tool.starts_with("mcp__") && tool != "*";
        let mut strangers = Vec::new();
        for grant in grants.iter().filter(|grant| is_unknown(grant.tool())) {
            let span = Span::sized(grant.span.start, grant.tool().len().min(grant.span.len()));
            match keys::nearest(grant.tool(), TOOLS.iter().copied()).filter(|_| skill.text()[span] == *grant.tool()) {
                Some(tool) => findings
                    .add(span, format!("Claude Code calls this tool `{tool}`, and ignores `{}`", grant.tool()))
                    .fix(move |_| Fix::rewrite(format!("Change to `{tool}`"), [Edit::replace(span, tool)])),
                None => strangers.push(grant),
            }
        }
        if let Some(first) = strangers.first() {
            let names = prose::listed(
                strangers.iter().take(5).map(|grant| format!("`{}`", prose::excerpt(grant.tool()))),
                "or",
            );
            let offset = entry.lines.start;
            findings.add(first.span, format!("Claude Code has no built-in tool {names}")).impact(Impact::Minor).fix(
                move |skill| {
                    patches::note_in_frontmatter(
                        skill,
                        offset,
                        "Mark the tool to replace",
                        &format!("replace {names} with a built-in tool or mcp__server__tool"),
                    )
                },
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_are_not_tool_names() {
        assert_quiet(
            &RULE,
            &["allowed-tools: Bash(git diff, git log) Read", "allowed-tools:\n  - Bash(npm run:*)", "tools: [cursor]"],
        );
        assert_fixed(&RULE, "allowed-tools: bash(git:*)", "allowed-tools: Bash(git:*)");
        assert_says(&RULE, "allowed-tools: Teleport", Severity::Hint, "no built-in tool `Teleport`");
    }
}
