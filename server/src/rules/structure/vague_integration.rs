use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "vague-integration",
    summary: "An Integration section names nothing concrete.",
    reason: "Without code, a link, a path or a command, the model cannot act on it. It costs 10 points of structure.",
    basis: Basis::Rubric,
    impact: Impact::Minor,
    fix: FixLevel::Template,
    scope: Scope::EnglishBodies,
    bad: "## Integration\n\nWorks well with other cooking skills.",
    good: "## Integration\n\nPass the result to `/shopping-list`.",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let is_integration = |title: &str| {
        prose::is_one_of(title.trim(), &["integration", "integrations"])
            || prose::starts_with_words(title, "integration with")
    };
    let mut sections = skill.markdown().headings.iter().filter(|heading| is_integration(&skill.text()[heading.title]));
    // A hyphenated or namespaced word is how a section names another skill.
    let names_something = |content: &str| {
        content.contains(['`', '/', '|'])
            || ["](", "][", "[["].iter().any(|link| content.contains(link))
            || prose::words(content).any(|word| word.contains(['-', '.']))
    };
    if let Some(heading) = sections.find(|heading| !names_something(&skill.text()[heading.content])) {
        let end = heading.content.end;
        findings
            .add(heading.title, "This section names no code, link, path or command, so the model cannot act on it")
            .deduct(Category::Structure, 10)
            .fix(move |skill| {
                Fix::template(
                    "Name what it integrates with",
                    [skill.source.insert_block(end, &todo("the command, path or skill to hand over to, and when"))],
                )
            });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_names_something_and_a_placeholder_does_not() {
        assert_quiet(&RULE, &["## Integration\n\nSee [the pantry](#pantry)"]);
        assert_flags(&RULE, "## Integration\n\nWorks with others\n\n[TODO: the command]", &["Integration"]);
    }
}
