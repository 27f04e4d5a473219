//! The engine as the language server calls it: in a spawned task, with a token and a callback.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use serde_json::{Value, json};
use skill_lsp::evals::claude::{Installation, Limits, Progress, Runner, Stop};
use skill_lsp::evals::drafts::{Rejection, Writer, draft_eval_set, propose_description, rewrite_description};
use skill_lsp::evals::optimizer::{Ending, OptimizerSettings, Plan, optimize};
use skill_lsp::evals::set::EvalSet;
use skill_lsp::evals::trigger::Subject;
use skill_lsp::syntax::apply_edits;
use skill_lsp::workspace::load_skill;
use tokio_util::sync::CancellationToken;

use crate::sandbox::{SET, SKILL, Sandbox, proposal};

async fn start(sandbox: &Sandbox, cancel: &CancellationToken) -> (Runner, Subject, mpsc::Receiver<Progress>) {
    let installation = Installation::new(sandbox.fake(), &sandbox.path("home/settings.json"), &sandbox.path("home"));
    let (sender, progress) = mpsc::channel();
    let runner = Runner::start(installation, Limits::default(), cancel, move |event| drop(sender.send(event)));
    let subject = Subject::new(Arc::new(load_skill(&sandbox.path(SKILL)).unwrap())).unwrap();
    (runner.await.unwrap(), subject, progress)
}

fn plan(sandbox: &Sandbox) -> Plan {
    let settings = OptimizerSettings { iterations: 2, holdout: 0.0, ..OptimizerSettings::default() };
    Plan::new(EvalSet::read(&sandbox.path(SET)).unwrap().queries, settings).unwrap()
}

#[tokio::test]
async fn progress_rises_to_the_stated_number_of_calls() {
    let sandbox = Sandbox::new("Does p0", 2, json!({"answers": [proposal("Does nothing"), "say:?"]}));
    let (runner, subject, progress) = start(&sandbox, &CancellationToken::new()).await;
    let plan = plan(&sandbox);
    assert_eq!(plan.most_calls(), 39);
    tokio::spawn(async move { optimize(&runner, &subject, plan, |_| {}).await }).await.unwrap().unwrap();
    let step = |event| if let Progress::Step { done, total } = event { Some((done, total)) } else { None };
    let steps: Vec<_> = progress.try_iter().filter_map(step).collect();
    assert!(steps.is_sorted());
    assert_eq!((steps[0], steps[steps.len() - 1]), ((0, 39), (39, 39)));
}

#[tokio::test]
async fn cancelling_returns_the_results_so_far_and_dropping_cleans_up_too() {
    for is_dropped in [false, true] {
        let sandbox = Arc::new(Sandbox::new("Does p0", 2, json!({"answers": ["hang"]})));
        let cancel = CancellationToken::new();
        let (runner, subject, _) = start(&sandbox, &cancel).await;
        let (plan, watched) = (plan(&sandbox), sandbox.clone());
        let job = tokio::spawn(async move { optimize(&runner, &subject, plan, |_| {}).await });
        tokio::task::spawn_blocking(move || watched.wait_until_hanging()).await.unwrap();
        if is_dropped {
            job.abort();
            assert!(job.await.is_err());
        } else {
            cancel.cancel();
            let run = job.await.unwrap().unwrap();
            assert_eq!(run.ending, Some(Ending::Stopped(Stop::Cancelled)));
            assert_eq!(run.baseline.counts().to_string(), "3/4");
        }
        sandbox.assert_nothing_is_left();
    }
}

#[tokio::test]
async fn a_rewrite_becomes_an_edit_and_asking_again_asks_again() {
    let sandbox = Sandbox::new("Does p0", 1, json!({"answers": [proposal("Fills: forms"), "say:?"]}));
    let (runner, subject, _) = start(&sandbox, &CancellationToken::new()).await;
    let rewrite = rewrite_description(&runner, &subject, "It is vague.", &Writer::default()).await.unwrap();
    assert!(
        apply_edits(subject.text(), [&subject.edit_for(&rewrite.description)])
            .contains("description: \"Fills: forms\"\n")
    );
    assert!(sandbox.calls()[0]["input"].as_str().unwrap().contains("It is vague."));
    let again = rewrite_description(&runner, &subject, "It is vague.", &Writer::default()).await;
    assert!(again.unwrap_err().to_string().starts_with("no usable rewrite"));
}

#[tokio::test]
async fn a_writer_that_hangs_is_tried_twice() {
    let sandbox = Sandbox::new("Does p0", 1, json!({"answers": ["hang"]}));
    let (runner, ..) = start(&sandbox, &CancellationToken::new()).await;
    let writer = Writer { timeout: Duration::from_millis(200), ..Writer::default() };
    let attempts = propose_description(&runner, &writer, "prompt", Some(1)).await.unwrap();
    assert_eq!(Vec::from_iter(attempts.into_iter().map(|attempt| attempt.result)), vec![Err(Rejection::Timeout); 2]);
}

#[tokio::test]
async fn a_drafted_set_needs_both_kinds_and_reads_back() {
    let draft = |negatives: usize| -> Value {
        (0..12)
            .map(|index| json!({"query": format!("Task {}", index % 10), "should_trigger": index >= negatives}))
            .collect()
    };
    let answers = [format!("say:{}", json!({"queries": draft(1)})), format!("say:Here:\n```json\n{:#}\n```", draft(5))];
    let sandbox = Sandbox::new("Does p0", 1, json!({"answers": answers}));
    sandbox.write("skills/slides/SKILL.md", "---\nname: slides\ndescription: Edits slides.\n---\n");
    let (runner, subject, _) = start(&sandbox, &CancellationToken::new()).await;
    let file = draft_eval_set(&runner, &subject, &Writer::default()).await.unwrap();
    assert_eq!(EvalSet::parse("a.json".as_ref(), &file).unwrap().queries.len(), 10);
    let prompt = sandbox.calls()[1]["input"].to_string();
    assert!(prompt.contains("near misses") && prompt.contains("Edits slides."));
}
