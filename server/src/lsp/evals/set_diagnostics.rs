//! Publishes failing queries in eval files, open or not. One task does it for all, so they go out in order.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::{Diagnostic, Url};
use ropey::Rope;
use rustc_hash::FxHashMap;

use super::LiveResult;
use crate::evals::set::EvalSet;
use crate::lsp::documents::OpenFiles;
use crate::lsp::positions::Encoding;
use crate::lsp::session::Session;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Edit, Span};

/// What the client has been told about one eval file.
struct Shown {
    uri: Url,
    version: Option<i32>,
    diagnostics: Vec<Diagnostic>,
    result: Arc<LiveResult>,
    text: String,
    /// Each with the index of its failure.
    spans: Vec<(Span, usize)>,
}

pub(in crate::lsp) fn follow_sets(session: &Arc<Session>) {
    let (session, mut results) = (Arc::clone(session), session.live_results.0.subscribe());
    tokio::spawn(async move {
        let mut shown: Arc<BTreeMap<PathBuf, Shown>> = Arc::default();
        while results.changed().await.is_ok() {
            let latest = results.borrow_and_update().clone();
            let (open, before) = (session.documents.snapshot_all(), Arc::clone(&shown));
            let work = session.work(move |session| {
                let show = |result: Arc<LiveResult>| {
                    let path = result.set.clone();
                    Some((path.clone(), place(result, &open, before.get(&path), session.setup().encoding)?))
                };
                latest.into_values().filter(|result| !result.failures.is_empty()).filter_map(show).collect()
            });
            let Ok(now) = work.await else { continue };
            let before = std::mem::replace(&mut shown, Arc::new(now));
            for (path, old) in before.iter() {
                if shown.get(path).is_none_or(|new| new.uri != old.uri) {
                    session.client.publish_diagnostics(old.uri.clone(), Vec::new(), None).await;
                }
            }
            for (path, Shown { uri, version, diagnostics, .. }) in shown.iter() {
                let is_same = |old: &Shown| (&old.uri, &old.version, &old.diagnostics) == (uri, version, diagnostics);
                if !before.get(path).is_some_and(is_same) {
                    session.client.publish_diagnostics(uri.clone(), diagnostics.clone(), *version).await;
                }
            }
        }
    });
}

/// Nothing, if the file is gone.
fn place(result: Arc<LiveResult>, open: &OpenFiles, before: Option<&Shown>, encoding: Encoding) -> Option<Shown> {
    let (uri, version, text) = open.set_text(&result.set).ok()?;
    let spans = match (EvalSet::parse(&result.set, &text), before) {
        (Ok(set), _) => spans_in(&set, &result),
        // A file is malformed for most of the time that someone types in it.
        (Err(_), Some(before)) if Arc::ptr_eq(&before.result, &result) => {
            let edit = Edit::between(&before.text, &text);
            before.spans.iter().filter_map(|&(span, failure)| Some((moved(span, &edit)?, failure))).collect()
        }
        (Err(_), _) => Vec::new(),
    };
    let frontmatter = open.text(&result.skill).and_then(|text| Frontmatter::parse(&text).ok());
    let (is_stale, rope) = (frontmatter.is_none_or(|frontmatter| result.is_stale(&frontmatter)), Rope::from_str(&text));
    let diagnostics =
        spans.iter().map(|&(span, index)| result.failures[index].diagnostic(encoding.range(&rope, span), is_stale));
    Some(Shown { uri, version, diagnostics: diagnostics.collect(), result, text, spans })
}

/// A query that was reworded or relabelled has no result.
fn spans_in(set: &EvalSet, result: &LiveResult) -> Vec<(Span, usize)> {
    let failures = result.failures.iter().enumerate();
    let failures: FxHashMap<_, _> =
        failures.map(|(index, failure)| ((&failure.query.text, failure.query.should_trigger), index)).collect();
    let queries = set.queries.iter();
    queries.filter_map(|query| Some((query.span, *failures.get(&(&query.text, query.should_trigger))?))).collect()
}

/// Where a span lies after an edit, unless the edit changes it.
fn moved(span: Span, edit: &Edit) -> Option<Span> {
    if span.end <= edit.span.start {
        return Some(span);
    }
    let gap = span.start.checked_sub(edit.span.end)?;
    Some(Span::sized(edit.span.start + edit.text.len() + gap, span.len()))
}
