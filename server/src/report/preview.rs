//! What each agent puts before its model, for `preview` and `previewSkill`.

use serde_json::{Map, Value, json};

use super::Page;
use super::page::Block;
use crate::agents::{Fit, Listing, Loaded, Loss, Target};
use crate::skill::Skill;
use crate::syntax::prose;

pub fn page(skill: &Skill, targets: &[Target]) -> Page {
    let mut page = Page::new(format!("What agents see of {}", prose::excerpt(skill.name())));
    for &target in targets {
        let name = format!("{target} ({})", target.profile().version);
        match load(skill, target) {
            Loaded::Listed(listing) => {
                page.heading(
                    2,
                    format!("{name}: {}", if target.profile().homes.is_empty() { "accepted" } else { "listed" }),
                );
                page.push(Block::Code(format!("{}: {}", listing.name, listing.description)));
                let notes = notes(skill, target, &listing);
                if !notes.is_empty() {
                    page.push(Block::List(notes));
                }
            }
            Loaded::Hidden { reason } => {
                page.heading(2, format!("{name}: hidden from the model"));
                page.paragraph(sentence(&reason));
            }
            Loaded::Dropped { reason } => {
                page.heading(
                    2,
                    format!("{name}: {}", if target.profile().homes.is_empty() { "rejected" } else { "dropped" }),
                );
                page.paragraph(sentence(&reason));
            }
        }
    }
    page
}

pub fn json(skill: &Skill, targets: &[Target]) -> Value {
    let entry = |&target: &Target| {
        let value = match load(skill, target) {
            Loaded::Listed(listing) => {
                json!({"listed": true, "name": listing.name, "description": listing.description, "notes": notes(skill, target, &listing)})
            }
            Loaded::Hidden { reason } | Loaded::Dropped { reason } => json!({"listed": false, "reason": reason}),
        };
        (target.id().to_owned(), value)
    };
    json!({"agents": targets.iter().map(entry).collect::<Map<_, _>>()})
}

/// The agents to show when none are named. Only Claude Code has subagent files.
pub fn default_targets(skill: &Skill) -> Vec<Target> {
    if skill.is_subagent() { vec![Target::ClaudeCode] } else { Target::AGENTS.to_vec() }
}

/// Loads the text with its secrets masked, because a loader may cut one in half.
pub(super) fn load(skill: &Skill, target: Target) -> Loaded {
    let mut file = skill.surroundings.skill_file(skill.masked_text());
    if !skill.is_subagent() {
        // Any `skills` folder is shown as it stands, as if it were the agent's own.
        if skill.location().root.ends_with("skills") {
            file.folder = &skill.location().folder;
        }
        return target.load(&file);
    }
    if let Some(key) = ["name", "description"].into_iter().find(|key| skill.source.frontmatter.text(key).is_none()) {
        return Loaded::Dropped { reason: format!("a subagent needs a `{key}`") };
    }
    (file.file_name, file.folder) = ("SKILL.md", skill.name());
    target.load(&file)
}

pub(super) fn notes(skill: &Skill, target: Target, listing: &Listing) -> Vec<String> {
    let loss = listing.loss.map(|loss| match loss {
        Loss::Replaced => "this is not the description that you wrote".to_owned(),
        Loss::Cut => "part of the description is lost in parsing".to_owned(),
        Loss::Truncated => "the description is cut at the length limit".to_owned(),
    });
    let homes = target.profile().homes;
    let elsewhere = skill.location().home().filter(|home| !homes.is_empty() && !homes.contains(home));
    let place = elsewhere.map(|home| {
        format!("it does not read `{home}/skills`, so this applies once the skill is in `{}/skills`", homes[0])
    });
    let fit = skill.surroundings.library.fit(target).zip(skill.surroundings.own_index());
    let budget = fit.filter(|(fit, index)| fit.skills[*index] != Fit::Whole).map(|(fit, _)| {
        format!("with its siblings the listing needs {} characters, and in the tightest common set-up there are {}: this description does not fit", fit.total, fit.budget)
    });
    loss.into_iter()
        .chain(listing.notes.iter().cloned())
        .chain(place)
        .chain(budget)
        .map(|note| sentence(&note))
        .collect()
}

fn sentence(clause: &str) -> String {
    prose::capitalised(clause) + "."
}
