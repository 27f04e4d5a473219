use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "good-bad-tags",
    summary: "Examples are wrapped in `<Good>` and `<Bad>` tags.",
    reason: "Markdown viewers hide such tags, and none of the leading skills uses them. They cost 10 points of \
        examples, once. The fix writes the usual labels.",
    basis: Basis::Rubric,
    impact: Impact::Minor,
    fix: FixLevel::Unsafe,
    scope: Scope::Bodies,
    bad: "<Good>\n`250 g flour`\n</Good>\n\n<Bad>\n`0.25 kg flour`\n</Bad>",
    good: "✅ **Good:**\n\n`250 g flour`\n\n❌ **Bad:**\n\n`0.25 kg flour`",
    check: Check::Phrases(&["<good>", "<bad>", "</good>", "</bad>"], check),
};

fn check(skill: &Skill, tags: &[Span], findings: &mut Findings) {
    // A tag directly above a fence hides it from the parser, which then takes later text for code.
    let is_alone = |tag: &Span| skill.source.line_at(tag.start).text.trim().len() == tag.len();
    let from_first = tags.iter().copied().skip_while(|tag| skill.markdown().in_code(tag.start));
    let tags: Vec<_> = from_first.filter(|tag| is_alone(tag) || !skill.markdown().in_code(tag.start)).collect();
    let Some(&first) = tags.first() else { return };
    let examples = &skill.body.examples;
    let misses_marks = super::unmarked_pair::is_unmarked(examples)
        && examples.pairs.iter().any(|pair| pair.good.label.form == crate::skill::body::labels::Form::Tag);
    findings
        .add(first, "Markdown viewers hide `<Good>` and `<Bad>` tags; ✅ and ❌ are the usual labels")
        .deduct(Category::Examples, if misses_marks { 25 } else { 10 })
        .fix(move |skill| Fix::rewrite("Replace the tags with ✅ and ❌", tags.iter().map(|tag| relabel(skill, *tag))));
}

fn relabel(skill: &Skill, tag: Span) -> Edit {
    let line = skill.source.line_at(tag.start);
    let is_alone = line.text.trim().len() == tag.len();
    let label = match skill.text()[tag].to_ascii_lowercase().as_str() {
        "<good>" => "✅ **Good:**",
        "<bad>" => "❌ **Bad:**",
        _ if is_alone && skill.source.line_at(line.next).is_blank() => return Edit::delete(line.with_ending()),
        _ => return Edit::delete(tag),
    };
    let gap = match is_alone {
        true if skill.source.line_at(line.next).is_blank() => "",
        true => skill.source.newline(),
        false => " ",
    };
    Edit::replace(tag, format!("{label}{gap}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_become_labels() {
        assert_fixed(&RULE, RULE.bad, RULE.good);
        assert_fixed(&RULE, "<Good>\n```\na\n\nb\n```\n</Good>", "✅ **Good:**\n\n```\na\n\nb\n```\n");
        assert_quiet(&RULE, &["Avoid `<Good>` tags."]);
    }
}
