//! What costs add up to. The grade and the ranking of rewrites both rest on it.

use super::engine::{Category, Cost, Effect};

const EVAL_SET_BONUS: u32 = 5;
const CONCISENESS_FLOOR: u32 = 40;

/// In the order of [`Category::ALL`]: 100, plus the bonus, less the deductions, clamped, and then held to the lowest cap.
pub fn category_scores<'a>(costs: impl IntoIterator<Item = &'a Cost>, ships_eval_set: bool) -> [u32; 7] {
    let (mut deductions, mut caps) = ([0_u32; 7], [100; 7]);
    for Cost { category, effect } in costs {
        let index = *category as usize;
        match *effect {
            Effect::Deduct(points) => deductions[index] = deductions[index].saturating_add(points),
            Effect::Cap(score) => caps[index] = caps[index].min(score),
        }
    }
    let score = |category: Category| {
        let bonus = if category == Category::Description && ships_eval_set { EVAL_SET_BONUS } else { 0 };
        let floor = if category == Category::Conciseness { CONCISENESS_FLOOR } else { 0 };
        (100 + bonus).saturating_sub(deductions[category as usize]).max(floor).min(caps[category as usize])
    };
    Category::ALL.map(score)
}

/// The total before rounding, in hundredths of a point.
pub fn weighted_sum(category_scores: [u32; 7]) -> u32 {
    Category::ALL.iter().zip(category_scores).map(|(category, score)| score * category.weight()).sum()
}
