//! Between our values and stock jaq's.

use base64::{Engine, prelude::BASE64_STANDARD};
use jaq_json::{Num, Val};

use crate::value::{Builder, Kind, MAX_DEPTH, Value};

/// A byte string in a wire payload is read as an object with this one key, which holds its base64.
pub const BYTE_STRING: &str = "byte string";

/// What may be built besides JSON. Each also allows those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Leeway {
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

/// Fails for what JSON cannot hold. A float keeps its point, since jaq tells `3.0` from `3`.
pub fn from_jaq(value: &Val) -> Result<Value, String> {
    let mut builder = Builder::default();
    build(value, Leeway::None, 0, &mut builder)?;
    Value::parse(&builder.text()[..builder.position() - 1]).map_err(|fault| fault.flaw.to_string())
}

pub fn build(value: &Val, leeway: Leeway, depth: usize, builder: &mut Builder) -> Result<(), String> {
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
