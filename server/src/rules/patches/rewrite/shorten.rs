//! Shortens a description by whole sentences and whole list items.

use super::actions::Actions;
use super::text::{self, after_any};
use super::verbs::{Form, Verb};
use super::{Rewrite, tighten};
use crate::skill::description::Description;
use crate::syntax::{Span, prose};

/// The share of its distinctive words that a description may lose for the sake of points alone.
const MOST_LOST: f32 = 0.33;
const FEWEST_ITEMS: usize = 4;
/// A description with more sentences or items than this is not prose.
const MOST_SENTENCES: usize = 60;
const MOST_ITEMS: usize = 200;
const MOST_REPEATS: usize = 12;

/// Loses no trigger, boundary, topic or job. Nothing, if that is not enough.
pub(super) fn gently(description: &str, limit: usize) -> Option<Rewrite> {
    // In another language there is no telling which words matter.
    crate::vocabulary::is_english(description).then_some(())?;
    let tight = tighten::tightened(description, limit);
    if text::length(&tight) <= limit {
        return Some(Rewrite::complete(format!("Tighten the wording to fit {limit} characters"), tight));
    }
    let tight = without_repeats(&tight, limit);
    if text::length(&tight) <= limit {
        return Some(Rewrite::complete(format!("Drop repeated list items to fit {limit} characters"), tight));
    }
    let kept = by_sentences(description, limit);
    let kept = kept.or_else(|| by_sentences(&tight, limit))?;
    Some(Rewrite::complete(format!("Drop sentences to fit {limit} characters"), kept))
}

/// Drops list items that the description says elsewhere: a trigger word for word, and a topic in any words.
fn without_repeats(description: &str, limit: usize) -> String {
    let mut kept = description.to_owned();
    for _ in 0..MOST_REPEATS {
        let Some(item) = (text::length(&kept) > limit).then(|| repeated_item(&kept)).flatten() else { break };
        kept.replace_range(item.range(), "");
    }
    kept
}

fn repeated_item(description: &str) -> Option<Span> {
    let mut claims = text::sentences(description);
    claims.retain(|sentence| !text::is_boundary(sentence));
    let said = claims.join(" ").to_lowercase();
    claims.iter().rev().find_map(|sentence| {
        let parts = text::comma_parts(sentence);
        let inner = parts.get(1..parts.len() - 1).filter(|_| parts.len() >= FEWEST_ITEMS)?;
        let is_trigger = holds_trigger(sentence);
        let is_repeat = |item: &&&str| {
            let bare = item.trim_matches(|mark: char| !mark.is_alphanumeric()).to_lowercase();
            // A lone word may share the object of its neighbours, as in "weighing, sifting or swapping flour".
            let is_whole = (2..=5).contains(&bare.split(' ').count())
                && crate::vocabulary::is_distinctive(text::first_word(&bare))
                && text::first_break(item).is_none()
                && !item.contains(['(', ')']);
            let elsewhere = said.replacen(&bare, "", 1);
            is_whole && if is_trigger { elsewhere.contains(&bare) } else { text::novelty(&bare, &elsewhere) == 0.0 }
        };
        inner.iter().rfind(is_repeat).map(|item| Span::of(item, description))
    })
}

fn by_sentences(description: &str, limit: usize) -> Option<String> {
    let kept = without_sentences(description, limit, |sentence| {
        let is_said_elsewhere = || text::novelty(sentence, &description.replacen(sentence, "", 1)) <= MOST_LOST;
        holds_trigger(sentence)
            || (lists_topics(sentence) || names_job(sentence)) && !is_said_elsewhere()
            || may_limit_scope(sentence)
            || alone_names_something(sentence, description)
    });
    (text::length(&kept) <= limit && text::novelty(description, &kept) <= MOST_LOST).then_some(kept)
}

/// For a limit that agents enforce: goes on to lists of topics, and then to the last items of the longest lists.
/// A boundary stays whole.
pub(super) fn firmly(description: &str, limit: usize) -> Option<Rewrite> {
    gently(description, limit).or_else(|| {
        let kept = by_sentences_and_items(description, limit)?;
        let is_whole = |sentence: &&str| description.contains(text::without_stop(sentence));
        let dropped = if text::sentences(&kept).iter().all(is_whole) { "sentences" } else { "list items" };
        Some(Rewrite::complete(format!("Drop {dropped} to fit {limit} characters"), kept))
    })
}

fn by_sentences_and_items(description: &str, limit: usize) -> Option<String> {
    let kept = without_sentences(description, limit, holds_trigger);
    let mut sentences: Vec<_> = text::sentences(&kept).into_iter().map(str::to_owned).collect();
    for _ in 0..MOST_ITEMS {
        let joined = text::joined(&sentences);
        if text::length(&joined) <= limit {
            return Some(joined);
        }
        let lists = sentences.iter().enumerate().filter(|(_, sentence)| !Description::new(sentence).has_negative_scope);
        let shorter = lists.filter_map(|(index, sentence)| Some((index, without_an_item(sentence)?)));
        let (index, sentence) = shorter.max_by_key(|(_, sentence)| sentence.len())?;
        sentences[index] = sentence;
    }
    None
}

