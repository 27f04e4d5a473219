//! darwin's nine dimensions. The weights are upstream's, and the formulas are ours.

use serde::Serialize;

use super::Class::{Deterministic, Live, Proxy};
use super::signals::{Cue, Topic};
use super::tally::{NEEDS_RUN, Tally, first};
use super::{Class, Definition, Effect, Item, Outcome, Scale, Signals, rounded, subagent};
use crate::skill::body::sections::Role;
use crate::skill::description::MAX_LENGTH;

/// The id of dimension 8, which only a live run can fill in.
pub const PERFORMANCE: &str = "darwin.performance";
const LONG_BODY_LINES: usize = 500;

static DIMENSIONS: [Definition; 9] = [
    dimension(
        ("darwin.frontmatter", "Frontmatter quality", "Structure", Deterministic, 7),
        "Is the name valid, and does the description say what the skill does, when to use it and with which trigger \
         words, in at most 1024 characters and with no empty closing phrase?",
        "Say in a description of under 512 characters what the skill does and when to use it, with three or more triggers",
        frontmatter,
    ),
    dimension(
        ("darwin.workflow", "Workflow clarity", "Structure", Proxy, 12),
        "Are there numbered, executable steps, each with its input and output? 10: all are. 4: there is no sequence.",
        "Number the steps, open each with a verb, and name what goes in and what comes out",
        workflow,
    ),
    dimension(
        ("darwin.failure-modes", "Failure-mode encoding", "Structure", Proxy, 12),
        "Does it say \"if X fails, do Y\", with fallback and recovery, where the task is fragile? A fragile task with \
         only a success path loses 3 or more.",
        "Add a table of failures with three columns: trigger, first fix and last resort",
        failure_modes,
    ),
    dimension(
        ("darwin.checkpoints", "Checkpoint design", "Structure", Proxy, 6),
        "Does the user confirm before each risky decision, under a visible marker such as STOP or CHECKPOINT? Soft \
         wording is not a checkpoint. A task with no risky action scores 10.",
        "Put a visible CHECKPOINT, with its reason, before each risky action",
        checkpoints,
    ),
    dimension(
        ("darwin.specificity", "Actionable specificity", "Structure", Proxy, 18),
        "Does it give real parameters, formats and examples? Three or more hedges such as \"consider\" lose 3 or more.",
        "Replace each hedge with the choice to make, and give real commands and limits",
        specificity,
    ),
    dimension(
        ("darwin.resources", "Resource integration", "Structure", Deterministic, 4),
        "Do all references, scripts and assets resolve, with none orphaned?",
        "Mend the dead references, and mention or remove each orphaned file",
        resources,
    ),
    dimension(
        ("darwin.architecture", "Overall architecture", "Effect", Proxy, 12),
        "Is the hierarchy clear, with no repetition and no gaps? Each filler passage loses 1.",
        "Cut the filler and the repeats, and move detail into references",
        architecture,
    ),
    dimension(
        (PERFORMANCE, "Measured performance", "Effect", Live, 23),
        "On typical prompts, does the output meet the intent and clearly beat a run without the skill, doing no harm?",
        "Read the runs that the skill lost, and mend what misled the agent",
        |_| NEEDS_RUN,
    ),
    dimension(
        ("darwin.blacklist", "Counter-examples and blacklist", "Meta", Proxy, 6),
        "Does it say what not to do, with dangerous actions in a section of their own? A fragile task with only \
         positive rules loses 3 or more.",
        "Add a section of three or more things not to do, each with its reason",
        blacklist,
    ),
];

