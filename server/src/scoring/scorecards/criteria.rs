//! The ten criteria, and the verdict that they give together with the gate.

use serde::Serialize;

use super::Class::{Deterministic, Proxy};
use super::signals::Topic;
use super::tally::{Tally, first};
use super::{Class, Definition, Evidence, Item, Outcome, Scale, Signals, gate, rounded};
use crate::skill::BundledFile;
use crate::syntax::prose;

static CRITERIA: [Definition; 10] = [
    criterion(
        ("criteria.foundation", "Foundation", Proxy),
        "Do the rules have reasons? 10: each has one, and trade-offs are given. 7: two or three bare rules in 200 \
         lines. 4: many bare rules. 1: no reasons.",
        "Give each must, never and always its reason",
        foundation,
    ),
    criterion(
        ("criteria.truthfulness", "Truthfulness", Proxy),
        "Can its claims be trusted? 10: figures are checkable or flagged as estimates. 7: one or two loose claims. \
         4: several unsourced statistics. 1: invented data or abilities.",
        "Source each figure, or call it an estimate",
        truthfulness,
    ),
    criterion(
        ("criteria.quality", "Quality", Deterministic),
        "Is it well made? 10: orderly headings, uniform format, working links, no typos. 7: one dead link or mixed \
         style. 4: several dead links or stray sections. 1: broken structure.",
        "Mend the dead references and the broken Markdown",
        quality,
    ),
    criterion(
        ("criteria.density", "Density", Proxy),
        "Does every sentence earn its place? 10: none can go, and nothing repeats across files. 7: slight repetition. \
         4: much filler. 1: it could be halved.",
        "Cut the filler, and say each thing once",
        density,
    ),
    criterion(
        ("criteria.simplicity", "Simplicity", Proxy),
        "Is it as simple as it can be? 10: fewest words, one topic a section. 7: a few things over-explained. 4: rival \
         frameworks for one idea. 1: buried in jargon.",
        "Split the long sentences and paragraphs, and flatten deep lists",
        simplicity,
    ),
    criterion(
        ("criteria.clarity", "Clarity", Proxy),
        "Can it be read only one way? 10: yes, and terms are defined. 7: a few double readings. 4: several, and \
         undefined terms. 1: instructions conflict.",
        "Name the thing meant, and say what counts as relevant or needed",
        clarity,
    ),
    criterion(
        ("criteria.precision", "Precision", Proxy),
        "Can its demands be tested? 10: numeric limits, named outputs, testable criteria. 7: a few unbounded words. \
         4: vague all through. 1: nothing measurable.",
        "Give limits as numbers, in place of words such as “some” and “appropriate”",
        precision,
    ),
    criterion(
        ("criteria.depth", "Depth", Proxy),
        "Does it go beyond the success path? 10: five or more handled edge cases, a recovery table, trade-offs and \
         anti-patterns. 7: three or more edge cases and some recovery. 4: cases named, not handled. 1: success path only.",
        "Say what to do in each edge case and after each likely failure",
        depth,
    ),
    criterion(
        ("criteria.coherence", "Coherence", Proxy),
        "Do the files agree? 10: one term a concept, and links resolve. 7: one or two variant terms. 4: many variants \
         and some conflicts. 1: the files disagree.",
        "Link every bundled file, mend the links between them, and keep to one term for each thing",
        coherence,
    ),
    criterion(
        ("criteria.value", "Value", Proxy),
        "Does every section change what an agent does? 10: yes. 7: one or two optional sections. 4: several inert \
         sections. 1: mostly boilerplate.",
        "Fill in or remove the empty, placeholder and duplicate sections",
        value,
    ),
];

const fn criterion(
    (id, title, class): (&'static str, &'static str, Class),
    question: &'static str,
    fix: &'static str,
    measure: fn(&Signals) -> Outcome,
) -> Definition {
    Definition { id, title, group: "Criteria", class, scale: Scale::OneToTen, weight: 1, question, fix, measure }
}

/// The ten criteria, then the 13 checkpoints.
pub fn items(signals: &Signals) -> Vec<Item> {
    CRITERIA.iter().chain(&gate::CHECKPOINTS).map(|definition| Item::new(definition, signals)).collect()
}

