//! All values that were found at one path, summed up.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::common::Common;
use super::keys::KeyClass;
use crate::value::view::View;
use crate::value::{Kind, Number, Value};

/// These bound the memory. Keys past them are folded, and values below that depth are not looked at.
pub(super) const MOST_PATHS: usize = 10_000;
const MOST_KEYS: usize = 1000;
const MOST_DEPTH: usize = 64;
/// More keys of a class than this are taken for data, if they behave like it.
const MANY_NUMBERED_KEYS: usize = 16;
const MANY_WORDS: usize = 100;

const KINDS: [Kind; 6] = [Kind::Null, Kind::Bool, Kind::Number, Kind::String, Kind::Array, Kind::Object];

#[derive(Clone, Default)]
pub struct Shape {
    /// By [`Kind`].
    counts: [u64; 6],
    pub trues: u64,
    /// The least and the greatest number.
    range: Option<(Number, Number)>,
    pub(super) has_fractions: bool,
    pub strings: Common,
    /// In order of appearance.
    pub(super) members: Vec<(Box<str>, Shape)>,
    positions: HashMap<Box<str>, usize>,
    /// `[]`: the elements of arrays, and the members whose keys are folded.
    pub(super) each: Option<Box<Shape>>,
    /// The keys of this class and of those before it are folded.
    folded: KeyClass,
}

#[derive(Clone)]
pub(super) struct Walk {
    pub keeps_values: bool,
    /// How many more keys may get a path of their own.
    pub room: usize,
}

#[inline]
fn order(left: Number, right: Number) -> Ordering {
    match (left, right) {
        (Number::Integer(left), Number::Integer(right)) => left.cmp(&right),
        _ => match left.to_f64().total_cmp(&right.to_f64()) {
            Ordering::Equal => {
                left.to_wide().zip(right.to_wide()).map_or(Ordering::Equal, |(left, right)| left.cmp(&right))
            }
            unequal => unequal,
        },
    }
}

impl Shape {
    pub fn count(&self, kind: Kind) -> u64 {
        self.counts[kind as usize]
    }

