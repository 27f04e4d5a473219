//! How a set of sibling skills fits the space that an agent gives its listing.

use super::{Listing, Target};

#[derive(Debug, PartialEq, Eq)]
pub struct ListingFit {
    /// The size of the listing with every description whole. Claude Code counts columns, and Codex bytes.
    pub total: usize,
    pub budget: usize,
    /// What becomes of each skill, in the order given.
    pub skills: Vec<Fit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Whole,
    /// The description is cut to this many characters.
    CutTo(usize),
    NameOnly,
    Omitted,
}

impl Target {
    /// `None` for a target that lists everything.
    pub fn fit_listing(self, listings: &[&Listing]) -> Option<ListingFit> {
        let budget = self.profile().listing_budget?;
        let mut order: Vec<usize> = (0..listings.len()).collect();
        order.sort_by_cached_key(|&index| listings[index].name.to_lowercase());
        let sorted: Vec<&Listing> = order.iter().map(|&index| listings[index]).collect();
        let (total, fits) = match self {
            Self::ClaudeCode => drop_descriptions(&sorted, budget),
            Self::Codex => share_evenly(&sorted, budget),
            _ => stop_when_full(&sorted, budget),
        };
        let mut skills = vec![Fit::Whole; listings.len()];
        for (index, fit) in order.into_iter().zip(fits) {
            skills[index] = fit;
        }
        Some(ListingFit { total, budget, skills })
    }
}

/// Claude Code lists every name, then each description that still fits.
fn drop_descriptions(listings: &[&Listing], budget: usize) -> (usize, Vec<Fit>) {
    let names: usize = listings.iter().map(|listing| "- \n".len() + width(&listing.name)).sum();
    let costs = listings.iter().map(|listing| ": ".len() + width(&listing.description));
    let mut left = budget.saturating_sub(names);
    let fits = costs.clone().map(|cost| if spend(&mut left, cost) { Fit::Whole } else { Fit::NameOnly }).collect();
    (names + costs.sum::<usize>(), fits)
}

/// Codex lists names and paths while they fit, and cuts the longest descriptions to one length.
fn share_evenly(listings: &[&Listing], budget: usize) -> (usize, Vec<Fit>) {
    // The path holds the name again, after a root whose length is not known here.
    const FRAME: usize = "- :  (file: r0//SKILL.md)\n".len();
    let lines = listings.iter().map(|listing| FRAME + 2 * listing.name.len());
    let fixed: usize = lines.clone().sum();
    let total = fixed + listings.iter().map(|listing| listing.description.len()).sum::<usize>();
    let Some(space) = budget.checked_sub(fixed) else {
        let mut left = budget;
        return (total, lines.map(|line| if spend(&mut left, line) { Fit::NameOnly } else { Fit::Omitted }).collect());
    };
    // Entry `n` is the bytes that all descriptions need for their character `n`.
    let mut columns = Vec::new();
    for listing in listings {
        columns.resize(columns.len().max(listing.description.chars().count()), 0);
        columns.iter_mut().zip(listing.description.chars()).for_each(|(bytes, next)| *bytes += next.len_utf8());
    }
    let mut left = space;
    let length = columns.into_iter().take_while(|&bytes| spend(&mut left, bytes)).count();
    let fit = |listing: &&Listing| match length {
        _ if listing.description.chars().count() <= length => Fit::Whole,
        0 => Fit::NameOnly,
        _ => Fit::CutTo(length),
    };
    (total, listings.iter().map(fit).collect())
}

/// Claude Code 2.0 leaves out every skill from the first that does not fit.
fn stop_when_full(listings: &[&Listing], budget: usize) -> (usize, Vec<Fit>) {
    const FRAME: usize =
        "<skill>\n<name>\n\n</name>\n<description>\n (project)\n</description>\n<location>\nmanaged\n</location>\n</skill>\n".len();
    let mut total = 0;
    let fits = listings.iter().map(|listing| {
        total += FRAME + utf16_length(&listing.name) + utf16_length(&listing.description);
        if total <= budget { Fit::Whole } else { Fit::Omitted }
    });
    let fits = fits.collect();
    (total, fits)
}

fn spend(left: &mut usize, cost: usize) -> bool {
    left.checked_sub(cost).map(|rest| *left = rest).is_some()
}

/// Terminal columns, roughly: East Asian characters and emoji count double.
fn width(text: &str) -> usize {
    text.chars().map(|character| if character >= '\u{2e80}' { 2 } else { 1 }).sum()
}

fn utf16_length(text: &str) -> usize {
    text.encode_utf16().count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(target: Target, skills: &[(&str, String)]) -> Option<ListingFit> {
        let listing = |(name, description): &(&str, String)| Listing {
            name: (*name).to_owned(),
            description: description.clone(),
            loss: None,
            notes: Vec::new(),
        };
        let listings: Vec<Listing> = skills.iter().map(listing).collect();
        target.fit_listing(&listings.iter().collect::<Vec<_>>())
    }

    fn count(target: Target, skills: usize, length: usize, wanted: Fit) -> usize {
        let fits = fit(target, &vec![("s000", "x".repeat(length)); skills]).unwrap().skills;
        fits.into_iter().filter(|&fit| fit == wanted).count()
    }

    #[test]
    fn claude_code_drops_a_description_one_character_past_the_measured_edge() {
        let pair = |length| fit(Target::ClaudeCode, &[("bb", "y".repeat(length)), ("aa", "x".repeat(500))]).unwrap();
        assert_eq!(pair(1172), ListingFit { total: 1686, budget: 1686, skills: vec![Fit::Whole, Fit::Whole] });
        assert_eq!(pair(1173).skills, [Fit::NameOnly, Fit::Whole]);
    }

    #[test]
    fn claude_code_counts_wide_characters_double_and_lets_a_later_short_description_in() {
        let skills = [("B", "技".repeat(700)), ("a", "技".repeat(700)), ("c", "Short.".to_owned())];
        assert_eq!(fit(Target::ClaudeCode, &skills).unwrap().skills, [Fit::NameOnly, Fit::Whole, Fit::Whole]);
    }

    #[test]
    fn codex_cuts_long_descriptions_to_one_length_and_then_omits_skills() {
        assert_eq!(count(Target::Codex, 50, 300, Fit::Whole), 50);
        assert_eq!(count(Target::Codex, 30, 1000, Fit::CutTo(632)), 30);
        assert_eq!(count(Target::Codex, 800, 50, Fit::Omitted), 212);
    }

    #[test]
    fn claude_code_20_omits_the_skills_past_its_budget() {
        assert_eq!(count(Target::ClaudeCode20, 60, 300, Fit::Whole), 36);
    }

    #[test]
    fn gemini_and_opencode_have_no_budget() {
        assert_eq!(fit(Target::Gemini, &[]), None);
        assert_eq!(fit(Target::Opencode, &[]), None);
    }
}
