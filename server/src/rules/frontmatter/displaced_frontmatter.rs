use crate::rules::consequences;
use crate::rules::prelude::*;
use crate::syntax::frontmatter::Fences;

pub(crate) static RULE: Rule = Rule {
    id: "displaced-frontmatter",
    summary: "Something comes before the frontmatter.",
    reason: "Loaders look for `---` on the very first line. The fix deletes blank lines, unwraps a file pasted inside \
        a code fence, and moves any other text below the frontmatter.",
    basis: Basis::Agents,
    impact: Impact::Broken,
    fix: FixLevel::Safe,
    scope: Scope::Both,
    bad: "==> skills/recipe-units/SKILL.md <==\n# Recipe units\n---\nname: recipe-units\ndescription: Converts recipes.\n---\n",
    good: "==> skills/recipe-units/SKILL.md <==\n---\nname: recipe-units\ndescription: Converts recipes.\n---\n# Recipe units\n",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let Some(fences) = skill.source.frontmatter.fences.filter(|fences| !fences.before.is_empty()) else { return };
    let words = fences.before.trimmed(skill.text());
    let (span, cause) = match &skill.text()[words] {
        "" => (fences.before, "A blank line comes before the frontmatter"),
        text if text.starts_with("```") => (words, "The frontmatter is inside a code fence"),
        _ => (words, "Text comes before the frontmatter"),
    };
    let message = consequences::explain(skill, cause, "the specification wants `---` on the first line");
    consequences::charge_unreadable(skill, findings.add(span, message)).fix(move |skill| put_first(skill, fences));
}

fn put_first(skill: &Skill, fences: Fences) -> Fix {
    let before = skill.text()[fences.before].trim();
    let removal = Edit::delete(fences.before);
    if before.is_empty() {
        return Fix::safe("Delete the blank line", [removal]);
    }
    if before.starts_with("```") {
        let closer = before.trim_end_matches(|c| c != '`');
        let lines = skill.source.lines_in(skill.source.body).filter(|line| !line.is_blank());
        let ends = [lines.clone().next(), lines.last()];
        let closing = ends.into_iter().flatten().find(|line| line.text.trim() == closer);
        let edits = std::iter::once(removal).chain(closing.map(|line| Edit::delete(line.with_ending())));
        return Fix::safe("Take the file out of the code fence", edits);
    }
    Fix::safe("Move the text below the frontmatter", [removal, skill.source.insert_block(fences.end, before)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_lost_and_no_second_block_is_added() {
        let file =
            |before: &str, after: &str| format!("==> skills/a/SKILL.md <==\n{before}---\nname: a\n---\nBody\n{after}");
        assert_fixed(&RULE, &file("\n\n", ""), "---\nname: a\n---\nBody\n");
        assert_fixed(&RULE, &file("<!-- note -->\n", ""), "---\nname: a\n---\n\n<!-- note -->\n\nBody\n");
        assert_flags(&RULE, &file("````skill\n", "````\n"), &["````skill"]);
        assert_says(&RULE, &file("\n", ""), Severity::Error, "Claude Code shows “---” as the description");
    }
}
