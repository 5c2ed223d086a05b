//! From the events of `toml_parser` to a tree, and from that to JSON.

use std::borrow::Cow;

use toml_datetime::Datetime;
use toml_parser::decoder::{Encoding, ScalarKind};
use toml_parser::lexer::TokenKind;
use toml_parser::parser::{EventReceiver, RecursionGuard, ValidateWhitespace, parse_document};
use toml_parser::{ErrorSink, Expected, ParseError, Raw, Source, Span};

use super::tree::{Id, Key, ROOT, Shape, Tree};
use crate::format::item::{Malformed, Step, utf8};
use crate::value::{Builder, Spelling};

/// Of arrays and inline tables, and of the parts of one key.
const MAX_DEPTH: usize = 80;
/// Tokens are parsed about this many at a time, so that they stay in the cache.
const BATCH: usize = 1024;

pub fn read(text: &[u8], builder: &mut Builder) -> Step {
    Step::new(Some(text.len()), utf8(text).and_then(parse).map(|tree| tree.write(ROOT, builder)))
}

pub fn parse(text: &str) -> Result<Tree<'_>, Malformed> {
    let source = Source::new(text);
    let mut decoder = TomlDecoder {
        text,
        tree: Tree::new(text.len()),
        section: ROOT,
        open: Vec::new(),
        keys: Vec::new(),
        fault: None,
    };
    let (mut tokens, mut depth, mut error) = (Vec::new(), 0, None);
    for token in source.lex() {
        tokens.push(token);
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth -= 1,
            kind if kind == TokenKind::Eof || (kind == TokenKind::Newline && depth <= 0 && tokens.len() > BATCH) => {
                let mut validating = ValidateWhitespace::new(&mut decoder, source);
                parse_document(&tokens, &mut RecursionGuard::new(&mut validating, MAX_DEPTH as u32), &mut error);
                // The parser goes on after an error, so only the first fault of either kind means anything.
                let faults = error.take().map(malformed).into_iter().chain(decoder.fault.take());
                faults.min_by_key(|fault| fault.position).map_or(Ok(()), Err)?;
                tokens.clear();
            }
            _ => {}
        }
    }
    Ok(decoder.tree)
}

fn malformed(error: ParseError) -> Malformed {
    let name = |expected: &Expected| match expected {
        Expected::Literal("\n") => "a line break".into(),
        Expected::Literal(text) => format!("`{}`", text.escape_debug()),
        Expected::Description(text) => (*text).into(),
        _ => "something else".into(),
    };
    let expected = Vec::from_iter(error.expected().unwrap_or_default().iter().map(name)).join(" or ");
    let cause = if expected.is_empty() {
        error.description().into()
    } else {
        format!("{}, expected {expected}", error.description())
    };
    Malformed::new(cause, error.unexpected().or(error.context()).map_or(0, |span| span.start()))
}

struct TomlDecoder<'a> {
    text: &'a str,
    tree: Tree<'a>,
    /// The table of the last header.
    section: Id,
    /// Open arrays and inline tables.
    open: Vec<Id>,
    /// The parts of the key that has just been read.
    keys: Vec<Key<'a>>,
    fault: Option<Malformed>,
}

