use std::path::PathBuf;
use std::sync::Arc;

use crate::syntax::{Edit, Source, apply_edits, yaml};

/// The skill that a live run measures, with the description on trial.
#[derive(Clone, Debug)]
pub struct Subject {
    pub folder_name: String,
    pub description: String,
    /// Skills listed beside it in every probe.
    pub competitors: Arc<[Competitor]>,
    original: Arc<Source>,
    /// `SKILL.md` with the description on trial.
    text: String,
}

#[derive(Clone, Debug)]
pub struct Competitor {
    pub folder_name: String,
    pub text: String,
}

impl Subject {
    pub fn new(folder_name: &str, source: Arc<Source>) -> Self {
        Self {
            folder_name: folder_name.to_owned(),
            description: source.frontmatter.text("description").unwrap_or_default().to_owned(),
            competitors: Arc::default(),
            text: source.text.clone(),
            original: source,
        }
    }

    pub fn with_description(&self, description: &str) -> Self {
        let text = apply_edits(&self.original.text, [&self.edit_for(description)]);
        Self { description: description.to_owned(), text, ..self.clone() }
    }

    /// The edit that puts a description into the original file, in place and on one line.
    pub fn edit_for(&self, description: &str) -> Edit {
        self.original.set_text("description", &yaml::one_line(description))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn name(&self) -> &str {
        self.original.frontmatter.text("name").unwrap_or(&self.folder_name)
    }

    /// The start of the body: enough to tell a model what the skill does.
    pub fn body_excerpt(&self, characters: usize) -> String {
        self.original.text[self.original.body].trim().chars().take(characters).collect()
    }

    /// The Skill tool takes the folder or the frontmatter name, with or without a slash.
    pub(super) fn is_called(&self, name: &str) -> bool {
        [&self.folder_name, self.name()].contains(&name.trim_start_matches('/'))
    }

    /// The program's own list of loaded skills leaves out those that a user cannot invoke.
    pub(super) fn is_reported_when_loaded(&self) -> bool {
        self.original.frontmatter.get("user-invocable").is_none()
    }

    /// No tool runs in a probe, so the model can read no bundled file. Leaving them all out keeps eval sets out too.
    pub(super) fn files(&self) -> Vec<(PathBuf, &[u8])> {
        let others = self.competitors.iter().filter(|other| !other.folder_name.eq_ignore_ascii_case(&self.folder_name));
        let skills = others.map(|other| (&other.folder_name, &other.text)).chain([(&self.folder_name, &self.text)]);
        skills
            .map(|(folder, text)| ([".claude", "skills", folder, "SKILL.md"].iter().collect(), text.as_bytes()))
            .collect()
    }
}
