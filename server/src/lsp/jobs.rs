//! Long work that a command starts and does not wait for. It takes none of the slots for handlers.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, anyhow};
use dashmap::DashMap;
use lsp_types::MessageType;
use lsp_types::request::Request;
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};
use tokio_util::sync::CancellationToken;

use super::extensions::{JobEnded, JobQuestion, ReportNotification};
use super::progress::ProgressBar;
use super::session::{BUG, Session};
use crate::evals::claude::{Installation, Limits, Runner, Stop};
use crate::report::terminal_line;
use crate::syntax::secrets;

#[derive(Default)]
pub(super) struct Jobs {
    /// Each job's skill and token, by its id.
    running: DashMap<String, (PathBuf, CancellationToken)>,
    started: AtomicUsize,
    /// The parent of every job's token.
    ending: CancellationToken,
    /// Has one receiver for each job that may have a child process.
    calling: watch::Sender<()>,
}

pub(super) struct Job {
    /// Also its progress token.
    pub id: String,
    pub title: String,
    pub session: Arc<Session>,
    cancel: CancellationToken,
}

/// Returns the job's id. If the job fails, the user gets one message.
pub(super) fn start<F: Future<Output = Result<()>> + Send + 'static>(
    session: &Arc<Session>,
    skill: PathBuf,
    title: String,
    work: impl FnOnce(Job) -> F,
) -> String {
    let jobs = &session.jobs;
    let id = format!("skill-lsp-job-{}", jobs.started.fetch_add(1, Ordering::Relaxed) + 1);
    let cancel = jobs.ending.child_token();
    jobs.running.insert(id.clone(), (skill, cancel.clone()));
    let job = Job { id: id.clone(), title: title.clone(), session: Arc::clone(session), cancel };
    let (work, session, finished) = (tokio::spawn(work(job)), Arc::clone(session), id.clone());
    tokio::spawn(async move {
        let outcome = work.await.unwrap_or_else(|_| Err(anyhow!(BUG)));
        session.jobs.running.remove(&finished);
        let error = outcome.err().filter(|error| error.downcast_ref() != Some(&Stop::Cancelled));
        let error = error.map(|error| plain(&format!("{title}: {error:#}")));
        if let Some(error) = &error {
            session.client.show_message(MessageType::ERROR, error).await;
        }
        if !session.jobs.ending.is_cancelled() {
            session.client.send_notification::<JobEnded>(json!({"jobId": finished, "error": error})).await;
        }
    });
    id
}

impl Jobs {
    /// Cancels the jobs chosen by id and skill, and returns their ids.
    pub fn cancel(&self, is_chosen: impl Fn(&str, &Path) -> bool) -> Vec<String> {
        let chosen = self.running.iter().filter(|job| is_chosen(job.key(), &job.0));
        chosen.inspect(|job| job.1.cancel()).map(|job| job.key().clone()).collect()
    }

    /// When this returns, no child or temporary project is left. It waits for nothing from the client.
    pub async fn end_all(&self) {
        self.ending.cancel();
        self.calling.closed().await;
    }
}

impl Job {
    /// Anything but the `yes` button is a no.
    pub async fn ask(&self, question: &str, buttons: [&str; 2]) -> Result<bool> {
        self.ask_about(question, buttons, Value::Null).await
    }

    /// The same, with a change of text that a client may show as a diff.
    pub async fn ask_about(&self, question: &str, [yes, no]: [&str; 2], proposal: Value) -> Result<bool> {
        let question = json!({
            "type": MessageType::INFO,
            "message": plain(question),
            "actions": [{"title": yes}, {"title": no}],
            "jobId": self.id,
            "proposal": proposal,
        });
        let answer = self.request::<JobQuestion>(question).await?;
        let answer = answer.map_err(|error| anyhow!("the editor could not ask you first ({})", error.message))?;
        Ok(answer.is_some_and(|button| button.title == yes))
    }

    /// tower-lsp panics when the reply to a dropped request arrives, so a task of its own waits for it.
    pub async fn request<R: Request<Params: Send, Result: Send> + 'static>(
        &self,
        parameters: R::Params,
    ) -> Result<tower_lsp::jsonrpc::Result<R::Result>> {
        self.check_not_cancelled()?;
        let client = self.session.client.clone();
        let reply = tokio::spawn(async move { client.send_request::<R>(parameters).await });
        Ok(self.cancel.run_until_cancelled(reply).await.ok_or(Stop::Cancelled)??)
    }

    /// Makes the job's calls and shows their progress. They get a thread, because they write files as they go.
    pub async fn call<T: Send + 'static>(
        &self,
        (installation, limits): (Installation, Limits),
        calls: impl AsyncFnOnce(&Runner) -> Result<T, Stop> + Send + 'static,
    ) -> Result<T> {
        self.check_not_cancelled()?;
        let mut bar = ProgressBar::begin(self).await?;
        let (sender, mut updates) = mpsc::unbounded_channel();
        let (cancel, calling) = (self.cancel.clone(), self.session.jobs.calling.subscribe());
        let thread = tokio::task::spawn_blocking(move || {
            let _calling = calling;
            Handle::current().block_on(async {
                // The server may have stopped waiting for children while the bar was set up.
                if cancel.is_cancelled() {
                    return Err(Stop::Cancelled);
                }
                let runner = Runner::start(installation, limits, &cancel, move |update| drop(sender.send(update)));
                calls(&runner.await?).await
            })
        });
        while let Some(update) = updates.recv().await {
            bar.show(update).await;
        }
        let outcome = thread.await;
        bar.end(self.cancel.is_cancelled().then_some("Cancelled")).await;
        Ok(outcome.map_err(|_| anyhow!(BUG))??)
    }

    pub async fn report(&self, mut report: Value) {
        report["jobId"] = json!(self.id);
        if !self.session.jobs.ending.is_cancelled() {
            self.session.client.send_notification::<ReportNotification>(report).await;
        }
    }

    pub async fn say(&self, message: &str) {
        self.session.client.show_message(MessageType::INFO, plain(message)).await;
    }

    fn check_not_cancelled(&self) -> Result<(), Stop> {
        if self.cancel.is_cancelled() { Err(Stop::Cancelled) } else { Ok(()) }
    }
}

/// Text from a skill or a model, safe in a message. VS Code would make `[a](command:b)` a link that runs a command.
pub(super) fn plain(text: &str) -> String {
    terminal_line(&secrets::masked(text)).replace("](", "] (")
}
