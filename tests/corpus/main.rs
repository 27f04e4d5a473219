//! Checks the product's promises on a folder of real skills: `cargo test --release --test corpus -- FOLDER`.

mod fixes;
mod gaming;
mod hiding;

use std::path::PathBuf;
use std::process::ExitCode;

use rayon::prelude::*;
use skill_lsp::rules::Severity;
use skill_lsp::scoring::Analysis;
use skill_lsp::workspace::{self, Loader};

const MAX_ALARMS_PER_SKILL: f64 = 0.7;

#[expect(clippy::print_stdout, reason = "this program is a report")]
fn main() -> ExitCode {
    let folder = PathBuf::from(std::env::args().nth(1).expect("the folder of skills"));
    let (locations, errors) = workspace::discover(&[folder]);
    assert!(errors.is_empty() && !locations.is_empty(), "{errors:?}");
    let loader = Loader::default();
    let skills: Vec<_> =
        locations.into_par_iter().map(|location| Analysis::new(loader.load(location).unwrap())).collect();

    let alarms: usize = skills.iter().map(|skill| skill.count(Severity::Error) + skill.count(Severity::Warning)).sum();
    let alarms = alarms as f64 / skills.len() as f64;
    let broken: Vec<_> = skills.par_iter().flat_map(fixes::broken_promises).collect();
    broken.iter().for_each(|promise| println!("{promise}"));
    let mut checks = vec![
        (format!("{} skills are rated", skills.len()), skills.iter().all(|skill| skill.failed_rules.is_empty())),
        (format!("{alarms:.2} errors and warnings a skill"), alarms <= MAX_ALARMS_PER_SKILL),
        (format!("{} fixes break a promise, in LF and CRLF", broken.len()), broken.is_empty()),
    ];
    checks.extend(gaming::checks(&skills));
    checks.extend(hiding::checks(&skills));
    for (figure, holds) in &checks {
        println!("{} {figure}", if *holds { "ok    " } else { "FAILED" });
    }
    let failed = checks.iter().filter(|(_, holds)| !holds).count();
    println!("corpus: {} passed, {failed} failed", checks.len() - failed);
    if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
