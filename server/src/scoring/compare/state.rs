//! One version of a skill, with all its files in memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::Value;

use crate::scoring::Analysis;
use crate::skill::BundledFile;
use crate::syntax::{Span, lines_in};

/// By `/`-separated paths from the skill's folder, `SKILL.md` included.
pub type StateFiles = BTreeMap<String, Arc<[u8]>>;

pub struct State {
    /// Where it came from: a path, or a path with a commit.
    pub label: String,
    pub files: StateFiles,
    pub analysis: Analysis,
    /// Packaging drops `evals/`, so an archive without them says nothing about them.
    pub has_unknown_evals: bool,
    /// A commit and its working folder are one skill, even if it was renamed.
    pub is_revision: bool,
}

#[derive(Debug, Serialize)]
pub struct Inventory {
    pub files: usize,
    pub lines: usize,
    pub skill_md_lines: usize,
    pub references: usize,
    /// `None` for an archive, or for a file that cannot be read as evals.
    pub eval_cases: Option<usize>,
    pub agents: usize,
    pub scripts: usize,
    pub assets: usize,
    pub examples: usize,
    pub templates: usize,
}

impl State {
    pub fn inventory(&self) -> Inventory {
        let under = |folder| {
            self.files.keys().filter(|path| path.split_once('/').is_some_and(|(top, _)| top == folder)).count()
        };
        let eval_cases = match self.text("evals/evals.json") {
            None => (!self.has_unknown_evals).then_some(0),
            Some(text) => serde_json::from_str::<Value>(text)
                .ok()
                .and_then(|set| Some(set.get("evals").unwrap_or(&set).as_array()?.len())),
        };
        Inventory {
            files: self.files.len(),
            lines: self.files.keys().filter_map(|path| self.text(path)).map(|text| lines(text).count()).sum(),
            skill_md_lines: lines(self.analysis.skill.text()).count(),
            references: under("references") + under("reference"),
            eval_cases,
            agents: under("agents"),
            scripts: under("scripts"),
            assets: under("assets"),
            examples: under("examples"),
            templates: under("templates"),
        }
    }

    /// `None` for a file that is absent or binary.
    pub(super) fn text(&self, path: &str) -> Option<&str> {
        let text = str::from_utf8(self.files.get(path)?).ok()?;
        (!text.contains('\0')).then(|| text.trim_start_matches('\u{feff}'))
    }

    /// A lost or unreadable name is damage to one skill, and no sign of another.
    pub(super) fn is_same_skill(&self, other: &Self) -> bool {
        let [own_name, other_name] = [self, other].map(|state| state.analysis.skill.source.frontmatter.text("name"));
        self.is_revision || other.is_revision || own_name.zip(other_name).is_none_or(|(own, other)| own == other)
    }

    /// The distinct, trimmed, non-blank lines of all the Markdown files.
    pub(super) fn markdown_lines(&self) -> FxHashSet<&str> {
        let texts =
            self.files.keys().filter(|path| path.to_lowercase().ends_with(".md")).filter_map(|path| self.text(path));
        texts.flat_map(lines).map(str::trim).filter(|line| !line.is_empty()).collect()
    }

    fn is_one_file(&self) -> bool {
        self.analysis.skill.bundle().files().iter().all(BundledFile::is_housekeeping)
    }
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    lines_in(text, Span::whole(text)).map(|line| line.text)
}

/// A move between one file and several, or a rewrite. Only adding or only cutting is no rewrite, however much.
pub(super) fn is_restructured(a: &State, b: &State) -> bool {
    let (before, after) = (a.markdown_lines(), b.markdown_lines());
    let shared = before.intersection(&after).count();
    let is_contained = 10 * shared >= 9 * before.len().min(after.len());
    a.is_one_file() != b.is_one_file() || 10 * shared < 3 * (before.len() + after.len() - shared) && !is_contained
}