fn without_sentences(description: &str, limit: usize, is_needed: impl Fn(&str) -> bool) -> String {
    let sentences = text::sentences(description);
    // In another language there is no telling which sentence says when.
    if sentences.len() > MOST_SENTENCES || !crate::vocabulary::is_english(description) {
        return description.to_owned();
    }
    let leans_back = |sentence: &&str| {
        after_any(
            sentence,
            &["this", "these", "that", "those", "they", "then", "each", "both", "otherwise", "also", "it also"],
        )
        .is_some()
            && after_any(sentence, &["this skill"]).is_none()
    };
    let mut kept: Vec<_> = sentences
        .iter()
        .enumerate()
        .map(|(index, sentence)| (*sentence, index == 0 || is_needed(sentence) || text::is_boundary(sentence)))
        .collect();
    // Where the when-clause comes first, the next sentence is the one that says what the skill does.
    if let [(first, _), (_, is_kept), ..] = &mut kept[..] {
        *is_kept |= prose::words(first).nth(3).is_none() || after_any(first, &["use", "when"]).is_some();
    }
    let joined = |kept: &[(&str, bool)]| text::joined(kept.iter().map(|(sentence, _)| sentence));
    while text::length(&joined(&kept)) > limit {
        let spare = (0..kept.len())
            .rev()
            .filter(|&index| !kept[index].1 && !kept.get(index + 1).is_some_and(|(next, _)| leans_back(next)));
        let worth =
            |index: usize| text::novelty(kept[index].0, &joined(&[&kept[..index], &kept[index + 1..]].concat()));
        let least = spare.take(16).map(|index| (index, worth(index))).min_by(|one, other| one.1.total_cmp(&other.1));
        let Some((index, _)) = least else { break };
        kept.remove(index);
    }
    joined(&kept)
}

fn holds_trigger(sentence: &str) -> bool {
    let measured = Description::new(sentence);
    !measured.when_clauses.is_empty()
        || measured.trigger_count > 0
        || measured.has_placeholder
        || prose::has_any(
            sentence,
            &[
                "trigger",
                "triggers",
                "keywords",
                "even if",
                "applies",
                "invoke",
                "invoked",
                "applicable",
                "scenarios",
                "useful",
                "ideal",
                "asks",
                "mentions",
                "requests",
                "use",
            ],
        )
}

/// Whether a sentence may point to another skill, or state a condition of use.
fn may_limit_scope(sentence: &str) -> bool {
    prose::has_any(sentence, &["owns", "upstream", "elsewhere", "see", "not", "read-only", "requires", "when", "if"])
        || prose::has_any(sentence, &["only", "skills", "other skill", "distinct from", "unlike", "complements"])
        || prose::quotations(sentence).len() >= 2
}

/// A product or a format that no other sentence names is a trigger too.
fn alone_names_something(sentence: &str, description: &str) -> bool {
    let mut names = prose::words(sentence).skip(1).filter(|word| word.starts_with(char::is_uppercase));
    names.any(|name| description.matches(name).count() == sentence.matches(name).count())
}

/// "Detects stale recipes" is something that a user may ask for. "Produces a table" is not.
fn names_job(sentence: &str) -> bool {
    let rest = after_any(sentence, &["also", "this skill"]).unwrap_or(sentence);
    let is_unknown_verb = Verb::parse(text::first_word(rest)).is_none() && text::first_word(rest).ends_with("es");
    let is_job = |actions: Actions| actions.is_request() && actions.form != Form::Gerund;
    is_unknown_verb || Actions::after_subject(rest).map_or(Verb::parse(text::first_word(rest)).is_some(), is_job)
}

fn lists_topics(sentence: &str) -> bool {
    prose::has_any(sentence, &["covers", "includes", "including", "supports", "handles"])
        || text::comma_parts(sentence).len() >= FEWEST_ITEMS
}

/// Drops the last item that has the shape of the one before it. The item after "or" stays, as it closes the sentence.
fn without_an_item(sentence: &str) -> Option<String> {
    let mut parts = text::comma_parts(sentence);
    let shape = |part: &str| {
        let first = text::first_word(part);
        let mask = text::masked(part);
        match () {
            () if text::first_break(part).is_some() || prose::has_any(&mask, &["when", "not"]) => None,
            () if mask.trim_end_matches([',', ' ']).bytes().all(|byte| byte == b'Q') => Some((0, None)),
            () if !crate::vocabulary::is_distinctive(first) => None,
            () if mask.split_whitespace().count() <= 3 => Some((1, None)),
            () => Verb::parse(first).map(|(_, form)| (2, Some(form))),
        }
    };
    (parts.len() >= FEWEST_ITEMS).then_some(())?;
    let index = (2..parts.len() - 1)
        .rfind(|&index| shape(parts[index]).is_some_and(|own| shape(parts[index - 1]) == Some(own)))?;
    parts.remove(index);
    Some(parts.concat())
}
