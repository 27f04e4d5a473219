//! The graded report of `rate` and `rateSkill`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::check::{FindingJson, SkillJson};
use super::diff::changed_lines;
use super::excerpt::Excerpts;
use super::page::Block;
use super::{Format, Page, scorecards};
use crate::rules::{Category, Effect, Finding, Fix, FixLevel, Hidden, Priority};
use crate::scoring::scorecards::Scorecard;
use crate::scoring::{self, Analysis, Grade, Score};
use crate::skill::body::sections::SkillType;
use crate::skill::{FileChange, Skill};
use crate::syntax::{Position, prose, secrets};

/// By a scorecard if there is one, and otherwise by the rubric.
pub fn page_by(scorecard: Option<&Scorecard>, analysis: &Analysis, path: &str, format: Format) -> Page {
    match scorecard {
        Some(scorecard) => scorecards::page(scorecard, analysis, path),
        None if format == Format::Text => terminal_page(analysis, path),
        None => page(analysis, path),
    }
}

/// Each finding with its source excerpt and a diff.
fn terminal_page(analysis: &Analysis, path: &str) -> Page {
    let excerpts = Excerpts::new(analysis, path);
    page_with(analysis, path, |page, finding| {
        page.push(Block::Styled(excerpts.render(finding, &costs(analysis, finding))))
    })
}

/// Each finding with a title, a reason and text to paste.
pub fn page(analysis: &Analysis, path: &str) -> Page {
    let skill = &analysis.skill;
    page_with(analysis, path, |page, finding| {
        page.heading(3, format!("Line {}: {}", skill.source.position(finding.span.start).line, finding.message));
        let costs = Some(costs(analysis, finding)).filter(|costs| !costs.is_empty());
        page.paragraph(format!(
            "Why: {} {} (`{}`).",
            finding.rule.summary,
            costs.as_deref().unwrap_or("No points lost"),
            finding.rule.id
        ));
        let Some(fix) = analysis.fixes(finding).into_iter().next() else { return };
        page.paragraph(format!("Fix ({}): {}.", fix.level.name(), fix.title));
        let patch = pasteable(skill, &fix);
        if !patch.trim().is_empty() {
            page.push(Block::Code(secrets::masked(&patch).into_owned()));
        }
    })
}

fn page_with(analysis: &Analysis, path: &str, add_finding: impl Fn(&mut Page, &Finding)) -> Page {
    let skill = &analysis.skill;
    let mut page = Page::new(format!("Skill Rating: {}", prose::excerpt(skill.name())));
    if let Some(score) = analysis.score() {
        page.paragraph(format!(
            "Grade {:?}, {} out of 100. Type: {}. File: {path}",
            score.grade(),
            score.total(),
            SkillType::of(skill).name()
        ));
        if !analysis.hidden.is_empty() {
            page.paragraph(format!("The grade counts {}, listed below.", analysis.hidden_counts()));
        }
        page.heading(2, "Category scores");
        let row = |category: Category| {
            [
                category.title().to_owned(),
                score.of(category).to_string(),
                format!("{}%", category.weight()),
                score.weighted(category),
            ]
        };
        page.table(["Category", "Score", "Weight", "Weighted"], Category::ALL.map(row));
        page.heading(2, "Strengths");
        page.push(Block::List(scoring::strengths(analysis)));
    }
    let notes = scoring::notes(analysis);
    if !notes.is_empty() {
        page.heading(2, "Notes");
        page.push(Block::List(notes));
    }
    for findings in analysis.findings_by_priority().chunk_by(|a, b| a.priority() == b.priority()) {
        page.heading(
            2,
            match findings[0].priority() {
                Priority::P0 => "Findings, P0: fix before anyone uses it",
                Priority::P1 => "Findings, P1: worth fixing",
                Priority::P2 => "Findings, P2: polish",
            },
        );
        findings.iter().for_each(|finding| add_finding(&mut page, finding));
    }
    add_hidden(&mut page, analysis);
    if let Some(projected) = analysis.projected_score() {
        page.heading(2, format!("Estimated grade after P0+P1: {projected}"));
    }
    page.push(Block::Code(analysis.summary()));
    page
}

fn add_hidden(page: &mut Page, analysis: &Analysis) {
    let row = |Hidden { finding, by }: &Hidden| {
        let line = analysis.skill.source.position(finding.span.start).line;
        let costs = Some(costs(analysis, finding)).filter(|costs| !costs.is_empty());
        [line.to_string(), finding.rule.id.to_owned(), by.describe().to_owned(), costs.unwrap_or("none".to_owned())]
    };
    if !analysis.hidden.is_empty() {
        page.heading(2, "Hidden findings");
        page.table(["Line", "Rule", "Why hidden", "Points lost"], analysis.hidden.iter().map(row));
    }
}

