//! What the handlers share, and the two things that they all do: snapshot a document, and work off the main task.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use lsp_types::{InitializeParams, MarkupKind, PositionEncodingKind, ResourceOperationKind, Url};
use tokio::sync::watch;
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};

use super::changes::Pending;
use super::diagnostics::Delivery;
use super::documents::{Document, Documents, path_of};
use super::evals::LiveResults;
use super::index::Index;
use super::jobs::{Jobs, plain};
use super::positions::Encoding;
use super::settings::Settings;
use super::unopened;
use super::watcher::Watcher;
use crate::scoring::Analysis;
use crate::skill::Skill;
use crate::syntax::LimitExceeded;
use crate::workspace;

/// LSP's code for a valid request that could not be carried out.
const REQUEST_FAILED: i64 = -32803;
pub(super) const BUG: &str = "skill-lsp hit a bug; its log says where";

pub(super) struct Session {
    pub client: Client,
    pub documents: Documents,
    pub jobs: Jobs,
    pub live_results: LiveResults,
    /// The workspace's folders.
    pub folders: watch::Sender<Vec<PathBuf>>,
    pub index: Index,
    pub watcher: Watcher,
    pub settings: watch::Sender<Arc<Settings>>,
    /// Whether the client has asked for the list of skills, and so wants to hear when it changes.
    pub shows_skills: AtomicBool,
    /// The changes for which open skills are still to be read again.
    pub around_open_skills: Pending,
    setup: OnceLock<Setup>,
}

/// What `initialize` settles.
#[derive(Default)]
pub(super) struct Setup {
    pub encoding: Encoding,
    pub has_document_changes: bool,
    pub has_file_operations: bool,
    pub can_watch_files: bool,
    pub can_show_progress: bool,
    pub has_snippets: bool,
    pub has_markdown_hovers: bool,
    pub delivery: Delivery,
    pub can_refresh_diagnostics: bool,
    can_refresh_lenses: bool,
    pub root: Option<PathBuf>,
}

impl Setup {
    /// A path as reports show it: from the workspace's root, if it is under that.
    pub fn shown(&self, path: &Path) -> String {
        let relative = self.root.as_ref().and_then(|root| path.strip_prefix(root).ok());
        relative.filter(|relative| !relative.as_os_str().is_empty()).unwrap_or(path).to_string_lossy().into_owned()
    }
}

impl Session {
    pub fn new(client: Client) -> Self {
        Self {
            client,
            documents: Documents::default(),
            jobs: Jobs::default(),
            live_results: LiveResults::default(),
            folders: watch::Sender::default(),
            index: Index::default(),
            watcher: Watcher::default(),
            settings: watch::Sender::default(),
            shows_skills: AtomicBool::new(false),
            around_open_skills: Pending::default(),
            setup: OnceLock::new(),
        }
    }

