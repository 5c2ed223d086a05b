//! Objects that repeat a key. The last value counts, so once anything has read such an object, no other may be
//! written: `{"role":"admin","role":"user"}` must not pass a filter on `user` and reach a reader that takes the first.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use super::{Document, Value};

/// The objects of a document in which a repeated key has been met.
#[derive(Default)]
pub(super) struct Repeats {
    count: Cell<usize>,
    objects: RefCell<BTreeSet<u32>>,
    pub is_unobserved: Cell<bool>,
}

impl Document {
    #[cold]
    pub(super) fn note_repeated_key(&self, object: u32) {
        if !self.repeats.is_unobserved.get() && self.repeats.objects.borrow_mut().insert(object) {
            self.repeats.count.set(self.repeats.count.get() + 1);
        }
    }

    /// Whether the text of `node` holds values that a reader of it did not get, and so cannot be copied as it is.
    #[inline(always)]
    pub fn hides_repeated_keys(&self, node: u32) -> bool {
        self.repeats.count.get() > 0 && self.has_repeats_inside(node)
    }

    #[cold]
    fn has_repeats_inside(&self, node: u32) -> bool {
        self.repeats.objects.borrow().range(node..self.node(node).next).next().is_some()
    }

    pub(super) fn repeats_inside(&self, node: u32) -> Vec<u32> {
        self.repeats.objects.borrow().range(node..self.node(node).next).copied().collect()
    }
}

impl Value {
    /// Grows whenever a repeated key is first met in this value's document.
    #[inline]
    pub fn repeats_met(&self) -> usize {
        if let Value::Span(_, _, document) = self { document.repeats.count.get() } else { 0 }
    }

    /// Reads every object in a span, so that none is written with a repeated key.
    pub fn meet_all_repeats(&self) {
        let Value::Span(_, top, document) = self else { return };
        for (object, ..) in document.places_in(*top).filter(|(.., tag)| tag.is_object()) {
            document.distinct_members(object);
        }
    }

    /// Looks at this value for a diagnostic, which must not change how it is written.
    pub fn unobserved<T>(&self, look: impl FnOnce() -> T) -> T {
        let Value::Span(_, _, document) = self else { return look() };
        let before = document.repeats.is_unobserved.replace(true);
        let seen = look();
        document.repeats.is_unobserved.set(before);
        seen
    }
}
