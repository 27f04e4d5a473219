//! Runs a job on every skill under some paths, in parallel. One file's failure costs the others nothing.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;

use crate::agents::Target;
use crate::report::inert_json;
use crate::scoring::Analysis;
use crate::skill::{Location, Settings, SettingsFault, Skill};
use crate::workspace::{self, CONFIGURATION_FILE, Honoured, Loader};

#[derive(clap::Args)]
pub(super) struct Selection {
    /// A SKILL.md, a subagent file, a skill's folder, or any folder above skills
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check for these targets, in place of those that each skill's folder implies
    #[arg(long = "target", value_delimiter = ',', value_name = "TARGET")]
    targets: Vec<Target>,
    /// Ignore skill-lsp.toml, the baseline and suppression comments, as when vetting someone else's skills
    #[arg(long)]
    isolated: bool,
    /// Report the findings in the baseline too
    #[arg(long)]
    no_baseline: bool,
}

pub(super) struct Batch<T> {
    /// In the order of their paths.
    pub results: Vec<T>,
    /// Whether anything could not be done. It has been reported.
    pub has_failures: bool,
}

/// A batch whose errors have not been reported yet.
pub(super) struct Pass<T> {
    pub results: Vec<T>,
    pub errors: Vec<anyhow::Error>,
    pub excluded: usize,
}

/// The job gets each analysis with its path from the working folder.
pub(super) fn run<T: Send>(
    selection: &Selection,
    job: impl Fn(Analysis, &str) -> Result<T> + Sync,
) -> Result<Batch<T>> {
    selection.pass(&mut selection.loader(), job).reported(selection)
}

impl Selection {
    pub fn names_stdin(&self) -> bool {
        self.paths.iter().any(|path| path.as_os_str() == "-")
    }

    pub fn is_only_stdin(&self) -> bool {
        self.names_stdin() && self.paths.len() == 1
    }

    pub fn loader(&self) -> Loader {
        Loader::new(self.targets.clone()).honouring(match () {
            () if self.isolated => Honoured::Nothing,
            () if self.no_baseline => Honoured::AllButBaseline,
            () => Honoured::Everything,
        })
    }

    pub fn pass<T: Send>(&self, loader: &mut Loader, job: impl Fn(Analysis, &str) -> Result<T> + Sync) -> Pass<T> {
        self.counted_pass(loader, |analysis, path, _| job(analysis, path))
    }

    /// The job is also told how many files were found.
    pub fn counted_pass<T: Send>(
        &self,
        loader: &mut Loader,
        job: impl Fn(Analysis, &str, usize) -> Result<T> + Sync,
    ) -> Pass<T> {
        let (locations, errors) = loader.discover(&self.paths);
        let count = locations.len();
        let mut pass = Pass::over(loader, locations, |analysis, path| job(analysis, path, count));
        pass.errors.splice(..0, errors);
        pass
    }
}

impl<T> Default for Pass<T> {
    fn default() -> Self {
        Self { results: Vec::new(), errors: Vec::new(), excluded: 0 }
    }
}

impl<T: Send> Pass<T> {
    pub fn over(loader: &Loader, locations: Vec<Location>, job: impl Fn(Analysis, &str) -> Result<T> + Sync) -> Self {
        let mut pass = Self::default();
        let (mut wanted, mut faults) = (Vec::new(), Vec::new());
        for location in locations {
            // Under a broken configuration, defaults could fail a build or apply fixes that the team switched off.
            match loader.settings(&location).0 {
                Settings { fault: Some(fault), .. } => faults.extend((!faults.contains(&fault)).then_some(fault)),
                Settings { is_excluded: true, .. } => pass.excluded += 1,
                _ => wanted.push(location),
            }
        }
        pass.errors.extend(faults.into_iter().map(shown_fault));
        let one = |location: Location| {
            let path = shown(&location.path);
            let attempt = || {
                let skill = loader.load(location).map_err(told_as_deleted)?;
                let is_claimed = workspace::is_claimed(skill.location(), skill.text());
                is_claimed.then(|| analysed(skill, &path, &job)).transpose()
            };
            catch_unwind(AssertUnwindSafe(attempt))
                .unwrap_or_else(|_| Err(anyhow!("the analysis failed")))
                .with_context(|| path.clone())
        };
        for outcome in wanted.into_par_iter().map(one).collect::<Vec<_>>() {
            match outcome {
                Ok(Some((result, failure))) => {
                    pass.results.push(result);
                    pass.errors.extend(failure);
                }
                Ok(None) => {}
                Err(error) => pass.errors.push(error),
            }
        }
        pass
    }

