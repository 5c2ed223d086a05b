//! The statements of a `.nspl` file, as written. Those about schemas and codecs are read, and the rest are named.

use super::codec_statement::{self, CodecStatement, WIRE_FORMATS};
use super::schema::{Field, Schema, Type};
use super::tokens::{Cursor, Parsed, Token};
use crate::definition::{Finding, Location};
use crate::program::nearest;

const MAX_TYPE_DEPTH: usize = 64;
const FIRST_WORDS: [&str; 18] = [
    "CREATE", "ALTER", "DROP", "SHOW", "DESCRIBE", "BEGIN", "COMMIT", "REVERT", "USE", "LIST", "UPLOAD", "DELETE",
    "START", "STOP", "LOOKUP", "CORDON", "UNCORDON", "DRAIN",
];

/// The kinds of thing that a statement can create. Two of different kinds may have the same name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Namespace {
    Schema,
    /// A wire schema of this format.
    Wire(&'static str),
    Codec,
}

/// `keeps_first` stands for `IF NOT EXISTS`.
pub enum Statement {
    CreateSchema { kind: Namespace, schema: Schema, keeps_first: bool },
    CreateCodec { codec: Box<CodecStatement>, keeps_first: bool },
    Alter(Namespace, String, Vec<Change>),
    Drop(Namespace, String),
    Show,
    Use(String),
    Begin,
    Commit,
    Revert,
}

pub enum Change {
    Add(Field),
    Drop(String),
    Rename(String, String),
    SetType(String, Type),
    SetOptional(String, bool),
    SetSensitive(String, bool),
    SetStrict(bool),
}

#[derive(Default)]
pub struct Statements {
    pub read: Vec<(Statement, Location)>,
    pub faults: Vec<Finding>,
    /// A note for each statement that was passed over.
    pub unchecked: Vec<Finding>,
    /// Where a `;` is missing but the meaning is plain.
    pub unended: Vec<Finding>,
}

pub fn parse(text: &str, file: &str) -> Statements {
    let (mut cursor, mut statements) = (Cursor::new(text, file), Statements::default());
    while cursor.peek().is_some() {
        let (location, head) = (cursor.location(), head(&cursor));
        let unchecked = Finding::note(format!("{head} is not checked")).at(location.clone());
        let ending = match statement(&mut cursor) {
            Ok(None) => {
                statements.unchecked.extend((!head.is_empty()).then_some(unchecked));
                pass_over(&mut cursor)
            }
            Ok(Some(statement)) => {
                let is_avro = matches!(statement, Statement::CreateSchema { kind: Namespace::Wire("AVRO"), .. });
                statements.unchecked.extend(is_avro.then_some(unchecked));
                statements.read.push((statement, location));
                end(&mut cursor, &mut statements)
            }
            Err(fault) => Err(fault),
        };
        if let Err(fault) = ending {
            statements.faults.push(fault);
            while cursor.peek().is_some() && !cursor.takes(";") {
                cursor.advance();
            }
        }
    }
    statements
}

/// The first words of a statement, as far as a name: its keywords are taken to be in capitals.
fn head(cursor: &Cursor) -> String {
    let words = Vec::from_iter(cursor.words().take(8));
    let keywords = words.iter().take_while(|word| !word.contains(char::is_lowercase)).count();
    words[..words.len().min(if keywords == 0 { 3 } else { keywords + 1 })].join(" ")
}

fn end(cursor: &mut Cursor, statements: &mut Statements) -> Parsed {
    if FIRST_WORDS.iter().any(|word| cursor.sees(word)) {
        statements.unended.push(cursor.invalid("Nervix needs a `;` before this statement"));
    } else if !cursor.takes(";") && cursor.peek().is_some() {
        return Err(cursor.unexpected("`;`"));
    }
    Ok(())
}

