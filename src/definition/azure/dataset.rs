//! Azure's reference datasets: how their records are keyed, and which of them are kept.

use foldhash::HashMap;

use super::settings;
use crate::definition::{Finding, Node};
use crate::stage::Place;
use crate::value::Value;

/// Without a definition, the key `K` is `.K` and the time is `.timestamp`.
pub struct Dataset<'a> {
    pub definition: Option<Node<'a>>,
}

/// Keys are compared as text, so that 7 matches "7". Null and containers match nothing.
pub fn key_in(record: &Value, place: &Place) -> Option<String> {
    let value = place.find(record).filter(|value| !value.is_null() && !value.is_container())?;
    Some(value.as_str().map_or_else(|| value.to_string(), String::from))
}

impl Dataset<'_> {
    fn keys(&self) -> Vec<Node<'_>> {
        self.definition
            .iter()
            .filter_map(|definition| definition.get("keys"))
            .flat_map(|keys| keys.children())
            .collect()
    }

    /// Where a record has the key that `name` names.
    pub fn key(&self, name: &Node) -> Result<Place, Finding> {
        let (text, keys) = (name.text()?, self.keys());
        match keys.iter().find(|key| key.key() == text) {
            Some(key) => settings::place(&key.require("path")?),
            None if self.definition.is_none() => settings::place_of_key(&text, name),
            None => Err(name.invalid(format!("the dataset has no key `{text}`")).with_help(
                (!keys.is_empty())
                    .then(|| format!("it has: {}", Vec::from_iter(keys.iter().map(Node::key)).join(", "))),
            )),
        }
    }

    /// Where a record has its time, which `condition` needs.
    pub fn time(&self, condition: &Node) -> Result<Place, Finding> {
        match self.definition.as_ref().map(|definition| definition.get("timestamp")) {
            Some(Some(path)) => settings::place(&path),
            Some(None) => Err(condition.invalid("the dataset has no `timestamp` to compare with")),
            None => settings::place_of_key("timestamp", condition),
        }
    }

    /// The records that Azure would hold. `arrivals` has one array for each file, of the values in it. A value that is
    /// an array counts as its elements, and of records with the same primary key only the latest is kept.
    pub fn store<'a>(&self, arrivals: impl Iterator<Item = &'a Value>) -> Result<Vec<Value>, Finding> {
        let is_primary = |key: &&Node| key.get("primaryKey").is_some_and(|flag| flag.value.is_truthy());
        let keys = self.keys();
        let primary = keys.iter().filter(is_primary).map(|key| settings::place(&key.require("path")?));
        let primary = primary.collect::<Result<Vec<_>, _>>()?;
        let elements = |value: Value| value.into_elements().unwrap_or_else(|one| vec![one]);
        let (mut records, mut positions) = (Vec::new(), HashMap::default());
        for record in arrivals.cloned().flat_map(elements).flat_map(elements) {
            let key = Option::<Vec<_>>::from_iter(primary.iter().map(|place| key_in(&record, place)));
            match key.filter(|key| !key.is_empty()).map(|key| *positions.entry(key).or_insert(records.len())) {
                Some(position) if position < records.len() => records[position] = record,
                _ => records.push(record),
            }
        }
        Ok(records)
    }
}
