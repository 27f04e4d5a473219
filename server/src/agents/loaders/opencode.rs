//! opencode reads frontmatter with gray-matter, and retries once with values that hold a colon made block scalars.

use super::{NOT_CLOSED, Reading, Unlisted, missing, not_opened, not_text, without_byte_order_mark};
use crate::agents::SkillFile;
use crate::agents::yaml::Dialect;

pub fn read(file: &SkillFile) -> Result<Reading, Unlisted> {
    let text = without_byte_order_mark(file.text);
    let (opening, rest) = text.split_once('\n').unwrap_or((text, ""));
    // The opening fence may name a language.
    let language = opening.strip_prefix("---").map(|language| language.trim_ascii().to_ascii_lowercase());
    if !matches!(language.as_deref(), Some("" | "yaml" | "yml")) {
        return Err(not_opened(text).into());
    }
    // Any line that starts with three dashes closes it, and so does the end of the file.
    let closing = if rest.starts_with("---") { Some(0) } else { rest.find("\n---") };
    let frontmatter = &rest[..closing.unwrap_or(rest.len())];
    let document = Dialect::JsYaml3.parse(frontmatter).or_else(|reason| match closing {
        None => Err(NOT_CLOSED.to_owned()),
        // The retry does not see past a byte order mark or anything after the dashes.
        Some(_) if matches!(opening, "---" | "---\r") && text.len() == file.text.len() => {
            Dialect::JsYaml3.parse(&with_block_scalars(frontmatter)).map_err(|_| reason)
        }
        Some(_) => Err(reason),
    })?;
    let field = |key| match document.get(key).filter(|value| !value.is_null()) {
        Some(_) => document.javascript_string(key).map(str::to_owned).ok_or_else(|| not_text(key)),
        None => Err(missing(key)),
    };
    Ok(Reading { name: field("name")?, description: field("description")?, ..Reading::default() })
}

/// Only top-level keys without a hyphen are rescued, so `argument-hint` never is.
fn with_block_scalars(frontmatter: &str) -> String {
    let is_key = |key: &str| {
        key.starts_with(|c: char| !c.is_ascii_digit()) && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let lines =
        frontmatter.lines().map(|line| match line.split_once(':').map(|(key, value)| (key.trim_end(), value.trim())) {
            Some((key, value)) if is_key(key) && value.contains(':') && !value.starts_with(['"', '\'']) => {
                format!("{key}: |-\n  {value}\n")
            }
            _ => format!("{line}\n"),
        });
    lines.collect()
}
