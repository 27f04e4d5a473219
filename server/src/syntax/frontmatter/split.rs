//! Cuts a block of YAML into its entries by lines, which works whether or not the block parses.

use rustc_hash::FxHashSet;
use serde_yaml::{Mapping, Value};

use super::{Entry, Style, TEXT_KEYS, repair};
use crate::syntax::{Line, Span, lines_in, prose, yaml};

pub(super) struct Key<'a> {
    pub name: &'a str,
    /// The key as written, with any quotes.
    pub written: &'a str,
    /// The offset in the line just after the separator.
    pub value_start: usize,
    /// False for `key:value`, `key = value` and a full-width colon.
    pub is_well_formed: bool,
}

/// Reads `key:` at the start of a line, after any indentation.
pub(super) fn key_of(line: &str) -> Option<Key<'_>> {
    let content = line.trim_start();
    plain_key_of(line, content)
        .filter(|key| !key.name.contains(' ') || !starts_with_required(content))
        .or_else(|| decorated_key_of(line, content))
}

fn starts_with_required(content: &str) -> bool {
    content.starts_with("name ") || content.starts_with("description ")
}

/// `- name: a`, `**name**: a` or `name a`. Only the two required keys are worth the guess.
fn decorated_key_of<'a>(line: &'a str, content: &'a str) -> Option<Key<'a>> {
    let bare = content.trim_start_matches(['-', '*', ' ']);
    let name = ["name", "description"].into_iter().find(|name| bare.starts_with(name))?;
    let value = bare[name.len()..].trim_start_matches(['*', ':']);
    let written = &bare[..name.len()];
    value.starts_with(' ').then_some(Key {
        name: written,
        written,
        value_start: line.len() - value.len(),
        is_well_formed: false,
    })
}

fn plain_key_of<'a>(line: &'a str, content: &'a str) -> Option<Key<'a>> {
    let quote = content.chars().next().filter(|first| matches!(first, '"' | '\''));
    let length = match quote {
        Some(quote) => content[1..].find(quote)? + 2,
        None if content.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '<')) => {
            content.find([':', '：', '='])?
        }
        None => return None,
    };
    let written = content[..length].trim_end();
    let name = if quote.is_some() { &written[1..written.len() - 1] } else { written };
    let rest = content[length..].trim_start();
    let value = rest.strip_prefix([':', '：', '='])?;
    let is_well_formed = rest.starts_with(':') && (value.is_empty() || value.starts_with([' ', '\t']));
    let is_identifier = name.chars().all(|c| c.is_ascii_lowercase() || matches!(c, '-' | '_'));
    let value_start = line.len() - value.trim_start_matches('\u{a0}').len();
    (is_well_formed || is_identifier && !value.starts_with("//")).then_some(Key {
        name,
        written,
        value_start,
        is_well_formed,
    })
}

/// `mapping` is the block as serde_yaml read it, when it could.
pub(super) fn entries(text: &str, block: Span, mapping: Option<&Mapping>) -> Vec<Entry> {
    let parses = mapping.is_some();
    let mapping = mapping.filter(|mapping| !has_sentence_for_key(mapping));
    let mut entries = outlines(text, block, mapping);
    let Some(mapping) = mapping else {
        entries.iter_mut().for_each(|entry| repair::read_alone(text, block, entry));
        entries.iter_mut().filter_map(|entry| entry.fault.as_mut()).for_each(|fault| fault.is_misreading |= parses);
        return entries;
    };
    for (key, value) in mapping {
        let key = yaml::scalar_text(key).unwrap_or_default();
        match entries.iter_mut().find(|entry| entry.key == key) {
            Some(entry) => {
                entry.value = value.clone();
                repair::note_misreading(text, block, entry);
            }
            None => entries.push(Entry::unplaced(key, value.clone(), block.trimmed(text))),
        }
    }
    entries
}

/// An unindented "Use when: …" under a description parses, as a key of its own.
fn has_sentence_for_key(mapping: &Mapping) -> bool {
    let keys = || mapping.keys().map(|key| key.as_str().unwrap_or_default());
    keys().zip(keys().skip(1)).any(|(previous, key)| TEXT_KEYS.contains(&previous) && key.contains(' '))
}

