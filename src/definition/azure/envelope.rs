//! What Azure's stages read from a message's `systemProperties`, and from their own definitions.

use jiff::{SignedDuration, Timestamp};

use crate::definition::{Finding, Node};
use crate::stage::Place;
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

pub fn place(node: &Node) -> Result<Place, Finding> {
    super::place(&node.text()?).map_err(|cause| node.invalid(cause))
}

pub fn duration(node: &Node, what: &str) -> Result<SignedDuration, Finding> {
    let duration = node.text()?.parse::<SignedDuration>().ok().filter(SignedDuration::is_positive);
    duration.ok_or_else(|| node.invalid(format!("{what} must be a duration such as 500ms, 30s, 5m or 1h")))
}

/// One of `choices`, in any letter case.
pub fn choice<T: Copy>(node: &Node, what: &str, choices: &[(&str, T)]) -> Result<T, Finding> {
    let name = node.text()?;
    let found = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
    found.map(|(_, choice)| *choice).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|(name, _)| *name)).join(", ");
        node.invalid(format!("unknown {what} `{name}`")).with_help(format!("the {what}s are: {names}"))
    })
}
