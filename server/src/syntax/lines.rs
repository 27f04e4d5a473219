//! Lines end at LF, CRLF or a lone CR, as in LSP.

use super::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    /// The line without its ending.
    pub text: &'a str,
    pub span: Span,
    /// Where the next line starts.
    pub next: usize,
}

impl Line<'_> {
    pub fn with_ending(&self) -> Span {
        Span::new(self.span.start, self.next)
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// The number of leading spaces and tabs.
    pub fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start_matches([' ', '\t']).len()
    }
}

/// The lines of part of a text, with offsets into the whole.
pub fn lines_in(text: &str, within: Span) -> impl Iterator<Item = Line<'_>> + Clone {
    let mut start = within.start;
    std::iter::from_fn(move || {
        let rest = text.as_bytes().get(start..within.end).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let ending = if rest[length..].starts_with(b"\r\n") { 2 } else { usize::from(length < rest.len()) };
        let span = Span::sized(start, length);
        start = span.end + ending;
        Some(Line { text: &text[span], span, next: start })
    })
}

/// A place as people count it: from 1, with columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Finds the line of an offset in logarithmic time.
#[derive(Debug)]
pub struct LineIndex {
    starts: Vec<usize>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let endings = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        Self { starts: std::iter::once(0).chain(endings.map(|at| at + 1)).collect() }
    }

    /// The line holding an offset, counted from 0.
    pub fn row(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// A row past the end gives the last line.
    pub fn line<'a>(&self, text: &'a str, row: usize) -> Line<'a> {
        let start = self.starts[row.min(self.starts.len() - 1)];
        let next = self.starts.get(row + 1).copied().unwrap_or(text.len());
        let content = text[start..next].trim_end_matches(['\n', '\r']);
        Line { text: content, span: Span::sized(start, content.len()), next }
    }

    /// A byte order mark is not a column: no editor shows one.
    pub fn position(&self, text: &str, offset: usize) -> Position {
        let row = self.row(offset);
        let before = &text[self.starts[row]..offset];
        let before = if row == 0 { before.trim_start_matches('\u{feff}') } else { before };
        Position { line: row + 1, column: before.chars().count() + 1 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lf_crlf_and_cr_end_a_line() {
        let text = "a\r\nb\rc\u{2028}d\n\ne";
        let lines: Vec<_> = lines_in(text, Span::whole(text)).collect();
        assert_eq!(lines.iter().map(|line| line.text).collect::<Vec<_>>(), ["a", "b", "c\u{2028}d", "", "e"]);
        let index = LineIndex::new(text);
        assert_eq!((0..5).map(|row| index.line(text, row)).collect::<Vec<_>>(), lines);
    }

    #[test]
    fn columns_count_characters_after_a_byte_order_mark() {
        let text = "\u{feff}😀技x";
        assert_eq!(LineIndex::new(text).position(text, text.len() - 1), Position { line: 1, column: 3 });
    }
}
