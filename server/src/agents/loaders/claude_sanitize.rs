//! What Claude Code does to text before it lists it.

/// Escapes angle brackets, and turns each run of line breaks and invisible characters into one space.
pub fn sanitize(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    let mut in_run = false;
    while let Some(character) = characters.next() {
        let previous = clean.chars().next_back().unwrap_or(' ');
        let next = characters.peek().copied().unwrap_or(' ');
        let is_removed = is_invisible(character) && !shapes_its_neighbours(previous, character, next);
        match character {
            _ if is_removed => clean.extend((!in_run).then_some(' ')),
            '<' => clean.push_str("&lt;"),
            '>' => clean.push_str("&gt;"),
            _ => clean.push(character),
        }
        in_run = is_removed;
    }
    clean
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180b}'..='\u{180f}'
            | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}'
            | '\u{e000}'..='\u{f8ff}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}' | '\u{fff0}'..='\u{fffb}'
            | '\u{e0000}'..)
}

/// Emoji sequences survive, and so do the joiners of Arabic and Indic scripts. The ranges are approximate.
fn shapes_its_neighbours(previous: char, character: char, next: char) -> bool {
    let is_joining_letter = |letter| matches!(letter, '\u{600}'..='\u{dff}');
    let is_symbol = |symbol| matches!(symbol, '©' | '®' | '\u{203c}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}');
    let is_face = matches!(previous, '\u{1f600}'..='\u{1f64f}');
    match character {
        '\u{fe0f}' => is_symbol(previous) && !is_face || next == '\u{20e3}',
        '\u{200c}' | '\u{200d}' if is_joining_letter(previous) => is_joining_letter(next),
        '\u{200d}' => (is_symbol(previous) || previous == '\u{fe0f}') && is_symbol(next),
        '\u{e0061}'..='\u{e007f}' => matches!(previous, '🏴' | '\u{e0061}'..='\u{e007a}'),
        _ => false,
    }
}
