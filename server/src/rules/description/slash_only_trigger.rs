use crate::rules::patches::rewrite;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "slash-only-trigger",
    summary: "The only trigger is the skill's own slash command.",
    reason: "A typed command runs the skill whatever the description says, so this leaves the model nothing to match \
        ordinary requests to. The fixes add triggers in the user's words, or make the skill manual.",
    basis: Basis::Heuristic,
    impact: Impact::Costly,
    fix: FixLevel::Unsafe,
    scope: Scope::Skills,
    bad: "description: Use when the message contains /recipe-units. Runs the parse, convert and round pipeline.\n\n## When to use\n\n- The user wants a recipe in grams\n- The user wants to double a recipe\n- The user wants to halve a recipe",
    good: "description: Converts recipes. Use this skill whenever the user types /recipe-units or asks to scale a recipe.",
    check: Check::Description(check),
};

const ABOUT_COMMANDS: [&str; 22] = [
    "message",
    "contains",
    "types",
    "typed",
    "invokes",
    "invoked",
    "runs",
    "run",
    "command",
    "slash",
    "explicitly",
    "calls",
    "says",
    "starts",
    "prompt",
    "includes",
    "enters",
    "via",
    "directly",
    "manually",
    "literal",
    "uses",
];

fn check(skill: &Skill, description: &Description, findings: &mut Findings) {
    let Some(command) = sole_trigger(skill, description) else { return };
    findings
        .add(
            skill.locate_in_description(command),
            "The only trigger is the slash command, so ordinary requests will not reach this skill",
        )
        .deduct(Category::Description, 20)
        .fix(|skill| {
            let manual = Fix::template(
                "Make the skill manual only",
                [skill.source.set_yaml("disable-model-invocation", "true")],
            );
            let mut fixes = rewrite::fixes(skill, |new| sole_trigger(skill, new).is_none());
            fixes.push(manual);
            fixes
        });
}

/// The command, when the when-clauses name nothing else.
pub(in crate::rules) fn sole_trigger(skill: &Skill, description: &Description) -> Option<Span> {
    let text = &description.text;
    let start = text
        .match_indices('/')
        .map(|(at, _)| at + 1)
        .find(|&at| prose::starts_with_words(&text[at..], skill.name()))?;
    let words =
        description.when_clauses.iter().flat_map(|clause| prose::words(&text[clause.marker.end..clause.span.end]));
    let mut others = words.filter(|word| *word != skill.name() && !prose::is_one_of(word, &ABOUT_COMMANDS));
    let is_in_clause = description.when_clauses.iter().any(|clause| clause.span.contains(start));
    let is_sole = is_in_clause && !others.any(crate::vocabulary::is_distinctive) && !skill.is_manual_only();
    is_sole.then(|| Span::new(start - 1, start + skill.name().len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_is_underlined() {
        assert_flags(&RULE, RULE.bad, &["/recipe-units"]);
        assert_quiet(&RULE, &[&format!("disable-model-invocation: true\n{}", RULE.bad)]);
    }
}
