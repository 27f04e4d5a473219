//! What `check` prints, in each format.

use std::path::Path;

use anyhow::Result;

use super::{Arguments, Detail, Format, Outcome, detail_for};
use crate::cli::batch::{self, Pass};
use crate::cli::for_log;
use crate::report::{self, github, sarif};
use crate::scoring::{Analysis, HiddenCounts};
use crate::skill::SettingsFault;
use crate::syntax::prose::counted;
use crate::workspace::{self, CONFIGURATION_FILE};

/// One skill's part.
#[derive(Default)]
pub(super) struct Rendered {
    text: String,
    sarif: Option<sarif::Artifact>,
}

impl Rendered {
    pub fn new(
        arguments: &Arguments,
        analysis: &Analysis,
        path: &str,
        low_grade: Option<&str>,
        detail: Detail,
    ) -> Result<Self> {
        let text = match arguments.format {
            Format::Text if arguments.diff => String::new(),
            Format::Text => report::check::text(analysis, path, detail),
            Format::Json => serde_json::to_string(&report::check::json(analysis, path))?,
            Format::Github => github::annotations(analysis, &from_checkout(Path::new(path)), low_grade),
            Format::Sarif => {
                let sarif = Some(sarif::Artifact::new(analysis, &from_checkout(Path::new(path))));
                return Ok(Self { sarif, ..Self::default() });
            }
        };
        Ok(Self { text, sarif: None })
    }
}

pub(super) fn report(arguments: &Arguments, pass: &Pass<Outcome>) -> String {
    let outcomes = &pass.results;
    let texts = outcomes.iter().map(|outcome| outcome.rendered.text.as_str());
    match arguments.format {
        Format::Text if arguments.diff => for_log(outcomes.iter().map(|outcome| outcome.fixed.diff.as_str()).collect()),
        Format::Text => for_log(texts.collect::<String>() + &summary(arguments, pass)),
        Format::Json => batch::skills_json(texts),
        Format::Sarif => sarif::log(outcomes.iter().filter_map(|it| it.rendered.sarif.as_ref()), &pass.errors),
        Format::Github => {
            let errors = pass.errors.iter().map(|error| match error.downcast_ref::<SettingsFault>() {
                Some(fault) => github::fault(fault, &from_checkout(&fault.path)),
                None => github::failure(error),
            });
            errors.collect::<String>() + &texts.collect::<String>() + &summary(arguments, pass)
        }
    }
}

/// GitHub reads a path from the top of the checkout, whichever folder the step runs in.
fn from_checkout(path: &Path) -> String {
    let path = workspace::absolute(path);
    let checkout = std::env::var_os("GITHUB_WORKSPACE").filter(|checkout| path.starts_with(checkout));
    checkout.map_or_else(|| batch::shown(&path), |checkout| batch::relative(&path, checkout.as_ref()))
}

fn summary(arguments: &Arguments, pass: &Pass<Outcome>) -> String {
    let outcomes = &pass.results[..];
    if outcomes.is_empty() {
        return String::new();
    }
    let total = |count: &dyn Fn(&Outcome) -> usize| outcomes.iter().map(count).sum::<usize>();
    let nouns = ["error", "warning", "suggestion", "hint"].into_iter().enumerate();
    let counts = nouns.map(|(index, noun)| (total(&|outcome| outcome.counts[index]), noun));
    let counts: Vec<_> = counts.filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
    let found = if counts.is_empty() { "no findings".to_owned() } else { counts.join(", ") };
    let (files, fixed) = (counted(outcomes.len(), "file"), counted(total(&|outcome| outcome.fixed.count), "finding"));
    let mut summary = match arguments.fix {
        true => format!("Checked {files} and fixed {fixed}. Left: {found}."),
        false => format!("Checked {files}: {found}."),
    };
    let hidden: HiddenCounts = outcomes.iter().map(|outcome| outcome.hidden).sum();
    summary += &match (outcomes, hidden.total()) {
        ([Outcome { score: Some(score), .. }], 0) => format!(" Grade {score}.\n"),
        ([Outcome { score: Some(score), .. }], _) => format!(" Grade {score}, which counts {hidden}.\n"),
        (_, 0) => "\n".to_owned(),
        _ => format!(" There {} also {hidden}.\n", if hidden.total() == 1 { "is" } else { "are" }),
    };
    let has_brief_findings = total(&|outcome| outcome.counts[2..].iter().sum()) > 0;
    if arguments.format == Format::Text && detail_for(outcomes.len()) == Detail::Brief && has_brief_findings {
        summary += "Check one skill to see the patches for its suggestions and hints.\n";
    }
    if pass.excluded > 0 {
        summary += &format!("{CONFIGURATION_FILE} excludes {}.\n", counted(pass.excluded, "file"));
    }
    let spare = total(&|outcome| outcome.spare_entries);
    if spare > 0 {
        let spare = counted(spare, "finding");
        summary += &format!("The baseline holds {spare} no longer found. `check --write-baseline` updates it.\n");
    }
    summary
}
