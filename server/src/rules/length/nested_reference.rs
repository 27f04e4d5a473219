use crate::rules::prelude::*;
use crate::skill::BundledFile;
use crate::skill::body::mentions::{Reach, file_name};

pub(crate) static RULE: Rule = Rule {
    id: "nested-reference",
    summary: "A bundled document is reachable only through another one.",
    reason: "Agents often preview just the first 100 lines of a file that is two steps from `SKILL.md`. It costs 15 \
        points of length, once. The fix links such documents directly.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Unsafe,
    scope: Scope::Bodies,
    bad: "Read references/ovens.md before baking.\n==> references/ovens.md <==\nSee fans.md too.\n==> references/fans.md <==\n# Fan ovens",
    good: "Read references/ovens.md and references/fans.md before baking.\n==> references/ovens.md <==\nSee fans.md too.\n==> references/fans.md <==\n# Fan ovens",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let nested = nested(skill);
    let Some((first, through)) = nested.first() else { return };
    let mention = skill.body.mentions.iter().find(|mention| file_name(&mention.path) == through.name());
    let others = if nested.len() > 1 { format!(", like {} more", nested.len() - 1) } else { String::new() };
    let message = format!(
        "`{}` is reachable only through `{}`{others}: agents often read just the start of such a file",
        first.path, through.path
    );
    findings.add(mention.map_or(skill.anchor(), |mention| mention.span), message).deduct(Category::Length, 15).fix(
        |skill| {
            let files: Vec<_> = self::nested(skill).into_iter().map(|(file, _)| file).collect();
            patches::link_files(skill, &files)
        },
    );
}

fn nested(skill: &Skill) -> Vec<(&BundledFile, &BundledFile)> {
    let pairs = skill.reach().filter_map(|(file, reach)| match reach {
        Reach::Through(other) if file.is_markdown() && other.is_markdown() => Some((file, other)),
        _ => None,
    });
    pairs.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_documents_count() {
        assert_fixed(&RULE, RULE.bad, "- [references/fans.md](references/fans.md): Fan ovens");
        assert_quiet(
            &RULE,
            &[
                "Read references/setup.md first.\n==> references/setup.md <==\npip install -r deps.txt\n==> references/deps.txt <==\n",
            ],
        );
    }
}
