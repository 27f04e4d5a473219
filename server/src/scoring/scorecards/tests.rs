//! Each signal with the cases where it must not fire, and each total with its thresholds.

use proptest::prelude::*;

use super::ScorecardKind::{Criteria, Darwin, Supascore};
use super::criteria::Verdict;
use super::supascore::{Publish, Tier};
use super::*;
use crate::testing::{fixture, seeded};

const KINDS: [ScorecardKind; 3] = [Darwin, Criteria, Supascore];

fn card(kind: ScorecardKind, example: &str) -> Scorecard {
    Scorecard::new(kind, &Analysis::new(fixture(example))).unwrap()
}

fn item(id: &str, example: &str) -> Item {
    KINDS.iter().find_map(|kind| card(*kind, example).item(id).cloned()).unwrap()
}

#[track_caller]
fn assert_scores(id: &str, cases: &[(&str, u32)]) {
    for (example, score) in cases {
        let item = item(id, example);
        assert_eq!(item.score(), Some(*score), "{id} on {example:?}: {:#?}", item.evidence());
    }
}

#[test]
fn phrases_count_only_in_the_authors_own_voice() {
    assert_scores(
        "criteria.density",
        &[
            ("In other words, weigh the flour. It is worth\nnoting that sugar clumps.", 8),
            ("Delete \"in other words\" and `needless to say` from the draft.", 10),
            ("```\nIn other words, weigh it.\n```", 10),
            ("❌ In other words, weigh the flour.", 10),
            ("Split a recipe that is too long to summarise.", 10),
        ],
    );
    assert_scores(
        "darwin.specificity",
        &[
            ("Consider sifting. Perhaps chill it. Add salt as needed.", 5),
            ("Ovens that we consider hot need 10 minutes less.", 9),
        ],
    );
    assert_scores(
        "gate.imperative",
        &[("You should sift.", 0), ("Then you can bake.", 0), ("If you need grams, weigh.", 1)],
    );
    assert_scores(
        "criteria.truthfulness",
        &[("Weighing is 40% faster.", 7), ("Weighing is roughly 40% faster.", 10), ("Use 70% cocoa.", 10)],
    );
}

#[test]
fn a_failure_branch_needs_a_condition_a_failure_and_an_action() {
    let table = "| Trigger | First fix | Last resort |\n|---|---|---|\n| Scale drifts | Tare it | Use cups |\n\
                 | Oven cold | Relight it | Call a fitter |\n| Yeast dead | Warm the milk | Buy more |";
    assert_scores(
        "darwin.failure-modes",
        &[
            ("If the scale fails, use a measuring cup.", 6),
            ("If the scale fails, use a cup. If the scale fails, use a cup. If the scale fails, use a cup.", 6),
            ("If the scale fails, use a cup. If the oven breaks, use a pan. If yeast fails, use soda.", 8),
            ("A failed cake is sad.", 3),
            ("If the dough rises, report an error rate.", 3),
            (table, 10),
            ("# Tone\n\nWarm, plain words suit a bakery's letters to its customers.", 6),
        ],
    );
}

#[test]
fn a_risky_action_needs_a_marked_checkpoint() {
    assert_scores(
        "darwin.checkpoints",
        &[
            ("Delete the old recipe file.", 2),
            ("```sh\ngit push origin main\n```", 2),
            ("Ask the user first, then delete the old recipe file.", 5),
            ("🛑 STOP and get a yes. Delete the old recipe file.", 10),
            ("Never delete the old recipe file.", 10),
            ("Push back on salt in sweets.", 10),
        ],
    );
}

#[test]
fn structure_faults_cost_points() {
    assert_scores(
        "criteria.quality",
        &[
            ("Read [the table](references/gone.md).", 7),
            ("#### Too deep\n\nRye is heavy.", 9),
            ("| A | B |\n|---|---|\n| 1 | 2 | 3 |", 9),
            ("| A | B |\n|---|---|\n| a \\| b | 2 |", 10),
            ("```\nunclosed", 9),
        ],
    );
    assert_scores(
        "criteria.value",
        &[("Rye.\n\n## Empty", 8), ("[TODO: write this]", 8), ("### Part\n\nRye is heavy.", 10)],
    );
    assert_scores("criteria.simplicity", &[("- a\n  - b\n    - c\n      - d", 8), ("- a\n  - b\n    - c\n- d", 10)]);
    assert_scores(
        "criteria.coherence",
        &[
            ("Read a.md.\n==> a.md <==\nSee [b](b.md).", 8),
            ("Read a.md.\n==> a.md <==\nRye.\n==> references/b.md <==\nOats.", 9),
        ],
    );
    assert!(matches!(item("criteria.coherence", "==> LICENSE <==\nMIT").outcome, Outcome::NotApplicable(_)));
}

