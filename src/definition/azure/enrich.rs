//! Azure's `enrich` stage: looks up records of a dataset, and writes them into the message.

use foldhash::HashMap;
use jiff::Timestamp;

use super::dataset::{Dataset, key_in};
use super::{envelope, settings};
use crate::definition::{Finding, Findings, Node};
use crate::stage::Place;
use crate::value::{Error, Kind, Packed, Result, Value};

const MAX_CONDITIONS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Nearest {
    Past,
    Future,
}

const CONDITIONS: [(&str, Option<Nearest>); 3] =
    [("keyMatch", None), ("pastNearest", Some(Nearest::Past)), ("futureNearest", Some(Nearest::Future))];

/// What a condition compares.
struct Sides {
    message: Place,
    record: Place,
}

struct Record {
    time: Option<Timestamp>,
    value: Packed,
}

pub struct Enrich {
    keys: Vec<Sides>,
    nearest: Option<(Nearest, Sides)>,
    /// By the values of `keys`, and then in order of time if that matters.
    records: HashMap<Vec<String>, Vec<Record>>,
    output: Place,
    is_always_array: bool,
    limit: usize,
}

impl Enrich {
    pub fn read(node: &Node, dataset: &Dataset) -> Result<Enrich, Finding> {
        let conditions = node.get("conditions").map_or(Ok(Vec::new()), |conditions| conditions.list())?;
        if let Some(surplus) = conditions.get(MAX_CONDITIONS) {
            return Err(surplus.invalid(format!("Azure allows at most {MAX_CONDITIONS} conditions")));
        }
        let (mut keys, mut nearest) = (Vec::new(), None);
        for condition in &conditions {
            let message = settings::place(&condition.require("inputPath")?)?;
            match settings::choice(&condition.require("type")?, "condition", &CONDITIONS)? {
                None => keys.push(Sides { message, record: dataset.key(&condition.require("key")?)? }),
                Some(_) if nearest.is_some() => {
                    return Err(condition.invalid("Azure allows only one condition on time"));
                }
                Some(way) => nearest = Some((way, Sides { message, record: dataset.time(condition)? })),
            }
        }
        let setting =
            |key, kind| node.get(key).map(|member| member.expect(kind).map(|member| member.value.clone())).transpose();
        let limit = setting("limit", Kind::Number)?.map(|limit| limit.as_count()).filter(|&limit| limit > 0);
        Ok(Enrich {
            keys,
            nearest,
            records: HashMap::default(),
            output: settings::place(&node.require("outputPath")?)?,
            is_always_array: setting("alwaysArray", Kind::Bool)?.is_some_and(|flag| flag.is_truthy()),
            limit: limit.unwrap_or(usize::MAX),
        })
    }

    pub fn index(&mut self, records: &[Value], at: &Node, notes: &mut Findings) {
        let mut unusable = Vec::new();
        for record in records {
            let key = self.keys.iter().map(|sides| key_in(record, &sides.record).ok_or(&sides.record)).collect();
            let time = self.nearest.as_ref().map(|(_, Sides { record: place, .. })| {
                place.find(record).as_ref().and_then(envelope::moment).ok_or(place)
            });
            match (key, time.transpose()) {
                (Ok(key), Ok(time)) => {
                    self.records.entry(key).or_default().push(Record { time, value: Packed::of(record) })
                }
                (Err(place), _) | (_, Err(place)) => unusable.push(place),
            }
        }
        self.records.values_mut().for_each(|records| records.sort_by_key(|record| record.time));
        notes.extend(unusable.first().map(|place| {
            let share = format!("{} of the dataset's {} records", unusable.len(), records.len());
            Finding::note(format!("{share} can never match: the first has no usable {place}")).at(at.location())
        }));
    }

    fn matches(&self, message: &Value) -> Result<&[Record]> {
        let key = Option::<Vec<_>>::from_iter(self.keys.iter().map(|sides| key_in(message, &sides.message)));
        let records = key.and_then(|key| self.records.get(&key)).map_or(&[][..], Vec::as_slice);
        let Some((way, Sides { message: place, .. })) = &self.nearest else { return Ok(records) };
        let Some(written) = place.find(message).filter(|written| !written.is_null()) else { return Ok(&[]) };
        let complaint = || Error::new(format!("{place} does not hold an RFC 3339 time")).with_input(&written);
        let time = Some(envelope::moment(&written).ok_or_else(complaint)?);
        let position = match way {
            Nearest::Past => records.partition_point(|record| record.time <= time).checked_sub(1),
            Nearest::Future => Some(records.partition_point(|record| record.time < time)),
        };
        Ok(position.and_then(|position| records.get(position..=position)).unwrap_or_default())
    }

    pub fn apply(&self, mut message: Value) -> Result<Value> {
        let matches = self.matches(&message)?.iter().take(self.limit);
        let mut found = Vec::from_iter(matches.map(|record| record.value.unpack()));
        let is_bare = found.is_empty() || (found.len() == 1 && !self.is_always_array);
        self.output.write(&mut message, if is_bare { found.pop().unwrap_or_default() } else { found.into() })?;
        Ok(message)
    }
}
