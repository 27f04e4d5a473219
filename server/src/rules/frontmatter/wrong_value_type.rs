use crate::rules::consequences;
use crate::rules::prelude::*;
use crate::skill::keys::Shape;
use crate::syntax::frontmatter::{Entry, Style};
use serde_yaml::Value;

pub(crate) static RULE: Rule = Rule {
    id: "wrong-value-type",
    summary: "A value is a list, map or number where text belongs, or the reverse.",
    reason: "Bare brackets make a YAML list and bare digits a number, and loaders that want a string then drop the \
        skill. The fix quotes the value as you wrote it.",
    basis: Basis::Specification,
    impact: Impact::Broken,
    fix: FixLevel::Safe,
    scope: Scope::Both,
    bad: "argument-hint: [recipe-file]",
    good: "argument-hint: \"[recipe-file]\"",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    for entry in skill.entries().filter(|entry| entry.fault.is_none() && !entry.value.is_null()) {
        let Some(key) = skill.location().kind.key(&entry.key) else { continue };
        let wanted = match (key.shape, &entry.value) {
            (Shape::Text, value) if !value.is_string() => "text",
            (Shape::Map, value) if !value.is_mapping() => "a map",
            (Shape::Items, Value::Sequence(items)) if !items.iter().all(Value::is_string) => "a list of text",
            (Shape::Items, value) if !value.is_string() && !value.is_sequence() => "text or a list",
            _ => continue,
        };
        let cause = format!("YAML reads `{}` as {}, not {wanted}", key.name, type_name(&entry.value));
        let (impact, message) = match key.name {
            "name" | "description" => {
                (Impact::Broken, consequences::explain(skill, &cause, "the specification forbids it"))
            }
            "metadata" if consequences::of(skill).is_some() => {
                (Impact::Broken, consequences::explain(skill, &cause, ""))
            }
            "argument-hint" => (Impact::Fault, format!("{cause}: Copilot CLI drops the skill")),
            _ => (Impact::Fault, format!("{cause}: agents ignore or misread it")),
        };
        let finding = findings.add(entry.anchor(skill.text()), message).impact(impact);
        match key.name {
            "description" => finding.cap(Category::Description, 0),
            "name" => finding.deduct(Category::Frontmatter, 15),
            _ => finding,
        }
        .fix({
            let (entry, shape) = (entry.clone(), key.shape);
            move |skill| retype(skill, &entry, shape)
        });
    }
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::Sequence(items) if items.iter().any(Value::is_mapping) => "a list of maps",
        Value::Sequence(_) => "a list",
        Value::Mapping(_) => "a map",
        Value::Tagged(_) => "a tagged value",
        Value::Null | Value::String(_) => "text",
    }
}

fn retype(skill: &Skill, entry: &Entry, shape: Shape) -> Fix {
    let written = &skill.text()[entry.content_span(skill.text())];
    let is_block = entry.style == Style::Plain && (entry.value.is_sequence() || entry.value.is_mapping());
    let items = written.lines().map(|line| if is_block { line.trim().trim_start_matches("- ") } else { line.trim() });
    let items: Vec<_> = items.filter(|item| !item.is_empty()).collect();
    let are_sentences = !is_block || items.iter().all(|item| item.ends_with(['.', '!', '?']));
    let text = items.join(if are_sentences { " " } else { ", " });
    match shape {
        Shape::Map => {
            let nested = skill.source.with_newlines(&format!("\n  note: {}", yaml::string(&text)));
            let value = Span::new(entry.separator_end, entry.content_span(skill.text()).end);
            Fix::rewrite("Keep the text under a `note` key", [Edit::replace(value, nested)])
        }
        Shape::Items => Fix::rewrite("Write the value as text", [entry.set_yaml(skill.text(), &yaml::quoted(&text))]),
        _ => Fix::safe("Quote the value", [entry.set_yaml(skill.text(), &yaml::quoted(&text))]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_value_is_kept_as_written() {
        assert_fixed(&RULE, RULE.bad, "argument-hint: \"[recipe-file]\"\n");
        assert_fixed(
            &RULE,
            "description:\n  - Weighs flour.\n  - Scales dough.",
            "description: \"Weighs flour. Scales dough.\"\n",
        );
        assert_fixed(&RULE, "compatibility: 3.10", "compatibility: \"3.10\"\n");
        assert_fixed(&RULE, "metadata: draft", "metadata:\n  note: draft\n");
        assert_says(&RULE, "metadata: draft", Severity::Error, "Codex drops the skill");
    }
}