    pub fn present(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The types that were found, with how often, most frequent first.
    pub fn kinds(&self) -> Vec<(Kind, u64)> {
        let mut kinds = Vec::from_iter(KINDS.into_iter().zip(self.counts).filter(|(_, count)| *count > 0));
        kinds.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        kinds
    }

    pub fn range(&self) -> Option<(Value, Value)> {
        self.range.map(|(least, greatest)| (least.into(), greatest.into()))
    }

    #[inline(always)]
    pub(super) fn add(&mut self, value: View, depth: usize, walk: &mut Walk) {
        let kind = value.kind();
        self.counts[kind as usize] += 1;
        match kind {
            Kind::Bool => self.trues += u64::from(value.to_value().is_truthy()),
            Kind::Number => value.as_number().into_iter().for_each(|number| self.add_number(number)),
            Kind::String if walk.keeps_values => self.strings.add(&value.as_str().unwrap_or_default()),
            Kind::Array | Kind::Object => self.add_children(value, depth, walk),
            Kind::Null | Kind::String => {}
        }
    }

    #[inline]
    fn add_number(&mut self, number: Number) {
        self.has_fractions |= matches!(number, Number::Float(_));
        if matches!(number, Number::Float(float) if float.is_nan()) {
            return;
        }
        let (least, greatest) = self.range.get_or_insert((number, number));
        if order(number, *least).is_lt() {
            *least = number;
        } else if order(number, *greatest).is_gt() {
            *greatest = number;
        }
    }

    fn add_children(&mut self, container: View, depth: usize, walk: &mut Walk) {
        if depth == MOST_DEPTH {
            return;
        }
        if container.kind() == Kind::Array {
            container.all_as_written(|_, element| {
                self.each.get_or_insert_default().add(element, depth + 1, walk);
                true
            });
            return;
        }
        let (mut members, mut expected) = (container.children().0, 0);
        while let Some((key, member)) = members.next_member() {
            self.member(&key, &mut expected, &mut walk.room).add(member, depth + 1, walk);
        }
    }

    /// Adds a later fragment of a document. The containers on the way to its bulk, which is `levels` further
    /// down, were counted with the first.
    pub(super) fn add_rest(&mut self, container: View, levels: usize, depth: usize, walk: &mut Walk) {
        if levels == 0 || depth == MOST_DEPTH {
            return self.add_children(container, depth, walk);
        }
        let ((document, node), mut members) = (container.address(), container.children().0);
        while let Some((key, member)) = members.next_member() {
            let shape = self.member(&key, &mut 0, &mut walk.room);
            // In a fragment, the way to the bulk is the member that is written first.
            match member.address() == (document, node + 1) {
                true => shape.add_rest(member, levels - 1, depth + 1, walk),
                false => shape.add(member, depth + 1, walk),
            }
        }
    }

    /// Where the values of `key` count. Objects mostly have their keys in one order, so the position after that of
    /// the last key is tried first.
    #[inline(always)]
    fn member(&mut self, key: &str, expected: &mut usize, room: &mut usize) -> &mut Shape {
        let is_expected = self.members.get(*expected).is_some_and(|(name, _)| **name == *key);
        match if is_expected { Some(*expected) } else { self.position_of(key, room) } {
            Some(position) => {
                *expected = position + 1;
                &mut self.members[position].1
            }
            None => self.each.get_or_insert_default(),
        }
    }

    /// `None` if the key is folded.
    fn position_of(&mut self, key: &str, room: &mut usize) -> Option<usize> {
        if let Some(&position) = self.positions.get(key) {
            return Some(position);
        }
        let class = KeyClass::of(key);
        while class > self.folded && (self.members.len() >= MOST_KEYS || *room == 0) {
            self.fold_further();
        }
        (class > self.folded).then(|| {
            *room -= 1;
            self.positions.insert(key.into(), self.members.len());
            self.members.push((key.into(), Shape::default()));
            self.members.len() - 1
        })
    }

    fn fold_further(&mut self) {
        self.fold(if self.folded == KeyClass::Data { KeyClass::Numbered } else { KeyClass::Word });
    }

    fn fold(&mut self, class: KeyClass) {
        if class <= self.folded {
            return;
        }
        (self.folded, self.positions) = (class, HashMap::default());
        let members = std::mem::take(&mut self.members);
        self.merge_members(members);
    }

    fn merge_members(&mut self, members: Vec<(Box<str>, Shape)>) {
        let (mut expected, mut room) = (0, usize::MAX);
        members.into_iter().for_each(|(key, shape)| self.member(&key, &mut expected, &mut room).merge(shape));
    }

    fn merge(&mut self, later: Shape) {
        self.counts.iter_mut().zip(later.counts).for_each(|(count, more)| *count += more);
        self.trues += later.trues;
        later.range.into_iter().flat_map(<[Number; 2]>::from).for_each(|number| self.add_number(number));
        self.has_fractions |= later.has_fractions;
        self.strings.merge(later.strings);
        self.fold(later.folded);
        self.merge_members(later.members);
        later.each.into_iter().for_each(|each| self.each.get_or_insert_default().merge(*each));
    }

    /// Merges, and then folds the widest objects until the paths are few enough.
    pub(super) fn absorb(&mut self, later: Shape) {
        self.merge(later);
        let mut most_keys = MOST_KEYS;
        while self.paths() > MOST_PATHS {
            most_keys /= 2;
            self.visit(&|shape| {
                while shape.members.len() > most_keys {
                    shape.fold_further();
                }
            });
        }
    }

    fn paths(&self) -> usize {
        1 + self.members.iter().map(|(_, shape)| shape).chain(self.each.as_deref()).map(Shape::paths).sum::<usize>()
    }

    fn visit(&mut self, change: &impl Fn(&mut Shape)) {
        change(self);
        let children = self.members.iter_mut().map(|(_, shape)| shape).chain(self.each.as_deref_mut());
        children.for_each(|child| child.visit(change));
    }

    /// Folds the keys that only the whole input shows to be data: there are many of them, and they do not come back
    /// in most objects as fields do. Plain words must also all hold one type.
    pub(super) fn fold_likely_data(&mut self) {
        self.visit(&|shape| {
            let objects = shape.count(Kind::Object);
            let is_rare = |member: &Shape| objects == 1 || 2 * member.present() <= objects;
            let rare = Vec::from_iter(shape.members.iter().filter(|(_, member)| is_rare(member)));
            let is_numbered = |(key, _): &&(Box<str>, Shape)| KeyClass::of(key) == KeyClass::Numbered;
            let rare_numbered = rare.iter().copied().filter(is_numbered).count();
            let numbered = shape.members.iter().filter(is_numbered).count();
            let commonest = |member: &Shape| member.kinds().first().map(|(kind, _)| *kind);
            let is_uniform = || rare.windows(2).all(|pair| commonest(&pair[0].1) == commonest(&pair[1].1));
            if rare.len() > MANY_WORDS && rare.len() == shape.members.len() && is_uniform() {
                shape.fold(KeyClass::Word);
            } else if rare_numbered > MANY_NUMBERED_KEYS && 2 * rare_numbered > numbered {
                shape.fold(KeyClass::Numbered);
            }
        });
    }
}
