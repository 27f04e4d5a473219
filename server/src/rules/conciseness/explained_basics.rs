use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "explained-basics",
    summary: "A sentence explains what every programmer knows.",
    reason: "The model knows it too, and pays for it on every use. Each costs 10 points of conciseness. The fix \
        deletes the sentence.",
    basis: Basis::Rubric,
    impact: Impact::Minor,
    fix: FixLevel::Unsafe,
    scope: Scope::EnglishBodies,
    bad: "JSON is a text format for structured data. Write the list as JSON.",
    good: "Write the list as JSON.",
    check: Check::Phrases(&[" is a ", " is an ", " stands for ", " are a "], check),
};

const TERMS: [&str; 23] = [
    "json",
    "yaml",
    "xml",
    "csv",
    "html",
    "css",
    "pdf",
    "pdfs",
    "markdown",
    "git",
    "python",
    "javascript",
    "typescript",
    "sql",
    "http",
    "rest",
    "api",
    "docker",
    "react",
    "bash",
    "regex",
    "npm",
    "kubernetes",
];
const KINDS: [&str; 11] = [
    "format",
    "language",
    "protocol",
    "system",
    "library",
    "platform",
    "tool",
    "interface",
    "manager",
    "shell",
    "style",
];

fn check(skill: &Skill, verbs: &[Span], findings: &mut Findings) {
    for verb in verbs {
        let lead = prose::before(skill.text(), verb.start, 60);
        // "PDF (Portable Document Format) is a …"
        let subject =
            lead.strip_suffix(')').and_then(|lead| lead.rsplit_once(" (")).map_or(lead, |(subject, _)| subject);
        let subject = subject.strip_suffix(" files").map_or(subject, |named| {
            named.strip_suffix(')').and_then(|named| named.rsplit_once(" (")).map_or(named, |(term, _)| term)
        });
        let term = subject.rsplit([' ', '\n', '\r']).next().unwrap_or_default();
        if !prose::is_one_of(term, &TERMS) || !skill.is_prose(verb.start) {
            continue;
        }
        let sentence = skill.sentence_at(verb.start);
        let before_term =
            &skill.text()[sentence.start.min(Span::of(term, skill.text()).start)..Span::of(term, skill.text()).start];
        let defines = skill.text()[*verb].contains("stands")
            || prose::has_any(prose::after(&skill.text()[..sentence.end], verb.end, 70), &KINDS);
        let also_instructs = skill.text()[sentence].contains(';')
            || prose::has_any(
                &skill.text()[sentence],
                &["so", "must", "always", "never", "this", "you", "we", "our", "here"],
            );
        if prose::is_one_of(before_term.trim(), &["", "a", "an"]) && defines && !also_instructs {
            findings
                .add(sentence, format!("The model already knows what {term} is"))
                .deduct(Category::Conciseness, 10)
                .fix(move |skill| Fix::rewrite("Delete the sentence", [patches::remove_text(skill, sentence)]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_definition_goes() {
        assert_fixed(&RULE, RULE.bad, "## Notes\n\nWrite the list as JSON.\n");
        assert_quiet(
            &RULE,
            &[
                "The output JSON is a list format.",
                "JSON is a poor choice here.",
                "CSV is a text format, so quote commas.",
                "Docker is a container platform; build in it.",
                "```\nJSON is a text format.\n```",
            ],
        );
    }
}
