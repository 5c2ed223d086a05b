//! The quick check for skimmed messages. A node's place stands for all the keys that lead to it, so what the schema
//! says of it is looked up once, and a message is then checked in one run over its nodes.

use std::rc::Rc;

use super::quick_check::QuickCheck;
use crate::value::view::View;
use crate::value::{Document, Kind, Tag, Value};

/// What one thread has learnt of the places.
pub struct ByPlace<'a> {
    whole: &'a QuickCheck,
    /// The numbering of the places, and the place of a whole result.
    origin: (u64, u8),
    rules: [Rule<'a>; 256],
    /// Set once a node has turned up that has no place.
    has_given_up: bool,
}

/// The default is that of a place which has not been seen.
#[derive(Clone, Copy, Default)]
struct Rule<'a> {
    /// One bit for each tag that needs no closer look, and what to look with otherwise.
    sure_tags: u32,
    check: Option<&'a QuickCheck>,
    /// How many members an object here must have, and whether this is one that its own object must have.
    required_members: u8,
    is_required: bool,
}

/// Out of line, which leaves the loop over the nodes its registers.
#[inline(never)]
fn fits_by_itself(check: &QuickCheck, document: &Rc<Document>, node: u32) -> bool {
    check.surely_fits(View::Node(document, node))
}

impl<'a> ByPlace<'a> {
    pub fn new(whole: &'a QuickCheck) -> ByPlace<'a> {
        ByPlace { whole, origin: (0, 0), rules: [Rule::default(); 256], has_given_up: true }
    }

    /// Like [`QuickCheck::surely_fits`], it only ever says yes.
    #[inline]
    pub fn surely_fits(&mut self, result: &Value) -> bool {
        let View::Node(document, top) = View::of(result) else { return false };
        let Some(numbering) = document.numbering() else { return false };
        if numbering != self.origin.0 {
            *self = ByPlace {
                origin: (numbering, document.place_of(top)),
                has_given_up: false,
                ..ByPlace::new(self.whole)
            };
        }
        if self.has_given_up || document.place_of(top) != self.origin.1 {
            return false;
        }
        // No skimmed object with a numbering repeats a key, so none can make up for a member that another lacks.
        let mut missing = 0;
        for (node, place, tag) in document.places_in(top) {
            let rule = &self.rules[usize::from(place)];
            if rule.sure_tags >> tag as u8 & 1 == 0 {
                let Some(check) = rule.check else {
                    self.learn(document, top, Some(self.whole), false);
                    return false;
                };
                if !fits_by_itself(check, document, node) {
                    return false;
                }
            }
            missing += i64::from(rule.required_members * u8::from(tag.is_object())) - i64::from(rule.is_required);
        }
        missing == 0
    }

    /// Sets the rules for `node` and all that is in it. Without a `check`, anything fits.
    #[cold]
    fn learn(&mut self, document: &Rc<Document>, node: u32, check: Option<&'a QuickCheck>, is_required: bool) {
        let (place, by_parts) = (document.place_of(node), check.filter(|check| check.is_by_parts()));
        let is_sure = |tag: &Tag| match check {
            None => true,
            Some(check) if tag.kind() >= Kind::Array => check.is_by_parts() && check.allows(tag.kind()),
            Some(check) => check.takes_all_with(*tag),
        };
        let sure_tags = Tag::ALL.into_iter().filter(is_sure).fold(0, |tags, tag| tags | 1 << tag as u8);
        let required_members = by_parts.map_or(0, QuickCheck::required_members);
        self.rules[usize::from(place)] = Rule { sure_tags, check, required_members, is_required };
        self.has_given_up |= place == 0;
        let is_object = View::Node(document, node).kind() == Kind::Object;
        for child in document.children(node) {
            let key = is_object.then(|| document.key_of(child));
            let (check, is_required) = by_parts.map_or((None, false), |check| check.of_child(key));
            self.learn(document, child, check.map(|check| &**check), is_required);
        }
    }
}
