//! Uploads to claude.ai and the Skills API, by their documented rules. The service itself was not measured.

use super::{Reading, Unlisted, between_fences, spec};
use crate::agents::yaml::Dialect;
use crate::agents::{SkillFile, Target};

pub fn read(file: &SkillFile) -> Result<Reading, Unlisted> {
    let frontmatter = between_fences(file.text, |line| line.trim_end() == "---")?;
    let reading = spec::validate(&Dialect::Python.parse(frontmatter)?, Target::ClaudeUpload.profile())?;
    if !reading.name.is_ascii() {
        return Err("its name is not ASCII".into());
    }
    if let Some(word) = ["anthropic", "claude"].into_iter().find(|word| reading.name.contains(word)) {
        return Err(format!("its name has the reserved word \"{word}\"").into());
    }
    if has_tag(&reading.description) {
        return Err("its description has a tag in angle brackets".into());
    }
    Ok(reading)
}

fn has_tag(text: &str) -> bool {
    text.split('<').skip(1).any(|rest| rest.starts_with(|c: char| c.is_alphabetic() || c == '/') && rest.contains('>'))
}
