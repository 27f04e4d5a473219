use crate::agents::SkillFile;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "overlooked-folder",
    summary: "The skill lies where a target does not look.",
    reason: "Claude Code and Gemini CLI read only the folders directly under `skills`, some agents skip hidden \
        folders, and Codex skips a symlinked `SKILL.md`. It is checked inside an agent's own folder, since a \
        skill elsewhere is still to be installed. The code action moves the folder.",
    basis: Basis::Agents,
    impact: Impact::Broken,
    fix: FixLevel::Template,
    scope: Scope::Skills,
    bad: "==> .claude/skills/kitchen/recipe-units/SKILL.md <==\n---\nname: recipe-units\n---\n",
    good: "==> .claude/skills/recipe-units/SKILL.md <==\n---\nname: recipe-units\n---\n",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let location = skill.location();
    let Some(home) = location.home() else { return };
    let file = SkillFile { file_name: "SKILL.md", ..location.skill_file(skill.text()) };
    let agents = skill.surroundings.targets.iter().filter(|target| !target.profile().homes.is_empty());
    let reason = |agent: &Target| match agent.profile().homes.contains(&home) {
        true => agent.overlooks(&file),
        false => Some(format!("it does not read `{home}/skills`")),
    };
    let misses: Vec<_> = agents.filter_map(|agent| Some((*agent, reason(agent)?))).collect();
    let Some(&(agent, _)) = misses.first() else { return };
    let clauses: Vec<_> =
        misses.iter().map(|(agent, reason)| format!("{agent} does not find the skill: {reason}")).collect();
    findings.add(skill.anchor(), clauses.join("; ")).fix(move |skill| relocate(skill, agent));
}

fn relocate(skill: &Skill, agent: Target) -> Fix {
    let location = skill.location();
    let (folder, name) = (location.implied_name(), location.implied_name().trim_start_matches('.'));
    let to_root = "../".repeat(location.folder.split('/').count());
    let homes = agent.profile().homes;
    if !homes.contains(&location.home().unwrap_or_default()) {
        let target = format!("../../{}/skills/{}", location.home().unwrap_or_default(), location.folder);
        return Fix::command(
            format!("Link the skill into `{}/skills`", homes[0]),
            &["ln", "-s", &target, &format!("{to_root}../../{}/skills/{name}", homes[0])],
        );
    }
    if location.folder == name {
        return match location.is_symlink {
            true => Fix {
                command: Some("cp SKILL.md SKILL.md.copy && mv SKILL.md.copy SKILL.md".to_owned()),
                ..Fix::template("Replace the link with a copy", [])
            },
            false => crate::rules::name::naming::ask_for_name(skill),
        };
    }
    Fix::moving("Move the skill directly under `skills`", &format!("../{folder}"), &format!("{to_root}{name}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_agents_own_folder_is_held_to_its_layout() {
        assert_fixed(&RULE, RULE.bad, "mv -- ../recipe-units ../../recipe-units");
        assert_says(
            &RULE,
            &format!("{}==> target: codex <==", RULE.good),
            Severity::Error,
            "does not read `.claude/skills`",
        );
        assert_quiet(&RULE, &[&RULE.bad.replace(".claude/", ""), &RULE.bad.replace(".claude/", ".codex/")]);
    }
}
