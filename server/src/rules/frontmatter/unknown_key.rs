use crate::rules::patches::metadata;
use crate::rules::prelude::*;
use crate::skill::keys::METADATA_KEYS;
use crate::syntax::frontmatter::Entry;

pub(crate) static RULE: Rule = Rule {
    id: "unknown-key",
    summary: "Keys that no agent reads.",
    reason: "House keys do no harm in an agent, but the specification's validator rejects them and claude.ai refuses \
        the upload. They cost no points and are one finding a skill. The fix moves them under `metadata` as \
        strings; it is unsafe because your own tools may read them.",
    basis: Basis::Specification,
    impact: Impact::Minor,
    fix: FixLevel::Unsafe,
    scope: Scope::Both,
    bad: "cuisine: baking\nmaturity: draft",
    good: "metadata:\n  cuisine: baking\n  maturity: draft",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let keys = unknown(skill);
    let Some(first) = keys.first() else { return };
    let names = prose::listed(keys.iter().take(8).map(|entry| format!("`{}`", prose::excerpt(&entry.key))), "or");
    let (impact, outcome) = match () {
        () if skill.targets(Target::ClaudeUpload) => (Impact::Broken, ", and claude.ai refuses the upload"),
        () if skill.targets(Target::Spec) => (Impact::Minor, ", and the specification's validator rejects extra keys"),
        () => (Impact::Minor, ""),
    };
    findings
        .add(first.key_span, format!("No agent reads {names}{outcome}"))
        .impact(impact)
        .fix(|skill| metadata::move_under(skill, &unknown(skill), FixLevel::Unsafe));
}

fn unknown(skill: &Skill) -> Vec<&Entry> {
    let is_known = |entry: &Entry| {
        skill.location().kind.key(&entry.key).is_some()
            || entry.key == "metadata"
            || skill.settings().is_house_key(&entry.key) && !skill.targets(Target::ClaudeUpload)
            || !skill.is_subagent() && METADATA_KEYS.contains(&&*entry.key)
            || super::misspelt_key::intended(skill, entry).is_some()
    };
    skill.entries().filter(|entry| !is_known(entry)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn house_keys_are_one_hint_and_an_error_only_for_uploads() {
        assert_flags(&RULE, RULE.bad, &["cuisine"]);
        assert_says(&RULE, RULE.bad, Severity::Hint, "`cuisine` or `maturity`");
        assert_says(&RULE, "cuisine: baking\n==> target: claude-upload <==", Severity::Error, "refuses the upload");
        assert_fixed(
            &RULE,
            "ovens:\n  small: 2\nfree: true",
            "metadata:\n  ovens: '{\"small\":2}'\n  free: \"true\"\n",
        );
    }
}
