//! A report as blocks, so that each report is written once for the terminal, Markdown and HTML.

use std::fmt::Write;

use anstream::adapter::strip_str;
use askama::Template;

use super::chart::Chart;
use super::escape::{code_parts, inert_html};
use super::overview::{NONE, Ranking};
use super::{markdown_text, terminal_line};

const BOLD: anstyle::Style = anstyle::Style::new().bold();

#[derive(Default, Template)]
#[template(path = "page.html")]
pub struct Page {
    pub title: String,
    blocks: Vec<Block>,
}

/// Text may hold `code` in backticks, and nothing else is markup.
pub(super) enum Block {
    Heading(usize, String),
    Paragraph(String),
    List(Vec<String>),
    /// The first row is the header.
    Table(Vec<Vec<String>>),
    Code(String),
    /// Already styled for a terminal.
    Styled(String),
    Chart(Chart),
    Ranking(Ranking),
    /// Where a ranking's link leads, in HTML.
    ReportStart(usize),
}

impl Page {
    pub(super) fn new(title: String) -> Self {
        Self { blocks: vec![Block::Heading(1, title.clone())], title }
    }

    /// Several reports, one after the other.
    pub fn joined(pages: Vec<Self>) -> Self {
        let title = match &pages[..] {
            [only] => only.title.clone(),
            _ => format!("{} skills", pages.len()),
        };
        Self { title, blocks: pages.into_iter().flat_map(|page| page.blocks).collect() }
    }

    /// As one of the reports that a ranking links to.
    pub(super) fn numbered(mut self, number: usize) -> Self {
        self.blocks.insert(0, Block::ReportStart(number));
        self
    }

    pub(super) fn push(&mut self, block: Block) {
        self.blocks.push(block);
    }

    pub(super) fn heading(&mut self, level: usize, text: impl Into<String>) {
        self.push(Block::Heading(level, text.into()));
    }

    pub(super) fn paragraph(&mut self, text: impl Into<String>) {
        self.push(Block::Paragraph(text.into()));
    }

    pub(super) fn table<const N: usize>(&mut self, header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) {
        self.push(Block::Table(std::iter::once(header.map(str::to_owned)).chain(rows).map(Vec::from).collect()));
    }

    /// With colours, which the output stream strips unless it is a terminal.
    pub fn text(&self) -> String {
        let lines = |items: &mut dyn Iterator<Item = &str>, lead: &str| {
            items
                .map(|item| format!("{lead}{}", terminal_line(item)).trim_end().to_owned())
                .collect::<Vec<_>>()
                .join("\n")
        };
        self.rendered(|block| match block {
            Block::Heading(_, text) => format!("{BOLD}{}{BOLD:#}", terminal_line(text)),
            Block::Paragraph(text) => terminal_line(text),
            Block::List(items) => lines(&mut items.iter().map(String::as_str), "  - "),
            Block::Table(rows) => aligned(rows),
            Block::Code(code) => lines(&mut code.lines(), "    "),
            Block::Styled(text) => text.trim_end().to_owned(),
            Block::Ranking(ranking) => aligned(&ranking.table()),
            Block::Chart(_) | Block::ReportStart(_) => String::new(),
        })
    }

    pub fn markdown(&self) -> String {
        self.rendered(|block| match block {
            Block::Heading(level, text) => format!("{} {}", "#".repeat(*level), inline_markdown(text)),
            Block::Paragraph(text) => inline_markdown(text),
            Block::List(items) => {
                items.iter().map(|item| format!("- {}", inline_markdown(item))).collect::<Vec<_>>().join("\n")
            }
            Block::Table(rows) => markdown_table(rows),
            Block::Code(code) => fenced(code),
            Block::Styled(text) => fenced(&strip_str(text).to_string()),
            Block::Ranking(ranking) => markdown_table(&ranking.table()),
            Block::Chart(_) | Block::ReportStart(_) => String::new(),
        })
    }

    pub fn html(&self) -> String {
        inert_html(&self.to_string())
    }

    fn rendered(&self, render: impl Fn(&Block) -> String) -> String {
        self.blocks.iter().map(render).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
    }
}

fn inline_markdown(text: &str) -> String {
    code_parts(text)
        .map(|(is_code, part)| if is_code { format!("`{}`", terminal_line(part)) } else { markdown_text(part) })
        .collect()
}

/// Short cells are padded, so that the table also reads well unrendered.
fn markdown_table(rows: &[Vec<String>]) -> String {
    const MAX_PADDED: usize = 40;
    let mut rows: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(|cell| markdown_text(cell)).collect()).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).clamp(3, MAX_PADDED);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    rows.insert(1, widths.iter().map(|width| "-".repeat(*width)).collect());
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| format!("| {cell:width$} "));
        cells.collect::<String>() + "|"
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// The fence is longer than any run of backticks inside it.
fn fenced(code: &str) -> String {
    let fence = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    let lines: String = code.trim_matches(['\n', '\r']).lines().map(|line| terminal_line(line) + "\n").collect();
    format!("{fence}text\n{lines}{fence}")
}

/// Text in the first column and wherever it is not a number goes left, and numbers go right.
fn aligned(rows: &[Vec<String>]) -> String {
    // The formatter panics on a greater width.
    const MAX_PADDED: usize = u16::MAX as usize;
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(MAX_PADDED);
    let is_figure =
        |cell: &str| cell == NONE || cell.starts_with(|c: char| c.is_ascii_digit()) && !cell.ends_with(".md");
    let is_numeric = |column: usize| rows[1..].iter().all(|row| is_figure(&row[column]));
    let columns: Vec<_> = (0..rows[0].len()).map(|column| (width(column), is_numeric(column))).collect();
    let lines = rows.iter().map(|row| {
        let mut line = String::new();
        for (cell, &(width, is_numeric)) in row.iter().map(|cell| terminal_line(cell)).zip(&columns) {
            let _ = if is_numeric { write!(line, "  {cell:>width$}") } else { write!(line, "  {cell:width$}") };
        }
        line.trim_end().to_owned()
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_shows_a_huge_cell_whole() {
        let (mut page, cell) = (Page::default(), "a".repeat(70_000));
        page.table(["Expectation"], [[cell.clone()]]);
        assert_eq!(page.text(), format!("  Expectation\n  {cell}\n"));
    }
}
