//! Faults among the bundled files. Those that a rule finds are taken from its findings.

use super::{Document, Effect, Evidence, Signals};
use crate::rules::{Impact, unmentioned_files};
use crate::skill::body::mentions::{self, MentionForm};
use crate::syntax::{LineIndex, prose, secrets};

pub struct FileFaults {
    /// From the body.
    pub dead_references: Vec<Evidence>,
    /// From the documents that the body links.
    pub dead_links_beyond: Vec<Evidence>,
    pub orphans: Vec<Evidence>,
    pub bundled_secrets: Vec<Evidence>,
}

impl FileFaults {
    pub fn new(signals: &Signals) -> Self {
        let skill = signals.skill;
        // A minor one leads out of a skill that may be a partial copy.
        let dead = signals.analysis.all_findings();
        let dead = dead.filter(|finding| finding.rule.id == "broken-reference" && finding.impact != Impact::Minor);
        let orphans = unmentioned_files(skill).into_iter().map(|file| Evidence {
            file: file.path.clone(),
            ..signals.overall(Effect::Fault, format!("nothing mentions {}", file.path))
        });
        Self {
            dead_references: dead.map(|finding| signals.at(Effect::Fault, "dead reference", finding.span)).collect(),
            dead_links_beyond: signals.documents().skip(1).flat_map(|document| dead_links(signals, document)).collect(),
            orphans: orphans.collect(),
            bundled_secrets: bundled_secrets(signals),
        }
    }
}

/// Links to Markdown files inside the skill. Anything else may belong to the project that a template is for.
fn dead_links(signals: &Signals, document: Document) -> Vec<Evidence> {
    let bundle = signals.skill.bundle();
    let folder = &document.path[..document.path.len() - mentions::file_name(document.path).len()];
    let is_template = prose::has_any(document.path, &["assets", "template", "templates", "example", "examples"]);
    let links = mentions::find(document.source).into_iter().filter(|mention| {
        let path = mentions::normalised(&format!("{folder}{}", mention.path));
        mention.form == MentionForm::Link
            && !is_template
            && path.ends_with(".md")
            && !mention.path.starts_with('/')
            && !path.starts_with("../")
            && !path.contains(['{', '<', '$', '*'])
            && !path.eq_ignore_ascii_case("SKILL.md")
            && !bundle.exists(&path)
            && !bundle.exists(&mention.path)
    });
    links.map(|link| document.evidence(Effect::Fault, "dead link", link.span)).collect()
}

fn bundled_secrets(signals: &Signals) -> Vec<Evidence> {
    let bundle = signals.skill.bundle();
    let mut found = Vec::new();
    for file in bundle.files().iter().filter(|file| (file.is_markdown() || file.is_script()) && !file.is_housekeeping())
    {
        let text = bundle.text(file).unwrap_or_default();
        if let Some(secret) = secrets::find(text).first() {
            let line = Some(LineIndex::new(text).row(secret.span.start) + 1);
            let note = format!("holds {}", secret.format.kind);
            found.push(Evidence {
                file: file.path.clone(),
                line,
                end_line: line,
                ..signals.overall(Effect::Fault, note)
            });
        }
    }
    found
}
