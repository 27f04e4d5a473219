//! Codex reads YAML into typed fields, and retries once with prose values quoted.

use serde::Deserialize;
use serde_yaml::{Mapping, Value};

use super::{Reading, Unlisted, between_fences, check_length, missing, not_text, without_byte_order_mark};
use crate::agents::yaml::{Dialect, Document, before_comment};
use crate::agents::{SkillFile, Target};
use crate::syntax::yaml;

const NAMES_ONLY: &str = "by default it shows its model only names and paths, without descriptions";

pub fn read(file: &SkillFile) -> Result<Reading, Unlisted> {
    let profile = Target::Codex.profile();
    let frontmatter = between_fences(file.text, |line| line.trim() == "---")?;
    let document = parse(frontmatter).or_else(|reason| parse(&quote_prose(frontmatter)).map_err(|_| reason))?;
    let field = |key| {
        let text = document.get(key).filter(|value| !value.is_null()).and_then(|_| document.text(key))?;
        Some(text.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
    };
    let name = field("name").unwrap_or_else(|| file.folder_name().to_owned());
    check_length("name", &name, profile.max_name)?;
    let description = field("description").ok_or_else(|| missing("description"))?;
    if let Some(reason) = file.openai_yaml.and_then(hidden_by_policy) {
        return Err(Unlisted::Hidden(reason));
    }
    let limit = profile.max_description.filter(|&limit| description.chars().count() > limit);
    let shown = limit.map(|limit| description.chars().take(limit - "...".len()).collect::<String>() + "...");
    let notes = vec![NAMES_ONLY.to_owned()];
    Ok(Reading { name, description, is_truncated: shown.is_some(), shown, notes, ..Reading::default() })
}

fn parse(frontmatter: &str) -> Result<Document, String> {
    let document = Dialect::Serde.parse(frontmatter)?;
    let metadata = document.get("metadata");
    let is_left_empty = |value: &Value| value.is_null() && document.written("metadata") == Some("");
    if metadata.is_some_and(|value| !value.is_mapping() && !is_left_empty(value)) {
        return Err("its metadata is not a map".to_owned());
    }
    let texts = [
        ("name", document.get("name")),
        ("description", document.get("description")),
        ("short-description", metadata.and_then(|metadata| metadata.get("short-description"))),
    ];
    match texts.iter().find(|(_, value)| value.is_some_and(is_collection)) {
        Some((key, _)) => Err(not_text(key)),
        None => Ok(document),
    }
}

fn is_collection(value: &Value) -> bool {
    value.is_sequence() || value.is_mapping()
}

/// Works a line at a time, at any depth, and leaves block scalars and comments as they are.
fn quote_prose(frontmatter: &str) -> String {
    let mut block_margin = None;
    let lines = frontmatter.lines().map(|line| {
        let indent = line.len() - line.trim_start_matches(' ').len();
        block_margin = block_margin.filter(|&margin| indent > margin || line.trim().is_empty());
        let entry = line.split_once(':').filter(|(key, rest)| !key.trim().is_empty() && rest.starts_with([' ', '\t']));
        let Some((key, rest)) = entry.filter(|_| block_margin.is_none()) else { return line.to_owned() };
        let value = before_comment(rest).trim();
        block_margin = value.starts_with(['|', '>']).then_some(indent);
        if is_prose(value) { format!("{key}: '{}'", value.replace('\'', "''")) } else { line.to_owned() }
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn is_prose(value: &str) -> bool {
    let has_separator = value.split(':').skip(1).any(|after| after.starts_with(char::is_whitespace));
    !value.starts_with(['|', '>', '"', '\''])
        && (has_separator || value.starts_with(['[', '{', '@', '`']) && yaml::parse(value).is_err())
}

/// A mistake anywhere in agents/openai.yaml makes Codex ignore the whole file.
fn hidden_by_policy(openai_yaml: &str) -> Option<&'static str> {
    let settings: Settings = serde_yaml::from_value(yaml::parse(without_byte_order_mark(openai_yaml)).ok()?).ok()?;
    let policy = settings.policy?;
    let products = policy.products.iter().map(|product| product.to_ascii_lowercase()).collect::<Vec<_>>();
    if settings.interface.is_some_and(|interface| interface.get("display_name").is_some_and(is_collection))
        || settings.dependencies.is_some_and(|it| it.get("tools").is_some_and(|tools| tools.is_string()))
        || products.iter().any(|product| !["codex", "chatgpt", "atlas"].contains(&product.as_str()))
    {
        None
    } else if policy.allow_implicit_invocation == Some(false) {
        Some("agents/openai.yaml sets allow_implicit_invocation to false")
    } else {
        (!products.is_empty() && !products.iter().any(|product| product == "codex"))
            .then_some("agents/openai.yaml limits it to other products")
    }
}

#[derive(Deserialize)]
struct Settings {
    interface: Option<Mapping>,
    dependencies: Option<Mapping>,
    policy: Option<Policy>,
}

#[derive(Deserialize)]
struct Policy {
    allow_implicit_invocation: Option<bool>,
    #[serde(default)]
    products: Vec<String>,
}
