//! `skills-ref validate`, the specification's reference validator.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{NOT_CLOSED, Reading, Unlisted, check_length, missing, not_opened, not_text};
use crate::agents::yaml::{Dialect, Document, check_strict};
use crate::agents::{Profile, SkillFile, Target};

const KEYS: [&str; 6] = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
const MAX_COMPATIBILITY: usize = 500;

pub fn read(file: &SkillFile) -> Result<Reading, Unlisted> {
    // The frontmatter ends at the next `---`, even in the middle of a line.
    let rest = file.text.strip_prefix("---").ok_or(not_opened(file.text))?;
    let frontmatter = rest.split_once("---").ok_or(NOT_CLOSED)?.0.replace("\r\n", "\n").replace('\r', "\n");
    let document = Dialect::Python.parse(&frontmatter)?;
    check_strict(&frontmatter)?;
    let reading = validate(&document, Target::Spec.profile())?;
    if !reading.name.nfkc().eq(file.folder_name().nfkc()) {
        return Err("its name differs from its folder's".into());
    }
    Ok(reading)
}

/// The specification's rules for the fields.
pub fn validate(document: &Document, profile: &Profile) -> Result<Reading, String> {
    if let Some(key) = document.keys().find(|key| !KEYS.contains(&key.as_str())) {
        return Err(format!("`{key}` is not one of the specification's six keys"));
    }
    let text = |key| document.get(key).map(|_| document.text(key).ok_or_else(|| not_text(key))).transpose();
    let required = |key| text(key)?.filter(|text| !text.trim().is_empty()).ok_or_else(|| missing(key));
    let name = required("name")?.trim().to_owned();
    let normalized: String = name.nfkc().collect();
    check_length("name", &normalized, profile.max_name)?;
    let is_letter_or_digit = |c: char| c.is_alphanumeric() && !is_combining_mark(c);
    if normalized != normalized.to_lowercase()
        || !normalized.split('-').all(|word| !word.is_empty() && word.chars().all(is_letter_or_digit))
    {
        return Err("its name is not lower-case letters and digits joined by single hyphens".to_owned());
    }
    let description = required("description")?;
    check_length("description", &description, profile.max_description)?;
    check_length("compatibility", &text("compatibility")?.unwrap_or_default(), Some(MAX_COMPATIBILITY))?;
    Ok(Reading { name, description: description.trim().to_owned(), ..Reading::default() })
}
