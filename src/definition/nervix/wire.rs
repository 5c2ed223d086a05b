//! A codec with a wire schema, which needs no program: a payload is one record.

use std::rc::Rc;

use super::convert::BYTE_STRING;
use super::schema::{Schema, Type, expect_object};
use crate::program::{Code, Runtime};
use crate::stage::Engine;
use crate::value::{Error, Value};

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
