use crate::rules::patches::metadata;
use crate::rules::prelude::*;
use crate::syntax::frontmatter::Entry;

pub(crate) static RULE: Rule = Rule {
    id: "non-string-metadata",
    summary: "A `metadata` value is not a string.",
    reason: "The specification maps strings to strings, and YAML reads a bare `1.10` as the number 1.1. The fix \
        quotes numbers and booleans. Flattening a list or map is unsafe, because your own tools may read it.",
    basis: Basis::Specification,
    impact: Impact::Minor,
    fix: FixLevel::Safe,
    scope: Scope::Skills,
    bad: "metadata:\n  version: 1.10",
    good: "metadata:\n  version: \"1.10\"",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let entries = offenders(skill);
    let Some(first) = entries.first() else { return };
    let names = prose::listed(entries.iter().take(5).map(|entry| format!("`{}`", prose::excerpt(&entry.key))), "and");
    findings.add(first.key_span, format!("The specification wants a string for {names} in `metadata`")).fix(|skill| {
        let entries = offenders(skill);
        let are_scalars = entries.iter().all(|entry| entry.value.is_number() || entry.value.is_bool());
        let text = skill.text();
        let edits = entries.iter().map(|entry| entry.set_yaml(text, &yaml::string(&metadata::as_string(text, entry))));
        Fix::new(if are_scalars { FixLevel::Safe } else { FixLevel::Unsafe }, "Write the values as strings", edits)
    });
}

fn offenders(skill: &Skill) -> Vec<Entry> {
    let has_offender =
        |metadata: &&Entry| metadata.value.as_mapping().is_some_and(|map| map.values().any(|value| !value.is_string()));
    let metadata = skill.entry("metadata").filter(|_| skill.targets(Target::Spec)).filter(has_offender);
    let mut entries = metadata.map(|metadata| metadata.children(skill.text())).unwrap_or_default();
    entries.retain(|entry| !entry.value.is_string() && entry.key != "argument-hint");
    entries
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
