//! The places in a text that lead somewhere: to a file, a heading or a skill.

use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::skill::body::mentions::{Mention, MentionForm};
use crate::skill::{Member, Skill};
use crate::syntax::{Source, Span, prose};

/// After one of these, `/name` is a route or a folder.
const PATH_WORDS: [&str; 12] =
    ["get", "post", "put", "patch", "delete", "cd", "ls", "mkdir", "route", "endpoint", "path", "folder"];

pub struct Link {
    pub span: Span,
    pub path: PathBuf,
    /// An anchor, without its `#`.
    pub heading: Option<String>,
}

/// Only links whose file exists, in order.
pub fn links(skill: &Skill) -> Vec<Link> {
    let (text, location) = (skill.text(), skill.location());
    let files = skill.body.mentions.iter().filter(|mention| leads_to_file(skill, mention)).map(|mention| {
        let fragment = text[mention.span.end..].strip_prefix('#').and_then(|rest| rest.split(ends_anchor).next());
        Link {
            span: Span::sized(mention.span.start, mention.span.len() + fragment.map_or(0, |anchor| anchor.len() + 1)),
            path: joined(location.directory(), &mention.path),
            heading: fragment.map(str::to_owned),
        }
    });
    let headings = skill.markdown().links.iter().filter_map(|link| {
        let heading = Some(link.destination.strip_prefix('#')?.to_owned());
        Some(Link { span: link.span, path: location.path.clone(), heading })
    });
    let skills =
        skill_mentions(skill).map(|(span, member)| Link { span, path: member.location.path.clone(), heading: None });
    let mut links: Vec<_> = files.chain(headings).chain(skills).collect();
    links.sort_by_key(|link| link.span);
    links
}

/// A Markdown link's label leads where its destination does.
pub fn link_at(skill: &Skill, offset: usize) -> Option<Link> {
    let around = skill.markdown().links.iter().map(|link| link.span).find(|span| span.contains(offset));
    links(skill).into_iter().rfind(|link| match around {
        Some(around) => around.contains(link.span.start),
        None => link.span.touches(Span::at(offset)),
    })
}

fn leads_to_file(skill: &Skill, mention: &Mention) -> bool {
    let (bundle, path) = (skill.bundle(), &mention.path);
    let may_be_elsewhere = path.starts_with("../") && path.rsplit('/').next().is_some_and(|name| name.contains('.'));
    bundle.get(path).is_some()
        || may_be_elsewhere && bundle.exists(path)
        || mention.form == MentionForm::Link && path == "SKILL.md"
}

fn ends_anchor(character: char) -> bool {
    !character.is_alphanumeric() && !"-_%".contains(character)
}

/// The title of the heading that an anchor names.
pub fn heading_span(text: &str, anchor: &str) -> Option<Span> {
    let wanted = percent_encoding::percent_decode_str(anchor).decode_utf8_lossy().to_lowercase();
    anchors(&Source::parse(text.to_owned()).ok()?).find(|(anchor, _)| *anchor == wanted).map(|(_, title)| title)
}

/// Each heading's anchor, made as GitHub makes them, and its title.
pub(super) fn anchors(source: &Source) -> impl Iterator<Item = (String, Span)> {
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    source.markdown.headings.iter().map(move |heading| {
        let anchor =
            source.text[heading.title].to_lowercase().replace(' ', "-").replace(|c| c == '%' || ends_anchor(c), "");
        let earlier = *seen.entry(anchor.clone()).and_modify(|count| *count += 1).or_default();
        (if earlier == 0 { anchor } else { format!("{anchor}-{earlier}") }, heading.title)
    })
}

/// The names in `/name` and in "the `name` skill", where that is a skill of the same library.
pub(super) fn skill_mentions(skill: &Skill) -> impl Iterator<Item = (Span, &Member)> {
    let text = skill.text();
    let word_before = |offset| {
        prose::before(text, offset, 16).trim_end_matches(['`', ' ']).rsplit([' ', '`', '\n']).next().unwrap_or_default()
    };
    let commands =
        text.match_indices('/').filter(move |(at, _)| can_start_command(text, *at)).filter_map(move |(at, _)| {
            let rest = text[at + 1..].trim_start_matches(is_name_part);
            let goes_on = rest.starts_with('/')
                || rest.strip_prefix(['.', ':', '?']).is_some_and(|rest| rest.starts_with(is_name_part));
            let is_argument =
                skill.markdown().in_code_block(at) && text[..at].trim_end_matches(' ').ends_with(is_name_part);
            let is_path = goes_on || is_argument || prose::is_one_of(word_before(at), &PATH_WORDS);
            (!is_path).then(|| Span::new(at + 1, text.len() - rest.len()))
        });
    let quoted = skill.markdown().code_spans.iter().filter(move |code| {
        prose::is_one_of(word_before(code.start), &["skill"])
            || prose::starts_with_words(prose::after(text, code.end, 16).trim_start_matches([' ', '*']), "skill")
    });
    let quoted = quoted.map(|code| Span::of(text[*code].trim_matches('`'), text));
    commands.chain(quoted).filter_map(|span| Some((span, member_called(skill, &text[span])?)))
}

/// Whether a `/` here is at the start of a word, and of no link's destination.
pub(super) fn can_start_command(text: &str, offset: usize) -> bool {
    let lead = &text[..offset];
    let bare = lead.trim_end_matches(['`', '(', '"', '\'', '“', '*', '[']);
    bare.is_empty() || bare.ends_with(char::is_whitespace) || lead.ends_with('`') && !bare.ends_with(is_name_part)
}

/// Claude Code calls a skill by its folder, and other agents by its name.
fn member_called<'a>(skill: &'a Skill, name: &str) -> Option<&'a Member> {
    let library = &skill.surroundings.library;
    let by_folder = library.position(&skill.location().root.join(name).join("SKILL.md"));
    by_folder.map(|index| &library.members()[index]).or_else(|| library.named(name).next())
}

pub(super) fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || "-_".contains(character)
}

/// Resolves `..` without the disk.
pub(super) fn joined(folder: &Path, path: &str) -> PathBuf {
    Path::new(path).components().fold(folder.to_owned(), |mut result, part| {
        match part {
            Component::ParentDir => drop(result.pop()),
            Component::CurDir => {}
            other => result.push(other),
        }
        result
    })
}
