use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};

use crate::report::{Format, compare};
use crate::scoring::compare::Comparison;
use crate::workspace::{Loader, Snapshot, pair_of_states};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The earlier state: a skill's folder, its SKILL.md or a .skill file. Alone, it is compared with its HEAD
    #[arg(value_name = "A")]
    before: PathBuf,
    /// The later state
    #[arg(value_name = "B")]
    after: Option<PathBuf>,
    /// Take the earlier state from this git revision. Give it twice, or as OLD..NEW, to take both from git
    #[arg(long = "rev", value_name = "REVISION")]
    revisions: Vec<String>,
    /// Measure the gap to a skill that scores 10 everywhere and passes all 13 checkpoints
    #[arg(long, conflicts_with_all = ["after", "fail_on_regression"])]
    against_standard: bool,
    /// Exit with 1 if the result is REGRESSED or a checkpoint broke
    #[arg(long)]
    fail_on_regression: bool,
    #[arg(long, default_value = "text")]
    format: Format,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    let loader = Loader::default();
    let revisions: Vec<_> = arguments.revisions.iter().flat_map(|revision| revision.split("..")).collect();
    ensure!(
        revisions.iter().all(|revision| !revision.is_empty() && !revision.starts_with('.')),
        "--rev takes REVISION or OLD..NEW"
    );
    let (before, after) = (&arguments.before, arguments.after.as_ref().unwrap_or(&arguments.before));
    let snapshot = |path, revision: Option<&str>| match revision {
        Some(revision) => Snapshot::of_revision(path, revision),
        None => Snapshot::of_path(path),
    };
    if arguments.against_standard {
        ensure!(revisions.len() <= 1, "--against-standard takes one state, so at most one revision");
        let state = snapshot(before, revisions.first().copied())?.into_state(&loader)?;
        print(&Comparison::against_standard(&state), arguments.format)?;
        return Ok(ExitCode::SUCCESS);
    }
    let (old, new) = match revisions[..] {
        [] => (arguments.after.is_none().then_some("HEAD"), None),
        [old] => (Some(old), None),
        [old, new] => (Some(old), Some(new)),
        _ => bail!("--rev takes at most two revisions"),
    };
    let later = snapshot(after, new)?;
    let [a, b] = pair_of_states(snapshot(before, old)?, later, &loader)?;
    let comparison = Comparison::new(&a, &b);
    print(&comparison, arguments.format)?;
    if !arguments.fail_on_regression {
        return Ok(ExitCode::SUCCESS);
    }
    ensure!(comparison.assessment.is_some(), "the two names differ, so --fail-on-regression has no assessment to test");
    Ok(if comparison.has_regressed() { super::FINDINGS.into() } else { ExitCode::SUCCESS })
}

fn print(comparison: &Comparison, format: Format) -> Result<()> {
    match format {
        Format::Json => super::print_json(&compare::json(comparison)),
        _ => super::print_page(&compare::page(comparison), format),
    }
}
