//! Publishes findings. Each document has one task for it, so its versions go out in order.

use std::sync::{Arc, Weak};
use std::time::Duration;

use lsp_types::{Diagnostic, DiagnosticSeverity, NumberOrString, Range};
use ropey::Rope;

use super::documents::{Document, Slot};
use super::positions::Encoding;
use super::pulled::Delivery;
use super::session::Session;
use crate::rules::{Finding, Severity};
use crate::scoring::Analysis;
use crate::syntax::prose;

const SOURCE: &str = "skill-lsp";
/// Changes closer together than anyone types share one parse of the tree, which would otherwise compete with them.
const BURST_GAP: Duration = Duration::from_millis(10);

/// Follows a document until it is closed. A version is skipped only when a newer one is already waiting.
pub(super) fn follow(session: &Arc<Session>, slot: &Arc<Slot>) {
    let (session, mut changes, slot) = (Arc::clone(session), slot.subscribe(), Arc::downgrade(slot));
    tokio::spawn(async move {
        let mut published = None;
        let mut reparsing: Option<tokio::task::JoinHandle<()>> = None;
        while changes.changed().await.is_ok() {
            let document = changes.borrow_and_update().clone();
            // The first reading of the disk will wake this task again.
            if document.surroundings.is_none() {
                continue;
            }
            if session.setup().delivery != Delivery::Pulled {
                let (uri, version) = (document.uri.clone(), document.version);
                let found = session.work(move |session| of_document(session, &document)).await;
                let diagnostics = found.unwrap_or_else(|error| vec![about_the_file(&error.message)]);
                if slot.strong_count() == 0 || changes.borrow().version != version {
                    continue;
                }
                if published.as_ref().is_none_or(|(last, same)| *last != version || *same != diagnostics) {
                    session.client.publish_diagnostics(uri, diagnostics.clone(), Some(version)).await;
                    published = Some((version, diagnostics));
                }
            }
            if tokio::time::timeout(BURST_GAP, changes.changed()).await.is_ok() {
                changes.mark_changed();
            } else if reparsing.as_ref().is_none_or(tokio::task::JoinHandle::is_finished) {
                let slot = slot.clone();
                reparsing = Some(tokio::task::spawn_blocking(move || reparse(&slot)));
            }
        }
        let uri = changes.borrow().uri.clone();
        if session.documents.get(&uri).is_none() && session.setup().delivery != Delivery::Pulled {
            session.client.publish_diagnostics(uri, Vec::new(), None).await;
        }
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

pub(super) fn of_document(session: &Session, document: &Document) -> Vec<Diagnostic> {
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
            diagnostics
        }
        Ok(None) => Vec::new(),
        Err(limit) => vec![about_the_file(&format!("{limit}, so it is not checked"))],
    }
}

pub(super) fn of_analysis(analysis: &Analysis, rope: &Rope, encoding: Encoding) -> Vec<Diagnostic> {
    let findings = analysis.findings.iter().map(|finding| diagnostic(finding, rope, encoding));
    let failures = analysis
        .failed_rules
        .iter()
        .map(|rule| about_the_file(&format!("the rule {rule} failed, so its findings are missing")));
    findings.chain(failures).collect()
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
