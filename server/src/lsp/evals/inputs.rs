//! The skill and the eval set that a command means, read from the editor's buffers where they are open.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use lsp_types::Url;

use super::Options;
use crate::evals::set::{EvalSet, Query, find_eval_set};
use crate::lsp::documents::{OpenFiles, is_data_file, path_of};
use crate::lsp::session::Session;
use crate::skill::Skill;

/// Where a skill's first eval set goes.
pub(super) const FIRST_SET: &str = "evals/triggers.json";
/// `find_eval_set` looks no deeper into a folder.
const MAX_DEPTH: usize = 3;

pub(super) struct Inputs {
    pub skill: Arc<Skill>,
    /// The eval file that the command was run on.
    named_set: Option<PathBuf>,
    open: OpenFiles,
}

impl Inputs {
    /// `uri` is a skill, or its eval file.
    pub fn new(session: &Session, open: OpenFiles, uri: &Url) -> Result<Self> {
        let path = skill_path(&open, uri)?;
        let skill = Arc::new(session.skill(open.skills.get(&path), &path)?);
        Ok(Self { skill, named_set: path_of(uri).filter(|path| is_data_file(path)), open })
    }

    /// The one query of the options, or else the eval set with its path.
    pub fn queries(&self, options: &Options) -> Result<(Option<PathBuf>, Vec<Query>)> {
        match &options.query {
            Some(query) => Ok((None, vec![Query::new(query, None)])),
            None => self.set().map(|set| (Some(set.path), set.queries)),
        }
    }

    pub fn set(&self) -> Result<EvalSet> {
        let path = self.named_set.clone().or_else(|| set_path(&self.open, self.skill.location().directory()));
        let path = path.with_context(|| {
            let name = self.skill.name();
            format!("`{name}` has no eval set. A code action on its description starts one, as {FIRST_SET}")
        })?;
        Ok(match self.open.sets.get(&path) {
            Some(set) => EvalSet::parse(&path, &String::from(set.buffer.rope()))?,
            None => EvalSet::read(&path)?,
        })
    }
}

/// A skill's eval set, well formed or not: the one on disk, or else one that has not been saved yet.
pub(super) fn set_path(open: &OpenFiles, folder: &Path) -> Option<PathBuf> {
    let saved = find_eval_set(folder).map_or_else(|invalid| Some(invalid.path), |set| set.map(|set| set.path));
    saved.or_else(|| {
        let mut own = open.sets.iter().filter(|(path, _)| {
            path.starts_with(folder) && owner(open, path).is_some_and(|skill| skill.parent() == Some(folder))
        });
        let found = own.find(|(path, set)| EvalSet::parse(path, &String::from(set.buffer.rope())).is_ok());
        found.map(|(path, _)| path.clone())
    })
}

/// Whether a new file can go here without touching anything, saved or not.
pub(super) fn is_free(open: &OpenFiles, path: &Path) -> bool {
    path.symlink_metadata().is_err() && !open.sets.contains_key(path)
}

pub(super) fn skill_path(open: &OpenFiles, uri: &Url) -> Result<PathBuf> {
    let path = path_of(uri).context("This command needs a file that has a path on disk")?;
    if !is_data_file(&path) {
        return Ok(path);
    }
    owner(open, &path).with_context(|| format!("No skill was found for {}", path.display()))
}

/// The skill of an eval file, in each of the places that `find_eval_set` looks.
fn owner(open: &OpenFiles, set: &Path) -> Option<PathBuf> {
    let skill_folders = |folder: &Path| {
        let name = folder.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let beside_workspace = name.strip_suffix("-workspace").map(|name| folder.with_file_name(name));
        let project = folder.parent().filter(|parent| parent.ends_with("evals")).and_then(Path::parent);
        let roots = project.and_then(|project| project.read_dir().ok()).into_iter().flatten().flatten();
        let mut beside_evals: Vec<_> = roots.map(|root| root.path().join(name)).collect();
        beside_evals.sort();
        [folder.to_owned()].into_iter().chain(beside_workspace).chain(beside_evals)
    };
    let folders = set.ancestors().skip(1).take(MAX_DEPTH).flat_map(skill_folders);
    folders.map(|folder| folder.join("SKILL.md")).find(|path| open.skills.contains_key(path) || path.is_file())
}
