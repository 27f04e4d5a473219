use crate::rules::prelude::*;
use crate::skill::tools;

pub(crate) static RULE: Rule = Rule {
    id: "unportable-tool-list",
    summary: "`allowed-tools` is not one space-separated string.",
    reason: "Claude Code also takes commas and lists, but the specification does not, so another agent may read \
        `Read,` as a tool's name. The fix writes the same tools with spaces.",
    basis: Basis::Specification,
    impact: Impact::Minor,
    fix: FixLevel::Safe,
    scope: Scope::Skills,
    bad: "allowed-tools: Read, Grep",
    good: "allowed-tools: Read Grep",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let Some(entry) = skill.entry("allowed-tools").filter(|entry| entry.fault.is_none() && skill.targets(Target::Spec))
    else {
        return;
    };
    let grants = tools::grants(entry, skill.text());
    let joined = grants.iter().map(|grant| grant.text).collect::<Vec<_>>().join(" ");
    let is_plain_list = entry.value.as_sequence().is_some_and(|items| items.len() == grants.len() && !items.is_empty());
    let has_commas = entry.text().is_some_and(|text| text.matches(',').count() > joined.matches(',').count());
    // Comments between the items would be lost on one line.
    if (is_plain_list || has_commas) && !skill.text()[entry.content_span(skill.text())].contains('#') {
        let entry = entry.clone();
        findings
            .add(entry.key_span, "The specification wants `allowed-tools` as one space-separated string")
            .fix(move |skill| Fix::safe("Separate the tools with spaces", [entry.set_text(skill.text(), &joined)]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_become_one_string() {
        assert_fixed(&RULE, "allowed-tools:\n  - Read\n  - Bash(git diff:*)", "allowed-tools: Read Bash(git diff:*)\n");
        assert_fixed(&RULE, "allowed-tools: [Read, Grep]", "allowed-tools: Read Grep\n");
        assert_quiet(&RULE, &["allowed-tools: Bash(a,b) Read"]);
    }
}
