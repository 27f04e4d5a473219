//! Helpers for unit tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueEnum;
use proptest::test_runner::{Config, RngSeed};

use crate::agents::Target;
use crate::skill::{Bundle, Files, Kind, Library, Location, Member, Namesake, Skill, Surroundings};

const NAME: &str = "name: recipe-units";
const DESCRIPTION: &str = "description: Converts recipe quantities between metric and US units. Use this skill \
    whenever the user asks to scale a recipe, convert cups to grams, or halve a batch.";
const BODY: &str = "# Recipe units

Converts the quantities of a recipe between metric and US kitchen units.

## Workflow

1. Read the ingredient list.
2. Convert each quantity from cups to grams.
3. Scale or halve the batch, then round to a kitchen measure.

## Examples

✅ `2 cups flour` becomes `250 g flour`.

❌ `2 cups flour` becomes `473 g flour`.

## Common mistakes

Weighing every powder like water gives heavy cakes.

## Verification

- [ ] Every ingredient keeps its place in the list.
";

/// Property tests run the same cases every time.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A skill from the part of it that matters. The rest comes from a flawless skill.
///
/// - Leading `key: value` lines replace or join its frontmatter.
/// - Text after them is added to its body, or replaces the body if it opens with a title.
/// - `==> references/a.md <==` starts a bundled file, and `==> ../other/SKILL.md <==` a sibling.
/// - `==> skills/a/SKILL.md <==`, when first, gives the whole file and its place.
/// - `==> target: codex <==` sets a target, and the line `…` stands for a hundred lines of text.
pub(crate) fn fixture(example: &str) -> Skill {
    let filler: String = (0..100).map(|row| format!("- Oven {row} runs hot.\n")).collect();
    let example = example.replace("\n…\n", &format!("\n{filler}"));
    let mut parts = example.split("==> ");
    let mut text = completed(parts.next().unwrap_or_default());
    let mut path = PathBuf::from("/project/skills/recipe-units/SKILL.md");
    let mut files = BTreeMap::new();
    let mut targets = Vec::new();
    for (index, part) in parts.enumerate() {
        let (header, content) = part.split_once(" <==").expect("a closed header");
        let content = content.strip_prefix('\n').unwrap_or(content);
        if let Some(target) = header.strip_prefix("target: ") {
            targets.push(Target::from_str(target, false).unwrap());
        } else if index == 0 && example.starts_with("==> ") && is_main_file(header) {
            (path, text) = (Path::new("/project").join(header), content.to_owned());
        } else {
            files.insert(header.to_owned(), content.to_owned());
        }
    }
    let location = locate(path);
    let (mut members, mut namesakes) = (vec![Member::new(location.clone(), &text)], Vec::new());
    for (path, text) in files.iter().filter(|(path, _)| path.ends_with("/SKILL.md")) {
        match path.strip_prefix("../") {
            Some(sibling) => members.push(Member::new(locate(location.root.join(sibling)), text)),
            None => namesakes
                .push(Namesake { of: location.path.clone(), location: locate(Path::new("/project").join(path)) }),
        }
    }
    let bundled =
        files.keys().filter(|path| !path.starts_with("../") && !path.ends_with("/SKILL.md")).cloned().collect();
    let surroundings = Surroundings {
        targets: if targets.is_empty() { location.default_targets() } else { targets },
        bundle: Bundle::new(bundled, Arc::new(files)),
        library: Arc::new(Library::new(members, namesakes)),
        settings: Default::default(),
        location,
    };
    Skill::parse(text, Arc::new(surroundings)).unwrap()
}

fn is_main_file(path: &str) -> bool {
    !path.starts_with("../") && (path.to_lowercase().ends_with("/skill.md") || path.starts_with(".claude/agents/"))
}

fn locate(path: PathBuf) -> Location {
    let root = path.ancestors().find(|folder| folder.ends_with("skills") || folder.ends_with("agents")).unwrap();
    let kind = if root.ends_with("agents") { Kind::Subagent } else { Kind::Skill };
    Location::new(path.clone(), kind, root.to_owned())
}

fn completed(part: &str) -> String {
    let first_key = part.split(':').next().filter(|key| key.len() < part.len() && !key.contains([' ', '\n']));
    let has_keys = first_key.is_some_and(|key| key.starts_with(|c: char| c.is_ascii_lowercase()));
    let (keys, body) =
        if has_keys { part.split_once("\n\n").unwrap_or((part.trim_end_matches('\n'), "")) } else { ("", part) };
    let is_replaced = |default: &str| keys.lines().any(|line| line.split(':').next() == default.split(':').next());
    let lines = [NAME, DESCRIPTION].into_iter().filter(|default| !is_replaced(default)).chain(keys.lines());
    let frontmatter: String = lines.map(|line| format!("{line}\n")).collect();
    let body = match body {
        "" => BODY.to_owned(),
        _ if body.starts_with("# ") => format!("{}\n", body.trim_end()),
        _ => format!("{BODY}\n## Notes\n\n{}\n", body.trim_end()),
    };
    format!("---\n{frontmatter}---\n\n{body}")
}

impl Files for BTreeMap<String, String> {
    fn read(&self, path: &str) -> Option<String> {
        self.get(path).cloned()
    }

    /// A file that holds `(40 MB)` is that large.
    fn size(&self, path: &str) -> u64 {
        let megabytes = self[path].trim().strip_prefix('(').and_then(|size| size.strip_suffix(" MB)")?.parse().ok());
        megabytes.map_or(self[path].len() as u64, |megabytes: u64| megabytes * 1_000_000)
    }

    fn exists(&self, path: &str) -> bool {
        self.contains_key(path)
    }
}
