//! The message types of a Protobuf codec. The files of `--proto` stand for its resource.

use super::codec_statement::MessageNames;
use crate::definition::{Finding, Request, protobuf};
use crate::format::protobuf::{MessageType, Schema};
use crate::stage::Validator;
use crate::value::{Result, Value};

pub struct MessageTypes {
    pub message: MessageType,
    pub batch: Option<MessageType>,
}

impl MessageTypes {
    pub fn find(
        MessageNames { message, batch_message }: &MessageNames,
        request: &Request,
    ) -> Result<MessageTypes, Finding> {
        let Schema { pool, .. } = Schema::compile(&request.proto, &request.proto_path).map_err(Finding::invalid)?;
        let find = |name: &String| protobuf::message_type(&pool, name).map_err(Finding::invalid);
        Ok(MessageTypes { message: find(message)?, batch: batch_message.as_ref().map(find).transpose()? })
    }

    /// What makes a batch where the codec has no program for that.
    pub fn batch_program(&self) -> Result<Option<String>, Finding> {
        let Some(MessageType { descriptor: batch, .. }) = &self.batch else { return Ok(None) };
        match &Vec::from_iter(batch.fields())[..] {
            [only] if only.is_list() && only.kind().as_message() == Some(&self.message.descriptor) => {
                Ok(Some(format!("{{\"{}\": .}}", only.name())))
            }
            _ => Err(Finding::invalid(format!(
                "without ON EMITTING BATCH, {} must have just one field, which repeats {}",
                batch.full_name(),
                self.message.descriptor.full_name()
            ))),
        }
    }
}

/// Holds a result to its type in whatever format it is written, and before it joins a batch.
pub struct Fits(pub MessageType);

impl Validator for Fits {
    fn admit(&self, result: &mut Value, _: u64) -> Result<()> {
        self.0.encode(result).map(drop)
    }
}
