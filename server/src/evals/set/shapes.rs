//! The ways in which authors lay out an eval set.

use serde_json::{Map, Value};

/// The first two are skill-creator's.
const WRAPPERS: [&str; 8] =
    ["queries", "evals", "triggers", "trigger_evals", "evaluations", "eval_queries", "items", "test_cases"];
const TEXT_KEYS: [&str; 4] = ["query", "prompt", "q", "question"];
const BOOLEAN_LABELS: [&str; 2] = ["should_trigger", "skill_should_trigger"];
/// These hold prose in sets that test something else.
const WORD_LABELS: [&str; 3] = ["expect", "expected", "type"];
const TWO_LISTS: [&str; 2] = ["should_trigger", "should_not_trigger"];

pub(super) struct Item<'a> {
    pub text: &'a str,
    pub should_trigger: bool,
    /// The JSON pointer of the text.
    pub pointer: String,
}

pub(super) struct Fault {
    pub cause: String,
    pub pointer: String,
}

struct List<'a> {
    key: Option<&'a str>,
    values: &'a [Value],
    /// Set where the list's name labels its items.
    label: Option<bool>,
}

pub(super) fn items(root: &Value) -> Result<Vec<Item<'_>>, Fault> {
    let mut items = Vec::new();
    for list in lists(root)? {
        for (index, value) in list.values.iter().enumerate() {
            items.extend(list.item(index, value)?);
        }
    }
    if items.is_empty() { Err(fault("it must hold at least one query", "")) } else { Ok(items) }
}

/// Whether this is meant as a trigger set, well formed or not. A set of tasks with expected outputs is not.
pub(super) fn has_labels(root: &Value) -> bool {
    let is_labelled = |list: &List<'_>| list.label.is_some() || list.values.iter().any(|value| label(value).is_some());
    lists(root).is_ok_and(|lists| lists.iter().any(is_labelled))
}

fn lists(root: &Value) -> Result<Vec<List<'_>>, Fault> {
    let no_list = || fault("it must be a list of queries, or an object with that list under `queries`", "");
    let object = match root {
        Value::Array(values) => return Ok(vec![List { key: None, values, label: None }]),
        Value::Object(object) => object,
        _ => return Err(no_list()),
    };
    if WRAPPERS[..2].iter().all(|key| object.contains_key(*key)) {
        return Err(fault("it must hold exactly one of `queries` and `evals`", ""));
    }
    let mut wrappers = WRAPPERS.into_iter().filter(|key| object.contains_key(*key));
    // A file may hold tasks under one key and trigger queries under another.
    let has_labels =
        |key: &&str| object[*key].as_array().is_some_and(|list| list.iter().any(|item| label(item).is_some()));
    if let Some(key) = wrappers.clone().find(has_labels) {
        return Ok(vec![list(object, key)?]);
    }
    let pair: Vec<_> = object.keys().filter(|key| TWO_LISTS.contains(&key.as_str())).collect();
    if pair.is_empty() {
        return Ok(vec![list(object, wrappers.next().ok_or_else(no_list)?)?]);
    }
    pair.into_iter().map(|key| Ok(List { label: Some(key == TWO_LISTS[0]), ..list(object, key)? })).collect()
}

fn list<'a>(object: &'a Map<String, Value>, key: &'a str) -> Result<List<'a>, Fault> {
    let values = object[key].as_array().ok_or_else(|| fault(format!("`{key}` must be a list"), format!("/{key}")))?;
    Ok(List { key: Some(key), values, label: None })
}

impl List<'_> {
    fn item<'a>(&self, index: usize, value: &'a Value) -> Result<Option<Item<'a>>, Fault> {
        let pointer = self.key.map_or_else(|| format!("/{index}"), |key| format!("/{key}/{index}"));
        let place = match self.key.filter(|_| self.label.is_some()) {
            Some(key) => format!("item {index} of `{key}`"),
            None => format!("item {index}"),
        };
        let bad = |cause: &str| fault(format!("{place}{cause}"), &pointer);
        let (key, text, text_pointer) = match value {
            Value::String(_) if self.label.is_some() => ("query", value, pointer.clone()),
            Value::Object(object) => {
                let key = TEXT_KEYS.into_iter().find(|key| object.contains_key(*key));
                let key = key.ok_or_else(|| bad(" has no `query`"))?;
                (key, &object[key], format!("{pointer}/{key}"))
            }
            _ if self.label.is_some() => return Err(bad(" must be a string")),
            _ => return Err(bad(" must be an object with `query` and `should_trigger`")),
        };
        let text = text.as_str().ok_or_else(|| bad(&format!(": `{key}` must be a string")))?;
        if text.trim().is_empty() {
            return Err(bad(&format!(": `{key}` is empty")));
        }
        // A row of a starter set that is not filled in yet.
        if text.starts_with("[TODO: ") {
            return Ok(None);
        }
        match self.label.map(Ok).or_else(|| label(value)) {
            Some(Ok(should_trigger)) => Ok(Some(Item { text, should_trigger, pointer: text_pointer })),
            Some(Err(key)) => Err(bad(&format!(": `{key}` must be true or false, not {}", value[key]))),
            None if value["type"].as_str().is_some_and(|kind| kind.starts_with("edge")) => Ok(None),
            None => Err(bad(" has no `should_trigger`")),
        }
    }
}

/// The error is the key of a label that is not a boolean.
fn label(item: &Value) -> Option<Result<bool, &'static str>> {
    if let Some(key) = BOOLEAN_LABELS.into_iter().find(|key| item.get(key).is_some()) {
        return Some(item[key].as_bool().ok_or(key));
    }
    WORD_LABELS.into_iter().find_map(|key| match &item[key] {
        Value::Bool(flag) => Some(Ok(*flag)),
        Value::String(word) => match word.to_lowercase().replace(['_', ' '], "-").as_str() {
            "trigger" | "should-trigger" => Some(Ok(true)),
            "no-trigger" | "should-not-trigger" => Some(Ok(false)),
            _ => None,
        },
        _ => None,
    })
}

fn fault(cause: impl Into<String>, pointer: impl Into<String>) -> Fault {
    Fault { cause: cause.into(), pointer: pointer.into() }
}
