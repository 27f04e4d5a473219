//! What the skill has an agent do: its steps, its failure handling, its risky actions and its prohibitions.

use std::sync::LazyLock;

use regex::Regex;

use super::passages::{Passage, is_specific};
use super::{Cue, Effect, Evidence, Signals, Topic, distinct};
use crate::skill::body::sections::is_step_title;
use crate::syntax::markdown::{BlockKind, Marker};
use crate::syntax::{Span, prose};

static RISKY_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    let commands = "rm -[a-z]*r|git (push|reset --hard|clean)|(npm|cargo|pnpm|yarn) publish|terraform (apply|destroy)|\
                    kubectl (apply|delete)|[a-z]+ deploy|gh (pr merge|release create)|docker push|DROP (TABLE|DATABASE)";
    Regex::new(&format!("^(sudo )?({commands})")).expect("a valid pattern")
});
static DESTRUCTIVE_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    let commands = r#"rm -[a-zA-Z]*[rR][a-zA-Z]* (--no-preserve-root )?"?(/|~|\$HOME)"?/?\*?( |$)|mkfs[. ]|dd .*of=/dev/(sd|nvme|disk)|chmod -R 777 /"#;
    Regex::new(&format!("^(sudo )?({commands})")).expect("a valid pattern")
});

pub struct Actions {
    /// Empty unless there are three or more.
    pub steps: Vec<Evidence>,
    pub steps_opening_on_verb: usize,
    /// "If X fails, do Y", and the entries of a section on failures.
    pub failure_branches: Vec<Evidence>,
    /// The failure branches, and what else is handled off the usual path.
    pub edge_cases: Vec<Evidence>,
    /// Tables of trigger, first fix and last resort.
    pub recovery_tables: Vec<Evidence>,
    pub risky: Vec<Evidence>,
    pub destructive: Vec<Evidence>,
    pub checkpoint_markers: Vec<Evidence>,
    pub confirmations: Vec<Evidence>,
    pub prohibitions: Vec<Evidence>,
    pub trade_offs: Vec<Evidence>,
}

impl Actions {
    pub fn new(signals: &Signals) -> Self {
        let text = signals.skill.text();
        let is_handled = |passage: &Passage, trouble: Cue| {
            let has_action = passage.orders(Cue::Verb).next().is_some()
                || passage.has(Cue::Recovery)
                || passage.plain.ends_with(':');
            let is_in_condition = passage.hits(Cue::Condition).take(4).any(|condition| {
                let clause = prose::after(&passage.plain, condition.start, 120).split([',', ';', ':']).next();
                let clause = Span::sized(condition.start, clause.unwrap_or_default().len());
                passage.hits(trouble).any(|hit| clause.contains(hit.start))
            });
            passage.kind.is_some() && has_action && is_in_condition && is_specific(&text[passage.span])
        };
        let (table_rows, recovery_tables) = failure_tables(signals);
        let branches = signals.credits("failure branch", |passage| is_handled(passage, Cue::Failure));
        let failure_branches = once_a_line([branches, table_rows, signals.entries(Topic::EdgeCases)].concat());
        let unusual = signals.credits("handled edge case", |passage| is_handled(passage, Cue::Unusual));
        let steps = steps(signals);
        let is_risky = |passage: &&Passage| {
            passage.kind != Some(BlockKind::Table)
                && !passage.has(Cue::Prohibition)
                && passage.orders(Cue::Risky).any(|verb| {
                    !["push back", "push notification", "pay attention"]
                        .iter()
                        .any(|idiom| passage.plain[verb.start..].starts_with(idiom))
                })
        };
        let risky = signals.own_passages().filter(is_risky).map(|passage| passage.span);
        let bad_examples = signals.skill.body.examples.labelled.iter().filter(|example| !example.label.is_good);
        let forbids =
            |passage: &Passage| passage.orders(Cue::Prohibition).next().is_some() || passage.plain.contains("must not");
        Self {
            steps_opening_on_verb: steps.iter().filter(|step| step.orders(Cue::Verb).next().is_some()).count(),
            steps: steps.iter().map(|step| signals.at(Effect::Credit, "step", step.span)).collect(),
            edge_cases: once_a_line([failure_branches.clone(), unusual].concat()),
            failure_branches,
            recovery_tables,
            risky: risky
                .chain(commands(signals, &RISKY_COMMAND))
                .map(|span| signals.at(Effect::Note, "risky action", span))
                .collect(),
            destructive: commands(signals, &DESTRUCTIVE_COMMAND)
                .map(|span| signals.at(Effect::Fault, "destructive command", span))
                .collect(),
            checkpoint_markers: signals.credits("marked checkpoint", |passage| {
                let written = &text[passage.span];
                prose::words(written).any(|word| matches!(word, "STOP" | "CHECKPOINT"))
                    || written.contains('🛑')
                    || (written.contains('🔴') || passage.plain.starts_with("checkpoint"))
                        && passage.has(Cue::Confirmation)
            }),
            confirmations: signals.credits("confirmation in plain prose", |passage| passage.has(Cue::Confirmation)),
            prohibitions: once_a_line(
                signals
                    .credits("prohibition", |passage| forbids(passage) && is_specific(&text[passage.span]))
                    .into_iter()
                    .chain(bad_examples.map(|example| signals.at(Effect::Credit, "counter-example", example.extent))),
            ),
            trade_offs: [
                signals.credits("trade-off", |passage| passage.has(Cue::TradeOff) && is_specific(&text[passage.span])),
                signals.headings(Topic::Choices),
            ]
            .concat(),
        }
    }
}

