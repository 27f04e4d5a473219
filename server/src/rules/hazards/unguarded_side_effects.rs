use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "unguarded-side-effects",
    summary: "The name suggests side effects, yet the model may invoke the skill by itself.",
    reason: "A skill that deploys or deletes is usually safer as a command that only the user can start. This is a \
        guess from the name. The fix adds `disable-model-invocation`.",
    basis: Basis::Heuristic,
    impact: Impact::Minor,
    fix: FixLevel::Unsafe,
    scope: Scope::ClaudeSkills,
    bad: "name: deploy-menu",
    good: "name: deploy-menu\ndisable-model-invocation: true",
    check: Check::Skill(check),
};

const ACTIONS: [&str; 7] = ["deploy", "publish", "delete", "destroy", "release", "ship", "purge"];
const TOPICS: [&str; 8] = ["notes", "guide", "checklist", "patterns", "plan", "review", "docs", "readiness"];

fn check(skill: &Skill, findings: &mut Findings) {
    let Some(name) = skill.source.frontmatter.text("name") else { return };
    let verb = name.split('-').next().unwrap_or_default();
    if ACTIONS.contains(&verb) && !prose::has_any(name, &TOPICS) && skill.entry("disable-model-invocation").is_none() {
        findings
            .add(
                skill.anchor(),
                format!("The model may start this skill by itself, and `{verb}` suggests side effects"),
            )
            .fix(|skill| {
                Fix::rewrite("Let only the user start it", [skill.source.set_yaml("disable-model-invocation", "true")])
            });
    }
}
