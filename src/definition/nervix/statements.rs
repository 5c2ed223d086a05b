//! `CREATE SCHEMA` and `CREATE CODEC`. Other statements are passed over.

pub use super::schema::Type;
use super::schema::{Field, Schema};
use super::tokens::{self, Token};
use crate::definition::{Finding, Location};
use crate::format::Format;
use crate::program::nearest;

const MAX_NAME_LENGTH: usize = 128;
const MAX_TYPE_DEPTH: usize = 64;
/// A statement needs no `;` before one of these.
const FIRST_WORDS: [&str; 10] =
    ["CREATE", "ALTER", "DROP", "BEGIN", "COMMIT", "USE", "START", "STOP", "SHOW", "DESCRIBE"];

#[derive(Default)]
pub struct Statements {
    pub schemas: Vec<Schema>,
    pub codecs: Vec<CodecStatement>,
    pub faults: Vec<Finding>,
}

pub struct CodecStatement {
    pub name: String,
    pub location: Location,
    /// Or else the name of a kind that is not emulated.
    pub format: Result<Format, String>,
    pub schema: String,
    pub ingestion: Option<Text>,
    pub emitting: Option<Text>,
    pub batch: Option<Text>,
    /// The fields named by `ENCODE`.
    pub encoded: Vec<String>,
}

pub struct Text {
    pub program: String,
    pub location: Location,
}

pub fn parse(text: &str, file: &str) -> Statements {
    let (mut parser, mut statements) =
        (Parser { tokens: tokens::split(text), position: 0, file }, Statements::default());
    while let Some(token) = parser.peek() {
        let parsed = match token {
            _ if parser.takes("CREATE") => parser.statement(&mut statements),
            Token::Unclosed => Err(parser.invalid("this string is never closed")),
            _ => {
                parser.position += 1;
                Ok(())
            }
        };
        if let Err(fault) = parsed {
            statements.faults.push(fault);
            parser.position += usize::from(!parser.sees("CREATE"));
        }
    }
    statements
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, usize)>,
    position: usize,
    file: &'a str,
}

type Parsed<T = ()> = Result<T, Finding>;

