//! A run's settings and inputs, all checked before any call is made.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::test_prompts::{DRAFTED, FILE_NAME};
use super::{Mode, PromptKind, TestPrompts};
use crate::evals::claude::Installation;
use crate::evals::drafts::Writer;
use crate::evals::judges::{MOST_PAIR_CALLS, Panel};
use crate::evals::set::{EvalSet, find_eval_set};
use crate::evals::tasks::{self, OnlyTriggerQueries, TaskFile};
use crate::evals::trigger::ProbeSettings;
use crate::skill::Skill;
use crate::workspace::ratchet::Origin;

#[derive(Clone, Debug)]
pub struct Settings {
    pub most_rounds: usize,
    /// False if nobody can consent. The run then writes nothing.
    pub may_keep: bool,
    /// It edits, and in another context drafts the test prompts.
    pub writer: Writer,
    /// The judges are its `grader_model`.
    pub tasks: tasks::Settings,
    pub probes: ProbeSettings,
    pub siblings_compete: bool,
    /// These two take the place of the skill's own files.
    pub test_prompts: Option<PathBuf>,
    pub regression_tasks: Option<PathBuf>,
    /// By id or name. Empty for all.
    pub chosen_regression_tasks: Vec<String>,
}

pub struct Plan {
    pub settings: Settings,
    pub(super) skill: Skill,
    pub(super) origin: Origin,
    pub(super) cache: PathBuf,
    /// Nothing if they are still to be drafted.
    pub(super) test_prompts: Option<TestPrompts>,
    pub(super) trigger_set: Option<EvalSet>,
    pub(super) regression: Option<TaskFile>,
}

impl Plan {
    pub fn new(skill: &Skill, settings: Settings, installation: &Installation) -> Result<Self> {
        let (origin, cache) = (Origin::of(skill)?, installation.cache_folder().to_owned());
        let draft = origin.folder(&cache).join(FILE_NAME);
        // Subagents share a folder, and a set there could be any one's.
        let trigger_set = if skill.is_subagent() { None } else { find_eval_set(skill.location().directory())? };
        Ok(Self {
            test_prompts: TestPrompts::find(skill, settings.test_prompts.as_deref(), &draft)?,
            regression: regression_tasks(skill, &settings)?,
            skill: skill.with_text(origin.text().to_owned())?,
            settings,
            origin,
            cache,
            trigger_set,
        })
    }

    pub fn mode(&self) -> Mode {
        match (self.settings.may_keep, self.origin.is_in_git()) {
            (false, _) => Mode::Propose,
            (true, true) => Mode::Commit,
            (true, false) => Mode::InPlace,
        }
    }

    /// If every round changed the description and the body and passed, retries aside.
    pub fn most_calls(&self) -> usize {
        let Settings { most_rounds, tasks, probes, .. } = &self.settings;
        let drafted = |unless| DRAFTED.iter().filter(|(kind, ..)| *kind != unless).map(|(.., most)| most).sum();
        let (task_count, query_count) = match &self.test_prompts {
            Some(prompts) => (prompts.tasks.tasks.len(), prompts.queries().count()),
            None => (drafted(PromptKind::ShouldNotTrigger), drafted(PromptKind::Edge)),
        };
        let probing = probes.most_calls(query_count + self.trigger_set.as_ref().map_or(0, |set| set.queries.len()));
        // A run and its grading are a call each, and so is a blind comparison.
        let slots = task_count * tasks.runs;
        let regression = self.regression.as_ref().map(|file| 2 * file.tasks.len() * tasks.runs);
        let start = usize::from(self.test_prompts.is_none())
            + Panel::USUAL_JUDGES
            + 5 * slots
            + probing
            + regression.unwrap_or(0);
        let round = 1 + MOST_PAIR_CALLS + probing + 4 * slots + regression.unwrap_or(0);
        start + most_rounds * round + regression.unwrap_or(2 * slots)
    }

    pub(super) fn panel(&self) -> Panel {
        Panel {
            model: self.settings.tasks.grader_model.clone(),
            judges: Panel::USUAL_JUDGES,
            timeout: self.settings.tasks.timeout,
        }
    }

    /// Every file that holds tests.
    pub(super) fn test_files(&self) -> impl Iterator<Item = &Path> {
        let task_files = self.test_prompts.iter().map(|prompts| &prompts.tasks).chain(&self.regression);
        task_files.map(|file| &*file.path).chain(self.trigger_set.iter().map(|set| &*set.path))
    }

    /// Those among the bundled files. Judges do not see them, because the editor is shown what judges say.
    pub(super) fn bundled_tests(&self) -> Vec<String> {
        let tests: Vec<_> = self.test_files().flat_map(dunce::canonicalize).collect();
        let is_test = |path: &String| {
            dunce::canonicalize(self.skill.location().directory().join(path)).is_ok_and(|path| tests.contains(&path))
        };
        self.skill.bundle().files().iter().map(|file| file.path.clone()).filter(is_test).collect()
    }
}

/// A file with nothing to check, or with only trigger queries, is none.
fn regression_tasks(skill: &Skill, settings: &Settings) -> Result<Option<TaskFile>> {
    let own = || TaskFile::find(skill, &["evals/evals.json", "evals.json"]);
    let Some(path) = settings.regression_tasks.clone().or_else(own) else { return Ok(None) };
    match TaskFile::read(skill, Some(&path), &settings.chosen_regression_tasks) {
        Err(error) if error.is::<OnlyTriggerQueries>() && settings.regression_tasks.is_none() => Ok(None),
        file => Ok(Some(file?).filter(|file| file.tasks.iter().any(|task| !task.expectations.is_empty()))),
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            most_rounds: 3,
            may_keep: false,
            writer: Writer::default(),
            tasks: tasks::Settings::default(),
            probes: ProbeSettings::default(),
            siblings_compete: false,
            test_prompts: None,
            regression_tasks: None,
            chosen_regression_tasks: Vec::new(),
        }
    }
}
