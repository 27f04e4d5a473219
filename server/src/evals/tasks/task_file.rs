//! Reads `evals/evals.json` in the spellings that authors use, and darwin's `test-prompts.json`.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use regex::Regex;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::task::{is_skipped, read_folder};
use super::{Check, Expectation, Files, Task};
use crate::evals::set::read_value;
use crate::skill::Skill;

const USUAL_PLACES: [&str; 4] = ["evals/evals.json", "evals.json", "test-prompts.json", "evals/test-prompts.json"];
const EXAMPLE: &str = r#"{"evals": [{"id": 1, "prompt": "…", "expectations": ["…"]}]}"#;

#[derive(Clone, Debug)]
pub struct TaskFile {
    /// Absolute, with no link in it.
    pub path: PathBuf,
    pub tasks: Vec<Task>,
}

#[derive(Debug, thiserror::Error)]
#[error("it holds only trigger queries, which `skill-lsp eval` runs. Tasks look like {EXAMPLE}")]
pub(in crate::evals) struct OnlyTriggerQueries;

impl TaskFile {
    /// Reads `path`, or else the skill's own file. `wanted` holds ids or names, and is empty for all tasks.
    pub fn read(skill: &Skill, path: Option<&Path>, wanted: &[String]) -> Result<Self> {
        let path = path.map(Path::to_owned).or_else(|| Self::find(skill, &USUAL_PLACES)).with_context(|| {
            format!("`{}` has no tasks. Save some as evals/evals.json in its folder: {EXAMPLE}", skill.name())
        })?;
        let read = || {
            let root = read_value(&path).map_err(|cause| anyhow!(cause))?;
            Self::of_value(skill, dunce::canonicalize(&path)?, &root, wanted)
        };
        read().with_context(|| format!("invalid tasks in {}", path.display()))
    }

    /// From what the file at `path` holds, or will hold.
    pub(in crate::evals) fn of_value(skill: &Skill, path: PathBuf, root: &Value, wanted: &[String]) -> Result<Self> {
        let folder = dunce::canonicalize(skill.location().directory())?;
        Ok(Self { tasks: tasks_in(root, wanted, &Sources { skill: &folder, task_file: &path })?, path })
    }

    /// The first of these places in the skill's folder that exists and does not lead out of it.
    pub(in crate::evals) fn find(skill: &Skill, places: &[&str]) -> Option<PathBuf> {
        let folder = dunce::canonicalize(skill.location().directory()).ok()?;
        let is_inside = |path: &PathBuf| dunce::canonicalize(path).is_ok_and(|path| path.starts_with(&folder));
        let as_spelt = |place: &str| {
            let file = skill.bundle().files().iter().find(|file| file.path.eq_ignore_ascii_case(place));
            folder.join(file.filter(|_| !folder.join(place).exists()).map_or(place, |file| &file.path))
        };
        places.iter().copied().map(as_spelt).find(is_inside)
    }
}

/// Tasks and trigger queries alike.
pub(in crate::evals) fn task_items(root: &Value) -> Result<&Vec<Value>> {
    let list = first(root, &["evals", "evaluations", "prompts", "test_cases"]).unwrap_or(root);
    list.as_array().with_context(|| format!("expected a list of tasks, as in {EXAMPLE}"))
}

fn tasks_in(root: &Value, wanted: &[String], sources: &Sources) -> Result<Vec<Task>> {
    let items = task_items(root)?;
    // skill-creator's viewer sorts by id, so ids are all numbers.
    let is_numbered = items.iter().all(|item| item["id"].is_u64());
    let (mut tasks, mut ids, mut found) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    for (index, item) in items.iter().enumerate().filter(|(_, item)| !is_trigger_query(item)) {
        let id = item["id"].as_u64().filter(|_| is_numbered).unwrap_or(index as u64 + 1);
        ensure!(ids.insert(id), "two tasks have the id {id}");
        let name = text(item, &["name", "eval_name", "id"]).map_or_else(|| format!("Task {id}"), str::to_owned);
        let keys = [id.to_string(), name.clone(), text(item, &["id"]).unwrap_or_default().to_owned()];
        if wanted.is_empty() || keys.iter().any(|key| wanted.contains(key)) {
            tasks.push(task(id, name, item, sources).with_context(|| format!("task {id}"))?);
            found.extend(keys);
        }
    }
    if let Some(unknown) = wanted.iter().find(|key| !found.contains(*key)) {
        bail!("no task has the id or name `{unknown}`");
    }
    ensure!(!items.is_empty(), "the list is empty");
    ensure!(!tasks.is_empty(), OnlyTriggerQueries);
    Ok(tasks)
}

