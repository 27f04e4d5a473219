//! Puts one question to several judges, each in a fresh context with no tools.

use std::time::Duration;

use anyhow::{Result, bail};
use futures::future::join_all;
use serde::Serialize;
use serde_json::Value;

use crate::evals::claude::{Failure, Question, Runner};
use crate::syntax::{secrets, yaml};

#[derive(Clone, Debug)]
pub struct Panel {
    pub model: String,
    pub judges: usize,
    pub timeout: Duration,
}

impl Panel {
    pub const USUAL_JUDGES: usize = 3;
}

#[derive(Clone, Debug, Serialize)]
pub struct Agreement {
    pub model: String,
    pub asked: usize,
    pub answered: usize,
    /// Citations that pointed at no real line.
    pub discarded_evidence: usize,
    pub unshown_files: Vec<String>,
    pub ballots: Vec<Ballot>,
}

/// How the judges voted on one item, or on one finding that any of them raised.
#[derive(Clone, Debug, Serialize)]
pub struct Ballot {
    pub id: &'static str,
    pub title: String,
    /// Whether votes are 1 for yes and 0 for no, rather than scores out of ten.
    pub is_yes_or_no: bool,
    /// By judge. A vote with no real line behind it is missing.
    pub votes: Vec<Option<u32>>,
    pub static_score: Option<u32>,
    /// Missing where too few votes count, so that the static result stands.
    pub result: Option<u32>,
    /// Whether all votes count, and are equal, or for scores within one point. One judge agrees with nobody.
    pub agreed: Option<bool>,
}

impl Panel {
    /// The lists under `key` in the judges' answers. It fails unless most of them answer.
    pub(super) async fn ask(&self, runner: &Runner, prompt: &str, key: &str) -> Result<Vec<Vec<Value>>> {
        runner.plan(self.judges);
        runner.stage("Asking the judges");
        let ask = |seat| self.ask_one(runner, prompt, key, seat);
        let (mut answers, mut last_fault) = (Vec::new(), String::new());
        for answer in join_all((0..self.judges).map(ask)).await {
            match answer {
                Ok(answer) => answers.push(answer),
                Err(Failure::Stop(stop)) => return Err(runner.stop().unwrap_or(stop).into()),
                Err(Failure::Fault(fault)) => last_fault = fault.to_string(),
            }
        }
        if !self.is_majority(answers.len()) {
            bail!("{} of {} judges answered: {last_fault}", answers.len(), self.judges);
        }
        if answers.len() < self.judges {
            runner.notice(format!("a judge did not answer: {last_fault}"));
        }
        Ok(answers)
    }

    /// The list under `key` in one judge's answer.
    pub(super) async fn ask_one(
        &self,
        runner: &Runner,
        prompt: &str,
        key: &str,
        seat: usize,
    ) -> Result<Vec<Value>, Failure> {
        let question = Question { model: &self.model, effort: None, prompt, timeout: self.timeout };
        // Kept by the skill's text, so that an unchanged skill keeps its score.
        let kept = question.key().with(format!("judge {seat}"));
        let answer = match runner.recall(&kept) {
            Some(answer) => Ok(answer),
            None => (question.ask_for(runner, |answer| answer[key].as_array().cloned()).await)
                .inspect(|answer| runner.keep(&kept, answer)),
        };
        runner.advance(1);
        answer
    }

    pub(super) fn is_majority(&self, count: usize) -> bool {
        2 * count > self.judges
    }

    /// The result is the median. Between two middle votes it is the lower, so a tie fails.
    pub(super) fn ballot(
        &self,
        id: &'static str,
        title: String,
        is_yes_or_no: bool,
        votes: Vec<Option<u32>>,
    ) -> Ballot {
        let mut counted: Vec<_> = votes.iter().copied().flatten().collect();
        counted.sort_unstable();
        let result = self.is_majority(counted.len()).then(|| counted[(counted.len() - 1) / 2]);
        let is_close = result.is_some() && counted[counted.len() - 1] - counted[0] <= u32::from(!is_yes_or_no);
        let agreed = (votes.len() > 1).then_some(is_close && counted.len() == votes.len());
        Ballot { id, title, is_yes_or_no, votes, static_score: None, result, agreed }
    }

    pub(super) fn agreement(&self, answered: usize) -> Agreement {
        let (unshown_files, ballots) = (Vec::new(), Vec::new());
        Agreement {
            model: self.model.clone(),
            asked: self.judges,
            answered,
            discarded_evidence: 0,
            unshown_files,
            ballots,
        }
    }
}

/// A judge's remark as one short line.
pub(super) fn remark(text: &Value) -> String {
    let line = yaml::one_line(&secrets::masked(text.as_str().unwrap_or_default()));
    line.trim_end_matches('.').chars().take(300).collect()
}
