//! Azure's `lkv` stage: each property remembers its last known value, per partition.

use foldhash::HashMap;
use jiff::{SignedDuration, Timestamp};

use super::envelope::{self, Partitioning};
use super::settings;
use crate::definition::{Finding, Findings, Node};
use crate::stage::{Barrier, Gatherer, Group, Place};
use crate::value::{Result, Value};

const KEYS: [&str; 4] = ["inputPath", "outputPath", "ttl", "timestampPath"];

pub struct LastKnown {
    properties: Vec<Property>,
    partitioning: Partitioning,
}

struct Property {
    input: Place,
    output: Place,
    expiry: Option<SignedDuration>,
    timestamp: Option<Place>,
}

impl LastKnown {
    pub fn read(node: &Node, partitioning: Partitioning, notes: &mut Findings) -> Result<LastKnown, Finding> {
        let mut properties = Vec::new();
        for node in node.require("properties")?.list()? {
            properties.push(Property {
                input: settings::place(&node.require("inputPath")?)?,
                output: settings::place(&node.require("outputPath")?)?,
                expiry: node.get("ttl").map(|ttl| settings::duration(&ttl, "`ttl`")).transpose()?,
                timestamp: node.get("timestampPath").map(|path| settings::place(&path)).transpose()?,
            });
            // Azure's own names for the last two keys are not known, so another name may be meant for one of them.
            notes.extend(node.children().iter().filter(|member| !KEYS.contains(&member.key().as_str())).map(
                |member| {
                    let note = Finding::note(format!("`{}` is ignored", member.key())).at(member.location());
                    note.with_help(format!("the keys here are: {}", KEYS.join(", ")))
                },
            ));
        }
        Ok(LastKnown { properties, partitioning })
    }
}

#[derive(Clone)]
struct Known {
    value: Value,
    time: Option<Timestamp>,
    time_as_written: Value,
}

impl Property {
    fn fill(&self, message: &mut Value, known: &Known, now: Option<Timestamp>) -> Result<()> {
        let age = now.zip(known.time).map(|(now, then)| now.duration_since(then));
        if age.zip(self.expiry).is_some_and(|(age, expiry)| age > expiry) {
            return Ok(());
        }
        self.output.write(message, known.value.clone())?;
        self.timestamp.iter().try_for_each(|place| place.write(message, known.time_as_written.clone()))
    }
}

struct Memory<'a> {
    stage: &'a LastKnown,
    /// By partition, and then by property.
    known: HashMap<String, Vec<Option<Known>>>,
    messages: u64,
}

/// Each message is a group of its own. Being a barrier makes the stage see them in order.
impl Barrier for LastKnown {
    fn start(&self) -> Box<dyn Gatherer + '_> {
        Box::new(Memory { stage: self, known: HashMap::default(), messages: 0 })
    }
}

impl Gatherer for Memory<'_> {
    fn add(&mut self, message: Value, closed: &mut Vec<Group>) -> Result<u64> {
        let (properties, time) = (&self.stage.properties, envelope::timestamp(&message));
        if time.is_none() && properties.iter().any(|property| property.expiry.is_some() || property.timestamp.is_some())
        {
            return Err(envelope::no_timestamp("`ttl` or `timestampPath`"));
        }
        let partition = self.stage.partitioning.of(&message)?;
        let known = self.known.entry(partition).or_insert_with(|| vec![None; properties.len()]);
        let mut filled = message.clone();
        for (property, known) in properties.iter().zip(known) {
            let own = property.input.find(&message);
            let wants_known = own.is_none() || property.input.segments() != property.output.segments();
            if let Some(known) = known.as_ref().filter(|_| wants_known) {
                property.fill(&mut filled, known, time)?;
            }
            let is_late = time.zip(known.as_ref().and_then(|known| known.time)).is_some_and(|(now, then)| now < then);
            if let Some(value) = own.filter(|_| !is_late) {
                let time_as_written = envelope::detached(envelope::system(&message, "timestamp").unwrap_or_default());
                *known = Some(Known { value: envelope::detached(value), time, time_as_written });
            }
        }
        self.messages += 1;
        closed.push((self.messages, filled));
        Ok(self.messages)
    }

    fn finish(&mut self, _: &mut Vec<Group>) {}
}
