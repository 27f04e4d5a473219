//! Says the same in fewer characters.

use super::text;
use super::verbs::{Form, Verb};
use crate::syntax::{Span, prose};

/// Each phrase with what can stand for it, the least noticeable first.
const BRIEFER: &[(&str, &str)] = &[
    ("in order to", "to"),
    ("as well as", "and"),
    ("a wide range of", "many"),
    ("a variety of", "various"),
    ("says things like", "says"),
    ("says something like", "says"),
    ("uses phrases like", "says"),
    ("on phrases like", "on"),
    ("on phrases such as", "on"),
    ("trigger phrases include:", "triggers:"),
    ("trigger phrases:", "triggers:"),
    ("trigger keywords:", "triggers:"),
    ("do not use this skill for", "not for"),
    ("do not use it for", "not for"),
    ("do not use for", "not for"),
    ("do not use this skill", "do not use"),
    ("also use this skill", "also use it"),
    ("even if they don't explicitly", "even if they don't"),
    ("even if they do not explicitly", "even if they don't"),
    ("use this skill whenever", "use this skill when"),
    ("use this skill when", "use whenever"),
];
/// Words that claim nothing that a request could match.
const PRAISE: &[&str] = &["comprehensive", "powerful", "seamlessly", "effortlessly", "easily"];

/// Stops as soon as the description fits. Quotations stay as they are.
pub(super) fn tightened(description: &str, limit: usize) -> String {
    let mut text = description.to_owned();
    while text::length(&text) > limit {
        let Some((span, new)) = next_cut(&text) else { break };
        let is_capital = text[span].starts_with(char::is_uppercase);
        let rest = format!("{new}{}", &text[span.end..]);
        text = format!("{}{}", &text[..span.start], if is_capital { prose::capitalised(&rest) } else { rest });
    }
    text
}

fn next_cut(text: &str) -> Option<(Span, &'static str)> {
    let mask = text::masked(text);
    let opens_sentence = |span: &Span| span.start == 0 || mask[..span.start].ends_with(". ");
    let next_word = |span: &Span| text::first_word(mask[span.end..].trim_start());
    let with_space = |span: Span| (Span::sized(span.start, span.len() + 1), "");
    let is_before_word = |span: &Span| {
        mask[span.end..].starts_with(' ')
            && next_word(span).starts_with(char::is_alphabetic)
            && !["and", "or"].contains(&next_word(span))
    };
    // "A comprehensive audit" would need another article.
    let praise = prose::find_any(&mask, PRAISE).filter(is_before_word).filter(|span| {
        let previous = prose::words(&mask[..span.start]).last().unwrap_or_default();
        !prose::is_one_of(previous, &["a", "an", "and", "or", "more", "most", "is", "are"])
            && !mask[..span.start].ends_with([',', '-'])
            && !mask[..span.start].ends_with(", ")
    });
    let subject = prose::find_any(&mask, &["this skill"]).filter(|span| {
        opens_sentence(span)
            && is_before_word(span)
            && Verb::in_form(next_word(span), Form::Third)
                .is_some_and(|verb| !["be", "have", "do"].contains(&verb.base))
    });
    let phrase = || {
        BRIEFER.iter().find_map(|(phrase, brief)| {
            let span = prose::find_any(&mask, &[phrase])?;
            // "Do not use this skill when" and "Use this skill when:" do not take "whenever".
            let is_safe = *brief != "use whenever" || opens_sentence(&span) && !mask[span.end..].starts_with(':');
            is_safe.then_some((span, *brief))
        })
    };
    subject.or(praise).map(with_space).or_else(phrase)
}