#[derive(Clone, Debug, Serialize)]
pub struct Total {
    /// Of the measured criteria, to two decimals.
    pub average: Option<f64>,
    pub gates_passed: usize,
    pub gates_failed: usize,
    pub verdict: Verdict,
    pub reason: String,
    /// Whether an unmeasured item could still change the verdict.
    pub provisional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Certified,
    Conditional,
    Blocked,
}

impl Total {
    pub fn of(items: &[Item]) -> Self {
        let scores: Vec<_> = items.iter().filter(|item| !item.is_check()).filter_map(Item::score).collect();
        let gates = |score| items.iter().filter(|item| item.is_check() && item.score() == Some(score)).count();
        let (gates_passed, gates_failed) = (gates(1), gates(0));
        let average = (!scores.is_empty()).then(|| f64::from(scores.iter().sum::<u32>()) / scores.len() as f64);
        let under = |least| scores.iter().filter(|score| **score < least).count();
        let is_high = average.is_some_and(|average| average >= 8.0);
        let is_open = items.iter().any(Item::is_unmeasured);
        let is_barred = under(6) > 0 || gates_failed >= 3;
        let (verdict, reason) = match () {
            () if is_barred => (Verdict::Blocked, bars(items, gates_failed)),
            () if under(7) == 0 && is_high && gates_failed == 0 && !is_open => (
                Verdict::Certified,
                "every criterion is 7 or more, the average is 8 or more and no checkpoint fails".into(),
            ),
            () if under(7) == 0 => (
                Verdict::Conditional,
                "every measured criterion is 7 or more, but certifying takes an average of 8 and every checkpoint"
                    .into(),
            ),
            () if is_high && under(7) <= 2 => {
                (Verdict::Conditional, "the average is 8 or more, with at most two criteria at 6".into())
            }
            () => (Verdict::Blocked, "a criterion at 6 needs an average of 8, and at most two may be at 6".into()),
        };
        let average = average.map(|average| rounded(average, 2));
        Self { average, gates_passed, gates_failed, verdict, reason, provisional: is_open && !is_barred }
    }
}

fn bars(items: &[Item], gates_failed: usize) -> String {
    let low = items.iter().filter(|item| !item.is_check() && item.score().is_some_and(|score| score < 6));
    let low = low.map(|item| format!("{} is under 6", item.definition.title));
    prose::listed(low.chain((gates_failed >= 3).then(|| format!("{gates_failed} checkpoints fail"))), "and")
}

/// The share of rules with a reason, drawn towards 7 so that one rule does not decide it. Reasons are often given
/// without a word that marks them, so two in three earn full marks.
fn foundation(signals: &Signals) -> Outcome {
    let wording = signals.wording();
    let (reasoned, bare) = (wording.reasoned_rules.len() as f64, wording.bare_rules.len() as f64);
    let share = (1.5 * reasoned + 4.0) / (reasoned + bare + 6.0);
    let tally = Tally::new(signals, (1.0 + 9.0 * share).round() as usize)
        .note(match reasoned + bare {
            0.0 => "it states no rule, which scores 7".to_owned(),
            count => format!("rules with a reason: {reasoned} of {count}"),
        })
        .show(&wording.bare_rules)
        .show(&wording.reasoned_rules);
    signals.if_written(signals.in_english(tally.out_of_ten()))
}

pub(super) fn truthfulness(signals: &Signals) -> Outcome {
    let claims = &signals.wording().unsourced_claims;
    let points = match signals.rate(claims.len()).ceil() as usize {
        0..=2 => 3,
        3..=5 => 6,
        _ => 8,
    };
    signals.in_english(
        Tally::new(signals, 10).deduct(points, claims).or_clean("no unsourced figure or boast").out_of_ten(),
    )
}

fn quality(signals: &Signals) -> Outcome {
    let layout = signals.layout();
    Tally::new(signals, 10)
        .deduct_each(3, &signals.files().dead_references)
        .deduct(3, &signals.findings(&["invalid-yaml", "malformed-fence", "missing-frontmatter"]))
        .deduct(layout.skipped_levels.len().min(2), &layout.skipped_levels)
        .deduct(layout.broken_blocks.len().min(3), &layout.broken_blocks)
        .or_clean("no dead reference, skipped heading level, ragged table or unclosed fence")
        .out_of_ten()
}

