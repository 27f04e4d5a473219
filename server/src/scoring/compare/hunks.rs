//! The places where two states differ.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag};

use super::state::{State, lines};
use crate::syntax::{prose, secrets};

/// Changed lines with nothing but blank ones between them. A file that differs in no line has one empty hunk.
#[derive(Clone, Debug, Default)]
pub struct Hunk {
    pub file: String,
    /// The rows in A and in B, from 0.
    pub rows: [Range<usize>; 2],
    /// Their text, with secrets masked.
    pub lines: [Vec<String>; 2],
    /// Whether it takes text away and gives little or nothing for it.
    pub(super) is_cut: bool,
}

/// In order of path and line.
pub(super) fn between(a: &State, b: &State) -> Vec<Hunk> {
    let skips_evals = a.has_unknown_evals || b.has_unknown_evals;
    let paths: BTreeSet<_> = a.files.keys().chain(b.files.keys()).collect();
    let changed = paths.into_iter().filter(|path| a.files.get(*path) != b.files.get(*path));
    changed
        .filter(|path| !(skips_evals && path.starts_with("evals/")))
        .flat_map(|path| of_file(path, [a, b].map(|state| state.text(path).unwrap_or_default())))
        .collect()
}

fn of_file(path: &str, texts: [&str; 2]) -> Vec<Hunk> {
    let [before, after] = texts.map(|text| lines(text).collect::<Vec<_>>());
    let mut ranges: Vec<[Range<usize>; 2]> = Vec::new();
    for operation in similar::capture_diff_slices(Algorithm::Myers, &before, &after) {
        let (tag, old, new) = operation.as_tag_tuple();
        match ranges.last_mut() {
            _ if tag == DiffTag::Equal => {}
            Some([last_old, last_new])
                if before[last_old.end.min(old.start)..old.start].iter().all(|line| line.trim().is_empty()) =>
            {
                (last_old.end, last_new.end) = (old.end.max(last_old.end), new.end.max(last_new.end));
            }
            _ => ranges.push([old, new]),
        }
    }
    if ranges.is_empty() {
        return vec![Hunk { file: path.to_owned(), ..Hunk::default() }];
    }
    let masked = texts.map(secrets::masked);
    let shown = masked.each_ref().map(|text| lines(text).collect::<Vec<_>>());
    let hunk = |rows: [Range<usize>; 2]| {
        let lines = [0, 1].map(|side| shown[side][rows[side].clone()].iter().map(|line| (*line).to_owned()).collect());
        Hunk { file: path.to_owned(), is_cut: is_cut(&lines), rows, lines }
    };
    ranges.into_iter().map(hunk).collect()
}

fn is_cut(lines: &[Vec<String>; 2]) -> bool {
    let [before, after] =
        lines.each_ref().map(|lines| lines.iter().flat_map(|line| prose::words(line)).collect::<Vec<_>>());
    let known: FxHashSet<_> = before.iter().collect();
    2 * after.len() < before.len() || after.len() < before.len() && after.iter().all(|word| known.contains(word))
}

impl Hunk {
    pub(super) fn size(&self) -> usize {
        self.rows[0].len() + self.rows[1].len()
    }

    /// As in a unified diff, where an empty range names the line before it.
    pub fn header(&self) -> String {
        let [old, new] =
            self.rows.each_ref().map(|rows| format!("{},{}", rows.start + usize::from(!rows.is_empty()), rows.len()));
        format!("@@ -{old} +{new} @@")
    }
}
