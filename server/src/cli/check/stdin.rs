//! `check -`, for editors and formatters. It writes no file.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::fixing::Fixed;
use super::{Arguments, Outcome, conclude, output};
use crate::cli::batch::{self, Pass};
use crate::cli::{print, print_to_stderr, unless_pipe_closed};
use crate::report::unified_diff;
use crate::scoring::{self, Analysis};
use crate::skill::Skill;
use crate::workspace;

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    ensure!(arguments.selection.is_only_stdin(), "stdin is read when `-` is the only path");
    ensure!(!arguments.write_baseline, "a baseline is written for files, not for stdin");
    let mut text = workspace::read_stream(io::stdin().lock()).context("stdin")?;
    let (path, skill) = load(arguments, text.clone())?;
    if let Some(fault) = &skill.settings().fault {
        return Err(batch::shown_fault(fault.clone()));
    }
    let mut pass = Pass::default();
    if !skill.settings().is_excluded && workspace::is_claimed(skill.location(), &text) {
        let (outcome, failure) = batch::analysed(skill, &path, |analysis, path| {
            let (analysis, fixed) = fix(arguments, analysis, path);
            text = analysis.skill.text().to_owned();
            Outcome::new(arguments, &analysis, path, fixed, super::Detail::Full)
        })?;
        pass.results.push(outcome);
        pass.errors.extend(failure);
    }
    let report = output::report(arguments, &pass);
    if arguments.fix && !arguments.diff {
        // This is the file's content, so nothing in it is masked or escaped.
        let mut stdout = io::stdout();
        unless_pipe_closed(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()))?;
        print_to_stderr(&report)?;
    } else {
        print(&report)?;
    }
    Ok(conclude(arguments, &pass))
}

/// With the path that reports show.
fn load(arguments: &Arguments, text: String) -> Result<(String, Skill)> {
    let loader = arguments.selection.loader();
    let Some(name) = &arguments.stdin_filename else {
        return Ok(("<stdin>".to_owned(), loader.parse_unplaced(text).context("stdin")?));
    };
    let location = workspace::locate(&workspace::absolute(name))
        .with_context(|| format!("{} is neither a SKILL.md nor a subagent file", name.display()))?;
    let path = batch::shown(&location.path);
    Ok((path, Skill::parse(text, loader.surroundings(location)).context("stdin")?))
}

fn fix(arguments: &Arguments, analysis: Analysis, path: &str) -> (Analysis, Fixed) {
    let Some(level) = arguments.fix_level() else { return (analysis, Fixed::default()) };
    let original = analysis.skill.text().to_owned();
    let repaired = scoring::repair_own_text(analysis, level);
    let diff = if arguments.diff {
        unified_diff(path, Some(&original), repaired.analysis.skill.text())
    } else {
        String::new()
    };
    (repaired.analysis, Fixed { count: repaired.fix_count, diff, ..Fixed::default() })
}
