//! The body as flat, sorted lists of headings, blocks, code spans and links.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::Span;

#[derive(Debug, Default)]
pub struct Markdown {
    pub headings: Vec<Heading>,
    /// Leaf blocks, which never overlap. Headings are not among them.
    pub blocks: Vec<Block>,
    /// Inline code, with its backticks.
    pub code_spans: Vec<Span>,
    pub links: Vec<Link>,
}

#[derive(Debug)]
pub struct Heading {
    pub level: u8,
    /// The heading's own lines.
    pub span: Span,
    pub title: Span,
    /// What lies beneath it, up to the next heading of the same or a higher level.
    pub content: Span,
    /// The index of the heading whose section holds it.
    parent: Option<usize>,
}

impl Heading {
    pub fn section(&self) -> Span {
        Span::new(self.span.start, self.content.end)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub span: Span,
    pub in_quote: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Paragraph,
    /// The first paragraph of a list item, without its marker.
    Item(Marker),
    Code {
        is_fenced: bool,
    },
    Table,
    /// CommonMark hides this text, but a model reads it, so rules treat it as prose.
    Html,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Bullet,
    Number,
    Checkbox,
}

impl Block {
    pub fn is_code(&self) -> bool {
        matches!(self.kind, BlockKind::Code { .. })
    }

    /// Whether the block is running text, which can be read as sentences.
    pub fn is_text(&self) -> bool {
        !self.is_code() && self.kind != BlockKind::Table
    }

    pub fn is_item(&self) -> bool {
        matches!(self.kind, BlockKind::Item(_))
    }
}

#[derive(Debug)]
pub struct Link {
    pub span: Span,
    pub destination: String,
    pub is_image: bool,
}

impl Markdown {
    pub fn parse(text: &str, body: Span) -> Self {
        let mut builder = Builder::default();
        let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
        for (event, range) in Parser::new_ext(&text[body], options).into_offset_iter() {
            builder.push(event, Span::from(range).shifted(body.start));
        }
        builder.finish(text, body.end)
    }

    pub fn block_at(&self, offset: usize) -> Option<&Block> {
        let index = self.blocks.partition_point(|block| block.span.end <= offset);
        self.blocks.get(index).filter(|block| block.span.contains(offset))
    }

    /// The blocks that start inside a span.
    pub fn blocks_in(&self, span: Span) -> &[Block] {
        starting_in(&self.blocks, span, |block| block.span)
    }

    pub fn headings_in(&self, span: Span) -> &[Heading] {
        starting_in(&self.headings, span, |heading| heading.span)
    }

    pub fn code_spans_in(&self, span: Span) -> &[Span] {
        starting_in(&self.code_spans, span, |code| *code)
    }

    pub fn links_in(&self, span: Span) -> &[Link] {
        starting_in(&self.links, span, |link| link.span)
    }

    pub fn code_span_at(&self, offset: usize) -> Option<Span> {
        let index = self.code_spans.partition_point(|code| code.end <= offset);
        self.code_spans.get(index).copied().filter(|code| code.contains(offset))
    }

    pub fn in_code_block(&self, offset: usize) -> bool {
        self.block_at(offset).is_some_and(Block::is_code)
    }

    pub fn in_code(&self, offset: usize) -> bool {
        self.in_code_block(offset) || self.code_span_at(offset).is_some()
    }

    /// The headings whose sections hold an offset, innermost first.
    pub fn headings_above(&self, offset: usize) -> impl Iterator<Item = &Heading> {
        let count = self.headings.partition_point(|heading| heading.span.start <= offset);
        self.heading_and_parents(count.checked_sub(1)).map(|index| &self.headings[index])
    }

