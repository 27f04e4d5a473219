//! The valid YAML that StrictYAML, the reference validator's parser, refuses.

use super::rows::{Role, Row, after_quoted, before_comment, rows};

/// The error is a reason for the author.
pub fn check_strict(yaml: &str) -> Result<(), &'static str> {
    // The open maps: the column of their keys, and that of the maps nested in them.
    let mut maps: Vec<(usize, Option<usize>)> = Vec::new();
    for row in rows(yaml) {
        if has_bare_tab(&row) {
            return Err("its frontmatter has a tab outside quotes");
        }
        if row.role != Role::Start {
            continue;
        }
        if row.value.starts_with(['[', '{']) {
            return Err("its frontmatter has an unquoted `[…]` or `{…}` value");
        }
        if row.value.starts_with(['&', '*', '!']) {
            return Err("its frontmatter has a value that YAML takes for an anchor, an alias or a tag");
        }
        while maps.pop_if(|(column, _)| *column > row.indentation().len()).is_some() {}
        if row.key.is_some() && maps.last().is_none_or(|(column, _)| *column < row.column) {
            let parent = maps.last_mut().filter(|_| !row.is_item());
            if parent.is_some_and(|(_, nested)| *nested.get_or_insert(row.column) != row.column) {
                return Err("the maps in its frontmatter are indented by different amounts");
            }
            maps.push((row.column, None));
        }
    }
    Ok(())
}

fn has_bare_tab(row: &Row<'_>) -> bool {
    if matches!(row.role, Role::InBlock | Role::InQuotes) || !row.text.contains('\t') {
        return false;
    }
    let value =
        if row.value.starts_with(['"', '\'']) { after_quoted(row.value).unwrap_or_default() } else { row.value };
    let comment = value[before_comment(value).len()..].trim_start();
    row.text[..row.text.len() - row.value.len()].contains('\t') || value[..value.len() - comment.len()].contains('\t')
}
