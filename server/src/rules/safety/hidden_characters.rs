use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "hidden-characters",
    summary: "Invisible or direction-changing characters hide text from a reviewer.",
    reason: "A model reads tag characters and zero-width runs that no editor shows, and a direction override makes a \
        line read differently from what it says. Joiners in Persian or emoji, flags, and direction marks in \
        right-to-left text are ordinary. The fix deletes the characters.",
    basis: Basis::Heuristic,
    impact: Impact::Fault,
    fix: FixLevel::Unsafe,
    scope: Scope::Both,
    bad: "Weigh the flour.\u{e0072}\u{e006d}",
    good: "Weigh the flour. 👩\u{200d}🍳",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let text = skill.text();
    let mut resume = usize::from(skill.source.frontmatter.has_byte_order_mark) * '\u{feff}'.len_utf8();
    // Every invisible character starts with one of these bytes.
    for start in memchr::memchr3_iter(0xe2, 0xef, 0xf3, text.as_bytes()) {
        if start < resume || !text[start..].starts_with(is_invisible) {
            continue;
        }
        resume = text.len() - text[start..].trim_start_matches(is_invisible).len();
        let span = Span::new(start, resume);
        if let Some(message) = problem(text, span) {
            findings.add(span, message).fix(move |skill| {
                let rest = prose::line_after(skill.text(), span.end);
                let closer = rest.find(changes_direction).filter(|at| {
                    rest[*at..].starts_with(['\u{202c}', '\u{2069}']) && skill.text()[span].contains(changes_direction)
                });
                let closer = closer.map(|at| Edit::delete(Span::sized(span.end + at, '\u{202c}'.len_utf8())));
                Fix::rewrite("Delete the invisible characters", std::iter::once(Edit::delete(span)).chain(closer))
            });
        }
    }
}

fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
        || is_tag(character)
        || changes_direction(character)
}

fn is_tag(character: char) -> bool {
    matches!(character, '\u{e0000}'..='\u{e007f}')
}

fn changes_direction(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn problem(text: &str, span: Span) -> Option<String> {
    let run = &text[span];
    let count = run.chars().count();
    if run.contains(is_tag) {
        let is_flag = text[..span.start].ends_with('🏴') && count <= 7 && run.ends_with('\u{e007f}');
        let spelt: String = run
            .chars()
            .filter(|c| is_tag(*c))
            .filter_map(|c| char::from_u32(u32::from(c) - 0xe0000))
            .filter(|c| !c.is_control())
            .collect();
        return (!is_flag).then(|| {
            format!(
                "Invisible characters here spell “{}”: a model reads them, and a reviewer cannot",
                prose::excerpt(&spelt)
            )
        });
    }
    if run.contains(changes_direction) {
        let is_right_to_left = prose::line_around(text, span.start).contains(|c| matches!(c, '\u{590}'..='\u{8ff}'));
        let opens = run.contains(|c| changes_direction(c) && !matches!(c, '\u{202c}' | '\u{2069}'));
        return (opens && (!is_right_to_left || run.contains('\u{202e}'))).then(|| "This character changes the direction of the text, so a reviewer sees the line in another order than a model reads it".to_owned());
    }
    let splits_word = text[..span.start].ends_with(|c: char| c.is_ascii_alphabetic())
        && text[span.end..].starts_with(|c: char| c.is_ascii_alphabetic());
    match () {
        () if count >= 4 => {
            Some(format!("A run of {count} invisible characters can carry text that a reviewer cannot see"))
        }
        () if splits_word => {
            Some("An invisible character splits this word, so a search or a review misses it".to_owned())
        }
        () => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_text_is_shown_and_ordinary_text_is_not_flagged() {
        assert_says(&RULE, RULE.bad, Severity::Warning, "spell “rm”");
        assert_flags(&RULE, "Run \u{202e}hs.a\u{202c} and pass\u{200b}word.", &["\u{202e}", "\u{200b}"]);
        assert_quiet(
            &RULE,
            &[
                "می\u{200c}خواهم",
                "❤\u{fe0f}\u{200d}🔥 1\u{fe0f}\u{20e3}",
                "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
                "\u{2067}שלום\u{2069}",
                "\u{200b}```",
            ],
        );
    }
}
