use anyhow::{Context, Result};

use crate::scoring::Analysis;
use crate::scoring::compare::{State, StateFiles};
use crate::scoring::scorecards::darwin::Total;
use crate::scoring::scorecards::{Scorecard, ScorecardKind, rounded};
use crate::skill::Skill;

/// One text of the skill, with its nine dimensions.
pub(super) struct Scored {
    /// It holds only the skill's own file, since the loop changes no other.
    pub state: State,
    pub scorecard: Scorecard,
}

impl Scored {
    /// With the static scores.
    pub fn new(skill: &Skill, text: String) -> Result<Self> {
        let label = skill.location().file_name().to_owned();
        let files = StateFiles::from([(label.clone(), text.as_bytes().into())]);
        let analysis = Analysis::new(skill.with_text(text)?);
        let scorecard = Scorecard::new(ScorecardKind::Darwin, &analysis).context("darwin has no scorecard")?;
        Ok(Self { state: State { label, files, analysis, has_unknown_evals: false, is_revision: true }, scorecard })
    }

    pub fn skill(&self) -> &Skill {
        &self.state.analysis.skill
    }

    pub fn text(&self) -> &str {
        self.skill().text()
    }

    pub fn total(&self) -> f64 {
        Total::of(&self.scorecard.items).score
    }

    pub fn gain_over(&self, earlier: &Self) -> f64 {
        rounded(self.total() - earlier.total(), 1)
    }

    pub fn runtime_hits(&self) -> usize {
        self.scorecard.neutrality.as_ref().map_or(0, |neutrality| neutrality.runtime_warn)
    }
}
