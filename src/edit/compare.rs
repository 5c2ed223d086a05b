//! The one comparison of a result with its message. It goes a level at a time, as the patchers do.

use foldhash::HashMap;

use super::pairing::{pair_elements, staying};
use super::sameness::{is_same, is_same_key};
use crate::value::{Kind, Value, descend};

/// What became of an entry. The numbers are positions among the old entries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Keep(usize),
    /// It stays where it is, with another value or key.
    Set(usize),
    Insert,
    /// It is gone from this place: for good, or to where a [`Action::Move`] puts it.
    Remove(usize),
    Move(usize),
}

/// The changes of a container come in the order of the new text, with a removal where its entry stood.
#[derive(Clone)]
pub struct Change {
    pub action: Action,
    /// Null in an array.
    pub key: Value,
    pub is_renamed: bool,
    pub old: Value,
    pub new: Value,
}

impl Change {
    pub fn new(action: Action, old: Value, new: Value) -> Change {
        Change { action, key: Value::Null, is_renamed: false, old, new }
    }

    /// The old entry whose text this one has.
    pub fn origin(&self) -> Option<usize> {
        match self.action {
            Action::Keep(position) | Action::Set(position) | Action::Move(position) => Some(position),
            Action::Insert | Action::Remove(_) => None,
        }
    }

    /// The old entry in whose place this happens.
    pub fn place(&self) -> Option<usize> {
        match self.action {
            Action::Keep(position) | Action::Set(position) | Action::Remove(position) => Some(position),
            Action::Insert | Action::Move(_) => None,
        }
    }

    pub fn stays(&self) -> bool {
        matches!(self.action, Action::Keep(_) | Action::Set(_))
    }

    pub fn is_removal(&self) -> bool {
        matches!(self.action, Action::Remove(_))
    }
}

pub type Member = (Value, Value);

pub fn members(object: &Value) -> Vec<Member> {
    object.members().into_iter().flatten().collect()
}

pub fn elements(array: &Value) -> Vec<Value> {
    array.elements().map(|elements| elements.into_vec()).unwrap_or_default()
}

/// Whether both are arrays, or both objects, so that [`changes`] can lead from one to the other.
pub fn are_comparable(old: &Value, new: &Value) -> bool {
    old.is_container() && old.kind() == new.kind()
}

pub fn changes(old: &Value, new: &Value) -> Vec<Change> {
    match old.kind() {
        Kind::Object => member_changes(&members(old), members(new)),
        _ => element_changes(&elements(old), elements(new)),
    }
}

pub fn element_changes(old: &[Value], new: Vec<Value>) -> Vec<Change> {
    let origins = pair_elements(old, &new);
    let entry = |position: usize| (Value::Null, old[position].clone());
    list_changes(old.len(), entry, new.into_iter().map(|element| (Value::Null, element)), &origins)
}

pub fn member_changes(old: &[Member], new: Vec<Member>) -> Vec<Change> {
    let aligned = old.iter().zip(&new).take_while(|(old, new)| is_same_key(&old.0, &new.0)).count();
    let mut origins = Vec::from_iter((0..new.len()).map(|position| (position < aligned).then_some(position)));
    if aligned < old.len() && aligned < new.len() {
        let mut unclaimed =
            HashMap::from_iter((aligned..old.len()).map(|position| (old[position].0.as_bytes(), position)));
        for position in aligned..new.len() {
            origins[position] = unclaimed.remove(&new[position].0.as_bytes());
        }
        find_renamed(old, &new, unclaimed.into_values().collect(), &mut origins);
    }
    list_changes(old.len(), |position| old[position].clone(), new.into_iter(), &origins)
}

/// A new key takes over a lost one if it has that very value, or an equal one in the same place.
fn find_renamed(old: &[Member], new: &[Member], lost: Vec<usize>, origins: &mut [Option<usize>]) {
    let node = |value: &Value| if let Value::Span(_, node, _) = value { Some(*node) } else { None };
    let by_node = HashMap::from_iter(lost.iter().filter_map(|&position| Some((node(&old[position].1)?, position))));
    let mut lost = foldhash::HashSet::from_iter(lost);
    for (position, (_, value)) in new.iter().enumerate() {
        if origins[position].is_none() {
            let candidate = node(value).and_then(|node| by_node.get(&node).copied());
            let next =
                || position.checked_sub(1).and_then(|before| origins[before]).map_or(position, |before| before + 1);
            let candidate = candidate.unwrap_or_else(next);
            if lost.contains(&candidate) && is_same(&old[candidate].1, value) {
                origins[position] = lost.take(&candidate);
            }
        }
    }
}

