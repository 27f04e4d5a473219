use crate::agents::Loaded;
use crate::rules::consequences;
use crate::rules::prelude::*;
use crate::syntax::frontmatter::{Entry, Style};

pub(crate) static RULE: Rule = Rule {
    id: "unreadable-description",
    summary: "A target cannot read frontmatter that is otherwise valid.",
    reason: "Each agent has its own YAML reader. This rule reports whatever our model of a loader says is lost when \
        no other rule names the cause. The fix quotes each text value on one line.",
    basis: Basis::Agents,
    impact: Impact::Broken,
    fix: FixLevel::Safe,
    scope: Scope::Skills,
    bad: "description: 2025-01-31",
    good: "description: \"2025-01-31\"",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    if is_ordinary(skill) || findings.earlier().any(|finding| finding.impact == Impact::Broken) {
        return;
    }
    let Some(outcome) = consequences::of(skill) else { return };
    let reason = skill.loaded_text().iter().find_map(|(_, loaded)| match loaded {
        Loaded::Dropped { reason } => Some(format!(" ({reason})")),
        _ => None,
    });
    findings
        .add(skill.description_span(), outcome + &reason.unwrap_or_default())
        .cap(Category::Description, 0)
        .fix(requote);
}

/// Running the loaders costs four more parses, which frontmatter in the forms that all of them read is spared.
fn is_ordinary(skill: &Skill) -> bool {
    let Some(fences) = skill.source.frontmatter.fences else { return true };
    let is_odd =
        |c: char| c.is_control() && !matches!(c, '\n' | '\r') || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}');
    let has_usual_form = |entry: &Entry| {
        let written = &skill.text()[entry.value_span];
        let is_number =
            written.starts_with(|c: char| c.is_ascii_digit()) && !matches!(&*entry.key, "name" | "description");
        let has_rare_escape = entry.style == Style::Quoted('"') && written.replace("\\\"", "").contains('\\');
        let is_usual =
            entry.style != Style::Plain || is_number || written.starts_with(|c: char| c.is_alphabetic() || c == '-');
        entry.is_placed() && is_usual && !has_rare_escape
    };
    !skill.text()[fences.yaml].contains(is_odd) && skill.source.frontmatter.entries.iter().all(has_usual_form)
}

fn requote(skill: &Skill) -> Fix {
    let quoted = skill
        .entries()
        .filter_map(|entry| Some(entry.set_yaml(skill.text(), &yaml::quoted(&yaml::one_line(entry.text()?)))));
    let fix = Fix::safe("Quote each text value on one line", quoted);
    if fix.applied_to(skill).is_ok_and(|fixed| consequences::of(&fixed).is_none()) {
        return fix;
    }
    let note = format!("# {}\n", todo("write the frontmatter as plain `key: value` lines"));
    let offset = skill.source.frontmatter.fences.map_or(0, |fences| fences.yaml.start);
    Fix::template("Mark the frontmatter to simplify", [skill.source.insert_lines(offset, &note)])
}
