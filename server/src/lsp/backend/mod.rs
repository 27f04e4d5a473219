//! The protocol's methods. Handlers interleave at every `await`, so each applies its edit or takes its snapshot first.

mod answers;

use std::sync::Arc;

use lsp_types::*;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::{Client, LanguageServer};

use super::diagnostics::Delivery;
use super::documents::{Document, SetDocument, is_data_file, path_of};
use super::session::{Session, refusal};
use super::{
    annotations, assistance, capabilities, changes, code_actions, commands, diagnostics, evals, extensions, index,
    navigation, rename, symbols, unopened, watcher,
};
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

    pub async fn skills(&self, _: Value) -> Result<extensions::Skills> {
        self.with_index(extensions::skills).await
    }

    pub async fn queries(&self, document: TextDocumentIdentifier) -> Result<Value> {
        let open = self.0.documents.snapshot_all();
        self.0.work(move |session| evals::queries(session, open, &document.uri)).await?.map_err(refusal)
    }

    pub async fn revisions(&self, document: TextDocumentIdentifier) -> Result<Value> {
        self.0.work(move |_| extensions::revisions(&document.uri)).await?.map_err(refusal)
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, parameters: InitializeParams) -> Result<InitializeResult> {
        let setup = self.0.initialize(parameters);
        evals::follow_sets(&self.0);
        watcher::start(&self.0);
        changes::follow(&self.0);
        index::follow(&self.0);
        let capabilities = capabilities::offered(setup);
        let server_info =
            ServerInfo { name: "skill-lsp".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
        Ok(InitializeResult { capabilities, server_info: Some(server_info) })
    }

    async fn initialized(&self, _: InitializedParams) {
        let session = Arc::clone(&self.0);
        // tower-lsp panics when the reply to a dropped request arrives, so a task of its own waits for it.
        tokio::spawn(async move {
            changes::tell_of_bad_options(&session).await;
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
        let slot = self.0.documents.open(Document {
            uri,
            version,
            buffer,
            location,
            surroundings: None,
            encoding_fault: None,
            live_result,
        });
        diagnostics::follow(&self.0, &slot);
        // No file has changed, but both have a new document to take in.
        self.0.around_open_skills.note([]);
        self.0.index.note([]);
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
        changes::files_changed(&self.0, path_of(&parameters.text_document.uri).into_iter().collect());
    }

    async fn did_change_watched_files(&self, parameters: DidChangeWatchedFilesParams) {
        changes::files_changed(&self.0, parameters.changes.iter().filter_map(|change| path_of(&change.uri)).collect());
    }

    async fn did_change_configuration(&self, mut parameters: DidChangeConfigurationParams) {
        if let Some(options) = parameters.settings.get_mut("skillLsp") {
            changes::settings_changed(&self.0, options.take());
        }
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
        let is_from_lens = annotations::is_from_lens(&parameters);
        let result = commands::execute(&self.0, parameters).await?;
        Ok(if is_from_lens { annotations::deliver(&self.0, result).await } else { Some(result) })
    }

    async fn completion(&self, parameters: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.at(parameters.text_document_position, assistance::completions).await
    }

    async fn hover(&self, parameters: HoverParams) -> Result<Option<Hover>> {
        self.at(parameters.text_document_position_params, assistance::hover).await
    }

    async fn code_lens(&self, parameters: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.about_skill(&parameters.text_document.uri, annotations::lenses).await
    }

    async fn inlay_hint(&self, parameters: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.about_skill(&parameters.text_document.uri, move |session, document, skill| {
            Some(annotations::hints(session, document, &skill, parameters.range))
        })
        .await
    }

    async fn selection_range(&self, parameters: SelectionRangeParams) -> Result<Option<Vec<SelectionRange>>> {
        self.about_skill(&parameters.text_document.uri, move |session, document, skill| {
            symbols::selections(document, &skill, &parameters.positions, session.setup().encoding)
        })
        .await
    }

    async fn document_link(&self, parameters: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.about_skill(&parameters.text_document.uri, navigation::links).await
    }

    async fn goto_definition(&self, parameters: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.at(parameters.text_document_position_params, navigation::definition).await
    }

    async fn symbol(&self, parameters: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        self.with_index(move |session, entries, open| {
            Some(symbols::in_workspace(session, entries, open, &parameters.query))
        })
        .await
    }

    async fn references(&self, parameters: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.search_from(parameters.text_document_position, move |search, offset| {
            navigation::references(search, offset, parameters.context.include_declaration)
        })
        .await
    }

    async fn prepare_rename(&self, parameters: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.at(parameters, rename::prepare).await
    }

    async fn rename(&self, parameters: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let edit = self.search_from(parameters.text_document_position, move |search, offset| {
            Some(rename::edit(search, offset, parameters.new_name.trim()))
        });
        edit.await?.transpose().map_err(refusal)
    }

    async fn diagnostic(&self, parameters: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        let uri = parameters.text_document.uri;
        let items = match self.0.snapshot(&uri) {
            Some(_) if self.0.setup().delivery == Delivery::PushedWhileOpen => Vec::new(),
            Some(document) => self.0.work(move |session| diagnostics::of_document(session, &document).0).await?,
            None => self
                .with_index(move |_, entries, _| Some(entries.get(&path_of(&uri)?)?.diagnostics.clone()))
                .await?
                .unwrap_or_default(),
        };
        Ok(diagnostics::pulled(items))
    }

    async fn workspace_diagnostic(
        &self,
        parameters: WorkspaceDiagnosticParams,
    ) -> Result<WorkspaceDiagnosticReportResult> {
        self.with_index(move |_, entries, open| unopened::pulled(entries, open, parameters.previous_result_ids)).await
    }

    async fn did_change_workspace_folders(&self, parameters: DidChangeWorkspaceFoldersParams) {
        let WorkspaceFoldersChangeEvent { added, removed } = parameters.event;
        self.0.folders.send_modify(|folders| {
            folders.retain(|kept| removed.iter().all(|folder| path_of(&folder.uri).as_ref() != Some(kept)));
            folders.extend(added.iter().filter_map(|folder| path_of(&folder.uri)));
        });
        self.0.index.note_everything();
    }
}