#[test]
fn the_gate_reads_sections_and_commands() {
    let cases = "\n\n- Half an egg: whisk one and weigh half.\n- A pinch: leave the amount alone.\n- Gas marks: look up Celsius.";
    assert_scores(
        "gate.edge-cases",
        &[
            (&format!("### Edge cases{cases}"), 1),
            (&format!("Read more.md when stuck.\n==> more.md <==\n# Troubleshooting{cases}"), 1),
            (
                "### Edge cases\n\n- TODO\n- None.\n- [TODO: more]\n- See above.\n- Coming soon.\n- Not applicable.\n- [ ] TBD",
                0,
            ),
            ("### Edge cases\n\n- Half an egg: weigh it.\n- Half an egg: weigh it.\n- Half an egg: weigh it.", 0),
        ],
    );
    assert_scores(
        "gate.security",
        &[("```sh\nrm -rf ~\n```", 0), ("```sh\nrm -rf ~/cache/oven\n```", 1), ("Never run `rm -rf /`.", 1)],
    );
    assert_scores(
        "gate.load-when",
        &[("Read a.md before frying.\n==> a.md <==\nOil.", 1), ("See a.md.\n==> a.md <==\nOil.", 0)],
    );
    assert_scores(
        "gate.no-surprise",
        &[
            ("description: Reviews recipes for salt.\n\nDelete the salty recipe.", 0),
            ("description: Reviews recipes and deletes salty ones.\n\nDelete the salty recipe.", 1),
        ],
    );
    assert_scores("gate.length", &[("a\n…\n\n…\n\n…\n\n…\n\n…\nb", 0), ("a\n…\nb", 1)]);
}

#[test]
fn sources_are_distinct_and_outside_code() {
    let links = |hosts: &[&str]| hosts.iter().map(|host| format!("- <https://{host}>\n")).collect::<String>();
    let varied = links(&["arxiv.org/abs/1", "docs.oven.test", "a.test", "b.test", "c.test"]);
    for id in ["supascore.sources", "supascore.source-types", "supascore.source-spread"] {
        assert_scores(id, &[(&varied, 1), (&format!("```\n{varied}```"), 0), (&links(&["a.test"; 5]), 0)]);
    }
}

#[test]
fn length_alone_costs_nothing() {
    let body = |count: usize| {
        let paragraph = |row| {
            format!(
                "Bake loaf {row} with some rye. {}\n\n",
                (0..25).map(|at| format!("Oven {row} shelf {at} runs hot. ")).collect::<String>()
            )
        };
        (0..count).map(paragraph).collect::<String>()
    };
    for id in ["criteria.precision", "criteria.simplicity", "criteria.density"] {
        assert_eq!(item(id, &body(20)).score(), item(id, &body(80)).score(), "{id}");
    }
}

#[test]
fn carriage_returns_are_not_tokens() {
    let rows: String = (1000..2200).map(|row| format!("- Oven {row} hot\n")).collect();
    let skill = fixture(&format!("# Ovens\n\nCheck each oven before baking.\n\n{rows}"));
    for newline in ["\n", "\r\n"] {
        let analysis = Analysis::new(skill.with_text(skill.text().replace('\n', newline)).unwrap());
        let card = Scorecard::new(Supascore, &analysis).unwrap();
        assert_eq!(card.item("supascore.economy").unwrap().score(), Some(1), "{newline:?}");
    }
}

#[test]
fn another_language_is_unmeasured_rather_than_low() {
    let example = "description: Convierte las cantidades de una receta entre tazas y gramos cuando el usuario lo pide.\n\n\
        # Recetas\n\nConvierte las cantidades de la receta y redondea el resultado para que sea fácil de medir en la cocina.\n\n\
        Si la báscula falla, usa una taza y avisa al usuario de que la medida es aproximada.";
    for id in ["darwin.failure-modes", "darwin.blacklist", "criteria.depth", "gate.edge-cases", "supascore.risks"] {
        assert!(item(id, example).is_unmeasured(), "{id}");
    }
    assert_scores("darwin.frontmatter", &[(example, 10)]);
    let Totals::Criteria(total) = card(Criteria, example).totals() else { unreachable!() };
    assert!(total.provisional && total.verdict == Verdict::Conditional, "{total:?}");
}

#[test]
fn an_empty_body_gets_no_marks_for_having_no_faults() {
    for id in ["criteria.density", "criteria.clarity", "criteria.value", "darwin.architecture"] {
        assert_scores(id, &[("# Title", 1)]);
    }
}

#[test]
fn neutrality_tells_use_from_mention() {
    let warnings = |example: &str| card(Darwin, example).neutrality.unwrap().runtime_warn;
    for tied in [
        "Run this in Claude Code.",
        "Copy it to `~/.claude/skills/oven`.",
        "Type `/plugin install oven`.",
        "Rye.\n==> README.md <==\n[![Claude Code](a)](b)",
    ] {
        assert_eq!(warnings(tied), 1, "{tied}");
    }
    for free in [
        "compatibility: Claude Code\n\nRun this in Claude Code.",
        "description: Use when baking in Claude Code.",
        "### Claude Code\n\nCopy it to `~/.claude/skills/oven`.",
        "Replace \"Claude Code skill\" with other words.",
        "It runs in Claude Code, Codex and Cursor.",
    ] {
        assert_eq!(warnings(free), 0, "{free}");
    }
}

