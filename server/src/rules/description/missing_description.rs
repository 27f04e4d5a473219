use crate::rules::consequences;
use crate::rules::frontmatter::misspelt_key;
use crate::rules::patches::rewrite;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "missing-description",
    summary: "The description is missing or empty.",
    reason: "An agent decides whether to use a skill from its description alone. Without one the description scores \
        0. The fix drafts one from the body, for you to review.",
    basis: Basis::Specification,
    impact: Impact::Broken,
    fix: FixLevel::Unsafe,
    scope: Scope::Both,
    bad: "description: \"\"",
    good: "description: Converts recipe quantities. Use this skill whenever the user asks to scale a recipe.",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let entry = skill.entry("description");
    let has_other_type = entry.is_some_and(|entry| !entry.value.is_null() && !entry.value.is_string());
    let is_explained =
        has_other_type || misspelt_key::hides(skill, "description") || skill.source.frontmatter.fences.is_none();
    if skill.description.is_some() || is_explained {
        return;
    }
    let cause = if entry.is_some() { "The description is empty" } else { "`description` is missing" };
    let message = match () {
        () if skill.is_subagent() => format!("{cause}: Claude Code does not load the subagent"),
        () => consequences::explain(skill, cause, "the model has nothing to choose the skill by"),
    };
    findings
        .add(entry.map_or(skill.anchor(), |entry| entry.key_span), message)
        .cap(Category::Description, 0)
        .fix(|skill| rewrite::as_fixes(skill, rewrite::drafts(skill)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_names_what_each_agent_does() {
        let file = "==> skills/a/SKILL.md <==\n---\nname: a\n---\n# Title\n";
        assert_says(
            &RULE,
            file,
            Severity::Error,
            "Claude Code shows “Title” as the description; Codex, Gemini CLI and opencode drop",
        );
        assert_fixed(&RULE, file, "name: a\ndescription: \"[TODO: ");
    }
}
