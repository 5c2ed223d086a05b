//! An object that a program built or opened: members in order, hashed once there are many.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::rc::Rc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::string::same_bytes;
use super::{Document, Error, Kind, Result, Spelling, Tag, Value, push_with};

/// Up to this many members, a scan beats hashing.
const SCAN_LIMIT: usize = 16;

#[derive(Clone, Default)]
pub struct Object {
    /// Keys are strings, so that a copied key keeps its spelling. A null key is a hole.
    pub(super) members: Vec<(Value, Value)>,
    lookup: Option<Box<Lookup>>,
    pub(super) spelling: Option<Rc<Spelling>>,
}

#[derive(Clone, Default)]
struct Lookup {
    positions: HashTable<u32>,
    hasher: RandomState,
    /// Removal leaves a hole, since closing it would make many removals quadratic.
    holes: usize,
}

#[inline]
fn name_of(key: &Value) -> Cow<'_, [u8]> {
    key.as_bytes().unwrap_or_default()
}

#[inline(always)]
fn is_named(key: &Value, name: &[u8]) -> bool {
    match key {
        Value::Span(Tag::Key, node, document) => document.has_key(*node, name),
        _ if let Some(bytes) = key.as_plain_bytes() => same_bytes(bytes, name),
        _ => is_named_with_escapes(key, name),
    }
}

#[cold]
fn is_named_with_escapes(key: &Value, name: &[u8]) -> bool {
    key.as_bytes().is_some_and(|bytes| *bytes == *name)
}

impl Object {
    pub fn with_capacity(capacity: usize) -> Object {
        Object { members: Vec::with_capacity(capacity), lookup: None, spelling: None }
    }

    /// From members whose keys the caller knows to be distinct strings.
    #[inline]
    pub fn from_distinct(members: Vec<(Value, Value)>) -> Object {
        let mut object = Object { members, lookup: None, spelling: None };
        if object.members.len() > SCAN_LIMIT {
            object.rehash();
        }
        object
    }

    /// An object whose members `fill` writes in their places, which start as nulls. The keys must be distinct strings.
    #[inline(always)]
    pub fn filled(count: usize, capacity: usize, fill: impl FnOnce(&mut [(Value, Value)])) -> Rc<Object> {
        let mut shared = Rc::<Object>::default();
        if let Some(object) = Rc::get_mut(&mut shared) {
            object.members = Vec::with_capacity(capacity);
            (0..count).for_each(|_| push_with(&mut object.members, Default::default));
            fill(&mut object.members);
            if count > SCAN_LIMIT {
                object.rehash();
            }
        }
        shared
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.members.len() - self.lookup.as_ref().map_or(0, |lookup| lookup.holes)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &(Value, Value)> {
        self.members.iter().filter(|(key, _)| !key.is_null())
    }

    /// The first member at or after `position`, which is moved past it.
    #[inline]
    pub(super) fn advance(&self, position: &mut usize) -> Option<&(Value, Value)> {
        loop {
            let member = self.members.get(*position)?;
            *position += 1;
            if !member.0.is_null() {
                return Some(member);
            }
        }
    }

    #[inline]
    fn position(&self, name: &[u8]) -> Option<usize> {
        let Some(lookup) = &self.lookup else {
            return self.members.iter().position(|(key, _)| is_named(key, name));
        };
        let matches = |&position: &u32| is_named(&self.members[position as usize].0, name);
        lookup.positions.find(lookup.hasher.hash_one(name), matches).map(|&position| position as usize)
    }

    #[inline]
    pub fn get(&self, name: &[u8]) -> Option<&Value> {
        self.position(name).map(|position| &self.members[position].1)
    }

    #[inline]
    pub fn get_mut(&mut self, name: &[u8]) -> Option<&mut Value> {
        self.position(name).map(|position| &mut self.members[position].1)
    }

    /// Sets a member. A key that is already there keeps its place.
    #[inline(always)]
    pub fn insert(&mut self, key: Value, value: Value) {
        let position = self.position(&name_of(&key));
        match position {
            Some(position) => self.members[position].1 = value,
            None => self.push_new(key, value),
        }
    }

    /// [`Object::insert`] for a key that a program computed.
    #[inline(always)]
    pub fn try_insert(&mut self, key: Value, value: Value) -> Result<()> {
        if key.kind() != Kind::String {
            return Err(Error::about("Cannot use {} as object key", [&key]));
        }
        self.insert(key, value);
        Ok(())
    }

    /// Makes room for more members, or fails the message where growing a large object would end the process.
    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        let Some(lookup) = &mut self.lookup else { return Ok(()) };
        let hash_of = |&position: &u32| lookup.hasher.hash_one(&*name_of(&self.members[position as usize].0));
        lookup.positions.try_reserve(more, hash_of).map_err(Error::out_of_memory)?;
        self.members.try_reserve(more).map_err(Error::out_of_memory)
    }

