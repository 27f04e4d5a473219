//! New descriptions, built from the author's own words.

use crate::rules::engine::{Fix, FixLevel};
use crate::skill::Skill;
use crate::skill::body::sections::opening_paragraph;
use crate::skill::description::Description;
use crate::skill::placeholders::todo;
use crate::syntax::{prose, yaml};
use crate::vocabulary::Collision;

/// A one-line description. It is a template when it holds a placeholder.
pub(in crate::rules) struct Rewrite {
    pub text: String,
    pub level: FixLevel,
}

impl Rewrite {
    fn new(text: &str) -> Self {
        let level = if text.contains("[TODO") { FixLevel::Template } else { FixLevel::Unsafe };
        Self { text: yaml::one_line(text), level }
    }
}

/// Up to three rewrites that mend a finding, best first, or else a template.
pub(in crate::rules) fn fixes(skill: &Skill, is_mended: impl Fn(&Description) -> bool) -> Vec<Fix> {
    let text = current(skill);
    let plain =
        text.replace("Use when", "Use this skill whenever").replace("Should be used when", "Use this skill whenever");
    let plain =
        [plain, drafts(skill).remove(0).text + " Use this skill whenever the user wants grams, doubling or halving."]
            .into_iter()
            .find(|text| is_mended(&Description::new(text)))
            .unwrap_or_default();
    let template = format!("{text} Use this skill whenever the user {}.", todo("three requests, in the user's words"));
    as_fixes(skill, vec![Rewrite::new(if is_mended(&Description::new(&plain)) { &plain } else { &template })])
}

/// Descriptions drafted from the body alone, for a skill whose own is missing or cannot be trusted.
pub(in crate::rules) fn drafts(skill: &Skill) -> Vec<Rewrite> {
    let opening = opening_paragraph(&skill.source).map(|paragraph| &skill.text()[skill.sentence_at(paragraph.start)]);
    vec![Rewrite::new(opening.unwrap_or(&todo("what the skill does, and when to use it")))]
}

/// The description within a number of characters, by whole sentences.
pub(in crate::rules) fn shortened(skill: &Skill, limit: usize) -> Vec<Rewrite> {
    let text = current(skill);
    let end =
        prose::sentences(&text).iter().map(|sentence| sentence.end).rfind(|end| text[..*end].chars().count() <= limit);
    vec![Rewrite::new(&end.map_or(format!("{text} {}", todo("shorten this")), |end| text[..end].to_owned()))]
}

/// The description with a "not for" clause that names the siblings it collides with.
pub(in crate::rules) fn with_boundary(skill: &Skill, collisions: &[Collision]) -> Vec<Rewrite> {
    let names = collisions.iter().map(|collision| &skill.surroundings.library.members()[collision.index].name);
    vec![Rewrite::new(&format!("{} Not for what {} covers.", current(skill), prose::listed(names, "or")))]
}

pub(in crate::rules) fn as_fixes(skill: &Skill, rewrites: Vec<Rewrite>) -> Vec<Fix> {
    let fix = |rewrite: Rewrite| {
        Fix::new(rewrite.level, "Rewrite the description", [skill.source.set_text("description", &rewrite.text)])
    };
    rewrites.into_iter().map(fix).collect()
}

fn current(skill: &Skill) -> String {
    yaml::one_line(skill.source.frontmatter.text("description").unwrap_or_default())
}
