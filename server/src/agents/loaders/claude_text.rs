//! The text handling that the Claude Code versions share.

use std::borrow::Cow;

pub const HIDDEN: &str = "disable-model-invocation is set";
pub const FROM_BODY: &str = "no description was read, so the body's first line stands in";

/// Frontmatter and body. The frontmatter ends at the next `---`, even in the middle of a line.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_prefix("---")?;
    let gap = &rest[..rest.len() - rest.trim_start().len()];
    rest[gap.rfind('\n')? + 1..].split_once("---")
}

/// The description of a skill that has none.
pub fn first_line(body: &str) -> String {
    let line = body.split('\n').map(trim).find(|line| !line.is_empty()).unwrap_or("Skill");
    let title = line.trim_start_matches('#');
    let line = if title.starts_with(char::is_whitespace) { title.trim_start() } else { line };
    truncate(line, 100, "...").into_owned()
}

/// JavaScript counts a byte order mark as white space.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}')
}

/// Cuts to a length in UTF-16 units, the mark included. Half an emoji becomes U+FFFD.
pub fn truncate<'a>(text: &'a str, limit: usize, mark: &str) -> Cow<'a, str> {
    if text.len() <= limit || text.encode_utf16().nth(limit).is_none() {
        return text.into();
    }
    let kept: Vec<u16> = text.encode_utf16().take(limit - mark.chars().count()).collect();
    (String::from_utf16_lossy(&kept) + mark).into()
}
