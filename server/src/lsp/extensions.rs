//! Our own requests and notifications, for status lines, views and pickers. docs/server.md gives their shapes.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result};
use lsp_types::Url;
use lsp_types::notification::Notification;
use lsp_types::request::{Request, ShowMessageRequest};
use serde::Serialize;
use serde_json::{Value, json};

use super::documents::{OpenFiles, path_of};
use super::index::{Entries, Entry, Standing};
use super::session::Session;
use crate::agents::{Fit, Target};
use crate::skill::Kind;
use crate::workspace;

pub(super) enum ReportNotification {}

impl Notification for ReportNotification {
    type Params = Value;
    const METHOD: &'static str = "skill-lsp/report";
}

pub(super) enum GradeNotification {}

impl Notification for GradeNotification {
    type Params = Value;
    const METHOD: &'static str = "skill-lsp/grade";
}

pub(super) enum JobEnded {}

impl Notification for JobEnded {
    type Params = Value;
    const METHOD: &'static str = "skill-lsp/jobEnded";
}

/// The protocol's own question, with keys of ours that other clients ignore.
pub(super) enum JobQuestion {}

impl Request for JobQuestion {
    type Params = Value;
    type Result = <ShowMessageRequest as Request>::Result;
    const METHOD: &'static str = ShowMessageRequest::METHOD;
}

enum SkillsChanged {}

impl Notification for SkillsChanged {
    type Params = Value;
    const METHOD: &'static str = "skill-lsp/skillsChanged";
}

#[derive(Serialize)]
pub(super) struct Skills {
    libraries: Vec<LibraryRow>,
}

#[derive(Serialize)]
struct LibraryRow {
    uri: Option<Url>,
    label: String,
    budgets: Vec<Value>,
    skills: Vec<SkillRow>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SkillRow {
    uri: Url,
    name: String,
    #[serde(flatten)]
    standing: Standing,
    loses_description_in: Vec<Target>,
}

pub(super) async fn announce_skills(session: &Session) {
    if session.shows_skills.load(Ordering::Relaxed) {
        session.client.send_notification::<SkillsChanged>(json!({})).await;
    }
}

/// `skill-lsp/skills`.
pub(super) fn skills(session: &Session, entries: &Entries, open: &OpenFiles) -> Skills {
    session.shows_skills.store(true, Ordering::Relaxed);
    let mut by_root: BTreeMap<&Path, Vec<&Entry>> = BTreeMap::new();
    for entry in entries.values().filter(|entry| entry.location.kind == Kind::Skill) {
        by_root.entry(&entry.location.root).or_default().push(entry);
    }
    Skills { libraries: by_root.into_iter().map(|(root, entries)| library(session, root, &entries, open)).collect() }
}

fn library(session: &Session, root: &Path, entries: &[&Entry], open: &OpenFiles) -> LibraryRow {
    let library = entries.iter().find_map(|entry| entry.library.as_deref());
    let (_, targets) = session.settings().loader.settings(&entries[0].location);
    let fits: Vec<_> = targets.into_iter().filter_map(|agent| Some((agent, library?.fit(agent)?))).collect();
    let row = |entry: &&Entry| {
        let path = &entry.location.path;
        let (document, position) = (open.skills.get(path), library.and_then(|library| library.position(path)));
        let analysis = document.and_then(|document| session.analyse(document).ok()?);
        let losses = fits.iter().filter(|(_, fit)| position.is_some_and(|index| fit.skills[index] != Fit::Whole));
        SkillRow {
            uri: document.map_or(&entry.uri, |document| &document.uri).clone(),
            name: entry.name.clone(),
            standing: analysis.as_ref().map_or(entry.standing, Standing::of),
            loses_description_in: losses.map(|(agent, _)| *agent).collect(),
        }
    };
    let budgets = fits
        .iter()
        .map(|(agent, fit)| json!({"agent": agent, "used": fit.total, "limit": fit.budget, "unit": "characters"}));
    LibraryRow {
        uri: Url::from_file_path(root).ok(),
        label: session.setup().shown(root),
        budgets: budgets.collect(),
        skills: entries.iter().map(row).collect(),
    }
}

/// `skill-lsp/revisions`.
pub(super) fn revisions(uri: &Url) -> Result<Value> {
    let path = path_of(uri).context("This request needs a file that has a path on disk")?;
    Ok(json!(workspace::revisions(&path)))
}
