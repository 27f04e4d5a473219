//! `--fix` and `--diff`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::{Arguments, Outcome};
use crate::cli::batch::{self, Pass};
use crate::report::unified_diff;
use crate::rules::FixLevel;
use crate::scoring::{self, Analysis};
use crate::skill::{Member, Skill};
use crate::workspace::{self, Loader};

#[derive(Default)]
pub(super) struct Fixed {
    pub count: usize,
    /// With `--diff`, in place of any writing.
    pub diff: String,
    /// The roots whose skills may now have other findings.
    pub stale_roots: Vec<PathBuf>,
    /// Why nothing could be written.
    pub failure: Option<anyhow::Error>,
}

impl Arguments {
    pub(super) fn fix_level(&self) -> Option<FixLevel> {
        (self.fix || self.diff).then_some(if self.unsafe_fixes { FixLevel::Unsafe } else { FixLevel::Safe })
    }
}

/// The skill as it is afterwards.
pub(super) fn fix_files(arguments: &Arguments, analysis: Analysis, path: &str) -> Result<(Analysis, Fixed)> {
    let Some(level) = arguments.fix_level() else { return Ok((analysis, Fixed::default())) };
    let (original, surroundings) = (analysis.skill.text().to_owned(), analysis.skill.surroundings.clone());
    let repaired = scoring::repair(analysis, level);
    let (bundle, location) = (&surroundings.bundle, &surroundings.location);
    // Other files come first, so that an interruption never leaves a link to text that was not saved.
    let others = repaired
        .files
        .iter()
        .map(|(name, after)| (name.as_str(), bundle.get(name).and_then(|file| bundle.text(file)), after.as_str()));
    let own = (location.file_name(), Some(original.as_str()), repaired.analysis.skill.text());
    let changes: Vec<_> = others.chain([own]).filter(|(_, before, after)| *before != Some(*after)).collect();
    let mut fixed = Fixed { count: repaired.fix_count, ..Fixed::default() };
    if arguments.diff {
        let shown = |name: &str| batch::relative(&Path::new(path).with_file_name(name), Path::new(""));
        fixed.diff = changes.iter().map(|(name, before, after)| unified_diff(&shown(name), *before, after)).collect();
    } else if let Err(error) = workspace::replace_all(location.directory(), &changes) {
        let failure = Some(error.context(path.to_owned()));
        return Ok((Analysis::new(Skill::parse(original, surroundings)?), Fixed { failure, ..Fixed::default() }));
    } else if original != repaired.analysis.skill.text() {
        fixed.stale_roots = stale_roots(&repaired.analysis.skill);
    }
    Ok((repaired.analysis, fixed))
}

/// Siblings see only a skill's listing, but a copy under another agent's home is compared with all its text.
fn stale_roots(skill: &Skill) -> Vec<PathBuf> {
    let (location, library) = (skill.location(), &skill.surroundings.library);
    let mut roots: Vec<_> =
        workspace::twins(location).filter(|twin| twin.path.exists()).map(|twin| twin.root).collect();
    let saved = skill.surroundings.own_index().map(|index| &library.members()[index]);
    if !roots.is_empty() || saved.is_some_and(|it| !it.is_listed_like(&Member::new(location.clone(), skill.text()))) {
        roots.push(location.root.clone());
    }
    roots
}

/// A fix to one skill can change its siblings' findings. `loader` has read nothing yet.
pub(super) fn check_siblings_again(
    pass: &mut Pass<Outcome>,
    loader: &Loader,
    job: impl Fn(Analysis, &str) -> Result<Outcome> + Sync,
) {
    let roots: FxHashSet<_> = pass.results.iter().flat_map(|outcome| &outcome.fixed.stale_roots).collect();
    let stale = pass.results.iter().filter(|it| roots.contains(&it.location.root) && it.fixed.failure.is_none());
    let again = Pass::over(loader, stale.map(|outcome| outcome.location.clone()).collect(), job);
    pass.errors.extend(again.errors);
    for mut outcome in again.results {
        let path = outcome.location.path.as_os_str();
        if let Ok(index) = pass.results.binary_search_by(|first| first.location.path.as_os_str().cmp(path)) {
            outcome.fixed.count += pass.results[index].fixed.count;
            pass.results[index] = outcome;
        }
    }
}
