use crate::agents::Fit;
use crate::rules::patches::rewrite;
use crate::rules::prelude::*;
use crate::skill::description::SOFT_TARGET_LENGTH;

pub(crate) static RULE: Rule = Rule {
    id: "listing-over-budget",
    summary: "Together with its siblings, the skill does not fit an agent's listing.",
    reason: "Over its budget Claude Code drops descriptions whole and Codex cuts them, without a warning. The figures \
        are for the tightest common set-up: for Claude Code, a model with a 200k context and its bundled skills \
        on. The finding is on each skill that would lose its description, and names the largest ones.",
    basis: Basis::Agents,
    impact: Impact::Minor,
    fix: FixLevel::Template,
    scope: Scope::Skills,
    bad: concat!(
        "==> ../a/SKILL.md <==\n---\nname: a\ndescription: Bakes.",
        crate::rules::description::padding!(),
        crate::rules::description::padding!(),
        "\n---\n==> ../b/SKILL.md <==\n---\nname: b\ndescription: Fries.",
        crate::rules::description::padding!(),
        "\n---\n"
    ),
    good: "==> ../a/SKILL.md <==\n---\nname: a\ndescription: Bakes bread.\n---\n",
    check: Check::Description(check),
};

fn check(skill: &Skill, _: &Description, findings: &mut Findings) {
    let library = &skill.surroundings.library;
    let Some(index) = skill.surroundings.own_index() else { return };
    let losses = skill.surroundings.targets.iter().filter_map(|&agent| {
        let fit = library.fit(agent)?;
        let outcome = match fit.skills[index] {
            Fit::Whole => return None,
            Fit::CutTo(length) => format!("cuts this description to {length} characters"),
            Fit::NameOnly => "lists this skill by name only".to_owned(),
            Fit::Omitted => "leaves this skill out".to_owned(),
        };
        let condition = if agent == Target::ClaudeCode { " on a 200k-context model" } else { "" };
        Some(format!("{agent}{condition} {outcome} (the listing needs {} of {} characters)", fit.total, fit.budget))
    });
    let losses: Vec<_> = losses.collect();
    if losses.is_empty() {
        return;
    }
    let largest = library.largest().map(|member| format!("`{}`", prose::excerpt(&member.name)));
    let span = skill.entry("description").map_or(skill.anchor(), |entry| entry.key_span);
    findings.add(span, format!("{}. The longest descriptions are in {}", losses.join("; "), prose::listed(largest, "and"))).fix(move |skill| {
        let what = "shorten the longest descriptions, make rarely used skills manual only, or raise skillListingBudgetFraction";
        let note = patches::note_in_frontmatter(skill, skill.source.line_at(span.start).span.start, "Mark the listing to shrink", what);
        // A shorter description helps, but only the whole library can end the finding.
        let is_long = skill.description.as_ref().is_some_and(|description| description.length > SOFT_TARGET_LENGTH);
        let shorter = if is_long { rewrite::as_fixes(skill, rewrite::shortened(skill, SOFT_TARGET_LENGTH)) } else { Vec::new() };
        std::iter::once(note).chain(shorter.into_iter().map(|fix| Fix { level: FixLevel::Template, ..fix })).collect::<Vec<_>>()
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_total_and_ranks_the_largest() {
        assert_says(
            &RULE,
            RULE.bad,
            Severity::Hint,
            "of 1686 characters). The longest descriptions are in `a`, `b` and `recipe-units`",
        );
        assert_quiet(&RULE, &[&RULE.bad.replace("name: a\n", "name: a\ndisable-model-invocation: true\n")]);
    }
}
