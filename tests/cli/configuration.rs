use serde_json::json;

use crate::support::*;

const CONFIGURATION: &str = "skill-lsp.toml";

fn configured(skill: &str, configuration: impl AsRef<[u8]>) -> Project {
    let project = Project::with_skill(skill);
    project.write(CONFIGURATION, configuration);
    project
}

/// "rule severity" for each finding of the first skill.
fn graded(project: &Project, arguments: &str) -> Vec<String> {
    let word = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    project.findings(arguments).iter().map(|it| format!("{} {}", word(&it["rule"]), word(&it["severity"]))).collect()
}

#[test]
fn the_narrower_rule_key_and_the_later_override_win() {
    let rules = "[rules]\nshouted-rule = \"error\"\nfiles = \"on\"\nall = \"off\"\n";
    let project = configured(FLAWED, rules);
    let mut found = graded(&project, "check");
    found.sort();
    assert_eq!(found, ["broken-reference warning", "shouted-rule error"]);
    let overrides = "[[overrides]]\npaths = [\"skills\"]\nrules = { all = \"off\", cut-text = \"hint\" }\n\
        [[overrides]]\npaths = [\"./skills/release-*/\"]\nrules.cut-text = \"info\"\n\
        [[overrides]]\npaths = [\"other/**\"]\nrules.all = \"error\"\n";
    project.write(CONFIGURATION, format!("{rules}{overrides}"));
    assert_eq!(graded(&project, "check"), ["cut-text information"]);
    assert_eq!(project.run("check").status, 0);
    assert_eq!(project.json("check --isolated"), Project::with_skill(FLAWED).json("check"));
}

#[test]
fn the_nearest_file_wins_and_the_search_stops_at_the_repository() {
    let project = configured(FLAWED, "rules.all = \"off\"");
    assert!(project.findings("check").is_empty());
    project.write("skills/skill-lsp.toml", "rules = { all = \"off\", cut-text = \"on\" }");
    for path in [".", "skills", SKILL] {
        assert_eq!(graded(&project, &format!("check {path}")), ["cut-text error"]);
    }
    project.write("inner/.git", "gitdir: elsewhere");
    project.write("inner/skills/release-notes/SKILL.md", FLAWED);
    assert_eq!(project.run("check inner").status, 1);
    let inside = Project::with_skill(REPAIRED);
    inside.write("skills/release-notes/skill-lsp.toml", "version = 1");
    assert!(inside.findings("check").is_empty());
}

#[test]
fn house_keys_and_targets_are_read_and_the_flag_overrides_targets() {
    let skill = REPAIRED.replace("metadata:\n  version: \"1.2\"", "owner: docs\nlicence: ours\nversion: 2");
    let project = configured(&skill, "house-keys = [\"owner\", \"licence\", \"version\"]");
    assert!(project.findings("check").is_empty());
    assert_eq!(project.json("check")["skills"][0]["score"], project.json("check --isolated")["skills"][0]["score"]);
    project.write(CONFIGURATION, "house-keys = [\"owner\", \"licence\", \"version\"]\ntargets = [\"claude-upload\"]");
    assert_eq!(graded(&project, "check"), ["unknown-key error", "misplaced-key error"]);
    assert!(project.findings("check --target codex").is_empty());
}

#[test]
fn a_misspelt_required_key_earns_nothing_as_a_house_key() {
    for (key, misspelt) in [("name:", "Name:"), ("description:", "Description:")] {
        let project = configured(&REPAIRED.replacen(key, misspelt, 1), "house-keys = [\"Name\", \"Description\"]");
        let score = |arguments| project.json(arguments)["skills"][0]["score"].as_u64();
        assert!(score("check") <= score("check --isolated") && project.run("check").status == 1, "{key}");
    }
}

#[test]
fn hiding_findings_does_not_pass_a_minimum_grade() {
    let project = configured(FLAWED, "min-grade = \"B\"\nrules.all = \"off\"");
    let run = project.run("check");
    assert!(run.status == 1 && run.stderr.contains("is below B"), "{}", run.stderr);
    assert_eq!(project.run("check --min-grade F").status, 0);
    project.write(
        CONFIGURATION,
        "min-grade = \"B\"\nrules.all = \"off\"\n[[overrides]]\npaths = [\"skills\"]\nmin-grade = \"F\"",
    );
    assert_eq!([project.run("check").status, project.run("check --min-grade B").status], [0, 1]);
}

#[test]
fn an_excluded_file_is_not_read_or_fixed() {
    let project = configured(REPAIRED, "exclude = [\"vendor/*\", \"!vendor/ours\"]");
    project.write("vendor/latin/SKILL.md", b"caf\xe9");
    project.write("vendor/theirs/SKILL.md", FLAWED);
    let run = project.run("check --fix");
    assert!(run.status == 0 && run.stdout.ends_with("skill-lsp.toml excludes 2 files.\n"), "{}", run.stdout);
    assert_eq!(project.read("vendor/theirs/SKILL.md"), FLAWED);
    let (named, folder) = (project.run("check vendor/theirs/SKILL.md"), project.run("check vendor"));
    assert_eq!([named.status, folder.status], [0, 2]);
    assert!(named.stderr.contains("excludes") && folder.stderr.contains("excludes"), "{}", folder.stderr);
    project.write("vendor/ours/SKILL.md", FLAWED);
    assert_eq!(project.json("check vendor")["skills"][0]["path"], json!("vendor/ours/SKILL.md"));
}

