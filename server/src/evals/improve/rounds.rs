//! The live loop, from the diagnosis to the regression evals.

use anyhow::{Context, Result};

use super::checkpoint::concerns;
use super::focus::{allows_rewrite, ending};
use super::gate::{Tested, try_edit};
use super::journal::Journal;
use super::proposal::{Brief, propose};
use super::scored::Scored;
use super::test_prompts::FILE_NAME;
use super::trials::{Results, Trials};
use super::{Checkpoint, Checkpoints, Ending, Focus, Improvement, Plan, Round, TestPrompts, Verdict};
use crate::evals::claude::{Failure, Runner, Stop};
use crate::evals::judges::{Dossier, judge_dossier};
use crate::syntax::prose;
use crate::workspace;

struct Loop<'a, C> {
    runner: &'a Runner,
    plan: &'a Plan,
    checkpoints: &'a C,
    journal: Journal<'a>,
    improvement: Improvement,
}

/// It fails only before the diagnosis. After that, whatever stops it is the result's ending, and what was kept stays.
pub async fn improve(runner: &Runner, plan: &Plan, checkpoints: &impl Checkpoints) -> Result<Improvement> {
    let (journal, warnings) = Journal::open(plan)?;
    warnings.iter().for_each(|warning| runner.notice(warning));
    let mut original = Scored::new(&plan.skill, plan.skill.text().to_owned())?;
    let dossier = Dossier::without(&plan.skill, &plan.bundled_tests());
    judge_dossier(runner, &plan.panel(), &plan.skill, dossier, &mut original.scorecard).await?;
    let prompts = test_prompts(runner, plan).await?;

    let warnings = warnings.iter().map(|warning| prose::capitalised(warning) + ".").collect();
    let improvement =
        Improvement { warnings, test_prompts: Some(prompts.clone()), ..Improvement::new(&original, plan.mode()) };
    let mut state = Loop { runner, plan, checkpoints, journal, improvement };
    let ending = state
        .run(original, Trials::new(runner, plan, &prompts))
        .await
        .unwrap_or_else(|error| Ending::Stopped(stop_for(error)));
    Ok(Improvement {
        ending,
        destination: state.journal.destination(),
        spending: Some(runner.spending()),
        ..state.improvement
    })
}

/// A draft is saved before it is shown, so that the user can say no, correct it and run again.
async fn test_prompts(runner: &Runner, plan: &Plan) -> Result<TestPrompts> {
    if let Some(prompts) = &plan.test_prompts {
        return Ok(prompts.clone());
    }
    let path = plan.origin.folder(&plan.cache).join(FILE_NAME);
    let (prompts, text) = match TestPrompts::draft(runner, &plan.settings.writer, &plan.skill, &path).await {
        Err(Failure::Stop(stop)) => return Err(stop.into()),
        drafted => drafted.context("no test prompts could be drafted; write test-prompts.json yourself")?,
    };
    if plan.settings.may_keep {
        workspace::write(&path, &text)?;
    }
    Ok(prompts)
}

impl<C: Checkpoints> Loop<'_, C> {
    async fn run(&mut self, mut original: Scored, mut trials: Trials<'_>) -> Result<Ending> {
        if !self.approve(&Checkpoint::Diagnosis(Focus::next(&original.scorecard, &[]))).await? {
            return Ok(Ending::Declined);
        }
        let (results, caveats) = trials.baseline(&mut original).await?;
        self.improvement.warnings.extend(caveats);
        self.improvement.is_baseline_real = results.tasks.is_some();
        self.improvement.set_result(&original, &original);
        self.journal.note_baseline(&original, &mut self.improvement)?;

        let scored = Scored {
            scorecard: original.scorecard.clone(),
            ..Scored::new(original.skill(), original.text().to_owned())?
        };
        let mut current = Tested { scored, results };
        let mut is_rewrite_due = allows_rewrite(&original.scorecard) && self.approve(&Checkpoint::Rewrite).await?;
        let ending = loop {
            if let Some(ending) = ending(&self.improvement.rounds, self.plan.settings.most_rounds) {
                break ending;
            }
            let focus = match Focus::next(&current.scored.scorecard, &self.improvement.rounds) {
                Some(Focus::Dimensions(_)) if std::mem::take(&mut is_rewrite_due) => Focus::Rewrite,
                Some(focus) => focus,
                None => break Ending::NothingLeft,
            };
            let mut round = Round::new(self.improvement.rounds.len() + 1, focus, current.scored.total());
            let brief = Brief { original: original.text(), current: &current.scored, rejected: &self.journal.rejected };
            let outcome = match propose(self.runner, &self.plan.settings.writer, &brief, &mut round).await? {
                Some(edited) => self.decide(&mut round, &mut current, edited, &mut trials).await,
                None => Ok(()),
            };
            if let Err(error) = &outcome {
                (round.verdict, round.reason) = (Verdict::Untrusted, format!("the run stopped: {error:#}"));
            }
            self.improvement.set_result(&original, &current.scored);
            let logged = self.journal.note_round(&round);
            self.checkpoints.announce(&round).await;
            self.improvement.rounds.push(round);
            outcome.and(logged)?;
        };
        if self.improvement.is_changed() {
            self.improvement.regression = trials.regression(current.scored.skill()).await?;
        }
        Ok(ending)
    }

    /// Sets the round's verdict, and moves `current` on if the edit is taken.
    async fn decide(
        &mut self,
        round: &mut Round,
        current: &mut Tested,
        scored: Scored,
        trials: &mut Trials<'_>,
    ) -> Result<()> {
        // Now, so that the report has the edit whatever stops the run.
        round.texts = Some([current.scored.text().to_owned(), scored.text().to_owned()]);
        let mut new = Tested { scored, results: Results::default() };
        let dry_runs = self.improvement.dry_runs();
        (round.verdict, round.reason) =
            try_edit((self.runner, self.plan, trials), [current, &mut new], dry_runs, round).await?;
        round.set_scores(&current.scored, &new.scored);
        if !round.verdict.is_taken() {
            return Ok(());
        }
        let concerns = concerns(&round.focus, &current.scored, &new.scored);
        if !concerns.is_empty() && !self.approve(&Checkpoint::Edit(round, concerns)).await? {
            (round.verdict, round.reason) = (Verdict::RolledBack, "the user declined it".to_owned());
            return Ok(());
        }
        self.journal.keep(round, &new.scored)?;
        *current = new;
        Ok(())
    }

    async fn approve(&self, checkpoint: &Checkpoint<'_>) -> Result<bool> {
        self.runner.stage("Waiting for your answer");
        self.runner.wait_for(self.checkpoints.approve(&self.improvement, checkpoint)).await?
    }
}

fn stop_for(error: anyhow::Error) -> Stop {
    error.downcast().unwrap_or_else(|error| Stop::Unusable(format!("{error:#}")))
}
