//! `--write-baseline`.

use std::collections::BTreeMap;
use std::process::ExitCode;

use anyhow::Result;

use crate::cli::batch::{self, Selection};
use crate::cli::{exit_status, for_log, print};
use crate::report::terminal_line;
use crate::syntax::prose::counted;
use crate::workspace::{self, Honoured};

pub(super) fn write(selection: &Selection) -> Result<ExitCode> {
    let mut loader = selection.loader().honouring(Honoured::AllButBaseline);
    let pass = selection.pass(&mut loader, |analysis, _| {
        let fingerprints = analysis.findings.iter().map(|finding| finding.fingerprint(&analysis.skill));
        Ok((analysis.skill.location().clone(), fingerprints.collect::<Vec<_>>()))
    });
    let batch = pass.reported(selection)?;
    let mut baselines = BTreeMap::<_, Vec<_>>::new();
    for (location, fingerprints) in batch.results {
        baselines.entry(loader.baseline_for(&location)).or_default().push((location.path, fingerprints));
    }
    for (path, checked) in baselines {
        let findings = counted(checked.iter().map(|(_, fingerprints)| fingerprints.len()).sum(), "finding");
        let files = counted(checked.len(), "file");
        workspace::write_baseline(&path, checked)?;
        let path = terminal_line(&batch::shown(&path));
        print(&for_log(format!("Checked {files} and accepted {findings} in {path}.\n")))?;
    }
    Ok(exit_status(batch.has_failures))
}
