//! What Claude Code rewrites in a body before the model reads it: load-time commands and argument placeholders.

use crate::syntax::{Source, Span};

/// The names that a code fence gives to shell code.
pub const SHELL_LANGUAGES: [&str; 4] = ["bash", "sh", "shell", "zsh"];

/// A `` !`command` `` that runs when the skill loads.
pub struct LoadCommand {
    pub span: Span,
    pub command: Span,
}

/// Claude Code looks at the raw text, so code fences and comments hide nothing from it.
pub fn load_commands(source: &Source) -> impl Iterator<Item = LoadCommand> {
    let text = &source.text;
    let mut resume = 0;
    memchr::memmem::find_iter(text[source.body].as_bytes(), "!`").filter_map(move |at| {
        let start = source.body.start + at;
        if start < resume || at > 0 && !text[..start].ends_with(char::is_whitespace) {
            return None;
        }
        let command = Span::sized(start + 2, text[start + 2..].find('`').filter(|length| *length > 0)?);
        resume = command.end + 1;
        Some(LoadCommand { span: Span::new(start, resume), command })
    })
}

/// `$0`, `$1` and so on, where Claude Code replaces them. It leaves `$1.5`, `$1,000`, `$1k`, `$01`, `US$1` and `\$1` alone.
pub fn indexed_arguments(source: &Source) -> impl Iterator<Item = (Span, usize)> {
    let bytes = source.text.as_bytes();
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    memchr::memchr_iter(b'$', &bytes[source.body.range()]).filter_map(move |at| {
        let start = source.body.start + at;
        let end = start + 1 + bytes[start + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let index = source.text[start + 1..end].parse().ok()?;
        let is_amount =
            matches!(bytes[end..], [b'.', b'0'..=b'9', ..] | [b',', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..])
                || bytes.get(end).is_some_and(is_word)
                || bytes[start + 1] == b'0' && end > start + 2;
        let is_joined = matches!(bytes[..start], [.., b'A'..=b'Z'] | [.., ..=b'[' | b']'.., b'\\']);
        (!is_amount && !is_joined).then_some((Span::new(start, end), index))
    })
}