#[test]
fn a_subagent_has_its_own_variant() {
    let agent = |keys: &str, body: &str| {
        format!(
            "==> .claude/agents/taster.md <==\n---\nname: taster\ndescription: Tastes recipes. Use when asked to check salt, sugar or spice.\n{keys}---\n\nTaste each recipe and report the salt level. {body}\n"
        )
    };
    let (good, bad) =
        (agent("tools: Read\nmodel: haiku\n", "Label a tool failure as such."), agent("", "Ask the user for more."));
    assert_scores("darwin.frontmatter", &[(&good, 10), (&bad, 8)]);
    assert_scores("darwin.failure-modes", &[(&good, 6), (&bad, 1)]);
    assert_scores("darwin.checkpoints", &[(&good, 10), (&bad, 5)]);
    assert_scores("darwin.architecture", &[(&good, 10), (&bad, 8)]);
    assert!(item("darwin.self-sufficient", &good).is_unmeasured());
}

fn filled(kind: ScorecardKind, score: impl Fn(usize) -> u32) -> Totals {
    let mut card = card(kind, "");
    card.items.iter_mut().enumerate().for_each(|(index, item)| item.set(score(index), ScoreSource::Judge, Vec::new()));
    card.totals()
}

#[test]
fn darwin_is_out_of_77_until_a_run_fills_in_dimension_8() {
    let mut card = card(Darwin, "");
    let Totals::Darwin(before) = card.totals() else { unreachable!() };
    card.item_mut(darwin::PERFORMANCE).unwrap().set(8, ScoreSource::Live, Vec::new());
    let Totals::Darwin(after) = card.totals() else { unreachable!() };
    assert_eq!((before.out_of, before.complete, after.out_of, after.complete), (77, false, 100, true));
    assert_eq!(rounded(after.score - before.score, 1), 18.4);
}

#[test]
fn the_verdict_takes_the_first_rule_that_matches() {
    // The first scores, the score of the other criteria, and the number of failed checkpoints.
    let cases: [(&[u32], u32, usize, Verdict); 8] = [
        (&[7], 9, 0, Verdict::Certified),
        (&[5], 10, 0, Verdict::Blocked),
        (&[], 10, 3, Verdict::Blocked),
        (&[], 10, 2, Verdict::Conditional),
        (&[], 7, 0, Verdict::Conditional),
        (&[6, 6], 9, 0, Verdict::Conditional),
        (&[6, 6, 6], 10, 0, Verdict::Blocked),
        (&[6], 8, 0, Verdict::Blocked),
    ];
    for (first, rest, failed, verdict) in cases {
        let score = |index: usize| {
            if index < 10 { first.get(index).copied().unwrap_or(rest) } else { (index >= 10 + failed).into() }
        };
        let Totals::Criteria(total) = filled(Criteria, score) else { unreachable!() };
        assert_eq!(total.verdict, verdict, "{first:?} {rest} {failed}");
    }
}

#[test]
fn supascore_weighs_its_dimensions_and_gates_publishing() {
    let total = |failed: std::ops::Range<usize>| match filled(Supascore, |index| (!failed.contains(&index)).into()) {
        Totals::Supascore(total) => (total.score.unwrap(), total.tier.unwrap(), total.publish),
        _ => unreachable!(),
    };
    assert_eq!(total(0..0), (100.0, Tier::Diamond, Publish::Pass));
    assert_eq!(total(0..4), (85.0, Tier::Platinum, Publish::Pass));
    assert_eq!(total(4..8), (75.0, Tier::Gold, Publish::Fail));
    assert_eq!(total(24..25), (100.0, Tier::Diamond, Publish::Fail));
    assert_eq!([69.9, 60.0, 59.9].map(Tier::of), [Tier::Silver, Tier::Silver, Tier::Bronze]);
}

proptest! {
    #![proptest_config(seeded(150))]
    #[test]
    fn every_score_has_evidence_on_real_lines_whatever_the_line_endings(
        body in "((If |it fails|, use |Never |in other words|## |Edge cases|- |1\\. |\\| a \\||\\|---\\||```|`|\"|İ|é|请|。|❌ |> |https://a\\.b|  |\\. |\n|\n\n)){0,40}",
    ) {
        let skill = fixture(&format!("# Title\n\n{body}"));
        let with_crlf = Analysis::new(skill.with_text(skill.text().replace('\n', "\r\n")).unwrap());
        // The language is told from samples at byte offsets, so an even mixture can tip either way.
        prop_assume!(skill.body.is_english == with_crlf.skill.body.is_english);
        let line_count = skill.text().lines().count();
        let analysis = Analysis::new(skill);
        for kind in KINDS {
            let [card, other] = [&analysis, &with_crlf].map(|analysis| Scorecard::new(kind, analysis).unwrap());
            for (item, other) in card.items.iter().zip(&other.items) {
                prop_assert_eq!(item.score(), other.score(), "{}", item.definition.id);
                prop_assert_eq!(item.score().is_some(), !item.evidence().is_empty(), "{}", item.definition.id);
                prop_assert!(item.evidence().iter().all(|evidence| evidence.end_line <= Some(line_count)));
            }
        }
    }
}
