use serde_json::{Value, json};

use super::diagnosis::add_diagnosis;
use super::json::round_json;
use super::rounds::add_edit;
use super::{improvement_json, title};
use crate::evals::improve::{Checkpoint, Concern, Improvement, Mode, PromptKind, TestPrompts};
use crate::report::Page;
use crate::report::compare::breaking;
use crate::report::page::Block;
use crate::report::scorecards::shortened;
use crate::syntax::{prose, secrets};

/// What to show at a checkpoint, and then what to ask.
pub struct Question {
    pub page: Page,
    pub json: Value,
    pub text: String,
    /// The words for yes and for no.
    pub choices: [&'static str; 2],
}

pub fn question_at(checkpoint: &Checkpoint, improvement: &Improvement, path: &str) -> Question {
    let (name, mut json) = (prose::excerpt(&improvement.name), improvement_json(improvement, path));
    match checkpoint {
        Checkpoint::Diagnosis(focus) => {
            let mut page = Page::new(title(improvement, ": the diagnosis"));
            improvement.warnings.iter().for_each(|warning| page.paragraph(format!("Warning: {warning}")));
            add_diagnosis(&mut page, &improvement.scorecards[0]);
            improvement.test_prompts.iter().for_each(|prompts| add_prompts(&mut page, prompts));
            let start = focus.as_ref().map_or("measured performance".to_owned(), |focus| focus.title().to_lowercase());
            let place = match improvement.mode {
                Mode::InPlace => "It is in no git repository, so kept edits go into the file, after a backup.",
                _ => "Kept edits go on a new branch.",
            };
            json["checkpoint"] = json!({"kind": "diagnosis"});
            let text = format!("Test {name} on these prompts, and then edit it, likely starting with {start}? {place}");
            Question { page, json, text, choices: ["Continue", "Stop"] }
        }
        Checkpoint::Rewrite => {
            let mut page = Page::new(title(improvement, ": a full rewrite?"));
            add_diagnosis(&mut page, &improvement.scorecards[0]);
            json["checkpoint"] = json!({"kind": "rewrite"});
            let text = format!(
                "{name} scores low enough to allow a full rewrite, which must pass the same gate. Try one, instead of \
                 starting with small edits?"
            );
            Question { page, json, text, choices: ["Rewrite", "Small edits"] }
        }
        Checkpoint::Edit(round, concerns) => {
            let mut page = Page::new(title(
                improvement,
                &format!(": round {}, {}", round.number, round.focus.title().to_lowercase()),
            ));
            add_edit(&mut page, round, path);
            round.trigger_change.iter().for_each(|change| page.paragraph(breaking(change)));
            let mut deeds = Vec::new();
            for concern in concerns {
                deeds.push(match concern {
                    Concern::TriggerWords => "changes its trigger words",
                    Concern::LargeRewrite => "rewrites much of it",
                    Concern::Removal(removed) => {
                        page.push(Block::List(shortened(
                            removed.iter().map(|evidence| format!("Removed: {evidence}")).collect(),
                        )));
                        "removes examples or failure handling"
                    }
                });
            }
            json["checkpoint"] = json!({"kind": "edit", "round": round_json(round, path)});
            let (gain, deeds) = (round.gain().unwrap_or_default(), prose::listed(deeds, "and"));
            let text = format!("This edit to {name} passed the gate ({gain:+.1}), but {deeds}. Keep it?");
            Question { page, json, text, choices: ["Keep", "Reject"] }
        }
    }
}

fn add_prompts(page: &mut Page, prompts: &TestPrompts) {
    page.heading(2, "Held-out prompts");
    let path = prompts.path.display();
    page.paragraph(match prompts.is_drafted {
        true => format!(
            "A model drafted these, and the one that edits never sees them. To change them, stop and edit `{path}`."
        ),
        false => format!("From `{path}`. The model that edits never sees them."),
    });
    let lines = prompts.prompts.iter().map(|prompt| {
        let kind = match prompt.kind {
            PromptKind::ShouldTrigger => "Should trigger",
            PromptKind::ShouldNotTrigger => "Should not trigger",
            PromptKind::Edge => "Edge case",
        };
        let expected =
            if prompt.expected.is_empty() { String::new() } else { format!(" Expected: {}", prompt.expected) };
        secrets::masked(&format!("{kind}: “{}”{expected}", prompt.prompt)).into_owned()
    });
    page.push(Block::List(lines.collect()));
}
