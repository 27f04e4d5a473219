//! Generates `grammar/config.schema.json`, which gives editors completion in `skill-lsp.toml`.

use clap::ValueEnum;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::configuration::{OverrideTable, TopTable, VERSION};
use super::rule_levels::{LEVELS, groups};
use crate::agents::Target;
use crate::rules::RULES;
use crate::skill::Grade;

fn schema() -> Value {
    let shared = |name: &str| json!({"$ref": format!("#/definitions/{name}")});
    let table = |mut own: Value| {
        ["targets", "house-keys", "min-grade", "rules"].into_iter().for_each(|name| own[name] = shared(name));
        own
    };
    let patterns = |what: &str| {
        let description = format!("{what}, as .gitignore patterns from this file's folder.");
        json!({"description": description, "type": "array", "items": {"type": "string", "minLength": 1}})
    };
    let level = |description: &str| json!({"description": description, "allOf": [shared("level")]});
    let groups = groups().into_iter().map(|(name, rules)| (name, level(&format!("A group of {} rules.", rules.len()))));
    let rules: Map<_, _> = groups.chain(RULES.iter().map(|rule| (rule.id.to_owned(), level(rule.summary)))).collect();
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "skill-lsp.toml",
        "type": "object",
        "additionalProperties": false,
        "properties": table(json!({
            "version": {"description": "The version of this format.", "const": VERSION},
            "exclude": patterns("Files that are not checked"),
            "overrides": {
                "description": "Settings for some paths. A later override wins.",
                "type": "array",
                "items": {
                    "type": "object",
                    "additionalProperties": false,
                    "required": ["paths"],
                    "properties": table(json!({"paths": patterns("The files that this applies to")})),
                },
            },
        })),
        "definitions": {
            "targets": {
                "description": "What the skills are checked for, in place of the targets that their folders imply.",
                "type": "array",
                "minItems": 1,
                "items": {"enum": Target::value_variants()},
            },
            "house-keys": {
                "description": "Frontmatter keys that your own tools read.",
                "type": "array",
                "items": {"type": "string"},
            },
            "min-grade": {"description": "`check` fails on a skill below this grade.", "enum": Grade::value_variants()},
            "level": {"enum": LEVELS.into_iter().chain(["info"]).collect::<Vec<_>>()},
            "rules": {
                "description": "A level for a rule, a subject or `all`. The narrower key wins. No level changes a grade.",
                "type": "object",
                "additionalProperties": false,
                "properties": rules,
            },
        },
    })
}

/// `UPDATE_EXPECT=1 cargo test` writes the file.
#[test]
fn the_schema_is_current() {
    let file = expect_test::expect_file!["../../../../grammar/config.schema.json"];
    file.assert_eq(&format!("{:#}\n", schema()));
}

#[test]
fn the_schema_has_the_keys_that_are_read() {
    fn assert_same_keys<Table: DeserializeOwned>(properties: &Value) {
        let refusal = toml::from_str::<Table>("none = 1").err().unwrap();
        let mut read: Vec<_> = refusal.message().split('`').skip(3).step_by(2).collect();
        let mut described: Vec<_> = properties.as_object().unwrap().keys().collect();
        read.sort_unstable();
        described.sort_unstable();
        assert_eq!(read, described);
    }
    let properties = &schema()["properties"];
    assert_same_keys::<TopTable>(properties);
    assert_same_keys::<OverrideTable>(&properties["overrides"]["items"]["properties"]);
}
