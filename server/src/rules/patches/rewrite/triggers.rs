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

    /// "The oven is hot" may be something to check first, and no occasion of its own.
    pub fn may_be_precondition(&self) -> bool {
        self.kind == Kind::Clause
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
}

fn classified<'a>(item: &'a str, mask: &str, lead_in: &str) -> Option<(Kind, &'a str)> {
    let introduced_by = |endings: &[&str]| endings.iter().any(|ending| lead_in.ends_with(ending));
    if item.starts_with(['"', '“', '\'']) {
        return mask.bytes().all(|byte| byte == b'Q').then_some((Kind::User("says"), item));
    }
    if let Some(rest) = after_any(item, &["you need to", "you want to", "need to"]) {
        // Beside "the user", "you" is the model.
        return (!prose::has_any(rest, &["the user"])).then_some((Kind::User("needs to"), rest));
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
    let mut triggers: Vec<_> = triggers.iter().collect();
    triggers.sort_by_key(|trigger| !matches!(trigger.kind, Kind::User(_)));
    // Between two lists, the lead is said again to show where the second starts.
    let is_pair_of_lists = triggers.len() == 2 && triggers.iter().any(|trigger| trigger.text.contains(", "));
    let is_uniform = triggers.iter().all(|trigger| trigger.kind == triggers[0].kind) && !is_pair_of_lists;
    let mut previous = None;
    let items = triggers.iter().map(|trigger| {
        let previous = previous.replace(trigger.kind);
        let when = if previous.is_some() { "when " } else { "" };
        let lead = match (previous, trigger.kind) {
            (Some(_), _) if is_uniform => String::new(),
            (Some(Kind::User(_)), Kind::User(lead))
                if triggers.iter().all(|other| matches!(other.kind, Kind::User(_))) =>
            {
                format!("{lead} ")
            }
            (_, Kind::User(lead)) => format!("{when}the user {lead} "),
            (_, Kind::Topic) => format!("{when}the task involves "),
            _ => when.to_owned(),
        };
        lead + &trigger.text
    });
    let opens_with_activity = triggers.first().is_some_and(|trigger| trigger.is_activity());
    let opening = if opens_with_activity { wording.during() } else { wording.opening() };
    text::closed(&format!("{opening} {}", listed(&items.collect::<Vec<_>>())))
}

/// The last comma, or semicolons, keep items apart that have an "or" or commas of their own.
fn listed(items: &[String]) -> String {
    let separator =
        if items.len() > 2 && items.iter().any(|item| text::comma_parts(item).len() > 1) { "; " } else { ", " };
    let needs_comma = items.len() > 2 || items.iter().any(|item| item.contains(" or ") || item.contains(','));
    match items.split_last() {
        Some((last, rest)) if needs_comma && !rest.is_empty() => {
            format!("{}{separator}or {last}", rest.join(separator))
        }
        _ => items.join(" or "),
    }
}
