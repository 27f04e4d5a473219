//! skill-creator's workspace: `NAME-workspace/iteration-N/eval-ID/CONFIGURATION/run-K`.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::{Arm, Benchmark, Grade, Metadata, Run};
use crate::evals::set::read_value;

const CONFIGURATIONS: [(&str, Arm); 4] = [
    ("with_skill", Arm::Candidate),
    ("new_skill", Arm::Candidate),
    ("without_skill", Arm::Baseline),
    ("old_skill", Arm::Baseline),
];

/// Claims the next iteration's folder, in `workspace` or else beside the skill. Earlier ones are never touched.
pub fn create_iteration(skill_folder: &Path, workspace: Option<&Path>) -> Result<PathBuf> {
    let usual = workspace_of(skill_folder);
    ensure!(workspace.is_some() || !usual.is_symlink(), "{} is a link; name a folder with --out", usual.display());
    let workspace = workspace.unwrap_or(&usual);
    let create = || {
        fs::create_dir_all(workspace)?;
        let mut number = numbered(workspace, "iteration-").last().map_or(0, |(number, _)| *number);
        loop {
            number += 1;
            let folder = workspace.join(format!("iteration-{number}"));
            match fs::create_dir(&folder) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                result => return result.map(|()| folder),
            }
        }
    };
    create().with_context(|| format!("cannot write to {}", workspace.display()))
}

pub(super) fn workspace_of(skill_folder: &Path) -> PathBuf {
    skill_folder.with_file_name(format!("{}-workspace", skill_folder.file_name().unwrap_or_default().display()))
}

/// Reads an iteration, or a workspace's last one, with or without the `runs/` and `run-K` levels.
pub fn read_iteration(folder: &Path) -> Result<Benchmark> {
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    let folder = numbered(folder, "iteration-").pop().map_or_else(|| folder.to_owned(), |(_, last)| last);
    let has = |task: &Path, configuration: &str| task.join(configuration).is_dir();
    let mut tasks = [folders_in(&folder), folders_in(&folder.join("runs"))].concat();
    tasks.retain(|task| CONFIGURATIONS.iter().any(|(name, _)| has(task, name)));
    ensure!(!tasks.is_empty(), "no runs in {}: expected folders such as eval-1/with_skill", folder.display());
    let has_old_skill = tasks.iter().any(|task| has(task, "old_skill"));
    let descriptions: Vec<_> = tasks.iter().map(|task| json(&task.join("eval_metadata.json"))).collect();
    let ids: std::collections::BTreeSet<_> =
        descriptions.iter().filter_map(|about| about["eval_id"].as_u64()).collect();
    let mut runs = Vec::new();
    for ((task, about), position) in tasks.iter().zip(&descriptions).zip(1..) {
        let folder_name = task.file_name().unwrap_or_default().to_string_lossy();
        // With both baselines present, the question is whether the new version beats the old.
        for (name, arm) in CONFIGURATIONS.into_iter().filter(|(name, _)| !has_old_skill || *name != "without_skill") {
            let mut folders = numbered(&task.join(name), "run-");
            if folders.is_empty() && has(task, name) {
                folders.push((1, task.join(name)));
            }
            runs.extend(folders.into_iter().map(|(number, folder)| {
                let (grading, timing) = (json(&folder.join("grading.json")), json(&folder.join("timing.json")));
                let count = |key: &str| grading["execution_metrics"][key].as_u64().map(|count| count as usize);
                let seconds = |timing: &Value| {
                    timing["total_duration_seconds"].as_f64().or(timing["duration_ms"].as_f64().map(|ms| ms / 1000.0))
                };
                Run {
                    task_id: about["eval_id"].as_u64().filter(|_| ids.len() == tasks.len()).unwrap_or(position),
                    task_name: about["eval_name"].as_str().unwrap_or(&folder_name).to_owned(),
                    prompt: about["prompt"].as_str().unwrap_or_default().to_owned(),
                    expectations: Vec::new(),
                    arm,
                    number,
                    grades: grades(&grading).ok_or_else(|| "no readable grading.json".to_owned()),
                    seconds: seconds(&timing).or(seconds(&grading["timing"])),
                    tokens: timing["total_tokens"].as_u64(),
                    tool_calls: count("total_tool_calls"),
                    errors: count("errors_encountered"),
                    execution: None,
                }
            }));
        }
    }
    let mut metadata = Metadata::deserialize(&json(&folder.join("benchmark.json"))["metadata"]).unwrap_or_default();
    if metadata.skill_name.is_empty() {
        let folder = crate::workspace::absolute(&folder);
        let name = folder.iter().rev().find_map(|part| part.to_str()?.strip_suffix("-workspace"));
        metadata.skill_name = name.unwrap_or("a skill").to_owned();
    }
    let (comparisons, caveats) = (Vec::new(), Vec::new());
    Ok(Benchmark { metadata, has_old_skill, runs, comparisons, caveats, spending: None, stop: None }.sorted())
}

fn grades(grading: &Value) -> Option<Vec<Grade>> {
    Vec::deserialize(grading.get("expectations").or(grading.get("assertion_results"))?).ok()
}

fn json(path: &Path) -> Value {
    Some(path).filter(|path| path.is_file()).and_then(|path| read_value(path).ok()).unwrap_or_default()
}

/// The folders named `prefix` and a number, lowest first.
fn numbered(folder: &Path, prefix: &str) -> Vec<(usize, PathBuf)> {
    let number = |path: &Path| path.file_name()?.to_str()?.strip_prefix(prefix)?.parse::<u32>().ok();
    let mut found =
        Vec::from_iter(folders_in(folder).into_iter().filter_map(|path| Some((number(&path)? as usize, path))));
    found.sort();
    found
}

fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut folders: Vec<_> = entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    folders.sort();
    folders
}
