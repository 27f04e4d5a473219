//! Says what each line of a YAML block is. The loaders' parsers differ in ways that a parsed value no longer shows.

#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pub text: &'a str,
    pub role: Role,
    /// The key as written, with any quotes.
    pub key: Option<&'a str>,
    /// Where the key or the value starts, after any list dashes.
    pub column: usize,
    /// The rest of the line after the key, with any comment.
    pub value: &'a str,
    /// The column of the key or dash that the value belongs to.
    pub owner: usize,
    /// What follows the closing quote or bracket of a value.
    pub trailing: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// White space or a comment.
    Empty,
    /// Starts a key, an item or a value.
    Start,
    InBlock,
    InQuotes,
    InFlow,
    InPlain,
}

impl<'a> Row<'a> {
    /// The spaces and tabs that the line starts with.
    pub fn indentation(&self) -> &'a str {
        &self.text[..self.text.len() - self.text.trim_start_matches(BLANKS).len()]
    }

    pub fn key_name(&self) -> Option<&'a str> {
        self.key.map(|key| key.trim_matches(['"', '\'']))
    }

    pub fn is_item(&self) -> bool {
        self.column > self.indentation().len()
    }
}

pub const BLANKS: [char; 2] = [' ', '\t'];

pub fn rows(yaml: &str) -> impl Iterator<Item = Row<'_>> {
    let mut open = Open::default();
    yaml.lines().map(move |text| open.read(text))
}

/// An unquoted value up to its comment.
pub fn before_comment(value: &str) -> &str {
    let comment = value.match_indices('#').find(|&(at, _)| at == 0 || value[..at].ends_with(BLANKS));
    value[..comment.map_or(value.len(), |(at, _)| at)].trim_end_matches(BLANKS)
}

/// What follows the quoted text that a value starts with, if that closes on the line.
pub fn after_quoted(value: &str) -> Option<&str> {
    let quote = value.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    after_closing(&value[1..], quote)
}

fn after_closing(text: &str, quote: char) -> Option<&str> {
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        if quote == '"' && character == '\\' || quote == '\'' && text[at..].starts_with("''") {
            characters.next();
        } else if character == quote {
            return Some(&text[at + 1..]);
        }
    }
    None
}

/// The value that the lines so far have left unfinished.
#[derive(Default)]
struct Open {
    owner: usize,
    quote: Option<char>,
    brackets: usize,
    /// A block or plain scalar, which goes on while lines are indented.
    scalar: Option<Role>,
}

impl Open {
    fn read<'a>(&mut self, text: &'a str) -> Row<'a> {
        let content = text.trim_start_matches(BLANKS);
        let column = text.len() - content.len();
        let mut row =
            Row { text, role: Role::Empty, key: None, column, value: content, owner: self.owner, trailing: "" };
        let scalar = self.scalar.filter(|_| column > self.owner || content.is_empty());
        if scalar == Some(Role::InBlock) {
            row.role = Role::InBlock;
        } else if content.is_empty() || self.quote.is_none() && content.starts_with('#') {
            self.scalar = scalar;
        } else if self.quote.is_some() || self.brackets > 0 {
            row.role = if self.brackets > 0 { Role::InFlow } else { Role::InQuotes };
            row.trailing = self.follow_delimiters(content);
        } else if scalar.is_some() && split_key(content).is_none() {
            row.role = Role::InPlain;
        } else {
            self.start(&mut row);
        }
        row
    }

    fn start(&mut self, row: &mut Row<'_>) {
        while let Some(item) = row.value.strip_prefix('-').filter(|rest| rest.is_empty() || rest.starts_with(BLANKS)) {
            self.owner = row.column;
            row.value = item.trim_start_matches(BLANKS);
            row.column = row.text.len() - row.value.len();
        }
        if let Some((key, value)) = split_key(row.value) {
            self.owner = row.column;
            (row.key, row.value) = (Some(key), value);
        }
        (row.role, row.owner) = (Role::Start, self.owner);
        let mut value = row.value;
        while value.starts_with(['&', '!']) {
            value = value.split_once(BLANKS).map_or("", |(_, rest)| rest.trim_start_matches(BLANKS));
        }
        self.scalar = match value.chars().next() {
            None | Some('#') => None,
            Some('|' | '>') => Some(Role::InBlock),
            Some('"' | '\'' | '[' | '{') => {
                row.trailing = self.follow_delimiters(value);
                None
            }
            Some(_) => Some(Role::InPlain),
        };
    }

    /// Follows quotes and brackets until they are all closed or the line ends, and gives the rest.
    fn follow_delimiters<'a>(&mut self, mut rest: &'a str) -> &'a str {
        let mut previous = ' ';
        loop {
            if let Some(quote) = self.quote {
                let Some(after) = after_closing(rest, quote) else { return "" };
                (self.quote, rest) = (None, after);
            } else {
                let Some(next) = rest.chars().next() else { return "" };
                match next {
                    '"' | '\'' if " [{,:".contains(previous) => self.quote = Some(next),
                    '[' | '{' => self.brackets += 1,
                    ']' | '}' => self.brackets = self.brackets.saturating_sub(1),
                    '#' if previous == ' ' => return "",
                    _ => {}
                }
                (previous, rest) = (next, &rest[next.len_utf8()..]);
            }
            if self.quote.is_none() && self.brackets == 0 {
                return rest;
            }
        }
    }
}

fn split_key(content: &str) -> Option<(&str, &str)> {
    let ends_key = |rest: &str| rest.strip_prefix(':').is_some_and(|rest| rest.is_empty() || rest.starts_with(BLANKS));
    let colon = if content.starts_with(['"', '\'', '[', '{']) {
        let rest = after_quoted(content)?.trim_start_matches(BLANKS);
        ends_key(rest).then_some(content.len() - rest.len())?
    } else {
        before_comment(content).match_indices(':').map(|(at, _)| at).find(|&at| ends_key(&content[at..]))?
    };
    Some((content[..colon].trim_end_matches(BLANKS), content[colon + 1..].trim_start_matches(BLANKS)))
}
