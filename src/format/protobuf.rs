//! Protobuf, by the proto3 JSON mapping: one message in an input, or each after its length.

use prost_reflect::prost::encoding::{decode_varint, encode_varint};

use super::binary::{CUT_SHORT, ItemFramer, Outline, Token};
use super::chunk::{Framer, WholeInput};
use super::interface::{Decoding, Format, Reading};
use super::item::{Malformed, Step, Warning};
use super::options::FormatOptions;
pub use super::proto::{MessageType, Schema};
use super::transcode::transcode;
use super::writer::Writer;
use crate::value::{Builder, Error, Result, Value};
pub use prost_reflect::{DescriptorPool, SerializeOptions};

const NO_SCHEMA: &str = "Protobuf needs its schema: give --proto FILE and --message NAME";
const UNKNOWN_FIELDS: &str = "fields that the schema does not have are left out; check --message and --delimited";

#[derive(Default)]
pub struct Protobuf;

impl Format for Protobuf {
    fn name(&self) -> &'static str {
        "protobuf"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &[]
    }

    fn is_binary(&self) -> bool {
        true
    }

    fn framer(&self, reading: &Reading) -> Box<dyn Framer> {
        if reading.options.is_delimited { Box::new(ItemFramer::<Protobuf>::default()) } else { Box::new(WholeInput) }
    }

    fn decode(&self, decoding: Decoding) -> usize {
        let options = decoding.reading.options;
        transcode(decoding, |bytes, builder, warnings| read(bytes, options, builder, warnings))
    }

    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()> {
        let bytes = writer.options.message_type.ok_or_else(|| Error::new(NO_SCHEMA))?.encode(value)?;
        if writer.options.is_delimited {
            encode_varint(bytes.len() as u64, writer.output);
        }
        writer.output.extend_from_slice(&bytes);
        Ok(())
    }

    fn holds_one_document(&self, options: &FormatOptions) -> bool {
        !options.is_delimited
    }

    fn advice_on_several(&self) -> &'static str {
        "write each after its length with --delimited"
    }
}

impl Outline for Protobuf {
    fn token(bytes: &[u8], position: &mut usize) -> Result<Token, &'static str> {
        const LONGEST_VARINT: usize = 10;
        let mut rest = bytes.get(*position..).unwrap_or_default();
        let cause = if rest.len() < LONGEST_VARINT { CUT_SHORT } else { "the length of the message is invalid" };
        let length = decode_varint(&mut rest).map_err(|_| cause)?;
        *position = bytes.len() - rest.len();
        Ok(Token::Scalar(usize::try_from(length).unwrap_or(usize::MAX)))
    }
}

fn read(bytes: &[u8], options: &FormatOptions, builder: &mut Builder, warnings: &mut Vec<Warning>) -> Step {
    let mut start = 0;
    let message = match options.is_delimited.then(|| Protobuf::token(bytes, &mut start)) {
        Some(Ok(Token::Scalar(length))) => bytes[start..].get(..length).ok_or(CUT_SHORT),
        Some(Err(cause)) => Err(cause),
        _ => Ok(bytes),
    };
    let message = match message {
        Ok(message) => message,
        Err(cause) => return Step::new(None, Err(Malformed::new(cause, 0))),
    };
    let length = Some(start + message.len());
    let Some(message_type) = options.message_type else {
        return Step::new(length, Err(Malformed::whole(NO_SCHEMA.into())));
    };
    let has_unknown_fields = message_type.decode(message, &SerializeOptions::new(), builder);
    if has_unknown_fields == Ok(true) && warnings.is_empty() {
        warnings.push(Warning::new(UNKNOWN_FIELDS, None, 0));
    }
    let hint = (!options.is_delimited).then_some("if each message follows its length, give --delimited");
    Step::new(length, has_unknown_fields.map(drop).map_err(|cause| Malformed { hint, ..Malformed::whole(cause) }))
}
