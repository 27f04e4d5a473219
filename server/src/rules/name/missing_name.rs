use super::naming;
use crate::rules::consequences;
use crate::rules::frontmatter::misspelt_key;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "missing-name",
    summary: "The frontmatter has no `name`.",
    reason: "The specification requires one. Claude Code and Codex fall back to the folder's name, and the others \
        drop the skill. It costs 15 points of frontmatter. The fix inserts the folder's name.",
    basis: Basis::Specification,
    impact: Impact::Broken,
    fix: FixLevel::Safe,
    scope: Scope::Both,
    bad: "==> skills/recipe-units/SKILL.md <==\n---\ndescription: Converts recipes.\n---\n",
    good: "name: recipe-units",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let entry = skill.entry("name");
    let is_blank = entry
        .is_none_or(|entry| entry.value.is_null() || entry.value.as_str().is_some_and(|name| name.trim().is_empty()));
    if skill.source.frontmatter.fences.is_none() || !is_blank || misspelt_key::hides(skill, "name") {
        return;
    }
    let message = match () {
        () if skill.is_subagent() => "`name` is missing: Claude Code does not load the subagent".to_owned(),
        () => consequences::explain(
            skill,
            "`name` is missing",
            "the folder's name stands in, but the specification requires one",
        ),
    };
    let is_required = skill.is_subagent() || skill.targets(Target::Spec) || consequences::of(skill).is_some();
    findings
        .add(skill.anchor(), message)
        .impact(if is_required { Impact::Broken } else { Impact::Severe })
        .deduct(Category::Frontmatter, 15)
        .fix(|skill| naming::rename_fix(skill, FixLevel::Safe));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn severity_follows_the_targets() {
        assert_says(&RULE, RULE.bad, Severity::Error, "Gemini CLI and opencode drop the skill");
        assert_says(
            &RULE,
            &format!("{}==> target: claude-code <==", RULE.bad),
            Severity::Warning,
            "folder's name stands in",
        );
        assert_fixed(&RULE, RULE.bad, "---\nname: recipe-units\ndescription");
        assert_fixed(&RULE, "name:", "name: recipe-units\n");
    }
}
