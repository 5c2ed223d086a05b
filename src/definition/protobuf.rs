//! Protobuf as the systems show it to a program.

use crate::format::protobuf::{DescriptorPool, MessageType, SerializeOptions};
use crate::program::nearest;
use crate::value::{Builder, Error, Result, Value};

/// By its full name, package included.
pub fn message_type(pool: &DescriptorPool, name: &str) -> Result<MessageType, String> {
    pool.get_message_by_name(name).map(MessageType::new).ok_or_else(|| {
        let names = Vec::from_iter(pool.all_messages().map(|message| message.full_name().to_owned()));
        let in_package = names.iter().map(String::as_str).find(|full| full.ends_with(&format!(".{name}")));
        let meant = in_package.or_else(|| nearest(name, names.iter().map(String::as_str)));
        format!(
            "there is no message `{name}`{}",
            meant.map(|meant| format!(", but there is `{meant}`")).unwrap_or_default()
        )
    })
}

/// The JSON mapping, but with the names of the `.proto`, and with 64-bit integers as numbers.
pub fn decode(message_type: &MessageType, bytes: &[u8]) -> Result<Value> {
    let mapping = SerializeOptions::new().use_proto_field_name(true).stringify_64_bit_integers(false);
    let (mut builder, name) = (Builder::default(), message_type.descriptor.full_name());
    let invalid = |cause| Error::new(format!("the payload cannot be read as {name}: {cause}"));
    message_type.decode(bytes, &mapping, &mut builder).map_err(invalid)?;
    Value::parse(&builder.text()[..builder.position() - 1]).map_err(|fault| invalid(fault.flaw.to_string()))
}
