//! What is in some data: its paths, with the types and values found at each.
//!
//! Each chunk is summed up as a [`Shape`], and those are merged in input order. Keys that look like data, such as
//! ids, are *folded*: they get no path of their own, and their values count together under `[]`.

mod common;
mod keys;
mod rows;
mod schema;
mod shape;

pub use common::Common;
pub use keys::KeyClass;
pub use rows::Row;
pub use shape::Shape;

use crate::format::Fragment;
use crate::stream::{self, Input, Origin, Reporter, Settings, Survey, Totals};
use crate::value::Value;
use crate::value::view::View;
use shape::{MOST_PATHS, Walk};

/// The shape of all messages that are well formed. Strings are looked at only if `keeps_values`.
pub fn describe(
    inputs: Vec<Input>,
    settings: Settings,
    reporter: Box<dyn Reporter>,
    keeps_values: bool,
) -> (Shape, Totals) {
    let walk = Walk { keeps_values, room: MOST_PATHS };
    let blank = ChunkSummary { shape: Shape::default(), walk, fragment: None };
    // The fragments of a large document count only once its last has come.
    let (mut all, mut document) = (Shape::default(), Shape::default());
    let totals = stream::survey(blank, inputs, settings, reporter, |ChunkSummary { shape, fragment, .. }| {
        match fragment {
            None => all.absorb(shape),
            Some(Fragment { is_first: true, .. }) => document = shape,
            Some(_) => document.absorb(shape),
        }
        if fragment.is_some_and(|fragment| fragment.is_last) {
            all.absorb(std::mem::take(&mut document));
        }
        true
    });
    all.fold_likely_data();
    (all, totals)
}

#[derive(Clone)]
struct ChunkSummary {
    shape: Shape,
    walk: Walk,
    fragment: Option<Fragment>,
}

impl Survey for ChunkSummary {
    #[inline]
    fn add(&mut self, message: &Value, fragment: Option<&Fragment>, _: impl FnOnce() -> Origin) {
        match fragment.filter(|fragment| !fragment.is_first) {
            Some(fragment) => self.shape.add_rest(View::of(message), fragment.bulk.keys.len(), 0, &mut self.walk),
            None => self.shape.add(View::of(message), 0, &mut self.walk),
        }
        self.fragment = fragment.cloned();
    }
}
