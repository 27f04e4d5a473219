//! One finding for a terminal: the source with an underline, and the patch as a diff.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use similar::{ChangeTag, TextDiff};

use super::diff::{changed_lines, lines_around};
use super::terminal_line;
use crate::rules::{Finding, Fix, Severity};
use crate::scoring::Analysis;
use crate::skill::FileChange;
use crate::syntax::{Span, secrets};

const WIDTH: usize = 120;
const MAX_EXCERPT_LINES: usize = 3;
/// Of removed lines in one place, and of places.
const MAX_SHOWN: usize = 4;

const HELP: Style = AnsiColor::Cyan.on_default().bold();
const ADDED: Style = AnsiColor::Green.on_default();
const REMOVED: Style = AnsiColor::Red.on_default();

pub(super) struct Excerpts<'a> {
    analysis: &'a Analysis,
    path: &'a str,
}

impl<'a> Excerpts<'a> {
    pub fn new(analysis: &'a Analysis, path: &'a str) -> Self {
        Self { analysis, path }
    }

    /// `note` follows the underline.
    pub fn render(&self, finding: &Finding, note: &str) -> String {
        let (source, masked) = (&self.analysis.skill.source, self.analysis.skill.masked_text());
        let row = source.lines.row(finding.span.start);
        let last = source.lines.line(masked, row + MAX_EXCERPT_LINES - 1);
        let span = Span::new(finding.span.start, finding.span.end.min(last.span.end).max(finding.span.start));
        let shown = lines_around(&self.analysis.skill, span);
        let level = match finding.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Information => Level::INFO,
            Severity::Hint => Level::NOTE.with_name("hint"),
        };
        let title = level.primary_title(terminal_line(&finding.message)).id(finding.rule.id);
        let underline = AnnotationKind::Primary.span(span.start - shown.start..span.end.min(shown.end) - shown.start);
        // The renderer replaces the other control characters. The stand-in has as many bytes, so the underline holds.
        let snippet = Snippet::source(masked[shown].replace(|c| ('\u{80}'..='\u{9f}').contains(&c), "¿"))
            .line_start(row + 1)
            .fold(false)
            .annotation(underline.label((!note.is_empty()).then_some(note)));
        let path = terminal_line(self.path);
        let group = match shown.start == source.line_at(span.start).span.start {
            true => Group::with_title(title).element(snippet.path(path)),
            false => Group::with_title(title)
                .element(Origin::path(path).line(row + 1).char_column(source.position(span.start).column))
                .element(snippet),
        };
        let mut text = Renderer::styled().term_width(WIDTH).render(&[group]) + "\n";
        if let Some(fix) = self.analysis.fixes(finding).first() {
            self.write_fix(&mut text, fix);
        }
        text
    }

    fn write_fix(&self, text: &mut String, fix: &Fix) {
        let mut line =
            |style: Style, content: &str| *text += &format!("{style}{}{style:#}\n", terminal_line(content).trim_end());
        line(HELP, &format!("fix ({}): {}", fix.level.name(), fix.title));
        let mut places = changed_lines(&self.analysis.skill, &fix.edits);
        for (before, after) in places.by_ref().take(MAX_SHOWN) {
            for (style, content) in diff_lines(&before, &after) {
                line(style, &content);
            }
        }
        let more = places.count();
        if more > 0 {
            line(Style::new(), &format!("  … and {more} more like these"));
        }
        for change in &fix.file_changes {
            let FileChange::Write { path, text } = change else { continue };
            let bundle = self.analysis.skill.bundle();
            match bundle.get(path).and_then(|file| bundle.text(file)) {
                Some(before) => {
                    line(Style::new(), &format!("  in {path}:"));
                    diff_lines(&secrets::masked(before), &secrets::masked(text))
                        .iter()
                        .take(4 * MAX_SHOWN)
                        .for_each(|(style, content)| line(*style, content));
                }
                None => line(ADDED, &format!("  new file {path}, {} lines", text.lines().count())),
            }
        }
        if let Some(command) = &fix.command {
            line(ADDED, &format!("  $ {command}    # in the skill's folder"));
        }
    }
}

/// Added lines are the patch, so all of them show. A long run of removed ones is cut short.
fn diff_lines(before: &str, after: &str) -> Vec<(Style, String)> {
    let (before, after) = (before.replace('\r', ""), after.replace('\r', ""));
    let diff = TextDiff::from_lines(&before, &after);
    let mut lines = Vec::new();
    let mut removed = 0;
    for change in diff.iter_all_changes() {
        removed += usize::from(change.tag() == ChangeTag::Delete);
        match change.tag() {
            ChangeTag::Insert => lines.push((ADDED, format!("  + {}", change.value()))),
            ChangeTag::Delete if removed <= MAX_SHOWN => lines.push((REMOVED, format!("  - {}", change.value()))),
            ChangeTag::Delete if removed == MAX_SHOWN + 1 => lines.push((REMOVED, "  - …".to_owned())),
            ChangeTag::Delete | ChangeTag::Equal => {}
        }
    }
    lines
}
