//! Links, definitions and references.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{DocumentLink, GotoDefinitionResponse, Location};
use rayon::prelude::*;
use ropey::Rope;

use super::documents::{Document, OpenFiles};
use super::index::Entries;
use super::session::Session;
use crate::ide::{self, Link, Named};
use crate::skill::{self, Kind, Skill};
use crate::syntax::Span;
use crate::workspace;

/// What a search over many skills starts from.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub session: &'a Session,
    pub entries: &'a Entries,
    pub open: &'a OpenFiles,
    pub origin: &'a Skill,
}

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

pub(super) fn references(search: Search<'_>, offset: usize, with_declaration: bool) -> Option<Vec<Location>> {
    let Search { session, open, origin, .. } = search;
    let (named, _) = ide::named_at(origin, offset)?;
    let mut uses = uses(search, &named);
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

/// Searches the skills that are listed with the origin, their bundled Markdown, and the subagents beside them. The index
/// says which files are worth it, and those are read afresh, so that no edit is made from an old text.
pub(super) fn uses(Search { session, entries, open, origin }: Search<'_>, named: &Named) -> Vec<Uses> {
    let (home, library) = (origin.location(), &origin.surroundings.library);
    let owner = if let Named::Skill(location) = named { location } else { home };
    let declared = library.position(&owner.path).map(|index| &*library.members()[index].name);
    let names: Vec<_> = [owner.implied_name()].into_iter().chain(declared).collect();
    let agents = home.root.with_file_name("agents");
    let is_near = |place: &skill::Location| {
        let root = if place.kind == Kind::Skill { &home.root } else { &agents };
        place.root.as_os_str() == root.as_os_str() && place.path.as_os_str() != home.path.as_os_str()
    };
    let mut files: BTreeMap<PathBuf, &skill::Location> = BTreeMap::new();
    for entry in entries.values().filter(|entry| is_near(&entry.location)) {
        let likely = entry.documents.iter().filter(|(_, clues)| names.iter().any(|name| clues.may_write(name)));
        files.extend(likely.map(|(path, _)| (path.clone(), &entry.location)));
    }
    let edited = open.skills.values().map(|document| &document.location).filter(|place| is_near(place));
    files.extend(edited.chain([home]).map(|place| (place.path.clone(), place)));
    let bundled = origin.bundle().files().iter().filter(|file| file.is_markdown());
    files.extend(bundled.map(|file| (home.directory().join(&file.path), home)));

    // A link may encode the spaces in a name.
    let last_part = named.home().file_name().unwrap_or_default().to_string_lossy();
    let words: Vec<_> = last_part.split(' ').take(1).chain(declared.filter(|_| owner.path == named.file())).collect();
    let in_file = |(path, place): (PathBuf, &skill::Location)| {
        let text = open.text(&path).filter(|text| words.iter().any(|word| text.contains(word)))?;
        (path == place.path || !path.is_symlink()).then_some(())?;
        let surroundings = if place == home {
            Arc::clone(&origin.surroundings)
        } else {
            session.settings().loader.surroundings(place.clone())
        };
        let document = Skill::parse(text, surroundings).ok()?;
        let spans = named.written_in(&document, &path);
        (!spans.is_empty()).then_some(Uses { path, text: document.source.text, spans })
    };
    let mut uses: Vec<_> = files.into_par_iter().filter_map(in_file).collect();
    // A file that links make part of two skills must not be edited twice.
    uses.sort_by_key(|uses| (!open.skills.contains_key(&uses.path), uses.path != named.file()));
    let mut seen = rustc_hash::FxHashSet::default();
    uses.retain(|uses| seen.insert(dunce::canonicalize(&uses.path).unwrap_or_else(|_| uses.path.clone())));
    uses
}

pub(super) fn location(session: &Session, open: &OpenFiles, path: &Path, rope: &Rope, span: Span) -> Option<Location> {
    Some(Location::new(open.uri(path)?, session.setup().encoding.range(rope, span)))
}