/// Step headings if there are enough, and otherwise the items of numbered lists.
fn steps<'a>(signals: &'a Signals) -> Vec<&'a Passage> {
    let all = |test: &dyn Fn(&Passage) -> bool| {
        let steps: Vec<_> = signals.own_passages().filter(|passage| !passage.is_padding && test(passage)).collect();
        (steps.len() >= 3).then_some(steps)
    };
    all(&|passage| passage.kind.is_none() && is_step_title(&passage.plain))
        .or_else(|| {
            all(&|passage| {
                passage.kind == Some(BlockKind::Item(Marker::Number)) && passage.span.start == passage.block.start
            })
        })
        .unwrap_or_default()
}

/// The rows of tables whose header pairs a trouble with a remedy, and the tables that also give a last resort.
fn failure_tables(signals: &Signals) -> (Vec<Evidence>, Vec<Evidence>) {
    const TROUBLES: [&str; 7] = ["error", "failure", "symptom", "problem", "issue", "trigger", "fails"];
    const REMEDIES: [&str; 8] = ["fix", "solution", "resolution", "recovery", "remedy", "action", "handling", "do"];
    const LAST_RESORTS: [&str; 5] = ["last resort", "fallback", "escalation", "still", "otherwise"];
    let source = &signals.skill.source;
    let (mut rows, mut full) = (Vec::new(), Vec::new());
    for table in source.markdown.blocks.iter().filter(|block| block.kind == BlockKind::Table) {
        let header = source.line_at(table.span.start);
        if prose::has_any(header.text, &TROUBLES) && prose::has_any(header.text, &REMEDIES) {
            let filled = super::passages::rows(source, table).filter(|row| is_specific(&source.text[*row]));
            let count = rows.len();
            rows.extend(filled.map(|row| signals.at(Effect::Credit, "row of a failure table", row)));
            if rows.len() > count && prose::has_any(header.text, &LAST_RESORTS) {
                full.push(signals.at(Effect::Credit, "table with a first fix and a last resort", header.span));
            }
        }
    }
    (rows, full)
}

/// Matching lines of code blocks, and matching inline code that is not being forbidden.
fn commands<'a>(signals: &'a Signals, pattern: &'a Regex) -> impl Iterator<Item = Span> + 'a {
    let (skill, markdown) = (signals.skill, signals.skill.markdown());
    let blocks = markdown.blocks.iter().filter(|block| block.is_code());
    let lines = blocks.flat_map(|block| skill.source.lines_in(block.span)).map(|line| line.span);
    let is_ordered = |passage: &&Passage| {
        passage.orders(Cue::Verb).next().is_some()
            && !passage.has(Cue::Prohibition)
            && prose::has_any(&passage.plain, &["run", "execute"])
    };
    let inline = signals.own_passages().filter(is_ordered).flat_map(|passage| markdown.code_spans_in(passage.span));
    lines.chain(inline.copied()).filter(move |span| {
        pattern.is_match(skill.text()[*span].trim_matches([' ', '\t', '`']).trim_start_matches("$ "))
            && skill.is_instruction(span.start)
    })
}

/// A line that is found in two ways counts only in the first.
fn once_a_line(evidence: impl IntoIterator<Item = Evidence>) -> Vec<Evidence> {
    let mut first_way = rustc_hash::FxHashMap::default();
    distinct(evidence.into_iter().filter(|found| {
        *first_way.entry((found.file.clone(), found.line)).or_insert_with(|| found.note.clone()) == found.note
    }))
}
