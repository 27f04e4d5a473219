//! An open document: a rope, and a block tree that is edited with it.

use ropey::Rope;
use tree_sitter::{InputEdit, Parser, Point, Tree};

use crate::syntax::Span;

/// Clones are cheap, and serve as snapshots.
#[derive(Clone)]
pub struct Buffer {
    rope: Rope,
    /// The last tree, with the edits since applied to it.
    tree: Option<Tree>,
}

impl Buffer {
    pub fn new(text: &str) -> Self {
        Self { rope: Rope::from_str(text), tree: None }
    }

    pub fn rope(&self) -> &Rope {
        &self.rope
    }

    pub fn edit(&mut self, span: Span, text: &str) {
        let (start_position, old_end_position) = (self.point(span.start), self.point(span.end));
        let start = self.rope.byte_to_char(span.start);
        self.rope.remove(start..self.rope.byte_to_char(span.end));
        self.rope.insert(start, text);
        let new_end_byte = span.start + text.len();
        let new_end_position = self.point(new_end_byte);
        if let Some(tree) = &mut self.tree {
            let (start_byte, old_end_byte) = (span.start, span.end);
            tree.edit(&InputEdit {
                start_byte,
                old_end_byte,
                new_end_byte,
                start_position,
                old_end_position,
                new_end_position,
            });
        }
    }

    /// Brings the tree up to date, reusing what the edits left alone.
    pub fn parse(&mut self) -> &Tree {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_md::LANGUAGE.into()).expect("the grammar is built with the library");
        let rope = &self.rope;
        // The grammar fails on a last line without an ending, so the text always gets one more.
        let mut read = |offset: usize, _| match offset.cmp(&rope.len_bytes()) {
            std::cmp::Ordering::Less => {
                let (chunk, start, ..) = rope.chunk_at_byte(offset);
                &chunk.as_bytes()[offset - start..]
            }
            std::cmp::Ordering::Equal => b"\n".as_slice(),
            std::cmp::Ordering::Greater => &[],
        };
        let tree = parser.parse_with_options(&mut read, self.tree.as_ref(), None);
        self.tree.insert(tree.expect("the parser has a language and no time limit"))
    }

    /// For tree-sitter only LF ends a line, so the rope's own line numbers do not serve.
    fn point(&self, offset: usize) -> Point {
        self.rope.byte_slice(..offset).chunks().fold(Point::default(), |point, chunk| match chunk.rfind('\n') {
            Some(last) => {
                Point::new(point.row + memchr::memchr_iter(b'\n', chunk.as_bytes()).count(), chunk.len() - last - 1)
            }
            None => Point::new(point.row, point.column + chunk.len()),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;
    use crate::testing::{fixture, seeded};

    const PIECES: &[&str] = &[
        "",
        "a",
        "word ",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        "# ",
        "## T\n",
        "---",
        "---\n",
        "===\n",
        "```",
        "```sh\n",
        "- ",
        "1. ",
        "> ",
        "    ",
        "\t",
        "| a | b |\n",
        "|---|---|\n",
        "<example>\n",
        "[a]: b\n",
        "😀",
        "技",
        "\u{2028}",
        "key: value\n",
    ];

    fn nodes(buffer: &mut Buffer) -> Vec<(&'static str, tree_sitter::Range)> {
        let tree = buffer.parse();
        let mut cursor = tree.walk();
        let count = tree.root_node().descendant_count();
        let node = |index| {
            cursor.goto_descendant(index);
            (&*cursor.node().kind().to_owned().leak(), cursor.node().range())
        };
        (0..count).map(node).collect()
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn after_any_edits_the_tree_equals_a_fresh_parse(
            edits in prop::collection::vec((any::<Index>(), 0..12_usize, select(PIECES), any::<bool>()), 1..12),
        ) {
            let mut text = fixture("").source.text;
            let mut buffer = Buffer::new(&text);
            buffer.parse();
            for (place, length, piece, parses) in edits {
                let start = text.floor_char_boundary(place.index(text.len() + 1));
                let span = Span::new(start, text.floor_char_boundary(start + length));
                text.replace_range(span.range(), piece);
                buffer.edit(span, piece);
                if parses {
                    buffer.parse();
                }
            }
            prop_assert_eq!(buffer.rope().to_string(), &*text);
            prop_assert!(nodes(&mut buffer) == nodes(&mut Buffer::new(&text)), "{text:?}");
        }
    }

    #[test]
    fn deep_nesting_and_wide_characters_do_not_overflow_the_scanner() {
        for text in [">".repeat(5000) + " a\n", "- ".repeat(300) + "a\n", "1\u{10ffff}. a\n\u{1f600}) b\n".to_owned()] {
            assert_eq!(Buffer::new(&text).parse().root_node().end_byte(), text.len() + 1);
        }
    }
}