impl<'a> Parser<'a> {
    fn peek(&self) -> Option<Token<'a>> {
        self.tokens.get(self.position).map(|(token, _)| *token)
    }

    fn location(&self) -> Location {
        Location {
            file: self.file.into(),
            line: self.tokens.get(self.position).or(self.tokens.last()).map_or(1, |(_, line)| *line),
        }
    }

    fn invalid(&self, message: impl Into<String>) -> Finding {
        Finding::invalid(message).at(self.location())
    }

    fn unexpected(&self, wanted: &str) -> Finding {
        self.invalid(match self.peek() {
            Some(Token::Word(word)) => format!("expected {wanted}, found `{word}`"),
            Some(Token::Symbol(symbol)) => format!("expected {wanted}, found `{symbol}`"),
            Some(Token::String(_)) => format!("expected {wanted}, found a string"),
            Some(Token::Unclosed) => "this string is never closed; one that spans lines is quoted with $$".into(),
            None => format!("expected {wanted}, found the end of the file"),
        })
    }

    fn sees(&self, wanted: &str) -> bool {
        match self.peek() {
            Some(Token::Word(word)) => word.eq_ignore_ascii_case(wanted),
            Some(Token::Symbol(symbol)) => wanted.chars().eq([symbol]),
            _ => false,
        }
    }

    /// Takes all of the words in `phrase`, or none.
    fn takes(&mut self, phrase: &str) -> bool {
        let start = self.position;
        let is_there = phrase.split(' ').all(|word| self.sees(word).then(|| self.position += 1).is_some());
        self.position = if is_there { self.position } else { start };
        is_there
    }

    fn expect(&mut self, phrase: &str) -> Parsed {
        phrase
            .split(' ')
            .try_for_each(|word| if self.takes(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"))) })
    }

    fn name(&mut self) -> Parsed<String> {
        match self.peek() {
            Some(Token::Word(word)) if word.len() > MAX_NAME_LENGTH => {
                Err(self.invalid(format!("a name has at most {MAX_NAME_LENGTH} bytes")))
            }
            Some(Token::Word(word)) if !word.starts_with(|first: char| first.is_ascii_digit()) => {
                self.position += 1;
                Ok(word.to_ascii_lowercase())
            }
            _ => Err(self.unexpected("a name")),
        }
    }

    /// What follows `CREATE`.
    fn statement(&mut self, statements: &mut Statements) -> Parsed {
        self.takes("IF NOT EXISTS");
        if self.takes("SCHEMA") {
            statements.schemas.push(self.schema()?);
        } else if self.takes("CODEC") {
            statements.codecs.push(self.codec()?);
        } else if let Some(Token::Word(word)) = self.peek()
            && let Some(meant) = nearest(word, ["SCHEMA", "CODEC"])
        {
            return Err(self
                .invalid(format!("unknown statement CREATE {word}"))
                .with_help(format!("did you mean CREATE {meant}?")));
        } else {
            return Ok(());
        }
        let has_ended = self.takes(";") || self.peek().is_none() || FIRST_WORDS.iter().any(|word| self.sees(word));
        if has_ended { Ok(()) } else { Err(self.unexpected("`;`")) }
    }

    fn schema(&mut self) -> Parsed<Schema> {
        let mut schema = Schema { name: self.name()?, fields: Vec::new() };
        self.expect("(")?;
        while schema.fields.is_empty() || !self.takes(")") {
            let repeated = self.invalid("this field is declared twice");
            let mut field = Field { name: self.name()?, kind: self.kind(0)?, is_optional: false, is_sensitive: false };
            field.is_sensitive = self.takes("SENSITIVE");
            field.is_optional = self.takes("OPTIONAL");
            field.is_sensitive = field.is_sensitive || self.takes("SENSITIVE");
            if schema.fields.iter().any(|earlier| earlier.name == field.name) {
                return Err(repeated);
            }
            schema.fields.push(field);
            if !self.takes(",") && !self.sees(")") {
                return Err(self.unexpected("OPTIONAL, SENSITIVE, `,` or `)`"));
            }
        }
        Ok(schema)
    }

    fn kind(&mut self, depth: usize) -> Parsed<Type> {
        if let Some((_, kind)) = Type::SCALARS.iter().find(|(name, _)| self.takes(name)) {
            return Ok(kind.clone());
        }
        let is_array = self.takes("ARRAY");
        if depth == MAX_TYPE_DEPTH || !is_array && !self.takes("VEC") {
            return Err(self.unexpected("a type"));
        }
        self.expect("<")?;
        let element = self.kind(depth + 1)?;
        let mut lengths = Vec::new();
        while is_array && (lengths.is_empty() || (self.sees(",") && lengths.len() < MAX_TYPE_DEPTH)) {
            self.expect(",")?;
            let length = if let Some(Token::Word(word)) = self.peek() {
                word.parse::<i32>().ok().filter(|&length| length > 0)
            } else {
                None
            };
            lengths.push(Some(length.ok_or_else(|| self.unexpected("a length from 1 to 2147483647"))? as usize));
            self.position += 1;
        }
        self.expect(">")?;
        lengths.resize(lengths.len().max(1), None);
        Ok(lengths.into_iter().rfold(element, |element, length| Type::List(Box::new(element), length)))
    }

    fn codec(&mut self) -> Parsed<CodecStatement> {
        let (location, name) = (self.location(), self.name()?);
        self.expect("FROM")?;
        let formats = [Format::Json, Format::Yaml, Format::Toml, Format::Xml, Format::Cbor];
        let format = match formats.into_iter().find(|format| self.takes(format.name())) {
            Some(format) => Ok(format),
            None => Err(["WIRE", "SYSLOG", "PROTOBUF"]
                .into_iter()
                .find(|kind| self.takes(kind))
                .ok_or_else(|| self.unexpected("a format"))?
                .to_owned()),
        };
        while format.is_err() && self.peek().is_some() && !self.sees(";") && !self.sees("TO") {
            self.position += 1;
        }
        self.expect("TO SCHEMA")?;
        let schema = self.name()?;
        let (mut ingestion, mut emitting, mut batch, mut encoded) = (None, None, None, Vec::new());
        if format.is_ok() || self.sees("WITH") {
            self.expect("WITH JAQ TRANSFORMATIONS")?;
            ingestion = self.program("ON INGESTION")?;
            emitting = self.program("ON EMITTING")?;
            batch = if emitting.is_some() { self.program("ON EMITTING BATCH")? } else { None };
            if ingestion.is_none() && emitting.is_none() {
                return Err(self.unexpected("ON INGESTION or ON EMITTING"));
            }
        }
        while self.takes(if encoded.is_empty() { "ENCODE" } else { "," }) {
            encoded.push(self.name()?);
            self.expect("AS RFC3339")?;
        }
        Ok(CodecStatement { name, location, format, schema, ingestion, emitting, batch, encoded })
    }

    fn program(&mut self, direction: &str) -> Parsed<Option<Text>> {
        if !self.takes(direction) {
            return Ok(None);
        }
        let Some(Token::String(program)) = self.peek() else { return Err(self.unexpected("the program, in quotes")) };
        let text = Text { program: program.into(), location: self.location() };
        self.position += 1;
        Ok(Some(text))
    }
}
