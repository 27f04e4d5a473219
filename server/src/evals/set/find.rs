use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{EvalSet, InvalidEvalSet, is_yaml, parse_value, read_text, shapes};

/// Finds a skill's trigger set by its shape, since authors give it many names. The likeliest file decides: if that is
/// broken, so is the result. `skill_folder` is absolute.
pub fn find_eval_set(skill_folder: &Path) -> Result<Option<EvalSet>, InvalidEvalSet> {
    let folders = [skill_folder.to_owned()].into_iter().chain(outside_folders(skill_folder).into_iter().flatten());
    let mut paths = folders.flat_map(|folder| data_files(&folder));
    paths.find(|path| is_trigger_set(path)).map(|path| EvalSet::read(&path)).transpose()
}

/// skill-creator's `NAME-workspace` beside the skill, and within a repository, `evals/NAME` beside the skills folder.
fn outside_folders(skill_folder: &Path) -> Option<Vec<PathBuf>> {
    let (root, name) = (skill_folder.parent()?, skill_folder.file_name()?.to_str()?);
    let project = root.parent().filter(|project| project.ancestors().any(|folder| folder.join(".git").exists()));
    let evals = project.map(|project| project.join("evals")).filter(|evals| !evals.is_symlink());
    let folders = [root.join(format!("{name}-workspace"))].into_iter().chain(evals.map(|evals| evals.join(name)));
    Some(folders.filter(|folder| !folder.is_symlink()).collect())
}

/// Likeliest first. Links are not followed, so nothing outside the folder is read.
fn data_files(folder: &Path) -> Vec<PathBuf> {
    let is_foreign = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        name.starts_with('.') || name == "node_modules" || entry.path().join("SKILL.md").exists()
    };
    let entries = WalkDir::new(folder).max_depth(3).into_iter();
    let mut paths: Vec<_> = (entries.filter_entry(|entry| entry.depth() == 0 || !is_foreign(entry)).flatten())
        .filter(|entry| entry.file_type().is_file())
        .map(DirEntry::into_path)
        .filter(|path| {
            is_yaml(path) || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        })
        .collect();
    paths.sort_by_cached_key(|path| {
        (!path.starts_with(folder.join("evals")), !is_named(path, "trigger"), path.as_os_str().len(), path.clone())
    });
    paths
}

fn is_trigger_set(path: &Path) -> bool {
    let is_named_as_one =
        is_named(path, "trigger") && path.iter().rev().take(2).any(|part| is_named(part.as_ref(), "eval"));
    let Ok(text) = read_text(path) else { return is_named_as_one };
    match parse_value(path, &text) {
        Ok(root) => shapes::has_labels(&root) || is_named_as_one && root.is_array(),
        Err(_) => is_named_as_one || text.contains("should_trigger"),
    }
}

fn is_named(path: &Path, word: &str) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains(word))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const SET: &str = r#"[{"query": "a", "should_trigger": true}]"#;
    const TASKS: &str = r#"{"evals": [{"prompt": "a", "expected": "A table"}]}"#;

    fn found(files: &[(&str, &str)]) -> Result<Option<String>, String> {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join("skills").join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let name = |path: &Path| path.file_name().unwrap().to_string_lossy().into_owned();
        find_eval_set(&root.path().join("skills/s"))
            .map(|set| set.map(|set| name(&set.path)))
            .map_err(|error| name(&error.path))
    }

    #[test]
    fn the_set_is_found_by_shape() {
        assert_eq!(found(&[("s/evals/evals.json", TASKS), ("s/evals/odd.yaml", SET)]), Ok(Some("odd.yaml".into())));
        assert_eq!(found(&[("s/a.json", SET), ("s/evals/b.json", SET)]), Ok(Some("b.json".into())));
        assert_eq!(found(&[("s-workspace/c.json", SET)]), Ok(Some("c.json".into())));
        assert_eq!(found(&[("../.git", ""), ("../evals/s/d.json", SET)]), Ok(Some("d.json".into())));
    }

    #[test]
    fn tasks_other_data_and_the_sets_of_nested_skills_are_passed_over() {
        let files = [
            ("s/evals/evals.json", TASKS),
            ("s/assets/triggers.json", "[1,"),
            ("s/inner/SKILL.md", ""),
            ("s/inner/set.json", SET),
        ];
        assert_eq!(found(&files), Ok(None));
    }

    #[test]
    fn a_broken_set_is_reported_rather_than_skipped() {
        assert_eq!(found(&[("s/evals/trigger.json", "[{"), ("s/evals/b.json", SET)]), Err("trigger.json".into()));
        assert_eq!(found(&[("s/evals/b.json", &SET.replace("true", "1"))]), Err("b.json".into()));
    }
}
