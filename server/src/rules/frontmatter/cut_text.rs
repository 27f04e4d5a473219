use crate::rules::consequences;
use crate::rules::prelude::*;
use crate::syntax::frontmatter::{Entry, FaultKind};

pub(crate) static RULE: Rule = Rule {
    id: "cut-text",
    summary: "An agent reads only part of a value.",
    reason: "In unquoted text ` #` starts a comment, and a leading `&` or `!` takes the first word. Claude Code also \
        ends the frontmatter at any `---`, even in quotes, and cannot read a quoted value that wraps without \
        indentation. The file still parses, so nothing warns you. The fix quotes the whole text, or writes the \
        dashes as one.",
    basis: Basis::Agents,
    impact: Impact::Broken,
    fix: FixLevel::Safe,
    scope: Scope::Both,
    bad: "description: Posts a converted recipe to the #kitchen channel.",
    good: "description: \"Posts a converted recipe to the #kitchen channel.\"",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    for entry in skill.entries() {
        let Some(fault) = entry.fault.as_ref().filter(|fault| fault.is_misreading) else { continue };
        let Some(repair) = fault.repair.clone() else { continue };
        let (cause, otherwise) = match fault.kind {
            FaultKind::Comment => ("YAML takes the text from # on for a comment", "agents never see it"),
            FaultKind::Unindented => ("This line continues the value above but is not indented", "agents misread it"),
            FaultKind::BadEscape => {
                ("In double quotes YAML takes this backslash for an escape", "agents read the path garbled")
            }
            _ => ("YAML takes the first word for an anchor or a tag", "agents never see it"),
        };
        let finding = findings.add(fault.span, consequences::explain(skill, cause, otherwise));
        if entry.key == "description" {
            finding.cap(Category::Description, 0);
        }
        finding.fix(move |_| Fix::safe("Quote the whole value on one line", [repair.clone()]));
    }
    check_dashes(skill, findings);
}

fn check_dashes(skill: &Skill, findings: &mut Findings) {
    let Some(fences) = skill.source.frontmatter.fences else { return };
    let block = &skill.text()[fences.yaml];
    if !block.contains("---") || !skill.targets_claude_code() && !skill.targets(Target::Spec) {
        return;
    }
    let runs = block.split(|c| c != '-').filter(|run| run.len() >= 3).map(|run| Span::of(run, skill.text()));
    let runs: Vec<_> = runs.collect();
    let first = runs[0];
    // A fence joined to the last value is a fault of the fence, and the dashes of a private key must stay to mark it.
    if fences.close.is_none() && block.trim_end().ends_with("---")
        || skill.secrets.iter().any(|secret| fences.yaml.contains(secret.span.start))
    {
        return;
    }
    // Dashes in a last comment hide nothing.
    if !skill.entries().any(|entry: &Entry| entry.value_span.end > first.start) {
        return;
    }
    let message = consequences::explain(
        skill,
        "These dashes end the frontmatter early",
        "Claude Code ignores everything after them",
    );
    let finding = findings.add(first, message);
    if consequences::of(skill).is_some() {
        finding.cap(Category::Description, 0);
    }
    finding.fix(move |_| Fix::safe("Write the dashes as one", runs.iter().map(|run| Edit::replace(*run, "—"))));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lost_text_is_underlined_and_kept() {
        assert_flags(&RULE, "description: Fixes issue #12 and more.", &["#12 and more."]);
        assert_says(&RULE, "description: Fixes issue #12 and more.", Severity::Error, "show only “Fixes issue”");
        assert_fixed(&RULE, "description: One.\nUse when: two.", "description: \"One. Use when: two.\"\n");
        assert_fixed(&RULE, "description: \"Reads C:\\new\\table.csv\"", "description: 'Reads C:\\new\\table.csv'\n");
        assert_fixed(&RULE, "description: &more Fills forms.", "description: \"&more Fills forms.\"\n");
        assert_fixed(&RULE, "description: \"Before --- after.\"", "description: \"Before — after.\"\n");
        assert_fixed(&RULE, "description: \"Line one.\nLine two.\"", "description: \"Line one. Line two.\"\n");
    }

    #[test]
    fn real_comments_and_anchors_are_left_alone() {
        assert_quiet(
            &RULE,
            &[
                "description: Fills C# forms. # reviewed",
                "license: MIT # for now",
                "description: >\n  Issue #12.",
                "description: &d Fills forms.\nlicense: *d",
            ],
        );
    }
}
