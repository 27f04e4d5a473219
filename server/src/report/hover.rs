//! The notes of a hover, as a page.

use super::page::Block;
use super::{Page, preview};
use crate::agents::{Listing, Loaded, Target};
use crate::ide::Note;
use crate::skill::Skill;
use crate::syntax::prose;

pub fn page(skill: &Skill, notes: Vec<Note>) -> Page {
    let mut page = Page::default();
    for note in notes {
        match note {
            Note::Text(text) => page.paragraph(text),
            Note::Quotation(text) => page.push(Block::Code(text)),
            Note::Listings => listings(&mut page, skill),
            Note::Rule(rule) => page.paragraph(format!("`{}`: {} {}", rule.id, rule.summary, rule.reason)),
        }
    }
    page
}

/// A hover is small, so agents that see the same share one entry.
fn listings(page: &mut Page, skill: &Skill) {
    let mut views: Vec<(Result<String, String>, Vec<Target>)> = Vec::new();
    let mut remarks = Vec::new();
    for target in preview::default_targets(skill).into_iter().filter(|target| is_wanted(skill, *target)) {
        let view = match preview::load(skill, target) {
            Loaded::Listed(listing) => {
                let notes: Vec<_> =
                    share(skill, target, &listing).into_iter().chain(preview::notes(skill, target, &listing)).collect();
                remarks.extend((!notes.is_empty()).then(|| format!("{target}: {}", notes.join(" "))));
                Ok(format!("{}: {}", listing.name, listing.description))
            }
            Loaded::Hidden { reason } | Loaded::Dropped { reason } => Err(reason),
        };
        match views.iter_mut().find(|(other, _)| *other == view) {
            Some((_, targets)) => targets.push(target),
            None => views.push((view, vec![target])),
        }
    }
    for (view, targets) in views {
        let agents = prose::listed(targets, "and");
        match view {
            Ok(entry) => {
                page.paragraph(format!("Listed by {agents} as:"));
                page.push(Block::Code(entry));
            }
            Err(reason) => page.paragraph(format!("Not listed by {agents}: {reason}.")),
        }
    }
    if !remarks.is_empty() {
        page.push(Block::List(remarks));
    }
}

/// The skill's own agents, or all of them if its targets are only validators.
fn is_wanted(skill: &Skill, target: Target) -> bool {
    skill.targets(target) || !Target::AGENTS.into_iter().any(|agent| skill.targets(agent))
}

fn share(skill: &Skill, target: Target, listing: &Listing) -> Option<String> {
    let fit = target.fit_listing(&[listing]).filter(|_| !skill.is_subagent())?;
    let percent = (100 * fit.total).div_ceil(fit.budget);
    Some(format!(
        "Takes {percent}% of the tightest common listing budget ({} of {} characters).",
        fit.total, fit.budget
    ))
}
