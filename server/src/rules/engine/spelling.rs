use crate::rules::RULES;

/// Below this share of common letter pairs, a suggestion would be a wild guess.
const LEAST_LIKENESS: f64 = 0.5;

/// The rule that an unknown id was probably meant to be.
pub fn intended_id(written: &str) -> Option<&'static str> {
    let written = written.to_lowercase().replace('_', "-");
    let likeness =
        |id: &str| strsim::sorensen_dice(&written, id) + f64::from(written.len() > 3 && id.contains(&written));
    let ids = RULES.iter().map(|rule| (likeness(rule.id), rule.id));
    ids.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(likeness, _)| *likeness >= LEAST_LIKENESS).map(|(_, id)| id)
}
