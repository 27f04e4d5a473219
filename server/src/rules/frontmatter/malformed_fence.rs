use crate::rules::consequences;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "malformed-fence",
    summary: "A frontmatter fence is missing or is not exactly `---`.",
    reason: "Each loader tolerates different slips, and some installers match the fence exactly. The fix writes `---` \
        on a line of its own.",
    basis: Basis::Agents,
    impact: Impact::Broken,
    fix: FixLevel::Safe,
    scope: Scope::Both,
    bad: "==> skills/recipe-units/SKILL.md <==\n---\nname: recipe-units\ndescription: Converts recipes.\n\n# Recipe units\n",
    good: "==> skills/recipe-units/SKILL.md <==\n---\nname: recipe-units\ndescription: Converts recipes.\n---\n\n# Recipe units\n",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let Some(fences) = skill.source.frontmatter.fences else { return };
    let missing = |fence: Option<Span>, edit: Edit| fence.is_none().then_some(edit);
    let keys = skill.text()[fences.yaml].trim_end();
    let closing = match keys.strip_suffix("---") {
        Some(before) => Edit::insert(fences.yaml.start + before.len(), skill.source.newline()),
        None => skill.source.insert_lines(fences.yaml.end, "---\n"),
    };
    let additions: Vec<_> = missing(fences.open, skill.source.insert_lines(fences.yaml.start, "---\n"))
        .into_iter()
        .chain(missing(fences.close, closing))
        .collect();
    if !additions.is_empty() {
        let which = prose::listed(
            [("opening", fences.open), ("closing", fences.close)]
                .iter()
                .filter(|(_, fence)| fence.is_none())
                .map(|(which, _)| which),
            "or",
        );
        let span = fences.open.unwrap_or(skill.source.line_at(fences.yaml.start).span);
        report(skill, findings, span, &format!("The frontmatter has no {which} `---` on a line of its own"), additions);
    }
    for (which, fence) in [("opening", fences.open), ("closing", fences.close)] {
        let Some(fence) = fence else { continue };
        let written = &skill.text()[fence];
        if written.trim_end() != "---" {
            let joined = written
                .trim()
                .strip_prefix("---")
                .filter(|_| which == "closing")
                .unwrap_or_default()
                .trim_start_matches(['-', ' ']);
            let text = if joined.is_empty() {
                "---".to_owned()
            } else {
                skill.source.with_newlines(&format!("---\n{joined}"))
            };
            report(
                skill,
                findings,
                fence,
                &format!("The {which} fence is not exactly `---`"),
                vec![Edit::replace(fence, text)],
            );
        } else if written != "---" {
            let spaces = Span::new(fence.start + "---".len(), fence.end);
            findings
                .add(
                    spaces,
                    format!(
                        "A space follows the {which} `---`: installers that match the fence exactly skip the skill"
                    ),
                )
                .impact(Impact::Fault)
                .fix(move |_| Fix::safe("Delete the space", [Edit::delete(spaces)]));
        }
    }
}

fn report(skill: &Skill, findings: &mut Findings, span: Span, cause: &str, edits: Vec<Edit>) {
    let finding = findings.add(span, consequences::explain(skill, cause, "stricter loaders drop the skill"));
    consequences::charge_unreadable(skill, finding)
        .fix(move |_| Fix::safe("Write `---` on its own line", edits.clone()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_fence_is_mended() {
        for (open, close) in [
            ("---\n", ""),
            ("", "---\n"),
            ("----\n", "---\n"),
            ("\u{200b}---\n", "---\n"),
            ("---yaml\n", "---\n"),
            ("---\n---\n", "---\n"),
            ("", ""),
            (" ---\n", "---\n"),
            ("—\n", "---\n"),
            ("---\n", "...\n"),
            ("---\n", "--\n"),
            ("--- \n", "---\n"),
            ("---\n", "---"),
        ] {
            let file = format!(
                "==> skills/a/SKILL.md <==\n{open}name: a\ndescription: Fills forms.\n{close}# Title\n\nText.\n\n---\n"
            );
            assert_fixed(&RULE, &file, "---\nname: a\ndescription: Fills forms.\n---\n# Title\n");
        }
    }

    #[test]
    fn comments_and_block_scalars_do_not_end_the_frontmatter() {
        assert_quiet(
            &RULE,
            &[
                "license: MIT\n# A comment\nallowed-tools:\n# Another\n- Read",
                "description: |\n  # Usage\n  ---\n  More.",
            ],
        );
    }

    #[test]
    fn other_formats_fences_and_a_joined_one_are_understood() {
        assert_flags(&RULE, "==> skills/a/SKILL.md <==\n```yaml\nname: a\n```\n# Title\n", &["```yaml", "```"]);
        assert_fixed(&RULE, "==> skills/a/SKILL.md <==\n---\nname: a---\n# Title\n", "---\nname: a\n---\n# Title\n");
    }
}