    /// Adds a member whose key the caller knows to be absent.
    #[inline(always)]
    pub fn push_new(&mut self, key: Value, value: Value) {
        push_with(&mut self.members, Default::default);
        if let Some(member) = self.members.last_mut() {
            member.0.fill(key.moved());
            member.1.fill(value.moved());
        }
        match &mut self.lookup {
            Some(lookup) => lookup.add(&self.members, self.members.len() - 1),
            None if self.members.len() > SCAN_LIMIT => self.rehash(),
            None => {}
        }
    }

    pub fn remove(&mut self, name: &[u8]) -> Option<Value> {
        let position = self.position(name)?;
        let Some(lookup) = &mut self.lookup else {
            return Some(self.members.remove(position).1);
        };
        let entry = lookup.positions.find_entry(lookup.hasher.hash_one(name), |&other| other as usize == position);
        entry.ok()?.remove();
        lookup.holes += 1;
        let (_, value) = std::mem::take(&mut self.members[position]);
        if lookup.holes * 2 > self.members.len() {
            self.rehash();
        }
        Some(value)
    }

    /// Visits each value in order, and drops the members for which `keep` says no.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut Value) -> bool) {
        let before = self.members.len();
        self.members.retain_mut(|(key, value)| !key.is_null() && keep(value));
        if self.members.len() != before && self.lookup.is_some() {
            self.rehash();
        }
    }

    fn rehash(&mut self) {
        self.members.retain(|(key, _)| !key.is_null());
        let mut lookup = Lookup { positions: HashTable::with_capacity(self.members.len()), ..Lookup::default() };
        (0..self.members.len()).for_each(|position| lookup.add(&self.members, position));
        self.lookup = Some(Box::new(lookup));
    }
}

impl Lookup {
    fn add(&mut self, members: &[(Value, Value)], position: usize) {
        let hash_of = |&position: &u32| self.hasher.hash_one(&*name_of(&members[position as usize].0));
        self.positions.insert_unique(hash_of(&(position as u32)), position as u32, hash_of);
    }
}

impl FromIterator<(Value, Value)> for Object {
    fn from_iter<I: IntoIterator<Item = (Value, Value)>>(members: I) -> Object {
        let mut object = Object::default();
        members.into_iter().for_each(|(key, value)| object.insert(key, value));
        object
    }
}

fn open(document: &Rc<Document>, node: u32, spelling: Option<&Spelling>) -> Rc<Object> {
    let mut opened = match document.distinct_members(node) {
        // An object is opened to be changed, which often means one more member.
        Some(count) => Object::filled(count, count + 1, |members| {
            for ((key, value), child) in members.iter_mut().zip(document.children(node)) {
                key.fill(document.key(child));
                value.fill(document.value(child));
            }
        }),
        None => Rc::new(document.children(node).map(|child| (document.key(child), document.value(child))).collect()),
    };
    if let Some(spelling) = spelling {
        Rc::make_mut(&mut opened).spelling = Some(Rc::new(spelling.clone()));
    }
    opened
}

impl Value {
    /// The members of an object for writing: opened if it is a span, copied if it is shared.
    #[inline]
    pub fn object_mut(&mut self) -> Option<&mut Object> {
        if let Value::Span(tag, node, document) = &*self
            && tag.kind() == Kind::Object
        {
            let opened = open(document, *node, self.spelling());
            drop(std::mem::take(self));
            self.fill(Value::Object(opened));
        }
        match self {
            Value::Object(object) => Some(Rc::make_mut(object)),
            _ => None,
        }
    }
}
