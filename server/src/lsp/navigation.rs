//! Links, definitions and references.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{DocumentLink, GotoDefinitionResponse, Location};
use rayon::prelude::*;
use ropey::Rope;

use super::documents::{Document, OpenFiles};
use super::session::Session;
use crate::ide::{self, Link, Named};
use crate::skill::{self, Skill};
use crate::syntax::Span;
use crate::workspace::{self, Loader};

/// The places in one file that write a name.
pub(super) struct Uses {
    pub path: PathBuf,
    pub text: String,
    pub spans: Vec<Span>,
}

pub(super) fn links(session: &Session, document: &Document, skill: Skill) -> Option<Vec<DocumentLink>> {
    let open = session.documents.snapshot_all();
    // A link's target cannot name a heading in a way that every editor follows, so those are left to definitions.
    let links = ide::links(&skill).into_iter().filter(|link| link.path != document.location.path);
    let link = |link: Link| {
        let range = session.setup().encoding.range(document.buffer.rope(), link.span);
        Some(DocumentLink { range, target: Some(open.uri(&link.path)?), tooltip: None, data: None })
    };
    Some(links.filter_map(link).collect())
}

pub(super) fn definition(
    session: &Session,
    _: &Document,
    skill: Skill,
    offset: usize,
) -> Option<GotoDefinitionResponse> {
    let link = ide::link_at(&skill, offset)?;
    let is_here = link.path == skill.location().path;
    let open = session.documents.snapshot_all();
    let text = if is_here { skill.text().to_owned() } else { open.text(&link.path).unwrap_or_default() };
    let span = match &link.heading {
        Some(anchor) => ide::heading_span(&text, anchor).or((!is_here).then(Span::default))?,
        None => workspace::locate(&link.path).map(|place| ide::declaration(&place, &text).1).unwrap_or_default(),
    };
    location(session, &open, &link.path, &Rope::from_str(&text), span).map(GotoDefinitionResponse::Scalar)
}

pub(super) fn references(
    session: &Session,
    open: &OpenFiles,
    skill: &Skill,
    offset: usize,
    with_declaration: bool,
) -> Option<Vec<Location>> {
    let (named, _) = ide::named_at(skill, offset)?;
    let mut uses = uses(&session.setup().fresh_loader(), open, skill.location(), &named);
    if with_declaration {
        let text = open.text(named.file()).unwrap_or_default();
        let span = if let Named::Skill(place) = &named { ide::declaration(place, &text).1 } else { Span::default() };
        uses.insert(0, Uses { path: named.file().to_owned(), text, spans: vec![span] });
    }
    let places = uses.into_iter().flat_map(|Uses { path, text, spans }| {
        let rope = Rope::from_str(&text);
        spans.into_iter().filter_map(move |span| location(session, open, &path, &rope, span))
    });
    Some(places.collect())
}

/// Searches the skills that are listed with `origin`, their bundled Markdown, and the subagents beside them.
pub(super) fn uses(loader: &Loader, open: &OpenFiles, origin: &skill::Location, named: &Named) -> Vec<Uses> {
    let library = Arc::clone(&loader.surroundings(origin.clone()).library);
    let mut places: Vec<_> = library.members().iter().map(|member| member.location.clone()).collect();
    places.extend(library.position(&origin.path).is_none().then(|| origin.clone()));
    let (subagents, _) = workspace::discover(&[origin.root.with_file_name("agents")]);
    places.extend(subagents.into_iter().filter(|place| place.kind == skill::Kind::Subagent && place != origin));
    let last_part = named.home().file_name().unwrap_or_default().to_string_lossy();
    let declared = library.position(named.file()).map(|index| &*library.members()[index].name);
    // A link may encode the spaces in a name.
    let clues: Vec<_> = last_part.split(' ').take(1).chain(declared).collect();
    let in_skill = |place: skill::Location| {
        let surroundings = loader.surroundings(place.clone());
        let documents = surroundings.bundle.files().iter().filter(|file| file.is_markdown());
        let paths = documents.map(|file| place.directory().join(&file.path)).filter(|path| !path.is_symlink());
        let in_file = |path: PathBuf| {
            let text = open.text(&path).filter(|text| clues.iter().any(|clue| text.contains(clue)))?;
            let document = Skill::parse(text, Arc::clone(&surroundings)).ok()?;
            let spans = named.written_in(&document, &path);
            (!spans.is_empty()).then_some(Uses { path, text: document.source.text, spans })
        };
        [place.path.clone()].into_iter().chain(paths).filter_map(in_file).collect::<Vec<_>>()
    };
    let mut uses: Vec<_> = places.into_par_iter().flat_map_iter(in_skill).collect();
    // A file that links make part of two skills must not be edited twice.
    uses.sort_by_key(|uses| (!open.skills.contains_key(&uses.path), uses.path != named.file()));
    let mut seen = rustc_hash::FxHashSet::default();
    uses.retain(|uses| seen.insert(dunce::canonicalize(&uses.path).unwrap_or_else(|_| uses.path.clone())));
    uses
}

pub(super) fn location(session: &Session, open: &OpenFiles, path: &Path, rope: &Rope, span: Span) -> Option<Location> {
    Some(Location::new(open.uri(path)?, session.setup().encoding.range(rope, span)))
}
