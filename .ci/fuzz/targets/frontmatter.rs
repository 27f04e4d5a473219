//! Any text is read without a panic, by us and by each agent's loader, and a value that is set reads back.
#![no_main]

use skill_lsp::agents::Target;
use skill_lsp::syntax::apply_edits;
use skill_lsp::syntax::frontmatter::Frontmatter;

const VALUE: &str = "Weighs: \"flour\" # it's 技";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(skill) = skill_lsp_fuzz::skill(text) else { return };
    for target in Target::DEFAULT.into_iter().chain([Target::ClaudeUpload, Target::ClaudeCode20]) {
        skill.load(target);
    }
    let frontmatter = &skill.source.frontmatter;
    for entry in frontmatter.entries.iter().flat_map(|entry| entry.children(text).into_iter().chain([entry.clone()])) {
        for span in [entry.key_span, entry.value_span, entry.lines, entry.anchor(text), entry.content_span(text)] {
            assert!(text.get(span.range()).is_some(), "{span:?} in {text:?}");
        }
    }
    if frontmatter.error.is_none() && frontmatter.get("description").is_some_and(|entry| entry.is_placed()) {
        let changed = apply_edits(text, [&skill.source.set_text("description", VALUE)]);
        if let Ok(after) = Frontmatter::parse(&changed) {
            assert_eq!(after.text("description"), Some(VALUE), "{text:?} became {changed:?}");
        }
    }
});
