//! Reads a summary such as "Deploys X, rotates Y and audits Z" as a list of verbs, and puts them in another form.

use super::text::{self, DETERMINERS, PREPOSITIONS, SUBORDINATORS};
use super::verbs::{Class, Form, Verb};
use crate::syntax::{Span, prose};

/// After a word that may be a noun, these make it one: "Design patterns", "Build system".
const COMPOUND_HEADS: &[&str] = &[
    "patterns",
    "pattern",
    "guide",
    "guidelines",
    "guidance",
    "system",
    "systems",
    "checklist",
    "workflow",
    "tool",
    "tools",
    "toolkit",
    "framework",
    "strategy",
    "strategies",
    "engine",
    "skill",
    "helper",
    "assistant",
    "best",
    "reference",
    "pipeline",
    "process",
    "conventions",
    "standards",
    "rules",
    "notes",
    "management",
    "automation",
    "optimization",
    "configuration",
    "generation",
    "analysis",
    "review",
    "quality",
    "expert",
    "specialist",
    "agent",
    "builder",
    "results",
    "interface",
    "api",
    "language",
    "layer",
    "platform",
    "manager",
    "request",
    "requests",
];
/// A summary that ends in one of these tells the steps to a result: "Reads A, checks B and reports C".
const OUTCOMES: &[&str] =
    &["deliver", "generate", "report", "summarize", "send", "save", "write", "draft", "suggest", "recommend"];
const LINKS: &[&str] = &["and", "or", "then", "&", "and/or", "but"];

/// A clause that opens with a verb, and every verb that shares its subject.
pub(super) struct Actions<'a> {
    clause: &'a str,
    verbs: Vec<(Span, Verb)>,
    pub form: Form,
    /// Whether no other word may be one of the verbs.
    is_certain: bool,
}

struct Word<'a> {
    text: &'a str,
    span: Span,
    has_comma: bool,
}

impl<'a> Actions<'a> {
    /// Nothing, unless the clause surely opens with a verb.
    pub fn parse(clause: &'a str) -> Option<Self> {
        let mask = text::masked(clause);
        let words = words(&mask);
        let (verb, form) = Verb::parse(words.first()?.text)?;
        opens_with_verb(&words, verb, form).then(|| Self::after_subject(clause))?
    }

    /// The same where the first word is known to be a verb. Nothing, if a later word may or may not be one.
    pub fn after_subject(clause: &'a str) -> Option<Self> {
        let mask = text::masked(clause);
        let words = words(&mask);
        let (verb, form) = Verb::parse(words.first()?.text)?;
        let mut verbs = vec![(words[0].span, verb)];
        let (mut last_verb, mut in_subclause, mut is_certain) = (0, false, true);
        for (index, word) in words.iter().enumerate().skip(1) {
            let is_infinitive = word.text == "to"
                && form == Form::Base
                && words.get(index + 1).is_some_and(|next| Verb::in_form(next.text, Form::Base).is_some());
            in_subclause |= SUBORDINATORS.contains(&word.text) || is_infinitive;
            let previous = &words[index - 1];
            let follows_adverb = index > 1 && previous.text.ends_with("ly") && is_linked(&words[index - 2]);
            if !(is_linked(previous) || follows_adverb) || !word.text.starts_with(char::is_lowercase) {
                continue;
            }
            let follows_verb = previous.text == "then"
                || words[last_verb + 1..index].iter().all(|between| LINKS.contains(&between.text));
            let next = words.get(index + 1).filter(|_| !word.has_comma).map(|next| next.text);
            match reading(word.text, next, form, follows_verb) {
                Reading::Other => {}
                Reading::Unclear if previous.has_comma && is_in_noun_list(&words[index..], form) => {}
                Reading::Verb(verb) if !in_subclause => {
                    verbs.push((word.span, verb));
                    last_verb = index;
                }
                // Left as it stands, a bare verb fits after "to" whichever way it is read.
                _ if form != Form::Third => is_certain = false,
                _ => return None,
            }
        }
        Some(Self { clause, verbs, form, is_certain })
    }

    pub fn count(&self) -> usize {
        self.verbs.len()
    }

