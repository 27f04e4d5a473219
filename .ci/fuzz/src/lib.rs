//! What the fuzz targets share.

use std::path::Path;
use std::sync::LazyLock;

use skill_lsp::skill::Skill;
use skill_lsp::workspace::load_skill;

static EXAMPLE: LazyLock<Skill> = LazyLock::new(|| {
    load_skill(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/flawed/release-notes")).unwrap()
});

/// This text in the example's folder, unless it is past a limit.
pub fn skill(text: &str) -> Option<Skill> {
    EXAMPLE.with_text(text.to_owned()).ok()
}
