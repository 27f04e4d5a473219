//! Finds the parts of a description that say what the skill is not for.

use super::words::{Pause, Word, sentences};

const NEGATIONS: &[&str] = &["not", "never", "don't", "don’t", "doesn't", "doesn’t", "isn't", "isn’t"];
/// These may stand between the start of a clause and its negation: "This skill should not".
const AUXILIARIES: &[&str] = &["do", "does", "should", "must", "will", "is", "it", "this", "skill"];
/// After a negation, these rule out the whole rest of the sentence.
const SCOPE_WORDS: &[&str] = &[
    "for", "when", "use", "used", "trigger", "invoke", "activate", "apply", "load", "intended", "meant", "suitable",
    "cover", "handle",
];
/// After a negation, these widen the claim instead: "not only", "do not wait for".
const WIDENING_WORDS: &[&str] = &["just", "only", "limited", "skip", "wait", "forget", "hesitate"];

/// "Not for" in Chinese, as pairs of characters, and in Spanish, Portuguese, French and German.
const OPENINGS: &[[&str; 2]] = &[
    ["不适", "适用"],
    ["不適", "適用"],
    ["不用", "用于"],
    ["不要", "要用"],
    ["no", "usar"],
    ["não", "usar"],
    ["não", "use"],
    ["ne", "pas"],
    ["nicht", "für"],
    ["nicht", "verwenden"],
];

const MOST_NAME_PARTS: usize = 12;

/// A description's words, split into what it claims and the clauses that rule something out.
pub(super) struct Scope<'a> {
    pub claimed: Vec<Word<'a>>,
    pub exclusions: Vec<Vec<Word<'a>>>,
}

impl<'a> Scope<'a> {
    pub fn of(words: &[Word<'a>]) -> Self {
        let mut scope = Self { claimed: Vec::with_capacity(words.len()), exclusions: Vec::new() };
        for sentence in sentences(words) {
            if ends_in_negation(sentence) {
                scope.exclusions.push(sentence.to_vec());
                continue;
            }
            let mut index = 0;
            while index < sentence.len() {
                let rest = &sentence[index..];
                // A description that opens with "Use docker-compose to" speaks of itself.
                let exclusion = (!scope.claimed.is_empty()).then(|| redirection(rest)).flatten();
                let exclusion = exclusion.or_else(|| negation(sentence, index)).or_else(|| exception(rest));
                match exclusion {
                    Some(clause) => scope.exclusions.push(clause.to_vec()),
                    None => scope.claimed.push(rest[0]),
                }
                index += exclusion.map_or(1, <[_]>::len);
            }
        }
        scope
    }
}

/// Japanese and Korean put "is not for" at the end of the sentence.
fn ends_in_negation(sentence: &[Word]) -> bool {
    const ENDINGS: &[&[&str]] = &[
        &["使わ", "わな", "ない"],
        &["用し", "しな", "ない"],
        &["対象", "象外"],
        &["안", "됨"],
        &["않는", "는다"],
        &["제외"],
    ];
    sentence.last().is_some_and(Word::is_unspaced)
        && ENDINGS.iter().any(|ending| {
            sentence.iter().rev().map(|word| word.text).take(ending.len()).eq(ending.iter().rev().copied())
        })
}

/// "Do not use for invoices" and "AWS, not Azure", but not "when tests do not pass".
fn negation<'a, 'b>(sentence: &'a [Word<'b>], index: usize) -> Option<&'a [Word<'b>]> {
    let rest = &sentence[index..];
    let [word, next, ..] = rest else { return None };
    if !word.is_function_word() || !word.is_any(NEGATIONS) || word.is_quoted {
        return None;
    }
    let start = index - sentence[..index].iter().rev().take_while(|word| word.is_any(AUXILIARIES)).count();
    let opens_clause = |at: usize| sentence[at].pause >= Pause::Comma || sentence[at - 1].is_any(&["but", "and"]);
    if !(opens_clause(index) || opens_clause(start)) || next.pause == Pause::None || next.is_any(WIDENING_WORDS) {
        return None;
    }
    Some(if start == 0 || next.is_any(SCOPE_WORDS) { rest } else { until(Pause::Aside, rest) })
}

