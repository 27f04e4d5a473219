use super::accidental_substitution::{Meaning, meaning};
use crate::rules::prelude::*;
use crate::skill::body::commands;

pub(crate) static RULE: Rule = Rule {
    id: "shifted-argument",
    summary: "Arguments are counted from `$1`, and Claude Code counts from `$0`.",
    reason: "Each placeholder then gets the next argument, and the last gets none. It is reported when \
        `argument-hint` names no more arguments than the highest number used. The fix counts from 0.",
    basis: Basis::Agents,
    impact: Impact::Fault,
    fix: FixLevel::Unsafe,
    scope: Scope::ClaudeSkills,
    bad: "argument-hint: \"[recipe] [servings]\"\n\nScale $1 for $2 people.",
    good: "argument-hint: \"[recipe] [servings]\"\n\nScale $0 for $1 people.",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let Some(hint) = skill.source.frontmatter.text("argument-hint") else { return };
    let arguments: Vec<_> = commands::indexed_arguments(&skill.source)
        .filter(|(span, _)| meaning(skill, *span) == Meaning::Argument)
        .collect();
    let indexes = || arguments.iter().map(|(_, index)| *index);
    let named = hint.matches(['[', '<']).count().max(1);
    if indexes().min() == Some(1) && indexes().max() == Some(named) {
        findings.add(arguments[0].0, "Claude Code counts arguments from `$0`, so `$1` is the second one").fix(
            move |_| {
                Fix::rewrite(
                    "Count from `$0`",
                    arguments.iter().map(|(span, index)| Edit::replace(*span, format!("${}", index - 1))),
                )
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_moves_down() {
        assert_fixed(&RULE, RULE.bad, "Scale $0 for $1 people.");
        assert_quiet(&RULE, &["argument-hint: \"[recipe] [servings]\"\n\nCook for $1 people."]);
    }
}
