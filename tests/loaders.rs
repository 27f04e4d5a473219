//! The loader models against what the real programs showed their model.

use serde::Deserialize;
use skill_lsp::agents::{SkillFile, Target};

const MEASURED: [Target; 6] =
    [Target::Spec, Target::ClaudeCode, Target::Codex, Target::Gemini, Target::Opencode, Target::ClaudeCode20];

#[derive(Deserialize)]
struct Case {
    folder: String,
    text: String,
    file_name: Option<String>,
    #[serde(default)]
    is_symlink: bool,
    openai_yaml: Option<String>,
    /// A name, a description and the targets that listed the skill so. The others did not list it.
    listed: Vec<(String, String, String)>,
}

#[track_caller]
fn check_cases(cases: &str) {
    let mut disagreements = Vec::new();
    for line in cases.lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        let file = SkillFile {
            text: &case.text,
            file_name: case.file_name.as_deref().unwrap_or("SKILL.md"),
            folder: &case.folder,
            is_symlink: case.is_symlink,
            openai_yaml: case.openai_yaml.as_deref(),
        };
        for target in MEASURED {
            let real = case.listed.iter().find(|(.., targets)| targets.split(' ').any(|id| id == target.id()));
            let real = real.map(|(name, description, _)| (name, description));
            let loaded = target.load(&file);
            if loaded.listing().map(|listing| (&listing.name, &listing.description)) != real {
                disagreements.push(format!("{} {:?}\n  real {real:?}\n  ours {loaded:?}", target.id(), case.text));
            }
        }
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

#[test]
fn agrees_on_single_faults() {
    check_cases(include_str!("data/loaders/basic.jsonl"));
}

#[test]
fn agrees_on_odd_values_and_combined_faults() {
    check_cases(include_str!("data/loaders/varied.jsonl"));
}
