//! Runs a job on every skill under some paths, in parallel. One file's failure costs the others nothing.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use rayon::prelude::*;

use crate::agents::Target;
use crate::scoring::Analysis;
use crate::skill::Location;
use crate::workspace::{self, Loader};

#[derive(clap::Args)]
pub(super) struct Selection {
    /// A SKILL.md, a subagent file, a skill's folder, or any folder above skills
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check for these targets, in place of those that each skill's folder implies
    #[arg(long = "target", value_delimiter = ',', value_name = "TARGET")]
    targets: Vec<Target>,
}

pub(super) struct Batch<T> {
    /// In the order of their paths.
    pub results: Vec<T>,
    /// Whether anything could not be done. It has been reported.
    pub has_failures: bool,
}

/// The job gets each analysis with its path from the working folder.
pub(super) fn run<T: Send>(
    selection: &Selection,
    job: impl Fn(Analysis, &str) -> Result<T> + Sync,
) -> Result<Batch<T>> {
    let (locations, mut errors) = workspace::discover(&selection.paths);
    let loader = Loader::new(selection.targets.clone());
    let working_folder = workspace::absolute(Path::new("."));
    let one = |location: Location| {
        let path = relative(&location.path, &working_folder);
        let attempt = || {
            let skill = loader.load(location)?;
            if !workspace::is_claimed(skill.location(), skill.text()) {
                return Ok(None);
            }
            let analysis = Analysis::new(skill);
            let failure = analysis
                .failed_rules
                .first()
                .map(|rule| anyhow!("{path}: the rule {rule} failed, so its findings are missing"));
            anyhow::Ok(Some((job(analysis, &path)?, failure)))
        };
        catch_unwind(AssertUnwindSafe(attempt))
            .unwrap_or_else(|_| Err(anyhow!("the analysis failed")))
            .with_context(|| path.clone())
    };
    let mut results = Vec::new();
    for outcome in locations.into_par_iter().map(one).collect::<Vec<_>>() {
        match outcome {
            Ok(Some((result, failure))) => {
                results.push(result);
                errors.extend(failure);
            }
            Ok(None) => {}
            Err(error) => errors.push(error),
        }
    }
    errors.iter().for_each(super::report_error);
    if results.is_empty() && errors.is_empty() {
        let paths: Vec<_> = selection.paths.iter().map(|path| path.display().to_string()).collect();
        bail!("no SKILL.md or subagent file found in {}", paths.join(", "));
    }
    Ok(Batch { results, has_failures: !errors.is_empty() })
}

/// `{"skills": […]}` from each skill's JSON, one a line.
pub(super) fn skills_json<'a>(skills: impl Iterator<Item = &'a str>) -> String {
    format!("{{\"skills\": [\n{}\n]}}\n", skills.collect::<Vec<_>>().join(",\n"))
}

/// With forward slashes on every system.
pub(super) fn relative(path: &Path, base: &Path) -> String {
    let path = pathdiff::diff_paths(path, base).unwrap_or_else(|| path.to_owned());
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