    pub fn initialize(&self, parameters: InitializeParams) -> &Setup {
        let (general, workspace) =
            (parameters.capabilities.general, parameters.capabilities.workspace.unwrap_or_default());
        let encodings = general.and_then(|general| general.position_encodings).unwrap_or_default();
        let edits = workspace.workspace_edit.unwrap_or_default();
        let operations = edits.resource_operations.unwrap_or_default();
        self.settings.send_replace(Arc::new(Settings::new(parameters.initialization_options.unwrap_or_default())));
        let documents = parameters.capabilities.text_document.unwrap_or_default();
        let can_refresh_diagnostics = workspace.diagnostic.is_some_and(|it| it.refresh_support == Some(true));
        let folders = parameters.workspace_folders.iter().flatten().map(|folder| &folder.uri);
        let mut folders: Vec<_> = folders.chain(&parameters.root_uri).filter_map(path_of).collect();
        folders.dedup();
        self.folders.send_replace(folders);
        self.setup.get_or_init(|| Setup {
            has_snippets: documents.completion.and_then(|it| it.completion_item?.snippet_support) == Some(true),
            has_markdown_hovers: documents
                .hover
                .and_then(|it| it.content_format)
                .is_some_and(|kinds| kinds.contains(&MarkupKind::Markdown)),
            delivery: Delivery::for_client(
                documents.publish_diagnostics.is_some(),
                documents.diagnostic.is_some(),
                can_refresh_diagnostics,
            ),
            can_refresh_diagnostics,
            can_refresh_lenses: workspace.code_lens.is_some_and(|it| it.refresh_support == Some(true)),
            encoding: if encodings.contains(&PositionEncodingKind::UTF8) { Encoding::Utf8 } else { Encoding::Utf16 },
            has_document_changes: edits.document_changes == Some(true) || !operations.is_empty(),
            has_file_operations: [ResourceOperationKind::Create, ResourceOperationKind::Rename]
                .iter()
                .all(|kind| operations.contains(kind)),
            can_watch_files: workspace
                .did_change_watched_files
                .is_some_and(|files| files.dynamic_registration == Some(true)),
            can_show_progress: parameters
                .capabilities
                .window
                .is_some_and(|window| window.work_done_progress == Some(true)),
            root: parameters.root_uri.as_ref().and_then(path_of),
        })
    }

    pub fn setup(&self) -> &Setup {
        self.setup.get_or_init(Setup::default)
    }

    pub fn settings(&self) -> Arc<Settings> {
        Arc::clone(&self.settings.borrow())
    }

    /// Call this before the first `await` of a handler: after it, later edits may already have been applied.
    pub fn snapshot(&self, uri: &Url) -> Option<Document> {
        self.documents.get(uri).map(|slot| slot.borrow().clone())
    }

    /// Runs off the main task, so that slow work stops no edit and a panic ends only this request.
    pub async fn work<T: Send + 'static>(self: &Arc<Self>, job: impl FnOnce(&Self) -> T + Send + 'static) -> Result<T> {
        let session = Arc::clone(self);
        tokio::task::spawn_blocking(move || job(&session)).await.map_err(|_| failure(BUG))
    }

    /// Nothing, for a file that only has the name of a skill or an agent.
    pub fn analyse(&self, document: &Document) -> std::result::Result<Option<Analysis>, LimitExceeded> {
        Ok(self.parse(document)?.map(Analysis::new))
    }

    /// The unsaved buffer, or the file if it is not open.
    pub fn skill(&self, document: Option<&Document>, path: &Path) -> anyhow::Result<Skill> {
        match document {
            Some(document) => self.parse(document)?.ok_or_else(|| anyhow::anyhow!("This file is not a skill")),
            None => self.settings().loader.load_path(path),
        }
    }

    pub fn parse(&self, document: &Document) -> std::result::Result<Option<Skill>, LimitExceeded> {
        let text = String::from(document.buffer.rope());
        if !workspace::is_claimed(&document.location, &text) {
            return Ok(None);
        }
        let surroundings = document
            .surroundings
            .clone()
            .unwrap_or_else(|| self.settings().loader.surroundings(document.location.clone()));
        Skill::parse(text, surroundings).map(Some)
    }

    /// Has the client ask again for what changes without an edit.
    pub fn refresh_views(&self) {
        if self.setup().delivery == Delivery::Pulled {
            unopened::ask_to_pull(self);
        }
        // tower-lsp panics when the reply to a dropped request arrives, so a task of its own waits for it.
        if self.setup().can_refresh_lenses {
            let client = self.client.clone();
            tokio::spawn(async move { client.code_lens_refresh().await });
        }
    }
}

/// An error that the user should read.
pub(super) fn refusal(error: anyhow::Error) -> Error {
    error.downcast().unwrap_or_else(|error| failure(plain(&format!("{error:#}"))))
}

pub(super) fn failure(message: impl ToString) -> Error {
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: message.to_string().into(), data: None }
}
