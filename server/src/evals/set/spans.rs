//! Where each value of a document lies, by JSON pointer. Neither parser keeps positions in its values.

use std::collections::BTreeMap;

use granit_parser::{Event, Parser};
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

use super::without_byte_order_mark;
use crate::syntax::Span;

type Spans = FxHashMap<String, Span>;

/// A query lies no deeper than wrapper, index and key.
const MAX_DEPTH: usize = 3;
/// No key that we look up is longer, and a long one would be copied into the pointer of every value below it.
const MAX_KEY_BYTES: usize = 32;

pub(super) fn in_json(text: &str) -> Spans {
    let mut spans = Spans::default();
    let mut pending = vec![(String::new(), without_byte_order_mark(text), 0)];
    while let Some((pointer, json, depth)) = pending.pop() {
        if depth < MAX_DEPTH {
            let members: BTreeMap<String, &RawValue> = serde_json::from_str(json).unwrap_or_default();
            let items: Vec<&RawValue> = serde_json::from_str(json).unwrap_or_default();
            let indexed = items.into_iter().enumerate().map(|(index, item)| (index.to_string(), item));
            let children = members.into_iter().filter(|(key, _)| key.len() <= MAX_KEY_BYTES).chain(indexed);
            pending.extend(children.map(|(key, child)| (format!("{pointer}/{key}"), child.get(), depth + 1)));
        }
        spans.insert(pointer, Span::of(json, text));
    }
    spans
}

pub(super) fn in_yaml(text: &str) -> Spans {
    enum Open {
        List { count: usize },
        Map { key: Option<String> },
    }
    let content = without_byte_order_mark(text);
    let mut spans = Spans::default();
    let mut open: Vec<(String, Open)> = Vec::new();
    for (event, place) in Parser::new_from_str(content).map_while(Result::ok) {
        let (word, opened) = match event {
            Event::Scalar { value, .. } if value.len() <= MAX_KEY_BYTES => (value.into_owned(), None),
            Event::Scalar { .. } | Event::Alias { .. } => (String::new(), None),
            Event::SequenceStart { .. } => (String::new(), Some(Open::List { count: 0 })),
            Event::MappingStart { .. } => (String::new(), Some(Open::Map { key: None })),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                open.pop();
                continue;
            }
            _ => continue,
        };
        let pointer = match open.last_mut() {
            Some((parent, Open::List { count })) => format!("{parent}/{}", std::mem::replace(count, *count + 1)),
            Some((parent, Open::Map { key })) => match key.take() {
                Some(key) => format!("{parent}/{key}"),
                None => {
                    *key = Some(word);
                    "key".to_owned()
                }
            },
            None => String::new(),
        };
        let span = Span::from(place.byte_range().unwrap_or_default()).shifted(text.len() - content.len());
        spans.insert(pointer.clone(), span.trimmed(text));
        open.extend(opened.map(|opened| (pointer, opened)));
    }
    spans
}
