use crate::rules::patches::rewrite;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "buried-keyword",
    summary: "The first 60 characters hold no distinctive word.",
    reason: "Agents cut descriptions short when their listing is full, and the opening is what survives. It costs 20 \
        points. The fix leads with the skill's subject.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Unsafe,
    scope: Scope::Skills,
    bad: "description: Use this skill whenever the user wants any help with the task or has to convert recipe quantities.",
    good: "description: Converts recipe quantities. Use this skill whenever the user wants help with that.",
    check: Check::Description(check),
};

fn check(skill: &Skill, description: &Description, findings: &mut Findings) {
    if let Some(opening) = description.empty_opening().filter(|_| description.is_checkable()) {
        findings
            .add(
                skill.locate_in_description(opening),
                "This opening could start any description, and a shortened listing may show nothing else",
            )
            .deduct(Category::Description, 20)
            .fix(|skill| rewrite::fixes(skill, |new| new.empty_opening().is_none()));
    }
}
