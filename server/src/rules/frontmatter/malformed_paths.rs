use crate::rules::prelude::*;
use serde_yaml::Value;

pub(crate) static RULE: Rule = Rule {
    id: "malformed-paths",
    summary: "A `paths` pattern cannot match.",
    reason: "Claude Code hides a skill with `paths` until a matching file is read, so a broken pattern hides it for \
        good. Patterns are relative to the project and use forward slashes.",
    basis: Basis::Agents,
    impact: Impact::Fault,
    fix: FixLevel::Template,
    scope: Scope::ClaudeSkills,
    bad: "paths: \"src/**/*.{ts\"",
    good: "paths: \"src/**/*.{ts,tsx}\"",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let Some(entry) = skill.entry("paths").cloned() else { return };
    let patterns = entry.value.as_sequence().map_or(std::slice::from_ref(&entry.value), Vec::as_slice);
    let Some(problem) = patterns.iter().filter_map(Value::as_str).find_map(problem) else { return };
    findings
        .add(entry.anchor(skill.text()), format!("This pattern {problem}, so Claude Code may never list the skill"))
        .fix(move |skill| {
            patches::note_in_frontmatter(
                skill,
                entry.lines.start,
                "Mark the pattern to mend",
                &format!("a pattern {problem}; write it like \"src/**/*.{{ts,tsx}}\""),
            )
        });
}

fn problem(pattern: &str) -> Option<&'static str> {
    let unescaped = pattern.replace("\\[", "").replace("\\]", "");
    let is_unbalanced = |open, close| unescaped.matches(open).count() != unescaped.matches(close).count();
    match () {
        () if is_unbalanced('{', '}') || is_unbalanced('[', ']') => Some("has an unclosed bracket"),
        () if unescaped.contains('\\') => Some("uses backslashes"),
        () if pattern.starts_with('~') || pattern.starts_with("../") => Some("leads out of the project"),
        () => None,
    }
}
