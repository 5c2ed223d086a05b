//! The tokens of jq, read one at a time since a string can hold whole programs.

use super::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// An identifier or a keyword, perhaps with a module: `a::b`.
    Name(&'a str),
    /// `.name`, without the dot.
    Field(&'a str),
    /// `$name`, without the `$`.
    Variable(&'a str),
    /// `@name`, without the `@`.
    Format(&'a str),
    Number(&'a str),
    /// An operator, a bracket, the quote that opens a string, or any character that jq has no use for.
    Symbol(&'a str),
    End,
}

/// Longest first.
const LONG_SYMBOLS: [&str; 13] = ["//=", "|=", "+=", "-=", "*=", "/=", "%=", "==", "!=", "<=", ">=", "//", ".."];

/// The first token at or after `position`.
pub fn token_at(text: &str, position: usize) -> (Token<'_>, Span) {
    let start = skip_blanks(text.as_bytes(), position);
    let rest = &text[start..];
    let Some(first) = rest.chars().next() else { return (Token::End, position..position) };
    let sigil_name = rest.get(1..).map_or("", |after| name_at(after, first == '$'));
    let (token, length) = match first {
        '.' if !sigil_name.is_empty() => (Token::Field(sigil_name), 1 + sigil_name.len()),
        '$' if !sigil_name.is_empty() => (Token::Variable(sigil_name), 1 + sigil_name.len()),
        '@' if !sigil_name.is_empty() => (Token::Format(sigil_name), 1 + sigil_name.len()),
        'a'..='z' | 'A'..='Z' | '_' => {
            let name = name_at(rest, true);
            (Token::Name(name), name.len())
        }
        _ if let Some(number) = number_at(rest) => (Token::Number(number), number.len()),
        _ => {
            let length =
                LONG_SYMBOLS.iter().find(|long| rest.starts_with(**long)).map_or(first.len_utf8(), |long| long.len());
            (Token::Symbol(&rest[..length]), length)
        }
    };
    (token, start..start + length)
}

fn skip_blanks(text: &[u8], mut position: usize) -> usize {
    let mut in_comment = false;
    loop {
        position += match text[position..] {
            // In a comment, a backslash escapes a backslash or the end of the line.
            [b'\\', b'\r', b'\n', ..] if in_comment => 3,
            [b'\\', b'\\' | b'\n', ..] if in_comment => 2,
            [mark @ (b'#' | b'\n'), ..] => {
                in_comment = mark == b'#';
                1
            }
            [byte, ..] if in_comment || byte.is_ascii_whitespace() => 1,
            _ => return position,
        };
    }
}

fn name_at(text: &str, with_module: bool) -> &str {
    let identifier = |text: &str| match text.starts_with(|first: char| first.is_ascii_digit()) {
        true => 0,
        false => text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count(),
    };
    let mut length = identifier(text);
    while with_module
        && length > 0
        && let Some(more @ 1..) = text[length..].strip_prefix("::").map(identifier)
    {
        length += 2 + more;
    }
    &text[..length]
}

fn number_at(text: &str) -> Option<&str> {
    let bytes = text.as_bytes();
    let digits_from = |start: usize| start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = digits_from(0);
    if bytes.get(end) == Some(&b'.') {
        end = digits_from(end + 1);
    }
    if matches!(&text[..end], "" | ".") {
        return None;
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => end = digits_from(end + 2),
        _ => {}
    }
    Some(&text[..end])
}
