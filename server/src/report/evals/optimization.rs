use askama::Template;

use super::markdown;
use super::phrases::{expectation, live_detail, mark, score_with_interval, spending_line};
use crate::evals::optimizer::{Candidate, Decision, Ending, Optimization};
use crate::evals::trigger::Evaluation;
use crate::report::escape::inert_html;
use crate::report::terminal_line;
use crate::syntax::secrets;

const NOT_MEASURED: &str = "not measured";

/// An optimizer run, finished or not, for people to read.
#[derive(Template)]
#[template(path = "optimization.html")]
pub struct OptimizationReport {
    title: String,
    is_running: bool,
    summary: Vec<String>,
    best_description: String,
    trials: Vec<Trial>,
    groups: Vec<(&'static str, Vec<QueryRow>)>,
}

/// One description that was tried, or one round that gave none.
struct Trial {
    label: String,
    is_best: bool,
    description: String,
    rationale: String,
    train: String,
    test: String,
    verdict: String,
}

struct QueryRow {
    query: String,
    expected: &'static str,
    /// One for each trial.
    cells: Vec<QueryCell>,
}

struct QueryCell {
    mark: &'static str,
    runs: String,
    detail: String,
}

impl OptimizationReport {
    /// `failure` is the error that ended the run, if one did.
    pub fn new(run: &Optimization, failure: Option<&str>) -> Self {
        let rounds = run.rounds.iter().map(|round| round.candidate.as_ref().map(|candidate| &candidate.evaluation));
        let evaluations: Vec<_> = [Some(&run.baseline)].into_iter().chain(rounds).collect();
        let row = |&index: &usize| QueryRow {
            query: secrets::masked(&run.plan.queries[index].text).into_owned(),
            expected: expectation(run.plan.queries[index].should_trigger),
            cells: evaluations.iter().map(|evaluation| query_cell(*evaluation, index)).collect(),
        };
        let groups = [("Held-out queries", &run.plan.split.test), ("Training queries", &run.plan.split.train)];
        let groups = groups.into_iter().filter(|(_, indices)| !indices.is_empty());
        Self {
            title: format!("Description optimizer: {}", run.skill_name),
            is_running: run.ending.is_none() && failure.is_none(),
            summary: failure.map_or_else(|| summary(run), |failure| vec![format!("The run failed: {failure}")]),
            best_description: secrets::masked(&run.best().description).into_owned(),
            trials: (0..evaluations.len()).map(|iteration| trial(run, iteration)).collect(),
            groups: groups.map(|(name, indices)| (name, indices.iter().map(row).collect())).collect(),
        }
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    /// For a run with a winner: its score, and whether the win is within noise.
    pub fn verdict(&self) -> String {
        self.summary[..self.summary.len().min(2)].join(" ")
    }

    /// The conclusion. [`round_lines`] tells of each round.
    pub fn text(&self) -> String {
        let lines = [format!("Best description: {}", self.best_description)];
        lines.iter().chain(&self.summary).map(|line| format!("{}\n", terminal_line(line))).collect()
    }

    pub fn html(&self) -> String {
        inert_html(&self.to_string())
    }

    pub fn markdown(&self) -> String {
        let header = ["", "Description", "Held-out", "Training", "Result"];
        let rows = self.trials.iter().map(|trial| {
            [&trial.label, &trial.description, &trial.test, &trial.train, &trial.verdict].map(String::as_str)
        });
        markdown(&self.title, &self.best_description, &self.summary, [header].into_iter().chain(rows))
    }
}

/// One line about the baseline (iteration 0) or a round, and then its detail by model and by query.
pub fn round_lines(run: &Optimization, iteration: usize) -> (String, Vec<String>) {
    let Trial { label, description, train, test, verdict, .. } = trial(run, iteration);
    let scores = [("Held-out", test), ("Training", train)].into_iter().filter(|(_, score)| score != NOT_MEASURED);
    let scores = scores.map(|(side, score)| format!(" {side} {score}.")).collect::<String>();
    let headline = format!("{label}.{scores} {verdict}").trim_end().to_owned();
    let Some(evaluation) = evaluation_of(run, iteration) else { return (headline, Vec::new()) };
    let models = evaluation.models.iter().enumerate().map(|(index, model)| {
        let runs = evaluation.confusion(Some(index));
        let counts = format!("tp {} fp {} tn {} fn {}", runs.tp, runs.fp, runs.tn, runs.r#fn);
        format!("  {model}: {counts}, precision {:.2}, recall {:.2}", runs.precision, runs.recall)
    });
    let queries = evaluation.queries.iter().filter(|result| result.is_measured()).map(|result| {
        format!("  {}  {} · {}", mark(result.passes()), result.query.text, live_detail(&evaluation.models, result))
    });
    (headline, [format!("  {description}")].into_iter().chain(models).chain(queries).collect())
}

fn evaluation_of(run: &Optimization, iteration: usize) -> Option<&Evaluation> {
    if iteration == 0 { Some(&run.baseline) } else { Some(&candidate_of(run, iteration)?.evaluation) }
}

fn candidate_of(run: &Optimization, iteration: usize) -> Option<&Candidate> {
    run.rounds.get(iteration.checked_sub(1)?)?.candidate.as_ref()
}

fn trial(run: &Optimization, iteration: usize) -> Trial {
    let (evaluation, candidate) = (evaluation_of(run, iteration), candidate_of(run, iteration));
    let score = |indices: &[usize]| match evaluation.map(|evaluation| evaluation.slice(indices)) {
        Some(part) if part.is_complete() && !indices.is_empty() => part.counts().to_string(),
        _ => NOT_MEASURED.to_owned(),
    };
    let verdict = match candidate {
        Some(candidate) if candidate.decision.is_win() => format!("Won: {}.", candidate.decision.reason()),
        Some(candidate) if candidate.is_pruned() => format!("Dropped early: {}.", candidate.decision.reason()),
        Some(candidate) => format!("Lost: {}.", candidate.decision.reason()),
        None if iteration == 0 => String::new(),
        None => {
            let rejection = run.rounds[iteration - 1].attempts.last().and_then(|attempt| attempt.result.as_ref().err());
            format!("No rewrite: {}.", rejection.map(ToString::to_string).unwrap_or_default())
        }
    };
    Trial {
        label: if iteration == 0 { "Baseline".to_owned() } else { format!("Round {iteration}") },
        is_best: iteration == run.winner().map_or(0, |(iteration, _)| iteration),
        description: secrets::masked(evaluation.map_or("", |evaluation| &evaluation.description)).into_owned(),
        rationale: secrets::masked(candidate.map_or("", |candidate| &candidate.proposal.rationale)).into_owned(),
        train: score(&run.plan.split.train),
        test: score(&run.plan.split.test),
        verdict,
    }
}

fn query_cell(evaluation: Option<&Evaluation>, index: usize) -> QueryCell {
    let Some(evaluation) = evaluation.filter(|evaluation| evaluation.queries[index].is_measured()) else {
        return QueryCell { mark: mark(None), runs: "·".to_owned(), detail: NOT_MEASURED.to_owned() };
    };
    let (result, tally) = (&evaluation.queries[index], evaluation.queries[index].tally());
    let runs = match result.passes() {
        Some(passes) => format!("{} {}/{}", if passes { '✓' } else { '✗' }, tally.triggers, tally.runs),
        None => "unjudged".to_owned(),
    };
    QueryCell { mark: mark(result.passes()), runs, detail: live_detail(&evaluation.models, result) }
}

fn summary(run: &Optimization) -> Vec<String> {
    let split = &run.plan.split;
    let side = if split.test.is_empty() { "Training" } else { "Held-out" };
    let score = |evaluation: &Evaluation| score_with_interval(evaluation.slice(split.selection()).counts());
    let mut lines = vec![match run.winner() {
        Some(_) => format!("{side} score: {}, against the baseline's {}.", score(run.best()), score(&run.baseline)),
        None if !run.baseline.is_complete() => "The baseline is not fully measured.".to_owned(),
        None => format!("{side} score: {}. No rewrite has beaten the baseline.", score(&run.baseline)),
    }];
    if let Some(((_, winner), difference)) = run.winner().zip(run.difference()) {
        let change = format!("{} gained and {} lost, p = {}", difference.gained, difference.lost, difference.p_value);
        let is_shorter = matches!(winner.decision, Decision::Shorter | Decision::FitsBudget);
        lines.push(match difference.within_noise {
            _ if is_shorter && difference.gained <= difference.lost => format!("Shorter, no measured gain ({change})."),
            true => format!("The win is within noise ({change}). Add queries to find out if it is real."),
            false => format!("The difference is beyond noise ({change})."),
        });
        lines.extend(
            split.test.is_empty().then(|| "Nothing was held out, so it may fit only these queries.".to_owned()),
        );
    }
    lines.extend(run.ending.as_ref().map(|ending| ending_line(run, ending)));
    lines.push(spending_line(run.spending));
    lines
}

fn ending_line(run: &Optimization, ending: &Ending) -> String {
    match ending {
        Ending::AllPassed { .. } => match run.best().slice(&run.plan.split.test).counts().failed {
            0 => "Stopped because every training query passes.".to_owned(),
            1 => "Stopped because every training query passes, but 1 held-out query still fails.".to_owned(),
            failed => format!("Stopped because every training query passes, but {failed} held-out queries still fail."),
        },
        Ending::NothingTriggered { .. } => {
            "Stopped because nothing triggers. Claude does easy tasks without a skill, so try harder queries."
                .to_owned()
        }
        Ending::MaxIterations(count) => format!("Stopped at the limit of rounds ({count})."),
        Ending::Stopped(stop) => format!("Stopped early: {stop}. Finished calls are kept for the next run."),
    }
}
