//! A codec with a wire schema, which needs no program: a payload is one record.

use std::rc::Rc;

use base64::{Engine as _, prelude::BASE64_STANDARD};
use ciborium_ll::{Encoder, Header};

use super::schema::{Schema, Type, expect_object};
use crate::definition::jaq::convert::BYTE_STRING;
use crate::format::{CBOR, Writer};
use crate::program::{Code, Runtime};
use crate::stage::Engine;
use crate::value::{self, Error, Kind, Value};

#[derive(Clone)]
pub struct WireCodec {
    pub name: String,
    pub schema: Schema,
    /// The schema that a payload is held to, when ingesting.
    pub wire: Option<Schema>,
}

impl WireCodec {
    fn record(&self, mut payload: Value) -> Result<Value, String> {
        expect_object(&payload)?;
        let Some(wire) = &self.wire else { return self.schema.fit(&payload) };
        let mut keys =
            payload.members().into_iter().flatten().map(|(key, _)| key.as_str().unwrap_or_default().into_owned());
        if let Some(key) = keys.find(|key| wire.is_strict && wire.field(key).is_none()) {
            return Err(format!("has unexpected field '{key}'"));
        }
        for field in wire.fields.iter().filter(|field| field.kind == Type::Bytes) {
            if let Some(value) = payload.object_mut().and_then(|object| object.get_mut(field.name.as_bytes())) {
                *value = value.get(BYTE_STRING).unwrap_or(value.clone());
            }
        }
        self.schema.fit(&payload)
    }
}

impl Engine for WireCodec {
    fn code(&self, _: &Rc<Runtime>) -> Code {
        let codec = self.clone();
        let refuse = move |name: &str, cause: String| Error::new(format!("codec '{name}': {cause}")).into();
        Code::One(Box::new(move |payload| {
            codec.record(std::mem::take(payload)).map_err(|cause| refuse(&codec.name, cause))
        }))
    }
}

/// Writes a record, or a batch of them. Only `wire` knows which of its strings are bytes.
pub fn write_cbor(wire: &Schema, value: &Value, writer: &mut Writer) -> value::Result<()> {
    let header = if value.kind() == Kind::Array { Header::Array(value.count()) } else { Header::Map(value.count()) };
    Encoder::from(&mut *writer.output).push(header).map_err(Error::out_of_memory)?;
    for (key, member) in value.entries().into_iter().flatten() {
        let Some(name) = key.as_str() else {
            write_cbor(wire, &member, writer)?;
            continue;
        };
        CBOR.encode(&key, writer)?;
        let text = member.as_bytes().filter(|_| wire.field(&name).is_some_and(|field| field.kind == Type::Bytes));
        match text.and_then(|text| BASE64_STANDARD.decode(text).ok()) {
            Some(bytes) => Encoder::from(&mut *writer.output).bytes(&bytes, None).map_err(Error::out_of_memory)?,
            None => CBOR.encode(&member, writer)?,
        }
    }
    Ok(())
}
