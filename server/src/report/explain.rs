//! The documentation of rules, for `explain` and the rule reference.

use super::Page;
use super::page::Block;
use crate::rules::{Rule, SUBJECTS};

pub fn rule(rule: &Rule) -> Page {
    let mut page = Page::new(rule.id.to_owned());
    describe(&mut page, rule);
    page
}

/// One line a rule.
pub fn index() -> Page {
    let mut page = Page::new("Rules".to_owned());
    for (subject, rules) in SUBJECTS {
        page.heading(2, subject);
        let row =
            |rule: &&Rule| [rule.id, rule.impact.severity().name(), rule.fix.name(), rule.summary].map(str::to_owned);
        page.table(["Rule", "Severity", "Fix", "Problem"], rules.iter().map(row));
    }
    page
}

/// Every rule in full: `docs/rules.md`.
pub fn reference() -> Page {
    let mut page = Page::new("Rules".to_owned());
    page.paragraph(
        "This page is generated from the rules; `skill-lsp explain RULE` prints one entry. An example shows only the keys and \
         text that matter. `==> path <==` starts another file or names a target, and `…` stands for a hundred lines.",
    );
    for (subject, rules) in SUBJECTS {
        page.heading(2, subject);
        for rule in rules {
            page.heading(3, rule.id);
            describe(&mut page, rule);
        }
    }
    page
}

fn describe(page: &mut Page, rule: &Rule) {
    page.paragraph(format!("{} {}", rule.summary, rule.reason));
    let (severity, fix) = (rule.impact.severity().name(), rule.fix.name());
    page.paragraph(format!("Usual severity: {severity}. Best fix: {fix}. Basis: {}.", rule.basis.describe()));
    for (label, example) in [("Flagged:", rule.bad), ("Not flagged:", rule.good)] {
        page.paragraph(label);
        let is_invisible = |c: char| c == '\u{feff}' || c >= '\u{e0000}';
        let visible =
            example.chars().map(|c| if is_invisible(c) { format!("<U+{:04X}>", u32::from(c)) } else { c.to_string() });
        page.push(Block::Code(crate::syntax::secrets::masked(&visible.collect::<String>()).into_owned()));
    }
}
