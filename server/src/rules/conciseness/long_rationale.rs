use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "long-rationale",
    summary: "A \"why this matters\" paragraph is longer than its rule.",
    reason: "A reason helps, but one clause is enough. Each such paragraph costs 10 points of conciseness.",
    basis: Basis::Rubric,
    impact: Impact::Minor,
    fix: FixLevel::Template,
    scope: Scope::EnglishBodies,
    bad: "**Why this matters:** flour settles in the bag, so a cup of it can weigh anything from 110 to 150 grams, and a cake made with too much of it turns out dry, dense and unpleasant for everybody at the table.\n\nWeigh flour.",
    good: "Weigh flour, because a cup of it varies by a third.",
    check: Check::Phrases(&["why this matters", "why it matters", "why this is important"], check),
};

/// A shorter reason is welcome however short its rule.
const FREE_WORDS: usize = 30;

fn check(skill: &Skill, leads: &[Span], findings: &mut Findings) {
    let markdown = skill.markdown();
    for lead in leads.iter().filter(|lead| {
        skill.is_prose(lead.start) && !prose::line_before(skill.text(), lead.start).contains(char::is_alphabetic)
    }) {
        let from = markdown.block_at(lead.start).map_or(lead.start, |block| block.span.start);
        let [reason, following @ ..] = markdown.blocks_in(Span::new(from, skill.text().len())) else { continue };
        let rule = following
            .first()
            .filter(|next| markdown.headings_in(Span::new(reason.span.end, next.span.start)).is_empty());
        let previous = markdown.blocks_in(Span::new(0, from)).last();
        let count = |span: Span| prose::words(&skill.text()[span]).count();
        let words = count(reason.span);
        if reason.is_text()
            && words > FREE_WORDS
            && rule.or(previous).is_some_and(|rule| rule.is_text() && count(rule.span) < words)
        {
            let end = reason.span.end - 1;
            findings
                .add(*lead, format!("This rationale has {words} words, more than the rule that it explains"))
                .deduct(Category::Conciseness, 10)
                .fix(move |skill| {
                    patches::prompt_after(
                        skill,
                        skill.text().floor_char_boundary(end),
                        "Shorten the rationale",
                        "cut this to one clause, and join it to the rule with \"because\"",
                    )
                });
        }
    }
}
