use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::evals::judges::UNRELATED_JOBS;
use crate::report::explain;
use crate::rules::{self, Rule};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The rule's id, as a finding shows it
    rule: Option<String>,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    let page = match &arguments.rule {
        Some(id) => explain::rule(rule_called(id)?),
        None => explain::index(),
    };
    super::print(&page.text())?;
    Ok(ExitCode::SUCCESS)
}

fn rule_called(id: &str) -> Result<&'static Rule> {
    rules::find(id).or((id == UNRELATED_JOBS.id).then_some(&UNRELATED_JOBS)).with_context(|| {
        let advice = rules::intended_id(id).map(|intended| format!("did you mean `{intended}`? "));
        format!("there is no rule `{id}`; {}`skill-lsp explain` lists them all", advice.unwrap_or_default())
    })
}
