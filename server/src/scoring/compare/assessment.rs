//! The net assessment, from the movements of the scores alone.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assessment {
    pub label: Label,
    /// A small change in one direction.
    pub is_minor: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING-KEBAB-CASE")]
pub enum Label {
    GapToStandard,
    Identical,
    Transformed,
    Regressed,
    Improved,
    Lateral,
}

/// The delta of an item that is scored in both states.
#[derive(Clone, Copy)]
pub(super) enum Movement {
    Criterion(i32),
    Checkpoint(i32),
}

impl Assessment {
    pub(super) fn of(movements: &[Movement]) -> Self {
        let (mut deltas, mut fixed, mut broken) = (Vec::new(), 0, 0);
        for movement in movements {
            match *movement {
                Movement::Criterion(delta) => deltas.push(delta),
                Movement::Checkpoint(delta) => (fixed, broken) = (fixed + delta.max(0), broken - delta.min(0)),
            }
        }
        let count = |test: fn(i32) -> bool| deltas.iter().filter(|delta| test(**delta)).count() as i32;
        let (up, down, big) = (count(|delta| delta > 0), count(|delta| delta < 0), count(|delta| delta <= -2));
        let mean = f64::from(deltas.iter().sum::<i32>()) / deltas.len().max(1) as f64;
        match () {
            () if broken >= 1 || mean <= -0.5 || big >= 2 => Self::plain(Label::Regressed),
            () if mean >= 0.5 && up >= 2 && big == 0 => Self::plain(Label::Improved),
            () if down == 0 && up + fixed >= 1 => Self { label: Label::Improved, is_minor: true },
            () if down >= 1 && up + fixed == 0 => Self { label: Label::Regressed, is_minor: true },
            () => Self::plain(Label::Lateral),
        }
    }

    pub(super) fn plain(label: Label) -> Self {
        Self { label, is_minor: false }
    }
}

impl std::fmt::Display for Assessment {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let label = match self.label {
            Label::GapToStandard => "GAP-TO-STANDARD".to_owned(),
            label => format!("{label:?}").to_uppercase(),
        };
        write!(formatter, "{label}{}", if self.is_minor { " (minor)" } else { "" })
    }
}
