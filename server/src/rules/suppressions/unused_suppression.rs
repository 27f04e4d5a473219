use rustc_hash::FxHashMap;

use super::removal;
use crate::rules::prelude::*;
use crate::rules::{self, suppressions};

pub(crate) static RULE: Rule = Rule {
    id: "unused-suppression",
    summary: "A suppression comment hides nothing.",
    reason: "The finding was mended, or the comment is not above it. Left in, it would hide a later mistake. The fix \
        removes it, and is unsafe because the finding may still occur for other targets.",
    basis: Basis::Heuristic,
    impact: Impact::Minor,
    fix: FixLevel::Unsafe,
    scope: Scope::Both,
    bad: "<!-- skill-lsp: allow shouted-rule -->\nSift the flour.",
    good: "<!-- skill-lsp: allow shouted-rule -->\nALWAYS sift the flour and NEVER pack it.",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let suppressions = suppressions(skill);
    if suppressions.is_empty() {
        return;
    }
    let mut starts = FxHashMap::<_, Vec<usize>>::default();
    findings.earlier().for_each(|finding| starts.entry(finding.rule.id).or_default().push(finding.span.start));
    starts.values_mut().for_each(|starts| starts.sort_unstable());
    for suppression in suppressions.iter().filter(|suppression| suppression.reach.is_some()) {
        for (index, &span) in suppression.rules.iter().enumerate() {
            let id = &skill.text()[span];
            let starts = starts.get(id).map_or(&[][..], Vec::as_slice);
            let next = starts.get(starts.partition_point(|start| *start < suppression.covered.start));
            let is_used = next.is_some_and(|start| suppression.covered.contains(*start));
            if is_used || id == RULE.id || rules::find(id).is_none() {
                continue;
            }
            let message = match next.or(starts.last()).map(|start| skill.source.lines.row(*start) + 1) {
                Some(line) => format!("This hides nothing: `{id}` is on line {line}, which the comment does not cover"),
                None => format!("This hides nothing: the file has no `{id}` finding"),
            };
            let removal = removal(suppression, index);
            findings.add(span, message).fix(move |skill| Fix::rewrite("Remove the suppression", [removal.edit(skill)]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_unused_part_goes() {
        let example = "<!-- skill-lsp: allow dated-note, shouted-rule It is the law. -->\nALWAYS sift, NEVER rush.";
        assert_flags(&RULE, example, &["dated-note"]);
        assert_fixed(&RULE, example, "<!-- skill-lsp: allow shouted-rule It is the law. -->\n");
        assert_fixed(&RULE, "license: MIT # skill-lsp: allow dated-note", "license: MIT\n---");
        assert_fixed(&RULE, RULE.bad, "## Notes\n\nSift the flour.");
    }

    #[test]
    fn a_misplaced_comment_is_told_where_the_finding_is() {
        let example = "# Flour\n\n<!-- skill-lsp: allow shouted-rule -->\nWeigh the flour.\n\nALWAYS sift, NEVER rush.";
        assert_says(&RULE, example, Severity::Hint, "is on line 11");
    }
}
