//! Gemini CLI reads YAML, and falls back on picking the name and description out of the lines.

use super::{EMPTY, Reading, Unlisted, between_fences, missing, without_byte_order_mark};
use crate::agents::SkillFile;
use crate::agents::yaml::{BLANKS, Dialect};

pub fn read(file: &SkillFile) -> Result<Reading, Unlisted> {
    // The mark is dropped once in decoding and once more in matching.
    let text = without_byte_order_mark(without_byte_order_mark(file.text));
    let is_fence = |line: &str| line.trim_end_matches([' ', '\t', '\r', '\n']) == "---";
    let frontmatter = match (between_fences(text, is_fence), text.split_once('\n')) {
        // A second fence straight after the first does not close it.
        (Err(EMPTY), Some((_, rest))) => between_fences(rest, is_fence).or(Err(EMPTY))?,
        (frontmatter, _) => frontmatter?,
    };
    let (name, description) = from_yaml(frontmatter).map_or_else(|| from_lines(frontmatter), Ok)?;
    let name = name.replace([':', '\\', '/', '<', '>', '*', '?', '"', '|'], "-");
    Ok(Reading { name, description, ..Reading::default() })
}

fn from_yaml(frontmatter: &str) -> Option<(String, String)> {
    let document = Dialect::JsYaml4.parse(frontmatter).ok()?;
    Some((document.javascript_string("name")?.to_owned(), document.javascript_string("description")?.to_owned()))
}

/// The last `name:` and `description:` win, in any case and at any depth.
fn from_lines(frontmatter: &str) -> Result<(String, String), String> {
    let (mut name, mut description) = (None, None);
    let mut lines = frontmatter.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(value) = value_of(line, "name") {
            name = Some(unquote(value).to_owned());
        } else if let Some(value) = value_of(line, "description") {
            let is_text = !matches!(value, "" | "|" | "|-" | "|+" | ">" | ">-" | ">+");
            let wrapped = std::iter::from_fn(|| lines.next_if(|next| continues(next, indent(line)))).map(str::trim);
            let parts: Vec<&str> = is_text.then_some(value).into_iter().chain(wrapped).collect();
            description = Some(unquote(&parts.join(" ")).to_owned());
        }
    }
    Ok((name.ok_or_else(|| missing("name"))?, description.ok_or_else(|| missing("description"))?))
}

fn value_of<'a>(line: &'a str, wanted: &str) -> Option<&'a str> {
    let (key, value) = line.split_once(':')?;
    key.trim_matches(BLANKS).eq_ignore_ascii_case(wanted).then(|| value.trim())
}

fn continues(line: &str, margin: usize) -> bool {
    let content = line.trim_start_matches(BLANKS);
    let is_word = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let is_key = content.split_once(':').is_some_and(|(key, _)| is_word(key.trim_end_matches(BLANKS)));
    let ends_it = content.is_empty()
        || content.starts_with('#')
        || is_key && indent(line) <= margin
        || value_of(line, "name").or(value_of(line, "description")).is_some();
    !ends_it
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(BLANKS).len()
}

fn unquote(value: &str) -> &str {
    ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(value)
}
