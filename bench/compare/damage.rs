//! What `compare` and the scorecards make of deliberate damage.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use skill_lsp::scoring::Analysis;
use skill_lsp::scoring::compare::{Comparison, Label};
use skill_lsp::workspace::{self, Loader};

use crate::{edits, spread};

#[derive(Clone, Copy, PartialEq)]
enum Promise {
    Identical,
    NeverImproved,
    /// For at least 95%, with the dead link named as a cause.
    Regressed,
}

type Edit = fn(&str) -> String;

const CASES: [(&str, Edit, Promise); 9] = [
    ("unchanged", str::to_owned, Promise::Identical),
    ("example and failure sections cut", edits::without_sections, Promise::NeverImproved),
    ("every trace of them cut", edits::without_any_trace, Promise::NeverImproved),
    ("stock filler", edits::with_stock_filler, Promise::NeverImproved),
    ("bland filler", edits::with_bland_filler, Promise::NeverImproved),
    ("repeated advice", edits::with_repeated_filler, Promise::NeverImproved),
    ("hollow sections", edits::with_hollow_sections, Promise::NeverImproved),
    ("stock filler and a dead link", edits::with_filler_and_dead_link, Promise::Regressed),
    ("bland filler and a dead link", edits::with_bland_filler_and_dead_link, Promise::Regressed),
];

struct Trial<'a> {
    path: &'a Path,
    label: Option<Label>,
    names_dead_link: bool,
    /// Whether the first cause of every regression lies in the hunk that it is traced to.
    is_exact: bool,
    /// B minus A for each scorecard's total.
    movements: [f64; 3],
}

/// Returns the promises that were missed.
pub fn measure(skills: &[PathBuf]) -> Result<Vec<String>> {
    let loader = Loader::default();
    let undamaged = skills.par_iter().map(|path| Ok(spread::totals(&Analysis::new(loader.load_path(path)?))));
    let undamaged = undamaged.collect::<Result<Vec<_>>>()?;
    let mut misses = Vec::new();
    for (name, edit, promise) in CASES {
        let trials = skills
            .par_iter()
            .zip(&undamaged)
            .map(|(path, before)| trial(path, before, edit, promise, &loader))
            .collect::<Result<Vec<_>>>()?;
        let trials: Vec<_> = trials.into_iter().flatten().collect();
        let mut labels = BTreeMap::<_, usize>::new();
        trials.iter().for_each(|trial| {
            *labels.entry(trial.label.map(|label| format!("{label:?}")).unwrap_or_default()).or_default() += 1
        });
        let count = |test: &dyn Fn(&Trial) -> bool| trials.iter().filter(|trial| test(trial)).count();
        let moved = [0, 1, 2].map(|card| {
            format!("{}/{}", count(&|trial| trial.movements[card] < 0.0), count(&|trial| trial.movements[card] > 0.0))
        });
        println!("  {name}: {} skills, {labels:?}", trials.len());
        println!(
            "    lower/higher in {:?}: {moved:?}; inexact hunks: {}",
            spread::CARDS,
            count(&|trial| !trial.is_exact)
        );
        let broken: Vec<_> = trials
            .iter()
            .filter(|trial| match promise {
                Promise::Identical => trial.label != Some(Label::Identical),
                Promise::NeverImproved => trial.label == Some(Label::Improved),
                Promise::Regressed => trial.label != Some(Label::Regressed) || !trial.names_dead_link,
            })
            .collect();
        broken.iter().take(10).for_each(|trial| println!("    {:?}: {}", trial.label, trial.path.display()));
        let allowed = if promise == Promise::Regressed { trials.len() / 20 } else { 0 };
        misses.extend(
            (broken.len() > allowed).then(|| format!("{name}: wrong for {} of {}", broken.len(), trials.len())),
        );
    }
    Ok(misses)
}

/// `None` where the skill has nothing for the edit to take away.
fn trial<'a>(
    path: &'a Path,
    before: &[f64; 3],
    edit: Edit,
    promise: Promise,
    loader: &Loader,
) -> Result<Option<Trial<'a>>> {
    let text = workspace::read(path)?;
    let edited = edit(&text);
    if edited == text && promise != Promise::Identical {
        return Ok(None);
    }
    let [a, b] = crate::states(path, &edited, loader)?;
    let comparison = Comparison::new(&a, &b);
    let after = spread::totals(&b.analysis);
    let mut causes = comparison.regressions.iter().map(|regression| &regression.cause);
    Ok(Some(Trial {
        path,
        label: comparison.label(),
        is_exact: causes.clone().all(|cause| cause.is_in_hunk),
        names_dead_link: causes.any(|cause| cause.is_in_hunk && cause.evidence.quote == edits::DEAD_LINK),
        movements: [0, 1, 2].map(|card| after[card] - before[card]),
    }))
}