    pub fn reported(self, selection: &Selection) -> Result<Batch<T>> {
        self.ensure_something_found(selection)?;
        self.errors.iter().for_each(super::report_error);
        Ok(Batch { results: self.results, has_failures: !self.errors.is_empty() })
    }

    pub fn ensure_something_found(&self, selection: &Selection) -> Result<()> {
        if self.results.is_empty() && self.errors.is_empty() {
            let paths: Vec<_> = selection.paths.iter().map(|path| path.display().to_string()).collect();
            ensure!(self.excluded > 0, "no SKILL.md or subagent file found in {}", paths.join(", "));
            let excluded =
                format!("{CONFIGURATION_FILE} excludes everything in {}; --isolated ignores it", paths.join(", "));
            // A commit hook names the files that changed, and must pass when those are all excluded.
            ensure!(selection.paths.iter().all(|path| path.is_file()), excluded);
            super::note(&excluded);
        }
        Ok(())
    }
}

/// The search saw the file, so one that is missing now went in the meantime.
fn told_as_deleted(error: anyhow::Error) -> anyhow::Error {
    let is_missing = error.chain().len() == 1
        && error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::NotFound);
    if is_missing { anyhow!("the file was moved or deleted before it could be read") } else { error }
}

/// The job's result, and the failure of any rule.
pub(super) fn analysed<T>(
    skill: Skill,
    path: &str,
    job: impl FnOnce(Analysis, &str) -> Result<T>,
) -> Result<(T, Option<anyhow::Error>)> {
    let analysis = Analysis::new(skill);
    let failed = analysis.failed_rules.first();
    let failure = failed.map(|rule| anyhow!("{path}: the rule {rule} failed, so its findings are missing"));
    Ok((job(analysis, path)?, failure))
}

pub(super) fn shown_fault(fault: SettingsFault) -> anyhow::Error {
    SettingsFault { path: shown(&fault.path).into(), ..fault }.into()
}

/// An absolute path, from the working folder.
pub(super) fn shown(path: &Path) -> String {
    static WORKING_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| workspace::absolute(Path::new(".")));
    relative(path, &WORKING_FOLDER)
}

/// `{"skills": […]}` from each skill's JSON, one a line.
pub(super) fn skills_json<'a>(skills: impl Iterator<Item = &'a str>) -> String {
    inert_json(format!("{{\"skills\": [\n{}\n]}}\n", skills.collect::<Vec<_>>().join(",\n")))
}

/// With forward slashes on every system.
pub(super) fn relative(path: &Path, base: &Path) -> String {
    let path = pathdiff::diff_paths(path, base).unwrap_or_else(|| path.to_owned());
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_deleted_after_the_search_is_named_and_stops_no_other() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["gone", "kept"] {
            workspace::write(&folder.path().join(name).join("SKILL.md"), "---\nname: a\n---\n").unwrap();
        }
        let mut loader = Loader::default();
        let (locations, _) = loader.discover(&[folder.path().to_owned()]);
        std::fs::remove_dir_all(folder.path().join("gone")).unwrap();
        let pass = Pass::over(&loader, locations, |_, path| Ok(path.to_owned()));
        assert!(matches!(&pass.results[..], [path] if path.ends_with("kept/SKILL.md")));
        assert!(
            format!("{:#}", pass.errors[0])
                .ends_with("gone/SKILL.md: the file was moved or deleted before it could be read")
        );
    }

    #[test]
    fn a_skill_deleted_before_its_fix_is_not_brought_back() {
        let folder = tempfile::tempdir().unwrap();
        let changes = [("references/a.md", None, "Ovens."), ("SKILL.md", Some("Long."), "Short.")];
        let error = workspace::replace_all(&folder.path().join("gone"), &changes).unwrap_err();
        assert!(error.to_string().contains("was deleted") && !folder.path().join("gone").exists());
    }
}
