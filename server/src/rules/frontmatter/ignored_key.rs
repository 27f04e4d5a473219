use crate::rules::consequences;
use crate::rules::patches::metadata;
use crate::rules::prelude::*;
use crate::syntax::frontmatter::Entry;

pub(crate) static RULE: Rule = Rule {
    id: "ignored-key",
    summary: "Keys that only Claude Code honours, in a skill for other targets too.",
    reason: "Other agents ignore them, so a skill with `disable-model-invocation` is still offered to their models, \
        and claude.ai refuses the upload. Naming Claude Code in `compatibility` tells readers so, and ends the \
        hint.",
    basis: Basis::Agents,
    impact: Impact::Minor,
    fix: FixLevel::Template,
    scope: Scope::Skills,
    bad: "disable-model-invocation: true",
    good: "disable-model-invocation: true\ncompatibility: Written for Claude Code.",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let keys = claude_keys(skill);
    let Some(first) = keys.first() else { return };
    let names = prose::listed(keys.iter().map(|entry| format!("`{}`", entry.key)), "and");
    if skill.targets(Target::ClaudeUpload) {
        findings
            .add(first.key_span, format!("claude.ai refuses an upload with {names}"))
            .impact(Impact::Broken)
            .fix(|skill| metadata::move_under(skill, &claude_keys(skill), FixLevel::Template));
        return;
    }
    let others: Vec<_> =
        Target::AGENTS.into_iter().filter(|agent| *agent != Target::ClaudeCode && skill.targets(*agent)).collect();
    let compatibility = skill.source.frontmatter.text("compatibility").unwrap_or_default();
    let is_declared = prose::has_any(compatibility, &["claude"]) && !compatibility.contains("[TODO");
    // A skill in Claude Code's own folder is evidently written for it.
    if others.is_empty() || is_declared || skill.location().home() == Some(".claude") {
        return;
    }
    let outcome = if skill.is_manual_only() { ", so a model there can still pick this skill" } else { "" };
    let text = format!("{compatibility} Written for Claude Code. {}", todo("say what differs in other agents"));
    findings.add(first.key_span, format!("{} {names}{outcome}", consequences::subject(&others, "ignore"))).fix(
        move |skill| {
            Fix::template(
                "Say that the skill is written for Claude Code",
                [skill.source.set_text("compatibility", text.trim())],
            )
        },
    );
}

fn claude_keys(skill: &Skill) -> Vec<&Entry> {
    skill.entries().filter(|entry| skill.location().kind.key(&entry.key).is_some_and(|key| !key.is_specified)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_the_targets() {
        assert_says(
            &RULE,
            RULE.bad,
            Severity::Hint,
            "Codex, Gemini CLI and opencode ignore `disable-model-invocation`, so",
        );
        assert_says(&RULE, "model: opus\n==> target: claude-upload <==", Severity::Error, "refuses");
        assert_quiet(&RULE, &["model: opus\n==> target: claude-code <==", "allowed-tools: Read Grep"]);
    }
}
