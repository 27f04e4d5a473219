//! Occasions to use a skill, read from list items and written as one sentence.

use super::actions::Actions;
use super::text::{self, after_any};
use super::verbs::{Form, Verb};
use super::wording::Wording;
use crate::syntax::prose;

const LONGEST_TRIGGER: usize = 110;
const USER: &[&str] = &["the user", "a user", "user", "someone"];
/// What the user does, longest first. Triggers that share one say it once.
const LEADS: &[&str] = &[
    "wants to",
    "needs to",
    "asks to",
    "asks for",
    "asks about",
    "asks how to",
    "wants",
    "needs",
    "asks",
    "mentions",
    "says",
    "requests",
    "has",
    "is",
    "provides",
    "shares",
    "reports",
    "describes",
    "pastes",
];
const FINITE_VERBS: &[&str] = &[
    "is", "are", "has", "have", "needs", "need", "fails", "fail", "requires", "must", "contains", "involves",
    "mentions", "want", "wants", "shows",
];

#[derive(Clone)]
pub(super) struct Trigger {
    kind: Kind,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// The user does this to the text: "wants to" and "scale a recipe".
    User(&'static str),
    /// "scaling a recipe".
    Activity,
    /// "a recipe is too large".
    Clause,
    /// "oven temperatures".
    Topic,
}

impl Trigger {
    /// Reads an item that is already in running case. `lead_in` is the line that introduces its list.
    pub fn parse(item: &str, lead_in: &str) -> Option<Self> {
        let item = text::without_stop(after_any(item, &["use when", "when", "whenever", "if"]).unwrap_or(item));
        let item = item.trim_end_matches(" or").trim_end_matches(" and").trim_end_matches([',', ';']);
        let mask = text::masked(item);
        let leans_on_context = prose::has_any(
            &mask,
            &["not", "don't", "never", "this", "these", "above", "below", "skill", "i", "my", "we", "our", "etc"],
        );
        if text::length(item) > LONGEST_TRIGGER
            || item.ends_with("instead")
            || leans_on_context
            || mask.contains([':', ';', '?', '→', '—'])
            || text::sentences(item).len() != 1
        {
            return None;
        }
        let (kind, rest) = classified(item, &mask, lead_in.trim_end_matches([':', ' ']))?;
        crate::vocabulary::is_distinctive(rest).then(|| Self { kind, text: rest.to_owned() })
    }

    pub fn is_activity(&self) -> bool {
        self.kind == Kind::Activity
    }

    pub fn is_speech(&self) -> bool {
        matches!(self.kind, Kind::User("says" | "mentions"))
    }

    /// The share of its words that are new. Another verb for the same thing makes no new trigger.
    pub fn novelty(&self, known: &str) -> f32 {
        let has_verb = matches!(self.kind, Kind::Activity | Kind::User("wants to" | "needs to" | "asks to"));
        let object = self.text.split_once(' ').map(|(_, object)| object);
        text::novelty(
            object.filter(|object| has_verb && crate::vocabulary::stems(object).len() > 1).unwrap_or(&self.text),
            known,
        )
    }

    pub fn is_list(&self) -> bool {
        text::comma_parts(&self.text).len() > 1
    }
}

fn classified<'a>(item: &'a str, mask: &str, lead_in: &str) -> Option<(Kind, &'a str)> {
    let introduced_by = |endings: &[&str]| endings.iter().any(|ending| lead_in.ends_with(ending));
    if item.starts_with(['"', '“', '\'']) {
        return mask.bytes().all(|byte| byte == b'Q').then_some((Kind::User("says"), item));
    }
    if let Some(rest) = after_any(item, &["you need to", "you want to", "need to"]) {
        return Some((Kind::User("needs to"), rest));
    }
    let predicate = after_any(item, USER).or(introduced_by(&["user"]).then_some(item));
    if let Some(found) =
        predicate.and_then(|rest| LEADS.iter().find_map(|lead| Some((Kind::User(lead), after_any(rest, &[lead])?))))
    {
        return Some(found);
    }
    if introduced_by(&["wants to", "want to", "needs to", "need to", "asks to", "asked to"]) {
        return item.starts_with(char::is_lowercase).then_some((Kind::User("wants to"), item));
    }
    let activity = after_any(item, &["you are", "you're"]).unwrap_or(item);
    let has_finite_verb = prose::words(mask)
        .take_while(|word| !text::SUBORDINATORS.contains(word))
        .any(|word| FINITE_VERBS.contains(&word));
    match Actions::parse(activity) {
        Some(actions) if actions.form == Form::Gerund && (!has_finite_verb || activity != item) => {
            Some((Kind::Activity, activity))
        }
        Some(actions) if actions.form == Form::Base && !has_finite_verb && actions.is_request() => {
            Some((Kind::User("wants to"), item))
        }
        _ if has_finite_verb => after_any(item, &["a", "an", "the"]).map(|_| (Kind::Clause, item)),
        _ if Verb::parse(text::first_word(item)).is_some_and(|(verb, _)| verb.class == super::verbs::Class::Verb) => {
            None
        }
        _ => introduced_by(&[" for", " involves", " about", " with", " on"]).then_some((Kind::Topic, item)),
    }
}

/// "Use this skill whenever the user wants to A, B or C."
pub(super) fn sentence(triggers: &[Trigger], wording: Wording) -> String {
    let mut groups: Vec<(Kind, Vec<&Trigger>)> = Vec::new();
    for trigger in triggers {
        match groups.iter_mut().find(|(kind, _)| *kind == trigger.kind) {
            Some((_, group)) => group.push(trigger),
            None => groups.push((trigger.kind, vec![trigger])),
        }
    }
    groups.sort_by_key(|(kind, _)| !matches!(kind, Kind::User(_)));
    let opens_with_activity = groups.first().is_some_and(|(kind, _)| *kind == Kind::Activity);
    let mut sentence = if opens_with_activity { wording.during() } else { wording.opening() };
    for (index, (kind, group)) in groups.iter().enumerate() {
        let link = match (index, kind) {
            (0, Kind::User(lead)) => format!(" the user {lead}"),
            (0, _) => String::new(),
            (_, Kind::User(lead)) if index + 1 < groups.len() && matches!(groups[index + 1].0, Kind::User(_)) => {
                format!(", {lead}")
            }
            (_, Kind::User(lead)) => format!(", or {lead}"),
            _ => ", or when".to_owned(),
        };
        let topic = if *kind == Kind::Topic { " the task involves" } else { "" };
        sentence += &format!("{link}{topic} {}", listed(group));
    }
    text::closed(&sentence)
}

/// The last comma, or semicolons, keep items apart that have an "or" or commas of their own.
fn listed(group: &[&Trigger]) -> String {
    let items: Vec<_> = group.iter().map(|trigger| trigger.text.as_str()).collect();
    let separator = if group.iter().any(|trigger| trigger.is_list()) { "; " } else { ", " };
    match items.split_last() {
        Some((last, rest))
            if rest.len() > 1
                || !rest.is_empty() && items.iter().any(|item| item.contains(" or ") || item.contains(',')) =>
        {
            format!("{}{separator}or {last}", rest.join(separator))
        }
        _ => items.join(" or "),
    }
}
