//! The `[rules]` table, whose keys are rules, subjects or `all`.

use std::collections::BTreeMap;

use clap::ValueEnum;
use toml::{Spanned, Value};

use super::file::SettingsFile;
use crate::rules::{self, RULES, Rule, SUBJECTS};
use crate::skill::keys::nearest;
use crate::skill::{RuleLevel, SettingsFault, Severity};
use crate::syntax::prose;

pub(super) type RuleTable = BTreeMap<Spanned<String>, Spanned<Value>>;

pub(super) const LEVELS: [&str; 6] = ["off", "on", "hint", "information", "warning", "error"];

/// The narrower key comes later, so it wins wherever it stands in the file.
pub(super) fn read(
    file: &SettingsFile<'_>,
    table: &RuleTable,
) -> Result<Vec<(&'static str, RuleLevel)>, SettingsFault> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    let (groups, mut levels) = (groups(), Vec::new());
    for (key, value) in entries {
        let name = key.get_ref();
        let group = groups.iter().find(|(group, _)| group == name).map(|(_, rules)| rules.to_vec());
        let breadth = group.as_ref().map_or(0, Vec::len);
        let rules = group.or_else(|| rules::find(name).map(|rule| vec![rule]));
        let rules = rules.ok_or_else(|| file.fault(key.span().start, unknown(name, &groups)))?;
        let level = level(value.get_ref()).ok_or_else(|| {
            let choices = prose::listed(LEVELS.map(|level| format!("\"{level}\"")), "or");
            file.fault(value.span().start, format!("the level of `{name}` must be {choices}"))
        })?;
        levels.extend(rules.into_iter().map(|rule| (breadth, rule.id, level)));
    }
    levels.sort_by_key(|(breadth, ..)| std::cmp::Reverse(*breadth));
    Ok(levels.into_iter().map(|(_, id, level)| (id, level)).collect())
}

/// The keys that stand for several rules.
pub(super) fn groups() -> Vec<(String, &'static [&'static Rule])> {
    let subjects = SUBJECTS.iter().map(|(subject, rules)| (prose::slug(subject), *rules));
    std::iter::once(("all".to_owned(), &RULES[..])).chain(subjects).collect()
}

fn level(value: &Value) -> Option<RuleLevel> {
    match value.as_str()? {
        "off" => Some(RuleLevel::Off),
        "on" => Some(RuleLevel::On),
        severity => Severity::from_str(severity, false).ok().map(RuleLevel::At),
    }
}

fn unknown(name: &str, groups: &[(String, &[&Rule])]) -> String {
    if ["version", "exclude", "paths", "targets", "house-keys", "min-grade"].contains(&name) {
        return format!("`{name}` is no rule: move it above the table of rules");
    }
    match nearest(name, groups.iter().map(|(group, _)| group.as_str())).or_else(|| rules::intended_id(name)) {
        Some(intended) => format!("unknown rule `{name}`; did you mean `{intended}`?"),
        None => format!("unknown rule `{name}`; `skill-lsp explain` lists them all"),
    }
}
