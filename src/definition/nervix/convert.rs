//! Between our values and stock jaq's, and jaq's own readers and writers of the formats.

use base64::{Engine, prelude::BASE64_STANDARD};
use jaq_fmts::{read, write};
use jaq_json::{Num, Val};

use crate::format::Format;
use crate::value::{Builder, Kind, MAX_DEPTH, Value};

/// A byte string in a wire payload is read as an object with this one key, which holds its base64.
pub const BYTE_STRING: &str = "byte string";

/// What may be built besides JSON.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Leeway {
    None,
    NonFinite,
    ByteStrings,
}

pub fn to_jaq(value: &Value) -> Val {
    let entries = || value.entries().into_iter().flatten();
    match (value.kind(), value) {
        (Kind::Null, _) => Val::Null,
        (Kind::Bool, _) => Val::Bool(value.is_truthy()),
        (_, Value::Float(float)) if !float.is_finite() => Val::Num(Num::Float(*float)),
        (Kind::Number, _) => jaq_json::read::parse_single_num(value.to_string().as_bytes()).map_or(Val::Null, Val::Num),
        (Kind::String, _) => Val::utf8_str(value.as_bytes().unwrap_or_default().into_owned()),
        (Kind::Array, _) => entries().map(|(_, element)| to_jaq(&element)).collect(),
        (Kind::Object, _) => Val::obj(entries().map(|(key, member)| (to_jaq(&key), to_jaq(&member))).collect()),
    }
}

/// Fails for what JSON cannot hold. A float keeps its point, since Nervix tells `3.0` from `3`.
pub fn from_jaq(value: &Val) -> Result<Value, String> {
    let mut builder = Builder::default();
    build(value, Leeway::None, 0, &mut builder)?;
    Value::parse(&builder.text()[..builder.position() - 1]).map_err(|fault| fault.flaw.to_string())
}

fn build(value: &Val, leeway: Leeway, depth: usize, builder: &mut Builder) -> Result<(), String> {
    fn text(value: &Val) -> Result<&str, &'static str> {
        match value {
            Val::TStr(bytes) => std::str::from_utf8(bytes).map_err(|_| "a string that is not UTF-8 is not JSON"),
            Val::BStr(_) => Err("a byte string is not JSON"),
            _ => Err("a key that is not a string is not JSON"),
        }
    }
    match value {
        Val::Null => builder.json("null"),
        Val::Bool(truth) => builder.json(truth.to_string()),
        Val::Num(Num::Float(float)) if float.is_finite() => builder.json(format!("{float:?}")),
        Val::Num(Num::Float(float)) if leeway >= Leeway::NonFinite => builder.float(*float),
        Val::Num(Num::Int(integer)) => builder.integer(*integer),
        Val::Num(number) => {
            let spelt = Value::parse_number(number.to_string().as_bytes())
                .filter(|number| number.as_f64().is_some_and(f64::is_finite));
            builder.json(spelt.ok_or("NaN and the infinities are not JSON")?.to_string());
        }
        Val::BStr(bytes) if leeway == Leeway::ByteStrings => {
            builder.json(Value::record([(BYTE_STRING, BASE64_STANDARD.encode(&**bytes).into())]).to_string());
        }
        Val::TStr(_) | Val::BStr(_) => builder.string(text(value)?),
        _ if depth == MAX_DEPTH => return Err(format!("nesting is deeper than the limit of {MAX_DEPTH}")),
        Val::Arr(elements) => {
            builder.open(b'[');
            elements.iter().try_for_each(|element| build(element, leeway, depth + 1, builder))?;
            builder.close(b']');
        }
        Val::Obj(members) => {
            builder.open(b'{');
            for (key, member) in members.iter() {
                builder.key(text(key)?);
                build(member, leeway, depth + 1, builder)?;
            }
            builder.close(b'}');
        }
    }
    Ok(())
}

/// Reads one body as Nervix does.
pub fn transcode(format: &'static dyn Format, bytes: &[u8], builder: &mut Builder) -> Result<(), String> {
    read(format, bytes, Leeway::NonFinite, builder)
}

pub fn transcode_wire(format: &'static dyn Format, bytes: &[u8], builder: &mut Builder) -> Result<(), String> {
    read(format, bytes, Leeway::ByteStrings, builder)
}

fn read(format: &'static dyn Format, bytes: &[u8], leeway: Leeway, builder: &mut Builder) -> Result<(), String> {
    let text = || std::str::from_utf8(bytes).map_err(|_| "invalid UTF-8".to_owned());
    let is_element = |node: &Result<Val, _>| !matches!(node, Ok(Val::Obj(members)) if !members.contains_key(&Val::from("t".to_owned())));
    let body = super::jaq::contained(|| {
        // Their errors may quote the body, which Nervix never does.
        Ok::<_, String>(match format.name() {
            "yaml" => read::yaml::parse_many(text()?).next().map(Result::ok),
            "toml" => Some(read::toml::parse(text()?).ok()),
            "xml" => read::xml::parse_many(text()?).find(is_element).map(Result::ok),
            _ => read::cbor::parse_many(bytes).next().map(Result::ok),
        })
    });
    match body.transpose()?.unwrap_or(Some(None)) {
        Some(Some(body)) => build(&body, leeway, 0, builder),
        Some(None) => {
            Err(format!("jaq's {} reader, which Nervix uses, refuses the body", format.name().to_uppercase()))
        }
        None => Ok(()),
    }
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
