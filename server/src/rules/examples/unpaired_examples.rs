use crate::rules::patches::sections;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "unpaired-examples",
    summary: "No example pairs a desired form with a wrong one.",
    reason: "A contrast shows the model where the line is. Without a pair, examples score 50, and a missing Examples section costs 20 points of structure too. The fix adds a pair to \
        fill in.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Template,
    scope: Scope::EnglishBodies,
    bad: "# Recipe units\n\n## Example\n\n`2 cups flour` becomes `250 g flour`.",
    good: "# Recipe units\n\n## Example\n\n✅ `250 g flour`\n\n❌ `0.25 kg flour`",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    if skill.has_examples() && skill.paired_examples().is_none() {
        findings
            .add(
                super::anchor(skill),
                "No example sets a desired form beside a wrong one, so the model cannot see where the line is",
            )
            .deduct(Category::Examples, 50)
            .deduct(Category::Structure, super::section_cost(skill))
            .fix(sections::add_pair);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_come_in_many_forms() {
        for pair in [
            "**Good:** `250 g`\n\n**Bad:** `0.25 kg`",
            "### Correct\n\n`250 g`\n\n### Wrong\n\n`0.25 kg`",
            "```js\n// good\ng(250)\n// bad\nkg(0.25)\n```",
            "| Do | Don't |\n|---|---|\n| `250 g` | `0.25 kg` |",
            "See [pairs](a.md).\n==> a.md <==\n✅ `250 g`\n\n❌ `0.25 kg`",
        ] {
            assert_quiet(&RULE, &[&format!("# A\n\n## Example\n\n{pair}")]);
        }
    }

    #[test]
    fn ticks_and_ordinary_sentences_are_no_pair() {
        for text in [
            "| Oven | Fan |\n|---|---|\n| ✅ | ❌ |",
            "Do weigh flour.\n\nBefore baking, rest it.",
            "✅ Pass\n\n❌ Fail",
            "### Before\n\nRun `backup`.\n\n### After\n\nRun `cleanup`.",
            "```yaml\nbefore: a\nafter: b\n```",
        ] {
            assert_flags(&RULE, &format!("# A\n\n## Example\n\n`250 g`\n\n{text}"), &["Example"]);
        }
    }
}
