//! The offline eval: a guess from words alone, with no model and no I/O.

use super::listing::listing_of;
use super::{Counts, NotListed};
use crate::agents::Listing;
use crate::evals::set::Query;
use crate::skill::Skill;
use crate::syntax::secrets;
use crate::vocabulary::{self, Topic};

#[derive(Clone, Debug, PartialEq)]
pub struct Estimation {
    /// The name and description as Claude Code shows them to the model.
    pub listing: Listing,
    pub sibling_count: usize,
    pub queries: Vec<QueryEstimate>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct QueryEstimate {
    pub query: Query,
    /// From 0 to 1.
    pub score: f64,
    pub is_triggered: bool,
    pub words_for: Vec<String>,
    pub words_against: Vec<String>,
    /// The name of the sibling that would likely fire instead.
    pub winning_sibling: Option<String>,
}

/// The skill competes with those of its siblings that Claude Code would list.
pub fn estimate(skill: &Skill, queries: &[Query]) -> Result<Estimation, NotListed> {
    let listing = listing_of(skill)?;
    let own = Topic::new(&listing.name, &listing.description);
    let listed = skill.surroundings.library.listed_topics();
    let (siblings, rivals): (Vec<_>, Vec<_>) =
        listed.filter(|(member, _)| member.location.path.as_os_str() != skill.location().path.as_os_str()).unzip();
    let queries = queries.iter().map(|query| {
        // The deciding words are shown, so no part of a secret may be one.
        let estimate = vocabulary::estimate(&secrets::masked(&query.text), &own, &rivals);
        QueryEstimate {
            query: query.clone(),
            score: estimate.score,
            is_triggered: estimate.triggered,
            words_for: estimate.words_for,
            words_against: estimate.words_against,
            winning_sibling: estimate.winning_sibling.map(|index| siblings[index].name.clone()),
        }
    });
    Ok(Estimation { queries: queries.collect(), sibling_count: siblings.len(), listing })
}

impl Estimation {
    pub fn counts(&self) -> Counts {
        Counts::of(self.queries.iter().map(QueryEstimate::passes).filter(Option::is_some))
    }
}

impl QueryEstimate {
    pub fn passes(&self) -> Option<bool> {
        Some(self.is_triggered == self.query.should_trigger?)
    }
}
