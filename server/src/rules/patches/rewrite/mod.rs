//! New descriptions, built from the author's own words. `docs/rewrites.md` gives the method and its accuracy.

mod actions;
mod boundary;
mod compose;
mod coverage;
mod directive;
mod material;
mod nouns;
mod person;
mod ranking;
mod shorten;
mod summary;
#[cfg(test)]
mod tests;
mod text;
mod tighten;
mod triggers;
mod verbs;
mod wording;

pub(in crate::rules) use self::boundary::rivals;
use self::wording::Wording;
use crate::rules::engine::{Fix, FixLevel};
use crate::skill::Skill;
use crate::skill::description::{Description, MAX_LENGTH, WANTED_TRIGGERS};
use crate::skill::placeholders::todo;
use crate::syntax::yaml;
use crate::vocabulary::{self, Collision, SplitText};

/// Far past any limit, a description is a pasted document that only its author can reword.
const LONGEST_REWRITTEN: usize = 8 * MAX_LENGTH;

/// A one-line description. It is a template when it holds a placeholder.
pub(in crate::rules) struct Rewrite {
    pub text: String,
    pub level: FixLevel,
    /// Tells this alternative from the others.
    pub title: String,
}

/// Up to three rewrites that mend a finding, best first, or else a template.
pub(in crate::rules) fn fixes(skill: &Skill, is_mended: impl Fn(&Description) -> bool) -> Vec<Fix> {
    let written = written(skill);
    let measured = Description::new(&written);
    let mut candidates = if measured.is_vague() { replacements(skill, &written) } else { Vec::new() };
    candidates.extend(improvements(skill, &written));
    let rewrites = ranking::best(skill, candidates, &is_mended);
    as_fixes(skill, or_else(rewrites, || template(skill, &written, is_mended)))
}

/// Descriptions drafted from the body alone, for a skill whose own is missing or cannot be trusted.
pub(in crate::rules) fn drafts(skill: &Skill) -> Vec<Rewrite> {
    let written = written(skill);
    let is_stuffed = |text: &str| vocabulary::stuffing(&SplitText::new(text)).is_some();
    // A stuffed description is still this skill's own, so its boundary holds.
    let mut kept = if is_stuffed(&written) { text::sentences(&written) } else { Vec::new() };
    kept.retain(|sentence| text::is_boundary(sentence) && !is_stuffed(sentence));
    let mut drafts = from_body(skill, &text::joined(kept));
    drafts.retain(|draft| {
        let matches_body =
            vocabulary::mismatch(skill.name(), &SplitText::new(&draft.text), &skill.text()[skill.source.body])
                .is_none();
        matches_body && draft.text != written && text::length(&draft.text) <= MAX_LENGTH
    });
    or_else(ranking::best_drafts(drafts), || {
        let what = todo(&format!("what the {} does, and when to use it", Wording::of(skill).noun));
        Rewrite::template("Start a description to fill in", &written, &what)
    })
}

/// The description within a number of characters.
pub(in crate::rules) fn shortened(skill: &Skill, limit: usize) -> Vec<Rewrite> {
    let written = written(skill);
    let shorten = if limit < MAX_LENGTH { shorten::gently } else { shorten::firmly };
    let mut candidates = improvements(skill, &written);
    if let Some(shorter) = (written.len() <= LONGEST_REWRITTEN).then(|| shorten(&written, limit)).flatten() {
        let mended = improvements(skill, &shorter.text).into_iter().filter(|rewrite| rewrite.text != shorter.text);
        candidates.extend(mended.take(1).map(|rewrite| {
            Rewrite::complete(format!("{}, and {}", shorter.title, text::uncapitalised(&rewrite.title)), rewrite.text)
        }));
        candidates.insert(0, shorter);
    }
    or_else(ranking::best(skill, candidates, |new| new.length <= limit), || {
        let what = todo(&format!("shorten this to {limit} characters, keeping the triggers that matter most"));
        Rewrite::template("Mark the description to shorten", &written, &what)
    })
}

/// The description with a "not for" clause that names the siblings it collides with.
pub(in crate::rules) fn with_boundary(skill: &Skill, collisions: &[Collision]) -> Vec<Rewrite> {
    let written = written(skill);
    let candidates =
        if vocabulary::is_english(&written) { boundary::candidates(skill, &written, collisions) } else { Vec::new() };
    let mut rewrites = ranking::best(skill, candidates, |new| new.length <= MAX_LENGTH);
    rewrites.push(boundary::template(skill, &written, collisions));
    rewrites
}

