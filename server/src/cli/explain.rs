use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::evals::judges::UNRELATED_JOBS;
use crate::report::explain;
use crate::rules;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The rule's id, as a finding shows it
    rule: Option<String>,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    let page = match arguments
        .rule
        .as_deref()
        .map(|id| (id, rules::find(id).or((id == UNRELATED_JOBS.id).then_some(&UNRELATED_JOBS))))
    {
        None => explain::index(),
        Some((_, Some(rule))) => explain::rule(rule),
        Some((id, None)) => {
            let advice = rules::intended_id(id).map(|intended| format!("did you mean `{intended}`? "));
            bail!("there is no rule `{id}`; {}`skill-lsp explain` lists them all", advice.unwrap_or_default())
        }
    };
    super::print(&page.text())?;
    Ok(ExitCode::SUCCESS)
}
