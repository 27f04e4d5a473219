//! Workflow commands that GitHub Actions shows as annotations.

use super::escape::without_workflow_commands;
use super::terminal_line;
use crate::rules::{Finding, Severity};
use crate::scoring::Analysis;
use crate::skill::SettingsFault;
use crate::syntax::{Position, secrets};

/// One line for each finding, and one for a grade below the minimum.
pub fn annotations(analysis: &Analysis, path: &str, low_grade: Option<&str>) -> String {
    let source = &analysis.skill.source;
    let annotation = |finding: &Finding| {
        let level = match finding.severity() {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Information | Severity::Hint => "notice",
        };
        let (start, end) = (source.position(finding.span.start), source.position(finding.span.end));
        // The log shows only the message, so that has the place too.
        let message = format!("{path}:{}:{}: {} ({})", start.line, start.column, finding.message, finding.rule.id);
        command(level, finding.rule.id, &place(path, start, end), &message)
    };
    let top = Position { line: 1, column: 1 };
    let grade = low_grade.map(|message| command("error", "min-grade", &place(path, top, top), message));
    analysis.findings.iter().map(annotation).chain(grade).collect()
}

pub fn fault(fault: &SettingsFault, path: &str) -> String {
    command("error", "configuration", &place(path, fault.position, fault.position), &fault.to_string())
}

pub fn failure(error: &anyhow::Error) -> String {
    command("error", "failure", "", &format!("{error:#}"))
}

/// GitHub takes columns only within one line.
fn place(path: &str, start: Position, end: Position) -> String {
    let columns = (start.line == end.line).then(|| format!(",col={},endColumn={}", start.column, end.column));
    let path = data(path).replace(':', "%3A").replace(',', "%2C");
    format!(",file={path},line={},endLine={}{}", start.line, end.line, columns.unwrap_or_default())
}

fn command(level: &str, title: &str, place: &str, message: &str) -> String {
    format!("::{level} title=skill-lsp ({title}){place}::{}\n", data(&secrets::masked(message)))
}

fn data(text: &str) -> String {
    without_workflow_commands(&terminal_line(text)).replace('%', "%25")
}
