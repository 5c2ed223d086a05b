//! A quick way to see that a value fits the commonest keywords, in one pass and without decoding any text.
//!
//! It only ever says yes. Whatever it is not sure of goes to the validator, which also words the error.

use std::sync::Arc;

use serde_json::{Map, Value as Schema};

use super::instance::ViewJson;
use super::words::Words;
use crate::value::view::View;
use crate::value::{Demand, Kind, Tag, budget, count_characters};

/// Keywords that say nothing about a value.
const REMARKS: [&str; 12] = [
    "$schema",
    "$comment",
    "$defs",
    "definitions",
    "title",
    "description",
    "default",
    "examples",
    "deprecated",
    "readOnly",
    "writeOnly",
    "$id",
];
/// A `$ref` is compiled by copying what it refers to, so these two limits are what ends a recursive one.
const MAX_PARTS: usize = 2000;
const MAX_NESTING: usize = 32;
const ALL_KINDS: u8 = 0x3F;

/// Builds the validator for a part of a schema that refers to no other.
pub type Delegate<'a> = &'a dyn Fn(&Schema) -> Option<jsonschema::Validator<ViewJson>>;

pub struct QuickCheck {
    /// One bit for each [`Kind`] that is allowed.
    kinds: u8,
    needs_integer: bool,
    /// Whether any of the fields below restricts a value.
    has_rules: bool,
    /// Each with whether the bound itself is allowed.
    least: (f64, bool),
    most: (f64, bool),
    characters: (usize, usize),
    /// The strings of `enum` or `const`.
    words: Option<Words>,
    /// No more than 64, so that a `u64` can hold a set of them.
    properties: Vec<Arc<QuickCheck>>,
    names: Words,
    /// One bit for each of `properties`.
    required: u64,
    /// `additionalProperties`
    others: Option<Arc<QuickCheck>>,
    items: Option<Arc<QuickCheck>>,
    item_count: (usize, usize),
    /// For a part with other keywords, which the full validator checks in place of all the above.
    delegated: Option<jsonschema::Validator<ViewJson>>,
}

fn bit(kind: Kind) -> u8 {
    1 << kind as u8
}

struct Compiler<'a> {
    root: &'a Schema,
    delegate: Delegate<'a>,
    parts: usize,
}

/// Whether `schema` depends on where it stands.
fn has_references(schema: &Schema) -> bool {
    match schema {
        Schema::Object(members) => members
            .iter()
            .any(|(key, member)| matches!(&**key, "$ref" | "$dynamicRef" | "$recursiveRef") || has_references(member)),
        Schema::Array(elements) => elements.iter().any(has_references),
        _ => false,
    }
}

/// Whether a part of `schema` may start a schema of its own, in which `#` and the keywords mean something else.
fn has_inner_roots(schema: &Schema) -> bool {
    let is_root =
        |part: &Schema| ["$id", "id", "$schema"].iter().any(|key| part.get(key).is_some_and(Schema::is_string));
    let mut parts = schema.as_object().into_iter().flat_map(Map::values).chain(schema.as_array().into_iter().flatten());
    parts.any(|part| is_root(part) || has_inner_roots(part))
}

