//! The format of a name, and the fixes that change one.

use unicode_normalization::UnicodeNormalization;

use crate::rules::prelude::*;

pub(in crate::rules) const MAX_LENGTH: usize = 64;

pub fn format_faults(name: &str) -> impl Iterator<Item = &'static str> {
    let name: String = if name.is_ascii() { name.to_owned() } else { name.nfkc().collect() };
    let faults = [
        (name.contains(char::is_uppercase), "has capitals"),
        (
            name.contains(|c: char| !c.is_alphanumeric() && c != '-'),
            "has characters other than letters, digits and hyphens",
        ),
        (name.contains("--"), "has a double hyphen"),
        (name.starts_with('-') || name.ends_with('-'), "starts or ends with a hyphen"),
        (name.chars().count() > MAX_LENGTH, "is over 64 characters"),
    ];
    faults.into_iter().filter_map(|(is_broken, fault)| is_broken.then_some(fault))
}

/// macOS stores accents decomposed.
pub(in crate::rules) fn is_same(name: &str, folder: &str) -> bool {
    name == folder || name.nfkc().eq(folder.nfkc())
}

/// The nearest valid name, shortened by whole words.
pub(in crate::rules) fn corrected(name: &str) -> String {
    let slug = prose::slug(&name.nfkc().collect::<String>());
    let Some((limit, _)) = slug.char_indices().nth(MAX_LENGTH) else { return slug };
    slug[..slug[..limit].rfind('-').unwrap_or(limit)].to_owned()
}

/// Names the skill after its folder. A folder whose own name is not valid has to move as well.
pub(in crate::rules) fn rename_fix(skill: &Skill, level: FixLevel) -> Fix {
    let folder = skill.location().implied_name();
    match corrected(folder) {
        name if name.is_empty() => ask_for_name(skill),
        name if is_same(&name, folder) || skill.is_subagent() => {
            Fix::new(level, format!("Name it `{name}`"), [skill.source.set_text("name", &name)])
        }
        _ if format_faults(skill.name()).next().is_none() => move_folder(skill, skill.name()),
        name => move_folder(skill, &name),
    }
}

pub(in crate::rules) fn move_folder(skill: &Skill, name: &str) -> Fix {
    let folder = skill.location().implied_name();
    let renaming = (skill.source.frontmatter.text("name") != Some(name)).then(|| skill.source.set_text("name", name));
    let edits = renaming.into_iter().collect();
    if folder == name {
        return Fix { edits, ..Fix::template(format!("Name it `{name}`"), []) };
    }
    Fix {
        edits,
        ..Fix::moving(format!("Name the skill and its folder `{name}`"), &format!("../{folder}"), &format!("../{name}"))
    }
}

pub(in crate::rules) fn ask_for_name(skill: &Skill) -> Fix {
    let fence_end = skill.source.frontmatter.fences.map_or(0, |fences| fences.yaml.start);
    let offset = skill.entry("name").map_or(fence_end, |name| name.lines.start);
    patches::note_in_frontmatter(
        skill,
        offset,
        "Mark the name to change",
        "rename the skill and its folder after its subject, like `recipe-units`",
    )
}