/// "Description quality: −20, capped at 70".
fn costs(analysis: &Analysis, finding: &Finding) -> String {
    if analysis.skill.is_subagent() {
        return String::new();
    }
    let by_category = finding.costs.chunk_by(|a, b| a.category == b.category).map(|costs| {
        let effects = costs.iter().map(|cost| match cost.effect {
            Effect::Deduct(points) => format!("−{points}"),
            Effect::Cap(0) => "scores 0".to_owned(),
            Effect::Cap(score) => format!("capped at {score}"),
        });
        format!("{} {}", costs[0].category.title(), effects.collect::<Vec<_>>().join(", "))
    });
    by_category.collect::<Vec<_>>().join("; ")
}

/// The whole new lines of a fix, since a bare "Always" would not say where it goes. For a deletion, the line that is then there.
fn pasteable(skill: &Skill, fix: &Fix) -> String {
    let rewritten = fix.file_changes.iter().filter_map(|change| match change {
        FileChange::Write { path, text } => Some(added_lines(skill.bundle().text(skill.bundle().get(path)?)?, text)),
        FileChange::Move { .. } => None,
    });
    let own = changed_lines(skill, &fix.edits).map(|(before, after)| added_lines(&before, &after));
    let patch: String = own.chain(rewritten).chain(fix.command.clone()).collect();
    match fix.edits.first().filter(|_| patch.trim().is_empty()) {
        Some(deletion) => prose::line_after(skill.masked_text()[deletion.span.end..].trim_start(), 0).to_owned(),
        None => patch,
    }
}

fn added_lines(before: &str, after: &str) -> String {
    let diff = similar::TextDiff::from_lines(before, after);
    let changes = diff.iter_all_changes().filter(|change| change.tag() == similar::ChangeTag::Insert);
    changes.map(|change| change.value().trim_end_matches(['\r', '\n']).to_owned() + "\n").collect()
}

#[derive(Serialize)]
pub struct RatingJson<'a> {
    #[serde(flatten)]
    checked: SkillJson<'a, RatedFinding<'a>>,
    #[serde(rename = "type")]
    skill_type: Option<SkillType>,
    projected_score: Option<u32>,
    projected_grade: Option<Grade>,
    strengths: Vec<String>,
    notes: Vec<String>,
    categories: Option<BTreeMap<Category, u32>>,
    summary: String,
}

#[derive(Serialize)]
struct RatedFinding<'a> {
    #[serde(flatten)]
    found: FindingJson<'a>,
    why: String,
    #[serde(flatten)]
    first_fix: FixJson,
    alternatives: Vec<Alternative>,
}

#[derive(Serialize)]
struct Alternative {
    fix: FixLevel,
    #[serde(flatten)]
    content: FixJson,
}

#[derive(Default, Serialize)]
struct FixJson {
    fix_title: String,
    patch: String,
    edits: Vec<EditJson>,
}

#[derive(Serialize)]
struct EditJson {
    start: Position,
    end: Position,
    text: String,
}

pub fn json<'a>(analysis: &'a Analysis, path: &'a str) -> RatingJson<'a> {
    let skill = &analysis.skill;
    let rated = |finding: &'a Finding| {
        let fixes = analysis.fixes(finding);
        let mut found = FindingJson::new(skill, finding);
        found.fix = fixes.first().map_or(FixLevel::Template, |fix| fix.level);
        RatedFinding {
            found,
            why: costs(analysis, finding),
            first_fix: fixes.first().map(|fix| fix_json(skill, fix)).unwrap_or_default(),
            alternatives: fixes
                .iter()
                .skip(1)
                .map(|fix| Alternative { fix: fix.level, content: fix_json(skill, fix) })
                .collect(),
        }
    };
    let (score, projected) = (analysis.score(), analysis.projected_score());
    RatingJson {
        checked: SkillJson::new(analysis, path, analysis.findings_by_priority().into_iter().map(rated).collect()),
        skill_type: score.map(|_| SkillType::of(skill)),
        projected_score: projected.map(Score::total),
        projected_grade: projected.map(Score::grade),
        strengths: scoring::strengths(analysis),
        notes: scoring::notes(analysis),
        categories: score.map(|score| Category::ALL.map(|category| (category, score.of(category))).into()),
        summary: analysis.summary(),
    }
}

fn fix_json(skill: &Skill, fix: &Fix) -> FixJson {
    let is_one_text = fix.command.is_some() || fix.edits.len() <= 1 && !fix.patch().trim().is_empty();
    let patch = if is_one_text { fix.patch() } else { pasteable(skill, fix) };
    let edits = fix.edits.iter().map(|edit| EditJson {
        start: skill.source.position(edit.span.start),
        end: skill.source.position(edit.span.end),
        text: secrets::masked(&edit.text).into_owned(),
    });
    FixJson { fix_title: fix.title.clone(), patch: secrets::masked(&patch).into_owned(), edits: edits.collect() }
}
