use crate::rules::prelude::*;
use regex::{Captures, Regex};
use std::sync::LazyLock;

pub(crate) static RULE: Rule = Rule {
    id: "angle-brackets",
    summary: "The description holds `<` or `>`.",
    reason: "claude.ai refuses a description with a tag, skill-creator's packaging validator refuses any angle \
        bracket, and Claude Code shows them as `&lt;` and `&gt;`. It is an error with the `claude-upload` \
        target. The fix keeps the meaning in words.",
    basis: Basis::Agents,
    impact: Impact::Minor,
    fix: FixLevel::Unsafe,
    scope: Scope::Skills,
    bad: "description: Scales recipes for large groups. Use this skill whenever the user cooks for >20 guests.",
    good: "description: Scales recipes for large groups. Use this skill whenever the user cooks for over 20 guests.",
    check: Check::Description(check),
};

static BRACKETS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?<gap> ?)</?(?<tag>[A-Za-z][^<>]{0,60}?) ?/?>|(?<sign> ?(?:<[-=]>|[-=]+>|<-+|[<>]=?) ?)")
        .expect("a valid pattern")
});

fn check(skill: &Skill, description: &Description, findings: &mut Findings) {
    let Some(at) = description.text.find(['<', '>']) else { return };
    let rest = &description.text[at..];
    let is_tag = rest
        .strip_prefix('<')
        .is_some_and(|rest| rest.trim_start_matches('/').starts_with(|c: char| c.is_ascii_alphabetic()));
    let tag_length = rest.find('>').filter(|_| is_tag).map(|end| end + 1);
    let message = match tag_length {
        Some(_) => "claude.ai refuses the upload of a description with a tag in it",
        None => "skill-creator's packaging validator refuses a description with an angle bracket, even outside a tag",
    };
    findings
        .add(skill.locate_in_description(Span::sized(at, tag_length.unwrap_or(1))), message)
        .impact(if skill.targets(Target::ClaudeUpload) { Impact::Broken } else { RULE.impact })
        .fix(|skill| {
            let text = yaml::one_line(skill.source.frontmatter.text("description").unwrap_or_default());
            let worded = BRACKETS.replace_all(&text, |found: &Captures<'_>| in_words(&text, found));
            Fix::rewrite("Say it without angle brackets", [skill.source.set_text("description", worded.trim())])
        });
}

fn in_words(text: &str, found: &Captures<'_>) -> String {
    let Some(sign) = found.name("sign") else {
        let follows_word = text[..found.get(0).map_or(0, |whole| whole.start())].ends_with(char::is_alphanumeric);
        let is_generic_type = follows_word && found["gap"].is_empty() && found["tag"].starts_with(char::is_uppercase);
        return format!("{}{}", if is_generic_type { " of " } else { &found["gap"] }, &found["tag"]);
    };
    let is_amount = text[sign.end()..].starts_with(|c: char| c.is_ascii_digit() || matches!(c, '$' | '€' | '£' | '~'));
    let word = match sign.as_str().trim() {
        ">" if is_amount => "over",
        "<" if is_amount => "under",
        ">=" => "at least",
        "<=" => "at most",
        "<" => "below",
        "<->" | "<=>" => "↔",
        arrow if arrow.starts_with('<') => "←",
        _ => "→",
    };
    format!("{}{word} ", if text[..sign.start()].ends_with('(') { "" } else { " " })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_meaning_is_kept() {
        assert_fixed(&RULE, RULE.bad, RULE.good);
        assert_fixed(
            &RULE,
            "description: Builds pages with the <recipe-card> element.",
            "with the recipe-card element.",
        );
        assert_fixed(
            &RULE,
            "description: Turns cups->grams (<5 g, Python >=3.9).",
            "cups → grams (under 5 g, Python at least 3.9).",
        );
        assert_fixed(&RULE, "description: Sorts a List<String> of cups.", "a List of String of cups.");
        assert_flags(&RULE, "description: Builds <recipe-card> pages.", &["<recipe-card>"]);
    }
}
