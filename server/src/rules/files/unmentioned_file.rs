use crate::rules::prelude::*;
use crate::skill::BundledFile;
use crate::skill::body::mentions::Reach;

pub(crate) static RULE: Rule = Rule {
    id: "unmentioned-file",
    summary: "Nothing mentions a bundled file.",
    reason: "An agent opens only the files that it is told about. Images, licences, tests, evals and other housekeeping are \
        left alone. The fix links the files from the body.",
    basis: Basis::Heuristic,
    impact: Impact::Minor,
    fix: FixLevel::Unsafe,
    scope: Scope::Bodies,
    bad: "==> references/ovens.md <==\n# Ovens",
    good: "Read references/ovens.md before baking.\n==> references/ovens.md <==\n# Ovens",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let files = unmentioned(skill);
    if files.is_empty() {
        return;
    }
    let names = files.iter().take(3).map(|file| format!("`{}`", file.path));
    let more = (files.len() > 3).then(|| format!("{} more", files.len() - 3));
    findings
        .add(
            skill.anchor(),
            format!(
                "Nothing mentions {}, so an agent has no reason to look there",
                prose::listed(names.chain(more), "or")
            ),
        )
        .fix(|skill| patches::link_files(skill, &unmentioned(skill)));
}

/// Scripts import one another, and load their data, in ways that we do not follow.
pub fn unmentioned(skill: &Skill) -> Vec<&BundledFile> {
    let has_used_script = skill
        .reach()
        .any(|(file, reach)| file.is_script() && !file.is_housekeeping() && !matches!(reach, Reach::Never));
    let is_for_agents = |file: &BundledFile| {
        let is_conventional =
            ["references/", "reference/", "scripts/", "assets/"].iter().any(|folder| file.path.starts_with(folder));
        !prose::is_one_of(file.extension(), &["png", "jpg", "jpeg", "gif", "svg", "webp"])
            && (file.is_markdown() || !has_used_script)
            && (is_conventional || !skill.bundle().is_project_root())
    };
    skill
        .reach()
        .filter(|(file, reach)| matches!(reach, Reach::Never) && is_for_agents(file))
        .map(|(file, _)| file)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_plausible_mention_counts() {
        assert_quiet(
            &RULE,
            &[
                "Pick a file from `references/` for the oven.\n==> references/gas.md <==\n",
                "Run `python -m scripts.weigh`.\n==> scripts/weigh.py <==\n==> scripts/units.py <==\n",
                "==> LICENSE.txt <==\n==> evals/evals.json <==\n==> agents/openai.yaml <==\n",
            ],
        );
    }
}
