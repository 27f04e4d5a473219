use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "unfilled-template",
    summary: "A TODO or other placeholder was left in.",
    reason: "The model reads it as an instruction. Text that holds one earns no points. Code, quotations and talk \
        about TODOs are left alone.",
    basis: Basis::Heuristic,
    impact: Impact::Fault,
    fix: FixLevel::Template,
    scope: Scope::Both,
    bad: "TODO: explain how to round eggs",
    good: "Search the recipe for TODO comments.",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    if skill.placeholders.is_empty() {
        return;
    }
    let reported: rustc_hash::FxHashSet<_> = findings.earlier().map(|finding| finding.span).collect();
    let description = skill.entry("description").map(|entry| entry.value_span);
    for &span in skill.placeholders.iter().filter(|span| !reported.contains(span)) {
        let finding = findings.add(span, "This placeholder is not filled in, and the model reads it as it stands");
        let is_whole_description = skill.description.as_ref().is_some_and(Description::is_unfilled);
        if is_whole_description && description.is_some_and(|value| value.contains(span.start)) {
            finding.impact(Impact::Severe).cap(Category::Description, 0);
        }
        finding.fix(move |skill| match is_whole_description && span.start < skill.source.body.start {
            true => patches::rewrite::as_fixes(skill, patches::rewrite::drafts(skill))
                .into_iter()
                .map(|fix| Fix { level: FixLevel::Template, ..fix })
                .collect(),
            false => vec![Fix::template("Remove the placeholder", [patches::remove_text(skill, span)])],
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scaffolds_are_caught_wherever_they_are() {
        assert_flags(&RULE, "description: \"[TODO: say what it does]\"", &["[TODO: say what it does]"]);
        assert_flags(&RULE, "- TBD", &["TBD"]);
        assert_quiet(
            &RULE,
            &[
                "```js\n// TODO: tidy\n```",
                "Flag `TODO:` and \"[TODO]\" marks.",
                "### TODO list\n\nKeep one list.",
                "- TODO comments are debt.",
            ],
        );
    }
}
