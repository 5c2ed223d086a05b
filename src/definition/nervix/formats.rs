//! jaq's own readers and writers of the formats, which Nervix uses.

use jaq_fmts::{read, write};
use jaq_json::Val;

use crate::definition::jaq::contained;
use crate::definition::jaq::convert::{Leeway, build};
use crate::format::Format;
use crate::value::{Builder, Value};

/// Reads one body as Nervix does.
pub fn transcode(format: &'static dyn Format, bytes: &[u8], builder: &mut Builder) -> Result<(), String> {
    read(format, bytes, Leeway::NonFinite, builder)
}

pub fn transcode_wire(format: &'static dyn Format, bytes: &[u8], builder: &mut Builder) -> Result<(), String> {
    read(format, bytes, Leeway::ByteStrings, builder)
}

fn read(format: &'static dyn Format, bytes: &[u8], leeway: Leeway, builder: &mut Builder) -> Result<(), String> {
    let text = || std::str::from_utf8(bytes).map_err(|_| "invalid UTF-8".to_owned());
    if !matches!(format.name(), "yaml" | "toml" | "xml" | "cbor") {
        return Err(format!("a program for Nervix cannot read {}", format.name()));
    }
    // Declarations and comments are objects too, but have no tag.
    let is_element = |node: &Result<Val, _>| match node {
        Ok(Val::Obj(members)) => members.contains_key(&Val::from("t".to_owned())),
        _ => true,
    };
    // The readers' own errors may quote the body, which Nervix never does.
    let refusal = || format!("jaq's {} reader, which Nervix uses, refuses the body", format.name().to_uppercase());
    let first_value = || match format.name() {
        "yaml" => read::yaml::parse_many(text()?).next().transpose().map_err(|_| refusal()),
        "toml" => read::toml::parse(text()?).map(Some).map_err(|_| refusal()),
        "xml" => read::xml::parse_many(text()?).find(is_element).transpose().map_err(|_| refusal()),
        _ => read::cbor::parse_many(bytes).next().transpose().map_err(|_| refusal()),
    };
    let body = contained(first_value).unwrap_or_else(|| Err(refusal()))?;
    body.map_or(Ok(()), |body| build(&body, leeway, 0, builder))
}

/// The text of one emitted payload.
pub fn payload(value: &Val, format: &'static dyn Format) -> Result<Value, String> {
    let name = format.name().to_uppercase();
    let pp = jaq_json::write::Pp { sep_space: true, ..Default::default() };
    let writer = write::Writer { format: jaq_fmts::Format::parse(format.name()).unwrap_or_default(), pp, join: false };
    let mut bytes = Vec::new();
    write::write(&mut bytes, &writer, value).map_err(|_| format!("{name} cannot hold the output"))?;
    String::from_utf8(bytes).map(Value::from).map_err(|_| "the output is not UTF-8".into())
}
