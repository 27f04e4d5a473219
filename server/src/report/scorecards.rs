//! The report of `rate --scorecard`.

use serde_json::{Value, json};

use super::Page;
use super::chart::{Bar, Chart};
use super::page::Block;
use crate::scoring::Analysis;
use crate::scoring::scorecards::neutrality::Neutrality;
use crate::scoring::scorecards::supascore::Publish;
use crate::scoring::scorecards::{Effect, Item, Outcome, Scorecard, Totals, criteria, darwin, supascore};
use crate::skill::Skill;
use crate::syntax::{prose, secrets};

/// A page shows this much of an item's evidence, and JSON all of it.
const EVIDENCE_SHOWN: usize = 5;

pub fn page(scorecard: &Scorecard, analysis: &Analysis, path: &str) -> Page {
    let totals = scorecard.totals();
    let title = match totals {
        Totals::Darwin(_) => "Nine dimensions",
        Totals::Criteria(_) => "Ten criteria",
        Totals::Supascore(_) => "SupaScore",
    };
    let mut page = Page::new(format!("{title}: {}", prose::excerpt(analysis.skill.name())));
    page.paragraph(format!("{} File: {path}", summary(&totals)));
    if !analysis.hidden.is_empty() {
        page.paragraph(format!("The scores count {}.", analysis.hidden_counts()));
    }
    page.push(Block::Chart(chart(scorecard, &totals)));
    if let Some(neutrality) = &scorecard.neutrality {
        add_neutrality(&mut page, neutrality);
    }
    if let Totals::Supascore(total) = &totals {
        let rows = total.dimensions.iter().map(|dimension| {
            let checks = format!("{} of {} measured", dimension.passed, dimension.measured);
            [dimension.title.to_owned(), Bar::of(dimension.score).text, format!("{}%", dimension.weight), checks]
        });
        page.table(["Dimension", "Score", "Weight", "Checks passed"], rows);
    }
    let has_weights = matches!(totals, Totals::Darwin(_));
    for items in scorecard
        .items
        .chunk_by(|a, b| a.is_check() == b.is_check() && (!a.is_check() || a.definition.group == b.definition.group))
    {
        add_table(&mut page, items, has_weights && !items[0].is_check());
    }
    let mut short = scorecard.items.iter().filter(|item| item.falls_short()).peekable();
    if short.peek().is_some() {
        page.heading(2, "Where it falls short");
    }
    for item in short {
        add_shortfall(&mut page, item);
    }
    page.paragraph(
        "Classes: D, the files settle it; P, an estimate from the files; J, for a judge; L, for a live run. \
         Static scores are diagnostics: only a live run shows that a skill helps.",
    );
    page
}

pub fn json(scorecard: &Scorecard, skill: &Skill, path: &str) -> Value {
    let totals = scorecard.totals();
    json!({
        "path": path,
        "name": secrets::masked(skill.name()),
        "kind": skill.location().kind,
        "scorecard": scorecard.kind,
        "summary": summary(&totals),
        "total": totals,
        "neutrality": scorecard.neutrality,
        "items": scorecard.items.iter().map(item_json).collect::<Vec<_>>(),
    })
}

pub(super) fn item_json(item: &Item) -> Value {
    let (status, reason) = match item.outcome {
        Outcome::Measured(_) => ("measured", None),
        Outcome::Unmeasured(reason) => ("unmeasured", Some(reason)),
        Outcome::NotApplicable(reason) => ("not-applicable", Some(reason)),
    };
    let mut value = json!(item.definition);
    value["status"] = json!(status);
    value["reason"] = json!(reason);
    value["score"] = json!(item.score());
    value["source"] = json!(item.measure().map(|measure| measure.source));
    value["evidence"] = json!(item.evidence());
    value
}

pub(super) fn score_text(item: &Item) -> String {
    match &item.outcome {
        Outcome::Measured(measure) if item.is_check() => if measure.score > 0 { "PASS" } else { "FAIL" }.to_owned(),
        Outcome::Measured(measure) => measure.score.to_string(),
        Outcome::Unmeasured(_) => "unmeasured".to_owned(),
        Outcome::NotApplicable(_) => "N/A".to_owned(),
    }
}

/// The main evidence, or why there is none.
pub(super) fn main_evidence(item: &Item) -> String {
    match item.outcome {
        Outcome::Measured(_) => item.main_evidence().map(ToString::to_string).unwrap_or_default(),
        Outcome::Unmeasured(reason) | Outcome::NotApplicable(reason) => reason.to_owned(),
    }
}

