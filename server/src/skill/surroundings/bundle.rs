//! The other files of a skill. Each is read when first needed, and once only.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::skill::body::examples::{self, Examples};
use crate::skill::body::mentions;
use crate::syntax::{Source, prose, secrets};

/// Access to files, by `/`-separated paths from the skill's folder. `workspace` provides it.
pub trait Files: Send + Sync {
    fn read(&self, path: &str) -> Option<String>;
    fn size(&self, path: &str) -> u64;
    /// The path may lead out of the skill's folder.
    fn exists(&self, path: &str) -> bool;
}

#[derive(Clone)]
pub struct Bundle {
    /// Sorted by path. The `SKILL.md` itself is not among them.
    files: Vec<BundledFile>,
    nested_skills: Vec<String>,
    access: Arc<dyn Files>,
    /// What the disk said of other paths, so that a keystroke does not ask again.
    looked_for: Arc<Mutex<FxHashMap<String, bool>>>,
}

#[derive(Clone, Default)]
pub struct BundledFile {
    pub path: String,
    text: OnceLock<Option<Arc<str>>>,
    line_count: OnceLock<usize>,
    has_secret: OnceLock<bool>,
    mentioned_names: OnceLock<FxHashSet<String>>,
    examples: OnceLock<Option<Arc<Examples>>>,
}

/// A change to a file other than the text being edited. Paths start from the skill's folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileChange {
    /// Creates a file, or replaces the text of a bundled one.
    Write {
        path: String,
        text: String,
    },
    Move {
        from: String,
        to: String,
    },
}

impl Bundle {
    pub fn new(mut paths: Vec<String>, access: Arc<dyn Files>) -> Self {
        paths.sort_unstable();
        let nested_skills = paths.extract_if(.., |path| path.ends_with("/SKILL.md")).collect();
        Self {
            files: paths.into_iter().map(BundledFile::at).collect(),
            nested_skills,
            access,
            looked_for: Arc::default(),
        }
    }

    /// The paths of the `SKILL.md` files further down. Their folders are no part of the bundle.
    pub fn nested_skills(&self) -> &[String] {
        &self.nested_skills
    }

    pub fn files(&self) -> &[BundledFile] {
        &self.files
    }

    pub fn get(&self, path: &str) -> Option<&BundledFile> {
        self.search(path).ok().map(|index| &self.files[index])
    }

    pub fn files_under(&self, folder: &str) -> &[BundledFile] {
        let prefix = format!("{}/", folder.trim_end_matches('/'));
        let rest = &self.files[self.search(&prefix).unwrap_or_else(|index| index)..];
        &rest[..rest.partition_point(|file| file.path.starts_with(&prefix))]
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        !self.files_under(folder).is_empty()
    }

    pub fn has_references(&self) -> bool {
        self.has_folder("references") || self.has_folder("reference")
    }

    /// An empty file or an unfilled starter is no eval set.
    pub fn ships_eval_set(&self) -> bool {
        let files =
            self.files_under("evals").iter().chain(self.files_under("eval")).chain(self.get("references/EVAL.md"));
        let mut texts = files.filter(|file| !file.name().starts_with('.')).filter_map(|file| self.text(file));
        texts.any(|text| text.contains(char::is_alphabetic) && !text.contains("[TODO"))
    }

    /// Whether there is a file or folder at a path, which may lead out of the skill.
    pub fn exists(&self, path: &str) -> bool {
        self.get(path).is_some() || self.has_folder(path) || self.is_on_disk(path)
    }

    /// Whether the coming or going of a file or folder of this name could change an answer given so far.
    pub fn has_looked_for(&self, name: &str) -> bool {
        let looked_for = self.looked_for.lock().unwrap_or_else(PoisonError::into_inner);
        looked_for.keys().any(|path| path.split('/').any(|part| part == name))
    }

    fn is_on_disk(&self, path: &str) -> bool {
        let mut looked_for = self.looked_for.lock().unwrap_or_else(PoisonError::into_inner);
        *looked_for.entry(path.to_owned()).or_insert_with(|| self.access.exists(path))
    }

    /// Whether the skill's folder is the top of a repository or plugin, where other files belong too.
    pub fn is_project_root(&self) -> bool {
        [".git", ".github", ".claude-plugin"].iter().any(|mark| self.exists(mark))
    }

