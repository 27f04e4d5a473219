use crate::rules::prelude::*;
use crate::skill::keys::{self, EFFORTS, MODELS, Shape};
use crate::syntax::frontmatter::Entry;

pub(crate) static RULE: Rule = Rule {
    id: "invalid-value",
    summary: "A value that Claude Code does not accept for its key.",
    reason: "A bad `effort`, `context` or `shell` is ignored, an unknown boolean acts as false, and an unknown model \
        fails when the skill runs. The fix offers the nearest accepted value.",
    basis: Basis::Agents,
    impact: Impact::Fault,
    fix: FixLevel::Unsafe,
    scope: Scope::Both,
    bad: "effort: hihg",
    good: "effort: high",
    check: Check::Skill(check),
};

const BUILT_IN_AGENTS: [&str; 3] = ["Explore", "Plan", "general-purpose"];

fn check(skill: &Skill, findings: &mut Findings) {
    if !skill.targets_claude_code() {
        return;
    }
    for entry in skill.entries().filter(|entry| entry.fault.is_none() && !entry.value.is_null()) {
        let Some(key) = skill.location().kind.key(&entry.key) else { continue };
        let value = yaml::scalar_text(&entry.value).unwrap_or_default();
        let is_number = entry.value.as_u64().is_some_and(|number| number > 0);
        let (choices, outcome): (&[&str], _) = match key.shape {
            Shape::Flag if keys::flag(&entry.value).is_none() => (&["true", "false"], "reads it as false"),
            Shape::Choice(choices) if !choices.contains(&&*value) => (choices, "ignores it"),
            Shape::Effort if !is_number && !prose::is_one_of(&value, &EFFORTS) => (&EFFORTS, "ignores it"),
            Shape::Model if !is_model(&value) => (&MODELS[..4], "cannot run that model"),
            Shape::Count if !is_number => (&["a whole number"], "ignores it"),
            // Any other name may be one of the user's own subagents.
            _ if key.name == "agent" && keys::nearest(&value, BUILT_IN_AGENTS).is_some_and(|near| near != value) => {
                (&BUILT_IN_AGENTS, "finds no such subagent")
            }
            _ => continue,
        };
        let message = format!("`{}` takes {}: Claude Code {outcome}", key.name, prose::listed(choices, "or"));
        let entry = entry.clone();
        findings.add(entry.anchor(skill.text()), message).fix(move |skill| choose(skill, &entry, &value, choices));
    }
}

/// Model lists go stale, so anything shaped like an id passes, and so does any alias that is no near miss.
fn is_model(value: &str) -> bool {
    let alias = value.trim_end_matches("[1m]");
    let is_foreign = ["gpt-", "gemini-"].iter().any(|prefix| alias.starts_with(prefix));
    prose::is_one_of(alias, &MODELS)
        || !alias.is_empty()
            && !alias.contains(' ')
            && !is_foreign
            && (alias.contains(['-', ':', '.']) || alias == "fable")
}

fn choose(skill: &Skill, entry: &Entry, value: &str, choices: &[&str]) -> Fix {
    let named = prose::find_any(value, choices).map(|span| value[span].to_lowercase());
    match keys::nearest(value, choices.iter().copied()).map(str::to_owned).or(named) {
        Some(choice) => Fix::rewrite(format!("Change to `{choice}`"), [entry.set_yaml(skill.text(), &choice)]),
        None => Fix::template(
            "Choose an accepted value",
            [entry.set_text(skill.text(), &todo(&prose::listed(choices, "or")))],
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_value_is_checked() {
        assert_flags(
            &RULE,
            "effort: huge\ncontext: spoon\nshell: fish\nmodel: nope",
            &["huge", "spoon", "fish", "nope"],
        );
        assert_says(&RULE, "user-invocable: maybe", Severity::Warning, "reads it as false");
        assert_fixed(&RULE, "model: Claude Sonnet", "model: sonnet\n");
        assert_fixed(&RULE, "context: fork\nagent: explore", "agent: Explore\n");
    }

    #[test]
    fn accepted_spellings_pass() {
        assert_quiet(
            &RULE,
            &[
                "user-invocable: \"No\"",
                "model: claude-opus-4-8",
                "model: sonnet[1m]",
                "effort: 50",
                "agent: my-reviewer",
                "effort: huge\n==> target: codex <==",
            ],
        );
    }
}
