use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "literal-secret",
    summary: "The file holds a credential.",
    reason: "Skills are shared, and all of their text is sent to a model. Only the fixed formats of well-known \
        issuers are matched, documentation keys are left alone, and the value is never printed. Revoke the key; \
        the fix replaces it with an environment variable.",
    basis: Basis::Heuristic,
    impact: Impact::Broken,
    fix: FixLevel::Unsafe,
    scope: Scope::Both,
    bad: concat!("Use the token ghp", "_R7kq2Lx9Vb4Nw8Zt1Yc6Hd3Fs5Jm0PaGeUiO to call the API."),
    good: "Use the token in `$GITHUB_TOKEN` to call the API.",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    for secret in &skill.secrets {
        let (span, variable) = (secret.span, secret.format.variable);
        findings
            .add(span, format!("This is {}: everyone who gets the skill gets it too, so revoke it", secret.format.kind))
            .fix(move |_| {
                Fix::rewrite(format!("Replace it with `${variable}`"), [Edit::replace(span, format!("${variable}"))])
            });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn documentation_keys_and_ordinary_words_pass() {
        assert_quiet(
            &RULE,
            &[
                "AKIAIOSFODNN7EXAMPLE",
                "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
                "sk-1234567890abcdef1234567890abcdef",
                "task-R7kq2Lx9Vb4Nw8Zt1Yc6Hd3Fs5Jm0PaGeUiO",
                "sk-learn-compatible-estimators-for-tabular-data-2",
                "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
            ],
        );
    }

    #[test]
    fn a_private_key_is_its_whole_block() {
        let block = "R7kq2Lx9Vb4Nw8Zt1Yc6Hd3Fs5Jm0PaGeUiOR7kq2Lx9\nVb4Nw8Zt1Yc6Hd3Fs5Jm0PaGeUiO==";
        assert_flags(&RULE, &format!("-----BEGIN PRIVATE KEY-----\n{block}\n-----END PRIVATE KEY-----"), &[block]);
    }
}
