//! The optimizer's artifacts and HTML report, kept up to date while it runs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;

use crate::evals::optimizer::Optimization;
use crate::report::evals::{OptimizationReport, optimization_artifacts};
use crate::workspace::write;

#[derive(Args, Debug)]
pub(super) struct FileArguments {
    /// The folder for artifacts [default: a new temporary one]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Instead of --out: a folder in which each run gets its own, named by the time
    #[arg(long, value_name = "FOLDER")]
    results_dir: Option<PathBuf>,
    /// The HTML report: `auto` (opened in a browser), `none` or a path
    #[arg(long, value_name = "WHERE", default_value = "auto")]
    report: PathBuf,
}

impl FileArguments {
    pub fn check(&self) -> anyhow::Result<()> {
        ensure!(self.out.is_none() || self.results_dir.is_none(), "--out and --results-dir are mutually exclusive");
        Ok(())
    }
}

pub(super) struct Files {
    artifacts: PathBuf,
    /// A temporary artifact folder is deleted if the run ends before there is anything to put in it.
    temporary: Option<tempfile::TempDir>,
    timestamped: Option<PathBuf>,
    pages: Vec<PathBuf>,
    opens_browser: bool,
    latest: Option<Optimization>,
}

impl Files {
    /// Makes the folders now, so that a bad path costs no calls.
    pub fn create(arguments: &FileArguments) -> anyhow::Result<Self> {
        let timestamp = jiff::Zoned::now().strftime("%Y-%m-%d_%H%M%S").to_string();
        let timestamped = arguments.results_dir.as_ref().map(|folder| folder.join(timestamp));
        let (artifacts, temporary) =
            match timestamped.as_ref().map(|folder| folder.join("logs")).or(arguments.out.clone()) {
                Some(folder) => (folder, None),
                None => {
                    let folder =
                        tempfile::Builder::new().prefix("optimize-").tempdir().context("cannot write artifacts")?;
                    (folder.path().to_owned(), Some(folder))
                }
            };
        let beside_results = timestamped.as_ref().map(|folder| folder.join("report.html"));
        let pages: Vec<_> = match arguments.report.to_str() {
            Some("none") => Vec::new(),
            Some("auto") => vec![beside_results.unwrap_or_else(|| artifacts.join("report.html"))],
            _ => [arguments.report.clone()].into_iter().chain(beside_results).collect(),
        };
        for folder in pages.iter().filter_map(|page| page.parent()).chain([&*artifacts]) {
            fs::create_dir_all(folder).with_context(|| format!("cannot write to {}", folder.display()))?;
        }
        Ok(Self {
            artifacts,
            temporary,
            timestamped,
            pages,
            opens_browser: arguments.report == Path::new("auto"),
            latest: None,
        })
    }

    pub fn update(&mut self, run: &Optimization) -> anyhow::Result<()> {
        let is_first = self.latest.replace(run.clone()).is_none();
        if let Some(folder) = &mut self.temporary {
            folder.disable_cleanup(true);
        }
        for (name, text) in optimization_artifacts(run) {
            write(&self.artifacts.join(name), &text)?;
        }
        self.write_pages(&OptimizationReport::new(run, None))?;
        if let Some(page) = self.pages.first().filter(|_| is_first && self.opens_browser) {
            // There may be no browser. The closing lines name the file either way.
            open::that_detached(page).ok();
        }
        Ok(())
    }

    /// Keeps the page from refreshing for ever. The caller reports the failure itself.
    pub fn record_failure(&self, failure: &str) {
        if let Some(run) = &self.latest {
            self.write_pages(&OptimizationReport::new(run, Some(failure))).ok();
        }
    }

    /// Saves the result, and returns a line that says where everything is.
    pub fn finish(&self, json: &str) -> anyhow::Result<String> {
        write(&self.artifacts.join("report.json"), json)?;
        self.timestamped.iter().try_for_each(|folder| write(&folder.join("results.json"), json))?;
        let page = self.pages.first().map(|page| format!(", report: {}", page.display())).unwrap_or_default();
        Ok(format!("Artifacts: {}{page}", self.artifacts.display()))
    }

    fn write_pages(&self, report: &OptimizationReport) -> anyhow::Result<()> {
        self.pages.iter().try_for_each(|page| write(page, &report.html()))
    }
}
