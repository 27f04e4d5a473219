use crate::rules::patches::swap;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "wrong-form-first",
    summary: "A pair shows the wrong form first.",
    reason: "A model leans towards what it reads first. The desired form first in every pair earns 15 points of \
        examples. The fix swaps the two, where it is certain how far each runs.",
    basis: Basis::Rubric,
    impact: Impact::Minor,
    fix: FixLevel::Unsafe,
    scope: Scope::Bodies,
    bad: "# Recipe units\n\n## Example\n\n❌ `0.25 kg flour`\n\n✅ `250 g flour`",
    good: "# Recipe units\n\n## Example\n\n✅ `250 g flour`\n\n❌ `0.25 kg flour`",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let Some((document, examples)) = skill.paired_examples() else { return };
    let reversed: Vec<_> = examples.pairs.iter().filter(|pair| !pair.is_good_first()).collect();
    let Some(first) = reversed.first() else { return };
    let (span, place) = super::place(skill, document, first.bad.label.span);
    let count = if reversed.len() > 1 { format!(" in {} pairs", reversed.len()) } else { String::new() };
    findings
        .add(span, format!("The wrong form comes first{count}{place}, and a model leans towards what it reads first"))
        .deduct(Category::Examples, 15)
        .fix(swap_all);
}

fn swap_all(skill: &Skill) -> Fix {
    let title = "Put the desired form first";
    let swapped = patches::in_paired_examples(skill, title, |source, examples| {
        let reversed = examples.pairs.iter().filter(|pair| !pair.is_good_first());
        let swaps: Option<Vec<_>> = reversed.map(|pair| swap::couples(source, examples, pair)).collect();
        swaps.map(|swaps| swaps.concat())
    });
    swapped.unwrap_or_else(|| {
        patches::note_at_end(skill, title, "in each pair of examples, put the desired form before the wrong one")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_examples_change_places() {
        assert_fixed(&RULE, RULE.bad, "✅ `250 g flour`\n\n❌ `0.25 kg flour`\n");
        assert_fixed(
            &RULE,
            "**Bad:**\n```\nkg\n```\n\n**Good:**\n```\ng\n```\n\nDone.",
            "**Good:**\n```\ng\n```\n\n**Bad:**\n```\nkg\n```\n\nDone.",
        );
        assert_fixed(&RULE, "```js\n// Bad\nkg()\n\n// Good\ng()\n```", "```js\n// Good\ng()\n\n// Bad\nkg()\n```");
    }

    #[test]
    fn before_and_after_are_not_swapped_blindly() {
        assert_fixed(&RULE, "Before: `kg`\n\nAfter: `g`", "[TODO: ");
    }

    #[test]
    fn an_example_moves_with_all_its_parts() {
        for (bad, gap, good, after) in [
            ("**Bad:**\n> Weigh it. Then sift it.", "\n\n", "**Good:**\n> Weigh it.\n>\n> Then sift it.", "\n\nDone."),
            ("**Bad:**\n- Guess", "\n\n", "**Good:**\n- Weigh\n- Sift\n  - Twice", "\n\nDone."),
            ("- ❌ Guess the amount", "\n", "- ✅ Weigh the amount\n  - in grams", "\n- Ovens differ"),
            ("- ❌ `kg`", "\n", "- ✅ `g`", "\n- Ovens differ"),
            ("❌ `kg`", "\n\n", "✅ `g`", "\n\nOvens differ."),
            ("### Bad\n\n`kg`", "\n\n", "### Good\n\n`g`\n\nIt is exact.", "\n\n---\n\n## Ovens"),
            ("<Bad>\n`kg`\n</Bad>", "\n\n", "<Good>\n`g`\n\n`mg`\n</Good>", "\n\nIt is exact."),
        ] {
            assert_fixed(&RULE, &format!("{bad}{gap}{good}{after}"), &format!("{good}{gap}{bad}{after}"));
        }
        assert_fixed(
            &RULE,
            "~~~js\n// Bad\nsay`kg`\n// Good\nsay`g`\n~~~",
            "~~~js\n// Good\nsay`g`\n// Bad\nsay`kg`\n~~~",
        );
    }

    #[test]
    fn an_example_whose_end_is_uncertain_is_left_to_the_author() {
        for example in [
            "**Bad:**\n\nGuess it.\n\n**Good:**\n\nWeigh it.\n\nSift the rest.",
            "**Bad:**\n```\nkg\n```\n\n**Good:**\n\nWeigh it first.\n\n```\ng\n```",
            "**Bad:**\n```\nkg\n```\n\n**Good:**\n```\ng\n```\n\n```\nmg\n```",
            "**Bad:**\n```\nkg\n```\n\n**Good:**\n```\ng\n```\n\nThis is exact.",
            "**Bad:**\n> Guess it.\n\n**Good:**\n> Weigh it.\n\n> Sift it.",
            "**Bad:**\n> Guess it.\n\n**Good:**\n> Weigh it.\n\nThe scale makes all the difference.",
            "Bad: guess the amount\nGood:\n> Weigh it.",
            "- Bad: guess the amount\n  Good: weigh the amount",
            "<example>\nBad: guess the amount\nGood: weigh the amount\n</example>",
            "```js\n// Bad\nlet a = kg()\n\n// Good\nlet a = g()\n\nbake(a)\n```",
            "```js\nkg()\n// Bad\ng()\n// Good\n```",
        ] {
            assert_fixed(&RULE, example, "[TODO: ");
        }
    }
}
