use crate::rules::name::naming;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "duplicate-name",
    summary: "Another skill that an agent lists with this one has the same name.",
    reason: "The agent keeps one and hides the other. That covers siblings, and a different skill of the same name \
        under another of the project's agent folders. Identical copies, and copies in other plugins or \
        repositories, are left alone.",
    basis: Basis::Agents,
    impact: Impact::Fault,
    fix: FixLevel::Template,
    scope: Scope::Skills,
    bad: "==> ../units/SKILL.md <==\n---\nname: recipe-units\ndescription: Weighs flour.\n---\n",
    good: "==> ../units/SKILL.md <==\n---\nname: units\ndescription: Weighs flour.\n---\n",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let (library, location) = (&skill.surroundings.library, skill.location());
    let message = if let Some(twin) = library.named(skill.name()).find(|member| member.location.path != location.path) {
        format!("The skill in `{}` has this name too, so an agent lists only one of them", twin.location.folder)
    } else if let Some(other) = library.namesakes_of(&location.path).next() {
        let home = other.home().unwrap_or_default();
        let readers: Vec<_> =
            location.default_targets().into_iter().filter(|agent| agent.profile().homes.contains(&home)).collect();
        format!(
            "`{home}/skills/{}` is a different skill with this name, and {} both folders, so one shadows the other",
            other.folder,
            crate::rules::consequences::subject(&readers, "read")
        )
    } else {
        return;
    };
    findings.add(skill.anchor(), message).fix(naming::ask_for_name);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_namesake_under_another_root_shadows() {
        let example = "==> .claude/skills/a/SKILL.md <==\n---\nname: a\n---\n==> .agents/skills/a/SKILL.md <==\nOther.";
        assert_says(&RULE, example, Severity::Warning, "opencode reads both folders");
    }
}
