use super::Span;

/// Replaces a span with literal text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::at(offset), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }

    /// The smallest single edit that turns `before` into `after`. It never splits a CRLF, which LSP cannot address.
    pub fn between(before: &str, after: &str) -> Self {
        let splits = |text: &str, at: usize| {
            !text.is_char_boundary(at) || (text[..at].ends_with('\r') && text[at..].starts_with('\n'))
        };
        let mut prefix = before.bytes().zip(after.bytes()).take_while(|(a, b)| a == b).count();
        while splits(before, prefix) || splits(after, prefix) {
            prefix -= 1;
        }
        let tails = before[prefix..].bytes().rev().zip(after[prefix..].bytes().rev());
        let mut suffix = tails.take_while(|(a, b)| a == b).count();
        while splits(before, before.len() - suffix) || splits(after, after.len() - suffix) {
            suffix -= 1;
        }
        Self::replace(Span::new(prefix, before.len() - suffix), &after[prefix..after.len() - suffix])
    }
}

/// Applies edits that do not overlap. Insertions at one offset keep their order.
pub fn apply_edits<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut edits: Vec<_> = edits.into_iter().collect();
    edits.sort_by_key(|edit| edit.span);
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        result.push_str(&text[copied..edit.span.start]);
        result.push_str(&edit.text);
        copied = edit.span.end;
    }
    result + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_edit_between_two_texts_keeps_characters_and_line_endings_whole() {
        assert_eq!(Edit::between("aéb", "aèb"), Edit::replace(Span::new(1, 3), "è"));
        assert_eq!(Edit::between("a\r\nb", "a\rb"), Edit::replace(Span::new(1, 3), "\r"));
        assert_eq!(Edit::between("aa", "aaa"), Edit::insert(2, "a"));
    }
}
