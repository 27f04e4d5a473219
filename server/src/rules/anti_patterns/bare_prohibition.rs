use crate::rules::prelude::*;
use crate::syntax::markdown::BlockKind;

pub(crate) static RULE: Rule = Rule {
    id: "bare-prohibition",
    summary: "A prohibition does not say what to do instead.",
    reason: "Models handle negation badly (arXiv 2503.22395). It costs no points, and is reported once a skill.",
    basis: Basis::Rubric,
    impact: Impact::Minor,
    fix: FixLevel::Template,
    scope: Scope::EnglishBodies,
    bad: "Do not pack the flour.",
    good: "Do not pack the flour; spoon it into the cup instead.",
    check: Check::Phrases(&["do not", "don't"], check),
};

const MAX_WORDS: usize = 8;

fn check(skill: &Skill, negations: &[Span], findings: &mut Findings) {
    let bare = negations.iter().find_map(|negation| {
        let block = skill
            .markdown()
            .block_at(negation.start)
            .filter(|block| block.kind == BlockKind::Paragraph && block.span.start == negation.start)?;
        let text = &skill.text()[block.span];
        let is_bare = text.ends_with('.')
            && !text[..text.len() - 1].contains(['.', ',', ';', ':', '—'])
            && prose::words(text).count() <= MAX_WORDS;
        let is_qualified =
            prose::has_any(text, &["instead", "unless", "until", "without", "because", "before", "if", "when"]);
        (is_bare && !is_qualified && skill.is_prose(negation.start)).then_some(block.span)
    });
    if let Some(span) = bare {
        findings
            .add(span, "This says what not to do, but not what to do instead, and models handle bare negation badly")
            .fix(move |skill| patches::prompt_after(skill, span.start, "Say what to do instead", "what to do instead"));
    }
}