/// Skips to the `;`. If a schema or a codec starts on the way, the `;` was forgotten, and skipping would lose it.
fn pass_over(cursor: &mut Cursor) -> Parsed {
    let mut is_first = true;
    while cursor.peek().is_some() && !cursor.takes(";") {
        let starts_another = (cursor.sees("CREATE") || cursor.sees("ALTER"))
            && cursor.words().take(6).any(|word| ["SCHEMA", "CODEC"].contains(&&*word.to_uppercase()));
        if cursor.peek() == Some(Token::Unclosed) || (starts_another && !is_first) {
            return Err(cursor.unexpected("`;`"));
        }
        is_first = false;
        cursor.advance();
    }
    Ok(())
}

/// `None` for a statement that is not read.
fn statement(cursor: &mut Cursor) -> Parsed<Option<Statement>> {
    if cursor.sees(";") {
        return Ok(None);
    }
    let word = cursor.one_of(&FIRST_WORDS).map_err(|_| {
        let meant = cursor.words().next().and_then(|word| nearest(word, FIRST_WORDS));
        cursor.unexpected("a statement").with_help(meant.map(|meant| format!("did you mean {meant}?")))
    })?;
    Ok(match word {
        "CREATE" => create(cursor)?,
        "ALTER" => match kind(cursor)? {
            Some(kind @ (Namespace::Schema | Namespace::Wire("JSON" | "CBOR"))) => {
                let (name, mut changes) = (cursor.name()?, Vec::new());
                while changes.is_empty() || cursor.takes(",") {
                    changes.push(change(cursor, kind)?);
                }
                Some(Statement::Alter(kind, name, changes))
            }
            _ => None,
        },
        "DROP" => kind(cursor)?.map(|kind| Ok(Statement::Drop(kind, cursor.name()?))).transpose()?,
        "SHOW" if cursor.takes("CREATE") && kind(cursor)?.is_some() => cursor.name().map(|_| Some(Statement::Show))?,
        "USE" => Some(Statement::Use(cursor.name()?)),
        "BEGIN" => Some(Statement::Begin),
        "COMMIT" => Some(Statement::Commit),
        "REVERT" => Some(Statement::Revert),
        _ => None,
    })
}

/// `None` for a kind that is not emulated.
fn kind(cursor: &mut Cursor) -> Parsed<Option<Namespace>> {
    if cursor.takes("WIRE") {
        let format = cursor.one_of(&WIRE_FORMATS)?;
        return cursor.expect("SCHEMA").map(|()| Some(Namespace::Wire(format)));
    } else if let Some(meant) =
        cursor.words().next().and_then(|word| nearest(&word.to_uppercase(), ["SCHEMA", "CODEC"]))
    {
        return Err(cursor.unexpected("a kind").with_help(format!("did you mean {meant}?")));
    }
    Ok([("SCHEMA", Namespace::Schema), ("CODEC", Namespace::Codec)]
        .into_iter()
        .find(|(word, _)| cursor.takes(word))
        .map(|(_, kind)| kind))
}

fn create(cursor: &mut Cursor) -> Parsed<Option<Statement>> {
    let keeps_first = cursor.takes("IF NOT EXISTS");
    if let Some(codec) = codec_statement::parse(cursor)? {
        return Ok(Some(Statement::CreateCodec { codec: Box::new(codec), keeps_first }));
    }
    let Some(kind) = kind(cursor)? else { return Ok(None) };
    let mut schema = Schema { name: cursor.name()?, fields: Vec::new(), is_strict: false };
    if kind == Namespace::Wire("AVRO") {
        while cursor.peek().is_some() && !cursor.sees(";") {
            cursor.advance();
        }
        return Ok(Some(Statement::CreateSchema { kind, schema, keeps_first }));
    } else if kind != Namespace::Schema {
        schema.is_strict = mode(cursor)?;
    }
    cursor.expect("(")?;
    while schema.fields.is_empty() || !cursor.takes(")") {
        let (repeated, field) = (cursor.invalid("this field is declared twice"), field(cursor, kind)?);
        if schema.field(&field.name).is_some() {
            return Err(repeated);
        }
        schema.fields.push(field);
        if !cursor.takes(",") && !cursor.sees(")") {
            return Err(cursor.unexpected(if kind == Namespace::Schema {
                "OPTIONAL, SENSITIVE, `,` or `)`"
            } else {
                "OPTIONAL, `,` or `)`"
            }));
        }
    }
    Ok(Some(Statement::CreateSchema { kind, schema, keeps_first }))
}

