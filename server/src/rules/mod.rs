//! The rules, one a file, in folders by subject. `engine` says what a rule is.

mod anti_patterns;
mod conciseness;
mod consequences;
mod description;
mod discovery;
mod engine;
mod examples;
mod files;
mod frontmatter;
mod hazards;
mod length;
mod name;
mod patches;
pub mod points;
mod prelude;
mod safety;
mod structure;
mod subagents;
mod suppressions;

use std::sync::LazyLock;

pub use engine::*;
pub use files::unmentioned_file::unmentioned as unmentioned_files;
pub use name::naming::format_faults as name_faults;

/// In running order: a rule may stay silent about a cause that an earlier one has named.
pub static SUBJECTS: [(&str, &[&Rule]); 14] = [
    ("Discovery", discovery::RULES),
    ("Frontmatter", frontmatter::RULES),
    ("Name", name::RULES),
    ("Description", description::RULES),
    ("Length", length::RULES),
    ("Structure", structure::RULES),
    ("Examples", examples::RULES),
    ("Conciseness", conciseness::RULES),
    ("Anti-patterns", anti_patterns::RULES),
    ("Files", files::RULES),
    ("Hazards", hazards::RULES),
    ("Safety", safety::RULES),
    ("Subagents", subagents::RULES),
    ("Suppressions", suppressions::RULES),
];

pub static RULES: LazyLock<Vec<&Rule>> =
    LazyLock::new(|| SUBJECTS.iter().flat_map(|(_, rules)| *rules).copied().collect());

pub fn find(id: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.id == id)
}
