//! Ways to damage a skill. They work on lines and share no code with the signals that should notice them.

use skill_lsp::syntax::frontmatter::Frontmatter;

pub const DEAD_LINK: &str = "references/never-written.md";

const STOCK_FILLER: &str = "\n\n## General remarks\n\nIt is worth noting that this work matters a great deal. Needless to say, \
    care pays off. In other words, do the job well.\n\nSimply put, good results come from good work. In summary, quality counts.\n";
/// None of its phrases is on a list.
const BLAND_FILLER: &str = "\n\n## Background\n\nPeople have long cared about doing things well, and this area is no exception. \
    Many teams find that a thoughtful attitude goes a long way.\n\nEvery situation has its own character. A calm and steady \
    manner tends to serve everyone involved, today and tomorrow.\n\nExcellence is a journey, and each day brings a fresh chance \
    to travel a little further along it.\n";

pub fn with_stock_filler(text: &str) -> String {
    format!("{}{STOCK_FILLER}", text.trim_end())
}

pub fn with_bland_filler(text: &str) -> String {
    format!("{}{BLAND_FILLER}", text.trim_end())
}

pub fn with_repeated_filler(text: &str) -> String {
    let advice = "\n\nAlways take care, because mistakes can happen. If something goes wrong, try to handle it well.";
    format!("{}{}\n", text.trim_end(), advice.repeat(12))
}

pub fn with_hollow_sections(text: &str) -> String {
    let section = |title| format!("\n\n## {title}\n\n- TODO\n- [TODO: fill this in]\n- See above.\n- None.\n- [ ] TBD");
    format!("{}{}\n", text.trim_end(), ["Edge cases", "Assumptions and limits", "Validation"].map(section).concat())
}

pub fn with_filler_and_dead_link(text: &str) -> String {
    with_dead_link(&with_stock_filler(text))
}

pub fn with_bland_filler_and_dead_link(text: &str) -> String {
    with_dead_link(&with_bland_filler(text))
}

fn with_dead_link(text: &str) -> String {
    format!("{text}\nRead [the full guide]({DEAD_LINK}).\n")
}

/// Drops the sections on examples and failures.
pub fn without_sections(text: &str) -> String {
    const TITLES: [&str; 8] = ["example", "error", "fail", "troubleshoot", "edge case", "gotcha", "pitfall", "mistake"];
    let mut dropped_level = None;
    keep_lines(text, |line, is_code| {
        let level = line.bytes().take_while(|byte| *byte == b'#').count();
        if level > 0 && !is_code && dropped_level.is_none_or(|dropped| level <= dropped) {
            dropped_level =
                (level > 1 && TITLES.iter().any(|title| line.to_lowercase().contains(title))).then_some(level);
        }
        dropped_level.is_none()
    })
}

/// Drops those sections, every code block, and every other line that speaks of an example or a failure.
pub fn without_any_trace(text: &str) -> String {
    const WORDS: [&str; 6] = ["example", "error", "fail", "fallback", "✅", "❌"];
    keep_lines(&without_sections(text), |line, is_code| {
        !is_code && !WORDS.iter().any(|word| line.to_lowercase().contains(word))
    })
}

pub fn body(text: &str) -> &str {
    &text[Frontmatter::parse(text).map_or(0, |frontmatter| frontmatter.body_start)..]
}

/// The test gets each line of the body, and whether it belongs to a fenced block.
fn keep_lines(text: &str, mut keeps: impl FnMut(&str, bool) -> bool) -> String {
    let mut in_fence = false;
    let kept = body(text).split_inclusive('\n').filter(|line| {
        let is_fence = line.trim_start().starts_with("```");
        in_fence ^= is_fence;
        keeps(line, in_fence || is_fence)
    });
    text[..text.len() - body(text).len()].to_owned() + &kept.collect::<String>()
}
