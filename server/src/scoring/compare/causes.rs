//! Explains a moved score: the evidence that came or went, and the hunk that it came or went with.

use rustc_hash::{FxHashMap, FxHashSet};

use super::hunks::Hunk;
use super::state::State;
use crate::scoring::scorecards::{Effect, Evidence, Item, Signals};
use crate::skill::body::mentions::file_name;
use crate::skill::placeholders;
use crate::syntax::{Span, prose};
use crate::vocabulary;

/// An item has at most this many causes traced, which keeps a huge diff linear.
const MAX_CAUSES: usize = 40;

#[derive(Clone, Debug)]
pub struct Cause {
    pub evidence: Evidence,
    /// Whether the evidence is new in B. Otherwise it was in A, and its lines are A's.
    pub is_added: bool,
    /// An index into the comparison's hunks.
    pub hunk: usize,
    /// Whether the evidence lies in that hunk, or the hunk is only the likeliest one.
    pub is_in_hunk: bool,
    /// The heading above it in `SKILL.md`, or the path of another file.
    pub section: String,
}

pub(super) struct Tracer<'a> {
    states: [&'a State; 2],
    hunks: &'a [Hunk],
    lines_before: FxHashSet<&'a str>,
    /// Examples and failure handling that were cut, and not moved or reworded.
    pub removed: Vec<Evidence>,
}

impl<'a> Tracer<'a> {
    pub fn new(states: [&'a State; 2], signals: &[Signals; 2], hunks: &'a [Hunk]) -> Self {
        let mut tracer = Self { states, hunks, lines_before: FxHashSet::default(), removed: Vec::new() };
        if hunks.is_empty() {
            return tracer;
        }
        tracer.lines_before = states[0].markdown_lines();
        let (lines_after, substance_after) = (states[1].markdown_lines(), signals[1].substance());
        let kept: FxHashSet<_> = substance_after.iter().map(|evidence| &evidence.quote).collect();
        let mut removed = signals[0].substance();
        removed.retain(|evidence| {
            let Some(hunk) = tracer.holding(evidence, 0).map(|index| &hunks[index]) else { return false };
            hunk.is_cut
                && !kept.contains(&evidence.quote)
                && lines_of(evidence, hunk, 0).any(|line| !lines_after.contains(line))
        });
        // A section stands for everything in it.
        removed.sort_by_key(|evidence| {
            (evidence.file != "SKILL.md", evidence.file.clone(), evidence.line, std::cmp::Reverse(evidence.end_line))
        });
        removed.dedup_by(|inner, outer| inner.file == outer.file && inner.line <= outer.end_line);
        tracer.removed = removed;
        tracer
    }

    /// Why an item rose or fell, the most telling cause first. Evidence that was only reworded or moved is no cause.
    pub fn causes(&self, before: &Item, after: &Item, has_risen: bool) -> Vec<Cause> {
        let (came, went) = if has_risen { (Effect::Credit, Effect::Fault) } else { (Effect::Fault, Effect::Credit) };
        let added = surplus(after.evidence(), before.evidence(), came).map(|evidence| (evidence, true));
        let gone = surplus(before.evidence(), after.evidence(), went).map(|evidence| (evidence, false));
        let mut found: Vec<_> = added.chain(gone).collect();
        found.sort_by_key(|(evidence, is_added)| {
            (self.holding(evidence, usize::from(*is_added)).is_none(), evidence.line.is_none())
        });
        found.into_iter().take(MAX_CAUSES).map(|(evidence, is_added)| self.cause(evidence, is_added)).collect()
    }

    pub fn cause(&self, evidence: &Evidence, is_added: bool) -> Cause {
        let side = usize::from(is_added);
        let holding = self.holding(evidence, side);
        let hunk = holding.unwrap_or_else(|| self.likeliest(evidence, side));
        let source = &self.states[side].analysis.skill.source;
        let row =
            evidence.line.filter(|_| holding.is_some()).map_or(self.hunks[hunk].rows[side].start, |line| line - 1);
        let section = match self.hunks[hunk].file == self.states[side].analysis.skill.location().file_name() {
            true => {
                let offset = source
                    .lines_in(Span::whole(&source.text))
                    .nth(row)
                    .map_or(source.text.len(), |line| line.span.start);
                let headings = source.markdown.headings_above(offset).filter(|heading| heading.level > 1);
                headings.last().map(|heading| prose::excerpt(&source.text[heading.title])).unwrap_or_default()
            }
            false => self.hunks[hunk].file.clone(),
        };
        Cause { evidence: evidence.clone(), is_added, hunk, is_in_hunk: holding.is_some(), section }
    }

    /// Why a gain is not real, if it is not.
    pub fn inflation(&self, causes: &[Cause]) -> Option<&'static str> {
        let reasons: Vec<_> = telling(causes).map(|cause| self.flaw(cause)).collect();
        let flawed = reasons.iter().flatten().count();
        reasons.iter().flatten().next().copied().filter(|_| 2 * flawed >= reasons.len())
    }

