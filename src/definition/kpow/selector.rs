//! What projections and filters share: paths into a record, and text.

use crate::program::syntax::{Form, Parsed, Parser, Problem, Token};
use crate::program::{Path, Segment};

/// Reads all of `text` by `rule`. If text is left over, the error says that `joiner` was expected there.
pub fn parse_all<T>(text: &str, joiner: &str, rule: impl FnOnce(&mut Parser) -> Parsed<T>) -> Parsed<T> {
    // jq's tokens would pass over the rest of the line as a comment.
    let unescaped = text.replace("\\\\", "__").replace("\\\"", "__");
    let mut is_in_string = false;
    if let Some(at) = unescaped.find(|character| {
        is_in_string ^= character == '"';
        character == '#' && !is_in_string
    }) {
        return Err(Problem::new(
            "kJQ has no comments, and its tagged literals such as #dt are not emulated",
            at..at + 1,
        ));
    }
    let mut parser = Parser::with_holes(text, |parser| Err(parser.unexpected("text without `\\(`")));
    let parsed = rule(&mut parser).and_then(|parsed| match parser.token {
        Token::End => Ok(parsed),
        _ => Err(parser.unexpected(&format!("{joiner} or the end"))),
    });
    // The help on an unexpected token is the shared parser's, and would advise jq.
    parsed.map_err(|problem| Problem {
        help: problem.help.clone().filter(|_| !problem.message.contains("expected")),
        ..problem
    })
}

pub fn text(parser: &mut Parser) -> Parsed<String> {
    let Form::String(text) = parser.string(None)?.form else { unreachable!("a hole in a string has been refused") };
    Ok(text)
}

/// The next characters that `fits` takes. kJQ's words are not jq's: `to-long`, `ns/key`.
pub fn word<'a>(parser: &Parser<'a>, fits: fn(char) -> bool) -> &'a str {
    let rest = &parser.text[parser.span.start..];
    &rest[..rest.find(|next: char| !next.is_alphanumeric() && !fits(next)).unwrap_or(rest.len())]
}

/// `:name`, which JSON can hold only as text.
pub fn keyword(parser: &mut Parser) -> Option<String> {
    let name = word(parser, |next| ":_-/.".contains(next))
        .strip_prefix(':')
        .filter(|name| name.starts_with(char::is_alphabetic))?;
    parser.resume_at(parser.span.end + name.len());
    Some(name.into())
}

pub fn is_next(parser: &Parser) -> bool {
    parser.sees(".") || matches!(parser.token, Token::Field(_))
}

pub fn parse(parser: &mut Parser) -> Parsed<Path> {
    if !is_next(parser) {
        let problem = Problem::new("kJQ takes only a selector here, such as .value.id", parser.span.clone());
        return Err(problem);
    }
    let mut path = Path::default();
    loop {
        let start = parser.span.start;
        let segment = if let Token::Field(_) = parser.token {
            parser.resume_at(start + 1);
            let name = word(parser, |next| "_/".contains(next));
            parser.resume_at(start + 1 + name.len());
            Segment::Key(name.into())
        } else if parser.takes(".") && parser.sees("\"") {
            Segment::Key(text(parser)?)
        } else if parser.takes("[") {
            bracket(parser)?
        } else if parser.span.start > start && !path.segments.is_empty() {
            return Err(parser.unexpected("a key after `.`"));
        } else {
            return Ok(path);
        };
        parser.deepen()?;
        path = path.with(segment, start..parser.end);
    }
}

/// What follows `[`.
fn bracket(parser: &mut Parser) -> Parsed<Segment> {
    let segment = if parser.sees("]") {
        let problem = Problem::new("Kpow's paths have no `[]`", parser.end - 1..parser.span.end);
        return Err(problem.with_help("select the array, or a slice of it such as [0:3]"));
    } else if parser.sees("\"") {
        Segment::Key(text(parser)?)
    } else if let Some(name) = keyword(parser) {
        Segment::Key(name)
    } else {
        match (integer(parser), parser.takes(":").then(|| integer(parser))) {
            (Some(index), None) => Segment::Index(index),
            (start, Some(end)) if start.or(end).is_some() => Segment::Slice(start, end),
            _ => return Err(parser.unexpected("a key, an index or a slice")),
        }
    };
    parser.expect("]").map(|()| segment)
}

fn integer(parser: &mut Parser) -> Option<i64> {
    let digits = word(parser, |next| next == '-');
    digits.parse().ok().inspect(|_| parser.resume_at(parser.span.start + digits.len()))
}
