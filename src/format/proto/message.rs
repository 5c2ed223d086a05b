//! One type of message, between its bytes and its JSON.

use prost_reflect::prost::Message;
use prost_reflect::{DynamicMessage, MessageDescriptor, SerializeOptions, Value as Field};

use super::maps;
use crate::value::print::{self, Style};
use crate::value::{Builder, Error, Result, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct MessageType {
    pub descriptor: MessageDescriptor,
    may_hold_maps: bool,
}

impl MessageType {
    pub fn new(descriptor: MessageDescriptor) -> MessageType {
        MessageType { may_hold_maps: maps::may_be_in(&descriptor), descriptor }
    }

    /// Writes the JSON of a message, and returns whether it has fields that its type does not.
    pub fn decode(&self, bytes: &[u8], mapping: &SerializeOptions, builder: &mut Builder) -> Result<bool, String> {
        let message = DynamicMessage::decode(self.descriptor.clone(), bytes).map_err(|error| error.to_string())?;
        let mut json = Vec::with_capacity(4 * bytes.len());
        message
            .serialize_with_options(&mut serde_json::Serializer::new(&mut json), mapping)
            .map_err(|error| format!("the message has no JSON form: {error}"))?;
        match self.may_hold_maps {
            true => maps::sort_json(
                &Value::parse(&json).map_err(|fault| fault.flaw.to_string())?,
                &self.descriptor,
                builder,
            ),
            false => builder.json(json),
        }
        Ok(has_unknown_fields(&message))
    }

    /// Takes each field by its JSON name or its own. A key that the type lacks is an error.
    pub fn encode(&self, value: &Value) -> Result<Vec<u8>> {
        let mut json = Vec::new();
        print::write(value, Style::CANONICAL, &mut json)?;
        let message =
            DynamicMessage::deserialize(self.descriptor.clone(), &mut serde_json::Deserializer::from_slice(&json));
        let mut bytes = message.map_err(|error| self.misfit(&error))?.encode_to_vec();
        if self.may_hold_maps {
            maps::sort_bytes(&mut bytes, &self.descriptor);
        }
        Ok(bytes)
    }

    fn misfit(&self, error: &serde_json::Error) -> Error {
        // The line and column are those of a text that the user never sees.
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        Error::about(format!("the result does not fit {}: {{text}}", self.descriptor.full_name()), [&cause.into()])
    }
}

fn has_unknown_fields(message: &DynamicMessage) -> bool {
    fn holds_any(field: &Field) -> bool {
        match field {
            Field::Message(message) => has_unknown_fields(message),
            Field::List(elements) => elements.iter().any(holds_any),
            Field::Map(entries) => entries.values().any(holds_any),
            _ => false,
        }
    }
    message.unknown_fields().next().is_some() || message.fields().any(|(_, field)| holds_any(field))
}
