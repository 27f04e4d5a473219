//! Finds the frontmatter block, also when its fences are displaced, misspelt or missing.

use super::split::key_of;
use crate::syntax::{Line, Span, lines_in, prose};

/// Further down, a `---` followed by keys is more likely an example than the skill's own frontmatter.
const MAX_LINES_BEFORE: usize = 12;

#[derive(Clone, Copy, Debug)]
pub struct Fences {
    /// Whole lines above the opening fence, after any byte order mark.
    pub before: Span,
    /// The opening line without its ending.
    pub open: Option<Span>,
    pub yaml: Span,
    pub close: Option<Span>,
    /// Where the body starts.
    pub end: usize,
}

impl Fences {
    pub(super) fn find(text: &str, start: usize) -> Option<Self> {
        let lines_from = |offset| lines_in(text, Span::new(offset, text.len()));
        let (open, yaml_start) = opening(text, start)?;
        let close =
            closing(lines_from(yaml_start), open.map_or("---", |open| text[open].trim().trim_end_matches("yaml")));
        let yaml_end = close.map_or_else(|| end_of_keys(lines_from(yaml_start), yaml_start), |line| line.span.start);
        let yaml = Span::new(yaml_start, yaml_end);
        let before = Span::new(start, open.map_or(yaml_start, |open| open.start));
        let in_place = before.is_empty() && open.is_some_and(|open| text[open].trim_end() == "---");
        (in_place || lines_in(text, yaml).any(is_required_key)).then(|| Self {
            before,
            open,
            yaml,
            close: close.map(|line| line.span),
            end: close.map_or(yaml_end, |line| line.next),
        })
    }
}

/// The opening fence, if there is one, and where the keys start.
fn opening(text: &str, start: usize) -> Option<(Option<Span>, usize)> {
    let lines = lines_in(text, Span::new(start, text.len())).filter(|line| !line.is_blank());
    for (index, line) in lines.take(MAX_LINES_BEFORE).enumerate() {
        let next = lines_in(text, Span::new(line.next, text.len())).next();
        let is_before_keys = next.is_some_and(is_required_key);
        if is_fence(line.text) || index == 0 && is_before_keys && is_foreign_fence(line.text) {
            let after_next = |next: &Line<'_>| lines_in(text, Span::new(next.next, text.len())).next();
            let last = next
                .filter(|next| is_fence(next.text) && after_next(next).is_some_and(is_required_key))
                .unwrap_or(line);
            return Some((Some(Span::new(line.span.start, last.span.end)), last.next));
        }
        if index == 0 && is_required_key(line) {
            return Some((None, line.span.start));
        }
        // A code fence on the first line wraps the whole file; a later one holds an example.
        if index > 0 && line.text.trim_start().starts_with("```") {
            return None;
        }
    }
    None
}

fn closing<'a>(lines: impl Iterator<Item = Line<'a>>, opening: &str) -> Option<Line<'a>> {
    let mut in_block_scalar = false;
    let mut after_heading = false;
    let mut after_blank = false;
    for line in lines {
        let at_margin = line.indent() == 0;
        if (at_margin || !in_block_scalar) && (is_fence(line.text) || line.text.trim_end() == "...")
            || line.text.starts_with("---")
            || line.text.trim_end() == opening
        {
            return Some(line);
        }
        if at_margin && !line.is_blank() {
            match key_of(line.text) {
                Some(key) => {
                    in_block_scalar = line.text[key.value_start..].trim_start().starts_with(['|', '>']);
                    after_heading &= key.name.starts_with(char::is_uppercase);
                }
                None if line.text.starts_with('#') => after_heading = true,
                // Prose under a heading is the body, so any later `---` is a horizontal rule.
                None if after_heading && (after_blank || !line.text.starts_with('-')) => return None,
                None => {}
            }
        }
        after_blank = line.is_blank();
    }
    None
}

/// Without a closing fence, the keys end at the first heading or paragraph that no key follows directly.
fn end_of_keys<'a>(lines: impl Iterator<Item = Line<'a>>, start: usize) -> usize {
    let (mut end, mut previous_end, mut after_blank) = (start, start, false);
    for line in lines {
        let is_key =
            key_of(line.text).is_some_and(|key| key.name.chars().all(|c| c.is_ascii_lowercase() || "-_".contains(c)));
        let is_wrapped = !after_blank && end == previous_end && !line.text.starts_with('#');
        if line.is_blank() {
            after_blank = true;
        } else if is_key || is_wrapped || line.indent() > 0 && end == previous_end {
            (end, after_blank) = (line.next, false);
        } else if !line.text.starts_with('#') {
            break;
        }
        previous_end = if line.is_blank() { previous_end } else { line.next };
    }
    end
}

/// Word processors turn `---` into a dash.
fn is_fence(line: &str) -> bool {
    let line = line.trim();
    !line.is_empty() && line != "-" && line.chars().all(|c| matches!(c, '-' | '—' | '–'))
}

/// What other formats open a header with, or a fence with something invisible or escaped before it.
fn is_foreign_fence(line: &str) -> bool {
    let line = line.trim().trim_start_matches(['\\', '\u{200b}']);
    matches!(line, "---" | "+++" | "***" | "___" | "---yaml" | "```yaml")
}

fn is_required_key(line: Line<'_>) -> bool {
    key_of(line.text).is_some_and(|key| key.is_well_formed && prose::is_one_of(key.name, &["name", "description"]))
}
