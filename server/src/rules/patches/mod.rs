//! Edits that several rules share, or that are too large to sit beside their check.

pub(super) mod metadata;
pub(super) mod rewrite;
pub(super) mod sections;
pub(super) mod split;
pub(super) mod swap;

use super::engine::Fix;
use crate::skill::body::examples::Examples;
use crate::skill::placeholders::todo;
use crate::skill::{BundledFile, FileChange, Skill};
use crate::syntax::{Edit, Source, Span, apply_edits};

/// A template that asks for more after a sentence, or for a comment after a line of code.
pub(super) fn prompt_after(skill: &Skill, offset: usize, title: &str, what: &str) -> Fix {
    let edit = if skill.markdown().in_code_block(offset) {
        let line = skill.source.line_at(offset);
        let mark = if line.text.trim_end().ends_with([';', '{']) { "//" } else { "#" };
        let comment = format!("{}{mark} {}\n", &line.text[..line.indent()], todo(what));
        skill.source.insert_lines(line.span.start, &comment)
    } else {
        let sentence = skill.sentence_at(offset);
        let in_cell = skill.text()[sentence].strip_suffix('|').map(|row| sentence.start + row.trim_end().len());
        Edit::insert(in_cell.unwrap_or(sentence.end), format!(" {}", todo(what)))
    };
    Fix::template(title, [edit])
}

/// Deletes a sentence with the space after it, or a whole paragraph with the blank line after it.
pub(super) fn remove_text(skill: &Skill, span: Span) -> Edit {
    let (first, last) = (skill.source.line_at(span.start), skill.source.line_at(span.end));
    let (lead, rest) = (&skill.text()[first.span.start..span.start], &skill.text()[span.end..last.span.end]);
    if lead.contains(char::is_alphabetic) || !rest.trim().is_empty() {
        let after = rest.len() - rest.trim_start().len();
        let before = if rest.trim().is_empty() { lead.len() - lead.trim_end().len() } else { 0 };
        return Edit::delete(Span::new(span.start - before, span.end + after));
    }
    let follows_blank = first.span.start > 0 && skill.source.line_at(first.span.start - 1).is_blank();
    let next = skill.source.line_at(last.next);
    Edit::delete(Span::new(first.span.start, if follows_blank && next.is_blank() { next.next } else { last.next }))
}

/// A template that leaves a comment above a line of the frontmatter.
pub(super) fn note_in_frontmatter(skill: &Skill, offset: usize, title: &str, what: &str) -> Fix {
    Fix::template(title, [skill.source.insert_lines(offset, &format!("# {}\n", todo(what)))])
}

/// A template for a change that is spread over the body. A bare placeholder would mark the last section as unfilled.
pub(super) fn note_at_end(skill: &Skill, title: &str, what: &str) -> Fix {
    Fix::template(title, [skill.source.insert_block(skill.text().len(), &format!("Note: {}", todo(what)))])
}

/// Edits the file whose pairs of examples are scored: the skill itself, or a linked document.
pub(super) fn in_paired_examples(
    skill: &Skill,
    title: &str,
    edit: impl Fn(&Source, &Examples) -> Option<Vec<Edit>>,
) -> Option<Fix> {
    let (document, examples) = skill.paired_examples()?;
    let Some(path) = document else { return Some(Fix::rewrite(title, edit(&skill.source, examples)?)) };
    let source = Source::parse(skill.bundle().text(skill.bundle().get(path)?)?.to_owned()).ok()?;
    let text = apply_edits(&source.text, &edit(&source, examples)?);
    Some(Fix::rewrite(format!("{title} in `{path}`"), []).with(FileChange::Write { path: path.to_owned(), text }))
}

/// Lists bundled files at the end of the body, each document with its title.
pub(super) fn link_files(skill: &Skill, files: &[&BundledFile]) -> Fix {
    let item = |file: &&BundledFile| {
        let text = skill.bundle().text(file).filter(|_| file.is_markdown()).unwrap_or_default();
        let title =
            text.lines().take(20).find_map(|line| line.strip_prefix("# ")).map(|title| format!(": {}", title.trim()));
        format!("- {}{}\n", link_to(&file.path), title.unwrap_or_default())
    };
    let has_list = skill.markdown().headings.last().is_some_and(|last| &skill.text()[last.title] == "Bundled files");
    let lead = if skill.body.is_english && !has_list {
        "## Bundled files\n\nUse these when the task calls for them:\n\n"
    } else {
        ""
    };
    let list: String = files.iter().map(item).collect();
    let title = if files.len() == 1 { "Link the file from here" } else { "Link the files from here" };
    Fix::rewrite(title, [skill.source.insert_block(skill.text().len(), &format!("{lead}{list}"))])
}

pub(super) fn link_to(path: &str) -> String {
    format!("[{path}]({})", if path.contains([' ', '(', ')']) { format!("<{path}>") } else { path.to_owned() })
}
