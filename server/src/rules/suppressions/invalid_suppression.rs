use super::removal;
use crate::rules::prelude::*;
use crate::rules::{self, Reach, Suppression, suppressions};

pub(crate) static RULE: Rule = Rule {
    id: "invalid-suppression",
    summary: "A suppression comment is misspelt, so it hides nothing.",
    reason: "A comment starts with `skill-lsp: allow` for the next line or `skill-lsp: allow-file` for the whole \
        file, and then names rules, with commas between them. The fix corrects the spelling.",
    basis: Basis::Heuristic,
    impact: Impact::Fault,
    fix: FixLevel::Unsafe,
    scope: Scope::Both,
    bad: "<!-- skill-lsp: allow shouted-rules -->\nALWAYS sift the flour and NEVER pack it.",
    good: "<!-- skill-lsp: allow shouted-rule -->\nALWAYS sift the flour and NEVER pack it.",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    for suppression in suppressions(skill) {
        let Suppression { opening, comment, .. } = suppression;
        let written = &skill.text()[opening];
        if suppression.rules.is_empty() {
            findings
                .add(opening, "This suppression names no rule, so it hides nothing")
                .fix(move |skill| Fix::rewrite("Remove the comment", [patches::remove_text(skill, comment)]));
        } else if suppression.reach.is_none() {
            let intended =
                if written.to_ascii_lowercase().contains("file") { Reach::File } else { Reach::NextLine }.opening();
            findings
                .add(opening, format!("`{}` hides nothing: write `{intended}`", prose::excerpt(written)))
                .fix(move |_| Fix::rewrite(format!("Write `{intended}`"), [Edit::replace(opening, intended)]));
        } else {
            check_ids(skill, &suppression, findings);
        }
    }
}

fn check_ids(skill: &Skill, suppression: &Suppression, findings: &mut Findings) {
    let ids = suppression.rules.iter().copied().enumerate();
    for (index, span) in ids.filter(|(_, span)| rules::find(&skill.text()[*span]).is_none()) {
        let id = &skill.text()[span];
        let intended = rules::intended_id(id);
        let advice = intended.map(|intended| format!("; did you mean `{intended}`?")).unwrap_or_default();
        let removal = removal(suppression, index);
        findings.add(span, format!("There is no rule `{}`, so this hides nothing{advice}", prose::excerpt(id))).fix(
            move |skill| match intended {
                Some(intended) => Fix::rewrite(format!("Write `{intended}`"), [Edit::replace(span, intended)]),
                None => Fix::rewrite("Remove it", [removal.edit(skill)]),
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_and_other_linters_wordings_are_told() {
        assert_says(&RULE, RULE.bad, Severity::Warning, "did you mean `shouted-rule`?");
        for (written, fixed) in [
            ("skill-lsp-disable-next-line dated-note", "skill-lsp: allow dated-note"),
            ("skill-lsp: ignore-file dated-note", "skill-lsp: allow-file dated-note"),
            ("skill-lsp allow dated-note", "skill-lsp: allow dated-note"),
            ("Skill-LSP: allow dated-note", "skill-lsp: allow dated-note"),
            ("SKILL_LSP: ALLOW-FILE dated-note", "skill-lsp: allow-file dated-note"),
            ("skills-lsp: allow dated-note", "skill-lsp: allow dated-note"),
            ("skill-lsp: alow dated-note", "skill-lsp: allow dated-note"),
            ("skill-lsp: allow dated_note", "skill-lsp: allow dated-note"),
            ("skill-lsp: allow dated-note, zebra", "skill-lsp: allow dated-note -->"),
        ] {
            assert_fixed(&RULE, &format!("<!-- {written} -->\nSift."), fixed);
        }
        assert_fixed(&RULE, "license: MIT\n# Skill-LSP: allow dated-note", "\n# skill-lsp: allow dated-note\n");
        assert_fixed(&RULE, "license: MIT\n# skill-lsp: allow", "license: MIT\n---");
    }

    #[test]
    fn other_talk_of_the_tool_is_no_suppression() {
        assert_quiet(
            &RULE,
            &[
                "<!-- skill-lsp checks this file -->",
                "<!-- skill-lsp: run it before a release -->",
                "<!-- skill-lsp allows two forms of comment -->",
                "<!-- Skill-LSP Allows Two Forms -->",
                "<!-- skill-lsp.toml has the settings -->",
                "Write `<!-- skill-lsp: allow RULE -->` above the line.",
                "<!-- skill-lsp: allow shouted-rule well-known wording, kept -->\nALWAYS sift, NEVER rush.",
            ],
        );
    }
}
