use crate::rules::consequences;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "lone-carriage-return",
    summary: "The frontmatter's lines end in a carriage return alone.",
    reason: "Editors show such a file normally, but agents split lines only at LF or CRLF, and find no frontmatter. \
        It costs no points. The fix writes LF.",
    basis: Basis::Agents,
    impact: Impact::Broken,
    fix: FixLevel::Safe,
    scope: Scope::Both,
    bad: "==> skills/recipe-units/SKILL.md <==\n---\rname: recipe-units\rdescription: Converts recipes.\r---\r",
    good: "==> skills/recipe-units/SKILL.md <==\n---\nname: recipe-units\ndescription: Converts recipes.\n---\n",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    if skill.source.newline() != "\r" || skill.source.frontmatter.fences.is_none() {
        return;
    }
    let message =
        consequences::explain(skill, "Lines end in a carriage return alone", "agents split lines only at LF or CRLF");
    findings.add(skill.source.line_at(0).span, message).fix(|skill| {
        let lone = skill.text().match_indices('\r').filter(|(at, _)| !skill.text()[at + 1..].starts_with('\n'));
        Fix::safe("End lines with LF", lone.map(|(at, _)| Edit::replace(Span::sized(at, 1), "\n")))
    });
}
