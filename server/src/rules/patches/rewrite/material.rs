//! What the rest of the file says about the skill's job and its occasions.

use pulldown_cmark::{Event, Parser};

use super::triggers::Trigger;
use super::wording::Wording;
use super::{directive, summary, text};
use crate::skill::Skill;
use crate::skill::body::sections::opening_paragraph;
use crate::skill::description::Description;
use crate::syntax::markdown::{BlockKind, Heading};
use crate::syntax::{Span, prose, secrets, yaml};
use crate::vocabulary;

const LONGEST_SENTENCE: usize = 300;
const MOST_BLOCKS: usize = 24;
/// How much of the body shows whether a word is a name.
const CASE_SAMPLE: usize = 20_000;
const WHEN_TITLES: &[&str] = &[
    "when to use",
    "when to apply",
    "when to activate",
    "when to invoke",
    "when to trigger",
    "when to load",
    "when to run",
    "use when",
    "use this skill when",
    "use this when",
    "when this skill applies",
    "when this applies",
    "when this skill activates",
    "trigger phrases",
    "trigger conditions",
    "activation triggers",
    "triggers",
    "use cases",
];
/// "You are" in other languages gives the model a role, which cannot be reworded.
const PERSONAS: &[&str] =
    &["Eres ", "Du bist ", "Tu es ", "Vous êtes ", "Você é ", "Sei un", "你是", "あなたは", "당신은"];
const NEGATIONS: &[&str] = &["not", "don't", "don’t", "never", "skip", "avoid", "instead", "unless"];

/// One place in the file that names occasions.
pub(super) struct Occasions {
    /// As a fix's title names it.
    pub origin: &'static str,
    /// Whole when-clauses, in the directive form.
    pub sentences: Vec<String>,
    pub triggers: Vec<Trigger>,
}

/// The places that name occasions, most deliberate first.
pub(super) fn occasions(skill: &Skill) -> Vec<Occasions> {
    let wording = Wording::of(skill);
    let opening = opening_paragraph(&skill.source).and_then(|paragraph| plain(&skill.text()[paragraph]));
    let sentences = when_sentences(&opening.unwrap_or_default(), wording);
    let opening = Occasions { origin: "the opening paragraph", sentences, triggers: Vec::new() };
    let places = [from_key(skill), from_section(skill), from_trigger_list(skill), Some(opening)];
    places.into_iter().flatten().filter(|place| !place.sentences.is_empty() || !place.triggers.is_empty()).collect()
}

/// The sentence that opens the body or its overview, if it says what the skill does.
pub(super) fn summary(skill: &Skill) -> Option<String> {
    let is_overview = |heading: &&Heading| {
        prose::is_one_of(
            &title(skill, heading),
            &["overview", "purpose", "summary", "about", "goal", "what it does", "what this skill does"],
        )
    };
    let overview = skill.markdown().headings.iter().take(4).find(is_overview);
    let overview = overview.and_then(|heading| skill.markdown().blocks_in(heading.content).first());
    let overview = overview.filter(|block| block.kind == BlockKind::Paragraph).map(|block| block.span);
    opening_paragraph(&skill.source).into_iter().chain(overview).find_map(|paragraph| {
        let paragraph = plain(&skill.text()[paragraph])?;
        let first = *text::sentences(&paragraph).first()?;
        let is_label = text::first_break(first)
            .is_some_and(|mark| first[mark].starts_with(':') && !first[..mark.start].contains(' '));
        (text::length(first) <= LONGEST_SENTENCE && !first.ends_with([':', '?', '：']) && !is_label).then_some(())?;
        let summary = match () {
            () if PERSONAS.iter().any(|opening| first.starts_with(opening)) => return None,
            () if !vocabulary::is_english(first) => first.to_owned(),
            () if text::after_any(first, &["use"]).is_some() => directive::directive(first, Wording::of(skill))?,
            () => summary::as_summary(&super::person::third_person(first, Wording::of(skill))?)?,
        };
        (!Description::new(&summary).is_vague()).then_some(summary)
    })
}

fn from_key(skill: &Skill) -> Option<Occasions> {
    let written = skill.source.frontmatter.text("when_to_use").filter(|written| is_usable(written)).unwrap_or_default();
    let line = yaml::one_line(written);
    let mut items =
        if written.trim_start().starts_with("- ") { written.lines().collect() } else { text::sentences(&line) };
    items.extend(listed_under(skill, "when_to_use"));
    let triggers =
        items.iter().take(MOST_BLOCKS).filter_map(|item| trigger(skill, item.trim().trim_start_matches("- "), ""));
    Some(Occasions {
        origin: "`when_to_use`",
        sentences: when_sentences(&line, Wording::of(skill)),
        triggers: triggers.collect(),
    })
}

