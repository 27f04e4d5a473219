use crate::rules::patches::rewrite;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "first-person-description",
    summary: "The description speaks as \"I\" or \"we\".",
    reason: "The description is pasted into the model's own prompt, where \"I\" has no clear owner, and such skills \
        are picked less often. It caps the description at 40. The fix rewrites it in the third person.",
    basis: Basis::Rubric,
    impact: Impact::Severe,
    fix: FixLevel::Unsafe,
    scope: Scope::Both,
    bad: "description: I convert recipe quantities. Use this skill whenever the user asks to scale a recipe.",
    good: "description: Converts recipe quantities. Use this skill whenever the user says \"scale my recipe\".",
    check: Check::Description(check),
};

fn check(skill: &Skill, description: &Description, findings: &mut Findings) {
    let Some(&word) = description.first_person.first().filter(|_| description.is_english) else { return };
    findings
        .add(
            skill.locate_in_description(word),
            format!(
                "“{}” makes the description first person, and agents pick such skills less often",
                &description.text[word]
            ),
        )
        // No model reads the description of a manual-only skill in Claude Code.
        .impact(if skill.is_manual_only() { Impact::Costly } else { RULE.impact })
        .deduct(Category::Description, 20)
        .cap(Category::Description, 40)
        .fix(|skill| rewrite::fixes(skill, |new| new.first_person.is_empty()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_is_the_word_even_in_a_folded_or_escaped_value() {
        assert_flags(&RULE, "description: >\n  Weighs 😀 flour.\n  I'll round the grams.", &["I'll"]);
        assert_flags(&RULE, "description: \"Weighs \\\"caf\\u00e9\\\" flour for our bakers.\"", &["our"]);
        assert_fixed(&RULE, RULE.bad, "description: Converts recipe quantities.");
    }

    #[test]
    fn the_users_words_and_names_are_not_the_skills_voice() {
        assert_quiet(
            &RULE,
            &[
                "description: Tunes disk I/O and Type I errors in Phase I trials.",
                "description: \"Plans meals. USE FOR: plan my week, fill my basket.\"",
                "description: Plans meals and lists groceries as we go.",
                "description: Syncs recipes to My Drive with /sync-me.",
                "description: Plans meals. Use when the user asks what should I cook, or plan my week.",
                "description: Convierte recetas cuando el usuario me pide una conversión de las cantidades.",
            ],
        );
    }
}
