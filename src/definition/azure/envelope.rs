//! What Azure's stages read from a message's `systemProperties`.

use jiff::Timestamp;

use crate::value::{Error, Packed, Result, Value};

pub fn moment(value: &Value) -> Option<Timestamp> {
    value.as_str()?.parse().ok()
}

pub fn system(message: &Value, key: &str) -> Option<Value> {
    message.get("systemProperties")?.get(key)
}

pub fn timestamp(message: &Value) -> Option<Timestamp> {
    moment(&system(message, "timestamp")?)
}

pub fn no_timestamp(needed_by: &str) -> Error {
    Error::new(format!("{needed_by} needs an RFC 3339 time in .systemProperties.timestamp"))
}

/// The key if there is one, and otherwise the id.
pub fn partition(message: &Value) -> String {
    let key = system(message, "partitionKey").map(|key| format!("key {key}"));
    key.unwrap_or_else(|| system(message, "partitionId").unwrap_or_default().to_string())
}

/// The property in which the input stage puts each message's partition, if the pipeline has a strategy for that.
#[derive(Clone, Copy, Default)]
pub struct Partitioning(pub Option<&'static str>);

impl Partitioning {
    /// Azure would still know the partition of a message that has lost it. Guessing would mix the partitions up.
    pub fn of(self, message: &Value) -> Result<String> {
        match self.0.filter(|property| system(message, property).is_none()) {
            Some(lost) => {
                Err(Error::new(format!("an earlier stage has dropped .systemProperties.{lost}, which is needed here")))
            }
            None => Ok(partition(message)),
        }
    }
}

/// A copy to hold on to, which keeps no chunk of the input alive.
pub fn detached(value: Value) -> Value {
    Packed::of(&value).unpack()
}
