//! All that a run writes, and its memory of rejected edits. A run that only proposes writes nothing.

use anyhow::Result;

use super::proposal::Rejected;
use super::record::eval_mode;
use super::scored::Scored;
use super::{Improvement, Plan, Round, Verdict};
use crate::syntax::prose;
use crate::workspace::ratchet::{Destination, Entry, Log, Ratchet, Status};

pub(super) struct Journal<'a> {
    ratchet: Option<Ratchet<'a>>,
    log: Log,
    name: String,
    pub rejected: Vec<Rejected>,
}

impl<'a> Journal<'a> {
    /// Also returns what the user should be warned of.
    pub fn open(plan: &'a Plan) -> Result<(Self, Vec<String>)> {
        let (log, mut ratchet, mut warnings) = (plan.origin.log(&plan.cache), None, Vec::new());
        let remembered = log.rejected()?.into_iter();
        let rejected = remembered
            .filter_map(|(edits, reason)| Some(Rejected { changes: serde_json::from_str(&edits).ok()?, reason }));
        if plan.settings.may_keep {
            let (held, warning) = Ratchet::begin(&plan.origin, &plan.cache)?;
            ratchet = Some(held);
            warnings.extend(warning);
            let backup = log.set_aside_if_malformed()?;
            warnings
                .extend(backup.map(|path| {
                    format!("the log was malformed, so it starts anew; the old one is {}", path.display())
                }));
        }
        Ok((Self { ratchet, log, name: prose::excerpt(plan.skill.name()), rejected: rejected.collect() }, warnings))
    }

    pub fn may_write(&self) -> bool {
        self.ratchet.is_some()
    }

    pub fn destination(&self) -> Option<Destination> {
        self.ratchet.as_ref()?.destination()
    }

    /// Makes a proposed round a kept one.
    pub fn keep(&mut self, round: &mut Round, new: &Scored) -> Result<()> {
        let Some(ratchet) = &mut self.ratchet else { return Ok(()) };
        let label = if round.trigger_change.is_some() { "Breaking: its trigger words change." } else { "Compatible." };
        let message = format!(
            "Improve {}: {}\n\n{}\n\nThe score goes from {:.1} to {:.1}; {}.\n{label}\n",
            self.name,
            round.focus.title().to_lowercase(),
            round.rationale,
            round.old_score,
            new.total(),
            round.reason,
        );
        round.commit = ratchet.keep(new.text(), &message)?;
        round.verdict = Verdict::Kept;
        Ok(())
    }

    pub fn note_baseline(&self, original: &Scored, improvement: &mut Improvement) -> Result<()> {
        let is_excused =
            original.scorecard.neutrality.iter().flat_map(|scan| &scan.hits).any(|hit| hit.excuse.is_some());
        let note = format!(
            "runtime_warn={}{}",
            original.runtime_hits(),
            if is_excused { " runtime_scan=false_positive" } else { "" }
        );
        let entry = Entry {
            new_score: Some(original.total()),
            eval_mode: Some(eval_mode(improvement.is_baseline_real)),
            ..self.entry(Status::Baseline, &note)
        };
        self.append(&entry)?;
        improvement.log = self.may_write().then(|| self.log.path().to_owned());
        Ok(())
    }

    /// Only a `revert` row is remembered by later runs: an edit that was never fairly tested may be tried again then.
    pub fn note_round(&mut self, round: &Round) -> Result<()> {
        if !round.verdict.is_taken() && round.verdict != Verdict::Refused {
            self.rejected.push(Rejected { changes: round.changes.clone(), reason: round.reason.clone() });
        }
        let status = match round.verdict {
            Verdict::Kept => Status::Keep,
            Verdict::RolledBack => Status::Revert,
            Verdict::Proposed | Verdict::Refused | Verdict::Untrusted => Status::Error,
        };
        self.append(&Entry {
            commit: round.commit.as_deref(),
            old_score: Some(round.old_score),
            new_score: round.new_score,
            dimension: &round.focus.ids().join("+").replace("darwin.", ""),
            eval_mode: round.eval_mode(),
            edits: &serde_json::to_string(&round.changes)?,
            ..self.entry(status, &round.reason)
        })
    }

    fn entry<'b>(&'b self, status: Status, note: &'b str) -> Entry<'b> {
        let (commit, old_score, new_score, eval_mode) = (None, None, None, None);
        Entry { commit, skill: &self.name, old_score, new_score, status, dimension: "", note, eval_mode, edits: "" }
    }

    fn append(&self, entry: &Entry) -> Result<()> {
        if self.may_write() { self.log.append(entry) } else { Ok(()) }
    }
}