pub(in crate::rules) fn as_fixes(skill: &Skill, rewrites: Vec<Rewrite>) -> Vec<Fix> {
    let fix = |Rewrite { text, level, title }| {
        // Where a placeholder would itself break a length limit, it goes in a comment above the description.
        let is_costly = || text::length(&text) > MAX_LENGTH || ranking::loses_points(skill, &text);
        let note = text.rsplit_once("[TODO: ").and_then(|(_, note)| note.split(']').next());
        match skill.entry("description").zip(note).filter(|_| level == FixLevel::Template && is_costly()) {
            Some((entry, note)) => super::note_in_frontmatter(skill, entry.lines.start, &title, note),
            None => Fix::new(level, title, [skill.source.set_text("description", &text)]),
        }
    };
    rewrites.into_iter().map(fix).collect()
}

impl Rewrite {
    fn complete(title: impl Into<String>, text: String) -> Self {
        let level = if Description::new(&text).has_placeholder { FixLevel::Template } else { FixLevel::Unsafe };
        Self { text, level, title: title.into() }
    }

    /// The author's text, and a sentence with a placeholder unless one is there already.
    fn template(title: &str, written: &str, sentence: &str) -> Self {
        let text = match () {
            () if written.is_empty() => sentence.to_owned(),
            () if Description::new(written).has_placeholder => written.to_owned(),
            () => format!("{} {sentence}", text::closed(written)),
        };
        Self { text, level: FixLevel::Template, title: title.to_owned() }
    }
}

fn written(skill: &Skill) -> String {
    yaml::one_line(skill.source.frontmatter.text("description").unwrap_or_default())
}

fn or_else(rewrites: Vec<Rewrite>, template: impl FnOnce() -> Rewrite) -> Vec<Rewrite> {
    if rewrites.is_empty() { vec![template()] } else { rewrites }
}

fn improvements(skill: &Skill, written: &str) -> Vec<Rewrite> {
    let is_workable = written.len() <= LONGEST_REWRITTEN && vocabulary::is_english(written);
    if is_workable { compose::candidates(skill, written) } else { Vec::new() }
}

/// For a vague description: the body's summary, with any trigger or boundary that the author did write.
fn replacements(skill: &Skill, written: &str) -> Vec<Rewrite> {
    let mut kept = text::sentences(written);
    kept.retain(|sentence| text::is_boundary(sentence) || Description::new(sentence).trigger_count > 0);
    if skill.body.is_english { from_body(skill, &text::joined(kept)) } else { Vec::new() }
}

fn from_body(skill: &Skill, kept: &str) -> Vec<Rewrite> {
    let summary = material::summary(skill);
    let plain = text::joined([summary.as_deref().unwrap_or_default(), kept]);
    let mut drafts = if skill.body.is_english { improvements(skill, &plain) } else { Vec::new() };
    drafts.retain(|draft| draft.text != plain);
    for draft in &mut drafts {
        draft.title = format!("Draft from the body: {}", text::uncapitalised(&draft.title));
    }
    // "A thin wrapper around the script" opens a body well, but is no description until the author adds to it.
    let says_job = |summary: &String| {
        summary::stands_alone(summary)
            || skill.is_subagent()
            || !vocabulary::is_english(summary)
            || Description::new(summary).is_directive()
    };
    drafts.extend(summary.map(|summary| match says_job(&summary) {
        true => Rewrite::complete("Draft from the body's opening sentence", plain),
        false => Rewrite::template(
            "Start from the body's opening sentence",
            &plain,
            &triggers_to_fill_in(Wording::of(skill)),
        ),
    }));
    drafts
}

/// Asks for the first thing that the description lacks and the finding is about.
fn template(skill: &Skill, written: &str, is_mended: impl Fn(&Description) -> bool) -> Rewrite {
    let (measured, wording) = (Description::new(written), Wording::of(skill));
    let mut impersonal = Description::new(written);
    impersonal.first_person.clear();
    if is_mended(&impersonal) {
        return Rewrite::template("Mark the description to reword", written, &todo("reword this in the third person"));
    }
    if measured.empty_opening().is_some() && is_mended(&Description::new("")) {
        return Rewrite::template(
            "Mark the opening to reword",
            written,
            &todo("open with the subject, in a few words"),
        );
    }
    let sentence = triggers_to_fill_in(wording);
    let mut fuller = Description::new(written);
    fuller.trigger_count = WANTED_TRIGGERS;
    let sentence =
        wording.as_addition(&sentence).filter(|_| measured.is_directive() || is_mended(&fuller)).unwrap_or(sentence);
    Rewrite::template("Start a list of triggers to fill in", written, &sentence)
}

fn triggers_to_fill_in(wording: Wording) -> String {
    text::closed(&wording.request(&todo("three requests, in the user's words")))
}
