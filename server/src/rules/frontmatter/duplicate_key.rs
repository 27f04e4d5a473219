use crate::rules::consequences;
use crate::rules::prelude::*;
use crate::syntax::frontmatter::{Entry, FaultKind};
use rustc_hash::FxHashMap;

pub(crate) static RULE: Rule = Rule {
    id: "duplicate-key",
    summary: "A key is given twice.",
    reason: "Strict loaders drop the skill, and lenient ones keep only the last value. The fix removes an exact \
        repeat, and otherwise keeps the overridden value as a comment.",
    basis: Basis::Agents,
    impact: Impact::Broken,
    fix: FixLevel::Safe,
    scope: Scope::Both,
    bad: "license: MIT\nlicense: Apache-2.0",
    good: "license: Apache-2.0",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let is_conflict = |entry: &Entry| entry.fault.as_ref().is_some_and(|fault| fault.kind == FaultKind::MergeConflict);
    if skill.source.frontmatter.error.is_none() || skill.entries().any(is_conflict) {
        return;
    }
    let last: FxHashMap<_, _> = skill.entries().map(|entry| (&entry.key, entry)).collect();
    for entry in skill.entries().filter(|entry| last[&entry.key].lines != entry.lines) {
        let kept = last[&entry.key];
        let line = skill.source.position(kept.key_span.start).line;
        let cause = format!("`{}` is given again on line {line}", prose::excerpt(&entry.key));
        let message = consequences::explain(skill, &cause, "only the last value counts");
        let (lines, is_repeat) = (entry.lines, skill.text()[entry.value_span] == skill.text()[kept.value_span]);
        consequences::charge_unreadable(skill, findings.add(entry.key_span, message)).fix(move |skill| {
            if is_repeat {
                return Fix::safe("Remove the repeat", [Edit::delete(lines)]);
            }
            let marks = skill.source.lines_in(lines).map(|line| Edit::insert(line.span.start, "# "));
            Fix::safe("Keep the overridden value as a comment", marks)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_value_is_lost() {
        assert_fixed(&RULE, RULE.bad, "# license: MIT\nlicense: Apache-2.0\n");
        assert_fixed(&RULE, "license: MIT\nlicense: MIT", "batch.\nlicense: MIT\n---");
    }
}
