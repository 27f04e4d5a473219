use crate::rules::prelude::*;
use crate::skill::FileChange;
use crate::syntax::apply_edits;
use crate::syntax::secrets::{self, Secret};

pub(crate) static RULE: Rule = Rule {
    id: "literal-secret",
    summary: "The file holds a credential.",
    reason: "Skills are shared, and all of their text is sent to a model. Only well-known formats and long \
        random values of names like `API_KEY` are matched, documentation keys are left alone, and the value is never printed. Revoke the key; \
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
        let (title, edit) = (format!("Replace it with `${}`", secret.format.variable), replacement(secret));
        findings
            .add(
                secret.span,
                format!("This is {}: everyone who gets the skill gets it too, so revoke it", secret.format.kind),
            )
            .fix(move |_| Fix::rewrite(&title, [edit.clone()]));
    }
    for file in skill.mentioned_files().into_iter().filter(|file| file.is_markdown() && skill.bundle().has_secret(file))
    {
        let (path, text) = (file.path.clone(), skill.bundle().text(file).unwrap_or_default().to_owned());
        let found = secrets::find(&text);
        let line = text[..found[0].span.start].matches('\n').count() + 1;
        let message = format!(
            "Line {line} of `{path}` holds {}: everyone who gets the skill gets it too, so revoke it",
            found[0].format.kind
        );
        findings.add(skill.anchor(), message).fix(move |_| {
            let text = apply_edits(&text, &found.iter().map(replacement).collect::<Vec<_>>());
            Fix::rewrite("Replace it with an environment variable", [])
                .with(FileChange::Write { path: path.clone(), text })
        });
    }
}

fn replacement(secret: &Secret) -> Edit {
    Edit::replace(secret.span, format!("${}", secret.format.variable))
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

    #[test]
    fn named_values_and_linked_documents_count() {
        let random = "R7kq2Lx9Vb4Nw8Zt1Yc6Hd3Fs5Jm0PaGeUiO4tB8";
        for line in [
            "AWS_SECRET_ACCESS_KEY={}",
            "Send {\"apiKey\": \"{}\"}",
            "Authorization: Bearer {}",
            "Use postgres://admin:{}@db/prod",
        ] {
            assert_flags(&RULE, &line.replace("{}", random), &[random]);
        }
        assert_fixed(&RULE, &format!("Read a.md first.\n==> a.md <==\nAPI_KEY={random}"), "API_KEY=$API_KEY");
        assert_quiet(
            &RULE,
            &["Set API_KEY=readTheKeyFromTheProjectEnvironmentFile", "Use postgres://postgres:postgres@localhost/db"],
        );
    }
}
