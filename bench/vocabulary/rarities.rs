//! Derives `rarities.txt` and `names.txt` in `server/src/vocabulary/`.

use std::collections::{BTreeMap, BTreeSet};

use skill_lsp::vocabulary::{is_english, rarity, stems};

use crate::corpus::Skill;

/// A word that fewer owners use is their own, and says nothing about skills in general.
const FEWEST_OWNERS: usize = 3;
const LEVELS: f64 = 20.0;
const LINE_WIDTH: usize = 118;

const HEADER: &str =
    "# Stems by rarity, which is the logarithm of the share of skills that hold them, scaled to lie between 0 and 1.\n";
const ORIGIN: &str =
    "# Counted by bench/vocabulary in public skills, whose authors docs/estimate.md credits. Do not edit.\n";

pub fn table(skills: &[&Skill]) -> String {
    let mut by_owner = BTreeMap::<_, Vec<_>>::new();
    for skill in skills.iter().filter(|skill| is_english(&skill.body)) {
        by_owner.entry(skill.owner()).or_default().push(skill);
    }
    // An owner's weight grows with the square root of their skills, so that no house style dominates.
    let (mut holders, mut total) = (BTreeMap::<String, (f64, BTreeSet<&str>)>::new(), 0.0);
    for (owner, skills) in &by_owner {
        let weight = (skills.len() as f64).sqrt().recip();
        for skill in skills {
            total += weight;
            let stems = stems(&format!("{}\n{}", skill.description, skill.body));
            for stem in stems.into_iter().filter(|stem| stem.is_ascii()).collect::<BTreeSet<_>>() {
                let (sum, owners) = holders.entry(stem).or_default();
                *sum += weight;
                owners.insert(owner);
            }
        }
    }
    let mut levels = BTreeMap::<u32, Vec<&str>>::new();
    for (stem, (sum, _)) in holders.iter().filter(|(_, (_, owners))| owners.len() >= FEWEST_OWNERS) {
        let rarity = (sum / total).ln() / 0.005_f64.ln();
        levels.entry((rarity * LEVELS).round().clamp(1.0, LEVELS - 1.0) as u32).or_default().push(stem);
    }
    let rows = levels.iter().map(|(&level, stems)| row(&format!("{:.2}", f64::from(level) / LEVELS), stems));
    rows.fold(HEADER.to_owned() + ORIGIN, |table, row| table + &row)
}

/// The stems in the table of rarities that have a capital at least a third of the time between two words in lower case.
pub fn names(skills: &[&Skill]) -> String {
    let is_lower = |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase());
    let mut lead_of_capitals = BTreeMap::<String, i32>::new();
    for line in skills.iter().flat_map(|skill| skill.body.lines().chain([skill.description.as_str()])) {
        for run in line.split_whitespace().collect::<Vec<_>>().windows(3) {
            let word = run[1].trim_end_matches([',', '.']);
            if is_lower(run[0])
                && run[2].starts_with(char::is_lowercase)
                && word.chars().all(char::is_alphanumeric)
                && rarity(word) < 1.0
            {
                for stem in stems(word).into_iter().filter(|stem| stem.is_ascii()) {
                    *lead_of_capitals.entry(stem).or_default() +=
                        if word.starts_with(char::is_uppercase) { 2 } else { -1 };
                }
            }
        }
    }
    let names = lead_of_capitals.iter().filter(|(_, lead)| **lead >= 0).map(|(stem, _)| stem.as_str());
    format!(
        "# Stems that often have a capital inside a sentence.\n{ORIGIN}{}",
        row("names", &names.collect::<Vec<_>>())
    )
}

fn row(label: &str, stems: &[&str]) -> String {
    let (mut row, mut line) = (String::new(), format!("{label}:"));
    for stem in stems {
        if line.len() + stem.len() >= LINE_WIDTH {
            row += &std::mem::replace(&mut line, "\n ".to_owned());
        }
        line = line + " " + stem;
    }
    row + &line + ";\n"
}
