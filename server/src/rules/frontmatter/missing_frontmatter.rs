use crate::rules::consequences;
use crate::rules::patches::rewrite;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "missing-frontmatter",
    summary: "The file has no frontmatter.",
    reason: "An agent chooses a skill by the name and description in its frontmatter. The fix adds both, with a \
        description drafted from the body for you to review.",
    basis: Basis::Specification,
    impact: Impact::Broken,
    fix: FixLevel::Unsafe,
    scope: Scope::Both,
    bad: "==> skills/recipe-units/SKILL.md <==\n# Recipe units\n\nConverts recipe quantities between metric and US units.\n",
    good: "==> skills/recipe-units/SKILL.md <==\n---\nname: recipe-units\ndescription: Converts recipe quantities.\n---\n",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    if skill.source.frontmatter.fences.is_some() {
        return;
    }
    let cause = if skill.text().trim().is_empty() { "The file is empty" } else { "The file has no frontmatter" };
    let message = consequences::explain(skill, cause, "there is no name or description for an agent to match");
    consequences::charge_unreadable(skill, findings.add(skill.anchor(), message)).fix(add_frontmatter);
}

fn add_frontmatter(skill: &Skill) -> Vec<Fix> {
    let name = yaml::string(&prose::slug(skill.name()));
    let fixes = rewrite::drafts(skill).into_iter().map(|draft| {
        let block = format!("---\nname: {name}\ndescription: {}\n---", yaml::string(&draft.text));
        let gap = if skill.source.line_at(0).is_blank() { "\n" } else { "\n\n" };
        let edit = Edit::insert(skill.source.body.start, skill.source.with_newlines(&(block + gap)));
        Fix::new(draft.level, "Add frontmatter, with a drafted description to review", [edit])
    });
    fixes.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_file_gets_a_template_and_no_filler() {
        assert_says(&RULE, "==> skills/a/SKILL.md <==\n", Severity::Error, "The file is empty");
        assert_fixed(&RULE, "==> skills/a/SKILL.md <==\n", "name: a\ndescription: \"[TODO: ");
    }

    #[test]
    fn an_example_of_frontmatter_is_not_the_skills_own() {
        assert_flags(&RULE, "==> skills/a/SKILL.md <==\n# Title\n\n```yaml\n---\nname: b\n---\n```\n", &["# Title"]);
    }
}
