//! Measures the scorecards and `compare` on the public skills, and fails if a promised figure is missed.
//!
//! `cargo bench --bench compare -- SHARED [damage|spread|speed]`, where SHARED holds `data/skills.tar.xz`.
#![allow(clippy::print_stdout, reason = "the figures are the output")]

#[allow(dead_code, reason = "only the split into halves is used here")]
#[path = "../vocabulary/corpus.rs"]
mod corpus;
mod damage;
mod edits;
mod spread;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use skill_lsp::report;
use skill_lsp::scoring::compare::{Comparison, State};
use skill_lsp::workspace::{self, Loader, Snapshot};

use self::corpus::Half;

const MAX_TYPICAL_MILLISECONDS: f64 = 50.0;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let (shared, only) = match &arguments[..] {
        [shared] => (shared, None),
        [shared, part] if ["damage", "spread", "speed"].contains(&&**part) => (shared, Some(&**part)),
        _ => bail!("usage: cargo bench --bench compare -- SHARED [damage|spread|speed]"),
    };
    let folder = tempfile::tempdir()?;
    let archive = Path::new(shared).join("data/skills.tar.xz");
    let status = Command::new("tar").arg("-xf").arg(&archive).arg("-C").arg(folder.path()).status()?;
    ensure!(status.success(), "cannot unpack {}", archive.display());
    let root = folder.path().join("skills");
    let (locations, _) = workspace::discover(std::slice::from_ref(&root));
    let skills: Vec<_> =
        locations.into_iter().map(|found| found.path).filter(|path| path.ends_with("SKILL.md")).collect();
    ensure!(!skills.is_empty(), "no skills in {}", archive.display());

    let wants = |part| only.is_none_or(|only| only == part);
    let mut misses = Vec::new();
    for half in [Half::HeldOut, Half::Tuning] {
        let owner = |path: &Path| Some(path.strip_prefix(&root).ok()?.to_str()?.split("--").next()?.to_owned());
        let skills: Vec<_> =
            skills.iter().filter(|path| owner(path).is_some_and(|owner| Half::of(&owner) == half)).cloned().collect();
        if only != Some("speed") {
            println!("\n{half:?} half: {} skills", skills.len());
        }
        if wants("damage") {
            misses.extend(damage::measure(&skills)?);
        }
        if wants("spread") {
            misses.extend(spread::measure(&skills)?);
        }
    }
    if wants("speed") {
        misses.extend(speed(&skills)?);
    }
    ensure!(misses.is_empty(), "missed:\n{}", misses.join("\n"));
    Ok(())
}

/// A skill as it is, and with other text in its `SKILL.md`.
fn states(path: &Path, edited: &str, loader: &Loader) -> Result<[State; 2]> {
    workspace::pair_of_states(Snapshot::of_path(path)?, Snapshot::of_path(path)?.with_text(edited), loader)
}

/// Everything that the command does after it starts: reading both states and the siblings, scoring and the report.
fn speed(skills: &[PathBuf]) -> Result<Option<String>> {
    let mut times = Vec::new();
    for path in skills.iter().step_by(3) {
        let edited = edits::with_filler_and_dead_link(&workspace::read(path)?);
        let start = Instant::now();
        let [a, b] = states(path, &edited, &Loader::default()).with_context(|| path.display().to_string())?;
        std::hint::black_box(report::compare::page(&Comparison::new(&a, &b)).text());
        times.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    let [median, high, worst] = [0.5, 0.95, 1.0].map(|share| spread::quantile(&times, share));
    println!(
        "\nOne comparison, over {} skills: median {median:.1} ms, 95th percentile {high:.1} ms, worst {worst:.1} ms",
        times.len()
    );
    Ok((median >= MAX_TYPICAL_MILLISECONDS).then(|| format!("a typical comparison takes {median:.1} ms")))
}