/// No agent reads a `triggers` key, though its author meant one to.
fn from_trigger_list(skill: &Skill) -> Option<Occasions> {
    let phrases = listed_under(skill, "triggers").filter(|phrase| !phrase.contains(['/', '"', '*', '|', '\\']));
    let triggers: Vec<_> =
        phrases.filter_map(|phrase| Trigger::parse(&format!("user mentions \"{phrase}\""), "")).collect();
    (!triggers.is_empty()).then_some(Occasions { origin: "`triggers`", sentences: Vec::new(), triggers })
}

fn listed_under<'a>(skill: &'a Skill, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let items = skill.entry(key).and_then(|entry| entry.value.as_sequence()).into_iter().flatten().take(MOST_BLOCKS);
    items.filter_map(|item| item.as_str()).filter(|item| is_usable(item) && !item.contains('\n'))
}

fn from_section(skill: &Skill) -> Option<Occasions> {
    let markdown = skill.markdown();
    let (index, heading) = markdown.headings.iter().enumerate().find(|(index, heading)| {
        let title = title(skill, heading);
        // "When to use a cache", or "Triggers" far down, is about the skill's subject and not about the skill.
        let is_about_skill = |rest: &str| {
            ["", "it", "this", "this skill", "the skill", "this agent", "this workflow", "this command"].contains(&rest)
                || prose::slug(rest) == skill.name()
        };
        text::after_any(&title, WHEN_TITLES).is_some_and(is_about_skill)
            && heading.level <= 2 + u8::from(*index < 3)
            && (title.contains("when") || *index < 4)
    })?;
    let end = markdown.headings.get(index + 1).map_or(heading.content.end, |next| next.span.start);
    let mut place = Occasions { origin: "the “When to use” section", sentences: Vec::new(), triggers: Vec::new() };
    let mut lead_in = String::new();
    for block in markdown.blocks_in(Span::new(heading.content.start, end)).iter().take(MOST_BLOCKS) {
        let written = &skill.text()[block.span];
        let Some(line) = plain(written).filter(|_| block.is_text()) else { continue };
        if !block.is_item() {
            place.sentences.extend(when_sentences(&line, Wording::of(skill)));
            lead_in = text::sentences(&line).last().map_or(String::new(), |last| last.to_lowercase());
            // A list of things to confirm first is no list of occasions.
            let is_checklist = lead_in.ends_with(':')
                && prose::has_any(&lead_in, &["confirm", "check", "verify", "ensure", "all of", "both", "all"]);
            if is_checklist || prose::has_any(&lead_in, NEGATIONS) || !place.triggers.is_empty() {
                break;
            }
        } else if skill.source.line_at(block.span.start).indent() < 2 && !line.starts_with(['❌', '✗']) {
            let item = line.trim_start_matches(['✅', '✓', ' ']);
            place.triggers.extend(phrases_or_whole(item).into_iter().filter_map(|item| trigger(skill, item, &lead_in)));
        }
    }
    Some(place)
}

/// One item may hold several quoted phrases and nothing else.
fn phrases_or_whole(item: &str) -> Vec<&str> {
    let is_all_quoted = prose::words(&text::masked(item)).all(|word| word == "or" || word.starts_with("QQ"));
    let phrases = prose::quotations(item).into_iter().map(|phrase| &item[phrase]);
    if is_all_quoted { phrases.filter(|phrase| !phrase.ends_with(",\"")).collect() } else { vec![item] }
}

/// Headings such as "Scaling a recipe", where there are enough of them that are about the description's subject.
pub(super) fn from_headings(skill: &Skill, description: &str) -> Option<Occasions> {
    let headings = skill.markdown().headings.iter().filter(|heading| heading.level == 2).take(MOST_BLOCKS);
    let titles = headings.filter_map(|heading| plain(&skill.text()[heading.title]));
    let jobs = titles.filter(|title| super::actions::Actions::parse(title).is_some_and(|actions| actions.is_request()));
    let triggers: Vec<_> = jobs
        .filter_map(|title| trigger(skill, &title, ""))
        .filter(|trigger| trigger.is_activity() && trigger.novelty(description) < 1.0)
        .collect();
    (triggers.len() >= 3).then_some(Occasions { origin: "the headings", sentences: Vec::new(), triggers })
}

fn when_sentences(paragraph: &str, wording: Wording) -> Vec<String> {
    let is_whole = |sentence: &&str| {
        text::length(sentence) <= LONGEST_SENTENCE
            && !sentence.ends_with(':')
            && !prose::has_any(sentence, &["below", "above", "following", "these", "your"])
    };
    let sentences = text::sentences(paragraph).into_iter().take(MOST_BLOCKS).filter(is_whole);
    let directives = sentences.filter_map(|sentence| directive::directive(sentence, wording));
    let is_sound =
        |sentence: &String| sentence.starts_with("Use this ") && Description::new(sentence).first_person.is_empty();
    let claims_automatic_use = |sentence: &String| {
        prose::has_any(sentence, &["whenever", "automatically", "proactively", "mentions", "even if"])
    };
    directives
        .filter(is_sound)
        .filter(|sentence| !(wording.is_manual && claims_automatic_use(sentence)))
        .map(|sentence| text::closed(&sentence))
        .collect()
}

