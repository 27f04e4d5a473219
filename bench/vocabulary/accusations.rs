//! How often real skills are accused of stuffing or a mismatch, and how often spoiled copies of them are.

use std::collections::BTreeSet;

use rand_mt::Mt;
use skill_lsp::vocabulary::{SplitText, is_distinctive, is_english, mismatch, stuffing};

use crate::corpus::Skill;
use crate::print_share;
use crate::stuffed::{BORROWED_KINDS, KINDS, pick, sample};

const DONORS: usize = 5;

/// A body, and the description of another skill.
struct Pair {
    is_body_english: bool,
    is_description_english: bool,
    is_same_repository: bool,
}

/// Returns a line for each real skill that is accused or taken for another language.
pub fn measure(skills: &[&Skill]) -> Vec<String> {
    let mut random = Mt::new(1);
    print_share("real skills accused", skills.iter().map(|skill| accusation(skill, &skill.description).is_some()));
    let english: Vec<_> = skills.iter().filter(|skill| is_english(&skill.body)).collect();
    for (kind, stuff) in KINDS {
        let caught = english.iter().map(|skill| accusation(skill, &stuff(skill, &mut random)).is_some());
        print_share(&format!("stuffed: {kind}"), caught);
    }
    let keywords: BTreeSet<_> = english.iter().flat_map(|skill| skill.name.split('-')).collect();
    let keywords: Vec<_> = keywords.into_iter().filter(|word| is_distinctive(word)).collect();
    for (kind, stuff) in BORROWED_KINDS {
        let caught = english
            .iter()
            .map(|skill| accusation(skill, &stuff(skill, sample(keywords.clone(), &mut random))).is_some());
        print_share(&format!("stuffed: {kind}"), caught);
    }
    let donors: Vec<_> = skills.iter().map(|donor| (donor, SplitText::new(&donor.description))).collect();
    let mut swap = |label: &str, suits: fn(Pair) -> bool| {
        let mut caught = Vec::new();
        for skill in skills {
            let is_body_english = is_english(&skill.body);
            let suited = donors.iter().filter(|(donor, description)| {
                let is_same_repository = donor.repository == skill.repository;
                donor.name != skill.name
                    && suits(Pair {
                        is_body_english,
                        is_description_english: description.is_english(),
                        is_same_repository,
                    })
            });
            let suited: Vec<_> = suited.collect();
            for _ in 0..DONORS.min(suited.len()) {
                caught.push(mismatch(&skill.name, &pick(&suited, &mut random).1, &skill.body).is_some());
            }
        }
        print_share(label, caught);
    };
    swap("another's description: any donor", |_| true);
    swap("another's description: both English", |pair| pair.is_body_english && pair.is_description_english);
    swap("another's description: only one English", |pair| pair.is_body_english != pair.is_description_english);
    swap("another's description: same repository", |pair| pair.is_same_repository);
    skills.iter().flat_map(|skill| findings(skill)).collect()
}

fn accusation(skill: &Skill, description: &str) -> Option<String> {
    let split = SplitText::new(description);
    let stuffed = stuffing(&split).map(|span| format!("stuffed: {}", &description[span]));
    stuffed.or_else(|| Some(format!("body lacks: {}", mismatch(&skill.name, &split, &skill.body)?.missing.join(" "))))
}

fn findings(skill: &Skill) -> impl Iterator<Item = String> {
    let language = match (is_english(&skill.description), is_english(&skill.body)) {
        (true, true) => None,
        (true, false) => Some("not English: body"),
        (false, true) => Some("not English: description"),
        (false, false) => Some("not English: both"),
    };
    let findings = accusation(skill, &skill.description).into_iter().chain(language.map(str::to_owned));
    findings.map(|finding| format!("{}\t{finding}", skill.path.display()))
}
