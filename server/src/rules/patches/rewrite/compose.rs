//! Puts the mends together into whole descriptions, in order of preference.

use std::ops::Range;

use super::material::{self, Occasions};
use super::triggers::{self, Trigger};
use super::wording::Wording;
use super::{Rewrite, coverage, directive, nouns, person, shorten, summary, text};
use crate::rules::description::sole_trigger;
use crate::skill::Skill;
use crate::skill::description::{Description, LONG_LENGTH, MAX_LENGTH, WANTED_TRIGGERS};
use crate::syntax::prose;

/// The share of a new trigger's words that the when-clause must not have already.
const LEAST_NOVELTY: f32 = 0.5;
const THIRD_PERSON: &str = "Rewrite in the third person";

/// Every way to improve an English description, the most thorough first.
pub(super) fn candidates(skill: &Skill, written: &str) -> Vec<Rewrite> {
    let wording = Wording::of(skill);
    let Some(base) = person::third_person(written, wording) else { return Vec::new() };
    // A retired skill should not be made to fire more often.
    if is_retired(written) {
        return Vec::from_iter((base != written).then(|| Rewrite::complete(THIRD_PERSON, base)));
    }
    let places = material::occasions(skill);
    let mut rewrites = Vec::new();
    if let Some(direct) = directive::directive(&base, wording) {
        rewrites.extend(with_more_triggers(&direct, &places, wording));
        rewrites.extend(topics_as_triggers(&direct, wording));
        rewrites.extend(summary_as_triggers(skill, &direct));
        if rewrites.is_empty() {
            rewrites.extend(with_more_triggers(&direct, material::from_headings(skill, &direct).as_slice(), wording));
        }
        rewrites.extend(beside_command(skill, &direct));
        if direct != base {
            rewrites.push(Rewrite::complete("Make the when-clause directive", direct));
        }
    } else {
        rewrites.extend(places.iter().filter_map(|place| with_occasions(&base, place, wording)));
        for restated in restatements(skill, &base) {
            rewrites.extend(with_more_triggers(&restated.text, &places, wording).into_iter().take(1).map(|more| {
                Rewrite::complete(format!("{}, and {}", restated.title, text::uncapitalised(&more.title)), more.text)
            }));
            rewrites.push(restated);
        }
        if rewrites.is_empty() {
            rewrites
                .extend(material::from_headings(skill, &base).and_then(|place| with_occasions(&base, &place, wording)));
        }
    }
    if base != written {
        for rewrite in &mut rewrites {
            rewrite.title = format!("{THIRD_PERSON}, and {}", text::uncapitalised(&rewrite.title));
        }
    }
    if rewrites.iter().all(|rewrite| rewrite.text != base) {
        rewrites.push(Rewrite::complete(
            if base == written { "Lead with the skill's subject" } else { THIRD_PERSON },
            base,
        ));
    }
    // Nothing can follow a description that was cut off.
    let is_cut_off = |text: &str| text.ends_with("...") || text.ends_with('…');
    rewrites.retain(|rewrite| !is_cut_off(written) || is_cut_off(&rewrite.text));
    rewrites.into_iter().flat_map(|rewrite| fitted(skill, written, rewrite)).collect()
}

fn is_retired(description: &str) -> bool {
    let is_labelled = description
        .trim_start_matches(['[', '('])
        .strip_prefix("Deprecated")
        .is_some_and(|rest| !rest.trim_start().starts_with(char::is_alphabetic));
    is_labelled
        || description.contains("DEPRECATED")
        || prose::has_any(description, &["skill is deprecated", "superseded by"])
}

/// The rewrite with its subject early and within the length limits, where that can be done.
fn fitted(skill: &Skill, written: &str, mut rewrite: Rewrite) -> Vec<Rewrite> {
    let wording = Wording::of(skill);
    let is_buried = |text: &str| Description::new(text).empty_opening().is_some();
    if is_buried(&rewrite.text) {
        let led = material::summary(skill).map(|summary| text::joined([&summary, &rewrite.text]));
        let [brief, briefest] = directive::briefer(&rewrite.text, wording);
        let options = [summary_first(&rewrite.text), Some(brief), Some(briefest), led];
        rewrite.text = options.into_iter().flatten().find(|text| !is_buried(text)).unwrap_or(rewrite.text);
    }
    let limit = if text::length(written) <= LONG_LENGTH { LONG_LENGTH } else { MAX_LENGTH };
    if text::length(&rewrite.text) > limit && !wording.is_manual {
        let briefer = directive::briefer(&rewrite.text, wording).into_iter().find(|text| text::length(text) <= limit);
        rewrite.text = briefer.unwrap_or(rewrite.text);
    }
    let is_long = text::length(&rewrite.text) > LONG_LENGTH && !skill.is_subagent();
    let shorter = is_long.then(|| shorten::gently(&rewrite.text, LONG_LENGTH)).flatten().map(|shorter| {
        let title = if rewrite.text == written { shorter.title } else { format!("{}, and shorten", rewrite.title) };
        Rewrite::complete(title, shorter.text)
    });
    shorter.into_iter().chain([rewrite]).collect()
}

