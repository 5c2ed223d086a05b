//! The tokens of `.nspl`.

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
pub fn split(mut text: &str) -> Vec<(Token<'_>, usize)> {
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
