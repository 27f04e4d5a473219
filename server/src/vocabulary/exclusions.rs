//! Finds the parts of a description that say what the skill is not for.

use super::words::{Pause, Word, sentences};

const NEGATIONS: &[&str] = &["not", "never", "don't", "don’t", "doesn't", "doesn’t"];
const SCOPE_WORDS: &[&str] = &[
    "use", "used", "trigger", "invoke", "activate", "apply", "load", "intended", "meant", "suitable", "cover", "handle",
];

/// A description's words, split into what it claims and what it rules out.
pub(super) struct Scope<'a> {
    pub claimed: Vec<Word<'a>>,
    pub exclusions: Vec<Vec<Word<'a>>>,
}

impl<'a> Scope<'a> {
    pub fn of(words: &[Word<'a>]) -> Self {
        let mut scope = Self { claimed: Vec::with_capacity(words.len()), exclusions: Vec::new() };
        for sentence in sentences(words) {
            let mut index = 0;
            while index < sentence.len() {
                let length = exclusion_length(sentence, index);
                if length == 0 {
                    scope.claimed.push(sentence[index]);
                } else {
                    scope.exclusions.push(sentence[index..index + length].to_vec());
                }
                index += length.max(1);
            }
        }
        scope
    }
}

/// How many words the exclusion that starts at `index` holds, or zero if none starts there.
fn exclusion_length(sentence: &[Word], index: usize) -> usize {
    let rest = &sentence[index..];
    let word = &rest[0];
    if word.is_quoted {
        return 0;
    }
    let next_is = |words: &[&str]| rest.get(1).is_some_and(|next| next.pause > Pause::None && next.is_any(words));
    let until = |pause| 1 + rest[1..].iter().take_while(|word| word.pause < pause || word.is_quoted).count();
    if word.pause >= Pause::Semicolon && redirects(&rest[..until(Pause::Semicolon)]) {
        return until(Pause::Semicolon);
    }
    let opens_clause =
        |index: usize| sentence[index].pause >= Pause::Comma || sentence[index - 1].is_any(&["but", "and"]);
    if word.is_any(NEGATIONS) && rest.get(1).is_some_and(|next| next.pause > Pause::None) {
        // "Does not" and "It should not" open their clause as "Not" does, but "when tests do not pass" is a claim.
        let helpers = ["do", "does", "should", "must", "will", "is", "it", "this", "skill"];
        let start = index - sentence[..index].iter().rev().take_while(|word| word.is_any(&helpers)).count();
        let opens = opens_clause(index) || opens_clause(start);
        if sentence[start].pause == Pause::Sentence || opens && (next_is(SCOPE_WORDS) || next_is(&["for", "when"])) {
            return rest.len();
        }
        if opens && !next_is(&["just", "only"]) {
            return until(Pause::Aside);
        }
    }
    let skips = word.is_any(&["skip", "avoid"]) && next_is(&["for", "when", "if", "this", "it", "on", "using"]);
    if word.pause >= Pause::Aside && (skips || word.is_any(&["excludes", "exclusions"])) {
        return rest.len();
    }
    let contrasts = word.is("rather") && next_is(&["than"]) || word.is("instead") && next_is(&["of"]);
    if contrasts || word.is_any(&["except", "excluding", "unlike"]) { until(Pause::Comma) } else { 0 }
}

/// "For invoices, see billing-export" and "Use billing-export for invoices" hand the subject to another skill.
fn redirects(clause: &[Word]) -> bool {
    let names_skill = |words: &[Word]| match words {
        [verb, first, second, ..] if verb.is_any(&["use", "see", "prefer"]) && !first.is_function_word() => {
            first.pause == Pause::Space && second.pause == Pause::None
        }
        _ => false,
    };
    let is_instead =
        |(index, word): (usize, &Word)| word.is("instead") && !clause.get(index + 1).is_some_and(|next| next.is("of"));
    let is_plain = !clause.iter().any(|word| word.is_any(NEGATIONS));
    if clause[0].is_any(&["for", "if", "to", "para", "pour", "für"]) {
        let mut tails = (1..clause.len()).map(|index| &clause[index..]);
        if tails.any(|tail| {
            names_skill(tail) || tail[0].is_any(&["see", "ver", "voir", "siehe"]) && tail[0].pause >= Pause::Comma
        }) {
            return true;
        }
    }
    names_skill(clause) || is_plain && clause.iter().enumerate().any(is_instead)
}