fn summary_first(description: &str) -> Option<String> {
    let mut sentences = text::sentences(description);
    let index = sentences.iter().skip(1).position(|sentence| summary::stands_alone(sentence))?;
    sentences[..index + 2].rotate_right(1);
    Some(text::joined(sentences))
}

/// A description that has no when-clause, with one from elsewhere in the file.
fn with_occasions(description: &str, place: &Occasions, wording: Wording) -> Option<Rewrite> {
    let listed = trigger_sentence(description, place, "", WANTED_TRIGGERS, wording);
    let is_new = |sentence: &&String| text::novelty(sentence, description) >= 0.4 && fits(description, sentence);
    let options = place.sentences.iter().filter(is_new).cloned().chain(listed);
    let sentence = options.min_by_key(|sentence| !Description::new(sentence).has_enough_triggers())?;
    Some(Rewrite::complete(format!("Add a when-clause from {}", place.origin), inserted(description, &sentence)))
}

/// A description that has a when-clause, with enough new occasions after it to make three.
fn with_more_triggers(description: &str, places: &[Occasions], wording: Wording) -> Vec<Rewrite> {
    let measured = Description::new(description);
    let Some(known) = open_clauses(&measured) else { return Vec::new() };
    let wanted = (WANTED_TRIGGERS - measured.trigger_count).max(2);
    let add = |place: &Occasions| {
        let is_new =
            |sentence: &&String| text::novelty(sentence, &known) >= LEAST_NOVELTY && fits(description, sentence);
        let options = trigger_sentence(description, place, &known, wanted, wording)
            .into_iter()
            .chain(place.sentences.iter().filter(is_new).cloned());
        let mut texts = options.filter_map(|sentence| Some(inserted(description, &wording.as_addition(&sentence)?)));
        let text = texts.find(|text| Description::new(text).has_enough_triggers())?;
        Some(Rewrite::complete(format!("Add triggers from {}", place.origin), text))
    };
    places.iter().filter_map(add).collect()
}

/// "Covers A, B and C" as a second when-clause, where the first names other things.
fn topics_as_triggers(description: &str, wording: Wording) -> Option<Rewrite> {
    let known = open_clauses(&Description::new(description))?;
    let mut sentences = text::sentences(description);
    let (index, topics) = sentences.iter().enumerate().skip(1).find_map(|(index, sentence)| {
        let is_new = text::novelty(sentence, &known) >= LEAST_NOVELTY && !text::is_boundary(sentence);
        Some((index, coverage::coverage_as_occasions(sentence, true, wording).filter(|_| is_new)?))
    })?;
    sentences.remove(index);
    let text = inserted(&text::joined(sentences), &wording.as_addition(&topics)?);
    Some(Rewrite::complete("Turn the list of topics into triggers", text))
}

/// The actions of the opening summary as the first when-clause, where the author's own names others.
fn summary_as_triggers(skill: &Skill, description: &str) -> Option<Rewrite> {
    let measured = Description::new(description);
    let known = open_clauses(&measured)?;
    let [first, second, rest @ ..] = &text::sentences(description)[..] else { return None };
    let (request, count) = summary::as_request(skill, first)?;
    let is_worthwhile =
        count >= 2 && request.contains("the user asks to") && text::novelty(&known, first) >= LEAST_NOVELTY;
    let text = text::joined([request.as_str(), &Wording::of(skill).as_addition(second)?].iter().chain(rest));
    is_worthwhile.then(|| Rewrite::complete("Turn the summary into triggers", text))
}

/// The body's summary as a request, where the when-clause names only the skill's slash command.
fn beside_command(skill: &Skill, description: &str) -> Option<Rewrite> {
    sole_trigger(skill, &Description::new(description))?;
    let (request, _) = summary::as_request(skill, &material::summary(skill)?)?;
    let text = inserted(description, &Wording::of(skill).as_addition(&request)?);
    Some(Rewrite::complete("Add a trigger from the body's opening sentence", text))
}

/// The text of the when-clauses, if they name too few triggers and the author has not ruled out others.
fn open_clauses(measured: &Description) -> Option<String> {
    let clauses: Vec<_> = measured.when_clauses.iter().map(|clause| &measured.text[clause.span]).collect();
    let clauses = clauses.join(" ");
    (!measured.has_enough_triggers() && !prose::has_any(&clauses, &["only", "explicitly", "exclusively"]))
        .then_some(clauses)
}

