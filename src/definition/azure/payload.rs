//! The `format` of an Azure input or output: from a payload's bytes to a value, and back.

use base64::{Engine, prelude::BASE64_STANDARD};

use super::csv::Csv;
use super::envelope;
use crate::definition::bytes::{self, Into};
use crate::definition::{Finding, Node, protobuf, sending};
use crate::format::protobuf::{DescriptorPool, MessageType};
use crate::format::{self, Encoding, Format, Writer, decode_all};
use crate::value::{Error, Result, Value};

pub enum Payload {
    Raw,
    Json,
    JsonStream,
    /// With what turns its byte strings into binary values and back.
    Packed(&'static dyn Format, fn(&[u8], Into) -> Vec<u8>),
    Csv(Csv),
    Protobuf(MessageType),
}

type Read = fn(&Node) -> Result<Payload, Finding>;

const TYPES: [(&str, Read); 7] = [
    ("raw", |_| Ok(Payload::Raw)),
    ("json", |_| Ok(Payload::Json)),
    ("jsonStream", |_| Ok(Payload::JsonStream)),
    ("messagepack", |_| Ok(Payload::Packed(format::MSGPACK, bytes::convert_messagepack))),
    ("cbor", |_| Ok(Payload::Packed(format::CBOR, bytes::convert_cbor))),
    ("csv", |node| Csv::read(node).map(Payload::Csv)),
    ("protobuf", |node| message_type(node).map(Payload::Protobuf)),
];

fn message_type(node: &Node) -> Result<MessageType, Finding> {
    let (descriptor, message) = (node.require("descriptor")?, node.require("message")?);
    let invalid =
        |cause: String| descriptor.invalid(format!("`descriptor` is no FileDescriptorSet in base64: {cause}"));
    let text = String::from_iter(descriptor.text()?.split_whitespace());
    let bytes = BASE64_STANDARD.decode(text).map_err(|error| invalid(error.to_string()))?;
    let pool = DescriptorPool::decode(&*bytes).map_err(|error| invalid(error.to_string()))?;
    let name = format!("{}.{}", node.text_of("package").unwrap_or_default(), message.text()?);
    protobuf::message_type(&pool, name.trim_start_matches('.')).map_err(|cause| message.invalid(cause))
}

impl Payload {
    pub fn read(node: &Node) -> Result<Payload, Finding> {
        envelope::choice(&node.require("type")?, "format", &TYPES)?(node)
    }

    pub fn decode(&self, encoded: Vec<u8>) -> Result<Value> {
        let (format, encoded) = match self {
            Payload::Raw => return Ok(bytes::mark(&encoded).into()),
            Payload::Csv(csv) => return csv.decode(encoded),
            Payload::Protobuf(message_type) => return protobuf::decode(message_type, &encoded),
            Payload::Json | Payload::JsonStream => (format::JSON, encoded),
            Payload::Packed(format, convert) => (*format, convert(&encoded, Into::MarkedText)),
        };
        let invalid = |cause| Error::new(format!("the payload cannot be read as {}: {cause}", format.name()));
        let (mut values, _) = decode_all(format, encoded).map_err(|(_, cause)| invalid(cause))?;
        match values.len() {
            _ if matches!(self, Payload::JsonStream) => Ok(values.into()),
            1 => Ok(values.remove(0)),
            count => Err(invalid(format!("it holds {count} values, where one is expected"))),
        }
    }

    /// `None` for JSON, which is written as the command line says.
    pub fn into_encoding(self) -> Option<Encoding> {
        (!matches!(self, Payload::Json)).then(|| sending::encoding(move |value, writer| self.encode(value, writer)))
    }

    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()> {
        match self {
            Payload::Raw => {
                let bytes = bytes::of(value).or_else(|| value.as_bytes().map(Vec::from));
                let complaint = || Error::about("the format raw sends binary or text, not {type}", [value]);
                writer.output.extend(bytes.ok_or_else(complaint)?);
            }
            Payload::Json | Payload::JsonStream => {
                for record in value.clone().into_elements().unwrap_or_else(|one| vec![one]) {
                    format::JSON.encode(&record, writer)?;
                }
            }
            Payload::Packed(format, convert) => {
                let start = writer.output.len();
                format.encode(value, writer)?;
                let encoded = writer.output.split_off(start);
                writer.output.extend(convert(&encoded, Into::ByteStrings));
            }
            Payload::Csv(csv) => csv.encode(value, writer.output),
            Payload::Protobuf(message_type) => writer.output.extend(message_type.encode(value)?),
        }
        Ok(())
    }
}
