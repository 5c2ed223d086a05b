//! The tokens of `.nspl`.

use crate::definition::{Finding, Location};

const MAX_NAME_LENGTH: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// A keyword, a name or a number.
    Word(&'a str),
    /// Without its quotes. Strings have no escapes.
    String(&'a str),
    Symbol(char),
    /// A string that is never closed, which takes the rest of its line or of the file.
    Unclosed,
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Each token with its line.
fn split(mut text: &str) -> Vec<(Token<'_>, usize)> {
    let (mut tokens, mut line) = (Vec::new(), 1);
    while let Some(first) = text.chars().next() {
        let line_length = || text.find('\n').unwrap_or(text.len());
        let (token, length) = match first {
            '/' if text.starts_with("//") => (None, line_length()),
            '\'' | '"' => match text[1..].find([first, '\n']).filter(|&end| text[1 + end..].starts_with(first)) {
                Some(end) => (Some(Token::String(&text[1..1 + end])), end + 2),
                None => (Some(Token::Unclosed), line_length()),
            },
            '$' if let Some(rest) = text[1..].trim_start_matches(is_word).strip_prefix('$') => {
                let quote = &text[..text.len() - rest.len()];
                rest.find(quote).map_or((Some(Token::Unclosed), text.len()), |end| {
                    (Some(Token::String(&rest[..end])), end + 2 * quote.len())
                })
            }
            _ if is_word(first) => {
                let length = text.find(|character| !is_word(character)).unwrap_or(text.len());
                (Some(Token::Word(&text[..length])), length)
            }
            _ => ((!first.is_whitespace()).then_some(Token::Symbol(first)), first.len_utf8()),
        };
        tokens.extend(token.map(|token| (token, line)));
        line += text[..length].matches('\n').count();
        text = &text[length..];
    }
    tokens
}

pub type Parsed<T = ()> = Result<T, Finding>;

/// A place in a file's tokens.
pub struct Cursor<'a> {
    tokens: Vec<(Token<'a>, usize)>,
    position: usize,
    file: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, file: &'a str) -> Cursor<'a> {
        Cursor { tokens: split(text), position: 0, file }
    }

    pub fn peek(&self) -> Option<Token<'a>> {
        self.tokens.get(self.position).map(|(token, _)| *token)
    }

    pub fn advance(&mut self) {
        self.position += 1;
    }

    /// The words that come next, up to the first token of another kind.
    pub fn words(&self) -> impl Iterator<Item = &'a str> {
        let rest = self.tokens.iter().skip(self.position);
        rest.map_while(|(token, _)| if let Token::Word(word) = token { Some(*word) } else { None })
    }

    pub fn location(&self) -> Location {
        let line = self.tokens.get(self.position).or(self.tokens.last()).map_or(1, |(_, line)| *line);
        Location { file: self.file.into(), line }
    }

    pub fn invalid(&self, message: impl Into<String>) -> Finding {
        Finding::invalid(message).at(self.location())
    }

    pub fn unexpected(&self, wanted: &str) -> Finding {
        self.invalid(match self.peek() {
            Some(Token::Word(word)) => format!("expected {wanted}, found `{word}`"),
            Some(Token::Symbol(symbol)) => format!("expected {wanted}, found `{symbol}`"),
            Some(Token::String(_)) => format!("expected {wanted}, found a string"),
            Some(Token::Unclosed) => "this string is never closed; one that spans lines is quoted with $$".into(),
            None => format!("expected {wanted}, found the end of the file"),
        })
    }

    pub fn sees(&self, wanted: &str) -> bool {
        match self.peek() {
            Some(Token::Word(word)) => word.eq_ignore_ascii_case(wanted),
            Some(Token::Symbol(symbol)) => wanted.chars().eq([symbol]),
            _ => false,
        }
    }

    /// Takes all of the words in `phrase`, or none.
    pub fn takes(&mut self, phrase: &str) -> bool {
        let start = self.position;
        let is_there = phrase.split(' ').all(|word| self.sees(word).then(|| self.advance()).is_some());
        self.position = if is_there { self.position } else { start };
        is_there
    }

    pub fn expect(&mut self, phrase: &str) -> Parsed {
        phrase
            .split(' ')
            .try_for_each(|word| if self.takes(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"))) })
    }

    /// Takes one of `words`.
    pub fn one_of(&mut self, words: &[&'static str]) -> Parsed<&'static str> {
        let found = words.iter().copied().find(|word| self.takes(word));
        found.ok_or_else(|| self.unexpected(&words.join(" or ")))
    }

    pub fn name(&mut self) -> Parsed<String> {
        match self.peek() {
            Some(Token::Word(word)) if word.len() > MAX_NAME_LENGTH => {
                Err(self.invalid(format!("a name has at most {MAX_NAME_LENGTH} bytes")))
            }
            Some(Token::Word(word)) if !word.starts_with(|first: char| first.is_ascii_digit()) => {
                self.advance();
                Ok(word.to_ascii_lowercase())
            }
            _ => Err(self.unexpected("a name")),
        }
    }

    pub fn string(&mut self, wanted: &str) -> Parsed<&'a str> {
        let Some(Token::String(text)) = self.peek() else { return Err(self.unexpected(wanted)) };
        self.advance();
        Ok(text)
    }

    /// A number from 1 to 2147483647.
    pub fn count(&mut self, wanted: &str) -> Parsed<usize> {
        let count = self.words().next().and_then(|word| word.parse::<i32>().ok()).filter(|&count| count > 0);
        let count = count.ok_or_else(|| self.unexpected(wanted))?;
        self.advance();
        Ok(count as usize)
    }
}
