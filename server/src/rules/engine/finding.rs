use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use super::{Category, Cost, Effect, Fix, Rule};
use crate::skill::{Severity, Skill};
use crate::syntax::{Span, secrets};

type Fixer = Box<dyn Fn(&Skill) -> Vec<Fix> + Send + Sync>;

pub struct Finding {
    pub rule: &'static Rule,
    /// The offending words.
    pub span: Span,
    /// What happens, and to whom.
    pub message: String,
    pub impact: Impact,
    pub costs: Vec<Cost>,
    pub(super) configured_severity: Option<Severity>,
    fixer: Option<Fixer>,
    /// The fixes as an analysis offers them. Grading them is dear, and one report may ask twice.
    pub(crate) offered: OnceLock<Vec<Fix>>,
}

/// How much a finding matters. It settles both the severity and the rubric's priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    /// A target drops, cuts or misreads the skill, the specification forbids it, or a secret leaks.
    Broken,
    /// Any other P0.
    Severe,
    /// A checkable fault, such as a dead link.
    Fault,
    /// A cap, or a deduction of 15 or more.
    Costly,
    /// A small deduction, a guess or a note.
    Minor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub enum Priority {
    P0,
    P1,
    P2,
}

impl Impact {
    pub fn severity(self) -> Severity {
        match self {
            Self::Broken => Severity::Error,
            Self::Severe | Self::Fault => Severity::Warning,
            Self::Costly => Severity::Information,
            Self::Minor => Severity::Hint,
        }
    }

    pub fn priority(self) -> Priority {
        match self {
            Self::Broken | Self::Severe => Priority::P0,
            Self::Fault | Self::Costly => Priority::P1,
            Self::Minor => Priority::P2,
        }
    }
}

impl Finding {
    pub fn new(rule: &'static Rule, span: Span, message: String) -> Self {
        Self {
            rule,
            span,
            message,
            impact: rule.impact,
            costs: Vec::new(),
            configured_severity: None,
            fixer: None,
            offered: OnceLock::new(),
        }
    }

    pub fn severity(&self) -> Severity {
        self.configured_severity.unwrap_or(self.impact.severity())
    }

    pub fn priority(&self) -> Priority {
        self.impact.priority()
    }

    /// The fixes, best first. They are computed only now, and a panic in one costs only those fixes.
    pub fn fixes(&self, skill: &Skill) -> Vec<Fix> {
        let run = |fixer: &Fixer| catch_unwind(AssertUnwindSafe(|| fixer(skill))).ok();
        self.fixer.as_ref().and_then(run).unwrap_or_default()
    }

    pub fn impact(&mut self, impact: Impact) -> &mut Self {
        self.impact = impact;
        self
    }

    pub fn deduct(&mut self, category: Category, points: u32) -> &mut Self {
        self.costs.extend((points > 0).then_some(Cost { category, effect: Effect::Deduct(points) }));
        self
    }

    pub fn cap(&mut self, category: Category, score: u32) -> &mut Self {
        self.costs.push(Cost { category, effect: Effect::Cap(score) });
        self
    }

    pub fn fix<Fixes: Into<Vec<Fix>>>(&mut self, fixer: impl Fn(&Skill) -> Fixes + Send + Sync + 'static) {
        self.fixer = Some(Box::new(move |skill| fixer(skill).into()));
    }
}

/// Where the running rule puts its findings.
pub struct Findings {
    pub(super) rule: &'static Rule,
    pub(super) list: Vec<Finding>,
    pub(super) has_secrets: bool,
}

impl Findings {
    pub fn add(&mut self, span: Span, message: impl Into<String>) -> &mut Finding {
        let message = message.into();
        let message = if self.has_secrets { secrets::masked(&message).into_owned() } else { message };
        let index = self.list.len();
        self.list.push(Finding::new(self.rule, span, message));
        &mut self.list[index]
    }

    /// What earlier rules found, so that one cause gives one finding.
    pub fn earlier(&self) -> impl Iterator<Item = &Finding> {
        self.list.iter().take_while(|finding| !std::ptr::eq(finding.rule, self.rule))
    }
}
