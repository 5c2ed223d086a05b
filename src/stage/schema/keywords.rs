//! The keywords that compare numbers, by their exact decimal values.
//!
//! The validator reads a schema as serde_json, whose numbers are doubles beyond 64 bits. So the text of a keyword
//! that a double would change travels beside it, under the keyword's name with [`EXACT`] before it.

use jsonschema::{Keyword, ValidationError};
use serde_json::Map;

use super::instance::ViewJson;
use super::numbers::{from_serde, is_multiple};
use crate::value::view::View;
use crate::value::{Comparison, Kind, Number, Result, Value, print};

const EXACT: &str = "exact:";
pub const KEYWORDS: [&str; 7] =
    ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "exact:const", "exact:enum"];
/// Keywords whose keys are the user's own names.
const MAPS: [&str; 6] = ["properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies"];

/// A schema as the validator reads it.
pub fn to_serde(value: &Value, depth: usize) -> Result<serde_json::Value> {
    convert(value, depth, true)
}

/// `has_keywords` is false for an object whose keys are the user's names: see [`MAPS`].
fn convert(value: &Value, depth: usize, has_keywords: bool) -> Result<serde_json::Value> {
    print::check_depth(depth.saturating_sub(1))?;
    Ok(match (value.kind(), value.as_number()) {
        (_, Some(Number::Integer(integer))) => integer.into(),
        (_, Some(Number::Large(large))) => large.into(),
        (_, Some(Number::Float(float))) => float.clamp(f64::MIN, f64::MAX).into(),
        (Kind::Bool, _) => value.is_truthy().into(),
        (Kind::String, _) => value.as_str().unwrap_or_default().into(),
        (Kind::Array, _) => {
            value.iterate()?.map(|element| convert(&element, depth + 1, true)).collect::<Result<_>>()?
        }
        (Kind::Object, _) => {
            let mut members = Map::new();
            for (key, member) in value.members().into_iter().flatten() {
                let key = key.as_str().unwrap_or_default().into_owned();
                let lists_values = matches!(&*key, "const" | "enum");
                if has_keywords && (lists_values || KEYWORDS.contains(&&*key)) && is_rounded(&member) {
                    members.insert(format!("{EXACT}{key}"), member.to_string().into());
                    if lists_values {
                        continue;
                    }
                }
                let is_map = has_keywords && MAPS.contains(&&*key);
                members.insert(key, convert(&member, depth + 1, !is_map)?);
            }
            members.into()
        }
        _ => serde_json::Value::Null,
    })
}

/// Whether a number in `value` is changed by a double, or shares its double with other integers.
fn is_rounded(value: &Value) -> bool {
    match value.as_number() {
        Some(Number::Float(float)) => float.abs() >= 1e15 || Value::Float(float).sort_order(value).is_ne(),
        Some(integer) => integer.to_f64().abs() >= 1e15,
        None => value.children().into_iter().flatten().any(|child| is_rounded(&child)),
    }
}

enum Rule {
    Bound(Comparison),
    Multiple,
    OneOf,
    /// Draft 4's `exclusiveMinimum: true`, which the bound itself looks at.
    Flag,
}

struct Exact {
    rule: Rule,
    /// The operand, as JSON and as the nearest double. A `Value` could not be shared between threads.
    text: String,
    float: f64,
    complaint: String,
}

/// Builds one of [`KEYWORDS`].
pub fn keyword(
    name: &str,
    schema: &Map<String, serde_json::Value>,
) -> Result<Box<dyn for<'a> Keyword<'a, ViewJson>>, ValidationError<'static>> {
    let operand = &schema[name];
    let exact = schema.get(&format!("{EXACT}{}", name.trim_start_matches(EXACT))).and_then(|text| text.as_str());
    let text = exact
        .map(String::from)
        .or(operand.as_number().map(|number| from_serde(number).to_string()))
        .unwrap_or_default();
    let is_set = |flag: &str| schema.get(flag).is_some_and(|flag| *flag == true);
    let (rule, complaint) = match name {
        "exact:const" => (Rule::OneOf, "is not the constant"),
        "exact:enum" => (Rule::OneOf, "is not one of"),
        _ if operand.is_boolean() && name.starts_with("exclusive") => (Rule::Flag, ""),
        _ if !operand.is_number() => return Err(ValidationError::schema(format!("`{name}` must be a number"))),
        "multipleOf" => (Rule::Multiple, "is not a multiple of"),
        "minimum" if !is_set("exclusiveMinimum") => {
            (Rule::Bound(Comparison::GreaterOrEqual), "is less than the minimum of")
        }
        "maximum" if !is_set("exclusiveMaximum") => {
            (Rule::Bound(Comparison::LessOrEqual), "is greater than the maximum of")
        }
        "minimum" | "exclusiveMinimum" => (Rule::Bound(Comparison::Greater), "is less than or equal to the minimum of"),
        _ => (Rule::Bound(Comparison::Less), "is greater than or equal to the maximum of"),
    };
    let complaint = format!("{complaint} {text}");
    let text = if name == "exact:const" { format!("[{text}]") } else { text };
    Ok(Box::new(Exact { rule, text, float: operand.as_f64().unwrap_or_default(), complaint }))
}

impl Exact {
    fn operand(&self) -> Value {
        Value::parse_number(self.text.as_bytes())
            .or_else(|| Value::parse(self.text.as_bytes()).ok())
            .unwrap_or_default()
    }
}

impl<'a> Keyword<'a, ViewJson> for Exact {
    fn validate(&self, instance: View<'a>) -> Result<(), ValidationError<'a>> {
        match self.is_valid(instance) {
            true => Ok(()),
            false => Err(ValidationError::custom(format!("the {} {}", instance.kind().name(), self.complaint))),
        }
    }

    fn is_valid(&self, instance: View<'a>) -> bool {
        let float = instance.as_number().map(Number::to_f64).filter(|float| !float.is_nan());
        match (&self.rule, float) {
            (Rule::OneOf, _) => self
                .operand()
                .children()
                .into_iter()
                .flatten()
                .any(|allowed| allowed.sort_order(&instance.to_value()).is_eq()),
            (Rule::Flag, _) | (_, None) => true,
            (Rule::Multiple, _) => is_multiple(&instance.to_value(), &self.operand()),
            // Rounding keeps the order of two numbers unless it makes them equal.
            (Rule::Bound(comparison), Some(float)) => {
                comparison.admits(match float.clamp(f64::MIN, f64::MAX).partial_cmp(&self.float) {
                    Some(order) if order.is_ne() => order,
                    _ => instance.to_value().sort_order(&self.operand()),
                })
            }
        }
    }
}
