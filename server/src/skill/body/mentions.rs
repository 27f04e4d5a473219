//! The places where a body names a file.

use rustc_hash::FxHashSet;

pub use super::reach::Reach;
use crate::syntax::{Source, Span};

/// Ways of writing "this skill's folder".
const SKILL_FOLDER: [&str; 8] = [
    "${CLAUDE_SKILL_DIR}/",
    "$CLAUDE_SKILL_DIR/",
    "{baseDir}/",
    "${SKILL_DIR}/",
    "$SKILL_DIR/",
    "{skill_dir}/",
    "<skill-dir>/",
    "<skill_dir>/",
];

pub struct Mention {
    /// The path as written, without a fragment or a prefix for the skill's folder.
    pub span: Span,
    /// The path, decoded and without `./`.
    pub path: String,
    pub form: MentionForm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MentionForm {
    Link,
    /// After a variable that names the skill's folder.
    Anchored,
    /// Any other word that looks like a file.
    Bare,
}

pub fn find(source: &Source) -> Vec<Mention> {
    let text = &source.text;
    let links = &source.markdown.links;
    let mut mentions: Vec<_> = links.iter().filter_map(|link| of_link(text, link.span, &link.destination)).collect();
    let linked: FxHashSet<_> = mentions.iter().map(|mention| mention.span.end).collect();
    for span in file_like_words(&text[source.body]).map(|span| span.shifted(source.body.start)) {
        let prefix = SKILL_FOLDER.iter().find(|prefix| text[span].starts_with(**prefix));
        let span = Span::new(span.start + prefix.map_or(0, |prefix| prefix.len()), span.end);
        if !linked.contains(&span.end) {
            let form = if prefix.is_some() { MentionForm::Anchored } else { MentionForm::Bare };
            mentions.push(Mention { span, path: normalised(&text[span]), form });
        }
    }
    mentions.sort_by_key(|mention| mention.span);
    mentions
}

fn of_link(text: &str, link: Span, destination: &str) -> Option<Mention> {
    let written = destination.split(['#', '?']).next().filter(|path| !path.is_empty() && !path.contains(':'))?;
    let written = SKILL_FOLDER.iter().find_map(|prefix| written.strip_prefix(prefix)).unwrap_or(written);
    let in_link = text[link].rfind("](").and_then(|open| Some(link.start + open + text[link][open..].find(written)?));
    // A reference-style link has its destination elsewhere.
    let span = in_link.map_or(link, |start| Span::sized(start, written.len()));
    let decoded = percent_encoding::percent_decode_str(written).decode_utf8_lossy();
    Some(Mention { span, path: normalised(&decoded), form: MentionForm::Link })
}

pub fn normalised(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.trim_end_matches('/').split(['/', '\\']) {
        match part {
            "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Words that end in a dot and a short extension, with any folders and placeholders before them.
pub fn file_like_words(text: &str) -> impl Iterator<Item = Span> {
    let bytes = text.as_bytes();
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let is_path = move |byte: &&u8| is_name(byte) || b"./\\${}<>*~:%".contains(byte) || !byte.is_ascii();
    memchr::memchr_iter(b'.', bytes).filter_map(move |dot| {
        let extension = bytes[dot + 1..].iter().take(9).take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let end = dot + 1 + extension;
        let goes_on = bytes.get(end).is_some_and(|next| is_name(next) || matches!(next, b'/' | b'('))
            || bytes.get(end) == Some(&b'.') && bytes.get(end + 1).is_some_and(is_name);
        if !(1..=8).contains(&extension) || goes_on || !bytes[dot + 1].is_ascii_alphabetic() {
            return None;
        }
        let length = bytes[..dot].iter().rev().take(200).take_while(is_path).count();
        let word = &text[text.ceil_char_boundary(dot - length)..end];
        // Punctuation of other scripts is not ASCII either, and no part of a path.
        let word =
            if word.is_ascii() { word } else { word.rsplit(|c: char| !c.is_ascii() && !c.is_alphanumeric()).next()? };
        // Chinese and Japanese put no space before a path.
        let word = word
            .find("references/")
            .filter(|at| !word[..*at].ends_with(|c: char| c.is_ascii()))
            .map_or(word, |at| &word[at..]);
        let word = word.trim_start_matches([':']).trim_start_matches("**");
        (!word.starts_with('.') || word.contains('/')).then(|| Span::of(word, text))
    })
}

pub fn file_name(path: &str) -> &str {
    &path[path.bytes().rposition(|byte| matches!(byte, b'/' | b'\\')).map_or(0, |slash| slash + 1)..]
}
