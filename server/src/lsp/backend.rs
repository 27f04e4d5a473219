//! The protocol's methods. Handlers interleave at every `await`, so each applies its edit or takes its snapshot first.

use std::sync::Arc;

use lsp_types::*;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::{Client, LanguageServer};

use super::documents::{Document, SetDocument, is_data_file, path_of};
use super::session::Session;
use super::{code_actions, commands, diagnostics, evals, symbols};
use crate::ide::Buffer;
use crate::syntax::Edit;
use crate::workspace;

pub(super) struct Backend(Arc<Session>);

impl Backend {
    pub fn new(client: Client) -> Self {
        Self(Arc::new(Session::new(client)))
    }

    pub fn session(&self) -> Arc<Session> {
        Arc::clone(&self.0)
    }

    /// `window/workDoneProgress/cancel`, for which tower-lsp has no method.
    pub async fn cancel_progress(&self, parameters: WorkDoneProgressCancelParams) {
        self.0.jobs.cancel(|id, _| matches!(&parameters.token, NumberOrString::String(token) if token == id));
    }

    /// Answers a request about an open skill. For any other document the answer is null.
    async fn answer<T: Send + 'static>(
        &self,
        uri: &Url,
        job: impl FnOnce(&Session, Document) -> T + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(document) = self.0.snapshot(uri) else { return Ok(None) };
        self.0.work(move |session| Some(job(session, document))).await
    }

    /// Checks again the open skills that a change to these files can affect.
    fn files_changed<'a>(&self, uris: impl Iterator<Item = &'a Url>) {
        self.0.live_results.refresh();
        let paths: Vec<_> = uris.filter_map(path_of).collect();
        let mut slots = self.0.documents.all();
        slots.retain(|slot| {
            let location = &slot.borrow().location;
            // A deleted or moved folder is reported without the files in it.
            let may_be_sibling = |path: &std::path::PathBuf| {
                path.extension().is_none() || path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("SKILL.md"))
            };
            paths.iter().any(|path| {
                path.starts_with(location.directory()) || path.starts_with(&location.root) && may_be_sibling(path)
            })
        });
        if !slots.is_empty() {
            self.0.reread(slots);
        }
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, parameters: InitializeParams) -> Result<InitializeResult> {
        let setup = self.0.initialize(parameters);
        evals::follow_sets(&self.0);
        let capabilities = ServerCapabilities {
            position_encoding: Some(setup.encoding.kind()),
            text_document_sync: Some(TextDocumentSyncCapability::Options(TextDocumentSyncOptions {
                open_close: Some(true),
                change: Some(TextDocumentSyncKind::INCREMENTAL),
                save: Some(TextDocumentSyncSaveOptions::Supported(true)),
                ..TextDocumentSyncOptions::default()
            })),
            code_action_provider: Some(CodeActionProviderCapability::Options(CodeActionOptions {
                code_action_kinds: Some(vec![
                    CodeActionKind::QUICKFIX,
                    CodeActionKind::REFACTOR,
                    CodeActionKind::REFACTOR_REWRITE,
                    code_actions::FIX_ALL,
                ]),
                ..CodeActionOptions::default()
            })),
            document_symbol_provider: Some(OneOf::Left(true)),
            folding_range_provider: Some(FoldingRangeProviderCapability::Simple(true)),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: commands::ALL.iter().map(ToString::to_string).collect(),
                ..ExecuteCommandOptions::default()
            }),
            ..ServerCapabilities::default()
        };
        let server_info =
            ServerInfo { name: "skill-lsp".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
        Ok(InitializeResult { capabilities, server_info: Some(server_info) })
    }

    async fn initialized(&self, _: InitializedParams) {
        let session = Arc::clone(&self.0);
        // tower-lsp panics when the reply to a dropped request arrives, so a task of its own waits for it.
        tokio::spawn(async move {
            if let Some(error) = &session.setup().options_error {
                session
                    .client
                    .show_message(MessageType::ERROR, format!("skill-lsp ignores its options: {error}"))
                    .await;
            }
            if session.setup().can_watch_files {
                let method = "workspace/didChangeWatchedFiles".to_owned();
                let register_options = Some(json!({"watchers": [{"globPattern": "**/*"}]}));
                // Without watchers, opening and saving still read the disk again.
                let _ = session
                    .client
                    .register_capability(vec![Registration { id: "files".to_owned(), method, register_options }])
                    .await;
            }
        });
    }

    async fn shutdown(&self) -> Result<()> {
        self.0.jobs.end_all().await;
        Ok(())
    }

    async fn did_open(&self, parameters: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = parameters.text_document;
        let Some(path) = path_of(&uri) else { return };
        if is_data_file(&path) {
            self.0.documents.open_set(path, SetDocument { uri, version, buffer: Buffer::new(&text) });
            return self.0.live_results.refresh();
        }
        let Some(location) = workspace::locate(&path) else { return };
        let (buffer, live_result) = (Buffer::new(&text), self.0.live_results.of(&path));
        let slot = self.0.documents.open(Document { uri, version, buffer, location, surroundings: None, live_result });
        diagnostics::follow(&self.0, &slot);
        self.0.reread(vec![slot]);
    }

    async fn did_change(&self, parameters: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version: new_version } = parameters.text_document;
        let apply = |buffer: &mut Buffer, version: &mut i32| {
            for TextDocumentContentChangeEvent { range, text, .. } in parameters.content_changes {
                let edit = match range {
                    Some(range) => Edit::replace(self.0.setup().encoding.span(buffer.rope(), range), text),
                    None => Edit::between(&String::from(buffer.rope()), &text),
                };
                buffer.edit(edit.span, &edit.text);
            }
            *version = new_version;
        };
        match self.0.documents.get(&uri) {
            Some(slot) => slot.send_modify(|document| apply(&mut document.buffer, &mut document.version)),
            None => {
                self.0.documents.change_set(&uri, |set| apply(&mut set.buffer, &mut set.version));
                self.0.live_results.refresh();
            }
        }
    }

    async fn did_save(&self, parameters: DidSaveTextDocumentParams) {
        self.files_changed([&parameters.text_document.uri].into_iter());
    }

    async fn did_change_watched_files(&self, parameters: DidChangeWatchedFilesParams) {
        self.files_changed(parameters.changes.iter().map(|change| &change.uri));
    }

    async fn did_close(&self, parameters: DidCloseTextDocumentParams) {
        self.0.documents.close(&parameters.text_document.uri);
        self.0.live_results.refresh();
    }

    async fn code_action(&self, parameters: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let uri = parameters.text_document.uri.clone();
        self.answer(&uri, move |session, document| code_actions::at(session, &document, &parameters)).await
    }

    async fn document_symbol(&self, parameters: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        let outline = |session: &Session, document| symbols::outline(document, session.setup().encoding).into();
        self.answer(&parameters.text_document.uri, outline).await
    }

    async fn folding_range(&self, parameters: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.answer(&parameters.text_document.uri, |_, document| symbols::folds(document)).await
    }

    async fn execute_command(&self, parameters: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(&self.0, parameters).await.map(Some)
    }
}
