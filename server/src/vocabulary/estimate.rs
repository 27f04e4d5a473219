//! Estimates whether a request would trigger a skill, from the words that the two share.

use super::evidence::Request;
use super::terms::{Term, rarest_first};
use super::topic::Topic;

/// How much stronger a sibling's claim must be before it takes the request away.
const LEAD_TO_WIN: f32 = 0.05;

#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// From 0 to 1. The skill is expected to fire at 0.5 and above.
    pub score: f64,
    pub triggered: bool,
    /// The request's words that the skill claims, rarest first.
    pub words_for: Vec<String>,
    /// The request's words that the skill rules out, or that only the winning sibling claims.
    pub words_against: Vec<String>,
    /// The sibling that would fire instead, by its place in `siblings`.
    pub winning_sibling: Option<usize>,
}

/// `siblings` are the other skills that the agent would list, without `skill` itself.
pub fn estimate(query: &str, skill: &Topic, siblings: &[&Topic]) -> Estimate {
    let request = Request::new(query);
    let own = request.evidence(skill);
    let rivals = siblings
        .iter()
        .enumerate()
        .filter(|(_, sibling)| request.terms.iter().any(|term| sibling.claims(term.concept)))
        .map(|(index, sibling)| (index, request.evidence(sibling)));
    let winner = rivals
        .filter(|(_, rival)| rival.log_odds() >= 0.0 && rival.claim() > own.claim() + LEAD_TO_WIN)
        .min_by(|(_, a), (_, b)| b.claim().total_cmp(&a.claim()));
    let log_odds = winner.as_ref().map_or(own.log_odds(), |(_, rival)| own.log_odds().min(own.claim() - rival.claim()));
    let winning_sibling = winner.map(|(index, _)| index);
    let is_against = |term: &&Term| {
        let is_winners = winning_sibling.is_some_and(|index| siblings[index].claims(term.concept));
        !skill.claims(term.concept) && (is_winners || skill.rules_out(term.concept))
    };
    Estimate {
        score: 1.0 / (1.0 + f64::from(-log_odds).exp()),
        triggered: log_odds >= 0.0,
        words_for: rarest_first(request.terms.iter().filter(|term| skill.claims(term.concept)), query),
        words_against: rarest_first(request.terms.iter().filter(is_against), query),
        winning_sibling,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scaler() -> Topic {
        Topic::new("recipe-scaler", "Scales a recipe and converts its quantities for more guests. Not for cocktails.")
    }

    #[test]
    fn fires_on_the_skills_own_subject() {
        let found = estimate("Can you scale this lasagne recipe for 12 guests?", &scaler(), &[]);
        assert!(found.triggered && found.score > 0.5 && found.score < 1.0, "{found:?}");
        assert_eq!(found.words_for, ["guests", "recipe", "scale"]);
        for query in ["Why does my Docker build fail?", "please help", ""] {
            assert!(!estimate(query, &scaler(), &[]).triggered, "{query}");
        }
    }

    #[test]
    fn a_short_description_fires_on_a_request_with_details() {
        let skill = Topic::new("png-resizer", "Resizes PNG images.");
        assert!(estimate("resize these screenshots to 800 pixels wide for the blog", &skill, &[]).triggered);
        for query in ["compress this video for the blog", "请帮我把这份合同翻译成德文然后发给客户", ""]
        {
            assert!(!estimate(query, &skill, &[]).triggered, "{query}");
        }
    }

    #[test]
    fn a_question_about_the_subject_counts_against() {
        let score = |query| estimate(query, &scaler(), &[]).score;
        assert!(score("explain scaling a recipe") < score("start scaling a recipe"));
        assert!(score("scale a recipe") > 0.5);
    }

    #[test]
    fn a_phrase_matches_in_the_plural() {
        let skill = Topic::new("reviewer", "Reviews pull requests.");
        assert_eq!(estimate("a pull request", &skill, &[]), estimate("a pull requests", &skill, &[]));
    }

    #[test]
    fn a_not_for_clause_counts_against() {
        let found = estimate("a cocktail recipe", &scaler(), &[]);
        assert!(!found.triggered && found.score < estimate("a lasagne recipe", &scaler(), &[]).score);
        assert_eq!(found.words_against, ["cocktail"]);
    }

    #[test]
    fn a_better_sibling_takes_the_request() {
        let query = "scale and convert this bread recipe to sourdough";
        let baker = Topic::new("sourdough", "Converts a bread recipe to sourdough.");
        assert!(estimate(query, &scaler(), &[]).triggered);
        let found = estimate(query, &scaler(), &[&Topic::new("tuner", "Tunes guitars."), &baker]);
        assert_eq!((found.triggered, found.score < 0.5, found.winning_sibling), (false, true, Some(1)));
        assert_eq!(found.words_against, ["bread", "sourdough"]);
        assert_eq!(estimate(query, &baker, &[&scaler(), &baker]).winning_sibling, None);
    }

    #[test]
    fn shows_whole_words_of_an_unspaced_script() {
        let found = estimate("確定申告を手伝って", &Topic::new("tax", "確定申告の書類を作成する。"), &[]);
        assert!(found.triggered);
        assert_eq!(found.words_for, ["確定申告"]);
    }
}
