//! `skill-lsp.toml`. It comes with the repository, which is not trusted, so no key may name a program or a permission.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::file::SettingsFile;
use super::rule_levels::{self, RuleTable};
use crate::agents::Target;
use crate::skill::keys::nearest;
use crate::skill::{Grade, RuleLevel, Settings, SettingsFault};

pub const CONFIGURATION_FILE: &str = "skill-lsp.toml";
pub(super) const VERSION: i64 = 1;

pub(super) struct Configuration {
    exclude: Gitignore,
    /// The top level, and then each override.
    layers: Vec<Layer>,
}

struct Layer {
    /// `None` for all files.
    paths: Option<Gitignore>,
    targets: Option<Vec<Target>>,
    house_keys: Vec<String>,
    min_grade: Option<Grade>,
    levels: Vec<(&'static str, RuleLevel)>,
}

#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<i64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct TopTable {
    #[serde(rename = "version")]
    _version: i64,
    exclude: Vec<Spanned<String>>,
    targets: Option<Spanned<Vec<Target>>>,
    house_keys: Vec<String>,
    min_grade: Option<Grade>,
    rules: RuleTable,
    overrides: Vec<Spanned<OverrideTable>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct OverrideTable {
    paths: Vec<Spanned<String>>,
    targets: Option<Spanned<Vec<Target>>>,
    house_keys: Vec<String>,
    min_grade: Option<Grade>,
    rules: RuleTable,
}

impl Configuration {
    pub fn read(path: &Path) -> Result<Self, SettingsFault> {
        let file = SettingsFile::read(path)?;
        if let Versioned { version: Some(version) } = parsed(&file)? {
            file.check_version(version.span().start, *version.get_ref(), VERSION)?;
        }
        let TopTable { exclude, targets, house_keys, min_grade, rules, overrides, .. } = parsed(&file)?;
        let mut layers =
            vec![Layer::new(&file, OverrideTable { paths: Vec::new(), targets, house_keys, min_grade, rules })?];
        for table in overrides {
            if table.get_ref().paths.is_empty() {
                return Err(file.fault(table.span().start, "this override has no `paths`, so it applies to nothing"));
            }
            layers.push(Layer::new(&file, table.into_inner())?);
        }
        Ok(Self { exclude: patterns(&file, &exclude)?, layers })
    }

    /// `file` lies below the configuration's folder.
    pub fn apply(&self, file: &Path, settings: &mut Settings, targets: &mut Vec<Target>) {
        settings.is_excluded = matches(&self.exclude, file);
        for layer in self.layers.iter().filter(|layer| layer.paths.as_ref().is_none_or(|paths| matches(paths, file))) {
            if let Some(own) = &layer.targets {
                targets.clone_from(own);
            }
            settings.house_keys.extend_from_slice(&layer.house_keys);
            settings.min_grade = layer.min_grade.or(settings.min_grade);
            settings.levels.extend(layer.levels.iter().copied());
        }
    }
}

impl Layer {
    fn new(file: &SettingsFile<'_>, table: OverrideTable) -> Result<Self, SettingsFault> {
        if let Some(empty) = table.targets.as_ref().filter(|targets| targets.get_ref().is_empty()) {
            return Err(file.fault(empty.span().start, "`targets` is empty: name a target, or remove the key"));
        }
        Ok(Self {
            paths: (!table.paths.is_empty()).then(|| patterns(file, &table.paths)).transpose()?,
            targets: table.targets.map(Spanned::into_inner),
            house_keys: table.house_keys,
            min_grade: table.min_grade,
            levels: rule_levels::read(file, &table.rules)?,
        })
    }
}

fn matches(patterns: &Gitignore, file: &Path) -> bool {
    patterns.matched_path_or_any_parents(file, false).is_ignore()
}

fn parsed<T: DeserializeOwned>(file: &SettingsFile<'_>) -> Result<T, SettingsFault> {
    toml::from_str(&file.text).map_err(|error| file.fault(error.span().map_or(0, |span| span.start), cause(&error)))
}

/// serde's "unknown field `a`, expected one of `b`, `c`", in the file's own terms and with a suggestion.
fn cause(error: &toml::de::Error) -> String {
    const TERMS: [(&str, &str); 4] = [
        ("unknown field", "unknown key"),
        ("unknown variant", "unknown value"),
        ("expected a sequence", "expected a list in `[…]`"),
        ("expected i64", "expected a whole number"),
    ];
    let message =
        TERMS.iter().fold(error.message().to_owned(), |message, (theirs, ours)| message.replace(theirs, ours));
    let mut quoted = message.split('`').skip(1).step_by(2);
    let written = quoted.next().filter(|_| message.starts_with("unknown "));
    match written.and_then(|written| nearest(written, quoted)) {
        Some(intended) => format!("{}; did you mean `{intended}`?", message.split(", expected").next().unwrap_or("")),
        None => message,
    }
}

/// As in a `.gitignore` in the configuration's folder.
fn patterns(file: &SettingsFile<'_>, patterns: &[Spanned<String>]) -> Result<Gitignore, SettingsFault> {
    let mut builder = GitignoreBuilder::new(file.folder());
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        let written = pattern.get_ref();
        let fault = |cause: &str| file.fault(pattern.span().start, format!("bad pattern `{written}`: {cause}"));
        // Each of these would be accepted, and match nothing.
        match written.trim() {
            "" | "." | "./" => return Err(fault("it names nothing; `*` matches everything")),
            _ if written.contains('\\') => return Err(fault("separate folders with `/`, on Windows too")),
            _ if written.split('/').any(|part| part == "..") => {
                return Err(fault("it leads out of this file's folder"));
            }
            _ if written.starts_with('#') => return Err(fault("write `[#]` for a `#` at the start")),
            _ => {}
        }
        builder
            .add_line(
                None,
                &written.replacen("./", "/", usize::from(written.trim_start_matches('!').starts_with("./"))),
            )
            .map_err(|error| match error {
                ignore::Error::Glob { err, .. } => fault(&err),
                other => fault(&other.to_string()),
            })?;
    }
    builder.build().map_err(|error| file.fault(patterns.first().map_or(0, |first| first.span().start), error))
}
