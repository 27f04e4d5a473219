use crate::rules::prelude::*;
use crate::skill::body::commands;

pub(crate) static RULE: Rule = Rule {
    id: "accidental-substitution",
    summary: "Claude Code will overwrite a `$1` that is not meant as an argument.",
    reason: "It replaces `$0`, `$1` and so on with the words that the skill was called with, in code as well as \
        prose, so `awk '{print $1}'` or a price of $5 reaches the model corrupted. The fix writes a form that \
        means the same and is left alone.",
    basis: Basis::Agents,
    impact: Impact::Fault,
    fix: FixLevel::Unsafe,
    scope: Scope::ClaudeSkills,
    bad: "Sum the column with `awk '{s += $1}'`.",
    good: "Sum the column with `awk '{s += $(1)}'`.",
    check: Check::Skill(check),
};

/// Few calls pass more words than this, so a higher number is seldom replaced.
const LIKELY_ARGUMENTS: usize = 4;
const POSSIBLE_ARGUMENTS: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Argument,
    AwkField,
    ShellParameter,
    /// A price, an SQL parameter or a regular expression's group.
    Literal,
}

fn check(skill: &Skill, findings: &mut Findings) {
    let tokens = commands::indexed_arguments(&skill.source).filter(|(_, index)| *index < POSSIBLE_ARGUMENTS);
    let accidents: Vec<_> = tokens
        .map(|(span, index)| (span, index, meaning(skill, span)))
        .filter(|token| token.2 != Meaning::Argument)
        .collect();
    let block_of = |span: Span| skill.markdown().block_at(span.start).map(|block| block.span);
    for group in accidents.chunk_by(|a, b| block_of(a.0) == block_of(b.0)) {
        let Some(&(span, index, _)) = group.iter().min_by_key(|token| token.1) else { continue };
        let words = if index == 0 { "any argument".to_owned() } else { format!("{} or more words", index + 1) };
        let group = group.to_vec();
        findings
            .add(
                span,
                format!(
                    "Claude Code replaces `{}` with an argument when the skill is called with {words}",
                    &skill.text()[span]
                ),
            )
            .impact(if index < LIKELY_ARGUMENTS { RULE.impact } else { Impact::Minor })
            .fix(move |_| {
                Fix::rewrite(
                    "Protect it from substitution",
                    group.iter().map(|&(span, index, meaning)| protected(span, index, meaning)),
                )
            });
    }
}

pub(super) fn meaning(skill: &Skill, token: Span) -> Meaning {
    let (text, markdown) = (skill.text(), skill.markdown());
    let (lead, rest) = (prose::line_before(text, token.start), prose::line_after(text, token.end));
    let block = markdown.block_at(token.start).filter(|block| block.is_code()).map(|block| block.span);
    let code = block.or(markdown.code_span_at(token.start));
    let takes_arguments = ["argument-hint", "arguments"].iter().any(|key| skill.entry(key).is_some())
        || !markdown.in_code(token.start)
            && prose::words(lead)
                .last()
                .is_some_and(|word| prose::is_one_of(word, &["pr", "issue", "file", "branch", "ticket"]));
    let is_priced = rest.starts_with(['/', '%', '+', '-', '–'])
        || lead.ends_with(['~', '-', '–', '<', '>', '≈'])
        || prose::has_any(
            prose::line_around(text, token.start),
            &["cost", "costs", "price", "per", "usd", "budget", "spend", "pay", "fee", "month", "revenue", "million"],
        );
    let Some(code) = code else {
        return if is_priced || !takes_arguments { Meaning::Literal } else { Meaning::Argument };
    };
    let above = prose::before(&text[code.start..token.start], token.start - code.start, 600);
    let language = block.map_or("", |block| prose::line_after(text, block.start).trim_start_matches(['`', '~']).trim());
    let is_shell = prose::is_one_of(language, &commands::SHELL_LANGUAGES);
    let is_in_awk = above.rfind("awk").is_some_and(|at| above[at..].matches('\'').count() % 2 == 1);
    match () {
        () if is_in_awk => Meaning::AwkField,
        () if is_shell && lead.contains("sed ")
            || prose::has_any(lead, &["replace", "where", "values", "set", "perl"]) && !is_shell =>
        {
            Meaning::Literal
        }
        () if is_shell && !is_priced && (above.contains("#!") || above.contains("() {") || !takes_arguments) => {
            Meaning::ShellParameter
        }
        () if !is_priced && (takes_arguments || text[code].trim_matches('`').len() == token.len()) => Meaning::Argument,
        () => Meaning::Literal,
    }
}

/// Claude Code removes the backslash before the model reads it. The other two forms need none.
fn protected(token: Span, index: usize, meaning: Meaning) -> Edit {
    match meaning {
        Meaning::AwkField => Edit::replace(token, format!("$({index})")),
        Meaning::ShellParameter => Edit::replace(token, format!("${{{index}}}")),
        Meaning::Literal | Meaning::Argument => Edit::replace(token, format!("\\${index}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_gets_its_own_form() {
        assert_fixed(&RULE, RULE.bad, RULE.good);
        assert_fixed(&RULE, "```bash\nweigh() {\n  echo \"$1\"\n}\n```", "echo \"${1}\"");
        assert_fixed(&RULE, "argument-hint: recipe\n\nFlag a serving that costs over $2.", "over \\$2.");
    }

    #[test]
    fn only_tokens_that_are_replaced_by_accident_count() {
        assert_quiet(
            &RULE,
            &[
                "Flag $2.50, $1,000, $1k, US$1, $500, ${1} and \\$1.",
                "argument-hint: recipe\n\nConvert $0 with `weigh $0`.",
                "Costs $2.\n==> target: codex <==",
            ],
        );
    }
}
