//! Finding a member by its key or an element by its position, without building the container.

use std::borrow::Cow;
use std::hash::BuildHasher;

use super::document::{Directory, Document, IRREGULAR_KEY};
use super::string::{same_bytes, unescape};

/// Children past this count are reached through a [`Directory`].
const NARROW: usize = 32;
/// Look-ups in a wide object that are cheaper as scans than the hash table that would replace them.
const SCANS_BEFORE_HASHING: u32 = 8;

impl Document {
    #[inline]
    fn decoded_key_of(&self, node: u32) -> Cow<'_, [u8]> {
        match self.node(node).key_length {
            IRREGULAR_KEY => Cow::Owned(unescape(self.key_of(node))),
            _ => Cow::Borrowed(self.key_of(node)),
        }
    }

    /// The last member of an object with this key.
    #[inline]
    pub fn member(&self, object: u32, name: &[u8]) -> Option<u32> {
        self.last_named(object, name, NARROW).unwrap_or_else(|| self.member_of_wide(object, name))
    }

    /// `None` if the object has more than `most` members.
    #[inline(always)]
    fn last_named(&self, object: u32, name: &[u8], mut most: usize) -> Option<Option<u32>> {
        // No member is node 0. A call inside the loop would slow every look-up, so a repeat is noted after it.
        let (mut member, end, mut found, mut shadowed) = (object + 1, self.node(object).next, 0, 0);
        while member < end {
            most = most.checked_sub(1)?;
            if self.has_key(member, name) {
                (found, shadowed) = (member, found);
                if self.has_plain_keys {
                    break;
                }
            }
            member = self.node(member).next;
        }
        if shadowed != 0 {
            self.note_repeated_key(object);
        }
        Some((found != 0).then_some(found))
    }

    #[inline(always)]
    pub(super) fn has_key(&self, member: u32, name: &[u8]) -> bool {
        let node = self.node(member);
        if node.key_length == IRREGULAR_KEY {
            return self.has_irregular_key(member, name);
        }
        usize::from(node.key_length) == name.len() && {
            let end = node.start as usize - usize::from(node.key_gap);
            same_bytes(&self.buffer[end - name.len()..end], name)
        }
    }

    #[cold]
    fn has_irregular_key(&self, member: u32, name: &[u8]) -> bool {
        *self.decoded_key_of(member) == *name
    }

    #[inline(never)]
    fn member_of_wide(&self, object: u32, name: &[u8]) -> Option<u32> {
        let mut directories = self.directories.borrow_mut();
        let (directory, is_observed) = (directories.entry(object).or_default(), !self.repeats.is_unobserved.get());
        if directory.scans < SCANS_BEFORE_HASHING || !is_observed {
            directory.scans += u32::from(is_observed);
            return self.last_named(object, name, usize::MAX)?;
        }
        self.hash_keys(object, directory);
        if directory.by_key.len() < directory.children.len() {
            self.note_repeated_key(object);
        }
        let hash = directory.hasher.hash_one(name);
        directory.by_key.find(hash, |&child| self.has_key(child, name)).copied()
    }

    fn hash_keys(&self, object: u32, directory: &mut Directory) {
        if !directory.by_key.is_empty() {
            return;
        }
        let Directory { children, by_key, hasher, .. } = directory;
        children.extend(self.children(object));
        let hash_of = |child: &u32| hasher.hash_one(&*self.decoded_key_of(*child));
        by_key.reserve(children.len(), hash_of);
        for &child in children.iter() {
            let key = self.decoded_key_of(child);
            by_key.entry(hasher.hash_one(&*key), |&other| self.has_key(other, &key), hash_of).insert(child);
        }
    }

    #[inline(always)]
    pub(super) fn repeats_a_key(&self, object: u32) -> bool {
        !self.has_plain_keys && self.distinct_members(object).is_none()
    }

    /// The number of members of an object, unless it repeats a key.
    pub(super) fn distinct_members(&self, object: u32) -> Option<usize> {
        if self.has_plain_keys {
            return Some(self.children(object).count());
        }
        let count = self.count_if_distinct(object);
        if count.is_none() {
            self.note_repeated_key(object);
        }
        count
    }

    #[inline(always)]
    fn count_if_distinct(&self, object: u32) -> Option<usize> {
        let mut seen = [0u64; 4];
        let mut count = 0;
        for child in self.children(object) {
            if count == NARROW {
                let mut directories = self.directories.borrow_mut();
                let directory = directories.entry(object).or_default();
                self.hash_keys(object, directory);
                let count = directory.children.len();
                return (directory.by_key.len() == count).then_some(count);
            }
            // A one-byte sketch of each key rules out nearly all pairs without comparing them.
            let key = self.decoded_key_of(child);
            let ends =
                key.first().zip(key.last()).map_or(0, |(&first, &last)| usize::from(first) * 7 + usize::from(last));
            let sketch = (ends + key.len() * 37) % 256;
            let (word, bit) = (&mut seen[sketch / 64], 1 << (sketch % 64));
            if *word & bit != 0 && self.children(object).take(count).any(|other| self.has_key(other, &key)) {
                return None;
            }
            *word |= bit;
            count += 1;
        }
        Some(count)
    }

    pub(super) fn array_length(&self, array: u32) -> usize {
        match self.children(array).take(NARROW + 1).count() {
            count if count <= NARROW => count,
            _ => self.with_elements(array, <[u32]>::len),
        }
    }

    pub(super) fn element(&self, array: u32, position: usize) -> Option<u32> {
        if position < NARROW {
            return self.children(array).nth(position);
        }
        self.with_elements(array, |elements| elements.get(position).copied())
    }

    fn with_elements<T>(&self, array: u32, read: impl FnOnce(&[u32]) -> T) -> T {
        let mut directories = self.directories.borrow_mut();
        let children = &mut directories.entry(array).or_default().children;
        if children.is_empty() {
            children.extend(self.children(array));
        }
        read(children)
    }
}
