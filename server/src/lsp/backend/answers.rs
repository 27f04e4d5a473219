//! How a request gets its snapshot, and has its work done off the main task.

use lsp_types::{TextDocumentPositionParams, Url};
use tower_lsp::jsonrpc::Result;

use super::Backend;
use crate::lsp::documents::{Document, OpenFiles, path_of};
use crate::lsp::index::Entries;
use crate::lsp::navigation::Search;
use crate::lsp::session::Session;
use crate::skill::Skill;

impl Backend {
    /// Answers a request about an open skill. For any other document the answer is null.
    pub(super) async fn answer<T: Send + 'static>(
        &self,
        uri: &Url,
        job: impl FnOnce(&Session, Document) -> T + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(document) = self.0.snapshot(uri) else { return Ok(None) };
        self.0.work(move |session| Some(job(session, document))).await
    }

    /// The same for a job that needs the parsed skill, and may have nothing to say.
    pub(super) async fn about_skill<T: Send + 'static>(
        &self,
        uri: &Url,
        job: impl FnOnce(&Session, &Document, Skill) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let parsed = |session: &Session, document: Document| job(session, &document, session.parse(&document).ok()??);
        Ok(self.answer(uri, parsed).await?.flatten())
    }

    /// The same for a job about a place, which it gets as a byte offset.
    pub(super) async fn at<T: Send + 'static>(
        &self,
        TextDocumentPositionParams { text_document, position }: TextDocumentPositionParams,
        job: impl FnOnce(&Session, &Document, Skill, usize) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.about_skill(&text_document.uri, move |session, document, skill| {
            job(session, document, skill, session.setup().encoding.offset(document.buffer.rope(), position))
        })
        .await
    }

    /// Answers a request about many skills, once the index has every change.
    pub(super) async fn with_index<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Session, &Entries, &OpenFiles) -> T + Send + 'static,
    ) -> Result<T> {
        let open = self.0.documents.snapshot_all();
        let entries = self.0.index.current().await;
        self.0.work(move |session| job(session, &entries, &open)).await
    }

    /// The same for a search that starts from a place in an open skill.
    pub(super) async fn search_from<T: Send + 'static>(
        &self,
        TextDocumentPositionParams { text_document, position }: TextDocumentPositionParams,
        job: impl FnOnce(Search<'_>, usize) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.with_index(move |session, entries, open| {
            let document = open.skills.get(&path_of(&text_document.uri)?)?;
            let offset = session.setup().encoding.offset(document.buffer.rope(), position);
            job(Search { session, entries, open, origin: &session.parse(document).ok()?? }, offset)
        })
        .await
    }
}
