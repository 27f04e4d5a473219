//! A first eval set, from the triggers that a description names.

use serde_json::json;

use crate::skill::description::{Description, WhenClause};
use crate::skill::{Skill, placeholders};
use crate::syntax::{prose, secrets, yaml};
use crate::vocabulary;

const MOST_TRIGGERS: usize = 8;
/// Each kind gets at least this many rows.
const LEAST_ROWS: usize = 3;
/// What leads up to the request itself, in the order in which it is taken off.
const LEADS: [&[&str]; 6] = [
    &["or", "and"],
    &["when", "whenever", "if", "for"],
    &["the user", "a user", "users", "user", "someone", "you"],
    &["asks", "asked", "ask", "wants", "want", "needs", "need", "mentions", "mention", "requests", "says"],
    &["to", "for", "about"],
    &["is", "are"],
];

/// An item that opens with one of these qualifies another, and is no request.
const QUALIFIERS: [&str; 14] = [
    "including",
    "whether",
    "no",
    "not",
    "the",
    "to",
    "such",
    "e.g",
    "even",
    "optionally",
    "especially",
    "has",
    "with",
    "which",
];

/// The text of a JSON file. What the description cannot supply is a placeholder, which no eval runs.
pub fn starter_eval_set(skill: &Skill) -> String {
    let mut triggers: Vec<String> = Vec::new();
    for key in ["description", "when_to_use"] {
        let description = Description::new(&secrets::masked(skill.source.frontmatter.text(key).unwrap_or_default()));
        for trigger in description.when_clauses.iter().flat_map(|clause| requests(&description, clause)) {
            let trigger = prose::capitalised(&yaml::one_line(trigger));
            if triggers.len() < MOST_TRIGGERS && !triggers.contains(&trigger) {
                triggers.push(trigger);
            }
        }
    }
    let own_words = placeholders::todo("a real task for this skill, in words that the description does not use");
    let near_miss = placeholders::todo("a near miss, which shares words with this skill but needs something else");
    triggers.resize(LEAST_ROWS.max(triggers.len() + 1), own_words);
    let rows = triggers.iter().map(|query| (query, true)).chain([(&near_miss, false); LEAST_ROWS]);
    let rows: Vec<_> =
        rows.map(|(query, label)| format!("  {{\"query\": {}, \"should_trigger\": {label}}}", json!(query))).collect();
    format!("[\n{}\n]\n", rows.join(",\n"))
}

/// A clause's quoted phrases, or else those of its items that can stand alone.
fn requests<'a>(description: &'a Description, clause: &WhenClause) -> Vec<&'a str> {
    let text = &description.text;
    let quotations = description.quotations.iter().filter(|quotation| clause.span.contains(quotation.start));
    let phrases =
        quotations.map(|quotation| &text[*quotation]).filter(|phrase| !phrase.starts_with('`')).map(|phrase| {
            let mut characters = phrase.chars();
            characters.next();
            characters.next_back();
            characters.as_str().trim().trim_end_matches([',', '.'])
        });
    let phrases: Vec<_> = phrases.filter(|phrase| !phrase.is_empty() && !phrase.starts_with('/')).collect();
    if !phrases.is_empty() {
        return phrases;
    }
    let list = &text[clause.marker.end..clause.span.end.max(clause.marker.end)];
    // What follows a dash is a remark on the list.
    let list =
        ["—", " - ", " -- "].iter().fold(list, |list, dash| list.split_once(dash).map_or(list, |(list, _)| list));
    let is_whole = |item: &&str| {
        prose::words(item).filter(|word| !prose::is_one_of(word, &["a", "an"])).count() > 1
            && prose::words(item).next().is_some_and(|first| !prose::is_one_of(first, &QUALIFIERS))
            && item.matches('(').count() == item.matches(')').count()
            && prose::words(item).any(vocabulary::is_distinctive)
    };
    list.split([',', ';', ':', '\n']).map(without_lead).filter(is_whole).collect()
}

fn without_lead(item: &str) -> &str {
    LEADS.iter().fold(item.trim_matches([' ', '.', '-']), |item, leads| {
        let rest = leads.iter().find_map(|lead| item.strip_prefix(lead)?.strip_prefix(' '));
        rest.unwrap_or(item)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::testing::fixture;

    /// The queries, with `+` or `-` for a placeholder of that kind.
    fn starter(description: &str) -> String {
        let skill = fixture("");
        let text = format!("---\nname: a\ndescription: {}\n---\n", json!(description));
        let rows: Vec<Value> = serde_json::from_str(&starter_eval_set(&skill.with_text(text).unwrap())).unwrap();
        let shown = rows.iter().map(|row| match row["query"].as_str().unwrap() {
            query if !query.starts_with("[TODO: ") => query,
            _ if row["should_trigger"] == true => "+",
            _ => "-",
        });
        shown.collect::<Vec<_>>().join("|")
    }

    #[test]
    fn the_triggers_become_queries_and_the_rest_placeholders() {
        let cases = [
            (
                "Bakes. Use when the user wants to scale a recipe, asks about oven times, or mentions rye flour.",
                "Scale a recipe|Oven times|Rye flour|+|-|-|-",
            ),
            (r#"Bakes. Use when the user says "proof my dough," “knead” or "/bake"."#, "Proof my dough|Knead|+|-|-|-"),
            (r#"Bakes. Use when shaping loaves, not for "icing a cake"."#, "Shaping loaves|+|+|-|-|-"),
            ("Bakes. Use when shaping loaves, including rye, a roll — kept warm.", "Shaping loaves|+|+|-|-|-"),
            ("Bakes bread.", "+|+|+|-|-|-"),
            ("Bakes. Use when [TODO: three triggers].", "+|+|+|-|-|-"),
        ];
        for (description, expected) in cases {
            assert_eq!(starter(description), expected);
        }
    }
}
