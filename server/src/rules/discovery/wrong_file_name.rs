use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "wrong-file-name",
    summary: "The file is not named exactly `SKILL.md`.",
    reason: "Another letter case works on macOS and Windows, and is invisible on Linux. The code action renames the \
        file.",
    basis: Basis::Agents,
    impact: Impact::Broken,
    fix: FixLevel::Template,
    scope: Scope::Skills,
    bad: "==> skills/recipe-units/skill.md <==\n---\nname: recipe-units\n---\n",
    good: "==> skills/recipe-units/SKILL.md <==\n---\nname: recipe-units\n---\n",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let name = skill.location().file_name();
    if name != "SKILL.md" {
        findings
            .add(
                skill.anchor(),
                format!("The file is named `{name}`: on a case-sensitive disk, agents find only `SKILL.md`"),
            )
            .fix(|skill| Fix::moving("Rename the file to `SKILL.md`", skill.location().file_name(), "SKILL.md"));
    }
}
