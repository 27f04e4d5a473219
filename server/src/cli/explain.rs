use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::report::explain;
use crate::rules::{self, RULES};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The rule's id, as a finding shows it
    rule: Option<String>,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    let page = match arguments.rule.as_deref().map(|id| (id, rules::find(id))) {
        None => explain::index(),
        Some((_, Some(rule))) => explain::rule(rule),
        Some((id, None)) => {
            let likeness = |other: &&str| (other.contains(id), (strsim::sorensen_dice(id, other) * 1000.0) as u32);
            let nearest = RULES.iter().map(|rule| rule.id).max_by_key(likeness).unwrap_or_default();
            bail!("there is no rule `{id}`; the nearest is `{nearest}`, and `skill-lsp explain` lists them all")
        }
    };
    super::print(&page.text())?;
    Ok(ExitCode::SUCCESS)
}
