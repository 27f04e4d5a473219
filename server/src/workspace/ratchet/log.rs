//! `results.tsv`: darwin's nine columns, and then ours. One log serves every skill of a repository.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::syntax::{secrets, yaml};

/// Raise this when a column changes its meaning. `log_version` stays the tenth column, whatever follows it.
const VERSION: u32 = 1;
const HEADER: &str =
    "timestamp\tcommit\tskill\told_score\tnew_score\tstatus\tdimension\tnote\teval_mode\tlog_version\tfile\tedits";

pub struct Log {
    path: PathBuf,
    /// The skill whose rows are read and written.
    file: String,
}

pub struct Entry<'a> {
    pub commit: Option<&'a str>,
    pub skill: &'a str,
    pub old_score: Option<f64>,
    pub new_score: Option<f64>,
    pub status: Status,
    pub dimension: &'a str,
    pub note: &'a str,
    /// `full_test` or `dry_run`, or nothing where no edit was evaluated.
    pub eval_mode: Option<&'a str>,
    /// One line of JSON, or nothing.
    pub edits: &'a str,
}

#[derive(Clone, Copy, Debug)]
pub enum Status {
    Baseline,
    Keep,
    Revert,
    Error,
}

impl Log {
    pub(super) fn new(path: PathBuf, file: String) -> Self {
        Self { path, file }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The `edits` and the note of each of the skill's `revert` rows, oldest first. A malformed log has none.
    pub fn rejected(&self) -> Result<Vec<(String, String)>> {
        let (text, file) = (self.read()?, cell(&self.file));
        let rows = rows(&text).unwrap_or_default().into_iter().filter(|row| row[5] == "revert" && row[10] == file);
        Ok(rows.map(|row| (row[11].to_owned(), row[7].to_owned())).collect())
    }

    /// Moves a malformed log aside, and returns where to.
    pub fn set_aside_if_malformed(&self) -> Result<Option<PathBuf>> {
        if rows(&self.read()?).is_some() {
            return Ok(None);
        }
        let backup = super::back_up(&self.path, &fs::read(&self.path)?)?;
        fs::remove_file(&self.path)?;
        Ok(Some(backup))
    }

    pub fn append(&self, entry: &Entry) -> Result<()> {
        let score = |score: Option<f64>| score.map(|score| format!("{score:.1}")).unwrap_or_default();
        let cells = [
            &*jiff::Timestamp::now().strftime("%FT%TZ").to_string(),
            entry.commit.unwrap_or_default(),
            entry.skill,
            &score(entry.old_score),
            &score(entry.new_score),
            &format!("{:?}", entry.status).to_lowercase(),
            entry.dimension,
            &yaml::one_line(entry.note),
            entry.eval_mode.unwrap_or_default(),
            &VERSION.to_string(),
            &self.file,
            entry.edits,
        ];
        let append = || {
            let mut file = File::options().read(true).append(true).create(true).open(&self.path)?;
            // Another skill's run may be writing too.
            file.lock()?;
            let old = std::io::read_to_string(&file)?;
            let lead = if old.is_empty() {
                &format!("{HEADER}\n")
            } else if old.ends_with('\n') {
                ""
            } else {
                "\n"
            };
            file.write_all(format!("{lead}{}\n", cells.map(cell).join("\t")).as_bytes())
        };
        append().with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// A log from a later release is neither read nor replaced.
    fn read(&self) -> Result<String> {
        let bytes = match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            other => other.with_context(|| format!("cannot read {}", self.path.display()))?,
        };
        let text = String::from_utf8(bytes).unwrap_or_else(|_| "not UTF-8".to_owned());
        let latest = text.lines().filter_map(|line| line.split('\t').nth(9)?.parse::<u32>().ok()).max();
        ensure!(
            latest <= Some(VERSION),
            "{} was written by a later skill-lsp. Upgrade, or move it away",
            self.path.display()
        );
        Ok(text)
    }
}

/// Nothing if the log is malformed.
fn rows(text: &str) -> Option<Vec<[&str; 12]>> {
    let mut lines = text.trim_start_matches('\u{feff}').lines();
    if !text.is_empty() && lines.next() != Some(HEADER) {
        return None;
    }
    lines.filter(|line| !line.is_empty()).map(|line| line.split('\t').collect::<Vec<_>>().try_into().ok()).collect()
}

/// Text that cannot end its cell or row, open a quotation or be a spreadsheet's formula. The escapes are JSON's, so a
/// cell of JSON keeps its value.
fn cell(text: &str) -> String {
    let mut cell = String::from(match text.trim_start().chars().next() {
        None => return "-".to_owned(),
        Some('=' | '+' | '-' | '@' | '"') => "'",
        Some(_) => "",
    });
    for character in secrets::masked(text).chars() {
        match character {
            _ if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') => {
                cell.push_str(&format!("\\u{:04x}", u32::from(character)));
            }
            _ => cell.push(character),
        }
    }
    cell
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn rejection<'a>(note: &'a str, edits: &'a str) -> Entry<'a> {
        let (commit, old_score, new_score, eval_mode) = (None, Some(70.0), None, Some("full_test"));
        Entry {
            commit,
            skill: note,
            old_score,
            new_score,
            status: Status::Revert,
            dimension: "workflow",
            note,
            eval_mode,
            edits,
        }
    }

    #[test]
    fn a_skill_reads_only_its_own_rows_however_the_log_was_saved() {
        let folder = tempfile::tempdir().unwrap();
        let [own, other] =
            ["a/SKILL.md", "b/SKILL.md"].map(|file| Log::new(folder.path().join("log"), file.to_owned()));
        own.append(&rejection("=SUM(1)\tlower", "[1]")).unwrap();
        other.append(&rejection("lower", "[2]")).unwrap();
        let resaved = fs::read_to_string(own.path()).unwrap().trim_end().replace('\n', "\r\n");
        fs::write(own.path(), format!("\u{feff}{resaved}")).unwrap();
        own.append(&rejection("", "[3]")).unwrap();
        assert_eq!(own.set_aside_if_malformed().unwrap(), None);
        assert_eq!(own.rejected().unwrap(), [("[1]".into(), "'=SUM(1) lower".into()), ("[3]".into(), "-".into())]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn any_text_stays_in_its_cell_and_json_keeps_its_value(text in "[\t\r\n\"=\\\\a \u{1b}\u{85}\u{2028}é]{0,12}") {
            let folder = tempfile::tempdir().unwrap();
            let log = Log::new(folder.path().join("log"), text.clone());
            log.append(&rejection(&text, &serde_json::json!([text]).to_string())).unwrap();
            let rejected = log.rejected().unwrap();
            prop_assert_eq!(rejected.len(), 1);
            prop_assert_eq!(serde_json::from_str::<Vec<String>>(&rejected[0].0).unwrap(), [text]);
        }
    }
}
