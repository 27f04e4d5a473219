use crate::rules::prelude::*;
use crate::skill::body::examples::Pair;
use crate::syntax::markdown::BlockKind;

pub(crate) static RULE: Rule = Rule {
    id: "wrong-form-first",
    summary: "A pair shows the wrong form first.",
    reason: "A model leans towards what it reads first. The desired form first in every pair earns 15 points of \
        examples. The fix swaps the two.",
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
        let swaps: Option<Vec<_>> = reversed.map(|pair| swap(source, pair)).collect();
        swaps.map(|swaps| swaps.concat())
    });
    swapped.unwrap_or_else(|| {
        patches::note_at_end(skill, title, "in each pair of examples, put the desired form before the wrong one")
    })
}

/// Swaps every wrong form that is directly followed by its desired form, if the section is made of such couples.
fn swap(source: &crate::syntax::Source, pair: &Pair) -> Option<Vec<Edit>> {
    let text = &source.text;
    let couples = pair.members.chunks(2).map(|couple| {
        let [bad, good] = couple else { return None };
        let (first, second) = (content(source, bad.extent), content(source, good.extent));
        let is_adjacent = first.end <= second.start && text[first.end..second.start].trim().is_empty();
        let is_sequence = prose::has_any(prose::after(text, bad.label.span.start, 16), &["before"]);
        let block = source.markdown.block_at(bad.label.span.start);
        let is_numbered =
            block.is_some_and(|block| block.kind == BlockKind::Item(crate::syntax::markdown::Marker::Number));
        let is_whole = |span: Span| {
            text[span].matches("```").count().is_multiple_of(2) && !text[span].contains("<Bad>")
                || text[span].contains("</Bad>")
        };
        let is_swappable = !bad.label.is_good && good.label.is_good && is_adjacent && !is_sequence && !is_numbered;
        (is_swappable && is_whole(first) && is_whole(second))
            .then(|| [Edit::replace(first, &text[second]), Edit::replace(second, &text[first])])
    });
    Some(couples.collect::<Option<Vec<_>>>()?.concat()).filter(|edits| !edits.is_empty())
}

/// An example's lines without blank lines after them, or the fence that closes the block it sits in.
fn content(source: &crate::syntax::Source, extent: Span) -> Span {
    let text = source.text[extent].trim_end();
    let text = if source.markdown.in_code_block(extent.start) { text.trim_end_matches('`').trim_end() } else { text };
    Span::sized(extent.start, text.len())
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
}
