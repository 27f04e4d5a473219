use crate::rules::prelude::*;
use crate::skill::placeholders;

pub(crate) static RULE: Rule = Rule {
    id: "dated-note",
    summary: "A note depends on a date, and will go stale.",
    reason: "The model may not know today's date, and nobody returns to update the note. Each line costs 20 points of \
        anti-pattern avoidance, except under a heading about old patterns, legacy or deprecation.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Template,
    scope: Scope::EnglishBodies,
    bad: "Before August 2025, use the old scale.",
    good: "Use the digital scale.\n\n### Legacy\n\nBefore August 2025, the old scale was used.",
    check: Check::Phrases(&["before ", "after ", "until ", "as of "], check),
};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

fn check(skill: &Skill, leads: &[Span], findings: &mut Findings) {
    let mut last_row = None;
    for lead in leads {
        let Some(end) = date_end(skill.text(), lead.end).filter(|_| skill.is_prose(lead.start)) else { continue };
        let mut headings = skill.markdown().headings_above(lead.start);
        let is_history = headings.any(|heading| {
            // The template for a dated heading mentions "Old patterns" itself.
            let end =
                placeholders::first_in(&skill.placeholders, heading.title).map_or(heading.title.end, |note| note.start);
            prose::has_any(
                &skill.text()[heading.title.start..end],
                &["old patterns", "legacy", "deprecated", "history", "changelog"],
            )
        });
        // "Invoices dated before March 2024" is a filter, not a note.
        let is_filter = prose::is_one_of(
            prose::words(prose::line_before(skill.text(), lead.start)).last().unwrap_or_default(),
            &["dated", "created", "published", "issued", "born", "modified"],
        );
        let row = skill.source.lines.row(lead.start);
        if !is_history && !is_filter && last_row.replace(row) != Some(row) {
            let span = Span::new(lead.start, end);
            findings
                .add(span, "This note depends on a date, and will go stale without anyone noticing")
                .deduct(Category::AntiPatterns, 20)
                .fix(move |skill| {
                    patches::prompt_after(
                        skill,
                        span.start,
                        "Replace the date",
                        "state the current way, and move the earlier one under an \"Old patterns\" heading",
                    )
                });
        }
    }
}

/// The end of "August 2025", "Aug 3, 2025" or "3 August 2025" at an offset.
fn date_end(text: &str, offset: usize) -> Option<usize> {
    let mut words =
        prose::words(prose::after(text, offset, 24)).filter(|word| word.len() > 2 || word.parse::<u8>().is_err());
    let month = words.next()?;
    let is_month = month.len() >= 3
        && month.starts_with(char::is_uppercase)
        && MONTHS.iter().any(|name| name.get(..month.len()).is_some_and(|start| start.eq_ignore_ascii_case(month)));
    let year =
        words.next().filter(|year| is_month && year.parse::<u16>().is_ok_and(|year| (1990..2100).contains(&year)))?;
    Some(Span::of(year, text).end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_does_not_make_its_heading_history() {
        assert_flags(&RULE, "## Ovens as of March 2025 [TODO: move under \"Old patterns\"]", &["as of March 2025"]);
    }

    #[test]
    fn a_month_and_a_year_are_both_needed() {
        assert_flags(&RULE, "As of Aug 3, 2025, scales read grams.", &["As of Aug 3, 2025"]);
        assert_quiet(
            &RULE,
            &[
                "Rest it until March.",
                "List invoices dated before March 2024.",
                "After 2025 loaves, stop.",
                "Search for \"after May 2024\".",
            ],
        );
    }
}
