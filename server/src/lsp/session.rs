//! What the handlers share, and the two things that they all do: snapshot a document, and work off the main task.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use lsp_types::{InitializeParams, MarkupKind, PositionEncodingKind, ResourceOperationKind, Url};
use rustc_hash::FxHashSet;
use tokio::sync::{Mutex, watch};
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};

use super::documents::{Document, Documents, Slot, path_of};
use super::evals::LiveResults;
use super::jobs::Jobs;
use super::positions::Encoding;
use super::pulled::{Delivery, DiskChanges};
use crate::agents::Target;
use crate::scoring::Analysis;
use crate::skill::{Kind, Skill};
use crate::syntax::LimitExceeded;
use crate::workspace::{self, Loader};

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
    pub disk_changes: DiskChanges,
    setup: OnceLock<Setup>,
    /// Held while the disk is read again, so that an older reading never replaces a newer one.
    rereading: Mutex<()>,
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
    can_refresh_diagnostics: bool,
    can_refresh_lenses: bool,
    /// Why nothing may call a model.
    pub live_refusal: Option<String>,
    pub claude_path: Option<PathBuf>,
    /// Why the client's options were ignored.
    pub options_error: Option<String>,
    pub root: Option<PathBuf>,
    targets: Vec<Target>,
    pub loader: Loader,
}

#[derive(Default, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Options {
    targets: Vec<Target>,
    allow_live: Option<bool>,
    claude_path: Option<PathBuf>,
}

impl Setup {
    /// For a request about many skills. It reads the disk as it is now, and what it holds goes with it.
    pub fn fresh_loader(&self) -> Loader {
        Loader::new(self.targets.clone())
    }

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
            disk_changes: DiskChanges::default(),
            setup: OnceLock::new(),
            rereading: Mutex::new(()),
        }
    }

    pub fn initialize(&self, parameters: InitializeParams) -> &Setup {
        let (general, workspace) =
            (parameters.capabilities.general, parameters.capabilities.workspace.unwrap_or_default());
        let encodings = general.and_then(|general| general.position_encodings).unwrap_or_default();
        let edits = workspace.workspace_edit.unwrap_or_default();
        let operations = edits.resource_operations.unwrap_or_default();
        let options = parameters.initialization_options.filter(|options| options.is_object());
        let options = options.map_or(Ok(Options::default()), serde_json::from_value::<Options>);
        let live_refusal = match &options {
            Ok(Options { allow_live: Some(false), .. }) => {
                Some("the editor set `allowLive` to false, as VS Code does in an untrusted workspace".to_owned())
            }
            Ok(_) => None,
            // The options that were lost may have forbidden them.
            Err(error) => Some(format!("the server's options could not be read ({error})")),
        };
        let claude_path = options.as_ref().ok().and_then(|options| options.claude_path.clone());
        let targets = options.as_ref().map(|options| options.targets.clone()).unwrap_or_default();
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
            live_refusal,
            claude_path: claude_path.filter(|path| !path.as_os_str().is_empty()),
            options_error: options.as_ref().err().map(ToString::to_string),
            root: parameters.root_uri.as_ref().and_then(path_of),
            loader: Loader::new(targets.clone()),
            targets,
        })
    }

    pub fn setup(&self) -> &Setup {
        self.setup.get_or_init(Setup::default)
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
            None => workspace::load_skill(path),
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
            .unwrap_or_else(|| self.setup().loader.surroundings(document.location.clone()));
        Skill::parse(text, surroundings).map(Some)
    }

    /// Reads these documents' folders and libraries again, in the background. Keystrokes meanwhile use the old reading.
    pub fn reread(self: &Arc<Self>, slots: Vec<Arc<Slot>>) {
        let session = Arc::clone(self);
        tokio::spawn(async move {
            let _turn = session.rereading.lock().await;
            let _ = session.work(move |session| session.reread_now(&slots)).await;
            session.refresh_views();
        });
    }

    /// Has the client ask again for what changes without an edit.
    pub fn refresh_views(&self) {
        // tower-lsp panics when the reply to a dropped request arrives, so a task of its own waits for each.
        if (self.setup().delivery == Delivery::Pulled || self.disk_changes.has_news())
            && self.setup().can_refresh_diagnostics
        {
            let client = self.client.clone();
            tokio::spawn(async move { client.workspace_diagnostic_refresh().await });
        }
        if self.setup().can_refresh_lenses {
            let client = self.client.clone();
            tokio::spawn(async move { client.code_lens_refresh().await });
        }
    }

    fn reread_now(&self, slots: &[Arc<Slot>]) {
        let loader = &self.setup().loader;
        let mut roots = FxHashSet::default();
        for slot in slots {
            let mut document = slot.borrow().clone();
            if document.location.kind == Kind::Skill && roots.insert(document.location.root.clone()) {
                loader.reread(&document.location.root);
            }
            document.surroundings = Some(loader.surroundings(document.location.clone()));
            // This fills the lazy indexes and file caches, so that no keystroke has to.
            let _ = self.analyse(&document);
            let encoding_fault = workspace::encoding_fault(&document.location.path, document.buffer.rope().get_char(0));
            slot.send_modify(|current| {
                (current.surroundings, current.encoding_fault) = (document.surroundings, encoding_fault)
            });
        }
    }
}

pub(super) fn failure(message: impl ToString) -> Error {
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: message.to_string().into(), data: None }
}
