//! The arithmetic of the letter-grade rubric.

use std::fmt;

use crate::rules::{Category, Cost, points};
use crate::skill::Grade;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    /// In the order of [`Category::ALL`].
    categories: [u32; 7],
}

impl Score {
    pub fn new<'a>(costs: impl IntoIterator<Item = &'a Cost>, ships_eval_set: bool) -> Self {
        Self { categories: points::category_scores(costs, ships_eval_set) }
    }

    pub fn of(self, category: Category) -> u32 {
        self.categories[category as usize]
    }

    /// The weighted sum before rounding, in hundredths of a point.
    pub fn exact(self) -> u32 {
        points::weighted_sum(self.categories)
    }

    pub fn total(self) -> u32 {
        (self.exact() + 50) / 100
    }

    /// A category's share of the total, to one decimal.
    pub fn weighted(self, category: Category) -> String {
        let tenths = (self.of(category) * category.weight() + 5) / 10;
        format!("{}.{}", tenths / 10, tenths % 10)
    }

    pub fn grade(self) -> Grade {
        match self.total() {
            90.. => Grade::A,
            80.. => Grade::B,
            70.. => Grade::C,
            60.. => Grade::D,
            _ => Grade::F,
        }
    }
}

/// "B (84)".
impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} ({})", self.grade(), self.total())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scoring::Analysis;
    use crate::testing::fixture;

    #[test]
    fn upstreams_sample_report_adds_up() {
        let score = Score { categories: [95, 100, 100, 90, 85, 80, 65] };
        assert_eq!(
            Category::ALL.map(|category| score.weighted(category)),
            ["23.8", "20.0", "15.0", "13.5", "8.5", "8.0", "3.3"]
        );
        assert_eq!(score.to_string(), "A (92)");
    }

    fn score(example: &str, category: Category) -> u32 {
        Analysis::new(fixture(example)).score().unwrap().of(category)
    }

    #[test]
    fn each_cap_deduction_and_bonus_has_the_rubrics_value() {
        use Category::*;
        const TRIGGERS: &str = "the user asks to scale a recipe, convert cups to grams, or halve a batch.";
        let described = |start: &str| format!("description: {start} {TRIGGERS}");
        let evals = "\n==> evals/triggers.json <==\n[{\"query\": \"in grams\", \"should_trigger\": true}]";
        let titled = |body: &str| format!("# Recipe units\n\n## Example\n\n{body}");
        for (example, category, expected) in [
            (described("I convert recipes. Use this skill whenever"), Description, 40),
            (described("Converts recipes. Use when"), Description, 70),
            (described("Converts recipes. Use when") + evals, Description, 70),
            ("description: Converts recipe quantities.".to_owned(), Description, 60),
            (format!("description: Converts recipe quantities.{evals}"), Description, 65),
            (
                format!("description: Converts recipe quantities.{}", evals.replace("in grams", "[TODO: a request]")),
                Description,
                60,
            ),
            (evals.trim_start().to_owned(), Description, 100),
            ("description: Helps with stuff.".to_owned(), Description, 40),
            ("description: \"[TODO: say what it does]\"".to_owned(), Description, 0),
            (described("Converts recipes: fast. Use this skill whenever"), Frontmatter, 0),
            (described("Converts recipes: fast. Use this skill whenever"), Description, 100),
            (described("\"Converts recipes. Use this skill whenever"), Description, 0),
            ("version: 1\nauthor: me\ncuisine: baking".to_owned(), Frontmatter, 70),
            (titled("✅ `a`\n\n❌ `b`"), Examples, 100),
            (titled("Bad: `b`\n\nGood: `a`"), Examples, 70),
            (titled("<Good>\n`250 g flour`\n</Good>\n\n<Bad>\n`0.25 kg flour`\n</Bad>"), Examples, 75),
            (titled("`250 g`"), Examples, 50),
            (titled("A baker converts a large recipe."), Examples, 40),
            ("JSON is a text format.\n\n".repeat(9), Conciseness, 40),
            ("ALWAYS sift and NEVER pack.\n\n".repeat(2), AntiPatterns, 60),
            ("# Recipe units\n\nDo the task.".to_owned(), Conciseness, 0),
        ] {
            assert_eq!(score(&example, category), expected, "{category:?} of:\n{example}");
        }
    }

    #[test]
    fn a_longer_body_never_scores_higher() {
        let of_lines = |count: usize| format!("# Ovens\n{}", "- Gas ovens run hot.\n".repeat(count - 2));
        let scores = [300, 301, 350, 351, 450, 451, 500, 501].map(|count| score(&of_lines(count), Category::Length));
        assert_eq!(scores, [100, 80, 80, 60, 40, 20, 20, 0]);
        assert_eq!(score(&(of_lines(501) + "==> references/a.md <==\n"), Category::Length), 20);
    }
}
