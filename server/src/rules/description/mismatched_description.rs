use crate::rules::patches::rewrite;
use crate::rules::prelude::*;
use crate::vocabulary;

pub(crate) static RULE: Rule = Rule {
    id: "mismatched-description",
    summary: "The description does not match the body.",
    reason: "It is usually left over from a copied skill. The model loads the skill for the wrong requests and misses \
        the right ones. It caps the description at 20. The fix drafts a description from the body.",
    basis: Basis::Heuristic,
    impact: Impact::Severe,
    fix: FixLevel::Unsafe,
    scope: Scope::Bodies,
    bad: "description: Deploys Kubernetes clusters with Helm charts. Use this skill whenever the user mentions pods, ingress or Terraform.",
    good: "description: Converts recipe quantities. Use this skill whenever the user asks to scale, halve or double a recipe.",
    check: Check::Description(check),
};

fn check(skill: &Skill, description: &Description, findings: &mut Findings) {
    if description.is_vague()
        || findings.earlier().any(|finding| finding.rule.id == super::stuffed_description::RULE.id)
    {
        return;
    }
    if let Some(mismatch) = vocabulary::mismatch(skill.name(), &description.split, &skill.text()[skill.source.body]) {
        let words = prose::listed(mismatch.missing.iter().take(3).map(|word| format!("“{word}”")), "or");
        findings
            .add(
                skill.description_span(),
                format!("The description does not match the body, which never mentions {words}"),
            )
            .cap(Category::Description, 20)
            .fix(|skill| rewrite::as_fixes(skill, rewrite::drafts(skill)));
    }
}