#[test]
fn a_mistake_is_told_once_with_its_place_and_nothing_is_fixed() {
    let mistakes = [
        "version = 1\nexlude = []",
        "claude-path = \"./run.sh\"",
        "[[overrides]]\npaths = [\"a\"]\nallowed-tools = [\"Bash\"]",
        "[rules]\ncut-text = \"off\"\nshouted_rules = \"off\"",
        "[rules]\nzebra = \"off\"",
        "[rules]\nsafty = \"off\"",
        "[rules]\ncut-text = false",
        "[rules]\nmin-grade = \"B\"",
        "exclude = [\n  \"a\",\n  \"skills/[a\",\n]",
        "exclude = ['skills\\old']",
        "exclude = [\"../a\"]",
        "exclude = \"a\"",
        "future = true\nversion = 2",
        "targets = [\"claudecode\"]",
        "targets = []",
        "min-grade = \"b\"",
        "[[overrides]]\nmin-grade = \"F\"",
        "min-grade = B",
    ];
    let project = Project::with_skill(FLAWED);
    project.write("skills/other/SKILL.md", FLAWED);
    let told = mistakes.map(|mistake| {
        project.write(CONFIGURATION, mistake);
        let run = project.run("check --fix");
        assert_eq!((run.status, &*run.stdout, &*project.read(SKILL)), (2, "", FLAWED), "{mistake}");
        run.stderr
    });
    expect_test::expect![[r#"
        error: skill-lsp.toml:2:1: unknown key `exlude`; did you mean `exclude`?
        error: skill-lsp.toml:1:1: unknown key `claude-path`, expected one of `version`, `exclude`, `targets`, `house-keys`, `min-grade`, `rules`, `overrides`
        error: skill-lsp.toml:3:1: unknown key `allowed-tools`, expected one of `paths`, `targets`, `house-keys`, `min-grade`, `rules`
        error: skill-lsp.toml:3:1: unknown rule `shouted_rules`; did you mean `shouted-rule`?
        error: skill-lsp.toml:2:1: unknown rule `zebra`; `skill-lsp explain` lists them all
        error: skill-lsp.toml:2:1: unknown rule `safty`; did you mean `safety`?
        error: skill-lsp.toml:2:12: the level of `cut-text` must be "off", "on", "hint", "information", "warning" or "error"
        error: skill-lsp.toml:2:1: `min-grade` is no rule: move it above the table of rules
        error: skill-lsp.toml:3:3: bad pattern `skills/[a`: unclosed character class; missing ']'
        error: skill-lsp.toml:1:12: bad pattern `skills\old`: separate folders with `/`, on Windows too
        error: skill-lsp.toml:1:12: bad pattern `../a`: it leads out of this file's folder
        error: skill-lsp.toml:1:11: invalid type: string "a", expected a list in `[…]`
        error: skill-lsp.toml:2:11: the format is version 2, and this skill-lsp reads version 1: upgrade skill-lsp
        error: skill-lsp.toml:1:12: unknown value `claudecode`; did you mean `claude-code`?
        error: skill-lsp.toml:1:11: `targets` is empty: name a target, or remove the key
        error: skill-lsp.toml:1:13: unknown value `b`; did you mean `B`?
        error: skill-lsp.toml:1:1: this override has no `paths`, so it applies to nothing
        error: skill-lsp.toml:1:13: string values must be quoted, expected literal string
    "#]].assert_eq(&told.concat());
    assert!(project.run(&format!("preview {SKILL}")).stderr.contains("skill-lsp.toml:1:13: "));
}

#[test]
fn a_configuration_as_people_save_it_gives_the_same_result() {
    let text = "# Café\n[rules]\ncut-text = \"off\"\n";
    let clean = configured(FLAWED, text).json("check");
    assert_ne!(clean, Project::with_skill(FLAWED).json("check"));
    for variant in as_people_save(text) {
        assert_eq!(configured(FLAWED, variant).json("check"), clean);
    }
    let unmarked: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for variant in [&b"# Caf\xe9\n"[..], &unmarked] {
        let run = configured(FLAWED, variant).run("check");
        assert!(run.status == 2 && run.stderr.contains("skill-lsp.toml:1:") && run.stderr.contains("not UTF-8"));
    }
}

pub fn as_people_save(text: &str) -> [Vec<u8>; 5] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        text.replace('\n', "\r\n").into(),
        text.trim_end().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}

#[cfg(unix)]
#[test]
fn a_configuration_that_links_to_a_private_file_is_not_read() {
    let (project, elsewhere) = (Project::with_skill(REPAIRED), Project::new());
    elsewhere.write("private.txt", "hunter = 2");
    std::os::unix::fs::symlink(elsewhere.path("private.txt"), project.path(CONFIGURATION)).unwrap();
    let run = project.run("check");
    assert!(run.status == 2 && run.stderr.contains("it links to") && !run.stderr.contains("hunter"), "{}", run.stderr);
}

#[test]
fn a_loader_keeps_what_it_read_and_a_new_one_reads_afresh() {
    use skill_lsp::workspace::{Loader, locate};
    let (project, loader) = (Project::with_skill(FLAWED), Loader::default());
    let settings = |loader: &Loader| loader.surroundings(locate(&project.path(SKILL)).unwrap()).settings.clone();
    assert!(settings(&loader).fault.is_none());
    project.write(CONFIGURATION, "rules.all = \"off\"\nnone = 1");
    assert!(settings(&loader).fault.is_none());
    let loader = Loader::default();
    assert_eq!(
        settings(&loader).fault.map(|fault| (fault.path, fault.position.line)),
        Some((project.path(CONFIGURATION), 2))
    );
    assert!(settings(&loader).levels.is_empty());
}

#[test]
fn the_files_name_may_have_any_letter_case() {
    let project = Project::with_skill(FLAWED);
    project.write("Skill-LSP.toml", "[rules]\nall = \"off\"\n");
    assert_eq!(project.findings("check"), [] as [serde_json::Value; 0]);
}