impl Compiler<'_> {
    fn compile(&mut self, schema: &Schema, nesting: usize) -> Option<QuickCheck> {
        self.parts += 1;
        let keywords = match schema {
            _ if self.parts > MAX_PARTS || nesting > MAX_NESTING => return None,
            Schema::Bool(is_allowed) => {
                return Some(QuickCheck { kinds: if *is_allowed { ALL_KINDS } else { 0 }, ..QuickCheck::any() });
            }
            schema => schema.as_object()?,
        };
        let rules = Vec::from_iter(
            keywords.iter().filter(|(name, _)| !REMARKS.contains(&name.as_str()) && !name.starts_with("x-")),
        );
        if let [(name, Schema::String(address))] = rules[..]
            && name == "$ref"
        {
            let pointer = address.strip_prefix('#').filter(|pointer| !pointer.contains('%'))?;
            return self.compile(self.root.pointer(pointer)?, nesting + 1);
        }
        let mut check = QuickCheck { has_rules: rules.iter().any(|(name, _)| *name != "type"), ..QuickCheck::any() };
        let is_read = rules.iter().all(|(name, operand)| self.rule(&mut check, name, operand, nesting + 1).is_some());
        if is_read && check.require(keywords).is_some() {
            return Some(check);
        }
        let validator = (nesting > 0 && !has_references(schema)).then(|| (self.delegate)(schema))??;
        Some(QuickCheck { has_rules: true, delegated: Some(validator), ..QuickCheck::any() })
    }

    fn rule(&mut self, check: &mut QuickCheck, name: &str, operand: &Schema, nesting: usize) -> Option<()> {
        let count = || usize::try_from(operand.as_u64()?).ok();
        let listed =
            || operand.as_array().map_or(std::slice::from_ref(operand), Vec::as_slice).iter().map(Schema::as_str);
        match name {
            "type" => {
                let names = listed().collect::<Option<Vec<_>>>()?;
                let kinds = names.iter().map(|&name| Kind::from_name(if name == "integer" { "number" } else { name }));
                check.kinds &= kinds.flatten().map(bit).fold(0, |all, kind| all | kind);
                check.needs_integer = names.contains(&"integer") && !names.contains(&"number");
            }
            "enum" | "const" if check.words.is_none() && operand.is_array() == (name == "enum") => {
                check.words = Some(listed().collect::<Option<_>>()?);
                check.kinds &= bit(Kind::String);
            }
            "minimum" | "exclusiveMinimum" if check.least.0.is_infinite() => {
                check.least = (operand.as_f64()?, name == "minimum")
            }
            "maximum" | "exclusiveMaximum" if check.most.0.is_infinite() => {
                check.most = (operand.as_f64()?, name == "maximum")
            }
            "minLength" => check.characters.0 = count()?,
            "maxLength" => check.characters.1 = count()?,
            "minItems" => check.item_count.0 = count()?,
            "maxItems" => check.item_count.1 = count()?,
            "items" => check.items = Some(Arc::new(self.compile(operand, nesting)?)),
            "additionalProperties" => check.others = Some(Arc::new(self.compile(operand, nesting)?)),
            "properties" => {
                for (key, property) in operand.as_object()? {
                    check.properties.push(Arc::new(self.compile(property, nesting)?));
                    check.names.push(key);
                }
            }
            "required" => {}
            _ => return None,
        }
        Some(())
    }
}

impl QuickCheck {
    /// `None` for a schema that is better left to the validator.
    pub fn of(schema: &Schema, part: &Schema, delegate: Delegate) -> Option<QuickCheck> {
        let is_standard = schema
            .get("$schema")
            .is_none_or(|draft| draft.as_str().is_some_and(|draft| draft.contains("//json-schema.org/")));
        (is_standard && !has_inner_roots(schema))
            .then(|| Compiler { root: schema, delegate, parts: 0 }.compile(part, 0))?
    }

    fn any() -> QuickCheck {
        QuickCheck {
            kinds: ALL_KINDS,
            needs_integer: false,
            has_rules: false,
            least: (f64::NEG_INFINITY, false),
            most: (f64::INFINITY, false),
            characters: (0, usize::MAX),
            words: None,
            properties: Vec::new(),
            names: Words::default(),
            required: 0,
            others: None,
            items: None,
            item_count: (0, usize::MAX),
            delegated: None,
        }
    }

    /// Reads `required`, once the properties are known.
    fn require(&mut self, keywords: &Map<String, Schema>) -> Option<()> {
        for name in keywords.get("required").map_or(Some(&Vec::new()), Schema::as_array)? {
            let name = name.as_str()?;
            let position = self.names.position(name.as_bytes()).or_else(|| {
                self.properties.push(Arc::new(QuickCheck::any()));
                self.names.push(name);
                self.others.is_none().then_some(self.properties.len() - 1)
            })?;
            self.required |= 1_u64.checked_shl(position as u32)?;
        }
        (self.properties.len() <= 64).then_some(())
    }

    /// What [`QuickCheck::surely_fits`] reads.
    pub fn demand(&self) -> Demand {
        let own = match self.item_count {
            _ if self.delegated.is_some() => Demand::WHOLE,
            (0, usize::MAX) => Demand::default(),
            _ => Demand::of_each(Demand::default()),
        };
        let members =
            self.names.iter().zip(&self.properties).map(|(name, check)| Demand::of_member(name, check.demand()));
        let each = [&self.items, &self.others].into_iter().flatten().map(|check| Demand::of_each(check.demand()));
        members.chain(each).fold(own, Demand::and)
    }

