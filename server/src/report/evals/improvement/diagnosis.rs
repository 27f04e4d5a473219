use crate::evals::improve::{edit_kind, priorities, related};
use crate::report::Page;
use crate::report::scorecards::{add_neutrality, add_shortfall, main_evidence, score_text};
use crate::scoring::scorecards::{Item, Scorecard};
use crate::syntax::prose;

/// The scan, all nine dimensions with the most to gain first, and the evidence for those that fall short.
pub(super) fn add_diagnosis(page: &mut Page, scorecard: &Scorecard) {
    scorecard.neutrality.iter().for_each(|neutrality| add_neutrality(page, neutrality));
    page.heading(2, "Diagnosis");
    let short = priorities(scorecard);
    let mut others = Vec::from_iter(scorecard.items.iter().filter(|item| !item.is_check() && !item.falls_short()));
    others.sort_by_key(|item| item.is_unmeasured());
    let row = |item: &Item| {
        let (definition, is_short) = (item.definition, item.falls_short());
        let to_gain = item.score().map(|score| format!("{:.1}", f64::from(definition.weight * (10 - score)) / 10.0));
        let cluster =
            Vec::from_iter(related(scorecard, item).iter().map(|other| other.definition.title.to_lowercase()));
        let note = match () {
            () if item.is_unmeasured() => main_evidence(item),
            () if is_short && !cluster.is_empty() => format!("edit together with {}", prose::listed(cluster, "and")),
            () => String::new(),
        };
        [
            definition.title.to_owned(),
            score_text(item),
            to_gain.unwrap_or_default(),
            if is_short { edit_kind(definition) } else { "" }.to_owned(),
            note,
        ]
    };
    page.table(["Dimension", "Score", "To gain", "Edit", "Note"], short.iter().copied().chain(others).map(row));
    let failed_checks = scorecard.items.iter().filter(|item| item.is_check() && item.falls_short());
    for item in short.iter().copied().chain(failed_checks) {
        add_shortfall(page, item);
    }
}
