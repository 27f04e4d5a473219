use crate::rules::patches::rewrite;
use crate::rules::prelude::*;
use crate::vocabulary;

pub(crate) static RULE: Rule = Rule {
    id: "stuffed-description",
    summary: "The description is stuffed with keywords, or claims every request.",
    reason: "It makes the model load the skill for requests that it cannot serve, and hides what it is for. It caps \
        the description at 20, below any honest one. The fix drafts a description from the body.",
    basis: Basis::Heuristic,
    impact: Impact::Severe,
    fix: FixLevel::Unsafe,
    scope: Scope::Skills,
    bad: "description: Use this skill whenever the user wants code, data, files, docs, tests, API, cloud, design, email, reports, analysis, debug, deploy, anything. Always use for every task.",
    good: "description: Converts recipe quantities. Use this skill whenever the user asks to scale, halve or double a recipe.",
    check: Check::Description(check),
};

fn check(skill: &Skill, description: &Description, findings: &mut Findings) {
    if let Some(stuffed) = vocabulary::stuffing(&description.split) {
        findings
            .add(
                skill.locate_in_description(stuffed),
                "This is keyword stuffing: the model will load the skill for requests that it cannot serve",
            )
            .cap(Category::Description, 20)
            .fix(|skill| rewrite::as_fixes(skill, rewrite::drafts(skill)));
    }
}
