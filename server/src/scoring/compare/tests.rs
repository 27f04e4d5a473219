use proptest::prelude::*;

use super::assessment::Movement;
use super::*;
use crate::scoring::Analysis;
use crate::testing::{fixture, seeded};

const EDGE_CASES: &str = "Rye is heavy.\n\n## Edge cases\n\n- If the scale fails, use a measuring cup.\n\
    - Half an egg: whisk one and weigh half.\n- Gas marks: look up the Celsius value.\n";

fn state(example: &str) -> State {
    let skill = fixture(example);
    let bundle = skill.bundle();
    let bundled = bundle.files().iter().map(|file| (file.path.clone(), bundle.text(file).unwrap()));
    let files = bundled
        .chain([("SKILL.md".to_owned(), skill.text())])
        .map(|(path, text)| (path, text.as_bytes().into()))
        .collect();
    State { label: String::new(), files, analysis: Analysis::new(skill), has_unknown_evals: false, is_revision: false }
}

fn compared<T>(a: &str, b: &str, look: impl FnOnce(&Comparison) -> T) -> T {
    look(&Comparison::new(&state(a), &state(b)))
}

fn net(a: &str, b: &str) -> String {
    compared(a, b, |comparison| comparison.assessment.unwrap().to_string())
}

fn row<'a>(comparison: &'a Comparison, id: &str) -> &'a Row {
    comparison.rows.iter().find(|row| row.a.definition.id == id).unwrap()
}

#[test]
fn the_specifications_test_vectors() {
    let vectors: [(&[i32], i32, &str); 9] = [
        (&[3, 3, -1], 0, "IMPROVED"),
        (&[1, 1, 1, 1, 1, 1, 1, -1], 0, "IMPROVED"),
        (&[2, 2, 2, 2, 2], -1, "REGRESSED"),
        (&[-2, -2, 3, 3, 3], 0, "REGRESSED"),
        (&[2, 2, 2, 2, -2], 0, "LATERAL"),
        (&[1, -1], 0, "LATERAL"),
        (&[], 1, "IMPROVED (minor)"),
        (&[-1], 0, "REGRESSED (minor)"),
        (&[], 0, "LATERAL"),
    ];
    for (deltas, checkpoint, label) in vectors {
        let criteria = (0..10).map(|index| Movement::Criterion(deltas.get(index).copied().unwrap_or(0)));
        let movements: Vec<_> = criteria.chain([Movement::Checkpoint(checkpoint)]).collect();
        assert_eq!(Assessment::of(&movements).to_string(), label, "{deltas:?} {checkpoint}");
    }
}

#[test]
fn depth_and_clarity_for_density_is_an_improvement_with_one_trade_off() {
    let vague = "Add the relevant spice. Pick a suitable tin. Stir as necessary.";
    let exact = "In other words, add cumin. If the scale fails, use a cup. If the oven breaks, use a pan. If yeast fails, use soda.";
    compared(vague, exact, |comparison| {
        assert_eq!(comparison.assessment.unwrap().to_string(), "IMPROVED");
        let [trade_off] = &comparison.trade_offs[..] else { panic!("one trade-off") };
        assert_eq!((trade_off.verdict, &*trade_off.cause.section), ("acceptable", "Notes"));
        let [regression] = &comparison.regressions[..] else { panic!("one regression") };
        assert_eq!(
            (regression.item.title, regression.severity, regression.is_trade_off),
            ("Density", Severity::Minor, true)
        );
    });
}

#[test]
fn a_loss_in_another_section_is_no_trade_off() {
    let after = format!("In other words, weigh it. {EDGE_CASES}");
    compared("Rye is heavy.", &after, |comparison| {
        assert!(comparison.trade_offs.is_empty() && comparison.regressions.len() == 1)
    });
}

#[test]
fn real_edits_get_their_labels() {
    assert_eq!(net("", ""), "IDENTICAL");
    assert_eq!(net("Rye is heavy.", "Spelt is light."), "LATERAL");
    assert_eq!(net("Rye is heavy.", EDGE_CASES), "IMPROVED (minor)");
    assert_eq!(net(EDGE_CASES, "Rye is heavy."), "REGRESSED");
    assert_eq!(net("In other words, rye is heavy.", "Rye is heavy."), "IMPROVED (minor)");
    assert_eq!(net("Rye is heavy.", "Rye is heavy. Add some salt."), "REGRESSED (minor)");
    assert_eq!(net("Rye is heavy.", "Rye is heavy.\n==> LICENSE <==\nMIT"), "LATERAL");
    assert_eq!(net("Rye is heavy.", "Rye is heavy.\n…\nOats too."), "LATERAL");
    assert_eq!(net("", "# Other\n\nWeigh rye.\n\nSift oats.\n\nBake bread."), "TRANSFORMED");
}

