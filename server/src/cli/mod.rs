//! The command line. Results go to stdout, and everything else to stderr.

mod batch;
mod bench;
mod check;
mod compare;
mod eval;
mod explain;
mod improve;
mod live;
mod optimize;
mod optimize_files;
mod preview;
mod rate;
mod review;
mod task_arguments;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anstream::adapter::strip_str;
use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::report::{Format, Page, inert_json, terminal_line, without_workflow_commands};
use crate::syntax::secrets;

/// A finding at or above `--fail-on`, or a failed gate.
const FINDINGS: u8 = 1;
/// The tool could not do the job.
const FAILURE: u8 = 2;

/// Checks, grades and repairs Agent Skills (SKILL.md files).
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report what is wrong with each skill found, and optionally fix it
    Check(check::Arguments),
    /// Grade each skill found, with a patch for every finding
    Rate(rate::Arguments),
    /// Show what each agent puts before its model
    Preview(preview::Arguments),
    /// Test which requests trigger a skill: an offline estimate, or with --live, by asking Claude
    Eval(eval::Arguments),
    /// Have Claude rewrite a description until it triggers on the right requests (live)
    Optimize(optimize::Arguments),
    /// Tell whether a change made a skill's files better or worse, and why
    Compare(compare::Arguments),
    /// Run a skill's tasks with it, and without it or with an older version (live)
    Bench(bench::Arguments),
    /// Diagnose a skill and propose edits; with --live, keep those that prove themselves, on a new branch
    Improve(improve::Arguments),
    /// Explain a rule, or list them all
    Explain(explain::Arguments),
    /// Print a script that completes this program's arguments in a shell
    Completions { shell: Shell },
    /// Run the language server on stdin and stdout
    Server {
        /// Accepted for clients that pass it; stdio is the only transport
        #[arg(long)]
        stdio: bool,
    },
}

pub fn main() -> ExitCode {
    // A panic's message can quote the text that caused it, secrets included, so only its place is shown.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        note(&format!("error: skill-lsp has a bug at {place}; please report it"));
    }));
    let outcome = match Arguments::parse().command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Rate(arguments) => rate::run(&arguments),
        Command::Preview(arguments) => preview::run(&arguments),
        Command::Eval(arguments) => eval::run(&arguments),
        Command::Optimize(arguments) => Ok(optimize::run(&arguments)),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Improve(arguments) => improve::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Completions { shell } => print_completions(shell),
        Command::Server { .. } => crate::lsp::serve(),
    };
    outcome.unwrap_or_else(|error| {
        report_error(&error);
        FAILURE.into()
    })
}

/// Writes a result. Colours show only on a terminal, and a reader that stops early is no error.
fn print(text: &str) -> Result<()> {
    write_to(io::stdout(), text)
}

/// For a report whose place on stdout is taken.
fn print_to_stderr(text: &str) -> Result<()> {
    write_to(io::stderr(), text)
}

fn write_to(mut stream: impl RawStream + AsLockedWrite, text: &str) -> Result<()> {
    let written = match text.contains('\x1b') {
        true if AutoStream::choice(&stream) != ColorChoice::Never => {
            AutoStream::auto(stream).write_all(text.as_bytes())
        }
        true => stream.write_all(strip_str(text).to_string().as_bytes()),
        false => stream.write_all(text.as_bytes()),
    };
    unless_pipe_closed(written)
}

fn unless_pipe_closed(written: io::Result<()>) -> Result<()> {
    written
        .or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
        .context("cannot write the result")
}

fn print_page(page: &Page, format: Format) -> Result<()> {
    match format {
        Format::Markdown => print_report(page.markdown(), format),
        Format::Html => print_report(page.html(), format),
        Format::Text | Format::Json => print_report(page.text(), Format::Text),
    }
}

/// For anything that may hold a skill's or a model's text.
fn print_report(text: String, format: Format) -> Result<()> {
    print(&if format == Format::Json { inert_json(text) } else { for_log(text) })
}

fn print_json(json: &serde_json::Value) -> Result<()> {
    print_report(format!("{json:#}\n"), Format::Json)
}

/// GitHub Actions obeys commands in whatever a step prints.
fn for_log(text: String) -> String {
    if std::env::var_os("GITHUB_ACTIONS").is_some() { without_workflow_commands(&text) } else { text }
}

fn print_completions(shell: Shell) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "skill-lsp", &mut script);
    print(&String::from_utf8(script)?)?;
    Ok(ExitCode::SUCCESS)
}

/// Of a command that has no findings to fail on.
fn exit_status(has_failures: bool) -> ExitCode {
    if has_failures { FAILURE.into() } else { ExitCode::SUCCESS }
}

fn report_error(error: &anyhow::Error) {
    note(&format!("error: {error:#}"));
}

/// One line on stderr. There is nowhere to report a failure to write it.
fn note(line: &str) {
    let _ = writeln!(io::stderr(), "{}", for_log(terminal_line(&secrets::masked(line))));
}
