//! Findings for a client that asks for them, also of skills that are not open. No analysis is kept between requests.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use lsp_types::*;
use rayon::prelude::*;
use ropey::Rope;
use rustc_hash::FxHashSet;
use tokio::sync::watch;

use super::diagnostics;
use super::documents::{Document, OpenFiles, path_of};
use super::session::Session;
use crate::scoring::Analysis;
use crate::skill;
use crate::workspace::{self, Loader};

/// How findings reach the client. Each goes one way only.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Delivery {
    #[default]
    Pushed,
    /// Pushing spares a keystroke a round trip, and Neovim does not pull an open file again when it is told to refresh.
    PushedWhileOpen,
    Pulled,
}

impl Delivery {
    pub fn for_client(takes_pushes: bool, pulls: bool, can_refresh: bool) -> Self {
        match (takes_pushes, pulls, can_refresh) {
            (false, true, _) => Self::Pulled,
            (true, true, true) => Self::PushedWhileOpen,
            _ => Self::Pushed,
        }
    }
}

/// Counts the events after which an unopened skill may have other findings. The count serves as a result's id.
#[derive(Default)]
pub(super) struct DiskChanges {
    count: AtomicUsize,
    /// The count when the workspace was last checked, and how many unopened skills it had.
    checked: watch::Sender<Option<(usize, usize)>>,
}

pub(super) fn of_document(session: &Session, document: Option<Document>, uri: &Url) -> DocumentDiagnosticReportResult {
    let saved = || Some(of_saved(session, &session.setup().fresh_loader(), workspace::locate(&path_of(uri)?)?));
    let items =
        document.map(|document| diagnostics::of_document(session, &document)).or_else(saved).unwrap_or_default();
    report(items)
}

pub(super) fn report(items: Vec<Diagnostic>) -> DocumentDiagnosticReportResult {
    let full_document_diagnostic_report = FullDocumentDiagnosticReport { result_id: None, items };
    let report = RelatedFullDocumentDiagnosticReport { related_documents: None, full_document_diagnostic_report };
    DocumentDiagnosticReport::Full(report).into()
}

/// Open skills are left out, because the client asks for each of those.
pub(super) fn of_workspace(
    session: &Session,
    open: &OpenFiles,
    mut previous: Vec<PreviousResultId>,
) -> WorkspaceDiagnosticReportResult {
    let changes = &session.disk_changes;
    let count = changes.count.load(Ordering::Relaxed);
    let result_id = count.to_string();
    previous.retain(|known| path_of(&known.uri).is_some_and(|path| !open.skills.contains_key(&path)));
    let report = |uri, items| {
        let full_document_diagnostic_report =
            FullDocumentDiagnosticReport { result_id: Some(result_id.clone()), items };
        WorkspaceFullDocumentDiagnosticReport { uri, version: None, full_document_diagnostic_report }.into()
    };
    // VS Code asks every two seconds. Only a client that watches files has told us of every change.
    let is_current = match previous.is_empty() {
        true => *changes.checked.borrow() == Some((count, 0)),
        false => previous.iter().all(|known| known.value == result_id),
    };
    if session.setup().can_watch_files && is_current {
        return WorkspaceDiagnosticReport::default().into();
    }
    let (folders, loader) = (session.folders.borrow().clone(), session.setup().fresh_loader());
    let (mut places, _) = workspace::discover(&folders);
    places.retain(|place| !open.skills.contains_key(&place.path));
    changes.checked.send_replace(Some((count, places.len())));
    let found: FxHashSet<_> = places.iter().map(|place| place.path.clone()).collect();
    let checked = places.into_par_iter().filter_map(|place| {
        let uri = open.uri(&place.path)?;
        let items = of_saved(session, &loader, place);
        Some(report(uri, items))
    });
    let mut items: Vec<_> = checked.collect();
    let gone = previous.into_iter().filter(|known| path_of(&known.uri).is_some_and(|path| !found.contains(&path)));
    items.extend(gone.map(|known| report(known.uri, Vec::new())));
    WorkspaceDiagnosticReport { items }.into()
}

impl DiskChanges {
    /// Whether the client has the workspace's findings, and they may be out of date.
    pub fn has_news(&self) -> bool {
        self.checked.borrow().is_some_and(|(count, _)| count != self.count.load(Ordering::Relaxed))
    }

    /// Has the next request for the workspace's findings read the disk again.
    pub fn note(&self) {
        self.count.fetch_add(1, Ordering::Relaxed);
    }
}

/// A deleted or moved folder is reported without the files in it, so a name with no extension counts too.
pub(super) fn may_affect_a_skill(path: &Path) -> bool {
    let is_in_skill = || path.ancestors().any(|folder| folder.join("SKILL.md").exists());
    !path.iter().any(|part| part == ".git")
        && (path.extension().is_none() || workspace::locate(path).is_some() || is_in_skill())
}

fn of_saved(session: &Session, loader: &Loader, location: skill::Location) -> Vec<Diagnostic> {
    if !location.path.exists() {
        return Vec::new();
    }
    match loader.load(location) {
        Ok(skill) if !workspace::is_claimed(skill.location(), skill.text()) => Vec::new(),
        Ok(skill) => {
            let rope = Rope::from_str(skill.text());
            diagnostics::of_analysis(&Analysis::new(skill), &rope, session.setup().encoding)
        }
        Err(error) => vec![diagnostics::about_the_file(&format!("{error:#}"))],
    }
}