/// The description with one of its own sentences turned into the when-clause.
fn restatements(skill: &Skill, description: &str) -> Vec<Rewrite> {
    let (sentences, wording) = (text::sentences(description), Wording::of(skill));
    let replacing = |range: Range<usize>, new: &str| {
        text::joined(sentences[..range.start].iter().chain([&new]).chain(&sentences[range.end..]))
    };
    let start = summary_index(&sentences);
    let Some(first) = sentences.get(start) else { return Vec::new() };
    let mut rewrites = Vec::new();
    rewrites.extend(
        summary::bare_request(first, wording)
            .map(|request| Rewrite::complete("Add a when-clause from the summary", inserted(description, &request))),
    );
    if let Some((request, _)) = summary::as_request(skill, first) {
        let merged = sentences.get(start + 1).and_then(|next| coverage::with_coverage(&request, next));
        let merged = merged.map(|merged| replacing(start..start + 2, &merged));
        rewrites
            .extend(merged.map(|text| Rewrite::complete("Turn the summary and its topics into a when-clause", text)));
        rewrites.push(Rewrite::complete("Turn the summary into a when-clause", replacing(start..start + 1, &request)));
    } else if !summary::stands_alone(first)
        && !first.starts_with("Use ")
        && let Some(job) = sentences.get(start + 1).and_then(|next| summary::job_after_label(next, wording))
    {
        rewrites.push(Rewrite::complete(
            "Turn the second sentence into a when-clause",
            replacing(start + 1..start + 2, &job),
        ));
    }
    let claims = || sentences.iter().enumerate().filter(|(_, sentence)| !text::is_boundary(sentence));
    rewrites.extend(claims().find_map(|(index, sentence)| {
        // Later on, "Templates for scaling" is one feature, and not what the skill is for.
        let is_about_skill = index <= start || sentence.starts_with("For ");
        let purpose = nouns::purpose_as_occasions(sentence, wording).filter(|_| is_about_skill)?;
        Some(Rewrite::complete("Turn the purpose into a when-clause", replacing(index..index + 1, &purpose)))
    }));
    rewrites.extend(claims().find_map(|(index, sentence)| {
        let text = replacing(index..index + 1, &coverage::coverage_as_occasions(sentence, index > 0, wording)?);
        Some(Rewrite::complete("Turn the list of topics into a when-clause", text))
    }));
    rewrites
}

/// A short label, such as "Beta.", may stand before the summary.
fn summary_index(sentences: &[&str]) -> usize {
    let is_label = |sentence: &str| prose::words(sentence).nth(3).is_none() && !summary::stands_alone(sentence);
    usize::from(
        matches!(sentences, [first, second, ..] if is_label(first) && !Description::new(second).has_negative_scope),
    )
}

/// A sentence of the first few triggers that say something new, with fewer of them if it would not fit.
fn trigger_sentence(
    description: &str,
    place: &Occasions,
    known: &str,
    wanted: usize,
    wording: Wording,
) -> Option<String> {
    let usable = place.triggers.iter().filter(|trigger| !(wording.is_manual && trigger.is_speech()));

    let (mut chosen, mut said): (Vec<Trigger>, _) = (Vec::new(), known.to_owned());
    for trigger in usable {
        let is_new = trigger.novelty(known) >= LEAST_NOVELTY && text::novelty(&trigger.text, &said) >= 0.3;
        if chosen.len() < wanted && is_new {
            chosen.push(trigger.clone());
            match fits(description, &triggers::sentence(&chosen, wording)) {
                true => said = format!("{said} {}", trigger.text),
                false => drop(chosen.pop()),
            }
        }
    }
    // A lone item would make the skill seem narrower than it is, unless it follows others.
    (chosen.len() >= 2 || !known.is_empty() && chosen.iter().any(|trigger| !trigger.may_be_precondition()))
        .then(|| triggers::sentence(&chosen, wording))
}

/// Whether a sentence can be added without crossing the next length limit.
fn fits(description: &str, sentence: &str) -> bool {
    let length = text::length(&text::closed(description));
    length + 1 + text::length(sentence) <= if length <= LONG_LENGTH { LONG_LENGTH } else { MAX_LENGTH }
}

/// A new when-clause goes after the last one, or else before the first "not for".
fn inserted(description: &str, sentence: &str) -> String {
    let mut sentences = text::sentences(description);
    let after_clause = sentences.iter().rposition(|sentence| Description::new(sentence).is_directive());
    let before_boundary = || {
        (summary_index(&sentences)..sentences.len().saturating_sub(1))
            .find(|index| text::is_boundary(sentences[index + 1]))
    };
    let index = after_clause.or_else(before_boundary).map_or(sentences.len(), |index| index + 1);
    sentences.insert(index, sentence);
    text::joined(sentences)
}
