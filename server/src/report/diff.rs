use similar::TextDiff;

use crate::syntax::secrets;

/// A patch that `git apply` takes, unless it had to mask a secret. `before` is absent for a new file.
pub fn unified_diff(path: &str, before: Option<&str>, after: &str) -> String {
    let old_name = before.map_or("/dev/null".to_owned(), |_| format!("a/{path}"));
    let (before, after) = (secrets::masked(before.unwrap_or_default()), secrets::masked(after));
    let diff =
        TextDiff::from_lines(&*before, &*after).unified_diff().header(&old_name, &format!("b/{path}")).to_string();
    diff.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\r' | '\t'), "\u{fffd}")
}
