use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::agents::Target;
use crate::report::{Format, preview};
use crate::workspace;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A SKILL.md, a skill's folder or a subagent file
    skill: PathBuf,
    /// Show these targets, in place of the four agents
    #[arg(long = "target", value_delimiter = ',', value_name = "TARGET")]
    targets: Vec<Target>,
    #[arg(long, default_value = "text")]
    format: Format,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    let skill = workspace::load_skill(&arguments.skill)?;
    let targets = if arguments.targets.is_empty() { &preview::default_targets(&skill) } else { &arguments.targets };
    match arguments.format {
        Format::Json => super::print_json(&preview::json(&skill, targets))?,
        format => super::print_page(&preview::page(&skill, targets), format)?,
    }
    Ok(ExitCode::SUCCESS)
}
