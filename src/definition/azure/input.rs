//! Azure's input stage: decodes a binary payload, and then finds the message's partition.

use std::rc::Rc;
use std::sync::Arc;

use super::envelope::{self, Partitioning};
use super::payload::PayloadFormat;
use super::settings;
use crate::definition::{Finding, Node, bytes};
use crate::program::{Code, Flow, Program, Runtime};
use crate::stage::Engine;
use crate::value::{Error, Kind, Result, Value, path};

const STRATEGIES: [(&str, Option<&str>); 3] =
    [("roundRobin", None), ("key", Some("partitionKey")), ("id", Some("partitionId"))];

pub fn partitioning(input: &Node) -> Result<Partitioning, Finding> {
    let kind = input.get("partitionStrategy").and_then(|strategy| strategy.get("type"));
    kind.map_or(Ok(None), |kind| settings::choice(&kind, "strategy type", &STRATEGIES)).map(Partitioning)
}

pub struct InputStage {
    pub payload: Option<Arc<PayloadFormat>>,
    /// The property to set, and the program that gives its value.
    pub strategy: Option<(&'static str, Program)>,
    pub partition_count: Option<f64>,
}

impl Engine for InputStage {
    fn code(&self, runtime: &Rc<Runtime>) -> Code {
        let (payload, count) = (self.payload.clone(), self.partition_count);
        let strategy = self.strategy.as_ref().map(|(property, program)| (*property, program.plan(runtime)));
        Code::One(Box::new(move |message| {
            let mut message = std::mem::take(message);
            if let Some(payload) = &payload
                && let Some(encoded) = message.get("payload").as_ref().and_then(bytes::of)
            {
                path::set(&mut message, &["payload".into()], payload.decode(encoded)?)?;
            }
            if let Some((property, code)) = &strategy {
                let partition = only_result(code, &message)?;
                assign(&mut message, property, partition, count)?;
            }
            Ok(message)
        }))
    }
}

fn only_result(code: &Code, message: &Value) -> Flow<Value> {
    let (mut only, breach) = (None, || Error::new("the partition expression must give exactly one value").into());
    code.run(&mut message.clone(), &mut |result| only.replace(result.take()).map_or(Ok(()), |_| Err(breach())))?;
    only.ok_or_else(breach)
}

fn assign(message: &mut Value, property: &str, partition: Value, count: Option<f64>) -> Result<()> {
    if property == "partitionId" {
        let is_id = |id: f64| id.fract() == 0.0 && id >= 0.0 && count.is_none_or(|count| id < count);
        if !partition.as_f64().is_some_and(is_id) {
            let bound = count.map_or(String::new(), |count| format!(" and below the partitionCount of {count}"));
            return Err(Error::about(
                format!("a partition's id must be a whole number from 0{bound}, not {{}}"),
                [&partition],
            ));
        }
        // A key from wherever the message was recorded would count before the id.
        if envelope::system(message, "partitionKey").is_some() {
            path::remove(message, vec![vec!["systemProperties".into(), "partitionKey".into()]])?;
        }
    }
    if message.kind() != Kind::Object {
        return Err(Error::about("a message must be an envelope with a .payload, not {type}", [message]));
    }
    path::set(message, &["systemProperties".into(), property.into()], partition)
}