    #[inline(always)]
    pub fn allows(&self, kind: Kind) -> bool {
        self.kinds & bit(kind) != 0
    }

    /// Whether every scalar with this tag fits.
    pub fn takes_all_with(&self, tag: Tag) -> bool {
        let is_doubtful =
            tag.kind() == Kind::Number && tag != Tag::Integer && (self.needs_integer || tag == Tag::NotANumber);
        self.allows(tag.kind()) && !self.has_rules && !is_doubtful
    }

    /// Whether a container fits just if its children do, and it has the members that are required.
    pub fn is_by_parts(&self) -> bool {
        self.delegated.is_none() && self.item_count == (0, usize::MAX)
    }

    pub fn required_members(&self) -> u8 {
        self.required.count_ones() as u8
    }

    /// The check of a member, or of an element if there is no key, and whether that is required.
    pub fn of_child(&self, key: Option<&[u8]>) -> (Option<&Arc<QuickCheck>>, bool) {
        match key.map(|key| self.names.position(key)) {
            Some(Some(position)) => (Some(&self.properties[position]), self.required >> position & 1 != 0),
            Some(None) => (self.others.as_ref(), false),
            None => (self.items.as_ref(), false),
        }
    }

    #[inline(always)]
    pub fn surely_fits(&self, value: View) -> bool {
        let kind = value.kind();
        self.allows(kind)
            && (kind != Kind::Number || value.is_plain_integer() || !(self.needs_integer || value.is_nan()))
            && (!self.has_rules || self.follows_rules(value, kind))
    }

    #[inline(always)]
    fn follows_rules(&self, value: View, kind: Kind) -> bool {
        match kind {
            _ if self.delegated.is_some() => self.follows_rarer_rules(&value),
            Kind::Null | Kind::Bool => true,
            Kind::Number => value.as_number().is_some_and(|number| {
                let float = number.to_f64();
                // Only a small integer is surely on the bound. Any other number may have been rounded onto it.
                let is_exact = value.is_plain_integer() && float.abs() < 1e15;
                let is_on = |(bound, is_allowed): (f64, bool)| (float == bound) & is_allowed & is_exact;
                ((float > self.least.0) | is_on(self.least)) & ((float < self.most.0) | is_on(self.most))
            }),
            Kind::String if let Some(text) = value.as_plain_bytes() => self.takes_text(text),
            Kind::String => self.follows_rarer_rules(&value),
            Kind::Array => self.takes_elements(&value),
            Kind::Object => self.takes_members(&value),
        }
    }

    #[inline(never)]
    fn follows_rarer_rules(&self, value: &View) -> bool {
        match &self.delegated {
            Some(validator) => validator.is_valid(*value),
            None => value.as_str().is_some_and(|text| self.takes_text(text.as_bytes())),
        }
    }

    #[inline(always)]
    fn takes_text(&self, text: &[u8]) -> bool {
        let (least, most) = self.characters;
        // A character takes one to four bytes, which mostly settles it.
        ((text.len().div_ceil(4) >= least && text.len() <= most) || (least..=most).contains(&count_characters(text)))
            && self.words.as_ref().is_none_or(|words| words.position(text).is_some())
    }

    #[inline(never)]
    fn takes_elements(&self, array: &View) -> bool {
        let mut count = 0;
        let fits = array.all_as_written(|_, item| {
            count += 1;
            budget::step_or_unwind();
            self.items.as_ref().is_none_or(|items| items.surely_fits(item))
        });
        fits && (self.item_count.0..=self.item_count.1).contains(&count)
    }

    #[inline(never)]
    fn takes_members(&self, object: &View) -> bool {
        let (mut seen, mut checked_others) = (0_u64, 0);
        let fits = object.all_as_written(
            #[inline(always)]
            |key, member| {
                let Some(key) = key else { return false };
                let check = if let Some(position) = self.names.position(key) {
                    if seen & 1 << position != 0 {
                        return false;
                    }
                    seen |= 1 << position;
                    &self.properties[position]
                } else {
                    budget::step_or_unwind();
                    let Some(others) = &self.others else { return true };
                    checked_others += 1;
                    others
                };
                check.surely_fits(member)
            },
        );
        // A key may also be repeated among the additional properties. Counting the distinct keys finds that, and makes
        // the object be written with only the last value.
        fits && seen & self.required == self.required
            && (checked_others < 2 || object.count() == checked_others + seen.count_ones() as usize)
    }
}
