//! `CREATE CODEC`, under its older head and its newer ones.

use super::tokens::{Cursor, Parsed};
use crate::definition::Location;

pub const WIRE_FORMATS: [&str; 3] = ["JSON", "CBOR", "AVRO"];
const JAQ_FORMATS: [&str; 5] = ["JSON", "YAML", "TOML", "XML", "CBOR"];

#[derive(Clone)]
pub struct CodecStatement {
    pub name: String,
    pub location: Location,
    pub payload: Payload,
    pub schema: String,
    pub ingestion: Option<CodecProgram>,
    pub emitting: Option<CodecProgram>,
    pub batch: Option<CodecProgram>,
    /// The fields that `ENCODE` names, each with `RFC3339` or `BASE64`.
    pub encoded: Vec<(String, &'static str)>,
}

/// What the codec reads and writes.
#[derive(Clone)]
pub enum Payload {
    /// A format, through jaq programs.
    Jaq(&'static str),
    /// A format and the name of a wire schema.
    Wire(&'static str, String),
    Protobuf(MessageNames),
    Syslog,
}

#[derive(Clone)]
pub struct MessageNames {
    pub message: String,
    pub batch_message: Option<String>,
}

#[derive(Clone)]
pub struct CodecProgram {
    pub text: String,
    pub location: Location,
}

/// What follows `CREATE`, if that is a codec.
pub fn parse(cursor: &mut Cursor) -> Parsed<Option<CodecStatement>> {
    let location = cursor.location();
    let mut takes_format = |kind: &str, formats: &[&'static str]| {
        formats.iter().copied().find(|format| cursor.takes(&format!("{kind} {format} CODEC")))
    };
    let (name, payload) = if let Some(format) = takes_format("JAQ", &JAQ_FORMATS) {
        (cursor.name()?, Payload::Jaq(format))
    } else if let Some(format) = takes_format("WIRE", &WIRE_FORMATS) {
        (cursor.name()?, Payload::Wire(format, cursor.expect("FROM WIRE SCHEMA").and_then(|()| cursor.name())?))
    } else if cursor.takes("PROTOBUF CODEC") {
        (cursor.name()?, protobuf(cursor)?)
    } else if cursor.takes("SYSLOG CODEC") {
        (cursor.name()?, Payload::Syslog)
    } else if cursor.takes("CODEC") {
        (cursor.name()?, older_head(cursor)?)
    } else if cursor.takes("JAQ") {
        return Err(cursor.unexpected("a format and `CODEC`"));
    } else {
        return Ok(None);
    };
    cursor.expect("TO SCHEMA")?;
    let schema = cursor.name()?;
    let (mut ingestion, mut emitting, mut batch, mut encoded) = (None, None, None, Vec::new());
    if matches!(payload, Payload::Jaq(_) | Payload::Protobuf(_)) {
        cursor.expect("WITH JAQ TRANSFORMATIONS")?;
        ingestion = program(cursor, "ON INGESTION")?;
        emitting = program(cursor, "ON EMITTING")?;
        batch = if emitting.is_some() { program(cursor, "ON EMITTING BATCH")? } else { None };
        if ingestion.is_none() && emitting.is_none() {
            return Err(cursor.unexpected("ON INGESTION or ON EMITTING"));
        }
    }
    while !matches!(payload, Payload::Syslog) && cursor.takes(if encoded.is_empty() { "ENCODE" } else { "," }) {
        let field = cursor.name()?;
        cursor.expect("AS")?;
        encoded.push((field, cursor.one_of(&["RFC3339", "BASE64"])?));
    }
    Ok(Some(CodecStatement { name, location, payload, schema, ingestion, emitting, batch, encoded }))
}

fn older_head(cursor: &mut Cursor) -> Parsed<Payload> {
    cursor.expect("FROM")?;
    if cursor.takes("WIRE") {
        let format = cursor.one_of(&WIRE_FORMATS)?;
        cursor.expect("SCHEMA")?;
        Ok(Payload::Wire(format, cursor.name()?))
    } else if cursor.takes("PROTOBUF") {
        protobuf(cursor)
    } else if cursor.takes("SYSLOG") {
        Ok(Payload::Syslog)
    } else {
        cursor.one_of(&JAQ_FORMATS).map(Payload::Jaq).map_err(|_| cursor.unexpected("a format"))
    }
}

fn protobuf(cursor: &mut Cursor) -> Parsed<Payload> {
    cursor.expect("USING RESOURCE")?;
    cursor.name()?;
    cursor.expect("VERSION")?;
    if !cursor.takes("LATEST") {
        cursor.count("a version or LATEST")?;
    }
    cursor.expect("CONFIG {")?;
    while !cursor.takes("}") {
        let unknown = cursor.invalid("the CONFIG of a PROTOBUF codec takes only file, files, include and includes");
        if !["file", "files", "include", "includes"].contains(&cursor.string("a key in quotes")?) {
            return Err(unknown);
        }
        cursor.expect("=")?;
        cursor.string("a value in quotes")?;
        if !cursor.takes(",") && !cursor.sees("}") {
            return Err(cursor.unexpected("`,` or `}`"));
        }
    }
    cursor.expect("MESSAGE")?;
    let name = |cursor: &mut Cursor| cursor.string("the name of a message, in quotes").map(String::from);
    let message = name(cursor)?;
    let batch_message = cursor.takes("BATCH MESSAGE").then(|| name(cursor)).transpose()?;
    Ok(Payload::Protobuf(MessageNames { message, batch_message }))
}

fn program(cursor: &mut Cursor, direction: &str) -> Parsed<Option<CodecProgram>> {
    if !cursor.takes(direction) {
        return Ok(None);
    }
    let location = cursor.location();
    Ok(Some(CodecProgram { text: cursor.string("the program, in quotes")?.into(), location }))
}