/// `origins` has, for each new entry, the old one that it comes from.
fn list_changes(
    old_count: usize,
    old: impl Fn(usize) -> Member,
    new: impl Iterator<Item = Member>,
    origins: &[Option<usize>],
) -> Vec<Change> {
    let stays = staying(origins);
    let mut staying_origins = origins.iter().zip(&stays).filter_map(|(origin, &stays)| origin.filter(|_| stays));
    let mut changes = Vec::with_capacity(origins.len() + 1);
    let mut remove_up_to_next = |first: usize, changes: &mut Vec<Change>| {
        changes.extend((first..staying_origins.next().unwrap_or(old_count)).map(|position| {
            let (key, value) = old(position);
            Change { key, ..Change::new(Action::Remove(position), value, Value::Null) }
        }));
    };
    remove_up_to_next(0, &mut changes);
    for (((key, new), &origin), &stays) in new.zip(origins).zip(&stays) {
        let (old_key, old) = origin.map(&old).unwrap_or_default();
        let is_renamed = origin.is_some() && !is_same_key(&old_key, &key);
        let action = match origin {
            None => Action::Insert,
            Some(origin) if !stays => Action::Move(origin),
            Some(origin) if !is_renamed && is_same(&old, &new) => Action::Keep(origin),
            Some(origin) => Action::Set(origin),
        };
        changes.push(Change { action, key, is_renamed, old, new });
        if let Some(origin) = origin.filter(|_| stays) {
            remove_up_to_next(origin + 1, &mut changes);
        }
    }
    changes
}

/// The changes for entries that have no values to compare, so that only their places matter.
pub fn rearrangement(old_count: usize, origins: &[Option<usize>]) -> Vec<Change> {
    list_changes(old_count, |_| Default::default(), origins.iter().map(|_| Default::default()), origins)
}

/// For a text with entries that its value lacks, such as a shadowed key or a merge. `written` gives the
/// position in the text of each entry that was compared, and `others` says what becomes of the rest, in order.
pub fn among_others(changes: Vec<Change>, written: &[usize], others: Vec<Change>) -> Vec<Change> {
    let mut others = others.into_iter().peekable();
    let (mut all, mut waiting) = (Vec::new(), Vec::new());
    for mut change in changes {
        if let Action::Keep(position) | Action::Set(position) | Action::Remove(position) | Action::Move(position) =
            &mut change.action
        {
            *position = written[*position];
        }
        if let Some(place) = change.place() {
            all.extend(std::iter::from_fn(|| others.next_if(|other| other.place() < Some(place))));
            all.append(&mut waiting);
            all.push(change);
        } else {
            waiting.push(change);
        }
    }
    all.extend(others.chain(waiting));
    all
}

/// The changes of an object whose text may repeat keys, `written` being its members as they stand there. The
/// twins of a key stay as long as the key is left alone. Otherwise the first is set and the others go.
pub fn changes_with_twins(written: &[Member], old: &Value, new: &Value) -> Vec<Change> {
    if old.count() == Some(written.len()) {
        return member_changes(written, members(new));
    }
    let changes = member_changes(&members(old), members(new));
    let kept = changes.iter().filter(|change| matches!(change.action, Action::Keep(_)));
    let kept = foldhash::HashSet::from_iter(kept.map(|change| change.key.as_bytes()));
    let (mut seen, mut firsts, mut twins) = (foldhash::HashSet::default(), Vec::new(), Vec::new());
    for (position, (key, value)) in written.iter().enumerate() {
        if seen.insert(key.as_bytes()) {
            firsts.push(position);
        } else {
            let action = if kept.contains(&key.as_bytes()) { Action::Keep(position) } else { Action::Remove(position) };
            twins.push(Change::new(action, value.clone(), value.clone()));
        }
    }
    let mut changes = among_others(changes.clone(), &firsts, twins);
    for change in &mut changes {
        if let Action::Set(position) | Action::Move(position) = change.action {
            change.old = written[position].1.clone();
        }
    }
    changes
}

/// The value with the keys of every object in order, as `-S` asks.
pub fn with_sorted_keys(mut value: Value) -> Value {
    descend(|| {
        let sorted = value.sorted_members();
        if let Some(object) = value.object_mut() {
            object.retain(|_| false);
            sorted.into_iter().for_each(|(key, member)| object.push_new(key, with_sorted_keys(member)));
        } else if value.elements().is_some_and(|mut elements| elements.any(|element| element.is_container())) {
            for element in value.array_mut().into_iter().flatten() {
                *element = with_sorted_keys(std::mem::take(element));
            }
        }
        value
    })
}