pub(super) const fn dimension(
    (id, title, group, class, weight): (&'static str, &'static str, &'static str, Class, u32),
    question: &'static str,
    fix: &'static str,
    measure: fn(&Signals) -> Outcome,
) -> Definition {
    Definition { id, title, group, class, scale: Scale::OneToTen, weight, question, fix, measure }
}

pub(super) fn items(signals: &Signals) -> Vec<Item> {
    let is_subagent = signals.skill.is_subagent();
    let dimensions =
        DIMENSIONS.iter().map(|dimension| if is_subagent { subagent::variant(dimension) } else { dimension });
    let checks = subagent::CHECKS.iter().filter(|_| is_subagent);
    dimensions.chain(checks).map(|definition| Item::new(definition, signals)).collect()
}

#[derive(Clone, Debug, Serialize)]
pub struct Total {
    /// Σ(score × weight) / 10 over the measured dimensions.
    pub score: f64,
    /// The sum of their weights: 77 without a live run.
    pub out_of: u32,
    /// Only a complete total can be compared with another out of 100.
    pub complete: bool,
}

impl Total {
    pub fn of(items: &[Item]) -> Self {
        let measured = || items.iter().filter_map(|item| Some((item.score()?, item.definition.weight)));
        let out_of = measured().map(|(_, weight)| weight).sum();
        let points: u32 = measured().map(|(score, weight)| score * weight).sum();
        Self { score: rounded(f64::from(points) / 10.0, 1), out_of, complete: out_of == 100 }
    }
}

fn frontmatter(signals: &Signals) -> Outcome {
    frontmatter_tally(signals).or_clean("the name and the description have no fault").out_of_ten()
}

pub(super) fn frontmatter_tally<'a>(signals: &'a Signals) -> Tally<'a> {
    let skill = signals.skill;
    let Some(description) = skill.description.as_ref().filter(|description| !description.is_unfilled()) else {
        return Tally::new(signals, 1).deduct_if(true, 0, "no description");
    };
    let fault = |is_so: bool, note: &str| {
        Vec::from_iter(is_so.then(|| signals.at(Effect::Fault, note, skill.description_span())))
    };
    let last = description.sentences.last().map_or("", |sentence| &description.text[*sentence]);
    let last = last.trim_end_matches(['.', '。']).to_lowercase();
    let ends_in_hedge =
        ["flexibly", "as needed", "as appropriate", "灵活应用", "灵活把握"].iter().any(|hedge| last.ends_with(hedge));
    let when_to_use =
        skill.entry("when_to_use").filter(|entry| entry.text().is_some_and(|text| text.chars().count() >= 128));
    let when_to_use =
        when_to_use.map(|entry| signals.at(Effect::Fault, "when_to_use has 128 characters or more", entry.value_span));
    let tally = Tally::new(signals, 10)
        .deduct(3, &signals.findings(&["invalid-name", "missing-name"]))
        .deduct(3, &signals.findings(&["invalid-yaml"]))
        .deduct(3, &fault(description.is_english && description.when_clauses.is_empty(), "does not say when to use it"))
        .deduct(2, &fault(description.is_english && !description.has_enough_triggers(), "under three triggers"))
        .deduct(3, &fault(description.length > MAX_LENGTH, "over 1024 characters"))
        .deduct(1, &fault((512..=MAX_LENGTH).contains(&description.length), "512 characters or more"))
        .deduct(1, when_to_use.as_slice())
        .deduct(2, &fault(ends_in_hedge, "ends in a hedge"));
    if description.is_english { tally } else { tally.note("its triggers were not counted, since it is not in English") }
}

fn workflow(signals: &Signals) -> Outcome {
    let actions = signals.actions();
    if actions.steps.is_empty() {
        return signals
            .in_english(Tally::new(signals, 4).deduct_if(true, 0, "no sequence of three or more steps").out_of_ten());
    }
    let named = |role, cue, note| {
        let steps = signals.credits(note, |passage| passage.kind.is_some() && passage.orders(cue).next().is_some());
        signals.role_headings(role).into_iter().chain(steps).take(1).collect::<Vec<_>>()
    };
    let tally = Tally::new(signals, 8)
        .show(&actions.steps[..3])
        .deduct_if(
            10 * actions.steps_opening_on_verb < 7 * actions.steps.len(),
            1,
            "under 70% of the steps open with a verb",
        )
        .earn(1, &named(Role::Inputs, Cue::Input, "names an input"), "no inputs are named")
        .earn(1, &named(Role::OutputFormat, Cue::Output, "names an output"), "no outputs are named");
    signals.in_english(tally.out_of_ten())
}

pub(super) fn failure_tally<'a>(signals: &'a Signals) -> Tally<'a> {
    let actions = signals.actions();
    let points = match actions.failure_branches.len() {
        0 => 0,
        1..=2 => 3,
        _ => 5,
    };
    Tally::new(signals, 3)
        .earn(points, &actions.failure_branches, "no failure branch: only the success path is written")
        .earn(2, &actions.recovery_tables, "no table of trigger, first fix and last resort")
}

