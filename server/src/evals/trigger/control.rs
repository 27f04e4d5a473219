use futures::future::join_all;

use super::probe::Prober;
use super::{Outcome, ProbeSettings, Subject};
use crate::evals::claude::{Runner, Stop};
use crate::evals::set::Query;

/// The positive control. Before anything else is spent, it shows for each model that the login works, that the skill
/// is listed and that it can fire. Without it, a broken set-up would pass every negative query.
pub async fn check_access(
    runner: &Runner,
    subject: &Subject,
    queries: &[Query],
    settings: &ProbeSettings,
) -> Result<(), Stop> {
    runner.stage("Checking that the skill can fire");
    let checks = settings.models.iter().map(|model| check_model(runner, subject, queries, settings, model));
    join_all(checks).await.into_iter().collect()
}

async fn check_model(
    runner: &Runner,
    subject: &Subject,
    queries: &[Query],
    settings: &ProbeSettings,
    model: &str,
) -> Result<(), Stop> {
    let prober = Prober::new(runner, subject, settings, model);
    let key = prober.key.clone().with("control");
    if runner.recall::<bool>(&key).is_none() {
        let name = &subject.folder_name;
        let request = match subject.original().is_subagent() {
            true => format!("Use the {name} subagent. Start it now, before anything else."),
            false => format!("Use the {name} skill. Load it now, before anything else."),
        };
        let outcome = prober.probe(&request).await?;
        let unusable = |cause| Err(runner.halt(Stop::Unusable(cause)));
        match outcome {
            Outcome::ThisSkill { .. } => {}
            Outcome::Unjudged { cause } => return unusable(cause),
            _ if any_positive_fires(&prober, queries).await? => {}
            _ => return unusable(format!("`{name}` does not fire on {model} even when asked for by name: {outcome}")),
        }
        runner.keep(&key, &true);
    }
    runner.advance(1);
    Ok(())
}

/// A model may balk at a request that names no task. A real trigger proves as much, and its result is kept.
async fn any_positive_fires(prober: &Prober<'_>, queries: &[Query]) -> Result<bool, Stop> {
    const MOST_TRIES: usize = 10;
    for query in queries.iter().filter(|query| query.should_trigger != Some(false)).take(MOST_TRIES) {
        match prober.recall_or_probe(&query.text, (0, 0)).await?.is_trigger() {
            Some(false) => {}
            verdict => return Ok(verdict.is_some()),
        }
    }
    Ok(false)
}
