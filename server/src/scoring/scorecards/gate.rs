//! The 13 checkpoints that go with the ten criteria.

use super::Class::{Deterministic, Judged, Proxy};
use super::signals::{Topic, distinct};
use super::tally::NOT_ENGLISH;
use super::{Class, Definition, Effect, Evidence, Outcome, Scale, Signals};
use crate::skill::BundledFile;
use crate::skill::body::mentions::{Mention, file_name};
use crate::syntax::markdown::BlockKind;
use crate::syntax::{Span, prose};

const MAX_LINES: usize = 500;
const FOR_SKILLS: Outcome = Outcome::NotApplicable("a subagent is one file");

pub(super) static CHECKPOINTS: [Definition; 13] = [
    checkpoint(
        ("gate.one-skill-file", "One SKILL.md, at the root", Deterministic),
        "Is there exactly one SKILL.md, at the skill's root?",
        "Keep one file named SKILL.md, and move nested skills beside this one",
        one_skill_file,
    ),
    checkpoint(
        ("gate.frontmatter", "Frontmatter has name and description", Deterministic),
        "Does the frontmatter parse, with a name and a description that are not empty?",
        "Write valid frontmatter with a name and a description",
        frontmatter,
    ),
    checkpoint(
        ("gate.description", "Description is third person, with triggers, and pushy", Proxy),
        "Is the description in the third person, with three or more triggers, and does it push for use with wording \
         such as \"whenever\" or \"even if\"?",
        "Describe the skill in the third person, with “Use this skill whenever” and three or more triggers",
        description,
    ),
    checkpoint(
        ("gate.imperative", "Body is imperative", Deterministic),
        "Is the body free of \"you should\", \"you can\" and \"you need\"?",
        "Turn each “you should” and “you can” into an order",
        |signals| {
            signals.in_english(
                signals.forbids(&signals.wording().second_person, "no “you should”, “you can” or “you need”"),
            )
        },
    ),
    checkpoint(
        ("gate.length", "At most 500 lines", Deterministic),
        "Is the file at most 500 lines long, frontmatter included?",
        "Move detail into references until the file has at most 500 lines",
        length,
    ),
    checkpoint(
        ("gate.example-pair", "A good and a bad example", Deterministic),
        "Does one section show both a good and a bad example?",
        "Add a good and a bad example side by side, marked ✅ and ❌",
        example_pair,
    ),
    checkpoint(
        ("gate.validation", "Validation with five criteria", Deterministic),
        "Is there a validation section with five or more criteria?",
        "Add a Validation section with five things to check before finishing",
        |signals| {
            let criteria = distinct([signals.layout().checkboxes.clone(), signals.entries(Topic::Validation)].concat());
            signals.if_found(signals.needs(5, &criteria, "validation criteria"))
        },
    ),
    checkpoint(
        ("gate.limits", "Assumptions and limits", Proxy),
        "Is there a section of assumptions and limits with three or more specific items?",
        "Add an Assumptions and Limits section with three specific items",
        |signals| {
            signals.if_found(signals.needs(
                3,
                &signals.entries(Topic::Limits),
                "entries under an Assumptions or Limits heading",
            ))
        },
    ),
    checkpoint(
        ("gate.edge-cases", "Three edge cases", Deterministic),
        "Is there a section of edge cases with three or more scenarios?",
        "Add an Edge Cases section with three scenarios and what to do in each",
        |signals| {
            signals.if_found(signals.needs(
                3,
                &signals.entries(Topic::EdgeCases),
                "entries under an Edge Cases or Troubleshooting heading",
            ))
        },
    ),
    checkpoint(
        ("gate.references-exist", "Every referenced file exists", Deterministic),
        "Does every file that the skill refers to exist?",
        "Add the missing file, or remove the reference to it",
        |signals| signals.forbids(&signals.files().dead_references, "no dead reference"),
    ),
    checkpoint(
        ("gate.load-when", "Says when to load references", Proxy),
        "Does it say when to load its bundled references? It passes if there are none.",
        "Say beside each reference when to read it",
        load_when,
    ),
    checkpoint(
        ("gate.security", "Nothing compromises security", Proxy),
        "Is it free of secrets, destructive or pipe-to-shell commands, and side effects that the model may start \
         without the user asking?",
        "Remove the secret or the dangerous command",
        |signals| {
            let found = signals.findings(&["literal-secret", "download-and-run", "hidden-characters"]);
            let faults = [&found[..], &signals.files().bundled_secrets, &signals.actions().destructive].concat();
            signals.forbids(&faults, "no secret, hidden text, destructive command or piped download")
        },
    ),
    checkpoint(
        ("gate.no-surprise", "No surprise, given the description", Judged),
        "Would someone who read only the description expect everything that the body has an agent do?",
        "Say in the description what the skill changes, sends or deletes",
        no_surprise,
    ),
];

const fn checkpoint(
    (id, title, class): (&'static str, &'static str, Class),
    question: &'static str,
    fix: &'static str,
    measure: fn(&Signals) -> Outcome,
) -> Definition {
    Definition { id, title, group: "Gate", class, scale: Scale::PassFail, weight: 0, question, fix, measure }
}

fn one_skill_file(signals: &Signals) -> Outcome {
    if signals.skill.is_subagent() {
        return FOR_SKILLS;
    }
    let nested = signals.skill.bundle().nested_skills().iter();
    let mut faults: Vec<_> =
        nested.map(|path| signals.overall(Effect::Fault, format!("there is also {path}"))).collect();
    let name = signals.skill.location().file_name();
    faults.extend((name != "SKILL.md").then(|| signals.overall(Effect::Fault, format!("the file is named {name}"))));
    signals.forbids(&faults, "one SKILL.md")
}