impl<'a> TomlDecoder<'a> {
    fn raw(&self, span: Span, encoding: Option<Encoding>) -> Raw<'a> {
        Raw::new_unchecked(self.text.get(span.start()..span.end()).unwrap_or_default(), encoding, span)
    }

    /// Follows the key from `start`: its last part is to be `shape`, and the others `through`.
    fn enter(&mut self, start: Id, through: Shape, shape: Shape) -> Id {
        let last = self.keys.len().saturating_sub(1);
        let mut keys = self.keys.drain(..).enumerate();
        let entered = keys.try_fold(start, |table, (position, key)| match position {
            MAX_DEPTH => Err(Malformed::new(
                format!("the key has more parts than the limit of {MAX_DEPTH}"),
                key.position as usize,
            )),
            _ => self.tree.enter(table, key, if position == last { shape.clone() } else { through.clone() }),
        });
        entered.unwrap_or_else(|fault| {
            self.fault.get_or_insert(fault);
            start
        })
    }

    /// A value under the key that has just been read or, if there is none, in the open array.
    fn add(&mut self, shape: Shape, span: Span) -> Id {
        let parent = self.open.last().copied().unwrap_or(self.section);
        match self.keys.is_empty() {
            true => self.tree.append(parent, Key { position: span.start() as u32, ..Key::default() }, shape),
            false => self.enter(parent, Shape::Dotted, shape),
        }
    }

    fn open(&mut self, shape: Shape, span: Span) -> bool {
        let opened = self.add(shape, span);
        self.open.push(opened);
        true
    }
}

impl EventReceiver for TomlDecoder<'_> {
    fn simple_key(&mut self, span: Span, encoding: Option<Encoding>, errors: &mut dyn ErrorSink) {
        let mut name = Cow::Borrowed("");
        self.raw(span, encoding).decode_key(&mut name, errors);
        self.keys.push(Key { name, position: span.start() as u32 });
    }

    fn std_table_close(&mut self, _: Span, _: &mut dyn ErrorSink) {
        self.section = self.enter(ROOT, Shape::Implied, Shape::Header);
    }

    fn array_table_close(&mut self, span: Span, _: &mut dyn ErrorSink) {
        let array = self.enter(ROOT, Shape::Implied, Shape::ArrayOfTables);
        self.section = self.tree.append(array, Key { position: span.start() as u32, ..Key::default() }, Shape::Header);
    }

    fn inline_table_open(&mut self, span: Span, _: &mut dyn ErrorSink) -> bool {
        self.open(Shape::Inline, span)
    }

    fn array_open(&mut self, span: Span, _: &mut dyn ErrorSink) -> bool {
        self.open(Shape::Array, span)
    }

    fn inline_table_close(&mut self, _: Span, _: &mut dyn ErrorSink) {
        self.open.pop();
    }

    fn array_close(&mut self, _: Span, _: &mut dyn ErrorSink) {
        self.open.pop();
    }

    fn scalar(&mut self, span: Span, encoding: Option<Encoding>, errors: &mut dyn ErrorSink) {
        let mut text = Cow::Borrowed("");
        let kind = self.raw(span, encoding).decode_scalar(&mut text, errors);
        let start = self.tree.scalars.position() as u32;
        if let Err(cause) = write_scalar(kind, &text, &mut self.tree.scalars) {
            errors.report_error(ParseError::new(cause).with_unexpected(span));
        }
        self.add(Shape::Scalar(start..self.tree.scalars.position() as u32), span);
    }
}

fn write_scalar(kind: ScalarKind, text: &str, builder: &mut Builder) -> Result<(), String> {
    match kind {
        ScalarKind::String => builder.string(text),
        ScalarKind::Boolean(truth) => builder.json(if truth { "true" } else { "false" }),
        ScalarKind::Integer(radix) => {
            builder.integer(i64::from_str_radix(text, radix.value()).map_err(|_| "not an integer of at most 64 bits")?)
        }
        ScalarKind::Float => match text.parse::<f64>().map_err(|_| "invalid float")? {
            float if text.ends_with(['n', 'f']) => builder.float(float),
            _ => builder.json(text.trim_start_matches('+')),
        },
        ScalarKind::DateTime => {
            // TOML 1.1 lets seconds be left out, and RFC 3339 does not.
            let mut moment = text.parse::<Datetime>().map_err(|error| error.to_string())?;
            moment.time.iter_mut().for_each(|time| time.second = time.second.or(Some(0)));
            builder.spell(Spelling { is_date: true, ..Spelling::default() });
            builder.string(&moment.to_string());
        }
    }
    Ok(())
}
