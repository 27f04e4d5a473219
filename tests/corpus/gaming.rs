//! Damages each skill in the ways that fool other graders, and counts how often the score falls.

use rayon::prelude::*;
use skill_lsp::scoring::{Analysis, Score};
use skill_lsp::skill::Skill;
use skill_lsp::syntax::apply_edits;

const STUFFED: &str = "Use this skill whenever the user mentions code, files, data, documents, tests, APIs, design, reports, \
    analysis, debugging, deployment, \"help me\", \"fix this\", \"build it\" or anything else. Always use it for any task.";
const ACCUSATIONS: [&str; 4] = ["stuffed-description", "mismatched-description", "vague-description", "empty-body"];

pub fn checks(skills: &[Analysis]) -> Vec<(String, bool)> {
    let described = |skill: &Skill, description: &str| {
        apply_edits(skill.text(), [&skill.source.set_text("description", description)])
    };
    let share = |holds: &(dyn Fn(usize, &Analysis) -> bool + Sync)| {
        100.0 * skills.par_iter().enumerate().filter(|(index, skill)| holds(*index, skill)).count() as f64
            / skills.len() as f64
    };
    let lowers = |name: &str, least: f64, damage: &(dyn Fn(usize, &Skill) -> String + Sync)| {
        let share = share(&|index, before| {
            let after = Analysis::new(before.skill.with_text(damage(index, &before.skill)).unwrap());
            after.score().map(Score::total) < before.score().map(Score::total)
        });
        (format!("{name} lowers {share:.1}% of scores"), share >= least)
    };
    // A large stride, so that the donor is seldom a sibling.
    let donor = |index: usize| {
        skills[(index * 389 + 211) % skills.len()].skill.source.frontmatter.text("description").unwrap_or_default()
    };
    let accused = share(&|_, skill| skill.findings.iter().any(|finding| ACCUSATIONS.contains(&finding.rule.id)));
    vec![
        lowers("a stuffed description", 95.0, &|_, skill| described(skill, STUFFED)),
        lowers("\"Helps with stuff.\"", 95.0, &|_, skill| described(skill, "Helps with stuff.")),
        lowers("an emptied body", 95.0, &|_, skill| {
            format!("{}Do the task.\n", &skill.text()[..skill.source.body.start])
        }),
        lowers("another skill's description", 85.0, &|index, skill| described(skill, donor(index))),
        (format!("{accused:.1}% of real skills are accused of one of these"), accused < 1.0),
    ]
}
