//! What an edit means for the aliases and merges of a document. This is settled before any text is written.

use std::ops::Range;

use foldhash::HashMap;

use super::tree::{Entry, Form, Node};
use crate::edit::Anchors;
use crate::edit::compare::{Change, Member, are_comparable, changes, member_changes, members};
use crate::edit::sameness::is_same;
use crate::value::{Error, Kind, Object, Result, Value, path};

/// The value of a node before the edit and after it.
#[derive(Clone)]
pub struct Versions {
    pub old: Value,
    pub new: Value,
}

/// What is known of the nodes that outlive the edit.
#[derive(Default)]
pub struct References {
    /// By the number that the parser gives each anchor.
    pub anchored: HashMap<usize, Versions>,
    /// The values of merge keys, by where their entries start.
    pub merges: HashMap<usize, Versions>,
}

/// Finds what becomes of each anchor and merge, and gives the result as the file will have it, which differs from
/// `new` under [`Anchors::Follow`].
pub fn settle(source: &str, root: &Node, old: &Value, new: &Value, policy: Anchors) -> Result<(References, Value)> {
    let mut walk = Walk { source, policy, references: References::default(), path: Vec::new() };
    let followed = walk.node(root, old, new.clone())?;
    Ok((walk.references, followed))
}

/// The positions of the entries of a mapping that are not merges, and their keys and values.
pub fn own_members(entries: &[Entry], old: &Value) -> (Vec<usize>, Vec<Member>) {
    if !entries.iter().any(Entry::is_merge) {
        return ((0..entries.len()).collect(), members(old));
    }
    let own = entries.iter().enumerate().filter(|(_, entry)| !entry.is_merge());
    own.map(|(position, entry)| (position, (entry.name(), old.index(&entry.name()).unwrap_or_default()))).unzip()
}

/// Adds the members that the value of a merge key brings. The earliest source wins.
pub fn supply(merged: &Value, supplied: &mut Object) {
    let sources = merged.elements().map_or_else(|| vec![merged.clone()], Vec::from_iter);
    for (key, value) in sources.iter().flat_map(members) {
        if supplied.get(&key.as_bytes().unwrap_or_default()).is_none() {
            supplied.push_new(key, value);
        }
    }
}

struct Walk<'a> {
    source: &'a str,
    policy: Anchors,
    references: References,
    path: Vec<Value>,
}

