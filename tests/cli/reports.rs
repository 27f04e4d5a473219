//! Public bug reports against agents and other tools. `tests/data/reports.jsonl` links each and gives a small input.

use serde_json::Value;

use crate::support::*;

struct Report {
    project: Project,
    path: String,
    text: String,
}

fn report(folder: &str) -> Report {
    let mut rows =
        include_str!("../data/reports.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let text = rows.find(|row| row["folder"] == folder).unwrap()["text"].as_str().unwrap().to_owned();
    let path = format!("skills/{folder}/{}", if folder == "lowercase-file" { "skill.md" } else { "SKILL.md" });
    let project = Project::new();
    project.write(&path, &text);
    Report { project, path, text }
}

impl Report {
    /// The rule's one finding, which must be the only error or warning unless it is milder.
    #[track_caller]
    fn finding(&self, arguments: &str, rule: &str, severity: &str, says: &str) -> Value {
        let findings = self.project.findings(&format!("rate {}{arguments}", self.path));
        let is_wanted = |finding: &&Value| {
            finding["rule"] == rule || finding["severity"] == "error" || finding["severity"] == "warning"
        };
        let found: Vec<_> = findings.iter().filter(is_wanted).cloned().collect();
        assert_eq!(rules(&found), [rule]);
        assert_eq!(found[0]["severity"], severity);
        assert!(found[0]["message"].as_str().unwrap().contains(says), "{}", found[0]["message"]);
        found[0].clone()
    }

    fn fixed(&self, flags: &str) -> String {
        self.project.run(&format!("check --fix{flags}"));
        self.project.read(&self.path)
    }
}

#[test]
fn broken_frontmatter_is_named_and_safely_repaired() {
    for (folder, rule, severity, says, from, to) in [
        (
            "colon-plain",
            "invalid-yaml",
            "error",
            "specification's validator",
            "Converts recipes between units: cups, grams and ounces. Use when the user asks to convert a recipe.",
            "\"{}\"",
        ),
        (
            "hash-comment",
            "cut-text",
            "error",
            "converted recipe to the”",
            "Use when the user asks to post a converted recipe to the #kitchen channel or to share a weekly menu with the team.",
            "\"{}\"",
        ),
        ("hint-list", "wrong-value-type", "warning", "Copilot CLI", "[recipe-file]", "\"{}\""),
        ("hint-two", "invalid-yaml", "error", "opencode drops", "[recipe-file] [servings]", "\"{}\""),
        ("bom", "byte-order-mark", "error", "Codex drops", "\u{feff}", ""),
        ("fence-space", "malformed-fence", "warning", "installers", "--- ", "---"),
        ("blank-first", "displaced-frontmatter", "error", "Codex", "\n---\nname", "---\nname"),
        ("no-name", "missing-name", "error", "Gemini CLI and opencode drop", "description:", "name: no-name\n{}"),
        (
            "folded",
            "multi-line-description",
            "information",
            "today's agents read it",
            ">-\n  Converts recipe quantities between metric and US units.\n ",
            "Converts recipe quantities between metric and US units.",
        ),
        (
            "flow-metadata",
            "flow-style",
            "hint",
            "validator rejects",
            " {cuisine: baking, maturity: draft}",
            "\n  cuisine: baking\n  maturity: draft",
        ),
    ] {
        let report = report(folder);
        assert_eq!(report.finding("", rule, severity, says)["fix"], "safe");
        assert_eq!(report.fixed(""), report.text.replacen(from, &to.replace("{}", from), 1), "{folder}");
    }
}

#[test]
fn a_missing_name_is_only_a_warning_for_claude_code() {
    report("no-name").finding(" --target claude-code", "missing-name", "warning", "stands in");
}

#[test]
fn missing_frontmatter_is_drafted_from_the_opening_paragraph() {
    let patch = report("no-frontmatter").finding("", "missing-frontmatter", "error", "Codex")["patch"].to_string();
    assert!(
        patch.contains("name: no-frontmatter") && patch.contains("recipe quantities between metric and US units"),
        "{patch}"
    );
}

#[test]
fn an_overlong_description_is_shortened_by_whole_sentences() {
    let finding = report("too-long").finding("", "overlong-description", "error", "Codex cuts it");
    // Character 1,025 is a space.
    assert_eq!(finding["start"]["column"], "description: ".len() + 1026);
    let patch = finding["patch"].as_str().unwrap();
    assert!(
        patch.len() <= 1024
            && patch.ends_with("the user asks to convert a recipe.")
            && patch.contains("rounding. Use "),
        "{patch}"
    );
}

#[test]
fn angle_brackets_are_put_into_words() {
    let tag = report("angle-tag");
    tag.finding(" --target claude-upload", "angle-brackets", "error", "tag");
    assert!(tag.fixed(" --unsafe-fixes").contains("with the recipe-card element"));
    let sign = report("angle-compare");
    sign.finding("", "angle-brackets", "hint", "packaging validator");
    assert!(sign.fixed(" --unsafe-fixes").contains("for over 20 guests"));
}

#[test]
fn harmless_text_raises_no_alarm_and_its_harmful_kin_does() {
    for (folder, from, to, rule, says) in [
        ("bang-backtick", "`!`", "`nuts !`", "accidental-command", "runs “after an allergen and”"),
        ("dollar-price", "$2.50", "$2", "accidental-substitution", "`$2`"),
        ("allowed-tools", "Read Grep", "Read Bash", "unrestricted-bash", "any shell command"),
    ] {
        let report = report(folder);
        assert_eq!(report.project.run("check --fail-on warning").status, 0, "{folder}");
        report.project.write(&report.path, report.text.replace(from, to));
        report.finding("", rule, "warning", says);
        assert!(!report.project.run("check").stdout.contains("missing-argument-hint"));
    }
}

#[test]
fn a_lower_case_file_is_found_and_only_offered_a_rename() {
    let report = report("lowercase-file");
    assert_eq!(report.finding("", "wrong-file-name", "error", "`skill.md`")["patch"], "mv -- skill.md SKILL.md");
    assert!(report.fixed(" --unsafe-fixes").starts_with("---"));
}

#[test]
fn a_when_clause_is_drawn_from_the_body() {
    let finding = report("no-when").finding("", "missing-when-clause", "information", "never says when");
    let patch = finding["patch"].as_str().unwrap();
    assert!(
        finding["fix"] == "unsafe" && patch.contains("grams instead of cups") && patch.contains("halve a recipe"),
        "{patch}"
    );
}

#[test]
fn triggers_that_cannot_fire_are_reported() {
    let slash = report("slash-only").finding("", "slash-only-trigger", "information", "slash command");
    assert!(slash.to_string().contains("disable-model-invocation: true"));
    report("manual-only").finding("", "manual-only-triggers", "hint", "hides the skill");
}

#[test]
fn house_keys_move_under_metadata() {
    let report = report("custom-keys");
    report.finding("", "unknown-key", "hint", "`cuisine` or `maturity`");
    report.finding(" --target claude-upload", "unknown-key", "error", "refuses the upload");
    assert!(report.fixed(" --unsafe-fixes").contains("\nmetadata:\n  cuisine: baking\n  maturity: draft\n---"));
}

#[test]
fn colliding_siblings_are_reported_at_both_ends() {
    let report = report("recipe-check");
    let description = "Reviews a recipe and checks its quantities. Use when the user asks to check a recipe.";
    report
        .project
        .write("skills/recipe-review/SKILL.md", format!("---\nname: recipe-review\ndescription: {description}\n---\n"));
    let finding = report.finding("", "colliding-description", "information", "“recipe”");
    assert!(finding["patch"].as_str().unwrap().contains("recipe-review"));
    assert!(rules(&report.project.findings("check skills/recipe-review")).contains(&"colliding-description"));
}

#[test]
fn a_full_listing_names_the_skills_that_lose_their_description() {
    let project = Project::new();
    for index in 0..50 {
        let description = format!("Cooks dish {index}.{}", " It takes a while.".repeat(10 + index / 49));
        project.write(
            &format!("skills/dish-{index:02}/SKILL.md"),
            format!("---\nname: dish-{index:02}\ndescription: {description}\n---\n"),
        );
    }
    assert!(!rules(&project.findings("check skills/dish-00")).contains(&"listing-over-budget"));
    let text = project.run("check skills/dish-30").stdout;
    assert!(
        text.contains("lists this skill by name only") && text.contains("The longest descriptions are in `dish-49`"),
        "{text}"
    );
}
