//! Converts between byte offsets and the client's positions. No other module counts columns for LSP.

use lsp_types::{Position, PositionEncodingKind, Range, TextEdit};
use ropey::Rope;

use crate::syntax::{Edit, Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
        }
    }

    /// A position past the end of its line or of the text, or inside a character, moves back to the nearest valid one.
    pub fn offset(self, rope: &Rope, position: Position) -> usize {
        let Some(line) = rope.get_line(position.line as usize) else { return rope.len_bytes() };
        let ending = line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\n' | '\r')).count();
        let line = line.slice(..line.len_chars() - ending);
        let column = position.character as usize;
        let character = match self {
            Self::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            Self::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
        };
        rope.line_to_byte(position.line as usize) + line.char_to_byte(character)
    }

    pub fn span(self, rope: &Rope, range: Range) -> Span {
        let (start, end) = (self.offset(rope, range.start), self.offset(rope, range.end));
        Span::new(start.min(end), start.max(end))
    }

    pub fn position(self, rope: &Rope, offset: usize) -> Position {
        let row = rope.byte_to_line(offset);
        let start = rope.line_to_byte(row);
        let column = match self {
            Self::Utf8 => offset - start,
            Self::Utf16 => rope.byte_slice(start..offset).len_utf16_cu(),
        };
        Position::new(row as u32, column as u32)
    }

    pub fn range(self, rope: &Rope, span: Span) -> Range {
        Range::new(self.position(rope, span.start), self.position(rope, span.end))
    }

    pub fn text_edit(self, rope: &Rope, edit: &Edit) -> TextEdit {
        TextEdit::new(self.range(rope, edit.span), edit.text.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_the_agreed_units() {
        let rope = Rope::from_str("a\r\n😀技x");
        assert_eq!(Encoding::Utf16.position(&rope, 10), Position::new(1, 3));
        assert_eq!(Encoding::Utf8.position(&rope, 10), Position::new(1, 7));
        assert_eq!(Encoding::Utf16.offset(&rope, Position::new(1, 3)), 10);
    }

    #[test]
    fn unicode_line_separators_end_no_line() {
        let text = "a\u{2028}\u{85}\u{b}\u{c}b";
        assert_eq!(Encoding::Utf16.position(&Rope::from_str(text), text.len()), Position::new(0, 6));
    }

    #[test]
    fn positions_out_of_range_are_clamped() {
        let rope = Rope::from_str("a\r\n😀");
        assert_eq!(Encoding::Utf16.offset(&rope, Position::new(0, 99)), 1);
        assert_eq!(Encoding::Utf16.offset(&rope, Position::new(1, 1)), 3);
        assert_eq!(Encoding::Utf8.offset(&rope, Position::new(1, 2)), 3);
        assert_eq!(Encoding::Utf16.offset(&rope, Position::new(9, 0)), 7);
    }
}
