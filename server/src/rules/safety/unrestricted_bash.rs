use crate::rules::prelude::*;
use crate::skill::body::commands;
use crate::skill::tools;

pub(crate) static RULE: Rule = Rule {
    id: "unrestricted-bash",
    summary: "`allowed-tools` pre-approves every shell command.",
    reason: "The key grants permission rather than limiting it: while the skill is active, any command runs without a \
        prompt. The fix grants the commands in the body's shell blocks, except those that can do anything, such as \
        `uv run`; all others then ask first.",
    basis: Basis::Agents,
    impact: Impact::Fault,
    fix: FixLevel::Unsafe,
    scope: Scope::ClaudeSkills,
    bad: "allowed-tools: Read Bash\n\n```sh\ngit diff recipes/\n```",
    good: "allowed-tools: Read Bash(git diff:*)\n\n```sh\ngit diff recipes/\n```",
    check: Check::Skill(check),
};

const MAX_GRANTS: usize = 8;
/// Programs whose second word decides what they do.
const WITH_SUBCOMMANDS: [&str; 16] = [
    "git", "gh", "npm", "npx", "pnpm", "yarn", "cargo", "go", "docker", "kubectl", "uv", "pip", "python", "python3",
    "node", "bash",
];
const SHELL_SYNTAX: [&str; 17] = [
    "if", "then", "else", "elif", "fi", "for", "do", "done", "while", "case", "esac", "export", "cd", "set", "source",
    "exit", "local",
];
/// Better asked about each time: they fetch, delete, or run whatever follows them.
const NOT_GRANTED: [&str; 16] = [
    "curl", "wget", "rm", "uv run", "uvx", "pipenv", "sudo", "eval", "exec", "sh", "zsh", "ssh", "env", "xargs",
    "time", "timeout",
];

fn check(skill: &Skill, findings: &mut Findings) {
    let Some(entry) = skill.entry("allowed-tools") else { return };
    if let Some(grant) = tools::grants(entry, skill.text()).iter().find(|grant| is_unrestricted(grant.text)) {
        findings
            .add(grant.span, "This lets Claude Code run any shell command without asking while the skill is active")
            .fix(narrow);
    }
}

fn is_unrestricted(grant: &str) -> bool {
    let program = grant
        .strip_prefix("Bash(")
        .and_then(|rest| rest.strip_suffix("*)"))
        .map(|program| program.trim_end_matches([':', ' ']));
    grant == "Bash" || matches!(program, Some("" | "*" | "bash" | "sh" | "zsh" | "sudo"))
}

fn narrow(skill: &Skill) -> Vec<Fix> {
    let Some(entry) = skill.entry("allowed-tools") else { return Vec::new() };
    // A bare interpreter would grant everything again.
    let (withheld, programs): (Vec<_>, Vec<_>) = programs(skill)
        .into_iter()
        .partition(|program| NOT_GRANTED.contains(&&**program) || WITH_SUBCOMMANDS.contains(&&**program));
    let programs = if programs.len() <= MAX_GRANTS { programs } else { Vec::new() };
    let kept = tools::grants(entry, skill.text())
        .into_iter()
        .map(|grant| grant.text.to_owned())
        .filter(|grant| !is_unrestricted(grant));
    let list = kept.chain(programs.iter().map(|program| format!("Bash({program}:*)"))).collect::<Vec<_>>().join(" ");
    let edit = if list.is_empty() { Edit::delete(entry.lines) } else { entry.set_text(skill.text(), &list) };
    let asking = withheld.iter().map(|program| format!("`{program}`")).chain(["any other".to_owned()]);
    let title = match programs.len() {
        0 => "Let each command ask first".to_owned(),
        count => {
            format!("Grant {}, and let {} ask first", prose::counted(count, "command"), prose::listed(asking, "and"))
        }
    };
    // A load-time command cannot ask: unless it is granted, it aborts the skill.
    let level =
        if commands::load_commands(&skill.source).next().is_some() { FixLevel::Template } else { FixLevel::Unsafe };
    vec![Fix::new(level, title, [edit])]
}

/// The programs that open the lines of shell blocks and load-time commands.
fn programs(skill: &Skill) -> Vec<String> {
    let text = skill.text();
    let blocks =
        skill.markdown().blocks.iter().filter(|block| block.is_code() && skill.is_instruction(block.span.start));
    let scripts = blocks
        .filter_map(|block| text[block.span].split_once('\n'))
        .filter(|(fence, _)| prose::has_any(fence, &commands::SHELL_LANGUAGES));
    let scripts = scripts.map(|(_, script)| script.split("<<").next().unwrap_or(script));
    let lines =
        scripts.flat_map(str::lines).chain(commands::load_commands(&skill.source).map(|found| &text[found.command]));
    let margin = |line: &str| line.len() - line.trim_start().len();
    let mut programs = Vec::new();
    let mut continues = false;
    for line in lines {
        let mut words = line.trim_start().trim_start_matches("$ ").split_whitespace();
        let is_continuation = std::mem::replace(&mut continues, line.trim_end().ends_with('\\')) || margin(line) > 3;
        let is_word = |word: &&str| {
            word.starts_with(|c: char| c.is_ascii_lowercase() || c == '.')
                && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c))
        };
        let Some(program) =
            words.next().filter(is_word).filter(|program| !is_continuation && !SHELL_SYNTAX.contains(program))
        else {
            continue;
        };
        let program = match words.next().filter(is_word) {
            Some(second) if WITH_SUBCOMMANDS.contains(&program) => format!("{program} {second}"),
            _ => program.to_owned(),
        };
        if !programs.contains(&program) {
            programs.push(program);
        }
    }
    programs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grant_comes_from_the_body() {
        assert_fixed(&RULE, RULE.bad, "allowed-tools: Read Bash(git diff:*)\n");
        assert_fixed(
            &RULE,
            "allowed-tools: Bash\n\n```bash\npython scripts/weigh.py \\\n  flour\nrm out\n```",
            "allowed-tools: Bash(python scripts/weigh.py:*)\n",
        );
        assert_fixed(&RULE, "allowed-tools: Read, Bash", "allowed-tools: Read\n");
    }

    #[test]
    fn the_title_says_what_will_ask() {
        let title = |script: &str| {
            narrow(&crate::testing::fixture(&format!("allowed-tools: Bash\n\n```sh\n{script}\n```"))).remove(0).title
        };
        assert_eq!(title("cd recipes\ngit diff"), "Grant 1 command, and let any other ask first");
        assert_eq!(
            title("uv sync\nuv run weigh.py\npython -m scale\nls"),
            "Grant 2 commands, and let `uv run`, `python` and any other ask first"
        );
        assert_eq!(title("uv run weigh.py"), "Let each command ask first");
    }

    #[test]
    fn a_program_that_runs_any_other_is_not_granted() {
        let example = "allowed-tools: Bash\n\n```sh\nzsh weigh.zsh\nssh oven ls\nenv A=1 bake\nls\n```";
        assert_fixed(&RULE, example, "allowed-tools: Bash(ls:*)\n");
    }
}
