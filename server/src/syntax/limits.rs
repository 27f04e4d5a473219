pub const MAX_FILE_BYTES: usize = 2 * 1024 * 1024;
pub(super) const MAX_FRONTMATTER_BYTES: usize = 64 * 1024;
pub(super) const MAX_FRONTMATTER_DEPTH: usize = 64;
/// A node counts as one byte plus its text.
pub(super) const MAX_EXPANDED_BYTES: usize = 4 * MAX_FRONTMATTER_BYTES;

/// Why a file is refused without being analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LimitExceeded {
    #[error("the file is over the 2 MiB limit")]
    FileSize,
    #[error("the frontmatter is over the 64 KiB limit")]
    FrontmatterSize,
    #[error("the frontmatter is nested deeper than the limit of 64 levels")]
    FrontmatterDepth,
    #[error("the frontmatter's YAML aliases expand past the 256 KiB limit")]
    AliasExpansion,
}
