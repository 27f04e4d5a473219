//! Claude Code 2.0 knows no YAML: every line with a colon is a key and its value.

use super::claude_text::{FROM_BODY, HIDDEN, first_line, split, trim};
use super::{Reading, Unlisted, missing, not_opened};
use crate::agents::SkillFile;
use crate::agents::yaml::before_comment;

pub fn read(file: &SkillFile) -> Result<Reading, Unlisted> {
    let (frontmatter, body) = split(file.text).ok_or_else(|| why_unread(file.text))?;
    let field = |wanted: &str| {
        let mut fields = frontmatter.rsplit('\n').filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| trim(key) == wanted).map(|(_, value)| unquote(trim(value)))
    };
    if field("disable-model-invocation") == Some("true") {
        return Err(Unlisted::Hidden(HIDDEN));
    }
    let written = field("description");
    let when_to_use = field("when_to_use").filter(|text| !text.is_empty());
    match (written, when_to_use) {
        (None, None) => return Err(missing("description").into()),
        (Some(""), None) => return Err("no description follows `description:` on the same line".into()),
        _ => {}
    }
    let description = written.map_or_else(|| first_line(body), str::to_owned);
    Ok(Reading {
        name: file.folder_name().to_owned(),
        shown: when_to_use.map(|when_to_use| format!("{description} (project) - {when_to_use}")),
        is_stand_in: written.is_none_or(is_block_header),
        notes: written.is_none().then(|| FROM_BODY.to_owned()).into_iter().collect(),
        description,
        ..Reading::default()
    })
}

fn why_unread(text: &str) -> &'static str {
    if text.lines().next().is_some_and(|line| line.trim_end() == "---") { super::NOT_CLOSED } else { not_opened(text) }
}

/// Each end loses a quote, matched or not.
fn unquote(value: &str) -> &str {
    let value = value.strip_prefix(['"', '\'']).unwrap_or(value);
    value.strip_suffix(['"', '\'']).unwrap_or(value)
}

fn is_block_header(value: &str) -> bool {
    let options = before_comment(value).strip_prefix(['|', '>']);
    options.is_some_and(|options| options.chars().all(|option| matches!(option, '+' | '-' | '1'..='9')))
}
