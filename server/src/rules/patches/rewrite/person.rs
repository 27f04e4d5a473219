//! Turns the first person into the third.

use super::actions::Actions;
use super::text::{self, after_any};
use super::verbs::{Form, Verb};
use super::wording::Wording;
use crate::skill::description::Description;
use crate::syntax::{Span, prose};

/// More pronouns than this are a text to write afresh.
const MOST_PRONOUNS: usize = 16;
const SPEECH: [&str; 6] = ["ask", "say", "mention", "want", "need", "request"];

/// Nothing, if some "I" or "we" has no sure replacement.
pub(super) fn third_person(description: &str, wording: Wording) -> Option<String> {
    let is_speaker = |sentence: &&str| ["I", "I'll", "I'm", "I’ll", "I’m"].contains(&text::first_word(sentence));
    let skill_speaks = text::sentences(description).iter().any(is_speaker) || prose::has_any(description, &["you"]);
    let mut current = description.to_owned();
    for _ in 0..MOST_PRONOUNS {
        let measured = Description::new(&current);
        let Some(&pronoun) = measured.first_person.first() else { return Some(current) };
        let sentence = *measured.sentences.iter().find(|sentence| sentence.contains(pronoun.start))?;
        let (lead, rest) = (&current[sentence.start..pronoun.start], &current[pronoun.end..sentence.end]);
        let word = current[pronoun].to_lowercase().replace('’', "'");
        let new = reworded(lead, &word, rest.trim_start(), skill_speaks, wording)?;
        current = text::replaced(&current, sentence, &prose::capitalised(&new));
    }
    None
}

/// The sentence without one pronoun, from the text on either side of it.
fn reworded(lead: &str, pronoun: &str, rest: &str, skill_speaks: bool, wording: Wording) -> Option<String> {
    let (person, contraction) = pronoun.split_once('\'').unwrap_or((pronoun, ""));
    let previous = prose::words(lead).last().unwrap_or_default().to_lowercase();
    let gap = if rest.starts_with([',', '.', ';', ':', ')']) || rest.is_empty() { "" } else { " " };
    let with = |words: &str| Some(format!("{lead}{words}{gap}{rest}"));
    match person {
        "my" | "our" if previous == "is" => with(if rest.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" }),
        "our" => with("the team's"),
        "my" if prose::has_any(lead, &["the user"]) => with("their"),
        "my" if skill_speaks => with("its"),
        "my" => with("the user's"),
        "me" if ["use", "invoke", "call", "load"].contains(&previous.as_str()) => match after_any(rest, &["when"]) {
            Some(condition) => Some(format!("{lead}this {} {} {condition}", wording.noun, wording.when())),
            None => with(&format!("this {}", wording.noun)),
        },
        "me" if previous == "ask" && lead.len() == "ask ".len() => {
            let request = after_any(rest, &["to", "about", "for"]).map(|_| rest)?;
            Some(format!("{} the user asks {request}", wording.opening()))
        }
        "me" if previous == "asks" || previous == "ask" => Some(format!("{lead}{rest}")),
        "me" if skill_speaks => with(&format!("this {}", wording.noun)),
        "me" => with("the user"),
        _ => {
            let auxiliary = match contraction {
                "m" | "re" => "am ",
                "ll" => "will ",
                "ve" => "have ",
                "" => "",
                _ => return None,
            };
            let rest = format!("{auxiliary}{rest}");
            if lead.is_empty() {
                return as_summary(&rest);
            }
            let in_condition = ["when", "whenever", "if", "before", "after"].contains(&previous.as_str());
            let subject = match person {
                "we" => "the team",
                _ if skill_speaks && !in_condition => "it",
                _ if lead.ends_with(", ") && prose::has_any(lead, &["user"]) => &format!("this {}", wording.noun),
                _ => "the user",
            };
            Some(format!("{lead}{subject} {}", predicate(&rest)?))
        }
    }
}

/// "can help you convert X" becomes "converts X".
fn as_summary(rest: &str) -> Option<String> {
    let rest = after_any(rest, &["can", "will", "am able to", "am here to", "am designed to"]).unwrap_or(rest);
    if after_any(rest, &["use this"]).is_some() {
        return Some(rest.to_owned());
    }
    if let Some(role) = after_any(rest, &["am a", "am an", "am your", "are a", "are an"]) {
        return Some(role.to_owned());
    }
    let summary = match after_any(rest, &["help you to", "help you", "help users", "help to", "help"]) {
        Some(help) => {
            let actions = Actions::after_subject(help).filter(|actions| actions.form == Form::Base);
            let direct = actions.and_then(|actions| actions.inflected(Form::Third));
            direct.or_else(|| Some(predicate(rest)?.replacen("helps you ", "helps ", 1)))?
        }
        None => predicate(rest)?,
    };
    let yours = prose::find_any(&text::masked(&summary), &["your"]);
    Some(yours.map_or(summary.clone(), |word| text::replaced(&summary, word, "the user's")))
}

/// What follows "I", made to follow "it".
fn predicate(rest: &str) -> Option<String> {
    let first = text::first_word(rest);
    let after = &rest[first.len()..];
    match first {
        "can" | "will" | "should" | "must" | "may" | "might" | "cannot" | "can't" | "won't" => Some(rest.to_owned()),
        "am" | "are" => Some(format!("is{after}")),
        "don't" | "don’t" => Some(format!("does not{after}")),
        "also" | "always" | "never" | "only" | "just" | "automatically" | "explicitly" => {
            Some(format!("{first} {}", predicate(after.trim_start())?))
        }
        // What the user asks for has verbs of its own, which stay as they are.
        _ if SPEECH.contains(&first) => {
            let mask = text::masked(rest);
            let is_linked = |word: &Span| {
                word.start == 0 || [", ", " or ", " and "].iter().any(|link| mask[..word.start].ends_with(link))
            };
            let verbs = prose::words(&mask).filter(|word| SPEECH.contains(word)).map(|word| Span::of(word, &mask));
            let verbs: Vec<_> = verbs.filter(is_linked).collect();
            Some(
                verbs
                    .iter()
                    .rev()
                    .fold(rest.to_owned(), |rest, verb| text::replaced(&rest, Span::sized(verb.end, 0), "s")),
            )
        }
        _ => Verb::in_form(first, Form::Base).and_then(|_| Actions::after_subject(rest)?.inflected(Form::Third)),
    }
}
