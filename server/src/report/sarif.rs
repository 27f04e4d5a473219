//! SARIF 2.1.0, for code scanning.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{explain, inert_json, terminal_line};
use crate::rules::{Finding, Fix, FixLevel, HiddenBy, RULES, Rule, Severity};
use crate::scoring::{Analysis, Score};
use crate::skill::Skill;
use crate::syntax::{Edit, Span, secrets};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// One checked file, and its results.
pub struct Artifact {
    description: Value,
    results: Vec<Value>,
}

/// Hidden findings are only counted: GitHub would show a result even if it were marked as suppressed.
pub fn log<'a>(artifacts: impl Iterator<Item = &'a Artifact> + Clone, errors: &[anyhow::Error]) -> String {
    let notification = |error| json!({"level": "error", "message": message(&secrets::masked(&format!("{error:#}")))});
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "skill-lsp",
                "version": env!("CARGO_PKG_VERSION"),
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": RULES.iter().copied().map(descriptor).collect::<Vec<_>>(),
            }},
            "invocations": [{
                "executionSuccessful": errors.is_empty(),
                "toolExecutionNotifications": errors.iter().map(notification).collect::<Vec<_>>(),
            }],
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
            "artifacts": artifacts.clone().map(|artifact| &artifact.description).collect::<Vec<_>>(),
            "results": artifacts.flat_map(|artifact| &artifact.results).collect::<Vec<_>>(),
        }],
    });
    inert_json(format!("{log}\n"))
}

impl Artifact {
    pub fn new(analysis: &Analysis, path: &str) -> Self {
        let (skill, score, hidden) = (&analysis.skill, analysis.score(), analysis.hidden_counts());
        let location = json!({"uri": utf8_percent_encode(path, ENCODED).to_string()});
        let mut occurrences = FxHashMap::<_, usize>::default();
        let mut result = |finding: &Finding| {
            let fingerprint = finding.fingerprint(skill).to_string().replace(' ', ":");
            let occurrence = *occurrences.entry(fingerprint.clone()).and_modify(|count| *count += 1).or_insert(1);
            let mut result = json!({
                "ruleId": finding.rule.id,
                "ruleIndex": RULES.iter().position(|rule| rule.id == finding.rule.id),
                "level": level(finding.severity()),
                "message": message(&finding.message),
                "locations": [{"physicalLocation": {"artifactLocation": location, "region": region(skill, finding.span)}}],
                "partialFingerprints": {"skillLspFinding/v1": format!("{fingerprint}:{occurrence}")},
                "properties": {"severity": finding.severity(), "priority": finding.priority()},
            });
            let mut fixes: Vec<_> = analysis.fixes(finding).iter().filter_map(|it| fix(skill, it, &location)).collect();
            fixes.dedup();
            if !fixes.is_empty() {
                result["fixes"] = fixes.into();
            }
            result
        };
        let results = analysis.findings.iter().map(&mut result).collect();
        let [comment, configuration, baseline] = HiddenBy::ALL.map(|by| hidden.of(by));
        let hidden = json!({"comment": comment, "configuration": configuration, "baseline": baseline});
        let grade = json!({"score": score.map(Score::total), "grade": score.map(Score::grade), "hidden": hidden});
        Self { description: json!({"location": location, "roles": ["analysisTarget"], "properties": grade}), results }
    }
}

fn descriptor(rule: &Rule) -> Value {
    let text = format!("{} {}", rule.summary, rule.reason);
    json!({
        "id": rule.id,
        "shortDescription": message(rule.summary),
        "fullDescription": message(&text),
        "help": {"text": message(&text)["text"], "markdown": explain::rule(rule).markdown()},
        "defaultConfiguration": {"level": level(rule.impact.severity())},
    })
}

/// Only a fix that a tool can apply as it stands: complete, within this file, and with no secret to cross out.
fn fix(skill: &Skill, fix: &Fix, location: &Value) -> Option<Value> {
    // A byte order mark has no column.
    let is_expressible = |edit: &Edit| {
        secrets::find(&edit.text).is_empty() && !(edit.span.start == 0 && skill.source.frontmatter.has_byte_order_mark)
    };
    if fix.level == FixLevel::Template || !fix.file_changes.is_empty() || !fix.edits.iter().all(is_expressible) {
        return None;
    }
    let mut edits: Vec<_> = fix.edits.iter().collect();
    edits.sort_by_key(|edit| edit.span);
    let replacement =
        |edit: &Edit| json!({"deletedRegion": region(skill, edit.span), "insertedContent": {"text": edit.text}});
    let replacements: Vec<_> = edits.into_iter().map(replacement).collect();
    (!replacements.is_empty()).then(|| {
        json!({
            "description": message(&fix.title),
            "artifactChanges": [{"artifactLocation": location, "replacements": replacements}],
            "properties": {"level": fix.level},
        })
    })
}

fn region(skill: &Skill, span: Span) -> Value {
    let (start, end) = (skill.source.position(span.start), skill.source.position(span.end));
    json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column})
}

/// Even in plain text, SARIF takes `[a](b)` for a link.
fn message(text: &str) -> Value {
    json!({"text": terminal_line(text).replace("](", "] (")})
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Information | Severity::Hint => "note",
    }
}
