//! What the estimate has to beat: rarity-weighted stemmed overlap that discounts "not for" clauses.

use std::collections::{BTreeMap, BTreeSet};

use skill_lsp::vocabulary::{Topic, stems, weighted_stems};

/// The overlap at which the baseline fires. It gives the best balanced accuracy on the shared labels.
const THRESHOLD: f64 = 1.0;

/// The rarity of the stems that the skill claims, less that of those found only in a "not for" clause. It is put on
/// the estimate's scale, where 0.5 fires.
pub fn score(query: &str, name: &str, description: &str) -> f64 {
    let topic = Topic::new(name, description);
    let rest = topic.exclusions().fold(description.to_owned(), |rest, clause| rest.replacen(clause, " ", 1));
    let claimed: BTreeSet<_> = stems(&format!("{name} {rest}")).into_iter().collect();
    let excluded: BTreeSet<_> = topic.exclusions().flat_map(stems).collect();
    let sign = |stem: &String| if claimed.contains(stem) { 1.0 } else { -f64::from(excluded.contains(stem)) };
    let asked = BTreeMap::from_iter(weighted_stems(query));
    let overlap: f64 = asked.iter().map(|(stem, rarity)| sign(stem) * f64::from(*rarity)).sum();
    crate::fit::logistic(overlap - THRESHOLD)
}
