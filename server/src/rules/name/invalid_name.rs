use super::naming;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "invalid-name",
    summary: "The name breaks the specification's format, or differs from its folder.",
    reason: "A name is 1 to 64 lower-case letters, digits and single inner hyphens, and equals the folder's name. \
        Agents disagree on which of the two they list. Each kind of fault costs 15 points of frontmatter. The \
        fix changes the name, or moves the folder.",
    basis: Basis::Specification,
    impact: Impact::Broken,
    fix: FixLevel::Unsafe,
    scope: Scope::Both,
    bad: "name: Recipe_Units",
    good: "name: recipe-units",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let Some(name) = skill.source.frontmatter.text("name") else { return };
    let folder = skill.location().implied_name();
    let mut faults: Vec<_> = naming::format_faults(name).map(str::to_owned).collect();
    let is_format_only = !faults.is_empty() && naming::is_same(&prose::slug(name), folder);
    if !skill.is_subagent() && !naming::is_same(name, folder) && !is_format_only {
        faults.push(format!("differs from its folder `{}`", prose::excerpt(folder)));
    }
    if faults.is_empty() {
        return;
    }
    let outcome = match () {
        () if skill.is_subagent() => "Claude Code wants lower-case letters and hyphens",
        () if name.chars().count() > naming::MAX_LENGTH && skill.targets(Target::Codex) => "Codex drops the skill",
        () if !naming::is_same(name, folder) => {
            "the specification forbids that, and Claude Code calls the skill by its folder while other agents use this name"
        }
        () => "the specification forbids that, so validators and uploads reject the skill",
    };
    findings
        .add(skill.anchor(), format!("The name {}: {outcome}", prose::listed(&faults, "and")))
        .impact(if skill.is_subagent() { Impact::Fault } else { Impact::Broken })
        .deduct(Category::Frontmatter, 15 * faults.len() as u32)
        .fix(fixes);
}

fn fixes(skill: &Skill) -> Vec<Fix> {
    let slug = naming::corrected(skill.name());
    if slug.is_empty() {
        return vec![naming::rename_fix(skill, FixLevel::Unsafe)];
    }
    if skill.is_subagent() {
        return vec![Fix::rewrite(format!("Rename to `{slug}`"), [skill.source.set_text("name", &slug)])];
    }
    let mut fixes = vec![naming::rename_fix(skill, FixLevel::Unsafe)];
    if slug != naming::corrected(skill.location().implied_name()) {
        fixes.push(naming::move_folder(skill, &slug));
    }
    fixes.dedup();
    fixes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_costs_once_in_one_finding() {
        let costs = |example| findings_of(&RULE, &crate::testing::fixture(example)).remove(0).costs[0].effect;
        assert_eq!(costs("name: Recipe--Units"), crate::rules::Effect::Deduct(30));
        assert_eq!(costs("name: other"), crate::rules::Effect::Deduct(15));
    }

    #[test]
    fn a_bad_folder_name_is_moved_not_copied() {
        assert_fixed(
            &RULE,
            "==> skills/My_Skill/SKILL.md <==\n---\nname: my-skill\n---\n",
            "mv -- ../My_Skill ../my-skill",
        );
    }

    #[test]
    fn unicode_names_pass_in_any_normal_form() {
        assert_quiet(&RULE, &["==> skills/cafe\u{301}-技能/SKILL.md <==\n---\nname: café-技能\n---\n"]);
    }

    #[test]
    fn a_name_with_no_letters_is_never_shortened_to_nothing() {
        let titles: Vec<_> =
            fixes(&crate::testing::fixture("name: \"???\"")).into_iter().map(|fix| fix.title).collect();
        assert_eq!(titles, ["Name it `recipe-units`"]);
    }
}
