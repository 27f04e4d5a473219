use crate::rules::prelude::*;
use crate::skill::keys::Shape;
use crate::syntax::frontmatter::Style;

pub(crate) static RULE: Rule = Rule {
    id: "flow-style",
    summary: "A list or map is written in `[…]` or `{…}`.",
    reason: "Agents read it, but the specification's validator takes only block style. The fix writes the same data \
        on separate lines.",
    basis: Basis::Specification,
    impact: Impact::Minor,
    fix: FixLevel::Safe,
    scope: Scope::Skills,
    bad: "metadata: {cuisine: baking, maturity: draft}",
    good: "metadata:\n  cuisine: baking\n  maturity: draft",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    for entry in skill
        .entries()
        .filter(|entry| entry.style == Style::Flow && entry.fault.is_none() && skill.targets(Target::Spec))
    {
        let is_expected =
            match skill.location().kind.key(&entry.key).filter(|key| key.is_specified).map(|key| key.shape) {
                Some(Shape::Map) => entry.value.as_mapping().is_some_and(|map| !map.is_empty()),
                _ => false,
            };
        if !is_expected {
            continue;
        }
        let (span, start, value) = (entry.content_span(skill.text()), entry.separator_end, entry.value.clone());
        let margin = entry.key_span.start - entry.lines.start;
        findings.add(span, "Agents read this flow style, but the specification's validator rejects it").fix(
            move |skill| {
                let block = serde_yaml::to_string(&value).unwrap_or_default();
                let lines: String = block.lines().map(|line| format!("\n{}  {line}", " ".repeat(margin))).collect();
                // A number would be respelt, as 1.10 to 1.1.
                let level = if block.lines().all(|line| keeps_spelling(line, &skill.text()[span])) {
                    FixLevel::Safe
                } else {
                    FixLevel::Unsafe
                };
                Fix::new(
                    level,
                    "Write it in block style",
                    [Edit::replace(Span::new(start, span.end), skill.source.with_newlines(&lines))],
                )
            },
        );
    }
}

fn keeps_spelling(line: &str, written: &str) -> bool {
    let value = line.rsplit(' ').next().unwrap_or_default();
    value.parse::<f64>().is_err() || written.split([' ', ',', '}', ']']).any(|word| word == value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_data_is_the_same() {
        assert_fixed(&RULE, RULE.bad, RULE.good);
    }
}