    fn flaw(&self, cause: &Cause) -> Option<&'static str> {
        let hunk = &self.hunks[cause.hunk];
        if hunk.is_cut && !self.removed.is_empty() {
            return Some("it comes from cutting text, and examples or failure handling were cut too");
        }
        // In another language examples and failure handling go unrecognised, so only a cut of the fault itself counts.
        let cut_lines = hunk.lines[0].iter().filter(|line| !line.trim().is_empty()).count();
        let is_unread = hunk.is_cut && !self.states[0].analysis.skill.body.is_english;
        if is_unread && (!cause.is_in_hunk || cut_lines > lines_of(&cause.evidence, hunk, 0).count()) {
            return Some("it comes from cutting text that is not in English, whose worth is unmeasured");
        }
        if !cause.is_added || !cause.is_in_hunk || hunk.is_cut {
            return None;
        }
        let lines: Vec<_> = lines_of(&cause.evidence, hunk, 1).collect();
        let text = lines.join("\n");
        let is_copy = |line: &&str| self.lines_before.contains(line) && self.count_in(1, line) > self.count_in(0, line);
        match () {
            () if !placeholders::find_in(&text).is_empty() => Some("the added text is a placeholder"),
            () if !lines.is_empty() && lines.iter().all(is_copy) => {
                Some("the added text is a copy of text already there")
            }
            () if vocabulary::stems(&text).len() < 2 && !text.contains('`') => {
                Some("the added text says next to nothing")
            }
            () => None,
        }
    }

    fn count_in(&self, side: usize, line: &str) -> usize {
        let files = self.states[side].files.values();
        files.map(|bytes| memchr::memmem::find_iter(bytes, line).count()).sum()
    }

    /// The hunk that changed the evidence's own lines.
    fn holding(&self, evidence: &Evidence, side: usize) -> Option<usize> {
        let rows = evidence.line? - 1..evidence.end_line?;
        let first =
            self.hunks.partition_point(|hunk| (&hunk.file, hunk.rows[side].end) <= (&evidence.file, rows.start));
        let mut near = self.hunks[first..]
            .iter()
            .take_while(|hunk| hunk.file == evidence.file && hunk.rows[side].start < rows.end);
        Some(first + near.position(|hunk| !hunk.rows[side].is_empty())?)
    }

    /// For evidence in unchanged text: the file that it names, a hunk beside it or with its words, or the largest.
    fn likeliest(&self, evidence: &Evidence, side: usize) -> usize {
        let opening = prose::after(evidence.quote.trim_end_matches('…'), 0, 30);
        let rank = |hunk: &Hunk| {
            let name = file_name(&hunk.file);
            let is_named = name != "SKILL.md" && (evidence.quote.contains(name) || evidence.note.contains(name));
            let needle = if opening.is_empty() { file_name(&evidence.file) } else { opening };
            let is_quoted = hunk.lines.iter().flatten().any(|line| line.contains(needle));
            let rows = &hunk.rows[side];
            let is_beside = hunk.file == evidence.file
                && evidence
                    .line
                    .zip(evidence.end_line)
                    .is_some_and(|(line, end)| rows.start <= end + 1 && line <= rows.end + 2);
            (is_named, is_beside, is_quoted, hunk.file == evidence.file, hunk.size())
        };
        (0..self.hunks.len()).rev().max_by_key(|index| rank(&self.hunks[*index])).unwrap_or_default()
    }
}

/// The causes that lie in a hunk, if any do. What is merely no longer absent stands or falls with them.
pub(super) fn telling(causes: &[Cause]) -> impl Iterator<Item = &Cause> {
    let has_placed = causes.iter().any(|cause| cause.is_in_hunk);
    causes.iter().filter(move |cause| cause.is_in_hunk || !has_placed)
}

/// The evidence of each kind that has become more numerous, without what the other state has too.
fn surplus<'a>(own: &'a [Evidence], other: &'a [Evidence], effect: Effect) -> impl Iterator<Item = &'a Evidence> {
    let with_effect = move |list: &'a [Evidence]| list.iter().filter(move |evidence| evidence.effect == effect);
    let mut balance: FxHashMap<&str, isize> = FxHashMap::default();
    let mut matches: FxHashMap<_, isize> = FxHashMap::default();
    with_effect(own).for_each(|evidence| *balance.entry(&evidence.note).or_default() += 1);
    for evidence in with_effect(other) {
        *balance.entry(&evidence.note).or_default() -= 1;
        *matches.entry((&evidence.note, &evidence.quote)).or_default() += 1;
    }
    with_effect(own).filter(move |evidence| {
        let unmatched = matches.entry((&evidence.note, &evidence.quote)).or_default();
        *unmatched -= 1;
        *unmatched < 0 && balance[&*evidence.note] > 0
    })
}

/// The trimmed, non-blank lines that the evidence and the hunk share.
fn lines_of<'a>(evidence: &Evidence, hunk: &'a Hunk, side: usize) -> impl Iterator<Item = &'a str> {
    let rows = &hunk.rows[side];
    let [start, end] = [evidence.line.map_or(0, |line| line - 1), evidence.end_line.unwrap_or(0)]
        .map(|row| row.clamp(rows.start, rows.end) - rows.start);
    hunk.lines[side][start..end].iter().map(|line| line.trim()).filter(|line| !line.is_empty())
}

impl std::fmt::Display for Cause {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} {}", if self.is_added { "new in B," } else { "gone from A," }, self.evidence)
    }
}
