//! A model's edits, in SkillOpt's form, and how they are made.

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::syntax::{Edit, Source, Span, apply_edits, prose};

pub(super) const MOST_EDITS: usize = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub(super) enum Change {
    Append {
        content: String,
    },
    InsertAfter {
        target: String,
        content: String,
    },
    Replace {
        target: String,
        content: String,
    },
    Delete {
        target: String,
    },
    /// The whole file.
    Rewrite {
        content: String,
    },
}

/// The text after the changes. Every target is looked for in the text as it is now.
pub(super) fn applied(source: &Source, changes: &[Change]) -> Result<String> {
    ensure!(changes.len() <= MOST_EDITS, "it makes {} edits, and a round allows {MOST_EDITS}", changes.len());
    let mut edits = Vec::new();
    for (change, number) in changes.iter().zip(1..) {
        edits.push(change.edit(source).map_err(|error| anyhow::anyhow!("the target of edit {number} {error}"))?);
    }
    edits.sort_by_key(|edit| edit.span);
    ensure!(edits.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start), "two of its edits overlap");
    let text = apply_edits(&source.text, &edits);
    ensure!(text != source.text, "it changes nothing");
    Ok(text)
}

impl Change {
    fn edit(&self, source: &Source) -> Result<Edit> {
        Ok(match self {
            Self::Append { content } => {
                source.insert_block(source.text.len(), content.trim_start_matches(['\r', '\n']))
            }
            Self::InsertAfter { target, content } => {
                let next_line = source.line_at(only_match(source, target)?.end - 1).next;
                match content.trim_start_matches(['\r', '\n']) {
                    section if section.starts_with('#') && !source.markdown.in_code(next_line) => {
                        source.insert_block(next_line, section)
                    }
                    _ => source.insert_lines(next_line, &format!("{}\n", content.trim_end())),
                }
            }
            Self::Replace { target, content } => {
                Edit::replace(only_match(source, target)?, source.with_newlines(content))
            }
            Self::Delete { target } => Edit::delete(with_emptied_lines(source, only_match(source, target)?)),
            Self::Rewrite { content } => {
                Edit::replace(Span::whole(&source.text), source.with_newlines(&format!("{}\n", content.trim())))
            }
        })
    }
}

fn only_match(source: &Source, target: &str) -> Result<Span> {
    ensure!(!target.trim().is_empty(), "is empty");
    let (written, shown) = (source.with_newlines(target), prose::excerpt(target));
    let Some((first, last)) = source.text.find(&written).zip(source.text.rfind(&written)) else {
        bail!("is not in the file: “{shown}”");
    };
    let [first_line, last_line] = [first, last].map(|offset| source.lines.row(offset) + 1);
    ensure!(first == last, "is ambiguous, being on line {first_line} and again on line {last_line}: “{shown}”");
    Ok(Span::sized(first, written.len()))
}

/// Deleting whole lines leaves no empty line, and deleting a paragraph no double gap.
fn with_emptied_lines(source: &Source, span: Span) -> Span {
    let (first, last) = (source.line_at(span.start), source.line_at(span.end - 1));
    let is_blank = |start, end| source.text[start..end].trim().is_empty();
    if !is_blank(first.span.start, span.start) || !is_blank(span.end, last.next) {
        return span;
    }
    let above = first.span.start.checked_sub(1).map(|offset| source.line_at(offset));
    let is_gap_below = last.next == source.text.len() || source.line_at(last.next).is_blank();
    let gap_above = above.filter(|line| line.is_blank() && is_gap_below);
    Span::new(gap_above.unwrap_or(first).span.start, last.next)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;

    const TEXT: &str = "# Bake\n\n1. Mix.\n2. Rest it.\n\nIn short, bake.\n\nServe it, éh.";

    fn after(text: &str, changes: Value) -> Result<String, String> {
        let changes: Vec<Change> = serde_json::from_value(changes).unwrap();
        applied(&Source::parse(text.to_owned()).unwrap(), &changes).map_err(|error| error.to_string())
    }

    #[test]
    fn edits_keep_the_files_line_endings_and_spacing() {
        let changes = json!([
            {"op": "append", "content": "\n## Limits\n\nNo rye."},
            {"op": "insert_after", "target": "Rest", "content": "3. Bake."},
            {"op": "replace", "target": "Mix.\n2.", "content": "Knead.\n2."},
            {"op": "delete", "target": "In short, bake."},
        ]);
        let expected = "# Bake\n\n1. Knead.\n2. Rest it.\n3. Bake.\n\nServe it, éh.\n\n## Limits\n\nNo rye.\n";
        for ending in ["\n", "\r\n"] {
            assert_eq!(after(&TEXT.replace('\n', ending), changes.clone()), Ok(expected.replace('\n', ending)));
        }
    }

    #[test]
    fn a_target_must_match_exactly_once() {
        let delete = |target| json!({"op": "delete", "target": target});
        for (changes, cause) in [
            (json!([delete("Mix"), delete("Stir")]), "the target of edit 2 is not in the file: “Stir”"),
            (json!([delete(" it")]), "the target of edit 1 is ambiguous, being on line 4 and again on line 8: “it”"),
            (json!([delete(" ")]), "the target of edit 1 is empty"),
            (json!([delete("In short"), delete("short, ")]), "two of its edits overlap"),
            (json!(vec![delete("Mix"); 5]), "it makes 5 edits, and a round allows 4"),
            (json!([]), "it changes nothing"),
        ] {
            assert_eq!(after(TEXT, changes), Err(cause.to_owned()));
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn deleting_any_target_takes_only_it_and_white_space(text in "[abé \r\n]{0,12}", target in "[abé \n]{1,3}") {
            let letters = |text: &str| text.chars().filter(|letter| !letter.is_whitespace()).count();
            if let Ok(shorter) = after(&text, json!([{"op": "delete", "target": target}])) {
                prop_assert_eq!(letters(&shorter) + letters(&target), letters(&text));
            }
        }
    }
}
