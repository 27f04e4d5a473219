/// One line with nothing that a terminal would act on.
pub fn terminal_line(text: &str) -> String {
    let visible = |character: char| match character {
        '\n' | '\r' | '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(visible).collect()
}

/// One line of Markdown that shows as it is written, also in a table cell.
pub fn markdown_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (index, character) in terminal_line(text).chars().enumerate() {
        if "\\`*_[]<>|&~$".contains(character) || index == 0 && "#-+".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Splits a sentence at its backticks. The flag tells whether a part is code.
pub(super) fn code_parts(text: &str) -> impl Iterator<Item = (bool, &str)> {
    let is_balanced = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    text.splitn(if is_balanced { usize::MAX } else { 1 }, '`').enumerate().map(|(index, part)| (index % 2 == 1, part))
}
