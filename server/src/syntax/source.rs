use std::sync::Arc;

use super::frontmatter::Frontmatter;
use super::markdown::Markdown;
use super::{Edit, LimitExceeded, Line, LineIndex, MAX_FILE_BYTES, Position, Span, lines_in, prose, yaml};

/// One file's text, parsed.
#[derive(Debug)]
pub struct Source {
    pub text: String,
    pub lines: LineIndex,
    pub frontmatter: Arc<Frontmatter>,
    /// Everything after the frontmatter.
    pub body: Span,
    pub markdown: Markdown,
}

impl Source {
    pub fn parse(text: String) -> Result<Self, LimitExceeded> {
        Self::with_frontmatter(text, None)
    }

    /// `known` is this text's frontmatter, where it has been parsed before.
    pub fn with_frontmatter(text: String, known: Option<Arc<Frontmatter>>) -> Result<Self, LimitExceeded> {
        if text.len() > MAX_FILE_BYTES {
            return Err(LimitExceeded::FileSize);
        }
        let frontmatter = known.map_or_else(|| Frontmatter::parse(&text).map(Arc::new), Ok)?;
        let body = Span::new(frontmatter.body_start, text.len());
        let markdown = Markdown::parse(&text, body);
        Ok(Self { lines: LineIndex::new(&text), text, frontmatter, body, markdown })
    }

    pub fn line_at(&self, offset: usize) -> Line<'_> {
        self.lines.line(&self.text, self.lines.row(offset))
    }

    pub fn lines_in(&self, span: Span) -> impl Iterator<Item = Line<'_>> + Clone {
        lines_in(&self.text, span)
    }

    pub fn position(&self, offset: usize) -> Position {
        self.lines.position(&self.text, offset)
    }

    pub fn line_count(&self, span: Span) -> usize {
        if span.is_empty() { 0 } else { self.lines.row(span.end - 1) - self.lines.row(span.start) + 1 }
    }

    /// Whether an offset is in a code block whose opening line names one of these languages.
    pub fn in_code_of(&self, offset: usize, languages: &[&str]) -> bool {
        let block = self.markdown.block_at(offset).filter(|block| block.is_code());
        block.is_some_and(|block| prose::has_any(prose::line_after(&self.text, block.span.start), languages))
    }

    /// The line ending that new text should use: that of the first line.
    pub fn newline(&self) -> &str {
        let first = self.line_at(0);
        Some(&self.text[first.span.end..first.next]).filter(|ending| !ending.is_empty()).unwrap_or("\n")
    }

    /// Gives text written with LF this file's line ending.
    pub fn with_newlines(&self, text: &str) -> String {
        text.replace("\r\n", "\n").replace('\n', self.newline())
    }

    /// Sets a top-level key to a one-line string, in place if the key is there.
    pub fn set_text(&self, key: &str, value: &str) -> Edit {
        match self.frontmatter.get(key) {
            Some(entry) => entry.set_text(&self.text, value),
            None => self.add_entry(key, &yaml::string(value)),
        }
    }

    /// Sets a top-level key to a value already written as YAML.
    pub fn set_yaml(&self, key: &str, value: &str) -> Edit {
        self.frontmatter.get(key).map_or_else(|| self.add_entry(key, value), |entry| entry.set_yaml(&self.text, value))
    }

    /// Adds a top-level key with a value already written as YAML. `name` and `description` go first.
    pub fn add_entry(&self, key: &str, value: &str) -> Edit {
        let frontmatter = &self.frontmatter;
        let Some(fences) = &frontmatter.fences else {
            return Edit::insert(self.body.start, self.with_newlines(&format!("---\n{key}: {value}\n---\n\n")));
        };
        let offset = match key {
            "name" => fences.yaml.start,
            "description" => frontmatter.get("name").map_or(fences.yaml.start, |name| name.lines.end),
            _ => fences.yaml.end,
        };
        let indent =
            frontmatter.entries.first().map_or("", |first| &self.text[first.lines.start..first.key_span.start]);
        self.insert_lines(offset, &format!("{indent}{key}: {value}\n"))
    }

    /// Inserts whole lines at the start of a line, or at the end of a file that lacks its last line ending.
    pub fn insert_lines(&self, offset: usize, lines: &str) -> Edit {
        let before = self.text[..offset].trim_start_matches('\u{feff}');
        let lead = if before.is_empty() || before.ends_with(['\n', '\r']) { "" } else { "\n" };
        Edit::insert(offset, self.with_newlines(&format!("{lead}{lines}")))
    }

    /// Inserts a Markdown block at the start of a line or the end of the file, with a blank line on each side.
    pub fn insert_block(&self, offset: usize, block: &str) -> Edit {
        let gap_before = offset > 0 && !self.line_at(offset - 1).is_blank();
        let gap_after = offset < self.text.len() && !self.line_at(offset).is_blank();
        let gap = |needed| if needed { "\n" } else { "" };
        self.insert_lines(offset, &format!("{}{}\n{}", gap(gap_before), block.trim_end(), gap(gap_after)))
    }
}
