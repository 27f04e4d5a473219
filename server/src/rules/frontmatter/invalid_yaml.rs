use crate::rules::consequences;
use crate::rules::prelude::*;
use crate::syntax::frontmatter::{Entry, FaultKind};

pub(crate) static RULE: Rule = Rule {
    id: "invalid-yaml",
    summary: "The frontmatter is not valid YAML.",
    reason: "Lenient loaders guess and strict ones drop the skill, so it works in one agent and vanishes in another. \
        The usual cause is an unquoted `: `. The fix keeps your words, and quotes or indents them.",
    basis: Basis::Specification,
    impact: Impact::Broken,
    fix: FixLevel::Safe,
    scope: Scope::Both,
    bad: "description: Converts recipes between units: cups, grams and ounces.",
    good: "description: \"Converts recipes between units: cups, grams and ounces.\"",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let frontmatter = &skill.source.frontmatter;
    let faults = skill.entries().filter_map(|entry| Some((entry, entry.fault.as_ref()?)));
    let mut has_conflict = false;
    let mut is_explained = findings.earlier().any(|finding| finding.rule.id == super::duplicate_key::RULE.id);
    for (entry, fault) in faults.filter(|(_, fault)| !fault.is_misreading) {
        is_explained = true;
        let (cause, title) = describe(entry, fault.kind);
        if fault.kind == FaultKind::MergeConflict && std::mem::replace(&mut has_conflict, true) {
            continue;
        }
        let (repair, offset, kind) = (fault.repair.clone(), entry.lines.start, fault.kind);
        report(skill, findings, fault.span, &cause, move |skill| match &repair {
            Some(edit) => Fix::safe(title, [edit.clone()]),
            None if matches!(kind, FaultKind::NestedDuplicate | FaultKind::MergeConflict) => {
                patches::note_in_frontmatter(skill, offset, title, &title.to_lowercase())
            }
            None => note(skill, offset),
        });
    }
    if let Some(error) = frontmatter.error.as_ref().filter(|_| !is_explained) {
        let line = skill.source.line_at(error.offset).span;
        let is_stray = skill.entries().next().is_none_or(|first| line.start < first.lines.start);
        let first_key = skill.entries().next().map_or(line.end, |first| first.lines.start);
        let lines =
            Span::new(frontmatter.fences.map_or(line.start, |fences| fences.yaml.start), first_key.max(line.end));
        let cause = format!("The frontmatter is not valid YAML ({})", error.message);
        report(skill, findings, line, &cause, move |skill| {
            if is_stray { comment_out(skill, lines) } else { note(skill, line.start) }
        });
    }
}

fn report(
    skill: &Skill,
    findings: &mut Findings,
    span: Span,
    cause: &str,
    fix: impl Fn(&Skill) -> Fix + Send + Sync + 'static,
) {
    let message = consequences::explain(
        skill,
        cause,
        "your agents repair it, but the specification's validator and strict loaders reject it",
    );
    consequences::charge_unreadable(skill, findings.add(span, message)).fix(fix);
}

/// The cause, and the title of its repair.
fn describe(entry: &Entry, kind: FaultKind) -> (String, &'static str) {
    const QUOTE: &str = "Quote the value";
    let key = prose::excerpt(&entry.key);
    match kind {
        FaultKind::Colon => (format!("An unquoted colon in `{key}` is invalid YAML"), QUOTE),
        FaultKind::Indicator(first) => {
            (format!("Unquoted text that starts with {first} is invalid YAML in `{key}`"), QUOTE)
        }
        FaultKind::InnerQuote => {
            (format!("This quote ends `{key}` early, which is invalid YAML"), "Quote the whole value")
        }
        FaultKind::UnclosedQuote => (format!("The quote that opens `{key}` is never closed"), "Close the quote"),
        FaultKind::UnclosedBracket => (format!("The bracket that opens `{key}` is never closed"), "Close the bracket"),
        FaultKind::BadEscape => {
            (format!("This backslash is an invalid escape in `{key}`"), "Keep the backslash as text")
        }
        FaultKind::Unindented => {
            (format!("This line continues `{key}` but is not indented"), "Join the value on one line")
        }
        FaultKind::StrayLine => {
            ("This line belongs to no key, which is invalid YAML".to_owned(), "Keep the line as a comment")
        }
        FaultKind::Tab => (format!("YAML forbids the tab that indents `{key}`"), "Replace the tab"),
        FaultKind::Indentation => {
            (format!("The indentation of `{key}` is uneven, which is invalid YAML"), "Mend the indentation")
        }
        FaultKind::Separator => (format!("YAML needs a colon and a space after `{key}`"), "Write a colon and a space"),
        FaultKind::Comment => (format!("An unquoted # starts a comment in the middle of `{key}`"), QUOTE),
        FaultKind::NestedDuplicate => (format!("This key is given twice under `{key}`"), "Keep one of the two"),
        FaultKind::MergeConflict => ("A merge conflict is left in the frontmatter".to_owned(), "Resolve the conflict"),
        FaultKind::FirstWordLost | FaultKind::Other => (format!("The value of `{key}` is not valid YAML"), QUOTE),
    }
}

