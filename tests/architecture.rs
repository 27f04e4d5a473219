//! Holds the code to the rules in `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/server/src");

fn layers() -> Vec<String> {
    let library = fs::read_to_string(format!("{SOURCE}/lib.rs")).unwrap();
    library.lines().filter_map(|line| Some(line.strip_prefix("pub mod ")?.trim_end_matches(';').to_owned())).collect()
}

/// Each file of a layer, without its tests.
fn code_of(layer: &str) -> Vec<(PathBuf, String)> {
    let files = ignore::Walk::new(Path::new(SOURCE).join(layer)).flatten().map(ignore::DirEntry::into_path);
    let code =
        |path: &Path| fs::read_to_string(path).unwrap().split("#[cfg(test)]\nmod tests").next().unwrap().to_owned();
    let files: Vec<_> = files
        .filter(|path| path.extension() == Some("rs".as_ref()) && !path.ends_with("tests.rs"))
        .map(|path| (path.clone(), code(&path)))
        .collect();
    assert!(!files.is_empty(), "{layer}");
    files
}

#[track_caller]
fn assert_free_of(layer: &str, forbidden: &[&str]) {
    for (path, code) in code_of(layer) {
        let found: Vec<_> = forbidden.iter().filter(|name| code.contains(**name)).collect();
        assert!(found.is_empty(), "{} uses {found:?}", path.display());
    }
}

#[test]
fn a_module_uses_only_those_above_it() {
    let layers = layers();
    for (index, layer) in layers.iter().enumerate() {
        let below: Vec<_> = layers[index + 1..].iter().map(|below| format!("crate::{below}")).collect();
        assert_free_of(layer, &below.iter().map(String::as_str).collect::<Vec<_>>());
    }
}

#[test]
fn everything_above_the_workspace_is_free_of_io_and_async() {
    for layer in layers().iter().take_while(|layer| *layer != "workspace") {
        assert_free_of(
            layer,
            &[
                "std::fs",
                "std::io",
                "std::net",
                "std::process",
                "std::env",
                "std::time",
                "tokio",
                "async fn",
                ".exists()",
            ],
        );
    }
}

#[test]
fn only_the_server_knows_the_protocol() {
    for layer in layers().iter().filter(|layer| *layer != "lsp") {
        assert_free_of(layer, &["tower_lsp", "lsp_types", "dashmap"]);
    }
}

#[test]
fn every_rule_file_is_registered_under_its_own_name() {
    let rule_files = code_of("rules").into_iter().filter(|(_, code)| code.contains("static RULE: Rule"));
    let mut names: Vec<_> =
        rule_files.map(|(path, _)| path.file_stem().unwrap().to_str().unwrap().replace('_', "-")).collect();
    let mut ids: Vec<_> = skill_lsp::rules::RULES.iter().map(|rule| rule.id).collect();
    names.sort_unstable();
    ids.sort_unstable();
    assert_eq!(names, ids);
}
