use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "invalid-compatibility",
    summary: "`compatibility` is empty or over 500 characters.",
    reason: "The specification allows 1 to 500 characters; a longer value costs 10 points of frontmatter. The fix \
        removes an empty key, or moves the sentences that do not fit into the body.",
    basis: Basis::Specification,
    impact: Impact::Severe,
    fix: FixLevel::Unsafe,
    scope: Scope::Skills,
    bad: "compatibility: \"\"",
    good: "compatibility: Needs Python 3.11.",
    check: Check::Skill(check),
};

const MAX_LENGTH: usize = 500;

fn check(skill: &Skill, findings: &mut Findings) {
    let Some(entry) = skill.entry("compatibility").filter(|entry| entry.value.is_string() || entry.value.is_null())
    else {
        return;
    };
    let lines = entry.lines;
    let Some(text) = entry.text() else {
        findings
            .add(entry.key_span, "`compatibility` is empty, which the specification forbids")
            .fix(move |_| Fix::rewrite("Remove the empty key", [Edit::delete(lines)]));
        return;
    };
    let Some((limit, _)) = text.char_indices().nth(MAX_LENGTH) else { return };
    let message =
        format!("`compatibility` has {} characters, and the specification allows {MAX_LENGTH}", text.chars().count());
    let (overflow, text) = (entry.locate(skill.text(), Span::new(limit, text.len())), text.to_owned());
    findings.add(overflow, message).deduct(Category::Frontmatter, 10).fix(move |skill| {
        let end = prose::sentences(&text).iter().map(|sentence| sentence.end).rfind(|end| *end <= limit).unwrap_or(0);
        let kept = if end == 0 { "See the Compatibility section.".to_owned() } else { yaml::one_line(&text[..end]) };
        let section = format!("## Compatibility\n\n{}", yaml::one_line(&text[end..]));
        let edits =
            [skill.source.set_text("compatibility", &kept), skill.source.insert_block(skill.text().len(), &section)];
        Fix::rewrite("Move what does not fit into the body", edits)
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_overflow_moves_to_the_body_in_whole_sentences() {
        let long = format!("compatibility: Needs Python. Also needs {}salt.", "flour, ".repeat(80));
        assert_fixed(&RULE, &long, "compatibility: Needs Python.\n");
        assert_fixed(&RULE, &long, "## Compatibility\n\nAlso needs flour, ");
    }
}
