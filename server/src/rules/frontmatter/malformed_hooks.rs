use crate::rules::prelude::*;
use crate::skill::keys;
use serde_yaml::Value;

pub(crate) static RULE: Rule = Rule {
    id: "malformed-hooks",
    summary: "`hooks` does not have the shape that Claude Code reads.",
    reason: "Hooks are a map from an event to a list of groups, each with its own `hooks` list of typed handlers. Any \
        other shape never runs. The fix corrects a misspelt event, or shows the shape.",
    basis: Basis::Agents,
    impact: Impact::Fault,
    fix: FixLevel::Unsafe,
    scope: Scope::Both,
    bad: "hooks:\n  preToolUse:\n    - matcher: Bash\n      hooks:\n        - type: command\n          command: ./check.sh",
    good: "hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - type: command\n          command: ./check.sh",
    check: Check::Skill(check),
};

const EVENTS: [&str; 14] = [
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "PermissionRequest",
    "UserPromptSubmit",
    "Notification",
    "Stop",
    "SubagentStart",
    "SubagentStop",
    "SessionStart",
    "SessionEnd",
    "PreCompact",
    "PostCompact",
    "TaskCompleted",
];

fn check(skill: &Skill, findings: &mut Findings) {
    let hooks = skill.entry("hooks").filter(|hooks| hooks.fault.is_none() && !hooks.value.is_null());
    let Some(hooks) = hooks.filter(|_| skill.targets_claude_code()) else { return };
    let offset = hooks.lines.start;
    if !hooks.value.is_mapping() {
        let message = "`hooks` must map events to lists: Claude Code runs none of these";
        findings.add(hooks.key_span, message).fix(move |skill| show_shape(skill, offset));
    }
    for event in hooks.children(skill.text()) {
        let span = event.key_span;
        // New events appear often, so only a near miss counts as a wrong name.
        if let Some(intended) = keys::nearest(&event.key, EVENTS).filter(|near| *near != event.key) {
            findings
                .add(span, format!("The event is `{intended}`: as written, Claude Code never runs these hooks"))
                .fix(move |_| Fix::rewrite(format!("Rename to `{intended}`"), [Edit::replace(span, intended)]));
        } else if let Some(problem) = problem(&event.value) {
            findings
                .add(span, format!("{problem}: Claude Code runs none of these hooks"))
                .fix(move |skill| show_shape(skill, offset));
        }
    }
}

fn problem(groups: &Value) -> Option<&'static str> {
    let Some(groups) = groups.as_sequence() else { return Some("An event takes a list") };
    groups.iter().find_map(|group| {
        let Some(handlers) = group["hooks"].as_sequence() else { return Some("Each item needs its own `hooks` list") };
        handlers.iter().find_map(|handler| match handler["type"].as_str() {
            None => Some("A hook has no `type`"),
            Some("command") if !handler["command"].is_string() => Some("A command hook has no `command`"),
            Some("prompt" | "agent") if !handler["prompt"].is_string() => Some("A prompt hook has no `prompt`"),
            Some(_) => None,
        })
    })
}

fn show_shape(skill: &Skill, offset: usize) -> Fix {
    let shape = "#   PreToolUse:\n#     - matcher: Bash\n#       hooks:\n#         - type: command\n#           command: ./check.sh";
    let note = format!("# {}\n{shape}\n", todo("give `hooks` this shape"));
    Fix::template("Show the shape of a hook", [skill.source.insert_lines(offset, &note)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_shapes_are_named() {
        assert_flags(&RULE, "hooks: ./check.sh", &["hooks"]);
        assert_says(&RULE, "hooks:\n  Stop:\n    - command: ./check.sh", Severity::Warning, "its own `hooks` list");
        assert_says(&RULE, "hooks:\n  Stop:\n    - hooks:\n        - type: command", Severity::Warning, "no `command`");
    }
}