/// An item without its explanation: what follows a dash or a colon, or closes it in brackets.
fn trigger(skill: &Skill, item: &str, lead_in: &str) -> Option<Trigger> {
    let item = text::without_stop(text::first_break(item).map_or(item, |mark| &item[..mark.start]));
    let item = item
        .rsplit_once(" (")
        .filter(|(_, aside)| aside.find(')') == Some(aside.len().saturating_sub(1)))
        .map_or(item, |(main, _)| main);
    Trigger::parse(&in_running_case(skill, item), lead_in).filter(|_| item.contains(' '))
}

/// An item as it would stand inside a sentence. Names keep their capitals.
pub(super) fn in_running_case(skill: &Skill, item: &str) -> String {
    let is_ordinary = |word: &str| is_name(skill, word) == Some(false);
    let is_minor =
        |word: &str| [text::DETERMINERS, text::PREPOSITIONS, &["and", "or"]].iter().any(|list| list.contains(&word));
    let is_title_case = item.split(' ').all(|word| is_minor(word) || !word.starts_with(char::is_lowercase));
    let words = item.split(' ').take(MOST_BLOCKS * 2).enumerate().map(|(index, word)| {
        let bare = word.trim_end_matches(',');
        let is_verb = index == 0 && super::verbs::Verb::parse(bare).is_some();
        if is_verb || (index == 0 || is_title_case) && bare != "I" && is_ordinary(bare) {
            text::uncapitalised(word)
        } else {
            word.to_owned()
        }
    });
    words.collect::<Vec<_>>().join(" ")
}

/// Whether a word keeps its capital inside a sentence. Nothing, if neither this skill nor public ones show it.
pub(super) fn is_name(skill: &Skill, word: &str) -> Option<bool> {
    let (sample, lower) = (prose::after(skill.text(), 0, CASE_SAMPLE), text::uncapitalised(word));
    let count = |form: &str| {
        let in_sentence =
            |at: usize| sample[..at].strip_suffix(' ').is_some_and(|lead| lead.ends_with(char::is_lowercase));
        sample
            .match_indices(form)
            .filter(|(at, _)| {
                in_sentence(*at)
                    && prose::is_whole_word(sample, Span::sized(*at, form.len()))
                    && !skill.markdown().in_code_block(*at)
                    && !prose::line_before(sample, *at).starts_with('#')
            })
            .count()
    };
    if lower.contains(char::is_uppercase) || !vocabulary::is_distinctive(word) {
        return Some(lower.contains(char::is_uppercase));
    }
    match (count(word), count(&lower)) {
        (0, 0) => (vocabulary::is_known_in_lower_case(word) && !skill.name().starts_with(&lower)
            || has_common_ending(word))
        .then_some(false),
        // Twice is more than the item itself. A name is often in lower case too, in a command or a path.
        (capitals, lower) => Some(capitals >= lower || capitals >= 2 && capitals * 3 >= lower),
    }
}

fn has_common_ending(word: &str) -> bool {
    let endings =
        ["tion", "sion", "ment", "ing", "ed", "ive", "ous", "ical", "ial", "nal", "ual", "able", "ity", "ness"];
    word.len() > 7 && word.chars().all(char::is_alphabetic) && endings.iter().any(|ending| word.ends_with(ending))
}

fn title(skill: &Skill, heading: &Heading) -> String {
    prose::words(&skill.text()[heading.title]).collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Markdown as one line of plain text. Code keeps its backticks.
fn plain(markdown: &str) -> Option<String> {
    is_usable(markdown).then_some(())?;
    let pieces = Parser::new(markdown).map(|event| match event {
        Event::Text(text) => text.into_string(),
        Event::Code(code) => format!("`{code}`"),
        Event::SoftBreak | Event::HardBreak => " ".to_owned(),
        _ => String::new(),
    });
    Some(yaml::one_line(&pieces.collect::<String>())).filter(|line| !line.contains(['<', '>']))
}

/// Tags, substitutions, placeholders and secrets must not travel into a description.
fn is_usable(text: &str) -> bool {
    text.len() < 4_000
        && !["<", "$ARG", "${", "{{", "![", "!`"].iter().any(|mark| text.contains(mark))
        && !Description::new(text).has_placeholder
        && secrets::find(text).is_empty()
}
