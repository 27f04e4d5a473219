//! The words that open a when-clause, which depend on what is being described.

use crate::skill::Skill;

#[derive(Clone, Copy)]
pub(super) struct Wording {
    pub noun: &'static str,
    /// Only the user starts a manual skill, so nothing may promise that the model will.
    pub is_manual: bool,
}

impl Wording {
    pub fn of(skill: &Skill) -> Self {
        Self { noun: if skill.is_subagent() { "agent" } else { "skill" }, is_manual: skill.is_manual_only() }
    }

    pub fn when(self) -> &'static str {
        if self.is_manual { "when" } else { "whenever" }
    }

    /// "Use this skill whenever".
    pub fn opening(self) -> String {
        format!("Use this {} {}", self.noun, self.when())
    }

    /// The opening that suits an activity such as "scaling a recipe".
    pub fn during(self) -> String {
        format!("Use this {} when", self.noun)
    }

    /// A when-clause for actions such as "scale a recipe".
    pub fn request(self, actions: &str) -> String {
        match self.is_manual {
            true => self.purpose(actions),
            false => format!("{} the user asks to {actions}", self.opening()),
        }
    }

    /// The same without claiming that the user asks for each action.
    pub fn purpose(self, actions: &str) -> String {
        format!("Use this {} to {actions}", self.noun)
    }

    /// A when-clause for subjects or activities, such as "choux and brioche".
    pub fn topics(self, topics: &str) -> String {
        format!("Use this {} for {topics}", self.noun)
    }

    /// A sentence that this wording opened, made to follow another when-clause.
    pub fn as_addition(self, sentence: &str) -> Option<String> {
        let rest = sentence.strip_prefix(&format!("Use this {} ", self.noun))?;
        Some(format!(
            "Also use it {}",
            rest.strip_prefix("whenever").map_or(rest.to_owned(), |rest| format!("when{rest}"))
        ))
    }
}
