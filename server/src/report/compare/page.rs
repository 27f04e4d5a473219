use super::{caveats, direction, driver, movement, name, patch, signed, stronger};
use crate::report::Page;
use crate::report::chart::{Bar, Chart};
use crate::report::page::Block;
use crate::report::scorecards::{main_evidence, score_text, shortened};
use crate::scoring::compare::{Comparison, Label, Row, State, TriggerChange};
use crate::scoring::scorecards::{Item, rounded};
use crate::syntax::prose;

pub fn page(comparison: &Comparison) -> Page {
    let mut page = Page::new(format!("Skill Comparison: {}", name(comparison)));
    page.heading(
        2,
        comparison
            .assessment
            .map_or("Two different skills, side by side".to_owned(), |net| format!("Net assessment: {net}")),
    );
    let later = comparison.b.map_or("the standard, 10 everywhere and 13 of 13", |state| &state.label);
    page.push(Block::List(vec![format!("A: {}", comparison.a.label), format!("B: {later}")]));
    if let Some(change) = &comparison.triggers {
        page.paragraph(breaking(change));
    }
    if let Some(stronger) = stronger(comparison) {
        page.paragraph(stronger);
    }
    page.paragraph(format!("Recommendation: {}", comparison.recommendation()));
    add_summary(&mut page, comparison);
    page.push(Block::Chart(chart(comparison)));
    if comparison.b.is_none() {
        add_gaps(&mut page, comparison);
    } else {
        add_regressions(&mut page, comparison);
        add_gains(&mut page, comparison);
        add_scorecards(&mut page, comparison);
    }
    add_inventory(&mut page, comparison);
    page.heading(2, "Caveats");
    page.push(Block::List(caveats(comparison).into_iter().map(str::to_owned).collect()));
    page
}

pub(in crate::report) fn breaking(change: &TriggerChange) -> String {
    let part = |lead: &str, words: Vec<&str>| (!words.is_empty()).then(|| format!(" {lead}: {}.", words.join(", ")));
    let parts = [
        part("Trigger words removed", change.removed.iter().map(String::as_str).collect()),
        part("Trigger words added", change.added.iter().map(String::as_str).collect()),
        part("Keys changed", change.keys.clone()),
    ];
    format!(
        "BREAKING: other requests may now invoke this skill, or fail to.{}",
        parts.into_iter().flatten().collect::<String>()
    )
}

fn add_summary(page: &mut Page, comparison: &Comparison) {
    page.heading(2, "Summary");
    let [average_a, average_b] = comparison.averages();
    let has_deltas = comparison.has_deltas();
    let delta = |text: String| if has_deltas { text } else { String::new() };
    let gates = |side: fn(&Row) -> &Item| {
        let scores: Vec<_> = comparison.gates().filter_map(|row| side(row).score()).collect();
        let passed: u32 = scores.iter().sum();
        (i64::from(passed), format!("{passed} of {}", scores.len()))
    };
    let grade = |state: Option<&State>| {
        let score = state.and_then(|state| state.analysis.score());
        score.map_or((100, "A (100)".to_owned()), |score| {
            let hidden = state.map(|state| state.analysis.hidden_counts()).filter(|hidden| hidden.total() > 0);
            let hidden = hidden.map(|hidden| format!(", counting {hidden}")).unwrap_or_default();
            (i64::from(score.total()), format!("{score}{hidden}"))
        })
    };
    let counted =
        |title: &str, (a, text_a): (i64, String), (b, text_b)| [title.to_owned(), text_a, text_b, delta(signed(b - a))];
    let average = rounded(average_b - average_a, 2);
    page.table(
        ["Measure", "A", "B", "Change"],
        [
            [
                "Criteria average".to_owned(),
                format!("{average_a:.2}"),
                format!("{average_b:.2}"),
                delta(format!("{average:+.2}")),
            ],
            counted("Checkpoints passed", gates(|row| &row.a), gates(|row| &row.b)),
            counted("Letter grade", grade(Some(comparison.a)), grade(comparison.b)),
        ],
    );
    if has_deltas && comparison.b.is_some() {
        let count = |word| comparison.criteria().filter(|row| direction(row) == Some(word)).count();
        page.paragraph(format!(
            "Criteria: {} better, {} worse, {} the same.",
            count("Better"),
            count("Worse"),
            count("Same")
        ));
    }
}

fn chart(comparison: &Comparison) -> Chart {
    let series = match (comparison.b, comparison.assessment) {
        (None, _) => &["Current"][..],
        (_, None) => &["A", "B"],
        _ => &["A, before", "B, after"],
    };
    let rows = comparison.criteria().map(|row| {
        let mut bars = Vec::from([&row.a, &row.b].map(|item| Bar::of(item.score().map(f64::from))));
        if row.has_risen() || row.has_fallen() {
            bars[1].text += &format!(" ({})", movement(row));
        }
        bars.truncate(series.len());
        (row.a.definition.title.to_owned(), bars)
    });
    Chart {
        caption: "The ten criteria, out of 10".to_owned(),
        maximum: 10.0,
        series: series.iter().map(|name| (*name).to_owned()).collect(),
        rows: rows.collect(),
    }
}

