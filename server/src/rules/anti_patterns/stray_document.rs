use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "stray-document",
    summary: "The skill's folder holds a document meant for people.",
    reason: "A `README.md`, `INSTALLATION.md`, `QUICK_REFERENCE.md` or `CHANGELOG.md` ships with the skill, and an \
        agent may read it in place of the instructions. Each costs 20 points of anti-pattern avoidance, unless \
        the skill is its repository's root. The fix is a command that moves it out.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Template,
    scope: Scope::Bodies,
    bad: "==> README.md <==\nHow to install this skill.",
    good: "Read references/README.md first.\n==> references/README.md <==\nAn index.",
    check: Check::Skill(check),
};

const STRAY: [&str; 4] = ["README.md", "INSTALLATION.md", "QUICK_REFERENCE.md", "CHANGELOG.md"];

fn check(skill: &Skill, findings: &mut Findings) {
    for file in skill
        .bundle()
        .files()
        .iter()
        .filter(|file| prose::is_one_of(&file.path, &STRAY) && !skill.bundle().is_project_root())
    {
        let (path, destination) = (file.path.clone(), format!("../{}-{}", skill.location().implied_name(), file.path));
        findings
            .add(
                skill.anchor(),
                format!("`{path}` is for people, but ships in the skill's folder where an agent may read it"),
            )
            .deduct(Category::AntiPatterns, 20)
            .fix(move |_| {
                Fix::command(format!("Move `{path}` out of the skill"), &["mv", "-i", "--", &path, &destination])
            });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_patch_is_a_command() {
        assert_fixed(&RULE, RULE.bad, "mv -i -- README.md ../recipe-units-README.md");
    }
}
