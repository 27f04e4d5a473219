//! Knows a finding again after lines have moved, in another checkout and on another system.

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::{Check, Finding, Impact};
use crate::skill::{Fingerprint, Skill};
use crate::syntax::{Span, prose};

/// Of a long line, only this much on each side is a finding's context.
const CONTEXT_BYTES: usize = 100;

impl Finding {
    /// Baselines hold these, so a change to what is hashed needs a new version of their format.
    pub fn fingerprint(&self, skill: &Skill) -> Fingerprint {
        let text = skill.text();
        let is_anchored = self.span == skill.anchor() || self.span == skill.body_anchor();
        // What such a finding underlines is only a place to show it.
        let is_about_the_whole = is_anchored || matches!(self.rule.check, Check::Description(_));
        let (subject, context) = if is_about_the_whole {
            let mut quoted = self.message.split('`').skip(1).step_by(2);
            let file = quoted.find(|path| is_anchored && skill.bundle().get(path).is_some());
            (file.unwrap_or_default(), hash(&self.message.replace(|c: char| c.is_ascii_digit(), "")))
        } else {
            (&text[self.span], hash(&text[neighbourhood(skill, self.span)]))
        };
        // A finding that has come to break the skill is a new one.
        let subject = hash(&format!("{} {subject}", self.impact == Impact::Broken));
        Fingerprint { rule: self.rule.id.to_owned(), subject, context: context as u32 }
    }
}

/// For each finding, whether an accepted fingerprint stands for it. One fingerprint stands for one finding.
pub(super) fn are_accepted(skill: &Skill, findings: &[Finding], accepted: &[Fingerprint]) -> Vec<bool> {
    let (mut exact, mut alike) = (FxHashMap::<_, usize>::default(), FxHashMap::<_, usize>::default());
    for fingerprint in accepted {
        *exact.entry(fingerprint).or_default() += 1;
        *alike.entry((&*fingerprint.rule, fingerprint.subject)).or_default() += 1;
    }
    let take = |count: Option<&mut usize>| count.filter(|count| **count > 0).map(|count| *count -= 1).is_some();
    let fingerprints: Vec<_> = findings.iter().map(|finding| finding.fingerprint(skill)).collect();
    let mut take_alike = |index: usize| take(alike.get_mut(&(findings[index].rule.id, fingerprints[index].subject)));
    // Those on unchanged lines choose first, so that of several alike, the new one is the one reported.
    let unchanged: Vec<_> =
        (0..findings.len()).map(|index| take(exact.get_mut(&fingerprints[index])) && take_alike(index)).collect();
    unchanged.into_iter().enumerate().map(|(index, is_unchanged)| is_unchanged || take_alike(index)).collect()
}

fn neighbourhood(skill: &Skill, span: Span) -> Span {
    let line = skill.source.line_at(span.start);
    let offset = span.start.min(line.span.end) - line.span.start;
    let before = prose::before(line.text, offset, CONTEXT_BYTES);
    Span::sized(
        Span::of(before, skill.text()).start,
        before.len() + prose::after(line.text, offset, CONTEXT_BYTES).len(),
    )
}

/// Blind to line endings, wrapping, and the two ways in which systems store an accent.
fn hash(text: &str) -> u64 {
    let words: String = text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect();
    Sha256::digest(words).iter().take(8).fold(0, |hash, byte| hash << 8 | u64::from(*byte))
}