/// A near miss, or a request that says only whether it should trigger.
fn is_trigger_query(item: &Value) -> bool {
    let says_more = first(item, &EXPECTATION_KEYS).or(first(item, &OUTPUT_KEYS)).or(item.get("files_exist")).is_some();
    is_near_miss(item) || first(item, &LABEL_KEYS).is_some() && !says_more
}

/// A request that the skill should stay out of.
pub(in crate::evals) fn is_near_miss(item: &Value) -> bool {
    first(item, &LABEL_KEYS).is_some_and(|label| label == false)
        || item.get("expected_skill").is_some_and(Value::is_null)
        || text(item, &["type"]).is_some_and(|kind| kind.trim().replace('_', "-") == "should-not-trigger")
}

const LABEL_KEYS: [&str; 2] = ["should_trigger", "skill_should_trigger"];
const EXPECTATION_KEYS: [&str; 5] =
    ["expectations", "assertions", "expected_behavior", "checks", "unexpected_behavior"];
const OUTPUT_KEYS: [&str; 3] = ["expected_output", "ground_truth", "expected"];

fn task(id: u64, name: String, item: &Value, sources: &Sources) -> Result<Task> {
    let written_prompt = text(item, &["prompt", "question", "query"]).context("it has no `prompt`")?.to_owned();
    let mut prompt = written_prompt.clone();
    let expected_output = text(item, &OUTPUT_KEYS).unwrap_or_default().to_owned();
    let mut expectations = Vec::new();
    for key in EXPECTATION_KEYS {
        for (index, entry) in entries(&item[key]).enumerate() {
            let mut expectation = expectation(entry).with_context(|| format!("`{key}` item {index}"))?;
            if key == "unexpected_behavior" {
                expectation.text.insert_str(0, "The agent does not do this: ");
            }
            expectations.push(expectation);
        }
    }
    expectations.extend(entries(&item["files_exist"]).filter_map(Value::as_str).map(file_exists));
    if expectations.is_empty() && !expected_output.is_empty() {
        expectations.push(Expectation { text: expected_output.clone(), check: Check::Model });
    }
    if let Some(context) = text(item, &["context"]) {
        prompt = format!("{prompt}\n\n{context}");
    }
    let inputs = sources.inputs(item, &mut prompt)?;
    Ok(Task { id, name, prompt, written_prompt, expected_output, expectations, inputs })
}

fn expectation(entry: &Value) -> Result<Expectation> {
    let wording = entry.as_str().or(text(entry, &["text", "check", "description", "name"]));
    let (kind, path) = (text(entry, &["type"]).unwrap_or_default(), text(entry, &["path"]));
    let scripted = match (kind, path, text(entry, &["pattern", "value"])) {
        ("file_exists", Some(path), _) => Some(file_exists(path)),
        ("regex" | "not_regex" | "contains" | "not_contains", _, Some(written)) => {
            let source = if kind.ends_with("regex") { format!("(?mR){written}") } else { regex::escape(written) };
            let pattern =
                Regex::new(&source).map_err(|_| anyhow!("`{written}` is not a supported regular expression"))?;
            let is_wanted = !kind.starts_with("not_");
            let verb = if is_wanted { "matches" } else { "does not match" };
            let text = format!("{} {verb} `{written}`", path.unwrap_or("The output"));
            Some(Expectation { text, check: Check::Pattern { pattern, path: path.map(normalized), is_wanted } })
        }
        _ => None,
    };
    match (wording.filter(|text| !text.trim().is_empty()), scripted) {
        (Some(text), scripted) => {
            Ok(Expectation { text: text.to_owned(), check: scripted.map_or(Check::Model, |scripted| scripted.check) })
        }
        (None, Some(scripted)) => Ok(scripted),
        (None, None) => bail!("expected a sentence, or a `type` of file_exists, contains or regex"),
    }
}

