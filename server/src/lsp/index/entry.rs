//! What is kept of one saved file. Its text is not.

use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::{Diagnostic, Range, Url};
use ropey::Rope;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::ide::{self, Clues};
use crate::lsp::diagnostics;
use crate::lsp::session::{Session, Setup};
use crate::rules::Severity;
use crate::scoring::{Analysis, Grade};
use crate::skill::{Library, Location, Skill};
use crate::workspace::{self, Loader};

pub(in crate::lsp) struct Entry {
    pub location: Location,
    pub uri: Url,
    /// The others lie beside an open skill, and are only searched.
    pub is_in_workspace: bool,
    /// Differs whenever the findings may.
    pub revision: usize,
    pub name: String,
    pub name_range: Range,
    pub standing: Standing,
    pub diagnostics: Vec<Diagnostic>,
    /// The file itself, and its bundled Markdown.
    pub documents: Vec<(PathBuf, Clues)>,
    /// The parts of the paths that it mentions and does not bundle. They may lie outside its folder.
    pub sought: FxHashSet<String>,
    /// The siblings that it was checked against. A file that cannot be read has none.
    pub library: Option<Arc<Library>>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub(in crate::lsp) struct Standing {
    pub grade: Option<Grade>,
    pub score: Option<u32>,
    pub errors: usize,
    pub warnings: usize,
}

impl Standing {
    pub const UNREADABLE: Self = Self { grade: None, score: None, errors: 1, warnings: 0 };

    pub fn of(analysis: &Analysis) -> Self {
        let score = analysis.score();
        Self {
            grade: score.map(|score| score.grade()),
            score: score.map(|score| score.total()),
            errors: analysis.count(Severity::Error),
            warnings: analysis.count(Severity::Warning),
        }
    }
}

impl Entry {
    /// Nothing, for a file that is gone or only has the name of a skill.
    pub(super) fn read(
        session: &Session,
        loader: &Loader,
        location: Location,
        is_in_workspace: bool,
        revision: usize,
    ) -> Option<Self> {
        let mut entry = Self {
            uri: Url::from_file_path(&location.path).ok()?,
            name: location.implied_name().to_owned(),
            name_range: Range::default(),
            standing: Standing::UNREADABLE,
            diagnostics: Vec::new(),
            documents: Vec::new(),
            sought: FxHashSet::default(),
            library: None,
            location: location.clone(),
            is_in_workspace,
            revision,
        };
        match loader.load(location) {
            Ok(skill) if !workspace::is_claimed(skill.location(), skill.text()) => return None,
            Ok(skill) => {
                session.watch_bundle(&skill.surroundings);
                entry.take_in(session.setup(), skill);
            }
            Err(_) if entry.location.path.symlink_metadata().is_err() => return None,
            Err(error) => entry.diagnostics.push(diagnostics::about_the_file(&format!("{error:#}"))),
        }
        Some(entry)
    }

    fn take_in(&mut self, setup: &Setup, skill: Skill) {
        let (rope, (name, span)) = (Rope::from_str(skill.text()), ide::declaration(skill.location(), skill.text()));
        (self.name, self.name_range) = (name, setup.encoding.range(&rope, span));
        self.library = Some(Arc::clone(&skill.surroundings.library));
        self.documents = ide::clues(&skill);
        let mut analysis = Analysis::new(skill);
        self.standing = Standing::of(&analysis);
        let (bundle, mentions) = (analysis.skill.bundle(), &analysis.skill.body.mentions);
        let outside = mentions.iter().filter(|mention| bundle.get(&mention.path).is_none());
        self.sought = outside.flat_map(|mention| mention.path.split('/')).map(str::to_owned).collect();
        // Thousands of lesser findings would bury these in a list of problems.
        analysis.findings.retain(|finding| matches!(finding.severity(), Severity::Error | Severity::Warning));
        self.diagnostics = diagnostics::of_analysis(&analysis, &rope, setup.encoding);
    }
}
