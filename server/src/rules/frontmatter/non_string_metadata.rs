use crate::rules::patches::metadata;
use crate::rules::prelude::*;
use crate::syntax::frontmatter::Entry;

pub(crate) static RULE: Rule = Rule {
    id: "non-string-metadata",
    summary: "A `metadata` value is not a string.",
    reason: "The specification maps strings to strings, and YAML reads a bare `1.10` as the number 1.1. The fix \
        quotes numbers and booleans. Joining a list is unsafe, and a nested \
        map is left to you, because other tools read such maps.",
    basis: Basis::Specification,
    impact: Impact::Minor,
    fix: FixLevel::Safe,
    scope: Scope::Skills,
    bad: "metadata:\n  version: 1.10",
    good: "metadata:\n  version: \"1.10\"",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let has_offender =
        |metadata: &&Entry| metadata.value.as_mapping().is_some_and(|map| map.values().any(|value| !value.is_string()));
    let Some(metadata) = skill.entry("metadata").filter(|_| skill.targets(Target::Spec)).filter(has_offender) else {
        return;
    };
    let offenders = metadata.children(skill.text()).into_iter().filter(|entry| {
        !entry.value.is_string()
            && (!entry.value.is_null() || entry.value_span.is_empty())
            && entry.key != "argument-hint"
    });
    let (nested, flat): (Vec<_>, Vec<_>) = offenders.partition(|entry| entry.value.is_mapping());
    let message = |entries: &[Entry]| {
        let names =
            prose::listed(entries.iter().take(5).map(|entry| format!("`{}`", prose::excerpt(&entry.key))), "and");
        format!("The specification wants a string for {names} in `metadata`")
    };
    if let Some(first) = nested.first() {
        let offset = first.lines.start;
        findings.add(first.key_span, message(&nested)).fix(move |skill| {
            patches::note_in_frontmatter(
                skill,
                offset,
                "Mark the map to flatten",
                "use one string a key here, unless a tool of yours reads this map",
            )
        });
    }
    if let Some(first) = flat.first() {
        findings.add(first.key_span, message(&flat)).fix(move |skill| {
            let level =
                if flat.iter().any(|entry| entry.value.is_sequence()) { FixLevel::Unsafe } else { FixLevel::Safe };
            let edits = flat
                .iter()
                .map(|entry| entry.set_yaml(skill.text(), &yaml::string(&metadata::as_string(skill.text(), entry))));
            Fix::new(level, "Write the values as strings", edits)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_is_kept() {
        assert_fixed(&RULE, RULE.bad, RULE.good);
        assert_fixed(
            &RULE,
            "metadata:\n  tags:\n    - a\n    - b\n  free: true",
            "metadata:\n  tags: a, b\n  free: \"true\"\n",
        );
    }
}
