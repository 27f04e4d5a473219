//! The 24 checks, and the three source standards of the publish gate.

use super::PUBLISH_GROUP;
use crate::scoring::scorecards::Class::{Deterministic, Judged, Live, Proxy};
use crate::scoring::scorecards::signals::{Cue, Topic};
use crate::scoring::scorecards::tally::{NEEDS_JUDGE, NEEDS_RUN, NOT_ENGLISH, first};
use crate::scoring::scorecards::{Class, Definition, Effect, Evidence, Outcome, Scale, Signals, criteria};
use crate::skill::body::sections::{Role, opening_paragraph};
use crate::syntax::prose;

type Group = (&'static str, u32);
const RESEARCH: Group = ("Research Quality", 15);
const PROMPT: Group = ("Prompt Engineering", 25);
const UTILITY: Group = ("Practical Utility", 15);
const COMPLETENESS: Group = ("Completeness", 10);
const SATISFACTION: Group = ("User Satisfaction", 20);
const DECISIONS: Group = ("Decision Usefulness", 15);
const PUBLISH: Group = (PUBLISH_GROUP, 0);

#[rustfmt::skip]
pub(super) static CHECKS: [Definition; 27] = [
    check(RESEARCH, "supascore.sources", "Five or more sources", Deterministic, |signals| sources(signals, 5),
        "Does it cite five or more distinct sources?", "Cite the sources that the skill rests on"),
    check(RESEARCH, "supascore.source-types", "Two or more source types", Proxy, source_types,
        "Are its sources of two or more types: paper, book, official documentation, standard, other?", "Cite another type of source"),
    check(RESEARCH, "supascore.source-spread", "No reliance on one source", Deterministic, source_spread,
        "Does no host or author supply more than half of its sources?", "Cite other authors or sites"),
    check(RESEARCH, "supascore.accuracy", "Facts are accurate and current", Judged, |_| NEEDS_JUDGE,
        "Are the facts that it states accurate and current?", "Correct or date the doubtful facts"),
    check(PROMPT, "supascore.framing", "Role and task are framed", Proxy, framing,
        "Does it open by framing the role and the task?", "Open with a paragraph that says what the task is"),
    check(PROMPT, "supascore.output-format", "Output format is specified", Deterministic, output_format,
        "Does it specify the format of the output?", "Add an Output section with a template"),
    check(PROMPT, "supascore.constraints", "Edge cases and constraints are covered", Proxy,
        |signals| signals.if_found(signals.needs(3, &signals.actions().failure_branches, "edge cases or failure branches")),
        "Does it cover edge cases and constraints?", "Say what to do in three likely edge cases"),
    check(PROMPT, "supascore.economy", "No wasted tokens", Proxy, economy,
        "Is it free of wasted tokens, with a body under 5,000 tokens?", "Cut repeats, and move detail into references"),
    check(UTILITY, "supascore.actionable", "Output can be acted on", Proxy, actionable,
        "Does it lead to output that the user can act on?", "Give numbered steps with a command or a template"),
    check(UTILITY, "supascore.usable-format", "Format suits real use", Proxy, usable_format,
        "Does it ask for a form that suits real use, such as a report, checklist, table or file?", "Name the report, table or file to deliver"),
    check(UTILITY, "supascore.saves-time", "Quicker than doing it by hand", Live, |_| NEEDS_RUN,
        "Did the runs deliver usable work quicker than a person would by hand?", "Remove the steps that add time and no value"),
    check(UTILITY, "supascore.usual-cases", "Handles the usual cases", Live, |_| NEEDS_RUN,
        "Did the runs handle the usual cases of the domain?", "Cover the cases that the runs got wrong"),
    check(COMPLETENESS, "supascore.coverage", "Core of the domain is covered", Judged, |_| NEEDS_JUDGE,
        "Does it cover the core of its domain?", "Add the core topics that are missing"),
    check(COMPLETENESS, "supascore.edge-cases", "Common edge cases are handled", Proxy,
        |signals| at_least_seven(signals, "Depth", criteria::depth(signals)),
        "Does it handle the common edge cases?", "Say what to do in each edge case and after each likely failure"),
    check(COMPLETENESS, "supascore.scope", "Out-of-scope requests are fenced off", Deterministic, scope,
        "Does it say which requests are out of scope?", "Say what the skill is not for"),
    check(COMPLETENESS, "supascore.size", "Neither thin nor overloaded", Proxy, size,
        "Is it neither thin nor overloaded, at about 30 to 500 lines?", "Bring the body to between 30 and 500 lines"),
    check(SATISFACTION, "supascore.readable-output", "Output is readable and organised", Live, example_output,
        "Was the output of the runs readable and organised?", "Show an example of the output"),
    check(SATISFACTION, "supascore.tone", "Tone fits the field", Judged, |_| NEEDS_JUDGE,
        "Does the tone fit the field?", "Write as a practitioner of the field would"),
    check(SATISFACTION, "supascore.grounded", "Nothing invites made-up answers", Proxy,
        |signals| at_least_seven(signals, "Truthfulness", criteria::truthfulness(signals)),
        "Is it free of anything that invites made-up answers?", "Source each figure, or call it an estimate"),
    check(SATISFACTION, "supascore.consistency", "Quality holds across inputs", Live, |_| NEEDS_RUN,
        "Did the quality hold across all the runs?", "Tighten the steps where the runs differed"),
    check(DECISIONS, "supascore.alternatives", "Offers alternatives", Proxy,
        |signals| signals.if_found(signals.needs(1, &signals.actions().trade_offs, "options, trade-offs or decision table")),
        "Does it offer alternatives or trade-offs?", "Name a default, and say when to choose another option"),
    check(DECISIONS, "supascore.risks", "States risks and limits", Proxy, risks,
        "Does it state risks and limits?", "Add a section on risks or limits"),
    check(DECISIONS, "supascore.adapts", "Adapts to the user's situation", Proxy, adapts,
        "Does it ask for the user's context, or branch on it?", "Say what to ask the user, and how the answer changes the work"),
    check(DECISIONS, "supascore.decides", "Helps the user decide", Judged, |_| NEEDS_JUDGE,
        "Does it help the user reach a decision?", "End on a recommendation with its grounds"),
    check(PUBLISH, "supascore.publish-sources", "Six or more sources", Deterministic, |signals| sources(signals, 6),
        "Does it cite six or more distinct sources?", "Cite the sources that the skill rests on"),
    check(PUBLISH, "supascore.publish-source-types", "Two or more source types", Proxy, source_types,
        "Are its sources of two or more types?", "Cite another type of source"),
    check(PUBLISH, "supascore.high-stakes", "Citations required in a high-stakes field", Proxy, high_stakes,
        "As a finance, legal or medical skill, does it require citations and separate evidence from opinion?",
        "Require a citation for each claim, and keep evidence apart from opinion"),
];

const fn check(
    (group, weight): Group,
    id: &'static str,
    title: &'static str,
    class: Class,
    measure: fn(&Signals) -> Outcome,
    question: &'static str,
    fix: &'static str,
) -> Definition {
    Definition { id, title, group, class, scale: Scale::PassFail, weight, question, fix, measure }
}

fn sources(signals: &Signals, least: usize) -> Outcome {
    let cited: Vec<_> = signals.citations().iter().map(|citation| citation.evidence.clone()).collect();
    signals.needs(least, &cited, "cited sources")
}

fn source_types(signals: &Signals) -> Outcome {
    let mut seen = rustc_hash::FxHashSet::default();
    let firsts = signals.citations().iter().filter(|citation| seen.insert(citation.source_type));
    signals.needs(2, &firsts.map(|citation| citation.evidence.clone()).collect::<Vec<_>>(), "distinct types of source")
}

fn source_spread(signals: &Signals) -> Outcome {
    let mut citations: Vec<_> = signals.citations().iter().collect();
    citations.sort_by_key(|citation| &citation.origin);
    let Some(most) = citations.chunk_by(|a, b| a.origin == b.origin).max_by_key(|same| same.len()) else {
        return signals.needs(1, &[], "cited sources");
    };
    let passes = 2 * most.len() <= citations.len();
    let note = format!("the commonest origin supplies {} of {}", most.len(), citations.len());
    let effect = if passes { Effect::Credit } else { Effect::Fault };
    signals.check(passes, vec![Evidence { effect, note, ..most[0].evidence.clone() }])
}

fn framing(signals: &Signals) -> Outcome {
    let skill = signals.skill;
    let opening = opening_paragraph(&skill.source).filter(|_| skill.body.sections.has(Role::Overview));
    let mut found = signals.role_headings(Role::Overview);
    found.extend(opening.map(|span| signals.at(Effect::Credit, "opening paragraph", span)));
    signals.if_found(signals.needs(1, &found, "opening paragraph or Overview"))
}

fn output_format(signals: &Signals) -> Outcome {
    signals.if_found(signals.needs(1, &signals.role_headings(Role::OutputFormat), "Output or Template section"))
}

fn economy(signals: &Signals) -> Outcome {
    let tokens = prose::estimated_tokens(&signals.skill.text()[signals.skill.source.body]);
    match tokens {
        5000.. => signals.check(
            false,
            vec![signals.overall(Effect::Fault, format!("about {tokens} tokens, at four characters each"))],
        ),
        _ if !signals.skill.body.has_instructions => signals.needs(1, &[], "instructions in the body"),
        _ => at_least_seven(signals, "Density", criteria::density(signals)),
    }
}

fn at_least_seven(signals: &Signals, name: &str, criterion: Outcome) -> Outcome {
    let Outcome::Measured(measure) = criterion else { return criterion };
    let passes = measure.score >= 7;
    let summary = signals
        .overall(if passes { Effect::Credit } else { Effect::Fault }, format!("{name} is {} of 10", measure.score));
    signals.check(passes, std::iter::once(summary).chain(measure.evidence).collect())
}

fn actionable(signals: &Signals) -> Outcome {
    let (steps, code) = (first(&signals.actions().steps), first(&signals.layout().code_blocks));
    let inline = signals.first_inline_code();
    let literal = if code.is_empty() { inline.as_slice() } else { code };
    signals.if_found(match (steps, literal) {
        ([], _) => signals.needs(1, &[], "numbered steps"),
        (_, []) => signals.needs(1, &[], "command or template"),
        _ => signals.check(true, [steps, literal].concat()),
    })
}

fn usable_format(signals: &Signals) -> Outcome {
    let named = signals.credits("names what to deliver", |passage| {
        passage.orders(Cue::Output).next().is_some() && passage.has(Cue::Artefact)
    });
    signals.if_found(signals.needs(1, &named, "report, checklist, table or file is named as the result"))
}

fn scope(signals: &Signals) -> Outcome {
    let skill = signals.skill;
    let mut found = signals.headings(Topic::Limits);
    let is_fenced = skill.description.as_ref().is_some_and(|description| description.has_negative_scope);
    found.extend(
        is_fenced
            .then(|| signals.at(Effect::Credit, "the description excludes some requests", skill.description_span())),
    );
    signals.if_found(signals.needs(1, &found, "negative scope or Limits section"))
}

fn size(signals: &Signals) -> Outcome {
    let source = &signals.skill.source;
    let count = source.line_count(source.body);
    let passes = (30..=500).contains(&count);
    signals.check(
        passes,
        vec![
            signals.overall(if passes { Effect::Credit } else { Effect::Fault }, format!("the body has {count} lines")),
        ],
    )
}

/// Until there is a run, an example of the output stands in for it.
fn example_output(signals: &Signals) -> Outcome {
    let (skill, markdown) = (signals.skill, signals.skill.markdown());
    let outputs = skill
        .body
        .sections
        .filled(Role::OutputFormat)
        .flat_map(|index| markdown.blocks_in(markdown.headings[index].content));
    let mut found: Vec<_> = outputs
        .filter(|block| !block.is_text())
        .map(|block| signals.at(Effect::Credit, "output template", block.span))
        .collect();
    found.extend(signals.headings(Topic::Examples));
    signals.if_found(signals.needs(1, &found, "example of the output"))
}

fn risks(signals: &Signals) -> Outcome {
    let found = [signals.headings(Topic::Risks), signals.headings(Topic::Limits)].concat();
    signals.if_found(signals.needs(1, &found, "Risks, Limits or Caveats section"))
}

fn adapts(signals: &Signals) -> Outcome {
    let found = signals.credits("asks for context or branches on it", |passage| passage.has(Cue::AsksForContext));
    signals.if_found(signals.needs(1, &found, "question to the user, or branch on their situation"))
}

fn high_stakes(signals: &Signals) -> Outcome {
    const FIELDS: [&str; 10] =
        ["financial", "finance", "investment", "tax", "legal", "litigation", "medical", "clinical", "patient", "drug"];
    const DEMANDS: [&str; 5] = ["cite", "citation", "citations", "opinion", "evidence"];
    match &signals.skill.description {
        Some(description) if !description.is_english => NOT_ENGLISH,
        Some(description) if prose::has_any(&description.text, &FIELDS) => {
            let found =
                signals.credits("asks for citations or evidence", |passage| prose::has_any(&passage.plain, &DEMANDS));
            signals.if_found(signals.needs(1, &found, "demand for citations or evidence"))
        }
        _ => Outcome::NotApplicable("the description names no financial, legal or medical task"),
    }
}
