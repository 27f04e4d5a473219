//! What a keystroke does not change: where a skill lies, its other files, its siblings and its settings.

mod bundle;
mod library;
mod location;
mod settings;

use std::sync::Arc;

pub use bundle::{Bundle, BundledFile, FileChange, Files};
pub use library::{Library, Member, Namesake};
pub use location::{Kind, Location};
pub use settings::{Fingerprint, Grade, RuleLevel, Settings, SettingsFault, Severity};

use crate::agents::{SkillFile, Target};

#[derive(Clone)]
pub struct Surroundings {
    pub location: Location,
    pub bundle: Bundle,
    pub library: Arc<Library>,
    pub targets: Vec<Target>,
    pub settings: Settings,
}

impl Surroundings {
    /// What a loader is given.
    pub fn skill_file<'a>(&'a self, text: &'a str) -> SkillFile<'a> {
        let openai_yaml = self.bundle.get("agents/openai.yaml").and_then(|file| self.bundle.text(file));
        SkillFile { openai_yaml, ..self.location.skill_file(text) }
    }

    /// The skill's own saved entry in the library.
    pub fn own_index(&self) -> Option<usize> {
        self.library.position(&self.location.path)
    }

    pub fn siblings(&self) -> impl Iterator<Item = &Member> {
        self.library.members().iter().filter(|member| member.location.path != self.location.path)
    }
}
