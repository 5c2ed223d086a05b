//! Our value as the validator wants to see it, so that no result is copied to be checked.

use std::borrow::Cow;

use jsonschema::JsonType;
use jsonschema::json::{self, Json, JsonNumber, Node, NodeIdentity};

use super::numbers;
use crate::value::view::{Children, View};
use crate::value::{Kind, Number, Value, budget};

/// Tells the validator that its instances are [`View`]s.
pub struct ViewJson;

impl Json for ViewJson {
    type Node<'a> = View<'a>;
    type PreparedKey = Box<[u8]>;
    type StringBuffer = ();

    const ACYCLIC: bool = true;

    fn prepare_key(key: &str) -> Box<[u8]> {
        key.as_bytes().into()
    }

    fn with_string_node<T>((): &mut (), string: &str, check: impl FnOnce(View<'_>) -> T) -> T {
        check(View::Built(&string.into()))
    }
}

impl<'a> Node<'a, ViewJson> for View<'a> {
    type Object = Container<'a>;
    type Array = Container<'a>;
    type Number = Numeral<'a>;

    #[inline]
    fn as_object(&self) -> Option<Container<'a>> {
        Container::of(*self, Kind::Object)
    }

    #[inline]
    fn as_array(&self) -> Option<Container<'a>> {
        Container::of(*self, Kind::Array)
    }

    #[inline]
    fn as_string(&self) -> Option<Cow<'a, str>> {
        self.as_str()
    }

    #[inline]
    fn as_number(&self) -> Option<Numeral<'a>> {
        Node::is_number(self).then_some(Numeral(*self))
    }

    #[inline]
    fn is_number(&self) -> bool {
        self.json_type() == JsonType::Number
    }

    #[inline]
    fn as_boolean(&self) -> Option<bool> {
        (self.kind() == Kind::Bool).then(|| View::to_value(*self).is_truthy())
    }

    #[inline]
    fn is_null(&self) -> bool {
        self.json_type() == JsonType::Null
    }

    #[inline]
    fn json_type(&self) -> JsonType {
        match self.kind() {
            Kind::Null => JsonType::Null,
            Kind::Bool => JsonType::Boolean,
            // NaN will be written as null.
            Kind::Number if self.is_nan() => JsonType::Null,
            Kind::Number => JsonType::Number,
            Kind::String => JsonType::String,
            Kind::Array => JsonType::Array,
            Kind::Object => JsonType::Object,
        }
    }

    fn equals_value(&self, expected: &serde_json::Value) -> bool {
        use serde_json::Value as Expected;
        match expected {
            Expected::Null => Node::is_null(self),
            Expected::Bool(truth) => self.as_boolean() == Some(*truth),
            Expected::String(text) => self.as_str().is_some_and(|own| own == *text),
            Expected::Number(number) => {
                Node::is_number(self) && View::to_value(*self).sort_order(&numbers::from_serde(number)).is_eq()
            }
            Expected::Array(elements) => self.as_array().is_some_and(|own| {
                self.count() == elements.len()
                    && json::Array::elements(&own).zip(elements).all(|(own, element)| own.equals_value(element))
            }),
            Expected::Object(members) => {
                self.kind() == Kind::Object
                    && self.count() == members.len()
                    && members
                        .iter()
                        .all(|(key, member)| self.get(key.as_bytes()).is_some_and(|own| own.equals_value(member)))
            }
        }
    }

    /// The validator calls this only to put the value in an error. We never show it, so a container's contents are left
    /// out.
    fn to_value(&self) -> Cow<'a, serde_json::Value> {
        Cow::Owned(match self.kind() {
            Kind::Array => vec![(); self.count()].into(),
            Kind::Object => serde_json::Map::new().into(),
            _ => super::to_serde(&View::to_value(*self), 0).unwrap_or_default(),
        })
    }

    #[inline]
    fn identity(&self) -> Option<NodeIdentity> {
        let (address, node) = self.address();
        Some(NodeIdentity::tagged(address, node))
    }
}

pub struct Container<'a> {
    view: View<'a>,
    /// With their number. They are found only on demand, since that takes a search for repeated keys.
    children: std::cell::OnceCell<(Children<'a>, usize)>,
}

impl<'a> Container<'a> {
    #[inline]
    fn of(view: View<'a>, kind: Kind) -> Option<Container<'a>> {
        budget::step_or_unwind();
        (view.kind() == kind).then(|| Container { view, children: Default::default() })
    }

    #[inline]
    fn children(&self) -> &(Children<'a>, usize) {
        self.children.get_or_init(|| self.view.children())
    }
}

pub struct MemberViews<'a>(Children<'a>);

impl<'a> Iterator for MemberViews<'a> {
    type Item = (Cow<'a, str>, View<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next_member()
    }
}

pub struct ElementViews<'a>(Children<'a>);

impl<'a> Iterator for ElementViews<'a> {
    type Item = View<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<View<'a>> {
        self.0.next_element()
    }
}

impl<'a> json::Object<'a, ViewJson> for Container<'a> {
    type Node = View<'a>;
    type MemberName = Cow<'a, str>;
    type MembersIter = MemberViews<'a>;

    #[inline]
    fn len(&self) -> usize {
        self.children().1
    }

    #[inline]
    fn get(&self, key: &Box<[u8]>) -> Option<View<'a>> {
        self.view.get(key)
    }

    #[inline]
    fn members(&self) -> MemberViews<'a> {
        MemberViews(self.children().0.clone())
    }
}

impl<'a> json::Array<'a, ViewJson> for Container<'a> {
    type Node = View<'a>;
    type ElementsIter = ElementViews<'a>;

    #[inline]
    fn len(&self) -> usize {
        self.children().1
    }

    #[inline]
    fn elements(&self) -> ElementViews<'a> {
        ElementViews(self.children().0.clone())
    }

    fn is_unique(&self) -> bool {
        let mut elements = Vec::from_iter(self.elements().map(View::to_value));
        elements.sort_unstable_by(Value::sort_order);
        elements.windows(2).all(|pair| pair[0].sort_order(&pair[1]).is_ne())
    }
}

pub struct Numeral<'a>(View<'a>);

impl Numeral<'_> {
    #[inline]
    fn number(&self) -> Number {
        View::as_number(self.0).unwrap_or(Number::Integer(0))
    }
}

impl JsonNumber for Numeral<'_> {
    fn as_u64(&self) -> Option<u64> {
        self.number().to_wide()?.try_into().ok()
    }

    fn as_i64(&self) -> Option<i64> {
        self.number().to_wide()?.try_into().ok()
    }

    fn as_f64(&self) -> Option<f64> {
        Some(self.number().to_f64().clamp(f64::MIN, f64::MAX))
    }

    fn as_str(&self) -> Cow<'_, str> {
        View::to_value(self.0).to_string().into()
    }

    fn to_number(&self) -> Cow<'_, serde_json::Number> {
        Cow::Owned(Node::to_value(&self.0).as_number().cloned().unwrap_or(0.into()))
    }

    #[inline]
    fn is_integer(&self) -> bool {
        self.0.is_plain_integer() || numbers::is_multiple(&View::to_value(self.0), &Value::Integer(1))
    }
}
