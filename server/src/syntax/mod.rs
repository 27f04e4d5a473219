//! Turns text into ranges, frontmatter entries and Markdown blocks. Broken input is described, never rejected:
//! only a stated limit stops a parse.

mod edit;
pub mod frontmatter;
mod limits;
mod lines;
pub mod markdown;
pub mod prose;
pub mod secrets;
mod source;
mod span;
pub mod yaml;

pub use edit::{Edit, apply_edits};
pub use limits::{LimitExceeded, MAX_FILE_BYTES};
pub use lines::{Line, LineIndex, Position, lines_in};
pub use source::Source;
pub use span::Span;

pub fn without_byte_order_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}
