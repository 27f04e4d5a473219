//! What has a name that can be searched for and changed, and where a text writes that name.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::links::{self, is_name_part, joined};
use super::symbols::declaration;
use crate::rules::name_faults;
use crate::skill::body::mentions::{Mention, MentionForm, file_name};
use crate::skill::{Location, Skill, tools};
use crate::syntax::{Span, prose};

pub enum Named {
    Skill(Location),
    /// A file bundled with a skill.
    File(PathBuf),
}

/// What the cursor is on, and the span of its name there.
pub fn named_at(skill: &Skill, offset: usize) -> Option<(Named, Span)> {
    let (text, location) = (skill.text(), skill.location());
    if !skill.is_subagent() && skill.entry("name").is_some_and(|name| name.lines.contains(offset)) {
        return Some((Named::Skill(location.clone()), declaration(location, text).1));
    }
    let link = links::link_at(skill, offset).filter(|link| link.heading.is_none() || link.path != location.path)?;
    let library = &skill.surroundings.library;
    let named = match library.position(&link.path) {
        Some(index) => Named::Skill(library.members()[index].location.clone()),
        None if link.path.starts_with(location.directory()) => Named::File(link.path),
        None => return None,
    };
    let written = named.written_in(skill, &location.path).into_iter().filter(|span| span.touches(link.span));
    let span = written.min_by_key(|span| !span.touches(Span::at(offset)))?;
    Some((named, span))
}

impl Named {
    /// The file that defines it.
    pub fn file(&self) -> &Path {
        match self {
            Self::Skill(location) => &location.path,
            Self::File(path) => path,
        }
    }

    /// What moves when it is renamed.
    pub fn home(&self) -> &Path {
        match self {
            Self::Skill(location) => location.directory(),
            Self::File(path) => path,
        }
    }

    /// Where a document at `path` writes the name, in order. `document` is its text, parsed as its skill's.
    pub fn written_in(&self, document: &Skill, path: &Path) -> Vec<Span> {
        let mut spans = match self {
            Self::Skill(location) => skill_names(location, document, path),
            Self::File(file) => file_names(file, document, path),
        };
        spans.sort_unstable();
        spans.dedup();
        spans
    }

    pub fn check_new_name(&self, name: &str) -> Result<()> {
        ensure!(!name.is_empty(), "The new name is empty");
        if let Self::Skill(_) = self {
            let faults: Vec<_> = name_faults(name).collect();
            ensure!(faults.is_empty(), "The name {}, which the specification forbids", prose::listed(faults, "and"));
            return Ok(());
        }
        ensure!(!name.contains(['/', '\\']), "Give only the file's new name: a rename keeps it in its folder");
        let is_plain = name.chars().all(|c| is_name_part(c) || c == '.') && !name.ends_with('.') && name.len() <= 255;
        ensure!(
            is_plain,
            "A file's name needs letters, digits, `-`, `_` and inner dots only, so that every mention still works"
        );
        ensure!(!name.eq_ignore_ascii_case("SKILL.md"), "A file named SKILL.md would be another skill");
        Ok(())
    }
}

fn skill_names(target: &Location, document: &Skill, path: &Path) -> Vec<Span> {
    let (text, folder) = (document.text(), target.implied_name());
    let called = links::skill_mentions(document).filter(|(_, member)| member.location.path == target.path);
    let preloaded = document.entry("skills").filter(|_| document.is_subagent()).map(|entry| tools::grants(entry, text));
    let preloaded = preloaded.into_iter().flatten().map(|grant| grant.span).filter(|span| text[*span] == *folder);
    // A path through the folder may start from the document, or from a folder above such as the project's.
    let in_paths = text.match_indices(folder).map(|(at, _)| Span::sized(at, folder.len())).filter(|span| {
        let lead = prose::before(text, span.start, 200);
        let lead = &lead[lead.trim_end_matches(|c| is_name_part(c) || "./~$:".contains(c)).len()..];
        let rest = &text[span.end..];
        let ends = !rest.strip_prefix('.').unwrap_or(rest).starts_with(is_name_part);
        let is_from_project = text[..span.start - lead.len()].ends_with("PROJECT_DIR}")
            || text[..span.start - lead.len()].ends_with("SKILL_DIR}");
        let lead = if is_from_project { lead.trim_start_matches('/') } else { lead };
        let bases = path.ancestors().skip(1).take(if lead.starts_with("../") { 1 } else { usize::MAX });
        let mut bases = bases.chain([document.location().directory()]);
        ends && lead.ends_with('/')
            && lead != "./"
            && bases.any(|base| joined(base, lead).join(folder) == target.directory())
    });
    called.map(|(span, _)| span).chain(preloaded).chain(in_paths).collect()
}

fn file_names(target: &Path, document: &Skill, path: &Path) -> Vec<Span> {
    let (text, mentions) = (document.text(), &document.body.mentions);
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let leads_there = |mention: &&Mention| {
        let own = document.location().directory();
        let beside = joined(path.parent().unwrap_or(own), &mention.path);
        let is_beside = || beside.strip_prefix(own).is_ok_and(|it| document.bundle().exists(&it.to_string_lossy()));
        // A bundled document may also write a path from the skill's folder, or from the project's.
        let bases = own.ancestors().take(if mention.path.contains('/') && !mention.path.starts_with("../") {
            usize::MAX
        } else {
            1
        });
        match mention.form {
            MentionForm::Anchored => joined(own, &mention.path) == target,
            _ => beside == target || !is_beside() && { bases }.any(|base| joined(base, &mention.path) == target),
        }
    };
    let mut spans: Vec<_> = mentions.iter().filter(leads_there).map(|mention| mention.span).collect();
    let is_link_there = |link: &Span| {
        spans.get(spans.partition_point(|span| span.start < link.start)).is_some_and(|span| link.contains(span.start))
    };
    let links: Vec<_> = document.markdown().links.iter().map(|link| link.span).filter(is_link_there).collect();
    let is_in_link = |span: &Span| {
        links.get(links.partition_point(|link| link.end <= span.start)).is_some_and(|link| link.contains(span.start))
    };
    // A label often repeats the file's name without its folder.
    spans.extend(mentions.iter().map(|mention| mention.span).filter(is_in_link));
    let names = spans.into_iter().map(|span| file_name(&text[span]));
    let names = names.filter(|written| percent_encoding::percent_decode_str(written).decode_utf8_lossy() == name);
    names.map(|written| Span::of(written, text)).collect()
}