/// Entries with their ranges, and no values yet.
fn outlines(text: &str, block: Span, mapping: Option<&Mapping>) -> Vec<Entry> {
    let is_content = |line: &Line<'_>| !line.is_blank() && !line.text.trim_start().starts_with('#');
    let margin = lines_in(text, block).filter(is_content).map(|line| line.indent()).min().unwrap_or(0);
    let mut unseen: Option<FxHashSet<_>> = mapping.map(|keys| keys.keys().filter_map(yaml::scalar_text).collect());
    let mut entries: Vec<Entry> = Vec::new();
    let mut text_margin = None;
    for line in lines_in(text, block).filter(|line| !line.is_blank()) {
        let is_nested_text = text_margin.is_some_and(|text_margin| line.indent() > text_margin);
        if !is_nested_text {
            text_margin = margin_of_open_text(line);
        }
        let key = key_of(line.text).filter(|key| match &mut unseen {
            Some(unseen) => line.indent() == margin && unseen.remove(key.name),
            None => starts_entry(text, line, key, margin, entries.last()),
        });
        if let Some(key) = key {
            let value_span = Span::new(line.span.start + key.value_start, line.span.end).trimmed(text);
            let separator_end = line.span.start + key.value_start;
            entries.push(Entry {
                key: key.name.to_owned(),
                key_span: Span::of(key.written, text),
                value_span: if value_span.is_empty() { Span::at(separator_end) } else { value_span },
                separator_end,
                lines: line.with_ending(),
                value: Value::Null,
                style: Style::Plain,
                fault: None,
                is_misindented: line.indent() > margin,
            });
        } else if let Some(entry) = entries.last_mut() {
            let holds_comments = text[entry.value_span].starts_with(['|', '>', '"', '\'']) && line.indent() > margin;
            if is_content(&line) || holds_comments || is_nested_text {
                let content = line.span.trimmed(text);
                let start = if entry.value_span.is_empty() { content.start } else { entry.value_span.start };
                entry.value_span = Span::new(start, content.end);
                entry.lines.end = line.next;
            }
        }
    }
    entries.iter_mut().for_each(|entry| entry.style = Style::of(&text[entry.value_span]));
    entries
}

/// Where a line opens a block scalar or leaves a quote open, lines indented past this are text, even after a `#`.
fn margin_of_open_text(line: Line<'_>) -> Option<usize> {
    let item = line.text.trim_start_matches([' ', '\t', '-']);
    let (margin, value) = match key_of(item) {
        Some(key) => (line.text.len() - item.len(), &item[key.value_start..]),
        None => (line.indent(), item),
    };
    let mut value = value.trim_start();
    // An anchor or a tag may come first.
    while value.starts_with(['&', '!']) {
        value = value.split_once(' ')?.1.trim_start();
    }
    match Style::of(value) {
        Style::Block => Some(margin),
        Style::Quoted(quote) if !value[1..].contains(quote) => Some(margin),
        _ => None,
    }
}

/// In a block that does not parse, tells a key from a wrapped sentence that happens to hold a colon.
fn starts_entry(text: &str, line: Line<'_>, key: &Key<'_>, margin: usize, previous: Option<&Entry>) -> bool {
    let Some(previous) = previous else { return true };
    let inline_value = text[previous.separator_end..previous.lines.end].lines().next().unwrap_or_default().trim();
    if line.indent() == margin {
        let is_list_item = line.text.trim_start().starts_with('-') && inline_value.is_empty();
        let is_required = prose::is_one_of(key.name, &["name", "description"]);
        let is_sentence = key.name.contains(' ') || key.name.starts_with(char::is_uppercase) && !is_required;
        let near = prose::before(text, previous.value_span.end, previous.value_span.len().min(2000));
        let is_in_example = near.rfind("<example>") > near.rfind("</example>");
        return !(is_list_item || TEXT_KEYS.contains(&&*previous.key) && (is_sentence || is_in_example));
    }
    let is_identifier = key.name.chars().all(|c| c.is_ascii_lowercase() || matches!(c, '-' | '_'));
    let could_be_wrapped = TEXT_KEYS.contains(&&*previous.key) && !key.name.contains(['-', '_']) && key.name != "name";
    is_identifier
        && key.is_well_formed
        && !inline_value.is_empty()
        && !inline_value.starts_with(['|', '>', '[', '{', '&', '#'])
        && (!could_be_wrapped || line.indent() == margin + 1)
}

#[cfg(test)]
mod tests {
    use crate::syntax::frontmatter::Frontmatter;

    #[test]
    fn an_entry_ends_with_a_hash_line_only_where_that_is_text() {
        for (entry, comment) in [
            ("metadata:\n  note: |\n    Sift.\n    # Twice\n", "  # Aside\n"),
            ("metadata:\n  note: &a >-\n    # Twice\n\n    # Thrice\n", "# Aside\n"),
            ("metadata:\n  note: \"Sift\n    # twice\"\n", ""),
            ("hooks:\n  - run: |\n      sift\n      # twice\n", "    # Aside\n"),
            ("steps:\n- |\n  Sift.\n  # Twice\n", ""),
            ("metadata:\n  note: |\n    a: |\n  unit: g\n", "      # Aside\n"),
            ("metadata:\n  note: cups | grams\n", "    # Aside\n"),
        ] {
            let text = format!("---\n{entry}{comment}name: flour\n---\n");
            let frontmatter = Frontmatter::parse(&text).unwrap();
            assert!(frontmatter.error.is_none(), "{text}");
            assert_eq!(&text[frontmatter.entries[0].lines], entry);
            assert_eq!(frontmatter.entries[0].content_span(&text).end, "---\n".len() + entry.len() - 1, "{text}");
        }
    }
}
