use crate::rules::patches::metadata;
use crate::rules::prelude::*;
use crate::skill::keys::METADATA_KEYS;

pub(crate) static RULE: Rule = Rule {
    id: "misplaced-key",
    summary: "A key is at the wrong level.",
    reason: "No agent reads `version`, `author`, `tags` or `category` at the top level, and validators reject them \
        there; they belong under `metadata`. `argument-hint` is the reverse. Each costs 15 points of \
        frontmatter. The fix moves the key and keeps its value.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Safe,
    scope: Scope::Skills,
    bad: "version: 1.10",
    good: "metadata:\n  version: \"1.10\"",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let impact = if skill.targets(Target::ClaudeUpload) { Impact::Broken } else { RULE.impact };
    for entry in skill.entries().filter(|entry| METADATA_KEYS.contains(&&*entry.key)).cloned() {
        let outcome = if impact == Impact::Broken {
            "claude.ai refuses the upload"
        } else {
            "no agent reads it here, and validators reject it"
        };
        findings
            .add(entry.key_span, format!("`{}` belongs under `metadata`: {outcome}", entry.key))
            .impact(impact)
            .deduct(Category::Frontmatter, 15)
            .fix(move |skill| metadata::move_under(skill, &[&entry], FixLevel::Safe));
    }
    let Some(metadata) = skill.entry("metadata").filter(|metadata| metadata.value.get("argument-hint").is_some())
    else {
        return;
    };
    let children = metadata.children(skill.text());
    let Some(hint) = children.iter().find(|child| child.key == "argument-hint").cloned() else { return };
    let removed = if children.len() == 1 { metadata.lines } else { hint.lines };
    findings
        .add(hint.key_span, "`argument-hint` belongs at the top level: Claude Code does not read it under `metadata`")
        .deduct(Category::Frontmatter, 15)
        .fix(move |skill| {
            let value =
                yaml::string(hint.text().unwrap_or(&yaml::one_line(&skill.text()[hint.content_span(skill.text())])));
            let addition =
                skill.entry("argument-hint").is_none().then(|| skill.source.add_entry("argument-hint", &value));
            Fix::rewrite("Lift `argument-hint` to the top level", [Edit::delete(removed)].into_iter().chain(addition))
        });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_and_comments_survive_the_move() {
        assert_fixed(&RULE, "version: 1.10 # stable", "metadata:\n  version: \"1.10\" # stable\n---");
        assert_fixed(
            &RULE,
            "tags:\n  - a\n  - b\nmetadata:\n    author: me\nlicense: MIT",
            "metadata:\n    author: me\n    tags: a, b\nlicense",
        );
        assert_fixed(&RULE, "metadata:\n  argument-hint: [file]", "batch.\nargument-hint: \"[file]\"\n---");
    }

    #[test]
    fn a_different_value_under_metadata_is_never_overwritten() {
        assert_fixed(
            &RULE,
            "version: 2\nmetadata:\n  version: \"1\"",
            "[TODO: move `version` under `metadata`]\nversion: 2\n",
        );
    }
}