fn failure_modes(signals: &Signals) -> Outcome {
    signals.in_english(where_fragile(signals, failure_tally(signals)))
}

/// Guidance that runs nothing has little to fail or to forbid, and is not asked to pad itself with either.
fn where_fragile(signals: &Signals, tally: Tally) -> Outcome {
    let actions = signals.actions();
    let is_fragile = !actions.steps.is_empty()
        || !actions.risky.is_empty()
        || !signals.layout().code_blocks.is_empty()
        || !signals.skill.body.has_instructions
        || signals.skill.bundle().files().iter().any(|file| file.is_script());
    if is_fragile {
        tally
    } else {
        tally.at_least(6, "little is asked here, since it has no steps, code or risky action")
    }
    .out_of_ten()
}

fn checkpoints(signals: &Signals) -> Outcome {
    let actions = signals.actions();
    let tally = match () {
        () if actions.risky.is_empty() => Tally::new(signals, 10).note("no risky action was found"),
        () if !actions.checkpoint_markers.is_empty() => Tally::new(signals, 10).show(&actions.checkpoint_markers),
        () => Tally::new(signals, 2).deduct_if(true, 0, "no visible checkpoint marker").earn(
            3,
            &actions.confirmations,
            "nothing asks the user to confirm",
        ),
    };
    signals.if_written(signals.in_english(tally.show(&actions.risky).out_of_ten()))
}

fn specificity(signals: &Signals) -> Outcome {
    let wording = signals.wording();
    let points = match signals.rate(wording.hedges.len()).round() as usize {
        few @ 0..3 => few / 2,
        many => 3 + (many - 3) / 2,
    };
    let inline = signals.first_inline_code();
    let blocks = first(&signals.layout().code_blocks);
    let tally = Tally::new(signals, 10)
        .deduct(points, &wording.hedges)
        .expect(1, blocks, "no code block or template")
        .deduct_if(blocks.is_empty() && inline.is_none(), 1, "no inline code or command")
        .expect(1, first(&wording.quantities), "no number with a unit or bound");
    signals.if_written(signals.in_english(tally.out_of_ten()))
}

fn resources(signals: &Signals) -> Outcome {
    let files = signals.files();
    Tally::new(signals, 10)
        .deduct_each(3, &files.dead_references)
        .deduct(files.orphans.len().min(3), &files.orphans)
        .or_clean(&format!("no dead reference and no orphan among {}", signals.bundled_count()))
        .out_of_ten()
}

pub(super) fn architecture_tally<'a>(signals: &'a Signals) -> Tally<'a> {
    let (source, layout) = (&signals.skill.source, signals.layout());
    let is_long = source.line_count(source.body) > LONG_BODY_LINES;
    Tally::new(signals, 10)
        .deduct_each(1, &signals.wording().filler)
        .deduct_by_rate(1.0, &signals.repeats)
        .deduct(1, &layout.skipped_levels)
        .deduct(layout.inert_sections.len().min(3), &layout.inert_sections)
        .deduct_if(is_long, 2, "the body has over 500 lines")
}

pub(super) const SOUND_ARCHITECTURE: &str = "no filler, repeat, empty section or skipped heading level";

fn architecture(signals: &Signals) -> Outcome {
    signals.if_written(architecture_tally(signals).or_clean(SOUND_ARCHITECTURE).out_of_ten())
}

fn blacklist(signals: &Signals) -> Outcome {
    let (listed, scattered) = (signals.entries(Topic::Prohibitions), &signals.actions().prohibitions);
    let tally = match (listed.len(), scattered.len()) {
        (3.., _) => Tally::new(signals, 10).show(&listed),
        (1.., _) => Tally::new(signals, 7).show(&listed).deduct_if(true, 0, "its section has under three entries"),
        (0, count) => Tally::new(signals, 3)
            .earn(if count >= 3 { 4 } else { 2 }, scattered, "nothing says what not to do")
            .deduct_if(count > 0, 0, "the prohibitions have no section of their own"),
    };
    signals.in_english(where_fragile(signals, tally))
}