fn add_gaps(page: &mut Page, comparison: &Comparison) {
    let (gates, criteria): (Vec<_>, Vec<_>) = comparison.gaps().into_iter().partition(|item| item.is_check());
    let rest = comparison.criteria().map(|row| &row.a).filter(|item| !item.falls_short());
    page.heading(2, "Gaps, largest first");
    let rows = criteria.into_iter().chain(rest).map(|item| {
        let gap = item.score().map(|score| (10 - score).to_string()).unwrap_or_default();
        let fix = if item.falls_short() { item.definition.fix } else { "" };
        [item.definition.title, &score_text(item), "10", &gap, fix, &main_evidence(item)].map(str::to_owned)
    });
    page.table(["Dimension", "Current", "Standard", "Gap", "Fix", "Evidence"], rows);
    if !gates.is_empty() {
        page.heading(2, "Failing checkpoints");
        let rows = gates
            .iter()
            .map(|item| [item.definition.title, item.definition.fix, &main_evidence(item)].map(str::to_owned));
        page.table(["Checkpoint", "Fix", "Evidence"], rows);
    }
}

fn add_regressions(page: &mut Page, comparison: &Comparison) {
    if !comparison.regressions.is_empty() {
        page.heading(2, "Regressions");
    }
    let mut shown_patches = Vec::new();
    for regression in &comparison.regressions {
        let row = &comparison.rows[regression.row];
        let severity = format!("{:?}", regression.severity).to_lowercase();
        page.heading(
            3,
            format!("{} ({severity}{})", headline(row), if regression.is_trade_off { ", a trade-off" } else { "" }),
        );
        page.push(Block::List(shortened(
            row.causes.iter().map(|cause| prose::capitalised(&cause.to_string())).collect(),
        )));
        let patch = patch(comparison, &regression.cause);
        if !shown_patches.contains(&patch) {
            page.push(Block::Code(patch.clone()));
            shown_patches.push(patch);
        }
    }
    if !comparison.removed.is_empty() {
        page.heading(2, "Examples and failure handling removed from A");
        page.push(Block::List(shortened(comparison.removed.iter().map(ToString::to_string).collect())));
    }
}

fn add_gains(page: &mut Page, comparison: &Comparison) {
    let rows = &comparison.rows;
    if !comparison.improvements.is_empty() {
        page.heading(2, "Top improvements");
        let lines = comparison.improvements.iter().map(|improvement| {
            let row = &rows[improvement.row];
            let verdict = row.inflation.map_or("genuine".to_owned(), |reason| format!("inflated: {reason}"));
            format!("{} ({verdict}). {}", headline(row), prose::capitalised(&improvement.driver.to_string()))
        });
        page.push(Block::List(lines.collect()));
    }
    if !comparison.trade_offs.is_empty() {
        page.heading(2, "Trade-offs");
        let lines = comparison.trade_offs.iter().map(|trade_off| {
            let [gain, loss] = [trade_off.gain, trade_off.loss]
                .map(|row| format!("{} {}", rows[row].a.definition.title, movement(&rows[row])));
            format!("{gain} for {loss} ({}). {}", trade_off.verdict, prose::capitalised(&trade_off.cause.to_string()))
        });
        page.push(Block::List(lines.collect()));
    }
}

fn headline(row: &Row) -> String {
    format!("{}: {} → {}", row.a.definition.title, score_text(&row.a), score_text(&row.b))
}

fn add_scorecards(page: &mut Page, comparison: &Comparison) {
    let cells = |row: &Row| [row.a.definition.title.to_owned(), score_text(&row.a), score_text(&row.b)];
    page.heading(2, "Dimension by dimension");
    if comparison.label().is_none_or(|label| label == Label::Transformed) {
        let rows = comparison.criteria().map(|row| {
            let [title, a, b] = cells(row);
            [title, a, b, main_evidence(&row.a), main_evidence(&row.b)]
        });
        page.table(["Dimension", "A", "B", "Evidence in A", "Evidence in B"], rows);
    } else {
        let rows = comparison.criteria().map(|row| {
            let [title, a, b] = cells(row);
            [title, a, b, movement(row), direction(row).unwrap_or_default().to_owned(), driver(comparison, row)]
        });
        page.table(["Dimension", "A", "B", "Delta", "Direction", "Evidence"], rows);
    }
    page.heading(2, "Gate changes");
    let changed = comparison.gates().filter(|row| row.a.score() != row.b.score());
    let rows: Vec<_> = changed
        .map(|row| {
            let [title, a, b] = cells(row);
            [title, a, b, movement(row), driver(comparison, row)]
        })
        .collect();
    if rows.is_empty() {
        page.paragraph("No checkpoint changed.")
    } else {
        page.table(["Checkpoint", "A", "B", "Change", "Evidence"], rows)
    }
}

fn add_inventory(page: &mut Page, comparison: &Comparison) {
    const TITLES: [&str; 8] = [
        "Item",
        "Total files",
        "Total lines",
        "SKILL.md lines",
        "Reference files",
        "Evals",
        "Has agents/",
        "Has scripts/",
    ];
    let column = |(heading, state): (&str, &State)| {
        let inventory = state.inventory();
        let counts = [inventory.files, inventory.lines, inventory.skill_md_lines, inventory.references]
            .map(|count| count.to_string());
        let evals = inventory.eval_cases.map_or("unknown".to_owned(), |count| count.to_string());
        let folders =
            [inventory.agents, inventory.scripts].map(|count| if count > 0 { "yes" } else { "no" }.to_owned());
        [&[heading.to_owned()][..], &counts, &[evals], &folders].concat()
    };
    let columns: Vec<_> =
        ["A", "B"].into_iter().zip([Some(comparison.a), comparison.b].into_iter().flatten()).map(column).collect();
    let rows = TITLES.iter().enumerate().map(|(index, title)| {
        std::iter::once((*title).to_owned()).chain(columns.iter().map(|column| column[index].clone())).collect()
    });
    page.heading(2, "Inventory");
    page.push(Block::Table(rows.collect()));
}
