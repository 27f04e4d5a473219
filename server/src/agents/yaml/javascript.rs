//! Where JavaScript shows through in the loaders that are written in it.

use serde_yaml::Value;

/// What `String(value)` gives.
pub fn javascript_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string().replace("inf", "Infinity"),
        Value::Sequence(items) => items.iter().map(javascript_text).collect::<Vec<_>>().join(","),
        Value::Mapping(_) => "[object Object]".to_owned(),
        Value::Null | Value::Tagged(_) => String::new(),
    }
}

/// YAML 1.1's forms: `017`, `1_000`, `12:30`, `2024-01-15` and a time after it.
pub fn is_number_or_date(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(octal) = text.strip_prefix('0').filter(|rest| is_digits(rest)) {
        return !octal.contains(['8', '9']);
    }
    let (date, time) = text.split_once(['T', ' ']).unwrap_or((text, "0:0"));
    let is_time = time.contains(':') && time.chars().all(|c| c.is_ascii_digit() || ":.+- Z".contains(c));
    text.starts_with(|c: char| c.is_ascii_digit())
        && (text.split([':', '_']).all(is_digits)
            || date.split('-').all(is_digits) && date.split('-').map(str::len).eq([4, 2, 2]) && is_time)
}

/// JSON writers escape an emoji as two UTF-16 halves, which our parser refuses.
pub fn join_surrogate_escapes(yaml: &str) -> String {
    let unit = |escape: Option<&str>| u16::from_str_radix(escape?.strip_prefix("\\u")?, 16).ok();
    let mut joined = String::new();
    let mut rest = yaml;
    while let Some(at) = rest.find("\\u") {
        let halves = unit(rest.get(at..at + 6)).zip(unit(rest.get(at + 6..at + 12)));
        let pair = halves.and_then(|halves| char::decode_utf16(<[u16; 2]>::from(halves)).next()?.ok());
        let pair = pair.filter(|character| character.len_utf16() == 2);
        joined.push_str(&rest[..if pair.is_some() { at } else { at + 2 }]);
        joined.extend(pair);
        rest = &rest[at + if pair.is_some() { 12 } else { 2 }..];
    }
    joined + rest
}
