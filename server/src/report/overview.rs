//! Many skills at a glance: a ranked table, the spread of grades and the commonest findings.

use std::collections::{BTreeMap, BTreeSet};

use clap::ValueEnum;

use super::chart::{Bar, Chart};
use super::page::Block;
use super::{Format, Page};
use crate::rules;
use crate::scoring::scorecards::{Scorecard, Totals};
use crate::scoring::{Analysis, Grade, HiddenCounts, Score};
use crate::syntax::prose;

const COMMON_RULES_SHOWN: usize = 8;
/// In place of a figure that a file does not have.
pub(super) const NONE: &str = "–";

/// What the overview keeps of one file.
pub struct Standing {
    name: String,
    path: String,
    /// The share of full marks, and the score as it is written.
    score: Option<(f64, String)>,
    /// The letter, or the scorecard's own word.
    verdict: String,
    grade: Option<Grade>,
    is_by_rubric: bool,
    /// By priority.
    counts: [usize; 3],
    hidden: HiddenCounts,
    rules: BTreeSet<&'static str>,
    first_rule: &'static str,
}

pub(super) struct Ranking {
    pub header: Vec<String>,
    pub rows: Vec<RankedRow>,
}

/// The cells are the rank, the score, other figures and last the file.
pub(super) struct RankedRow {
    pub cells: Vec<String>,
    pub name: String,
    /// The length of the score's bar, in per cent.
    pub percent: u32,
    /// The number of the file's report, if the page has it.
    pub report: Option<usize>,
}

impl Standing {
    pub fn new(analysis: &Analysis, scorecard: Option<&Scorecard>, path: &str) -> Self {
        let rubric = analysis.score().filter(|_| scorecard.is_none());
        let (score, verdict) = match scorecard.map(Scorecard::totals) {
            None => (
                rubric.map(|score| (f64::from(score.total()) / 100.0, score.total().to_string())),
                rubric.map(|score| format!("{:?}", score.grade())),
            ),
            Some(Totals::Darwin(total)) => (
                (total.out_of > 0).then(|| (total.score / f64::from(total.out_of), format!("{:.1}", total.score))),
                Some(format!("of {} measured", total.out_of)),
            ),
            Some(Totals::Criteria(total)) => (
                total.average.map(|average| (average / 10.0, format!("{average:.2}"))),
                Some(format!("{:?}{}", total.verdict, if total.provisional { " (provisional)" } else { "" })),
            ),
            Some(Totals::Supascore(total)) => (
                total.score.map(|score| (score / 100.0, format!("{score:.2}"))),
                total.tier.map(|tier| format!("{tier:?}{}", if total.estimate { " (estimate)" } else { "" })),
            ),
        };
        Self {
            name: prose::excerpt(analysis.skill.name()),
            path: path.to_owned(),
            score,
            verdict: verdict.unwrap_or(NONE.to_owned()),
            grade: rubric.map(Score::grade),
            is_by_rubric: scorecard.is_none(),
            counts: analysis.priority_counts(),
            hidden: analysis.hidden_counts(),
            rules: analysis.findings.iter().map(|finding| finding.rule.id).collect(),
            first_rule: analysis.findings_by_priority().first().map_or(NONE, |finding| finding.rule.id),
        }
    }

    fn share(&self) -> f64 {
        self.score.as_ref().map_or(-1.0, |(share, _)| *share)
    }
}

/// `reports` is empty, or has one for each standing. A terminal shows the end, so there the overview comes last.
pub fn page(standings: &[Standing], reports: Vec<Page>, format: Format) -> Page {
    let mut overview = Page::new(format!("Skill Ranking: {}", prose::counted(standings.len(), "file")));
    add_grades(&mut overview, standings);
    if standings.iter().all(|standing| standing.is_by_rubric) {
        add_common_rules(&mut overview, standings);
    }
    overview.heading(2, "Ranking");
    overview.push(Block::Ranking(ranking(standings, !reports.is_empty())));
    let title = overview.title.clone();
    let mut pages: Vec<_> = reports.into_iter().enumerate().map(|(index, report)| report.numbered(index)).collect();
    pages.insert(if format == Format::Text { pages.len() } else { 0 }, overview);
    let mut page = Page::joined(pages);
    page.title = title;
    page
}

