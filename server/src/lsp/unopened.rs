//! Findings for the workspace's skills that are not open, from the index.

use std::collections::BTreeMap;
use std::path::PathBuf;

use lsp_types::*;
use rustc_hash::FxHashMap;

use super::diagnostics::Delivery;
use super::documents::{OpenFiles, path_of};
use super::index::Entries;
use super::session::Session;

/// What a client that does not pull has been shown: each file's URI and revision.
#[derive(Default)]
pub(super) struct Pushed(BTreeMap<PathBuf, (Url, usize)>);

impl Pushed {
    pub async fn update(&mut self, session: &Session, entries: &Entries) {
        if session.setup().delivery != Delivery::Pushed {
            return;
        }
        let mut before = std::mem::take(&mut self.0);
        let is_open = |path: &PathBuf| session.documents.at(path).is_some();
        for (path, entry) in entries.iter().filter(|(_, it)| it.is_in_workspace && !it.diagnostics.is_empty()) {
            if is_open(path) {
                continue;
            }
            if before.remove(path).is_none_or(|(_, revision)| revision != entry.revision) {
                session.client.publish_diagnostics(entry.uri.clone(), entry.diagnostics.clone(), None).await;
            }
            self.0.insert(path.clone(), (entry.uri.clone(), entry.revision));
        }
        for (path, (uri, _)) in before {
            if !is_open(&path) {
                session.client.publish_diagnostics(uri, Vec::new(), None).await;
            }
        }
    }
}

pub(super) fn ask_to_pull(session: &Session) {
    if session.setup().delivery != Delivery::Pushed && session.setup().can_refresh_diagnostics {
        let client = session.client.clone();
        // tower-lsp panics when the reply to a dropped request arrives, so a task of its own waits for it.
        tokio::spawn(async move { client.workspace_diagnostic_refresh().await });
    }
}

/// Only what differs from the client's last answer: VS Code asks every two seconds.
pub(super) fn pulled(
    entries: &Entries,
    open: &OpenFiles,
    previous: Vec<PreviousResultId>,
) -> WorkspaceDiagnosticReportResult {
    const GONE: &str = "gone";
    let report = |uri, result_id: String, items| {
        let full_document_diagnostic_report = FullDocumentDiagnosticReport { result_id: Some(result_id), items };
        WorkspaceFullDocumentDiagnosticReport { uri, version: None, full_document_diagnostic_report }.into()
    };
    let mut known: FxHashMap<_, _> = previous.into_iter().filter_map(|it| Some((path_of(&it.uri)?, it))).collect();
    known.retain(|path, _| !open.skills.contains_key(path));
    let mut items = Vec::new();
    for (path, entry) in entries.iter().filter(|(path, it)| it.is_in_workspace && !open.skills.contains_key(*path)) {
        let result_id = entry.revision.to_string();
        if known.remove(path).is_none_or(|known| known.value != result_id) {
            items.push(report(entry.uri.clone(), result_id, entry.diagnostics.clone()));
        }
    }
    let gone = known.into_values().filter(|known| known.value != GONE);
    items.extend(gone.map(|known| report(known.uri, GONE.to_owned(), Vec::new())));
    WorkspaceDiagnosticReport { items }.into()
}