fn file_exists(path: &str) -> Expectation {
    Expectation { text: format!("{path} exists"), check: Check::FileExists(normalized(path)) }
}

/// Where input files may come from.
struct Sources<'a> {
    skill: &'a Path,
    task_file: &'a Path,
}

impl Sources<'_> {
    /// Also makes the prompt name the inputs as the agent will find them.
    fn inputs(&self, item: &Value, prompt: &mut String) -> Result<Files> {
        let mut named = Vec::new();
        let mut inputs = match text(item, &["workspace"]) {
            Some(folder) => self.read_folder(&self.find(folder)?)?,
            None => Files::new(),
        };
        let mut add = |name: String, content: Vec<u8>| {
            let is_plain = |part| matches!(part, Component::Normal(part) if !is_skipped(part));
            ensure!(!name.is_empty() && Path::new(&name).components().all(is_plain), "an input cannot be at `{name}`");
            let earlier = inputs.insert(name.clone(), content.clone());
            ensure!(earlier.is_none_or(|earlier| earlier == content), "two inputs would both be `{name}`");
            Ok(())
        };
        for (name, content) in item["files"].as_object().into_iter().flatten() {
            add(normalized(name), content.as_str().context("`files` maps a name to text")?.into())?;
            named.push(normalized(name));
        }
        for entry in entries(&item["files"]).filter(|_| !item["files"].is_object()) {
            let written = entry.as_str().context("`files` is a list of paths")?;
            let (source, name) = (self.find(written)?, staged_name(written));
            if source.is_dir() {
                for (path, content) in self.read_folder(&source)? {
                    add(format!("{name}/{path}"), content)?;
                }
            } else {
                ensure!(source.is_file(), "the input `{written}` is not a regular file");
                add(name.clone(), std::fs::read(&source)?)?;
            }
            *prompt = prompt.replace(written.trim_end_matches('/'), &name);
            named.push(name);
        }
        if !named.is_empty() {
            prompt.push_str(&format!("\n\nInput files, in the working folder: {}", named.join(", ")));
        }
        Ok(inputs)
    }

    fn find(&self, written: &str) -> Result<PathBuf> {
        let folders = [self.skill, self.task_file.parent().unwrap_or(self.skill)];
        let found = folders.iter().find_map(|folder| dunce::canonicalize(folder.join(written)).ok());
        let found = found.with_context(|| format!("the input `{written}` does not exist"))?;
        let is_inside = folders.iter().any(|folder| found.starts_with(folder));
        ensure!(is_inside, "the input `{written}` is outside the skill's folder");
        ensure!(!self.task_file.starts_with(&found), "the input `{written}` holds the expected answers");
        Ok(found)
    }

    fn read_folder(&self, folder: &Path) -> Result<Files> {
        read_folder(folder, |path| !USUAL_PLACES.iter().any(|place| path.ends_with(place)))
    }
}

/// `evals/files/data/a.csv` becomes `data/a.csv`, so that the agent's folder looks like a user's.
fn staged_name(written: &str) -> String {
    let name = normalized(written);
    let inner = ["evals/", "files/"].iter().fold(&*name, |name, folder| name.strip_prefix(folder).unwrap_or(name));
    inner.to_owned()
}

fn normalized(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").trim_end_matches('/').to_owned()
}

fn first<'a>(item: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().find_map(|key| item.get(key))
}

fn text<'a>(item: &'a Value, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|key| item[key].as_str().filter(|text| !text.trim().is_empty()))
}

/// A lone value counts as a list of one.
fn entries(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter(|entry| !entry.is_null())
}
