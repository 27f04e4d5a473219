use crate::rules::prelude::*;
use crate::skill::body::examples::Examples;
use crate::skill::body::labels::Form;

pub(crate) static RULE: Rule = Rule {
    id: "unmarked-pair",
    summary: "Pairs are not labelled with ✅ and ❌.",
    reason: "The marks, or an `Anti-Pattern:` heading, keep a model from copying the wrong form, and earn 15 points \
        of examples. The fix adds them before the labels.",
    basis: Basis::Rubric,
    impact: Impact::Minor,
    fix: FixLevel::Unsafe,
    scope: Scope::Bodies,
    bad: "# Recipe units\n\n## Example\n\n**Good:** `250 g flour`\n\n**Bad:** `0.25 kg flour`",
    good: "# Recipe units\n\n## Example\n\n**✅ Good:** `250 g flour`\n\n**❌ Bad:** `0.25 kg flour`",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let Some((document, examples)) = skill.paired_examples().filter(|(_, examples)| is_unmarked(examples)) else {
        return;
    };
    // Tags have their own finding, which carries this cost too.
    if document.is_none() && examples.pairs.iter().any(|pair| pair.good.label.form == Form::Tag) {
        return;
    }
    let (span, place) = super::place(skill, document, examples.pairs[0].good.label.span);
    findings
        .add(
            span,
            format!("The pairs{place} are not marked ✅ and ❌, which keeps a model from copying the wrong form"),
        )
        .deduct(Category::Examples, 15)
        .fix(mark);
}

pub(super) fn is_unmarked(examples: &Examples) -> bool {
    !examples.pairs.is_empty() && !examples.pairs.iter().any(|pair| pair.is_marked)
}

fn mark(skill: &Skill) -> Fix {
    let title = "Mark the pairs ✅ and ❌";
    let marked = patches::in_paired_examples(skill, title, |source, examples| {
        let labels = examples.pairs.iter().flat_map(|pair| &pair.members).map(|example| example.label);
        let edits = labels.filter(|label| label.form != Form::Emoji).map(|label| {
            let mark = if label.is_good { "✅" } else { "❌" };
            match source.text[label.span].is_ascii() || source.text[label.span].contains('’') {
                true => Edit::replace(label.span, format!("{mark} {}", &source.text[label.span])),
                false => Edit::replace(label.span, mark),
            }
        });
        Some(edits.collect())
    });
    marked.unwrap_or_else(|| patches::note_at_end(skill, title, "mark each pair of examples with ✅ and ❌"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marks_go_before_the_labels() {
        assert_fixed(&RULE, RULE.bad, RULE.good);
        assert_quiet(&RULE, &["# A\n\n## Anti-Pattern: kilograms\n\nGood: `250 g`\n\nBad: `0.25 kg`"]);
    }
}
