//! What the measured cases in `tests/loaders.rs` cannot show: losses, reasons and the upload rules.

use clap::ValueEnum;
use proptest::prelude::*;

use super::*;

fn load_text(target: Target, text: &str) -> Loaded {
    target.load(&SkillFile { text, file_name: "SKILL.md", folder: "pdf", is_symlink: false, openai_yaml: None })
}

fn load(target: Target, description: &str) -> Loaded {
    load_text(target, &format!("---\nname: pdf\ndescription: {description}\n---\n# Heading\n"))
}

fn loss(target: Target, description: &str) -> Option<Loss> {
    load(target, description).listing().expect("the skill is listed").loss
}

fn dropped(reason: &str) -> Loaded {
    Loaded::Dropped { reason: reason.to_owned() }
}

#[test]
fn each_kind_of_loss_is_named() {
    assert_eq!(loss(Target::ClaudeCode, "Fills forms. Use when:"), Some(Loss::Replaced));
    assert_eq!(loss(Target::ClaudeCode, "\n  - One.\n  - Two."), Some(Loss::Replaced));
    assert_eq!(loss(Target::ClaudeCode20, ">-\n  Fills forms."), Some(Loss::Replaced));
    assert_eq!(loss(Target::ClaudeCode20, "Fills\n  forms."), Some(Loss::Cut));
    assert_eq!(loss(Target::ClaudeCode, "Before --- after."), Some(Loss::Cut));
    assert_eq!(loss(Target::Gemini, "Fixes issue #12."), Some(Loss::Cut));
    assert_eq!(loss(Target::Opencode, "&more Fills forms."), Some(Loss::Cut));
    assert_eq!(loss(Target::Codex, &"x".repeat(1025)), Some(Loss::Truncated));
    assert_eq!(loss(Target::ClaudeCode, &"x".repeat(1537)), Some(Loss::Truncated));
}

#[test]
fn spacing_escaping_comments_and_additions_are_no_loss() {
    let harmless =
        ["|\n  One.\n\n  Two.", "Edits <form> tags.", "Fills forms. # Why.", "Fills.\nwhen_to_use: Scans.", "42"];
    for description in harmless {
        for target in [Target::ClaudeCode, Target::Codex, Target::Gemini] {
            assert_eq!(loss(target, description), None, "{target}: {description}");
        }
    }
    assert_eq!(loss(Target::Codex, &"x".repeat(1024)), None);
}

#[test]
fn a_stand_in_for_no_description_is_a_note_and_no_loss() {
    let loaded = load(Target::ClaudeCode, "");
    let listing = loaded.listing().unwrap();
    assert_eq!((listing.loss, &listing.notes[..]), (None, &[claude_text::FROM_BODY.to_owned()][..]));
}

#[test]
fn codex_notes_that_it_shows_only_names() {
    assert!(load(Target::Codex, "Fills forms.").listing().unwrap().notes[0].contains("only names"));
}

#[test]
fn hiding_on_request_is_not_dropping() {
    for key in ["disable-model-invocation: true", "paths: src/**"] {
        assert!(matches!(load(Target::ClaudeCode, &format!("Fills forms.\n{key}")), Loaded::Hidden { .. }));
    }
    let text = "---\ndescription: Fills forms.\n---\n";
    let openai_yaml = Some("policy:\n  allow_implicit_invocation: false\n");
    let file = SkillFile { text, file_name: "SKILL.md", folder: "pdf", is_symlink: false, openai_yaml };
    assert!(matches!(Target::Codex.load(&file), Loaded::Hidden { .. }));
}

#[test]
fn reasons_name_the_cause() {
    let marked = "\u{feff}---\nname: pdf\ndescription: Fills forms.\n---\n";
    assert_eq!(load_text(Target::Codex, marked), dropped("the file starts with a byte order mark"));
    assert_eq!(load_text(Target::Opencode, "\u{feff}# Title\n"), dropped("the file does not start with a `---` line"));
    assert_eq!(load_text(Target::Gemini, "---\nname: pdf\n"), dropped(NOT_CLOSED));
    assert_eq!(load_text(Target::Codex, "---\n---\n# Title\n"), dropped("its frontmatter is empty"));
    assert_eq!(load(Target::Opencode, "One.\ndescription: Two."), dropped("its frontmatter has `description` twice"));
    assert_eq!(load(Target::Opencode, "2024-01-15"), dropped("YAML does not read its description as text"));
}

#[test]
fn uploads_follow_the_documented_rules() {
    let upload = |description| load(Target::ClaudeUpload, description);
    let named = |name| load_text(Target::ClaudeUpload, &format!("---\nname: {name}\ndescription: Fills forms.\n---\n"));
    assert!(upload("Fills forms of < 5 or > 50 pages.\nallowed-tools: [Read]").listing().is_some());
    assert_eq!(upload("Edits <form> tags."), dropped("its description has a tag in angle brackets"));
    assert_eq!(upload("Fills forms.\nmodel: haiku"), dropped("`model` is not one of the specification's six keys"));
    assert_eq!(upload(&"x".repeat(1025)), dropped("its description is over 1024 characters"));
    assert_eq!(named("claude-pdf"), dropped("its name has the reserved word \"claude\""));
    assert_eq!(named("café"), dropped("its name is not ASCII"));
}

#[test]
fn an_id_is_the_name_in_json_and_on_the_command_line() {
    for target in Target::value_variants() {
        assert_eq!(serde_json::to_value(target).unwrap(), target.id());
        assert_eq!(target.to_possible_value().unwrap().get_name(), target.id());
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(512))]

    #[test]
    fn any_text_is_listed_or_has_a_reason(value in "([-a技😀 :#'\"\\\\\n\r\t\u{85}*&!|>\\[\\]{}]|\\\\ud83d|\nname: |\n  ){0,16}") {
        for &target in Target::value_variants() {
            if let Loaded::Dropped { reason } | Loaded::Hidden { reason } = load(target, &value) {
                prop_assert!(!reason.is_empty());
            }
        }
    }

    #[test]
    fn quoted_text_reaches_every_target_whole(text in "[a-c][a-c :#'\"*&!技]{0,12}") {
        for &target in Target::value_variants() {
            prop_assert_eq!(loss(target, &crate::syntax::yaml::quoted(&text)), None);
        }
    }
}