    pub fn is_in_repository(&self) -> bool {
        (0..10).any(|level| self.is_on_disk(&format!("{}.git", "../".repeat(level))))
    }

    pub fn size(&self, file: &BundledFile) -> u64 {
        self.access.size(&file.path)
    }

    pub fn text<'a>(&self, file: &'a BundledFile) -> Option<&'a str> {
        file.text.get_or_init(|| self.access.read(&file.path).map(Arc::from)).as_deref()
    }

    pub fn line_count(&self, file: &BundledFile) -> usize {
        *file
            .line_count
            .get_or_init(|| memchr::memchr_iter(b'\n', self.text(file).unwrap_or_default().as_bytes()).count())
    }

    pub fn has_secret(&self, file: &BundledFile) -> bool {
        *file.has_secret.get_or_init(|| !secrets::find(self.text(file).unwrap_or_default()).is_empty())
    }

    /// The names, without folders, of the files that a bundled file mentions.
    pub fn names_mentioned_by<'a>(&self, file: &'a BundledFile) -> &'a FxHashSet<String> {
        file.mentioned_names.get_or_init(|| {
            let text = self.text(file).unwrap_or_default();
            mentions::file_like_words(text).map(|span| mentions::file_name(&text[span]).to_owned()).collect()
        })
    }

    /// The examples of a bundled document, if it holds a pair or says that it has examples.
    pub fn examples_in<'a>(&self, file: &'a BundledFile) -> Option<&'a Examples> {
        let read = || {
            let text = self.text(file).filter(|text| examples::may_hold_pair(text) || file.is_named_examples())?;
            let source = Source::parse(text.to_owned()).ok()?;
            Some(Arc::new(Examples::new(&source, &[])))
        };
        file.examples.get_or_init(read).as_deref()
    }

    /// The bundle as it will be once files are written.
    pub fn after(&self, changes: &[FileChange]) -> Self {
        let mut bundle = self.clone();
        for change in changes {
            let FileChange::Write { path, text } = change else { continue };
            let text = OnceLock::from(Some(Arc::from(text.as_str())));
            let file = BundledFile { text, ..BundledFile::at(path) };
            match bundle.search(path) {
                Ok(index) => bundle.files[index] = file,
                Err(index) => bundle.files.insert(index, file),
            }
        }
        bundle
    }

    fn search(&self, path: &str) -> Result<usize, usize> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path))
    }
}

impl BundledFile {
    pub fn at(path: impl Into<String>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    pub fn name(&self) -> &str {
        mentions::file_name(&self.path)
    }

    pub fn stem(&self) -> &str {
        self.name().split('.').next().unwrap_or_default()
    }

    pub fn extension(&self) -> &str {
        self.name().rsplit_once('.').map_or("", |(_, extension)| extension)
    }

    pub fn is_markdown(&self) -> bool {
        self.extension().eq_ignore_ascii_case("md")
    }

    pub fn is_script(&self) -> bool {
        matches!(self.extension(), "py" | "sh" | "bash" | "js" | "mjs" | "cjs" | "ts" | "ps1" | "rb")
    }

    /// Whether the file is for people and tools, so that an agent has no reason to read it.
    pub fn is_housekeeping(&self) -> bool {
        const FOLDERS: [&str; 6] = ["evals", "eval", "tests", "test", "fixtures", "__tests__"];
        const STEMS: [&str; 24] = [
            "skill-lsp",
            "skill-lsp-baseline",
            "sources",
            "skill-card",
            "benchmark",
            "security",
            "authors",
            "license",
            "licence",
            "notice",
            "copying",
            "readme",
            "changelog",
            "installation",
            "contributing",
            "__init__",
            "requirements",
            "package",
            "package-lock",
            "pyproject",
            "manifest",
            "metadata",
            "eval",
            "evals",
        ];
        self.path.split('/').any(|part| part.starts_with('.') || FOLDERS.contains(&part))
            || prose::is_one_of(self.stem(), &STEMS)
            || ["SPEC.md", "AGENTS.md", "CLAUDE.md"].contains(&&*self.path)
            || self.name().starts_with("test_")
            || self.path == "agents/openai.yaml"
            || matches!(self.extension(), "lock" | "sig")
    }

    fn is_named_examples(&self) -> bool {
        prose::has_any(&self.path, &["example", "examples", "sample", "samples"])
    }
}
