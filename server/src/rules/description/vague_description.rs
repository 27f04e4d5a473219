use crate::rules::patches::rewrite;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "vague-description",
    summary: "The description has almost no distinctive words.",
    reason: "A model cannot match a request to words that fit every request. It caps the description at 50, and \
        misses the criteria for a keyword, a when-clause and triggers. The fix drafts a description from the \
        body.",
    basis: Basis::Rubric,
    impact: Impact::Severe,
    fix: FixLevel::Unsafe,
    scope: Scope::Both,
    bad: "description: Helps with stuff.",
    good: "description: Converts recipe quantities to grams.",
    check: Check::Description(check),
};

fn check(skill: &Skill, description: &Description, findings: &mut Findings) {
    if description.is_vague() {
        let misses = 1 + u32::from(!description.is_directive()) + u32::from(!description.has_enough_triggers());
        findings
            .add(skill.description_span(), "The description is too vague for a model to match a request to it")
            .deduct(Category::Description, 20 * misses)
            .cap(Category::Description, 50)
            .fix(|skill| rewrite::fixes(skill, |new| !new.is_vague()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_is_not_vague() {
        assert_quiet(&RULE, &["description: Resizes PNG screenshots.", "description: 转换食谱"]);
        assert_flags(&RULE, "description: Use for various tasks and files.", &["Use for various tasks and files."]);
    }
}
