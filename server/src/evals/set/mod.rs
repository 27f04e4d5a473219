//! Eval sets: queries, each labelled with whether the skill should trigger on it.

mod find;
mod shapes;
mod spans;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

pub use find::find_eval_set;

use crate::syntax::{LineIndex, Span, without_byte_order_mark, yaml};

const MAX_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct EvalSet {
    pub path: PathBuf,
    /// In file order, duplicates included. Everything else refers to a query by its index here.
    pub queries: Vec<Query>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    pub text: String,
    /// Missing only for a sentence that the user tries by itself.
    pub should_trigger: Option<bool>,
    /// The query's text in its file, with any quotes.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("Invalid eval set: {}: {cause}", path.display())]
pub struct InvalidEvalSet {
    pub path: PathBuf,
    pub cause: String,
    /// The place of the fault, or the start of the file.
    pub span: Span,
}

impl Query {
    pub fn new(text: impl Into<String>, should_trigger: Option<bool>) -> Self {
        Self { text: text.into(), should_trigger, span: Span::default() }
    }
}

impl EvalSet {
    pub fn read(path: &Path) -> Result<Self, InvalidEvalSet> {
        Self::parse(path, &read_text(path)?)
    }

    /// The text is YAML if the path says so, and otherwise JSON.
    pub fn parse(path: &Path, text: &str) -> Result<Self, InvalidEvalSet> {
        let invalid = |cause, span| InvalidEvalSet { path: path.to_owned(), cause, span };
        let root = parse_value(path, text).map_err(|(cause, offset)| invalid(cause, Span::at(offset)))?;
        let spans = if is_yaml(path) { spans::in_yaml(text) } else { spans::in_json(text) };
        let span_of = |pointer: &str| spans.get(pointer).copied();
        let items = shapes::items(&root).map_err(|fault| match span_of(&fault.pointer) {
            Some(span) if !fault.pointer.is_empty() => {
                invalid(format!("{} (line {})", fault.cause, LineIndex::new(text).row(span.start) + 1), span)
            }
            _ => invalid(fault.cause, Span::default()),
        })?;
        let queries = items.into_iter().map(|item| Query {
            span: span_of(&item.pointer).unwrap_or_default(),
            ..Query::new(item.text, Some(item.should_trigger))
        });
        Ok(Self { path: path.to_owned(), queries: queries.collect() })
    }
}

/// A JSON or YAML file, read as an eval set is. The error is its cause.
pub(super) fn read_value(path: &Path) -> Result<Value, String> {
    parse_value(path, &read_text(path).map_err(|error| error.cause)?).map_err(|(cause, _)| cause)
}

fn read_text(path: &Path) -> Result<String, InvalidEvalSet> {
    let invalid = |cause| InvalidEvalSet { path: path.to_owned(), cause, span: Span::default() };
    let unreadable = |error| invalid(format!("cannot read it: {error}"));
    if fs::metadata(path).map_err(unreadable)?.len() > MAX_BYTES {
        return Err(invalid(format!("it is larger than {} MiB", MAX_BYTES >> 20)));
    }
    String::from_utf8(fs::read(path).map_err(unreadable)?).map_err(|error| match error.as_bytes() {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => invalid("it is UTF-16; save it as UTF-8".to_owned()),
        _ => invalid("it is not valid UTF-8".to_owned()),
    })
}

/// The error is a cause and its offset.
fn parse_value(path: &Path, text: &str) -> Result<Value, (String, usize)> {
    let content = without_byte_order_mark(text);
    let start = text.len() - content.len();
    if !is_yaml(path) {
        return serde_json::from_str(content).map_err(|error| {
            let line_start: usize =
                content.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            (format!("invalid JSON: {error}"), start + line_start)
        });
    }
    match yaml::parse(content) {
        Ok(value) => serde_json::to_value(value).map_err(|error| (format!("invalid YAML: {error}"), 0)),
        Err(yaml::Error::Limit(_)) => Err(("a YAML set is limited to 64 KiB and 64 levels; use JSON".to_owned(), 0)),
        Err(yaml::Error::Invalid(error)) => {
            Err((format!("invalid YAML: {error}"), start + error.location().map_or(0, |location| location.index())))
        }
    }
}

fn is_yaml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each query as its sign and the text of its span.
    fn read(name: &str, text: &str) -> Result<Vec<String>, String> {
        let set = EvalSet::parse(name.as_ref(), text).map_err(|error| error.to_string())?;
        let sign = |query: &Query| if query.should_trigger == Some(true) { '+' } else { '-' };
        Ok(set.queries.iter().map(|query| format!("{}{}", sign(query), &text[query.span])).collect())
    }

    #[test]
    fn every_wrapper_text_key_and_label_is_read() {
        let labels = [
            ("should_trigger", "true", "false"),
            ("skill_should_trigger", "true", "false"),
            ("expect", "\"trigger\"", "\"no-trigger\""),
            ("expected", "true", "false"),
            ("type", "\"should-trigger\"", "\"should_not_trigger\""),
        ];
        for wrapper in ["queries", "evals", "triggers", "trigger_evals", "evaluations", "eval_queries", "items"] {
            for key in ["query", "prompt", "q", "question"] {
                for (label, yes, no) in labels {
                    let list =
                        format!(r#"[{{"{key}": "é", "{label}": {yes}, "id": 1}}, {{"{label}": {no}, "{key}": "é"}}]"#);
                    for text in [format!(r#"{{"note": [1], "{wrapper}": {list}}}"#), list] {
                        for name in ["set.json", "set.yaml"] {
                            assert_eq!(read(name, &text).unwrap(), ["+\"é\"", "-\"é\""], "{name} {text}");
                        }
                    }
                }
            }
        }
    }

    #[test]
    fn two_lists_are_read_in_file_order_with_a_byte_order_mark_and_crlf() {
        let json = "\u{feff}{\r\n\t\"should_not_trigger\": [\"技\"],\r\n\"should_trigger\": [{\"query\": \"\\ud83d\\ude00\"}]}";
        assert_eq!(read("a.json", json).unwrap(), ["-\"技\"", "+\"\\ud83d\\ude00\""]);
        let yaml =
            "\u{feff}# 技\r\nshould_trigger:\r\n  - Plan a trip\r\nshould_not_trigger:\r\n  - prompt: 'Tip: none'\r\n";
        assert_eq!(read("a.yml", yaml).unwrap(), ["+Plan a trip", "-'Tip: none'"]);
    }

    #[test]
    fn an_edge_case_has_no_right_answer_and_is_left_out() {
        let text = r#"{"test_cases": [{"prompt": "a", "type": "edge"}, {"prompt": "b", "type": "should-trigger", "expected": "A plan"}]}"#;
        assert_eq!(read("a.json", text).unwrap(), ["+\"b\""]);
    }

    #[test]
    fn a_malformed_set_is_refused_with_the_file_the_item_and_the_cause() {
        let good = r#"{"query": "a", "should_trigger": true}"#;
        let cases = [
            (
                format!("[{good},\n{{\"query\": \"b\", \"should_trigger\": 1}}]"),
                "item 1: `should_trigger` must be true or false, not 1 (line 2)",
            ),
            (
                r#"[{"query": "a", "should_trigger": "true"}]"#.into(),
                "item 0: `should_trigger` must be true or false, not \"true\" (line 1)",
            ),
            (r#"[{"query": "a"}]"#.into(), "item 0 has no `should_trigger` (line 1)"),
            (r#"[{"query": 3, "should_trigger": true}]"#.into(), "item 0: `query` must be a string (line 1)"),
            (r#"[{"query": " ", "should_trigger": true}]"#.into(), "item 0: `query` is empty (line 1)"),
            (r#"[{"should_trigger": true}]"#.into(), "item 0 has no `query` (line 1)"),
            (r#"["a"]"#.into(), "item 0 must be an object with `query` and `should_trigger` (line 1)"),
            (format!(r#"{{"queries": [{good}], "evals": []}}"#), "it must hold exactly one of `queries` and `evals`"),
            (r#"{"queries": {}}"#.into(), "`queries` must be a list (line 1)"),
            ("[]".into(), "it must hold at least one query"),
            ("3".into(), "it must be a list of queries, or an object with that list under `queries`"),
            ("[\n{,]".into(), "invalid JSON: key must be a string at line 2 column 2"),
        ];
        for (text, cause) in cases {
            assert_eq!(read("a.json", &text), Err(format!("Invalid eval set: a.json: {cause}")));
        }
    }
}
