//! The report of `improve`, and what it shows at each checkpoint.

mod checkpoint;
mod diagnosis;
mod json;
mod rounds;

pub use self::checkpoint::{Question, question_at};
use self::diagnosis::add_diagnosis;
pub use self::json::improvement_json;
use self::rounds::add_round;
pub use self::rounds::round_line;
use super::phrases::spending_line;
use crate::evals::improve::{Ending, Improvement, Mode, Regression, Suggestion, Verdict};
use crate::report::chart::{Bar, Chart};
use crate::report::compare::breaking;
use crate::report::page::Block;
use crate::report::scorecards::{score_text, shortened};
use crate::report::{Page, unified_diff};
use crate::scoring::scorecards::darwin::Total;
use crate::skill::Kind;
use crate::syntax::{apply_edits, prose, secrets};
use crate::workspace::ratchet::Destination;

/// `path` is the skill's file, as the user would write it.
pub fn improvement_page(improvement: &Improvement, path: &str) -> Page {
    let is_dry_run = improvement.mode == Mode::DryRun;
    let mut page = Page::new(title(improvement, if is_dry_run { " (dry run)" } else { "" }));
    page.paragraph(outcome(improvement, path));
    warnings(improvement).into_iter().for_each(|warning| page.paragraph(format!("Warning: {warning}")));
    if is_dry_run || improvement.rounds.is_empty() {
        add_diagnosis(&mut page, &improvement.scorecards[0]);
    }
    improvement.rounds.iter().for_each(|round| add_round(&mut page, round, path));
    if !improvement.suggestions.is_empty() {
        page.heading(2, "Patches that need you");
    }
    for suggestion in &improvement.suggestions {
        page.paragraph(format!("{}: {} ({})", suggestion.dimension.title, suggestion.fix.title, suggestion.rule));
        page.push(Block::Code(patch(improvement, suggestion, path)));
    }
    if !improvement.rounds.is_empty() {
        add_summary(&mut page, improvement);
    }
    next_step(improvement).into_iter().for_each(|step| page.paragraph(step));
    improvement.spending.into_iter().for_each(|spending| page.paragraph(spending_line(spending)));
    page
}

/// A diff, or the command to run.
fn patch(improvement: &Improvement, Suggestion { fix, .. }: &Suggestion, path: &str) -> String {
    let text = &improvement.texts[1];
    fix.command.clone().unwrap_or_else(|| unified_diff(path, Some(text), &apply_edits(text, &fix.edits)))
}

fn title(improvement: &Improvement, suffix: &str) -> String {
    format!("Improve {}{suffix}", prose::excerpt(&improvement.name))
}

fn outcome(improvement: &Improvement, path: &str) -> String {
    let [before, after] = totals(improvement);
    let taken = improvement.rounds.iter().filter(|round| round.verdict.is_taken()).count();
    let (taken, out_of) = (prose::counted(taken, "edit"), before.out_of);
    let score = format!("from {:.1} to {:.1} out of {out_of}", before.score, after.score);
    let unchanged = format!("{path} scores {:.1} out of {out_of}", before.score);
    match (improvement.mode, improvement.is_changed(), &improvement.destination) {
        (Mode::DryRun, true, _) => format!("The patches below would take {path} {score}. Nothing was applied."),
        (Mode::DryRun, false, _) => format!("{unchanged}, and no ready patch raises that. Nothing was applied."),
        (_, true, Some(Destination::Branch(branch))) => format!("Kept {taken} on the branch `{branch}`, {score}."),
        (_, true, Some(Destination::Backup(backup))) => {
            format!(
                "Kept {taken} in {path}, {score}. It is in no git repository; the original is `{}`.",
                backup.display()
            )
        }
        (_, true, None) => format!("{taken} passed the gate, {score}. Nobody was asked, so nothing was written."),
        (_, false, _) => format!("No edit was kept. {unchanged}."),
    }
}

fn warnings(improvement: &Improvement) -> Vec<String> {
    let [dry_runs, evaluations] = improvement.dry_runs();
    let unreliable = match improvement.mode {
        Mode::DryRun => Some("No model was called and nothing was run, so these static scores are unreliable, and not comparable with a total out of 100.".to_owned()),
        _ => (improvement.is_unreliable() && !improvement.rounds.is_empty())
            .then(|| format!("{dry_runs} of {evaluations} evaluations had no real run, so the scores are unreliable.")),
    };
    let regressed =
        improvement.has_regressed().then(|| "The result fails regression checks that the original passed.".to_owned());
    let warnings = unreliable.into_iter().chain(regressed).chain(improvement.warnings.clone());
    warnings.map(|warning| secrets::masked(&warning).into_owned()).collect()
}

