use crate::rules::consequences;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "byte-order-mark",
    summary: "The file starts with an invisible byte order mark.",
    reason: "PowerShell and Notepad can put this mark before the opening `---`, and strict loaders then find no \
        frontmatter. It costs no points. The fix removes it.",
    basis: Basis::Agents,
    impact: Impact::Broken,
    fix: FixLevel::Safe,
    scope: Scope::Both,
    bad: "==> skills/recipe-units/SKILL.md <==\n\u{feff}---\nname: recipe-units\ndescription: Converts recipes.\n---\n",
    good: "==> skills/recipe-units/SKILL.md <==\n---\nname: recipe-units\ndescription: Converts recipes.\n---\n",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    if !skill.source.frontmatter.has_byte_order_mark {
        return;
    }
    let mark = Span::new(0, skill.text().len() - skill.text().trim_start_matches('\u{feff}').len());
    let message =
        consequences::explain(skill, "A byte order mark comes before the first line", "Codex would drop the skill");
    let is_rejected = consequences::of(skill).is_some() || skill.targets(Target::Spec);
    findings
        .add(Span::new(0, skill.source.line_at(0).span.end), message)
        .impact(if is_rejected { Impact::Broken } else { Impact::Fault })
        .fix(move |_| Fix::safe("Remove the byte order mark", [Edit::delete(mark)]));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_an_error_only_where_a_target_minds() {
        assert_says(&RULE, RULE.bad, Severity::Error, "Codex drops the skill");
        assert_says(&RULE, &RULE.bad.replace("skills/", ".claude/skills/"), Severity::Warning, "Codex would");
    }
}