    fn heading_and_parents(&self, index: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(index, |&index| self.headings[index].parent)
    }
}

fn starting_in<T>(items: &[T], within: Span, span_of: impl Fn(&T) -> Span) -> &[T] {
    let first = items.partition_point(|item| span_of(item).start < within.start);
    let count = items[first..].partition_point(|item| span_of(item).start < within.end);
    &items[first..first + count]
}

#[derive(Default)]
struct Builder {
    markdown: Markdown,
    /// For each open list, whether it is numbered.
    lists: Vec<bool>,
    quote_depth: usize,
    /// The marker of an item whose first text has not come yet.
    pending_marker: Option<Marker>,
    open: Open,
}

/// What inline events belong to.
#[derive(Default, PartialEq)]
enum Open {
    #[default]
    Nothing,
    Text,
    Heading,
    /// A block whose range is already known.
    Whole,
}

impl Builder {
    fn push(&mut self, event: Event<'_>, span: Span) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                let (level, headings) = (level as u8, &self.markdown.headings);
                let parent = (self.markdown.heading_and_parents(headings.len().checked_sub(1)))
                    .find(|&index| headings[index].level < level);
                let heading = Heading { level, span, title: Span::at(span.start), content: span, parent };
                self.markdown.headings.push(heading);
                self.open = Open::Heading;
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                self.open_block(BlockKind::Code { is_fenced: matches!(kind, CodeBlockKind::Fenced(_)) }, span);
            }
            Event::Start(Tag::Table(_)) => self.open_block(BlockKind::Table, span),
            Event::Start(Tag::HtmlBlock) => self.open_block(BlockKind::Html, span),
            Event::Start(Tag::List(first_number)) => {
                self.lists.push(first_number.is_some());
                self.open = Open::Nothing;
            }
            Event::End(TagEnd::List(_)) => drop(self.lists.pop()),
            Event::Start(Tag::Item) => {
                self.pending_marker =
                    Some(if self.lists.last() == Some(&true) { Marker::Number } else { Marker::Bullet });
            }
            Event::TaskListMarker(_) => self.pending_marker = Some(Marker::Checkbox),
            Event::Start(Tag::BlockQuote(_)) => {
                self.quote_depth += 1;
                self.open = Open::Nothing;
            }
            Event::End(TagEnd::BlockQuote(_)) => self.quote_depth -= 1,
            Event::End(TagEnd::Item) => (self.open, self.pending_marker) = (Open::Nothing, None),
            Event::Rule
            | Event::Start(Tag::Paragraph)
            | Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::Table | TagEnd::HtmlBlock,
            ) => {
                self.open = Open::Nothing;
            }
            Event::End(_) => {}
            inline => self.push_inline(inline, span),
        }
    }

    fn push_inline(&mut self, event: Event<'_>, span: Span) {
        let is_image = matches!(event, Event::Start(Tag::Image { .. }));
        match event {
            Event::Code(_) => self.markdown.code_spans.push(span),
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. })
                if link_type != LinkType::Email =>
            {
                self.markdown.links.push(Link { span, destination: dest_url.into_string(), is_image });
            }
            _ => {}
        }
        match (&self.open, self.markdown.blocks.last_mut(), self.markdown.headings.last_mut()) {
            (Open::Text, Some(block), _) => block.span.end = block.span.end.max(span.end),
            (Open::Heading, _, Some(Heading { title, .. })) => {
                *title = if title.is_empty() { span } else { Span::new(title.start, title.end.max(span.end)) };
            }
            (Open::Whole, ..) => {}
            _ => {
                let kind = self.pending_marker.map_or(BlockKind::Paragraph, BlockKind::Item);
                self.open_block(kind, span);
                self.open = Open::Text;
            }
        }
    }

    fn open_block(&mut self, kind: BlockKind, span: Span) {
        self.markdown.blocks.push(Block { kind, span, in_quote: self.quote_depth > 0 });
        self.pending_marker = None;
        self.open = Open::Whole;
    }

    fn finish(mut self, text: &str, end: usize) -> Markdown {
        let mut section_ends = [end; 7];
        for heading in self.markdown.headings.iter_mut().rev() {
            let level = usize::from(heading.level);
            heading.content = Span::new(heading.span.end, section_ends[level].max(heading.span.end));
            section_ends[level..].fill(heading.span.start);
        }
        for block in &mut self.markdown.blocks {
            block.span.end = block.span.start + text[block.span].trim_end().len();
        }
        self.markdown
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn blocks_are_flat_and_sections_nest() {
        let text = "# A `b`\n\nText\n\n## C\n\n1. one\n   - [ ] two\n\n> quote\n\n<example>\nhidden\n\n```sh\nls\n```\n\n# D\n";
        let markdown = Markdown::parse(text, Span::whole(text));
        let blocks: String =
            markdown.blocks.iter().map(|block| format!("{:?} {:?}\n", block.kind, &text[block.span])).collect();
        expect![[r#"
            Paragraph "Text"
            Item(Number) "one"
            Item(Checkbox) "two"
            Paragraph "quote"
            Html "<example>\nhidden"
            Code { is_fenced: true } "```sh\nls\n```"
        "#]]
        .assert_eq(&blocks);
        let above: Vec<_> = markdown.headings_above(text.find("two").unwrap()).map(|h| &text[h.title]).collect();
        assert_eq!(above, ["C", "A `b`"]);
        assert!(text[markdown.headings[0].content].ends_with("```\n\n"));
    }
}