/// "Skip for invoices", "Out of scope: invoices", "except invoices" and "rather than invoices".
fn exception<'a, 'b>(rest: &'a [Word<'b>]) -> Option<&'a [Word<'b>]> {
    let [word, next, after @ ..] = rest else { return None };
    let opens_list = word.pause >= Pause::Aside
        && (word.is_any(&["skip", "avoid"])
            && (next.pause == Pause::Aside || next.is_any(&["for", "when", "if", "this", "it", "on", "using"]))
            || word.is("out") && after.first().is_some_and(|third| third.is("scope"))
            || word.is("excludes"));
    let opens_list = opens_list
        || word.pause >= Pause::Comma && OPENINGS.iter().any(|[first, second]| word.is(first) && next.is(second));
    let contrasts = word.is("rather") && next.is("than")
        || word.is("instead") && next.is("of")
        || word.is_any(&["except", "excluding", "unlike"]) && next.pause == Pause::Space;
    match (opens_list, contrasts) {
        _ if word.is_quoted => None,
        (true, _) => Some(rest),
        (_, true) => Some(until(Pause::Comma, rest)),
        _ => None,
    }
}

/// "For invoices, see billing" and "Use billing-export for invoices" hand a subject to another skill.
fn redirection<'a, 'b>(rest: &'a [Word<'b>]) -> Option<&'a [Word<'b>]> {
    if rest[0].pause < Pause::Semicolon || rest[0].is_quoted {
        return None;
    }
    let clause = until(Pause::Semicolon, rest);
    let states_case = clause[0].is_any(&["for", "if", "to", "para", "pour", "für"]);
    let says_see = |word: &Word| word.pause >= Pause::Comma && word.is_any(&["see", "ver", "voir", "siehe"]);
    let says_instead = clause[clause.len() - 1].is("instead") || clause[0].is("instead");
    let is_about_itself = || clause.iter().any(|word| word.is("this") || word.is_any(NEGATIONS));
    let redirects = names_skill(clause)
        || states_case && (1..clause.len()).any(|index| says_see(&clause[index]) || names_skill(&clause[index..]))
        || says_instead && !is_about_itself();
    redirects.then_some(clause)
}

/// Whether `words` start with "use" and a hyphenated name, and not with an adjective as in "use multi-stage builds".
fn names_skill(words: &[Word]) -> bool {
    let [verb, rest @ ..] = words else { return false };
    if !verb.is_any(&["use", "see", "prefer"]) {
        return false;
    }
    let rest = if rest.first().is_some_and(|word| word.is("the")) { &rest[1..] } else { rest };
    let parts = 1 + rest.iter().take(MOST_NAME_PARTS).skip(1).take_while(|word| word.pause == Pause::None).count();
    let ends_name = |next: &Word| next.pause >= Pause::Comma || next.is_function_word() || next.is("skill");
    parts >= 2 && rest.get(parts).is_none_or(ends_name)
}

fn until<'a, 'b>(pause: Pause, words: &'a [Word<'b>]) -> &'a [Word<'b>] {
    &words[..1 + words[1..].iter().take_while(|word| word.pause < pause).count()]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vocabulary::words::{span_of, words};

    fn exclusions(text: &str) -> Vec<&str> {
        Scope::of(&words(text)).exclusions.iter().map(|clause| &text[span_of(clause, text).unwrap()]).collect()
    }

    #[test]
    fn finds_what_is_ruled_out() {
        for (text, expected) in [
            ("Deploys to AWS, not Azure. Use for releases.", "not Azure"),
            (
                "Edits maps. Do NOT use for globes, e.g. Mars, or atlases. Edits charts.",
                "NOT use for globes, e.g. Mars, or atlases",
            ),
            ("Edits maps. This skill isn’t for globes.", "isn’t for globes"),
            ("Edits maps (not globes) in bulk.", "not globes"),
            ("Edits maps but does not print them.", "not print them"),
            ("Edits maps. For globes, see spheres.", "For globes, see spheres"),
            ("Edits maps; use the globe-maker skill for globes.", "use the globe-maker skill for globes"),
            ("Edits maps. For globes use spheres instead.", "For globes use spheres instead"),
            ("Edits maps rather than globes, in bulk.", "rather than globes"),
            ("编辑地图，不适用于地球仪。", "不适用于地球仪"),
            ("地図を編集する。地球儀には使わない。", "地球儀には使わない"),
            ("Edita mapas. No usar para globos.", "No usar para globos"),
            ("Edits maps. SKIP: globes, atlases.", "SKIP: globes, atlases"),
            ("Use for \"edit my map.\" Not for globes.", "Not for globes"),
        ] {
            assert_eq!(exclusions(text), [expected]);
        }
    }

    #[test]
    fn leaves_claims_alone() {
        for text in [
            "Use when tests do not pass, even if they don't mention Jest.",
            "Use docker-compose to start services.",
            "Builds images. Use multi-stage builds for small ones.",
            "Edits maps, not only globes. Do not wait for the word map.",
            "Use when the user says 'not working' or \"don't use the cache\".",
            "Audits not-for-profit accounts.",
            "Installs packages. If the user runs pip, use this instead.",
        ] {
            assert_eq!(exclusions(text), [""; 0], "{text}");
        }
    }
}