    /// Whether a user might ask for the first of them.
    pub fn is_request(&self) -> bool {
        let (_, verb) = self.verbs[0];
        // "Enables X" says what a skill makes possible, but "Enable X" is a job.
        verb.class != Class::Manner
            || self.form == Form::Base
                && ["enable", "read", "get", "make", "produce", "handle", "show", "perform"].contains(&verb.base)
    }

    /// Whether the first is something done for the user, though seldom asked for in that word: "guides", "performs".
    pub fn is_service(&self) -> bool {
        const SERVICES: &[&str] = &[
            "give",
            "guide",
            "walk",
            "perform",
            "produce",
            "read",
            "get",
            "handle",
            "show",
            "make",
            "take",
            "understand",
        ];
        !self.is_request() && self.form != Form::Gerund && SERVICES.contains(&self.verbs[0].1.base)
    }

    /// Whether the clause is a means to an end, or addresses its reader: "Upload a photo to identify a bird",
    /// "Join the league", "Act as a chef". The user asks for none of these.
    pub fn is_instruction(&self) -> bool {
        const ADDRESSED: &[&str] = &["stop", "enable", "join", "register", "compete", "participate", "earn", "unlock"];
        const MEANS: &[&str] = &["upload", "send", "connect", "install", "load", "enter", "select", "choose", "pick"];
        let (span, verb) = self.verbs[0];
        let has_end = || {
            words(self.clause)
                .windows(2)
                .any(|pair| pair[0].text == "to" && Verb::in_form(pair[1].text, Form::Base).is_some())
        };
        ADDRESSED.contains(&verb.base)
            || self.clause[span.end..].starts_with(" as ")
            || MEANS.contains(&verb.base) && has_end()
    }

    /// Whether the verbs tell how the skill goes about its job, as in "routes X, triggers Y and returns Z".
    pub fn is_procedure(&self) -> bool {
        self.verbs[1..].iter().any(|(_, verb)| verb.class == Class::Manner)
    }

    /// The clause with its verbs in another form, starting in lower case.
    pub fn inflected(&self, form: Form) -> Option<String> {
        let inflect =
            |clause: String, (span, verb): &(Span, Verb)| text::replaced(&clause, *span, &verb.inflected(form));
        (self.is_certain || form == self.form).then(|| self.verbs.iter().rev().fold(self.clause.to_owned(), inflect))
    }

    /// "deploy X, rotate Y or audit Z". Steps of one job keep their "and".
    pub fn as_choices(&self) -> Option<String> {
        let (last, last_verb) = *self.verbs.last()?;
        let is_one_job = prose::has_any(self.clause, &["it", "them", "its", "their", "then", "result", "results"])
            || self.is_procedure()
            || self.form == Form::Third && OUTCOMES.contains(&last_verb.base)
            || self.verbs[1..]
                .iter()
                .any(|(span, _)| text::after_any(self.clause[span.end..].trim_start(), &["the"]).is_some());
        let before_last = &self.clause[..last.start];
        // In "weigh A, sift B, swap C, and knead D", the last verb that is known does not end the list.
        let goes_on = before_last.ends_with(", ") && self.clause[last.end..].contains(" and ");
        match before_last.strip_suffix(" and ").or(before_last.strip_suffix(" ").filter(|lead| lead.ends_with(','))) {
            Some(lead) if self.is_certain && self.count() >= 3 && !is_one_job && !goes_on => {
                let clause = format!("{lead} or {}", &self.clause[last.start..]);
                Actions::after_subject(&clause)?.inflected(Form::Base)
            }
            _ => self.inflected(Form::Base),
        }
    }
}

fn words(mask: &str) -> Vec<Word<'_>> {
    let word = |written| {
        let text = str::trim_end_matches(written, [',', '.', ';', ':']);
        Word { text, span: Span::of(text, mask), has_comma: text.len() < str::len(written) }
    };
    mask.split_whitespace().map(word).collect()
}

/// Whether a likely noun opens the end of a list whose last item is no verb: "style issues and typos".
fn is_in_noun_list(rest: &[Word], form: Form) -> bool {
    let last_item = rest.windows(2).take(4).find(|pair| LINKS.contains(&pair[0].text)).map(|pair| pair[1].text);
    Verb::in_form(rest[0].text, form).is_some_and(|verb| verb.class == Class::MostlyNoun)
        && last_item.is_some_and(|word| Verb::parse(word).is_none())
}

