use super::naming;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "reserved-name",
    summary: "The name holds `claude` or `anthropic`, or is one of Claude Code's own commands.",
    reason: "claude.ai refuses the two words in a name, and they cost 15 points of frontmatter. A built-in command \
        such as `/clear` answers instead of a skill of that name, which costs nothing. The fix renames the skill \
        and its folder.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Template,
    scope: Scope::Skills,
    bad: "==> skills/claude-recipes/SKILL.md <==\n---\nname: claude-recipes\ndescription: Converts recipes.\n---\n",
    good: "name: recipe-units",
    check: Check::Skill(check),
};

const WORDS: [&str; 2] = ["claude", "anthropic"];
const COMMANDS: [&str; 14] = [
    "clear",
    "compact",
    "config",
    "context",
    "cost",
    "exit",
    "help",
    "login",
    "logout",
    "mcp",
    "memory",
    "model",
    "permissions",
    "resume",
];

fn check(skill: &Skill, findings: &mut Findings) {
    let Some(name) = skill.source.frontmatter.text("name").map(str::to_lowercase) else { return };
    if let Some(word) = WORDS.into_iter().find(|word| name.contains(word)) {
        let shortened = name.replace("claude-code", "claude");
        let kept: Vec<_> = shortened.split('-').filter(|part| !WORDS.iter().any(|word| part.contains(word))).collect();
        let renamed =
            naming::corrected(&if kept.len() < 2 { format!("agent-{}", kept.concat()) } else { kept.join("-") });
        findings
            .add(skill.anchor(), format!("claude.ai and the Skills API refuse a name that holds `{word}`"))
            .impact(if skill.targets(Target::ClaudeUpload) { Impact::Broken } else { RULE.impact })
            .deduct(Category::Frontmatter, 15)
            .fix(move |skill| naming::move_folder(skill, &renamed));
    } else if COMMANDS.contains(&&*name) && skill.targets_claude_code() {
        findings
            .add(
                skill.anchor(),
                format!("`/{name}` is also one of Claude Code's own commands, so typing it may not reach this skill"),
            )
            .impact(Impact::Minor)
            .fix(naming::ask_for_name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_only_a_hint() {
        assert_says(&RULE, "name: clear", Severity::Hint, "`/clear`");
        assert_fixed(&RULE, "name: claude-recipe-units", "name: recipe-units");
    }
}
