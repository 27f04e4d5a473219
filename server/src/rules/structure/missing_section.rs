use crate::rules::patches::sections;
use crate::rules::prelude::*;
use crate::skill::body::sections::{Role, SkillType};
use crate::skill::placeholders;

pub(crate) static RULE: Rule = Rule {
    id: "missing-section",
    summary: "A section that this type of skill needs is missing or hollow.",
    reason: "The skill is typed as an auditor, generator, methodology or reference, and each type needs four or five \
        sections. A section counts when a heading names it and has real content beneath it. Each missing one \
        costs 20 points of structure. The fix adds it, prefilled from what the skill already says.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Template,
    scope: Scope::EnglishBodies,
    bad: "description: Generates shopping lists from recipes.\n\n# Lists\n\n## Workflow\n\nMerge the ingredients.\n\n## Usage\n\nName the recipes and servings.\n\n## Examples\n\n`2 eggs`",
    good: "description: Generates shopping lists from recipes.\n\n# Lists\n\n## Workflow\n\nMerge the ingredients.\n\n## Usage\n\nName the recipes and servings.\n\n## Examples\n\n`2 eggs`\n\n## Output\n\nOne ingredient a line.",
    check: Check::Skill(check),
};

fn check(skill: &Skill, findings: &mut Findings) {
    let skill_type = SkillType::of(skill);
    for &role in skill_type.required_sections().iter().filter(|role| !skill.body.sections.has(**role)) {
        // The rules on examples carry this cost, because the same patch mends both.
        if role == Role::Examples {
            continue;
        }
        let kind = skill_type.with_article();
        let (span, message) = match skill.body.sections.hollow(role).map(|index| &skill.markdown().headings[index]) {
            Some(heading) => {
                let lack = if role == Role::QuickReference { "no filled table" } else { "no real content yet" };
                let span = placeholders::first_in(&skill.placeholders, heading.content).unwrap_or(heading.title);
                (
                    span,
                    format!("The {} section has {lack}, and {kind} skill needs it to {}", role.title(), purpose(role)),
                )
            }
            None if role == Role::Details => {
                (skill.body_anchor(), format!("As {kind} skill, this needs two or more detailed sections"))
            }
            None => (
                skill.body_anchor(),
                format!("No {} section: {kind} skill needs one to {}", role.title(), purpose(role)),
            ),
        };
        findings.add(span, message).deduct(Category::Structure, 20).fix(move |skill| sections::add(skill, role));
    }
}

fn purpose(role: Role) -> &'static str {
    match role {
        Role::Overview => "say what it covers",
        Role::Workflow => "say which steps to take, in order",
        Role::Inputs => "say what it starts from",
        Role::OutputFormat => "say what the result looks like",
        Role::Rubric => "say what is judged, and how",
        Role::Examples => "say what a good result is",
        Role::AntiPatterns => "say which mistakes to avoid",
        Role::Verification => "say how to check the result",
        Role::QuickReference => "show the essentials at a glance",
        Role::Details => "hold the rest",
        Role::Gotchas => "say where it goes wrong",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hollow_sections_earn_nothing() {
        for hollow in ["", "See above.", "TBD", "[TODO: one ingredient a line]", "Merge the ingredients."] {
            assert_says(
                &RULE,
                &format!("{}\n\n## Output\n\n{hollow}", RULE.bad),
                Severity::Information,
                "no real content",
            );
        }
    }

    #[test]
    fn a_template_stays_flagged() {
        let skill = crate::testing::fixture(RULE.bad);
        let fixed = findings_of(&RULE, &skill)[0].fixes(&skill)[0].applied_to(&skill).unwrap();
        assert_eq!(findings_of(&RULE, &fixed).len(), 1);
    }

    #[test]
    fn other_languages_cost_nothing() {
        assert_quiet(
            &RULE,
            &[
                "# Recetas\n\nConvierte las cantidades de una receta cuando el usuario lo pide, y redondea el resultado para que sea fácil de medir.",
            ],
        );
    }
}
