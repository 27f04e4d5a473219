use crate::rules::consequences;
use crate::rules::prelude::*;
use crate::syntax::frontmatter::Entry;

pub(crate) static RULE: Rule = Rule {
    id: "misspelt-key",
    summary: "A key is a near miss for one that agents read.",
    reason: "Agents ignore keys that they do not know, so `disable_model_invocation` leaves the skill invocable and \
        `when-to-use` is never shown. The fix renames the key. It is safe for `name` and `description`, and \
        unsafe for keys that then start to take effect.",
    basis: Basis::Agents,
    impact: Impact::Fault,
    fix: FixLevel::Safe,
    scope: Scope::Both,
    bad: "==> skills/recipe-units/SKILL.md <==\n---\nname: recipe-units\nDescription: Converts recipes.\n---\n",
    good: "when_to_use: Also for baking.",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    for entry in skill.entries() {
        let Some(intended) = intended(skill, entry) else { continue };
        let cause = format!("`{}` should be `{intended}`", entry.key);
        let (span, is_required) = (entry.key_span, matches!(intended, "name" | "description"));
        let finding = match intended {
            _ if is_required => findings
                .add(span, consequences::explain(skill, &cause, "the specification requires it"))
                .impact(Impact::Broken),
            _ => findings.add(span, format!("{cause}: as written, agents ignore it")),
        };
        match intended {
            "description" => finding.cap(Category::Description, 0),
            "name" => finding.deduct(Category::Frontmatter, 15),
            _ => finding,
        }
        .fix(move |_| {
            let level = if is_required { FixLevel::Safe } else { FixLevel::Unsafe };
            Fix::new(level, format!("Rename to `{intended}`"), [Edit::replace(span, intended)])
        });
    }
}

/// The absent key that an entry was meant to be.
pub(in crate::rules) fn intended(skill: &Skill, entry: &Entry) -> Option<&'static str> {
    let intended = skill.location().kind.intended_key(&entry.key);
    intended.filter(|intended| skill.entry(intended).is_none() && !skill.settings().is_house_key(&entry.key))
}

/// Whether a key is absent only because it is misspelt.
pub(in crate::rules) fn hides(skill: &Skill, key: &str) -> bool {
    skill.entries().any(|entry| intended(skill, entry) == Some(key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_separators_and_slips_are_caught() {
        assert_fixed(&RULE, "when-to-use: Baking.", "when_to_use: Baking.");
        assert_fixed(&RULE, "allowedTools: Read", "allowed-tools: Read");
        assert_fixed(&RULE, "user-invokable: false", "user-invocable: false");
        assert_fixed(&RULE, "licence: MIT", "license: MIT");
    }

    #[test]
    fn house_keys_are_not_misspellings() {
        assert_quiet(
            &RULE,
            &[
                "game: chess",
                "agents: [a]",
                "mode: fast",
                "tools: [cursor]",
                "books: two",
                "license: MIT\nlicence: MIT",
            ],
        );
    }
}
