use similar::TextDiff;

use super::escape::without_controls;
use super::terminal_line;
use crate::skill::Skill;
use crate::syntax::{Edit, Span, apply_edits, prose, secrets};

/// Text shown around an edit or an underline on a very long line.
const CONTEXT_BYTES: usize = 1500;

/// A patch that `git apply` takes, unless it had to mask a secret. `before` is absent for a new file.
pub fn unified_diff(path: &str, before: Option<&str>, after: &str) -> String {
    let old_name = before.map_or("/dev/null".to_owned(), |_| format!("a/{path}"));
    let (before, after) = (secrets::masked(before.unwrap_or_default()), secrets::masked(after));
    let [old_name, new_name] = [old_name, format!("b/{path}")].map(|name| terminal_line(&name));
    let diff = TextDiff::from_lines(&*before, &*after).unified_diff().header(&old_name, &new_name).to_string();
    without_controls(&diff)
}

/// The lines that each group of neighbouring edits touches, before and after, with secrets masked.
pub(super) fn changed_lines(skill: &Skill, edits: &[Edit]) -> impl Iterator<Item = (String, String)> {
    let mut edits = edits.to_vec();
    edits.sort_by_key(|edit| edit.span);
    let are_neighbours = |a: &Edit, b: &Edit| lines_around(skill, a.span).touches(lines_around(skill, b.span));
    let groups: Vec<_> = edits.chunk_by(are_neighbours).map(<[Edit]>::to_vec).collect();
    groups.into_iter().map(|mut group| {
        let end = group.iter().map(|edit| edit.span.end).max().unwrap_or(0);
        let lines = Span::new(lines_around(skill, group[0].span).start, lines_around(skill, Span::at(end)).end);
        group.iter_mut().for_each(|edit| edit.span = Span::sized(edit.span.start - lines.start, edit.span.len()));
        let before = &skill.masked_text()[lines];
        (format!("{before}\n"), format!("{}\n", secrets::masked(&apply_edits(before, &group))))
    })
}

pub(super) fn lines_around(skill: &Skill, span: Span) -> Span {
    let (first, last) = (skill.source.line_at(span.start), skill.source.line_at(span.end));
    let start = first.span.start.max(span.start - prose::before(skill.text(), span.start, CONTEXT_BYTES).len());
    let end = last.span.end.min(span.end + prose::after(skill.text(), span.end, CONTEXT_BYTES).len());
    Span::new(start, end.max(span.end))
}
