//! The last live result of each skill. It is kept apart from lint findings, and lasts as long as the server.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{Diagnostic, DiagnosticSeverity, NumberOrString, Range};
use tokio::sync::watch;

use crate::evals::set::Query;
use crate::evals::trigger::{Counts, Evaluation, QueryResult};
use crate::lsp::jobs::plain;
use crate::lsp::session::Session;
use crate::report::evals::live_detail;
use crate::skill::Skill;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{prose, yaml};

const SOURCE: &str = "skill-lsp live eval";
/// The description's diagnostic quotes this many queries of each kind.
const MOST_QUOTED: usize = 3;

/// By the skill's path.
#[derive(Default)]
pub(in crate::lsp) struct LiveResults(pub(super) watch::Sender<BTreeMap<PathBuf, Arc<LiveResult>>>);

pub(in crate::lsp) struct LiveResult {
    pub(super) skill: PathBuf,
    pub(super) set: PathBuf,
    /// Only queries that were judged.
    pub(super) failures: Vec<Failure>,
    counts: Counts,
    /// The `description` and `when_to_use` that the model saw.
    wording: [String; 2],
}

pub(super) struct Failure {
    pub query: Query,
    pub message: String,
}

impl LiveResults {
    pub fn of(&self, skill: &Path) -> Option<Arc<LiveResult>> {
        self.0.borrow().get(skill).cloned()
    }

    /// Has the diagnostics of eval files brought up to date, if there are any.
    pub fn refresh(&self) {
        self.0.send_if_modified(|results| !results.is_empty());
    }
}

impl LiveResult {
    pub(super) fn new(skill: &Skill, set: PathBuf, evaluation: &Evaluation) -> Self {
        let failure = |result: &QueryResult| {
            let verdict = if result.query.should_trigger == Some(true) { "but did not" } else { "but did" };
            let wanted = if result.query.should_trigger == Some(true) { "Should" } else { "Should not" };
            let runs = live_detail(&evaluation.models, result);
            Failure { query: result.query.clone(), message: format!("{wanted} trigger the skill, {verdict}: {runs}") }
        };
        Self {
            skill: skill.location().path.clone(),
            set,
            failures: evaluation.queries.iter().filter(|result| result.passes() == Some(false)).map(failure).collect(),
            counts: evaluation.counts(),
            wording: wording(&evaluation.description, &skill.source.frontmatter),
        }
    }

    /// Replaces the skill's last result, unless this run judged nothing.
    pub(super) fn record(self, session: &Session) {
        if self.counts.judged() == 0 {
            return;
        }
        let result = Arc::new(self);
        session.live_results.0.send_modify(|results| drop(results.insert(result.skill.clone(), Arc::clone(&result))));
        if let Some(slot) = session.documents.at(&result.skill) {
            slot.send_modify(|document| document.live_result = Some(result));
            session.refresh_views();
        }
    }

    pub(super) fn is_stale(&self, frontmatter: &Frontmatter) -> bool {
        self.wording != wording(frontmatter.text("description").unwrap_or_default(), frontmatter)
    }

    /// A few words for a code lens.
    pub fn summary(&self, skill: &Skill) -> String {
        let stale = if self.is_stale(&skill.source.frontmatter) { ", stale" } else { "" };
        format!("{} of {} passed{stale}", self.counts.passed, self.counts.judged())
    }

    /// One diagnostic for all the failures. `range` is the description's.
    pub fn on_description(&self, skill: &Skill, range: Range) -> Option<Diagnostic> {
        let quoted = |label: &str, should_trigger| {
            let failures = self.failures.iter().filter(|failure| failure.query.should_trigger == Some(should_trigger));
            let more = failures.clone().count().checked_sub(MOST_QUOTED).filter(|more| *more > 0);
            let texts = failures.take(MOST_QUOTED).map(|failure| format!("“{}”", prose::excerpt(&failure.query.text)));
            let texts: Vec<_> = texts.chain(more.map(|more| format!("{more} more"))).collect();
            if texts.is_empty() { String::new() } else { format!(" {label} {}.", prose::listed(texts, "and")) }
        };
        let (failed, judged) = (self.counts.failed, self.counts.judged());
        let (missed, unwanted) = (quoted("It missed", true), quoted("It wrongly triggered on", false));
        let message = format!("Failed {failed} of {judged} judged queries in a live eval.{missed}{unwanted}");
        (failed > 0).then(|| diagnostic(range, "failing-queries", &message, self.is_stale(&skill.source.frontmatter)))
    }
}

impl Failure {
    pub fn diagnostic(&self, range: Range, is_stale: bool) -> Diagnostic {
        let code = if self.query.should_trigger == Some(true) { "missed-query" } else { "unwanted-trigger" };
        diagnostic(range, code, &self.message, is_stale)
    }
}

/// Quoting or wrapping the same words differently changes nothing.
fn wording(description: &str, frontmatter: &Frontmatter) -> [String; 2] {
    [description, frontmatter.text("when_to_use").unwrap_or_default()].map(yaml::one_line)
}

fn diagnostic(range: Range, code: &str, message: &str, is_stale: bool) -> Diagnostic {
    let (severity, prefix) = match is_stale {
        true => (DiagnosticSeverity::HINT, "Stale, as the description has changed. "),
        false => (DiagnosticSeverity::WARNING, ""),
    };
    let (code, message) = (NumberOrString::String(code.to_owned()), plain(&format!("{prefix}{message}")));
    Diagnostic::new(range, Some(severity), Some(code), Some(SOURCE.to_owned()), message, None, None)
}