fn add_summary(page: &mut Page, improvement: &Improvement) {
    page.heading(2, "Summary");
    let [before, after] = &improvement.scorecards;
    if improvement.mode != Mode::DryRun {
        let pairs = || before.items.iter().zip(&after.items).filter(|(item, _)| !item.is_check());
        let totals = totals(improvement).map(|total| format!("{:.1}", total.score));
        let rows = pairs().map(|(old, new)| [old.definition.title.to_owned(), score_text(old), score_text(new)]);
        page.table(
            ["Dimension", "Before", "After"],
            rows.chain([["Total".to_owned(), totals[0].clone(), totals[1].clone()]]),
        );
        let bars = pairs().map(|(old, new)| {
            (old.definition.title.to_owned(), [old, new].map(|item| Bar::of(item.score().map(f64::from))).into())
        });
        let series = vec!["Before".to_owned(), "After".to_owned()];
        page.push(Block::Chart(Chart {
            caption: "Scores out of 10".to_owned(),
            maximum: 10.0,
            series,
            rows: bars.collect(),
        }));
    }
    page.push(Block::List(summary_lines(improvement).iter().map(|line| secrets::masked(line).into_owned()).collect()));
}

fn summary_lines(improvement: &Improvement) -> Vec<String> {
    let is_live = improvement.mode != Mode::DryRun;
    let verdicts = [Verdict::Kept, Verdict::Proposed, Verdict::RolledBack, Verdict::Refused, Verdict::Untrusted];
    let counts = verdicts.into_iter().filter(|verdict| {
        improvement.count(*verdict) > 0 || is_live && matches!(verdict, Verdict::Kept | Verdict::RolledBack)
    });
    let counts: Vec<_> =
        counts.map(|verdict| format!("{} {}", improvement.count(verdict), rounds::word(verdict))).collect();
    let ([agreed, judged], [dry_runs, evaluations]) = (improvement.agreement(), improvement.dry_runs());
    let limitations = Vec::from_iter(improvement.limitations().iter().map(|dimension| dimension.title));
    let mut lines = vec![
        Some(format!("Rounds: {}. {}.", counts.join(", "), ending(improvement))),
        (judged > 0).then(|| format!("Two judges agreed in {agreed} of {}.", prose::counted(judged, "judged round"))),
        Some(format!("Dry runs: {dry_runs} of {evaluations} evaluations ({}%).", 100 * dry_runs / evaluations)),
        improvement.is_changed().then(|| compatibility(improvement)),
        (!limitations.is_empty()).then(|| {
            format!("Known limitations, where an edit for that alone failed: {}.", prose::listed(&limitations, "and"))
        }),
    ];
    match &improvement.regression {
        Some(Regression { tasks, before, after, lost }) => {
            lines.push(Some(format!(
                "Regression runs of {tasks}: {} of {} checks pass, against {} of {} with the original.",
                after[0], after[1], before[0], before[1]
            )));
            lines.extend(
                shortened(lost.iter().map(|check| format!("Now fails: {check}")).collect()).into_iter().map(Some),
            );
        }
        None => {
            lines.push((is_live && improvement.is_changed()).then(|| "The regression runs checked nothing.".to_owned()))
        }
    }
    lines.push(improvement.log.as_ref().map(|log| format!("Log: `{}`", log.display())));
    lines.into_iter().flatten().collect()
}

fn compatibility(improvement: &Improvement) -> String {
    match &improvement.trigger_change {
        Some(change) if improvement.kind == Kind::Subagent => breaking(change).replace("this skill", "this subagent"),
        Some(change) => breaking(change),
        None => "Compatible: the trigger words are unchanged.".to_owned(),
    }
}

fn ending(improvement: &Improvement) -> String {
    match &improvement.ending {
        Ending::Plateau => "Stopped at the plateau: two rounds in a row each gained under 2 points".to_owned(),
        Ending::MostRounds => format!("Stopped at the limit of {}", prose::counted(improvement.rounds.len(), "round")),
        Ending::NothingLeft if improvement.mode == Mode::DryRun => "No other patch raises the score".to_owned(),
        Ending::NothingLeft => "No dimension is left to work on".to_owned(),
        Ending::Declined => "You stopped it after the diagnosis".to_owned(),
        Ending::Stopped(stop) => format!("Stopped early: {stop}"),
    }
}

fn next_step(improvement: &Improvement) -> Option<String> {
    Some(match (improvement.mode, &improvement.destination) {
        (Mode::DryRun, _) => {
            "A live run has a model write the edits that no patch can, and tests each one: `skill-lsp improve --live`."
                .to_owned()
        }
        _ if improvement.rounds.is_empty() => format!("{}.", ending(improvement)),
        (_, Some(Destination::Branch(branch))) if improvement.has_regressed() => {
            format!("Read the failures before you merge `{branch}`.")
        }
        (_, Some(Destination::Branch(branch))) => {
            format!(
                "Nothing was merged. Review it with `git log -p ..{branch}`, and take it with `git merge {branch}`."
            )
        }
        (Mode::Propose, _) => "To keep edits, run it in a terminal or pass `--yes`.".to_owned(),
        _ => return None,
    })
}

fn totals(improvement: &Improvement) -> [Total; 2] {
    improvement.scorecards.each_ref().map(|scorecard| Total::of(&scorecard.items))
}
