//! The `format` of an Azure input or output: from a payload's bytes to a value, and back.

use base64::{Engine, prelude::BASE64_STANDARD};

use super::csv::CsvColumns;
use super::settings;
use crate::definition::bytes::{self, Conversion};
use crate::definition::{Finding, Node, protobuf, sending};
use crate::format::protobuf::{DescriptorPool, MessageType};
use crate::format::{self, Encoding, Format, Writer, decode_all};
use crate::value::{Error, Result, Value};

pub enum PayloadFormat {
    Raw,
    Json,
    JsonStream,
    /// With what turns its byte strings into binary values and back.
    Binary(&'static dyn Format, fn(&[u8], Conversion) -> Vec<u8>),
    Csv(CsvColumns),
    Protobuf(MessageType),
}

type Read = fn(&Node) -> Result<PayloadFormat, Finding>;

const TYPES: [(&str, Read); 7] = [
    ("raw", |_| Ok(PayloadFormat::Raw)),
    ("json", |_| Ok(PayloadFormat::Json)),
    ("jsonStream", |_| Ok(PayloadFormat::JsonStream)),
    ("messagepack", |_| Ok(PayloadFormat::Binary(format::MSGPACK, bytes::convert_messagepack))),
    ("cbor", |_| Ok(PayloadFormat::Binary(format::CBOR, bytes::convert_cbor))),
    ("csv", |node| CsvColumns::read(node).map(PayloadFormat::Csv)),
    ("protobuf", |node| message_type(node).map(PayloadFormat::Protobuf)),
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

impl PayloadFormat {
    pub fn read(node: &Node) -> Result<PayloadFormat, Finding> {
        settings::choice(&node.require("type")?, "format", &TYPES)?(node)
    }

    pub fn decode(&self, encoded: Vec<u8>) -> Result<Value> {
        let (format, encoded) = match self {
            PayloadFormat::Raw => return Ok(bytes::mark(&encoded).into()),
            PayloadFormat::Csv(csv) => return csv.decode(encoded),
            PayloadFormat::Protobuf(message_type) => return protobuf::decode(message_type, &encoded),
            PayloadFormat::Json | PayloadFormat::JsonStream => (format::JSON, encoded),
            PayloadFormat::Binary(format, convert) => (*format, convert(&encoded, Conversion::ToMarkedText)),
        };
        let invalid = |cause| Error::new(format!("the payload cannot be read as {}: {cause}", format.name()));
        let (mut values, _) = decode_all(format, encoded).map_err(|(_, cause)| invalid(cause))?;
        match values.len() {
            _ if matches!(self, PayloadFormat::JsonStream) => Ok(values.into()),
            1 => Ok(values.remove(0)),
            count => Err(invalid(format!("it holds {count} values, where one is expected"))),
        }
    }

    /// `None` for JSON, which is written as the command line says.
    pub fn into_encoding(self) -> Option<Encoding> {
        (!matches!(self, PayloadFormat::Json))
            .then(|| sending::encoding(move |value, writer| self.encode(value, writer)))
    }

    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()> {
        match self {
            PayloadFormat::Raw => {
                let bytes = bytes::of(value).or_else(|| value.as_bytes().map(Vec::from));
                let complaint = || Error::about("the format raw sends binary or text, not {type}", [value]);
                writer.output.extend(bytes.ok_or_else(complaint)?);
            }
            PayloadFormat::Json | PayloadFormat::JsonStream => {
                for record in value.clone().into_elements().unwrap_or_else(|one| vec![one]) {
                    format::JSON.encode(&record, writer)?;
                }
            }
            PayloadFormat::Binary(format, convert) => {
                let start = writer.output.len();
                format.encode(value, writer)?;
                let encoded = writer.output.split_off(start);
                writer.output.extend(convert(&encoded, Conversion::ToByteStrings));
            }
            PayloadFormat::Csv(csv) => csv.encode(value, writer.output),
            PayloadFormat::Protobuf(message_type) => writer.output.extend(message_type.encode(value)?),
        }
        Ok(())
    }
}