fn add_grades(page: &mut Page, standings: &[Standing]) {
    let count = |grade: &Grade| standings.iter().filter(|standing| standing.grade == Some(*grade)).count();
    let counts: Vec<_> = Grade::value_variants().iter().map(|grade| (format!("{grade:?}"), count(grade))).collect();
    let spread = counts.iter().filter(|(_, count)| *count > 0).map(|(grade, count)| format!("{count} {grade}"));
    let spread = prose::listed(spread, "and");
    let hidden: HiddenCounts = standings.iter().map(|standing| standing.hidden).sum();
    if !spread.is_empty() {
        page.paragraph(format!("Grades: {spread}."));
        page.push(Block::Chart(Chart {
            caption: "Skills by grade".to_owned(),
            maximum: counts.iter().map(|(_, count)| *count as f64).fold(1.0, f64::max),
            series: vec!["Skills".to_owned()],
            rows: counts
                .into_iter()
                .map(|(grade, count)| (format!("Grade {grade}"), vec![Bar::of(Some(count as f64))]))
                .collect(),
        }));
    }
    if hidden.total() > 0 {
        page.paragraph(format!("The scores count {hidden}."));
    }
}

fn add_common_rules(page: &mut Page, standings: &[Standing]) {
    let mut files = BTreeMap::<_, usize>::new();
    standings.iter().flat_map(|standing| &standing.rules).for_each(|id| *files.entry(*id).or_default() += 1);
    let mut common: Vec<_> = files.into_iter().filter(|(_, count)| *count > 1).collect();
    common.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    if !common.is_empty() {
        let row = |(id, count): (&str, usize)| {
            [count.to_string(), id.to_owned(), rules::find(id).map_or("", |rule| rule.summary).replace('`', "")]
        };
        page.heading(2, "Commonest findings");
        page.table(["Files", "Rule", "Problem"], common.into_iter().take(COMMON_RULES_SHOWN).map(row));
    }
}

/// Best first. Equal scores share a rank.
fn ranking(standings: &[Standing], has_reports: bool) -> Ranking {
    let mut order: Vec<_> = standings.iter().enumerate().collect();
    order.sort_by(|(_, a), (_, b)| b.share().total_cmp(&a.share()));
    let is_by_rubric = standings.iter().all(|standing| standing.is_by_rubric);
    let has_hidden = standings.iter().any(|standing| standing.hidden.total() > 0);
    let columns = |standing: &Standing| {
        let rank = order.partition_point(|(_, other)| other.share() > standing.share()) + 1;
        let (rank, score) = standing.score.clone().map(|(_, score)| (rank.to_string(), score)).unzip();
        let [rank, score] = [rank, score].map(|cell| cell.unwrap_or(NONE.to_owned()));
        let verdict = if is_by_rubric { "Grade" } else { "Result" };
        let mut columns = vec![("Rank", rank), ("Score", score), (verdict, standing.verdict.clone())];
        if is_by_rubric {
            columns.extend(["P0", "P1", "P2"].into_iter().zip(standing.counts.map(|count| count.to_string())));
        }
        columns.extend(has_hidden.then(|| ("Hidden", standing.hidden.total().to_string())));
        columns.extend(is_by_rubric.then(|| ("Fix first", standing.first_rule.to_owned())));
        columns.push(("File", standing.path.clone()));
        columns
    };
    let row = |&(index, standing): &(usize, &Standing)| RankedRow {
        cells: columns(standing).into_iter().map(|(_, cell)| cell).collect(),
        name: standing.name.clone(),
        percent: (100.0 * standing.share()).round() as u32,
        report: has_reports.then_some(index),
    };
    let header = standings.iter().take(1).flat_map(columns).map(|(title, _)| title.to_owned()).collect();
    Ranking { header, rows: order.iter().map(row).collect() }
}

impl Ranking {
    pub fn table(&self) -> Vec<Vec<String>> {
        std::iter::once(self.header.clone()).chain(self.rows.iter().map(|row| row.cells.clone())).collect()
    }
}
