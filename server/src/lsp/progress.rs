//! A job's `$/progress`.

use anyhow::Result;
use lsp_types::request::WorkDoneProgressCreate;
use lsp_types::{
    MessageType, NumberOrString, ProgressParams, ProgressParamsValue, WorkDoneProgress, WorkDoneProgressBegin,
    WorkDoneProgressCreateParams, WorkDoneProgressEnd, WorkDoneProgressReport, notification,
};
use tower_lsp::Client;

use super::jobs::{Job, plain};
use crate::evals::claude::Progress;

pub(super) struct ProgressBar {
    client: Client,
    /// Missing if the client shows no progress.
    token: Option<NumberOrString>,
    shown: WorkDoneProgressReport,
}

impl ProgressBar {
    pub async fn begin(job: &Job) -> Result<Self> {
        let token = NumberOrString::String(job.id.clone());
        let creation = WorkDoneProgressCreateParams { token: token.clone() };
        let is_shown =
            job.session.setup().can_show_progress && job.request::<WorkDoneProgressCreate>(creation).await?.is_ok();
        let (cancellable, percentage) = (Some(true), Some(0));
        let bar = Self {
            client: job.session.client.clone(),
            token: is_shown.then_some(token),
            shown: WorkDoneProgressReport { cancellable, message: None, percentage },
        };
        let begin = WorkDoneProgressBegin { title: plain(&job.title), cancellable, message: None, percentage };
        bar.send(WorkDoneProgress::Begin(begin)).await;
        Ok(bar)
    }

    pub async fn show(&mut self, update: Progress) {
        let mut report = self.shown.clone();
        match update {
            Progress::Stage(stage) => report.message = Some(stage),
            Progress::Step { done, total } => report.percentage = Some((done * 100 / total.max(1)) as u32),
            Progress::Notice(notice) => {
                self.client.log_message(MessageType::WARNING, plain(&notice)).await;
                report.message = Some(plain(&notice));
            }
        }
        if report != self.shown {
            self.shown = report.clone();
            self.send(WorkDoneProgress::Report(report)).await;
        }
    }

    pub async fn end(self, message: Option<&str>) {
        self.send(WorkDoneProgress::End(WorkDoneProgressEnd { message: message.map(str::to_owned) })).await;
    }

    async fn send(&self, progress: WorkDoneProgress) {
        if let Some(token) = self.token.clone() {
            let value = ProgressParamsValue::WorkDone(progress);
            self.client.send_notification::<notification::Progress>(ProgressParams { token, value }).await;
        }
    }
}