/// Whether it is strict.
fn mode(cursor: &mut Cursor) -> Parsed<bool> {
    cursor.expect("MODE")?;
    Ok(cursor.one_of(&["STRICT", "LOOSE"])? == "STRICT")
}

fn field(cursor: &mut Cursor, owner: Namespace) -> Parsed<Field> {
    let (name, kind) = (cursor.name()?, field_type(cursor, owner)?);
    let takes_sensitive = |cursor: &mut Cursor| owner == Namespace::Schema && cursor.takes("SENSITIVE");
    let (is_sensitive, is_optional) = (takes_sensitive(cursor), cursor.takes("OPTIONAL"));
    Ok(Field { name, kind, is_optional, is_sensitive: is_sensitive || takes_sensitive(cursor) })
}

fn field_type(cursor: &mut Cursor, owner: Namespace) -> Parsed<Type> {
    let Namespace::Wire(format) = owner else { return internal_type(cursor, 0) };
    let only_in_cbor = [("text", "string"), ("float", "number")].into_iter().filter(|_| format == "CBOR");
    let mut generic = ["string", "integer", "number", "boolean", "array", "object", "null"]
        .map(|name| (name, name))
        .into_iter()
        .chain(only_in_cbor);
    match generic.find(|(word, _)| cursor.takes(word)) {
        Some((_, name)) => Ok(Type::Wire(name)),
        None if cursor.sees("VEC") || cursor.sees("BOOL") => Err(cursor.unexpected("a wire type")),
        None => internal_type(cursor, 0),
    }
}

fn internal_type(cursor: &mut Cursor, depth: usize) -> Parsed<Type> {
    if let Some((_, kind)) = Type::SCALARS.iter().find(|(name, _)| cursor.takes(name)) {
        return Ok(kind.clone());
    }
    let is_array = cursor.takes("ARRAY");
    if depth == MAX_TYPE_DEPTH || !is_array && !cursor.takes("VEC") {
        return Err(cursor.unexpected("a type"));
    }
    cursor.expect("<")?;
    let element = internal_type(cursor, depth + 1)?;
    let mut lengths = Vec::new();
    while is_array && (lengths.is_empty() || (cursor.sees(",") && lengths.len() < MAX_TYPE_DEPTH)) {
        cursor.expect(",")?;
        lengths.push(Some(cursor.count("a length from 1 to 2147483647")?));
    }
    cursor.expect(">")?;
    lengths.resize(lengths.len().max(1), None);
    Ok(lengths.into_iter().rfold(element, |element, length| Type::List(Box::new(element), length)))
}

fn change(cursor: &mut Cursor, owner: Namespace) -> Parsed<Change> {
    if owner != Namespace::Schema && cursor.sees("MODE") {
        return mode(cursor).map(Change::SetStrict);
    }
    let action = cursor.one_of(&["ADD FIELD", "DROP FIELD", "RENAME FIELD", "ALTER FIELD"])?;
    if action == "ADD FIELD" {
        return field(cursor, owner).map(Change::Add);
    }
    let name = cursor.name()?;
    Ok(match action {
        "DROP FIELD" => Change::Drop(name),
        "RENAME FIELD" => Change::Rename(name, cursor.expect("TO").and_then(|()| cursor.name())?),
        _ if cursor.takes("SET TYPE") => Change::SetType(name, field_type(cursor, owner)?),
        _ => {
            let is_set = cursor.one_of(&["SET", "DROP"])? == "SET";
            match cursor.one_of(if owner == Namespace::Schema { &["OPTIONAL", "SENSITIVE"] } else { &["OPTIONAL"] })? {
                "OPTIONAL" => Change::SetOptional(name, is_set),
                _ => Change::SetSensitive(name, is_set),
            }
        }
    })
}
