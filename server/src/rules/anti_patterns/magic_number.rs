use crate::rules::prelude::*;
use crate::skill::placeholders;

pub(crate) static RULE: Rule = Rule {
    id: "magic-number",
    summary: "A timeout, retry count, limit or threshold has no stated reason.",
    reason: "The model cannot tell whether it may change the number. Each named constant with no comment within two \
        lines costs 20 points of anti-pattern avoidance.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Template,
    scope: Scope::EnglishBodies,
    bad: "```python\nMAX_RETRIES = 7\n```",
    good: "```python\n# The scale drops about one reading in five.\nMAX_RETRIES = 7\n```",
    check: Check::Phrases(&["timeout", "retries", "maxretries", "retry", "limit", "threshold"], check),
};

fn check(skill: &Skill, words: &[Span], findings: &mut Findings) {
    let mut last_row = None;
    for word in words {
        let row = skill.source.lines.row(word.start);
        if last_row.replace(row) == Some(row)
            || !skill.markdown().in_code_block(word.start)
            || !skill.is_instruction(word.start)
        {
            continue;
        }
        let Some(constant) = constant(skill.source.line_at(word.start).text) else { continue };
        let near = (row.saturating_sub(2)..=row + 2).map(|row| skill.source.lines.line(skill.text(), row));
        let is_comment = |text: &str| ["#", "//", "/*", "-- "].iter().any(|mark| text.contains(mark));
        if !near.into_iter().any(|line| {
            if skill.markdown().in_code_block(line.span.start) {
                is_comment(line.text) && placeholders::find_in(line.text).is_empty()
            } else {
                prose::has_any(line.text, &["because", "since", "so that"])
            }
        }) {
            let span = Span::of(constant, skill.text());
            findings
                .add(span, "This number has no stated reason, so the model cannot tell whether it may change it")
                .deduct(Category::AntiPatterns, 20)
                .fix(move |skill| {
                    patches::prompt_after(skill, span.start, "Give the reason for the number", "why this value")
                });
        }
    }
}

/// `NAME = 47`, where the number is more than a switch.
fn constant(line: &str) -> Option<&str> {
    let (left, right) = line.split_once('=')?;
    let name = left.split(':').next()?.split_whitespace().last()?;
    let number = right.trim().trim_end_matches([';', ',']);
    // `timeout=30,` on its own line is an argument, and an indented `limit = 5` a setting in some structure.
    let is_statement = !name.contains(char::is_lowercase)
        || left.ends_with(' ') && !line.starts_with([' ', '\t']) && !line.trim_end().ends_with(',');
    let is_named =
        is_statement && prose::has_any(name, &["timeout", "retries", "maxretries", "retry", "limit", "threshold"]);
    let is_magic = number.replace('_', "").parse::<f64>().is_ok_and(|value| value != 0.0 && value != 1.0);
    (is_named && is_magic).then(|| &line[Span::of(name, line).start..Span::of(number, line).end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_and_sql_are_not_constants() {
        assert_quiet(
            &RULE,
            &[
                "```python\nget(url, timeout=30)\n```",
                "```sql\nSELECT * FROM a WHERE b = 2 LIMIT 10\n```",
                "```sh\nRETRY=0\n```",
            ],
        );
        assert_flags(&RULE, "```js\nconst maxRetries = 5;\ntimeout = 47\n```", &["maxRetries = 5", "timeout = 47"]);
        assert_flags(&RULE, "```python\n# [TODO: why this value]\nMAX_RETRIES = 7\n```", &["MAX_RETRIES = 7"]);
        assert_fixed(&RULE, RULE.bad, "# [TODO: why this value]\nMAX_RETRIES = 7");
    }
}
