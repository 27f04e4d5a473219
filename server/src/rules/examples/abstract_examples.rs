use crate::rules::patches::sections;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "abstract-examples",
    summary: "Every example is abstract.",
    reason: "An example with no code, quotation or literal input and output is only another rule. It caps examples at \
        40.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Template,
    scope: Scope::EnglishBodies,
    bad: "# Recipe units\n\n## Example\n\nA baker converts a large recipe and gets sensible amounts.",
    good: "# Recipe units\n\n## Example\n\n`2 cups flour` becomes `250 g flour`.",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let examples = &skill.body.examples;
    if !examples.exist() || examples.is_concrete || skill.linked_examples().any(|(_, linked)| linked.is_concrete) {
        return;
    }
    let span = examples.announced.or(examples.pairs.first().map(|pair| pair.good.label.span));
    findings
        .add(
            span.unwrap_or(skill.body_anchor()),
            "No example shows code or a literal input and output, so the model has nothing to imitate",
        )
        .cap(Category::Examples, 40)
        .fix(sections::add_pair);
}
