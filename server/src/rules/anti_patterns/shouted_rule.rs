use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "shouted-rule",
    summary: "A rule is shouted and given no reason.",
    reason: "There is no evidence that capitals help, and a model that knows the reason also handles the cases that \
        the rule forgot. Each paragraph costs 20 points of anti-pattern avoidance. The fixes lower the voice, or \
        ask for the reason.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Unsafe,
    scope: Scope::EnglishBodies,
    bad: "ALWAYS weigh flour and NEVER pack it.",
    good: "ALWAYS weigh flour and NEVER pack it, because a cup varies by a third.",
    check: Check::Phrases(&["always", "never", "must", "critical", "iron law"], check),
};

const REASONS: [&str; 6] = ["because", "so that", "otherwise", "since", "to avoid", "to prevent"];

fn check(skill: &Skill, words: &[Span], findings: &mut Findings) {
    let text = skill.text();
    let is_value = |word: &Span| [" to ", " as "].iter().any(|lead| text[..word.start].ends_with(lead));
    let is_shouted = |word: &Span| {
        !text[*word].contains(char::is_lowercase)
            && !is_value(word)
            && prose::is_whole_word(text, *word)
            && skill.is_prose(word.start)
    };
    let paragraph_of = |word: &Span| {
        skill
            .markdown()
            .block_at(word.start)
            .filter(|block| block.is_text())
            .map_or(skill.source.line_at(word.start).span, |block| block.span)
    };
    let shouted: Vec<_> = words.iter().copied().filter(is_shouted).collect();
    for group in shouted.chunk_by(|a, b| paragraph_of(a) == paragraph_of(b)) {
        let paragraph = &text[paragraph_of(&group[0])];
        // Next to HIGH or LOW, CRITICAL is a severity; next to SHOULD, MUST is RFC 2119's keyword.
        let is_vocabulary = ["HIGH", "LOW", "WARNING", "SHOULD"].iter().any(|level| paragraph.contains(level));
        let is_loud = group.len() >= 2 && !is_vocabulary || &text[group[0]] == "IRON LAW";
        if is_loud && !prose::has_any(paragraph, &REASONS) {
            let group = group.to_vec();
            findings
                .add(group[0], "This rule is shouted with no reason, and a model follows a reason better than capitals")
                .deduct(Category::AntiPatterns, 20)
                .fix(move |skill| {
                    let reason = patches::prompt_after(
                        skill,
                        group[0].start,
                        "Give the reason",
                        "say why, starting with \"because\"",
                    );
                    vec![Fix::rewrite("Lower the voice", group.iter().map(|word| lowered(skill, *word))), reason]
                });
        }
    }
}

fn lowered(skill: &Skill, word: Span) -> Edit {
    let lead = prose::line_before(skill.text(), word.start).trim_end_matches(['*', '_', ' ']);
    let is_wrapped =
        lead.is_empty() && skill.sentence_at(word.start).start < skill.source.line_at(word.start).span.start;
    let opens_sentence =
        !is_wrapped && (!lead.contains(char::is_alphabetic) || lead.ends_with(['.', '!', '?', ':', '|']));
    let lower = skill.text()[word].to_lowercase();
    Edit::replace(word, if opens_sentence { prose::capitalised(&lower) } else { lower })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentence_case_is_kept() {
        assert_fixed(&RULE, RULE.bad, "Always weigh flour and never pack it.");
    }

    #[test]
    fn one_capital_code_and_severities_pass() {
        assert_quiet(
            &RULE,
            &[
                "NEVER pack flour.",
                "Set the level to CRITICAL and the policy to NEVER.",
                "```\nALWAYS NEVER\n```",
                "Rate CRITICAL, HIGH or LOW; CRITICAL blocks.",
                "Avoid \"ALWAYS\" and \"NEVER\".",
                "- NEVER pack it.\n- ALWAYS sift it.",
            ],
        );
    }
}