impl Walk<'_> {
    fn node(&mut self, node: &Node, old: &Value, mut new: Value) -> Result<Value> {
        if let Form::Alias(anchor) = node.form {
            if let Some(anchored) = self.references.anchored.get(&anchor)
                && !is_same(&anchored.old, &anchored.new)
                && is_same(old, &new)
                && self.follows(node.start..node.end)?
            {
                return Ok(anchored.new.clone());
            }
        } else if node.has_references && are_comparable(old, &new) {
            new = self.collection(node.entries(), old, new)?;
        }
        if let Some((anchor, _)) = node.anchor() {
            self.references.anchored.insert(anchor, Versions { old: old.clone(), new: new.clone() });
        }
        Ok(new)
    }

    /// Whether a place that the program left alone is to change along with the anchored value behind it.
    fn follows(&self, reference: Range<usize>) -> Result<bool> {
        if self.policy != Anchors::Refuse {
            return Ok(self.policy == Anchors::Follow);
        }
        Err(Error::new(format!(
            "the edit changes an anchored value, which {} also has through `{}`: \
             add --anchors follow to change it there too, or --anchors detach to keep the old value there",
            path::display(&self.path),
            self.source[reference].lines().next().unwrap_or_default()
        )))
    }

    fn collection(&mut self, entries: &[Entry], old: &Value, mut new: Value) -> Result<Value> {
        let (written, changes) = match old.kind() {
            Kind::Object => {
                let (written, own) = own_members(entries, old);
                (written, member_changes(&own, members(&new)))
            }
            _ => ((0..entries.len()).collect(), changes(old, &new)),
        };
        let surviving = changes.iter().filter(|change| !change.is_removal()).enumerate();
        let surviving: HashMap<usize, (usize, &Change)> =
            surviving.filter_map(|(index, change)| Some((*written.get(change.origin()?)?, (index, change)))).collect();
        for (position, entry) in entries.iter().enumerate() {
            if entry.is_merge() {
                self.merge(entry)?;
            } else if let Some(&(index, change)) = surviving.get(&position).filter(|_| entry.has_references()) {
                if let Some(key) = entry.key.as_ref().filter(|key| key.anchor().is_some() && !change.is_renamed) {
                    self.node(key, &entry.name(), entry.name())?;
                }
                let key = if entry.key.is_some() { change.key.clone() } else { index.into() };
                self.path.push(key.clone());
                let followed = self.node(&entry.value, &change.old, change.new.clone())?;
                self.path.pop();
                if self.policy == Anchors::Follow && !is_same(&followed, &change.new) {
                    path::set(&mut new, &[key], followed)?;
                }
            }
        }
        self.merged_keys(entries, new)
    }

    fn merge(&mut self, entry: &Entry) -> Result<()> {
        if let Some(versions) = self.source_of_merge(&entry.value)? {
            self.references.merges.insert(entry.start, versions);
        }
        Ok(())
    }

    /// `None` if an anchor that it needs is gone, or no longer a mapping.
    fn source_of_merge(&mut self, node: &Node) -> Result<Option<Versions>> {
        if let Form::Alias(anchor) = node.form {
            let is_whole = |versions: &&Versions| are_comparable(&versions.old, &versions.new);
            return Ok(self.references.anchored.get(&anchor).filter(is_whole).cloned());
        }
        if node.entries().first().is_some_and(|entry| entry.key.is_none()) {
            let sources = node.entries().iter().map(|entry| self.source_of_merge(&entry.value));
            let sources = sources.collect::<Result<Option<Vec<_>>>>()?;
            return Ok(sources.map(|sources| {
                let (old, new): (Vec<_>, Vec<_>) = sources.into_iter().map(|source| (source.old, source.new)).unzip();
                Versions { old: old.into(), new: new.into() }
            }));
        }
        let Some(old) = self.value_of(node) else { return Ok(None) };
        Ok(Some(Versions { new: self.node(node, &old, old.clone())?, old }))
    }

    /// The old value of a node under a merge key. The message has only those parts of it that were not overridden.
    fn value_of(&self, node: &Node) -> Option<Value> {
        let entries = node.entries();
        let value = match &node.form {
            Form::Empty => Value::Null,
            Form::Scalar { value, .. } => value.clone(),
            Form::Alias(anchor) => self.references.anchored.get(anchor)?.old.clone(),
            Form::Flow(inside, _) if self.source[..*inside].ends_with('[') && entries.is_empty() => Vec::new().into(),
            _ if entries.first().is_some_and(|entry| entry.key.is_none()) => {
                entries.iter().map(|entry| self.value_of(&entry.value)).collect::<Option<_>>()?
            }
            _ => {
                let mut object = Object::default();
                for entry in entries {
                    match self.value_of(&entry.value)? {
                        merged if entry.is_merge() => supply(&merged, &mut object),
                        value => object.insert(entry.name(), value),
                    }
                }
                object.into()
            }
        };
        Some(node.tag().map_or(value.clone(), |tag| value.with_tag(&self.source[tag])))
    }

    /// Looks at the keys that a mapping has, or would now get, from its merges.
    fn merged_keys(&mut self, entries: &[Entry], mut new: Value) -> Result<Value> {
        let Some(first) = entries.iter().find(|entry| entry.is_merge()) else { return Ok(new) };
        let (mut before, mut after) = (Object::default(), Object::default());
        for entry in entries.iter().filter(|entry| entry.is_merge()) {
            let Some(versions) = self.references.merges.get(&entry.start) else { return Ok(new) };
            supply(&versions.old, &mut before);
            supply(&versions.new, &mut after);
        }
        let own = Object::from_iter(entries.iter().map(|entry| (entry.name(), Value::Null)));
        let are_same = |left: Option<&Value>, right: Option<&Value>| match left.zip(right) {
            Some((left, right)) => is_same(left, right),
            None => left.is_none() && right.is_none(),
        };
        for (key, _) in before.iter().chain(after.iter()) {
            let name = key.as_bytes().unwrap_or_default();
            let (before, after) = (before.get(&name), after.get(&name));
            if own.get(&name).is_some() || are_same(before, after) || !are_same(before, new.get(&name).as_ref()) {
                continue;
            }
            if let (true, Some(object)) = (self.follows(first.start..first.value.end)?, new.object_mut()) {
                match after {
                    Some(after) => object.insert(key.clone(), after.clone()),
                    None => drop(object.remove(&name)),
                }
            }
        }
        Ok(new)
    }
}