fn summary(totals: &Totals) -> String {
    match totals {
        Totals::Darwin(darwin::Total { score, complete: true, .. }) => format!("{score:.1} out of 100."),
        Totals::Darwin(darwin::Total { score, out_of, .. }) => {
            format!("{score:.1} out of the {out_of} points measured, which is not comparable with a total out of 100.")
        }
        Totals::Criteria(total) => criteria_summary(total),
        Totals::Supascore(total) => supascore_summary(total),
    }
}

fn criteria_summary(total: &criteria::Total) -> String {
    format!(
        "{}{}: {}. Average {:.2}; {} of {} measured checkpoints pass.",
        format!("{:?}", total.verdict).to_uppercase(),
        if total.provisional { " (provisional, with items unmeasured)" } else { "" },
        total.reason,
        total.average.unwrap_or_default(),
        total.gates_passed,
        total.gates_passed + total.gates_failed,
    )
}

fn supascore_summary(total: &supascore::Total) -> String {
    let Some((score, tier)) = total.score.zip(total.tier) else { return "Nothing could be measured.".to_owned() };
    let gate = match total.publish {
        Publish::Pass => "passed".to_owned(),
        Publish::Provisional => "provisionally passed".to_owned(),
        Publish::Fail => format!("failed; it lacks {}", prose::listed(&total.blockers, "and")),
    };
    let basis = if total.estimate { ", an estimate from the measured checks" } else { "" };
    format!("{score:.2} out of 100 ({tier:?}){basis}. Publish gate: {gate}.")
}

fn chart(scorecard: &Scorecard, totals: &Totals) -> Chart {
    let row = |title: &str, score| (title.to_owned(), vec![Bar::of(score)]);
    let rows = match totals {
        Totals::Supascore(total) => {
            total.dimensions.iter().map(|dimension| row(dimension.title, dimension.score)).collect()
        }
        _ => {
            let scored = scorecard.items.iter().filter(|item| !item.is_check());
            scored.map(|item| row(item.definition.title, item.score().map(f64::from))).collect()
        }
    };
    Chart { caption: "Scores out of 10".to_owned(), maximum: 10.0, series: vec!["Score".to_owned()], rows }
}

fn add_table(page: &mut Page, items: &[Item], has_weights: bool) {
    page.heading(2, if has_weights { "Dimensions" } else { items[0].definition.group });
    let cells = |item: &Item| {
        let (definition, source) = (item.definition, item.measure().map_or("", |measure| measure.source.name()));
        let (weight, class) = (definition.weight.to_string(), definition.class.letter());
        [definition.title, &score_text(item), &weight, class, source, &main_evidence(item)].map(str::to_owned)
    };
    let header = ["Item", "Score", "Weight", "Class", "Source", "Evidence"].map(str::to_owned);
    let mut rows: Vec<_> = std::iter::once(header).chain(items.iter().map(cells)).map(Vec::from).collect();
    if !has_weights {
        rows.iter_mut().for_each(|row| drop(row.remove(2)));
    }
    page.push(Block::Table(rows));
}

pub(super) fn add_shortfall(page: &mut Page, item: &Item) {
    page.heading(3, format!("{}: {}", item.definition.title, score_text(item)));
    page.push(Block::List(evidence_lines(item)));
    page.paragraph(format!("Fix: {}.", item.definition.fix));
}

/// The faults, or whatever else there is.
fn evidence_lines(item: &Item) -> Vec<String> {
    let has_faults = item.evidence().iter().any(|evidence| evidence.effect == Effect::Fault);
    let shown = item.evidence().iter().filter(|evidence| !has_faults || evidence.effect != Effect::Credit);
    shortened(shown.map(ToString::to_string).collect())
}

pub(super) fn shortened(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > EVIDENCE_SHOWN + 1 {
        let more = lines.drain(EVIDENCE_SHOWN..).count();
        lines.push(format!("and {more} more"));
    }
    lines
}

pub(super) fn add_neutrality(page: &mut Page, neutrality: &Neutrality) {
    page.heading(2, "Runtime neutrality");
    page.paragraph(match &neutrality.exemption {
        Some(exemption) => format!("Exempt: {exemption}."),
        None if neutrality.passed => "PASS: nothing ties it to one product.".to_owned(),
        None => format!(
            "FAIL (P0, outside the score): other agents may refuse a skill that reads as made for one product ({}).",
            prose::counted(neutrality.runtime_warn, "hit")
        ),
    });
    let mut hits: Vec<_> = neutrality.hits.iter().collect();
    hits.sort_by_key(|hit| hit.excuse.is_some());
    let lines = hits.iter().map(|hit| match hit.excuse {
        Some(excuse) => format!("{}. Not counted: {excuse} (runtime_scan=false_positive).", hit.evidence),
        None => format!("{}. {}.", hit.evidence, hit.remedy),
    });
    if !hits.is_empty() {
        page.push(Block::List(shortened(lines.collect())));
    }
}
