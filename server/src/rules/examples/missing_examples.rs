use crate::rules::patches::sections;
use crate::rules::prelude::*;
use crate::skill::body::sections::Role;

pub(crate) static RULE: Rule = Rule {
    id: "missing-examples",
    summary: "The skill has no examples.",
    reason: "One concrete example steers a model better than a paragraph of rules. With none in the body or a \
        directly linked document, examples score 0. The fix adds a section with a pair to fill in.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Template,
    scope: Scope::EnglishBodies,
    bad: "# Recipe units\n\nConvert each quantity to grams.",
    good: "# Recipe units\n\nConvert each quantity to grams.\n\n## Example\n\n`2 cups flour` becomes `250 g flour`.",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    if skill.has_examples() {
        return;
    }

    findings
        .add(super::anchor(skill), "The skill has no examples, so the model has to guess what a good result is")
        .cap(Category::Examples, 0)
        .deduct(Category::Structure, super::section_cost(skill))
        .fix(|skill| sections::add(skill, Role::Examples));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directly_linked_document_counts() {
        assert_quiet(
            &RULE,
            &["# A\n\nConvert quantities as in [these](examples.md).\n==> examples.md <==\n```\n250 g\n```\n"],
        );
    }
}
