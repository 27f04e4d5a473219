//! "Not for" clauses that hand a request to a sibling skill.

use super::actions::Actions;
use super::verbs::Form;
use super::{Rewrite, text};
use crate::skill::placeholders::todo;
use crate::skill::{Member, Skill};
use crate::syntax::{prose, yaml};
use crate::vocabulary::{Collision, Topic, estimate};

const LONGEST_JOB: usize = 80;
/// Only the worst few collisions are reported, so clearing them may show more.
const MOST_SIBLINGS: usize = 9;

/// A clause with each sibling's own job where it has one, and a clause with only their names.
pub(super) fn candidates(skill: &Skill, written: &str, collisions: &[Collision]) -> Vec<Rewrite> {
    let members = skill.surroundings.library.members();
    let mut siblings: Vec<_> = collisions.iter().map(|collision| &members[collision.index]).collect();
    let by_name = |siblings: &[&Member]| {
        let ending = if siblings.len() == 1 { "skill covers" } else { "skills cover" };
        let names = prose::listed(siblings.iter().map(|sibling| yaml::one_line(&sibling.name)), "and");
        text::joined([written, &format!("Not for requests that the {names} {ending}")])
    };
    while siblings.len() < MOST_SIBLINGS {
        let Some(next) = rivals(skill, &by_name(&siblings)).first().map(|collision| &members[collision.index]) else {
            break;
        };
        if siblings.iter().any(|sibling| sibling.name == next.name) {
            break;
        }
        siblings.push(next);
    }
    let own = Topic::new(skill.name(), written);
    let clause = |sibling: &&Member| {
        Some(format!("Not for {}; use {} for that.", own_job(sibling, &own)?, yaml::one_line(&sibling.name)))
    };
    let clauses: Option<Vec<_>> = siblings.iter().map(clause).collect();
    let by_job = clauses.map(|clauses| {
        Rewrite::complete("Say which job belongs to the sibling", text::joined([written, &clauses.join(" ")]))
    });
    let rewrites = by_job
        .into_iter()
        .chain([Rewrite::complete("Add a “not for” clause that names the sibling", by_name(&siblings))]);
    rewrites.filter(|rewrite| rivals(skill, &rewrite.text).is_empty()).collect()
}

/// The siblings that a description collides with. One of the same name is a duplicate, which has its own finding.
pub(in crate::rules) fn rivals(skill: &Skill, description: &str) -> Vec<Collision> {
    let library = &skill.surroundings.library;
    let mut collisions = library.collisions(skill.name(), description, skill.surroundings.own_index());
    collisions.retain(|collision| {
        let sibling = &library.members()[collision.index];
        !sibling.is_manual_only && sibling.name != skill.name()
    });
    collisions
}

pub(super) fn template(skill: &Skill, written: &str, collisions: &[Collision]) -> Rewrite {
    let members = skill.surroundings.library.members();
    let names = prose::listed(collisions.iter().map(|collision| prose::slug(&members[collision.index].name)), "or");
    let sentence = match crate::vocabulary::is_english(written) {
        true => format!("Not for {}; use {names} for that.", todo("the requests to hand over")),
        false => todo(&format!("say which requests belong to {names} instead")),
    };
    Rewrite::template("Start a “not for” clause to fill in", written, &sentence)
}

/// What the sibling's summary says it does, unless that would trigger this skill too, which would then rule out its own job.
fn own_job(sibling: &Member, own: &Topic) -> Option<String> {
    let description = yaml::one_line(&sibling.description);
    let first = text::without_stop(text::sentences(&description).first()?);
    let clause = text::first_break(first).map_or(first, |mark| &first[..mark.start]);
    let job = Actions::parse(clause).filter(Actions::is_request)?.inflected(Form::Gerund)?;
    (text::length(&job) <= LONGEST_JOB && !estimate(&job, own, &[]).triggered && !job.contains(['<', '>']))
        .then_some(job)
}