fn is_linked(previous: &Word) -> bool {
    previous.has_comma || LINKS.contains(&previous.text)
}

fn opens_with_verb(words: &[Word], verb: Verb, form: Form) -> bool {
    let Some(next) = words.get(1).filter(|next| !["is", "are", "was", "were", "has", "have"].contains(&next.text))
    else {
        return false;
    };
    if words[0].has_comma || LINKS.contains(&next.text) {
        let second = words[1..].iter().find(|word| !LINKS.contains(&word.text));
        let second = second.and_then(|word| Verb::in_form(word.text, form));
        return second.is_some_and(|second| verb.class != Class::MostlyNoun || second.class != Class::MostlyNoun);
    }
    let is_title =
        next.text.starts_with(char::is_uppercase) && ["ing", "tion", "ment"].iter().any(|end| next.text.ends_with(end));
    let names_itself = !DETERMINERS.contains(&next.text)
        && words
            .windows(2)
            .take(8)
            .any(|pair| ["prompt", "skill", "tool", "agent"].contains(&pair[0].text) && pair[1].text == "that");
    let is_compound = prose::is_one_of(next.text, COMPOUND_HEADS) || is_title || names_itself;
    let has_object =
        !PREPOSITIONS.contains(&next.text) && !["where", "that", "which", "when"].contains(&next.text) && !is_compound;
    let is_adjective =
        ["able", "ible", "ive", "ful", "ent", "ust", "al", "ic"].iter().any(|end| next.text.ends_with(end));
    match (verb.class, form) {
        (_, Form::Gerund) => !is_compound,
        (Class::Verb, _) => !["skill", "helper", "assistant", "toolkit"].contains(&next.text),
        (_, Form::Third) => has_object || verb.class == Class::Manner && next.text != "for" && next.text != "of",
        (Class::AlsoNoun | Class::Manner, _) => has_object,
        (Class::MostlyNoun, _) => {
            DETERMINERS.contains(&next.text)
                || has_object && (is_adjective || next.text.starts_with(char::is_uppercase))
        }
    }
}

enum Reading {
    Verb(Verb),
    Other,
    Unclear,
}

/// What a word after a comma or an "and" is.
fn reading(word: &str, next: Option<&str>, form: Form, follows_verb: bool) -> Reading {
    let has_determiner = next.is_some_and(|next| DETERMINERS.contains(&next) || ["up", "out", "down"].contains(&next));
    let ends_phrase = next.is_none_or(|next| {
        [PREPOSITIONS, LINKS, SUBORDINATORS].iter().any(|list| list.contains(&next)) || next.starts_with("PP")
    });
    let Some(verb) = Verb::in_form(word, form) else {
        let looks_third = word.ends_with('s') && !["ss", "us", "is", "ics", "'s"].iter().any(|end| word.ends_with(end));
        let is_plain = crate::vocabulary::is_distinctive(word) && !word.ends_with("ly");
        let may_be_verb = match form {
            Form::Third => looks_third && !ends_phrase,
            Form::Base => has_determiner && !word.ends_with("ing"),
            Form::Gerund => word.ends_with("ing") && has_determiner,
        };
        return if is_plain && (may_be_verb || follows_verb) { Reading::Unclear } else { Reading::Other };
    };
    let before_participle = next.is_some_and(|next| next.ends_with("ed") || next.ends_with("ing"));
    match form {
        _ if follows_verb || has_determiner => Reading::Verb(verb),
        Form::Gerund => Reading::Unclear,
        _ if verb.class == Class::Verb && !ends_phrase => Reading::Verb(verb),
        _ if verb.class == Class::Verb || verb.class == Class::Manner && ends_phrase => Reading::Unclear,
        _ if ends_phrase
            && next.is_some_and(|next| {
                ["for", "to", "on", "whether", "what", "how", "against", "with"].contains(&next)
            }) =>
        {
            Reading::Unclear
        }
        _ if ends_phrase => Reading::Other,
        // A plural noun seldom stands before another noun, as a singular one does in "test plans".
        Form::Third if !before_participle => Reading::Verb(verb),
        Form::Base if verb.class == Class::AlsoNoun && next.is_some_and(|next| !COMPOUND_HEADS.contains(&next)) => {
            Reading::Verb(verb)
        }
        _ => Reading::Unclear,
    }
}
