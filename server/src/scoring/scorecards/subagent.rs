//! darwin's changes for a subagent file, whose body is a whole system prompt with no user to talk to.

use super::Class::{Deterministic, Judged, Live, Proxy};
use super::tally::{NEEDS_JUDGE, NEEDS_RUN, Tally};
use super::{Definition, Outcome, Scale, Signals, darwin};

pub(super) fn variant(dimension: &'static Definition) -> &'static Definition {
    VARIANTS.iter().find(|variant| variant.id == dimension.id).unwrap_or(dimension)
}

static VARIANTS: [Definition; 5] = [
    darwin::dimension(
        ("darwin.frontmatter", "Frontmatter quality", "Structure", Deterministic, 7),
        "Does the subagent declare name, description, tools and model, with a description that says when to delegate?",
        "Declare name, description, tools and model, and list only tools that a subagent can get",
        frontmatter,
    ),
    darwin::dimension(
        ("darwin.failure-modes", "Failure-mode encoding", "Structure", Proxy, 12),
        "Does it say what to do when a step fails, and require failed tool calls to be labelled, so that the caller \
         does not take an error for data?",
        "Have it label each failed tool call, as in [tool failure: reason], and say what to try next",
        |signals| {
            let unlabelled = signals.findings(&["unlabelled-tool-failure"]);
            let tally = darwin::failure_tally(signals).deduct(2, &unlabelled);
            let tally =
                if unlabelled.is_empty() { tally.at_least(6, "it has failed tool calls labelled") } else { tally };
            signals.if_written(signals.in_english(tally.out_of_ten()))
        },
    ),
    darwin::dimension(
        ("darwin.checkpoints", "Checkpoint design", "Structure", Deterministic, 6),
        "Is it free of instructions to ask or wait for the user, whom a subagent cannot reach? 10 if so, else 5.",
        "Have it return the question to its caller, and put checkpoints in the delegating prompt",
        |signals| {
            let tally = Tally::new(signals, 10).deduct(5, &signals.findings(&["subagent-asks-user"]));
            signals.in_english(tally.or_clean("it never asks or waits for the user").out_of_ten())
        },
    ),
    darwin::dimension(
        ("darwin.architecture", "Overall architecture", "Effect", Proxy, 12),
        "Is the hierarchy clear, with no repetition or filler, and is the list of tools the smallest that works?",
        "List only the tools that it needs, and cut the filler and the repeats",
        |signals| {
            let tally = darwin::architecture_tally(signals).deduct(2, &signals.findings(&["unrestricted-subagent"]));
            signals.if_written(tally.or_clean(darwin::SOUND_ARCHITECTURE).out_of_ten())
        },
    ),
    darwin::dimension(
        (darwin::PERFORMANCE, "Measured performance", "Effect", Live, 23),
        "When a real task is delegated, does the returned summary meet the intent and hold no unlabelled error text?",
        "Read the summaries that it returned, and mend what misled it",
        |_| NEEDS_RUN,
    ),
];

/// Outside the total.
pub(super) static CHECKS: [Definition; 2] = [
    judged(
        "darwin.self-sufficient",
        "The prompt stands alone",
        "Does the body work as a whole system prompt, without leaning on the host's prompt or conversation?",
        "Repeat in the body whatever it needs from the host's prompt",
    ),
    judged(
        "darwin.least-tools",
        "No needless tool or delegation",
        "Is every listed tool needed, and is any delegation at most five levels deep?",
        "Remove the tools that no step uses",
    ),
];

const fn judged(id: &'static str, title: &'static str, question: &'static str, fix: &'static str) -> Definition {
    Definition {
        id,
        title,
        group: "Subagent",
        class: Judged,
        scale: Scale::PassFail,
        weight: 0,
        question,
        fix,
        measure: |_| NEEDS_JUDGE,
    }
}

fn frontmatter(signals: &Signals) -> Outcome {
    let lacks = |key| signals.skill.entry(key).is_none();
    darwin::frontmatter_tally(signals)
        .deduct_if(lacks("tools") && lacks("disallowedTools"), 1, "no tools key")
        .deduct_if(lacks("model"), 1, "no model key")
        .deduct(1, &signals.findings(&["ungranted-tool"]))
        .or_clean("name, description, tools and model are all declared")
        .out_of_ten()
}
