//! A small stand-in for a text, which says whether searching it for a skill's name is worth while.

use std::hash::BuildHasher;
use std::path::PathBuf;

use rustc_hash::FxBuildHasher;

use super::links::is_name_part;
use crate::skill::Skill;
use crate::syntax::prose;

/// The hashes of the words that stand where a skill's name or folder could, sorted.
pub struct Clues(Box<[u32]>);

/// For a skill's own file and each bundled document.
pub fn clues(skill: &Skill) -> Vec<(PathBuf, Clues)> {
    let (bundle, location) = (skill.bundle(), skill.location());
    let preloaded = skill.entry("skills").map(|entry| &skill.text()[entry.lines]).unwrap_or_default();
    let own = Clues::of(possible_names(skill.text()).chain(preloaded.split(|c| !is_name_part(c))));
    let bundled = bundle.files().iter().filter(|file| file.is_markdown()).filter_map(|file| {
        Some((location.directory().join(&file.path), Clues::of(possible_names(bundle.text(file)?))))
    });
    [(location.path.clone(), own)].into_iter().chain(bundled).collect()
}

impl Clues {
    fn of<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut hashes: Vec<_> = words.map(hash).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes.into())
    }

    /// A name with dots or spaces shows its first word after a slash, and its last word before one.
    pub fn may_write(&self, name: &str) -> bool {
        name.split(|c| !is_name_part(c)).any(|word| self.0.binary_search(&hash(word)).is_ok())
    }
}

/// The words beside a slash, and those that start a code span near the word "skill".
fn possible_names(text: &str) -> impl Iterator<Item = &str> {
    memchr::memchr2_iter(b'/', b'`', text.as_bytes()).flat_map(move |at| {
        let before = text[..at].rsplit(|c| !is_name_part(c)).next().filter(|_| text[at..].starts_with('/'));
        let is_called_skill = |word: &&str| {
            let near = [prose::before(text, at, 16), prose::after(text, at + 1 + word.len(), 80)];
            near.iter().any(|near| near.as_bytes().windows(5).any(|five| five.eq_ignore_ascii_case(b"skill")))
        };
        let after = text[at + 1..].split(|c| !is_name_part(c)).next();
        before.into_iter().chain(after.filter(|word| before.is_some() || !word.is_empty() && is_called_skill(word)))
    })
}

fn hash(word: &str) -> u32 {
    FxBuildHasher.hash_one(word) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_worth_searching_only_where_a_name_could_be_a_mention() {
        let may_write = |text: &str, name| Clues::of(possible_names(text)).may_write(name);
        for text in ["Run /knead.", "The `knead` skill", "Skill `knead`", "../knead", "knead/tips.md", "/é/knead"] {
            assert!(may_write(text, "knead"), "{text}");
        }
        assert!(may_write("See ../my%20dough/a.md", "my dough") && may_write("See v1.2/a.md", "v1.2"));
        for text in ["Now knead it, skill permitting.", "Call `knead` twice.", "/kneading", "/re-knead"] {
            assert!(!may_write(text, "knead"), "{text}");
        }
    }
}