pub(super) fn density(signals: &Signals) -> Outcome {
    let across = &signals.repeats_across_files;
    let tally = Tally::new(signals, 10)
        .deduct_each(1, &signals.wording().filler)
        .deduct_by_rate(1.0, &signals.repeats)
        .deduct((signals.rate(across.len()).round() as usize).min(3), across)
        .or_clean(if signals.is_english { "no filler phrase or repeated passage" } else { "no repeated passage" });
    signals.if_written(tally.out_of_ten())
}

fn simplicity(signals: &Signals) -> Outcome {
    let tally = Tally::new(signals, 10)
        .deduct_by_rate(1.5, &[&signals.wording().overlong[..], &signals.layout().deep_lists].concat())
        .or_clean("no sentence over 40 words, paragraph over 120 or list four deep");
    signals.if_written(tally.out_of_ten())
}

fn clarity(signals: &Signals) -> Outcome {
    let tally = Tally::new(signals, 10)
        .deduct_by_rate(1.0, &signals.wording().unclear)
        .or_clean("no bare pronoun, and no word such as relevant without a criterion");
    signals.if_written(signals.in_english(tally.out_of_ten()))
}

fn precision(signals: &Signals) -> Outcome {
    let (skill, wording) = (signals.skill, signals.wording());
    let has_nothing_exact = wording.quantities.is_empty()
        && skill.markdown().code_spans.is_empty()
        && signals.layout().code_blocks.is_empty();
    let tally = Tally::new(signals, 10)
        .deduct_by_rate(1.0, &wording.unbounded)
        .expect(2, first(&wording.quantities), "no number with a unit or bound")
        .deduct_if(has_nothing_exact, 4, "no literal name, command or value either");
    signals.if_written(signals.in_english(tally.out_of_ten()))
}

pub(super) fn depth(signals: &Signals) -> Outcome {
    let actions = signals.actions();
    let anti_patterns = [signals.headings(Topic::Prohibitions), actions.prohibitions.clone()].concat();
    // One name for each part, so that a comparison does not take one form of it replacing another for a loss.
    let some = |count, note: &str, found: &[Evidence]| {
        found.iter().take(count).map(|one| Evidence { note: note.to_owned(), ..one.clone() }).collect::<Vec<_>>()
    };
    let recovery = some(2, "failure with its recovery", &actions.failure_branches);
    let tally = Tally::new(signals, 1)
        .earn(actions.edge_cases.len().min(5), &actions.edge_cases, "no handled edge case")
        .deduct_if((1..5).contains(&actions.edge_cases.len()), 0, "under five handled edge cases")
        .earn(recovery.len(), &recovery, "no failure with its recovery")
        .earn(1, &some(1, "trade-off", &actions.trade_offs), "no trade-off")
        .earn(1, &some(1, "anti-pattern", &anti_patterns), "no anti-pattern");
    signals.in_english(tally.out_of_ten())
}

fn coherence(signals: &Signals) -> Outcome {
    if signals.skill.bundle().files().iter().all(BundledFile::is_housekeeping) {
        return Outcome::NotApplicable("the skill is one file");
    }
    let files = signals.files();
    Tally::new(signals, 10)
        .deduct_each(2, &files.dead_references)
        .deduct((2 * files.dead_links_beyond.len()).min(4), &files.dead_links_beyond)
        .deduct(files.orphans.len().min(4), &files.orphans)
        .deduct_each(1, &signals.findings(&["mixed-terms"]))
        .or_clean(&format!("no dead link or orphan among {}", signals.bundled_count()))
        .out_of_ten()
}

fn value(signals: &Signals) -> Outcome {
    let tally = Tally::new(signals, 10)
        .deduct_each(2, &signals.layout().inert_sections)
        .deduct(1, &signals.findings(&["explained-basics"]))
        .or_clean("no empty, placeholder or duplicate section");
    signals.if_written(tally.out_of_ten())
}