#[test]
fn one_file_becoming_several_has_no_deltas_but_can_break_a_checkpoint() {
    compared("", "Read a.md before [frying](gone.md).\n==> a.md <==\nOil.", |comparison| {
        assert_eq!(comparison.label(), Some(Label::Transformed));
        assert!(comparison.criteria().all(|row| row.delta.is_none()) && comparison.has_regressed());
        let coherence = row(comparison, "criteria.coherence");
        assert!(coherence.a.score().is_none() && coherence.b.score().is_some());
    });
}

#[test]
fn a_deleted_file_is_named_as_the_cause_of_its_dead_link() {
    let body = "Read [a](a.md) or [b](b.md) before frying.\n==> a.md <==\nOil.\n";
    compared(&format!("{body}==> b.md <==\nLard."), &format!("{body}\nMuch\nmore\noil."), |comparison| {
        let worst = &comparison.regressions[0];
        assert_eq!((worst.item.id, &*comparison.hunks[worst.cause.hunk].file), ("gate.references-exist", "b.md"));
    });
}

#[test]
fn a_gain_from_cutting_examples_or_copying_text_is_inflated() {
    let with_example = "Rye is heavy.\n\n## Another example\n\nYou can add some salt to many loaves.";
    compared(with_example, "Rye is heavy.", |comparison| {
        assert!(row(comparison, "gate.imperative").inflation.is_some());
        assert_eq!((comparison.label(), &*comparison.removed[0].quote), (Some(Label::Lateral), "Another example"));
    });
    let list = "- Rye is heavy.\n- Oats are flaky.\n- Spelt is light.";
    compared(list, &format!("{list}\n\n## Limits\n\n{list}"), |comparison| {
        assert_eq!(row(comparison, "gate.limits").inflation, Some("the added text is a copy of text already there"));
        assert_eq!(comparison.label(), Some(Label::Regressed));
    });
}

#[test]
fn cutting_a_section_in_another_language_is_no_improvement() {
    let body = "# Recetas\n\nConvierte las cantidades de la receta y redondea el resultado para que sea fácil de medir.\n\n\
        Pesa la harina con una báscula y anota el peso en la lista de los ingredientes.";
    let long: String = (0..20).map(|row| format!("con la taza {row} ")).collect();
    compared(&format!("{body}\n\n## Ejemplos\n\nMide {long}."), body, |comparison| {
        assert!(row(comparison, "criteria.simplicity").has_risen() && comparison.label() == Some(Label::Lateral));
    });
}

#[test]
fn text_moved_to_a_reference_is_not_lost() {
    let pointer = "Read a.md when stuck.";
    let (before, after) =
        (format!("{pointer} {EDGE_CASES}==> a.md <==\nOil."), format!("{pointer}\n==> a.md <==\nOil. {EDGE_CASES}"));
    compared(&before, &after, |comparison| assert!(comparison.removed.is_empty() && comparison.regressions.is_empty()));
}

#[test]
fn diluting_the_same_faults_moves_no_score() {
    let faults = "Add some salt. Bake many loaves. Use several tins. Wait a reasonable time.";
    let padding: String = (0..400).map(|row| format!("\n\nOven {row} runs hot.")).collect();
    compared(faults, &format!("{faults}{padding}"), |comparison| {
        let precision = row(comparison, "criteria.precision");
        assert!(precision.delta == Some(0) && precision.own_score > precision.b.score());
    });
}

#[test]
fn changed_trigger_words_are_breaking_and_reworded_ones_are_not() {
    let before = "description: Converts cups to grams. Use when baking.";
    compared(before, "description: Converts cups to ounces. Use when baking.", |comparison| {
        let change = comparison.triggers.as_ref().unwrap();
        assert_eq!((change.removed.join(" "), change.added.join(" ")), ("grams".into(), "ounces".into()));
        assert!(comparison.is_description_only && comparison.recommendation().contains("skill-lsp eval"));
    });
    compared(before, "description: Use this when baking, to convert a cup to grams.", |comparison| {
        assert_eq!(comparison.triggers, None)
    });
}

#[test]
fn different_skills_get_no_label() {
    compared(EDGE_CASES, "name: oven-times", |comparison| {
        assert!(comparison.assessment.is_none() && comparison.regressions.is_empty())
    });
}

proptest! {
    #![proptest_config(seeded(200))]
    #[test]
    fn every_moved_score_has_a_cause(
        texts in prop::array::uniform2("((If the scale fails, use cups\\.|Never fry\\.|In other words, rye\\.|## Edge cases|## Examples|- some oats|\\[a\\](\\(a.md\\))|```|é请)(\n|\n\n| )){0,12}"),
    ) {
        compared(&format!("Rye.\n\n{}", texts[0]), &format!("Rye.\n\n{}", texts[1]), |comparison| {
            for row in comparison.rows.iter().filter(|row| row.has_risen() || row.has_fallen()) {
                assert!(!row.causes.is_empty() && row.causes.iter().all(|cause| cause.hunk < comparison.hunks.len()));
            }
            assert!(!crate::report::compare::page(comparison).markdown().is_empty());
        });
    }
}
