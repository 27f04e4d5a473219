//! Compares the files of two states of a skill, by the ten criteria and the gate. Every delta is B minus A.

mod assessment;
mod causes;
mod changes;
mod hunks;
mod state;
#[cfg(test)]
mod tests;
mod triggers;

pub use assessment::{Assessment, Label};
pub use causes::Cause;
pub use changes::{Improvement, Regression, Row, Severity, TradeOff};
pub use hunks::Hunk;
pub use state::{Inventory, State, StateFiles};
pub use triggers::TriggerChange;

use self::causes::Tracer;
use super::scorecards::{Evidence, Item, ScoreSource, Signals, criteria};

/// A gain of this much is a top improvement.
const TOP_GAIN: i32 = 2;

pub struct Comparison<'a> {
    pub a: &'a State,
    /// `None` against the standard.
    pub b: Option<&'a State>,
    /// `None` for two different skills, which are only set side by side.
    pub assessment: Option<Assessment>,
    /// The ten criteria, then the 13 checkpoints.
    pub rows: Vec<Row>,
    /// The worst first.
    pub regressions: Vec<Regression>,
    /// The largest first: top gains, fixed checkpoints and every inflated gain.
    pub improvements: Vec<Improvement>,
    pub trade_offs: Vec<TradeOff>,
    /// Examples and failure handling that A has and B lacks.
    pub removed: Vec<Evidence>,
    pub triggers: Option<TriggerChange>,
    pub hunks: Vec<Hunk>,
    pub is_description_only: bool,
}

impl<'a> Comparison<'a> {
    pub fn new(a: &'a State, b: &'a State) -> Self {
        let measure = |state: &'a State| {
            let signals = Signals::new(&state.analysis);
            (criteria::items(&signals), signals)
        };
        let ((before, of_a), (after, of_b)) = rayon::join(|| measure(a), || measure(b));
        let signals = [of_a, of_b];
        let hunks = hunks::between(a, b);
        let tracer = Tracer::new([a, b], &signals, &hunks);
        let is_same_skill = a.is_same_skill(b);
        let is_transformed = is_same_skill && !hunks.is_empty() && state::is_restructured(a, b);
        let rows: Vec<_> = before
            .into_iter()
            .zip(after)
            .map(|(before, after)| match is_same_skill && (!is_transformed || before.is_check()) {
                true => Row::traced(before, after, &tracer),
                false => Row::side_by_side(before, after),
            })
            .collect();
        let assessment = match () {
            () if hunks.is_empty() => Assessment::plain(Label::Identical),
            () if is_transformed => Assessment::plain(Label::Transformed),
            () => Assessment::of(&rows.iter().filter_map(Row::movement).collect::<Vec<_>>()),
        };
        let trade_offs = changes::trade_offs(&rows);
        Self {
            a,
            b: Some(b),
            assessment: is_same_skill.then_some(assessment),
            regressions: changes::regressions(&rows, &trade_offs),
            improvements: changes::improvements(&rows),
            removed: if is_same_skill && !is_transformed { tracer.removed } else { Vec::new() },
            triggers: is_same_skill.then(|| TriggerChange::between(&a.analysis.skill, &b.analysis.skill)).flatten(),
            is_description_only: is_description_only(a, b, &hunks),
            trade_offs,
            rows,
            hunks,
        }
    }

    /// Against an imaginary skill with 10 everywhere and every checkpoint passed.
    pub fn against_standard(state: &'a State) -> Self {
        let row = |item: Item| {
            let mut standard = item.clone();
            standard.set(10, ScoreSource::Static, Vec::new());
            Row::plain(item, standard)
        };
        Self {
            a: state,
            b: None,
            assessment: Some(Assessment::plain(Label::GapToStandard)),
            rows: criteria::items(&Signals::new(&state.analysis)).into_iter().map(row).collect(),
            regressions: Vec::new(),
            improvements: Vec::new(),
            trade_offs: Vec::new(),
            removed: Vec::new(),
            triggers: None,
            hunks: Vec::new(),
            is_description_only: false,
        }
    }

    pub fn label(&self) -> Option<Label> {
        self.assessment.map(|assessment| assessment.label)
    }

    /// What `--fail-on-regression` tests. A restructured skill has no label to go by, but can still break a checkpoint.
    pub fn has_regressed(&self) -> bool {
        self.label() == Some(Label::Regressed) || self.gates().any(Row::has_fallen)
    }

    pub fn criteria(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| !row.a.is_check())
    }

    pub fn gates(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.a.is_check())
    }

    /// Whether the criteria are set against each other, and not only side by side.
    pub fn has_deltas(&self) -> bool {
        self.criteria().any(|row| row.delta.is_some())
    }

    /// Of A and of B, over the criteria scored in both.
    pub fn averages(&self) -> [f64; 2] {
        let pairs: Vec<_> = self.criteria().filter_map(|row| Some([row.a.score()?, row.b.score()?])).collect();
        [0, 1].map(|side| f64::from(pairs.iter().map(|pair| pair[side]).sum::<u32>()) / pairs.len().max(1) as f64)
    }

    /// The items of the newer or only state that fall short: failed checkpoints, then criteria from the lowest.
    pub fn gaps(&self) -> Vec<&Item> {
        let items = self.rows.iter().map(|row| if self.b.is_some() { &row.b } else { &row.a });
        let mut gaps: Vec<_> = items.filter(|item| item.falls_short()).collect();
        // A fault that can be pointed at comes before a section that is merely absent.
        gaps.sort_by_key(|item| (item.score(), item.main_evidence().is_none_or(|evidence| evidence.line.is_none())));
        gaps
    }

    /// One next action: for the worst regression, or else a failing checkpoint, or else the lowest criterion.
    pub fn recommendation(&self) -> String {
        if self.label() == Some(Label::Identical) {
            return "Nothing differs. If you expected a change, check which two versions were compared.".into();
        }
        if let Some(worst) = self.regressions.first() {
            return format!("{}. The worst regression is “{}”: {}", worst.item.fix, worst.item.title, worst.cause);
        }
        if let Some(first) = self.removed.first() {
            return format!("Restore what was removed, unless it was wrong. In A it starts at {first}");
        }
        if self.is_description_only {
            return "Run `skill-lsp eval` on both versions: only that shows whether the new description triggers better.".into();
        }
        match self.gaps().first().and_then(|item| Some((item.definition, item.main_evidence()?))) {
            Some((item, evidence)) => format!("Start with “{}”. {}. {evidence}", item.title, item.fix),
            None => "The files have no gap left. Run `skill-lsp bench` to see whether the skill helps.".into(),
        }
    }
}

fn is_description_only(a: &State, b: &State, hunks: &[Hunk]) -> bool {
    let [before, after] = [a, b].map(|state| {
        let skill = &state.analysis.skill;
        skill.entry("description").map(|entry| (&skill.text()[..entry.lines.start], &skill.text()[entry.lines.end..]))
    });
    let is_in_skill_file = |hunk: &Hunk| hunk.file == b.analysis.skill.location().file_name();
    !hunks.is_empty() && hunks.iter().all(is_in_skill_file) && before.is_some() && before == after
}
