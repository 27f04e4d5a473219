//! Suppresses real findings, and holds a baseline against moved lines.

use std::sync::Arc;

use rayon::prelude::*;
use skill_lsp::ide;
use skill_lsp::rules::Finding;
use skill_lsp::scoring::Analysis;
use skill_lsp::skill::{Skill, Surroundings};

pub fn checks(skills: &[Analysis]) -> Vec<(String, bool)> {
    // One finding a skill, since each comment is tried out on the whole file.
    let sample = skills.par_iter().enumerate().filter(|(_, skill)| !skill.findings.is_empty());
    let offers: Vec<_> =
        sample.map(|(index, skill)| offers(skill, &skill.findings[index % skill.findings.len()])).collect();
    let [here, anywhere] = [0, 1].map(|place| offers.iter().filter(|offers| offers[place]).count());
    let (total, resurfaced) = (offers.len(), skills.par_iter().map(resurfaced).sum::<usize>());
    let findings: usize = skills.iter().map(|skill| skill.findings.len()).sum();
    vec![
        (format!("{here} of {total} findings can be suppressed in place"), here * 100 >= total * 97),
        (format!("{anywhere} of {total} findings can be suppressed for the file"), anywhere == total),
        (format!("{resurfaced} of {findings} baselined findings come back after lines move"), resurfaced == 0),
    ]
}

fn offers(analysis: &Analysis, finding: &Finding) -> [bool; 2] {
    let actions = ide::suppressions(analysis, finding.span);
    let titles = ["here", "in this file"].map(|place| format!("Allow `{}` {place}", finding.rule.id));
    titles.map(|title| actions.iter().any(|action| action.fix.title == title))
}

/// With a line added at the top, and CRLF.
fn resurfaced(before: &Analysis) -> usize {
    let mut surroundings = Surroundings::clone(&before.skill.surroundings);
    surroundings.settings.accepted = before.findings.iter().map(|it| it.fingerprint(&before.skill)).collect();
    let moved =
        before.skill.text().replace("\r\n", "\n").replacen("---\n", "---\n# A comment\n", 1).replace('\n', "\r\n");
    Analysis::new(Skill::parse(moved, Arc::new(surroundings)).unwrap()).findings.len()
}