fn comment_out(skill: &Skill, span: Span) -> Fix {
    let lines = skill.source.lines_in(span).filter(|line| !line.is_blank() && !line.text.starts_with('#'));
    Fix::safe("Keep the text as a comment", lines.map(|line| Edit::insert(line.span.start, "# ")))
}

fn note(skill: &Skill, offset: usize) -> Fix {
    patches::note_in_frontmatter(
        skill,
        offset,
        "Mark the place to mend",
        "rewrite what follows as `key: value` lines, indented by two spaces a level",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_is_the_offending_character() {
        assert_flags(&RULE, RULE.bad, &[":"]);
        assert_flags(&RULE, "description: 'Fills the user's forms.'", &["'"]);
        assert_flags(&RULE, "description: \"Matches \\d+ in forms.\"", &["\\d"]);
        assert_flags(&RULE, "description: Line one.\nLine two.", &["Line two."]);
    }

    #[test]
    fn repairs_keep_the_words() {
        for (broken, repaired) in [
            ("description: Use when:", "description: \"Use when:\"\n"),
            ("description: [Beta] Fills forms.", "description: \"[Beta] Fills forms.\"\n"),
            ("description: *Fills* forms.", "description: \"*Fills* forms.\"\n"),
            ("description: > Fills forms.", "description: \"> Fills forms.\"\n"),
            ("description: \"Fill\" or \"sign\"", "description: '\"Fill\" or \"sign\"'\n"),
            ("description: \"Use on \"fill\" requests.\"", "description: 'Use on \"fill\" requests.'\n"),
            ("description: \"Fills forms.\nlicense: MIT", "description: \"Fills forms.\"\nlicense: MIT\n"),
            ("description: Triggers: \"fill\" and C:\\forms.", "description: 'Triggers: \"fill\" and C:\\forms.'\n"),
            ("description: One.\n  Use when: two.", "description: \"One. Use when: two.\"\n"),
            ("description: One.\nUse when: two: three.", "description: \"One. Use when: two: three.\"\n"),
            (
                "description: A:\n<example>\nuser: hi\n</example>\nlicense: MIT",
                "description: \"A: <example> user: hi </example>\"\nlicense",
            ),
            ("description: One.\n<!-- two -->", "description: One.\n# <!-- two -->\n"),
            ("description: > One.\n  Two.", "description: \"One. Two.\"\n"),
            ("description: \"\"\"One.\"\"\"", "description: \"One.\"\n"),
            ("allowed-tools: \"Read\", \"Grep\"", "allowed-tools: \"Read, Grep\"\n"),
            ("allowed-tools:\n  * Read\n  * Grep", "allowed-tools:\n  - Read\n  - Grep\n"),
            ("metadata: {a: {b: c}", "metadata: {a: {b: c}}\n"),
            ("name:\u{a0}recipe-units", "name: recipe-units\n"),
            ("description: |\nOne.\nTwo.", "description: \"One. Two.\"\n"),
            ("description:Fills forms.", "description: Fills forms.\n"),
            ("name: recipe-units\n  description: Fills forms.", "\ndescription: Fills forms.\n"),
            ("argument-hint: [a] [b]", "argument-hint: \"[a] [b]\"\n"),
            ("allowed-tools: [Read, Grep", "allowed-tools: [Read, Grep]\n"),
            ("paths: [*.py, src]", "paths: [\"*.py\", src]\n"),
            ("paths:\n  - **/*.py", "paths:\n  - \"**/*.py\"\n"),
            ("metadata:\n\tauthor: me", "metadata:\n  author: me\n"),
            ("metadata:\n  a: x\n b: y", "metadata:\n  a: x\n  b: y\n"),
            ("metadata:\n  note: see: this", "metadata:\n  note: \"see: this\"\n"),
            ("user-invocable: true\nstray line", "user-invocable: true\n# stray line\n"),
        ] {
            assert_fixed(&RULE, &broken.replace("description:F", "license: MIT\ndescription:F"), repaired);
        }
    }

    #[test]
    fn the_message_names_each_agent() {
        let message = "Claude Code shows “Recipe units” as the description; Codex and opencode drop the skill";
        assert_says(&RULE, "description: \"Fills forms.", Severity::Error, message);
    }

    #[test]
    fn decorated_keys_keep_their_values() {
        for keys in [
            "- name: a\n- description: Fills forms.",
            "**name**: a\n**description**: Fills forms.",
            "name a\ndescription Fills forms.",
        ] {
            let skill = crate::testing::fixture(&format!("==> skills/a/SKILL.md <==\n---\n{keys}\n---\n"));
            let edits: Vec<_> =
                findings_of(&RULE, &skill).iter().flat_map(|finding| finding.fixes(&skill).remove(0).edits).collect();
            assert_eq!(
                crate::syntax::apply_edits(skill.text(), &edits),
                "---\nname: a\ndescription: Fills forms.\n---\n"
            );
        }
    }

    #[test]
    fn faults_that_need_the_author_are_located() {
        assert_flags(&RULE, "metadata:\n  a: x\n  a: y", &["a"]);
        assert_flags(
            &RULE,
            "shell: bash\n<<<<<<< HEAD\nlicense: MIT\n=======\nlicense: BSD\n>>>>>>> x",
            &["<<<<<<< HEAD"],
        );
    }
}