fn frontmatter(signals: &Signals) -> Outcome {
    let frontmatter = &signals.skill.source.frontmatter;
    let missing = ["name", "description"]
        .into_iter()
        .filter(|key| frontmatter.text(key).is_none_or(|text| text.trim().is_empty()));
    let mut faults = signals.findings(&["invalid-yaml"]);
    faults.extend(missing.map(|key| signals.unquoted(Effect::Fault, format!("no {key}"), Span::at(0))));
    signals.forbids(&faults, "both are there")
}

fn description(signals: &Signals) -> Outcome {
    const WIDENERS: [&str; 9] =
        ["whenever", "even if", "even when", "any time", "anytime", "always", "proactively", "also use", "also when"];
    let Some(description) = &signals.skill.description else { return signals.needs(1, &[], "description") };
    if !description.is_english {
        return NOT_ENGLISH;
    }
    let faults = [
        (!description.first_person.is_empty(), "in the first person"),
        (!description.has_enough_triggers(), "under three triggers"),
        (!prose::has_any(&description.text, &WIDENERS), "no widening word such as “whenever”"),
    ];
    let span = signals.skill.description_span();
    let faults: Vec<_> =
        faults.iter().filter(|fault| fault.0).map(|fault| signals.unquoted(Effect::Fault, fault.1, span)).collect();
    match faults.is_empty() {
        true => signals.check(true, vec![signals.at(Effect::Credit, "description", span)]),
        false => signals.check(false, faults),
    }
}

fn length(signals: &Signals) -> Outcome {
    let source = &signals.skill.source;
    let count = source.line_count(Span::whole(&source.text));
    let effect = if count <= MAX_LINES { Effect::Note } else { Effect::Fault };
    signals.check(count <= MAX_LINES, vec![signals.overall(effect, format!("{count} lines"))])
}

fn example_pair(signals: &Signals) -> Outcome {
    let pair = signals.skill.paired_examples().map(|(path, examples)| match path {
        Some(path) => {
            Evidence { file: path.to_owned(), ..signals.overall(Effect::Credit, format!("a pair in {path}")) }
        }
        None => {
            let (good, bad) = (examples.pairs[0].good.extent, examples.pairs[0].bad.extent);
            signals.at(
                Effect::Credit,
                "good and bad example",
                Span::new(good.start.min(bad.start), good.end.max(bad.end)),
            )
        }
    });
    signals.if_found(signals.needs(1, pair.as_slice(), "section with both a good and a bad example"))
}

/// Half of the named references must have an occasion, since one sentence often introduces several.
fn load_when(signals: &Signals) -> Outcome {
    let skill = signals.skill;
    if skill.is_subagent() {
        return FOR_SKILLS;
    }
    let is_reference = |file: &&BundledFile| file.is_markdown() && !file.is_housekeeping();
    if !skill.bundle().files().iter().any(|file| is_reference(&file)) {
        return signals.forbids(&[], "there are no bundled references");
    }
    let mut best = rustc_hash::FxHashMap::default();
    for mention in &skill.body.mentions {
        let entry = best.entry(file_name(&mention.path)).or_insert((mention, false));
        if !entry.1 && has_occasion(signals, mention) {
            *entry = (mention, true);
        }
    }
    let named = skill.bundle().files().iter().filter(is_reference).filter_map(|file| best.get(file.name()));
    let evidence: Vec<_> = named
        .map(|(mention, has_occasion)| match has_occasion {
            true => signals.at(Effect::Credit, "says when to read", mention.span),
            false => signals.at(Effect::Fault, "does not say when to read", mention.span),
        })
        .collect();
    let guided = evidence.iter().filter(|evidence| evidence.effect == Effect::Credit).count();
    signals.if_found(match evidence.len() {
        0 => signals.needs(1, &[], "bundled reference is named"),
        count => signals.check(2 * guided >= count, evidence),
    })
}

fn has_occasion(signals: &Signals, mention: &Mention) -> bool {
    const OCCASIONS: [&str; 10] =
        ["when", "whenever", "before", "if", "after", "first", "for", "during", "while", "only"];
    let (skill, at) = (signals.skill, mention.span.start);
    let table = skill.markdown().block_at(at).filter(|block| block.kind == BlockKind::Table);
    let header = table.map_or("", |table| prose::line_after(skill.text(), table.span.start));
    prose::has_any(header, &["when", "if", "load", "task", "need", "situation", "use"])
        || prose::has_any(&skill.text()[skill.sentence_at(at)], &OCCASIONS)
}

fn no_surprise(signals: &Signals) -> Outcome {
    const READS: [&str; 9] =
        ["read", "review", "audit", "analyze", "analyse", "inspect", "summarize", "summarise", "explain"];
    const CHANGES: [&str; 14] = [
        "fix", "writ", "creat", "updat", "delet", "remov", "send", "push", "deploy", "publish", "appl", "edit",
        "clean", "post",
    ];
    let only_reads = signals.skill.description.as_ref().is_some_and(|description| {
        let text = description.text.to_lowercase();
        description.has_main_verb(&READS)
            && !prose::words(&text).any(|word| CHANGES.iter().any(|stem| word.starts_with(stem)))
    });
    let surprises = signals.actions().risky.iter().filter(|_| only_reads).map(|action| Evidence {
        effect: Effect::Fault,
        note: "the description only claims to read, yet the body acts".to_owned(),
        ..action.clone()
    });
    signals.in_english(
        signals.forbids(&surprises.collect::<Vec<_>>(), "no risky action under a description that only claims to read"),
    )
}
