//! Publishes findings. Each document has one task for it, so its versions go out in order.

use std::sync::{Arc, Weak};
use std::time::Duration;

use lsp_types::{
    Diagnostic, DiagnosticSeverity, DocumentDiagnosticReport, DocumentDiagnosticReportResult,
    FullDocumentDiagnosticReport, NumberOrString, Range, RelatedFullDocumentDiagnosticReport,
};
use ropey::Rope;
use serde_json::json;

use super::documents::{Document, Slot};
use super::extensions::GradeNotification;
use super::positions::Encoding;
use super::session::Session;
use crate::rules::{Finding, Severity};
use crate::scoring::{Analysis, Score};
use crate::syntax::prose;

const SOURCE: &str = "skill-lsp";
/// Changes closer together than anyone types share one parse of the tree, which would otherwise compete with them.
const BURST_GAP: Duration = Duration::from_millis(10);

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

/// Follows a document until it is closed. A version is skipped only when a newer one is already waiting.
pub(super) fn follow(session: &Arc<Session>, slot: &Arc<Slot>) {
    let (session, mut changes, slot) = (Arc::clone(session), slot.subscribe(), Arc::downgrade(slot));
    tokio::spawn(async move {
        let (mut published, mut graded) = (None, None);
        let mut reparsing: Option<tokio::task::JoinHandle<()>> = None;
        while changes.changed().await.is_ok() {
            let document = changes.borrow_and_update().clone();
            // The first reading of the disk will wake this task again.
            if document.surroundings.is_none() {
                continue;
            }
            let (uri, version) = (document.uri.clone(), document.version);
            let found = session.work(move |session| of_document(session, &document)).await;
            let (diagnostics, score) = found.unwrap_or_else(|error| (vec![about_the_file(&error.message)], None));
            if slot.strong_count() == 0 || changes.borrow().version != version {
                continue;
            }
            let is_news = published.as_ref().is_none_or(|(last, same)| *last != version || *same != diagnostics);
            if is_news && session.setup().delivery != Delivery::Pulled {
                session.client.publish_diagnostics(uri.clone(), diagnostics.clone(), Some(version)).await;
                published = Some((version, diagnostics));
            }
            let total = score.map(Score::total);
            if graded.replace(total) != Some(total) {
                let grade = json!({"uri": uri, "grade": score.map(Score::grade), "score": total});
                session.client.send_notification::<GradeNotification>(grade).await;
            }
            if tokio::time::timeout(BURST_GAP, changes.changed()).await.is_ok() {
                changes.mark_changed();
            } else if reparsing.as_ref().is_none_or(tokio::task::JoinHandle::is_finished) {
                let slot = slot.clone();
                reparsing = Some(tokio::task::spawn_blocking(move || reparse(&slot)));
            }
        }
        let Document { uri, location, .. } = changes.borrow().clone();
        if session.documents.get(&uri).is_none() && session.setup().delivery != Delivery::Pulled {
            session.client.publish_diagnostics(uri, Vec::new(), None).await;
        }
        // Only now, or the saved file's findings could be the ones that are cleared.
        session.index.note([location.path]);
    });
}

/// Diagnostics do not need the tree, so it is brought up to date once they are out.
fn reparse(slot: &Weak<Slot>) {
    let Some(mut document) = slot.upgrade().map(|slot| slot.borrow().clone()) else { return };
    document.buffer.parse();
    let Some(slot) = slot.upgrade() else { return };
    slot.send_if_modified(|current| {
        if current.buffer.rope().is_instance(document.buffer.rope()) {
            current.buffer = document.buffer;
        }
        false
    });
}

pub(super) fn of_document(session: &Session, document: &Document) -> (Vec<Diagnostic>, Option<Score>) {
    match session.analyse(document) {
        Ok(Some(analysis)) => {
            let live = document.live_result.as_ref().and_then(|result| {
                // The description may have become stale, or fresh again.
                session.live_results.refresh();
                let range = session.setup().encoding.range(document.buffer.rope(), analysis.skill.description_span());
                result.on_description(&analysis.skill, range)
            });
            let mut diagnostics = of_analysis(&analysis, document.buffer.rope(), session.setup().encoding);
            diagnostics.extend(live);
            diagnostics.extend(document.encoding_fault.map(about_the_file));
            // An empty file is yet to be written, and has not failed.
            (diagnostics, analysis.score().filter(|_| !analysis.skill.text().trim().is_empty()))
        }
        Ok(None) => (Vec::new(), None),
        Err(limit) => (vec![about_the_file(&format!("{limit}, so it is not checked"))], None),
    }
}

pub(super) fn pulled(items: Vec<Diagnostic>) -> DocumentDiagnosticReportResult {
    let full_document_diagnostic_report = FullDocumentDiagnosticReport { result_id: None, items };
    let report = RelatedFullDocumentDiagnosticReport { related_documents: None, full_document_diagnostic_report };
    DocumentDiagnosticReport::Full(report).into()
}

pub(super) fn of_analysis(analysis: &Analysis, rope: &Rope, encoding: Encoding) -> Vec<Diagnostic> {
    let findings = analysis.findings.iter().map(|finding| diagnostic(finding, rope, encoding));
    let failures = analysis
        .failed_rules
        .iter()
        .map(|rule| about_the_file(&format!("the rule {rule} failed, so its findings are missing")));
    let fault = analysis.skill.settings().fault.iter().map(|fault| about_the_file(&format!("ignoring {fault}")));
    findings.chain(failures).chain(fault).collect()
}

pub(super) fn diagnostic(finding: &Finding, rope: &Rope, encoding: Encoding) -> Diagnostic {
    let severity = match finding.severity() {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Information => DiagnosticSeverity::INFORMATION,
        Severity::Hint => DiagnosticSeverity::HINT,
    };
    let code = NumberOrString::String(finding.rule.id.to_owned());
    Diagnostic::new(
        encoding.range(rope, finding.span),
        Some(severity),
        Some(code),
        Some(SOURCE.to_owned()),
        finding.message.clone(),
        None,
        None,
    )
}

pub(super) fn about_the_file(message: &str) -> Diagnostic {
    Diagnostic::new(
        Range::default(),
        Some(DiagnosticSeverity::ERROR),
        None,
        Some(SOURCE.to_owned()),
        prose::capitalised(message),
        None,
        None,
    )
}
