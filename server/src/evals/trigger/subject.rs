use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::NotListed;
use super::listing::{installed_name, listing_of};
use crate::agents::Target;
use crate::skill::{Skill, keys};
use crate::syntax::{Edit, apply_edits, secrets, yaml};
use crate::workspace;

/// The skill that a live run measures, with the description on trial.
#[derive(Clone)]
pub struct Subject {
    pub folder_name: String,
    pub description: String,
    original: Arc<Skill>,
    /// `SKILL.md` with the description on trial.
    text: String,
    /// Skills listed beside it in every probe: their text, by folder name.
    competitors: Arc<BTreeMap<String, String>>,
}

impl Subject {
    pub fn new(skill: Arc<Skill>) -> Result<Self, NotListed> {
        listing_of(&skill)?;
        Ok(Self {
            folder_name: installed_name(skill.location().implied_name()).to_owned(),
            description: skill.source.frontmatter.text("description").unwrap_or_default().to_owned(),
            competitors: Arc::default(),
            text: skill.text().to_owned(),
            original: skill,
        })
    }

    /// A subagent fires when the model delegates to it. A probe gets only the keys that the model is shown, so none
    /// of its hooks, servers or permissions. Nothing if Claude Code would not list it.
    pub(in crate::evals) fn of_subagent(skill: Arc<Skill>) -> Option<Self> {
        let description = skill.source.frontmatter.text("description")?.to_owned();
        let entry = |key| Some(format!("{key}: {}\n", serde_json::to_string(&skill.entry(key)?.value).ok()?));
        let keys: String = ["name", "description", "tools", "disallowedTools"].into_iter().filter_map(entry).collect();
        Some(Self {
            folder_name: skill.source.frontmatter.text("name")?.to_owned(),
            description,
            competitors: Arc::default(),
            text: format!("---\n{keys}---\nDo the task.\n"),
            original: skill,
        })
    }

    /// Reads the skill's siblings, so that they compete for each query. Other copies of the skill itself stay out.
    pub fn with_siblings(self) -> Self {
        let competitors = (self.original.surroundings.siblings())
            .filter(|member| !self.is_called(&member.name) && member.listing(Target::ClaudeCode).is_some())
            .filter_map(|member| Some((&member.location, workspace::read(&member.location.path).ok()?)))
            .map(|(location, text)| (installed_name(location.implied_name()).to_owned(), text))
            .filter(|(folder, _)| !folder.eq_ignore_ascii_case(&self.folder_name));
        Self { competitors: Arc::new(competitors.collect()), ..self }
    }

    pub fn with_description(&self, description: &str) -> Self {
        let text = apply_edits(self.original.text(), [&self.edit_for(description)]);
        Self { description: description.to_owned(), text, ..self.clone() }
    }

    /// The edit that puts a description into the original file, in place and on one line.
    pub fn edit_for(&self, description: &str) -> Edit {
        self.original.source.set_text("description", &yaml::one_line(description))
    }

    /// The skill as it was when the run began.
    pub fn original(&self) -> &Skill {
        &self.original
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn name(&self) -> &str {
        self.original.name()
    }

    /// The start of the body: enough to tell a model what the skill does. A leaked secret stays out of prompts.
    pub fn body_excerpt(&self, characters: usize) -> String {
        secrets::masked(self.original.text()[self.original.source.body].trim()).chars().take(characters).collect()
    }

    /// The Skill tool takes the folder or the frontmatter name, with or without a slash.
    pub(super) fn is_called(&self, name: &str) -> bool {
        [&self.folder_name, self.name()].contains(&name.trim_start_matches('/'))
    }

    /// The program's own list of loaded skills leaves out those that a user cannot invoke.
    pub(super) fn is_reported_when_loaded(&self) -> bool {
        self.original.entry("user-invocable").is_none_or(|entry| keys::flag(&entry.value) == Some(true))
    }

    /// No tool runs in a probe, so the model can read no bundled file. Leaving them all out keeps eval sets out too.
    pub(super) fn files(&self) -> Vec<(PathBuf, &[u8])> {
        if self.original.is_subagent() {
            return vec![(".claude/agents/subject.md".into(), self.text.as_bytes())];
        }
        let skills = self.competitors.iter().chain([(&self.folder_name, &self.text)]);
        skills
            .map(|(folder, text)| ([".claude", "skills", folder, "SKILL.md"].iter().collect(), text.as_bytes()))
            .collect()
    }
}
