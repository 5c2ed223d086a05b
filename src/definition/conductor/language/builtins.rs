//! The builtins with native code. Those that agree with jq's call jq's.

use super::access::cannot_iterate;
use super::call::{Call, expect_text, java_name};
use super::evaluate::{BREAK, Evaluator, Outputs};
use super::java::{self, Number};
use super::{fatal, formats, operators, regex};
use crate::program::syntax::Expression;
use crate::value::Kind::{self, Array as List, Null, Object, String as Text};
use crate::value::{self, Arithmetic, Array, Cause, Error, Result, Value};

pub const ENDLESS_SEARCH: &str = "a search for empty text never ends in Conductor";
pub const NO_ENTRY_KEY: &str = "Cannot use {} as object key";

pub struct Builtin {
    pub name: &'static str,
    pub arity: usize,
    /// The types of input that it takes, or none for all.
    inputs: &'static [Kind],
    function: Function,
}

enum Function {
    /// jq's own of that name.
    Shared,
    /// Of the input, and of each choice of operands.
    OfValues(fn(&Value, &[Value]) -> Result<Value>),
    /// Of a number, to a double.
    OfDouble(fn(f64) -> f64),
    /// Runs its arguments itself.
    OfCode(fn(&Call, Value, &mut Outputs) -> Result<()>),
}

use Function::{OfCode, OfDouble, OfValues, Shared};

const fn builtin(name: &'static str, arity: usize, inputs: &'static [Kind], function: Function) -> Builtin {
    Builtin { name, arity, inputs, function }
}

const ANY: &[Kind] = &[];
const NUMBER: &[Kind] = &[Kind::Number];

pub const BUILTINS: &[Builtin] = &[
    builtin("null", 0, ANY, OfValues(|_, _| Ok(Value::Null))),
    builtin("true", 0, ANY, OfValues(|_, _| Ok(true.into()))),
    builtin("false", 0, ANY, OfValues(|_, _| Ok(false.into()))),
    builtin("not", 0, ANY, OfValues(|input, _| Ok((!input.is_truthy()).into()))),
    builtin("empty", 0, ANY, OfCode(|_, _, _| Ok(()))),
    builtin("break", 0, ANY, OfValues(|_, _| Err(Error::new(BREAK)))),
    builtin("error", 1, ANY, OfValues(|_, message| raise(&message[0]))),
    builtin("type", 0, ANY, Shared),
    builtin("length", 0, ANY, OfValues(|input, _| length(input))),
    builtin("range", 3, ANY, OfCode(range)),
    builtin("infinite", 0, ANY, Shared),
    builtin("nan", 0, ANY, Shared),
    builtin("isinfinite", 0, ANY, Shared),
    builtin("isnan", 0, ANY, Shared),
    builtin("floor", 0, NUMBER, OfDouble(f64::floor)),
    builtin("sqrt", 0, NUMBER, OfDouble(f64::sqrt)),
    builtin("log2", 0, NUMBER, OfDouble(|float| float.ln() / std::f64::consts::LN_2)),
    builtin("sin", 0, NUMBER, OfDouble(f64::sin)),
    builtin("cos", 0, NUMBER, OfDouble(f64::cos)),
    builtin("atan", 0, NUMBER, OfDouble(f64::atan)),
    builtin("pow", 2, ANY, OfValues(|_, operands| doubles("pow", operands).map(|[x, y]| java::narrowed(x.powf(y))))),
    builtin("tostring", 0, ANY, OfValues(|input, _| java::text(input).map(Value::from))),
    builtin("tojson", 0, ANY, OfValues(|input, _| formats::to_json(input))),
    builtin("tonumber", 0, ANY, OfValues(|input, _| formats::to_number(input))),
    builtin("fromjson", 0, &[Text], OfValues(|input, _| formats::from_json(input))),
    builtin("utf8bytelength", 0, ANY, Shared),
    builtin("ascii_downcase", 0, &[Text], Shared),
    builtin("ascii_upcase", 0, &[Text], Shared),
    builtin("startswith", 1, &[Text], Shared),
    builtin("endswith", 1, &[Text], Shared),
    builtin(
        "ltrimstr",
        1,
        &[Text],
        OfValues(|input, affix| trim("ltrimstr", input, affix, |text, affix| text.strip_prefix(affix))),
    ),
    builtin(
        "rtrimstr",
        1,
        &[Text],
        OfValues(|input, affix| trim("rtrimstr", input, affix, |text, affix| text.strip_suffix(affix))),
    ),
    builtin("explode", 0, &[Text], OfValues(|input, _| units(input).map(Value::from))),
    builtin("implode", 0, &[List], OfValues(|input, _| implode(input))),
    builtin("split", 1, &[Text], OfValues(|input, separator| split(input, &separator[0]))),
    builtin("join", 1, ANY, OfValues(|input, separator| join(input, &separator[0]))),
    builtin("test", 2, &[Text], OfCode(regex::test)),
    builtin("match", 2, &[Text], OfCode(regex::matches)),
    builtin("sub", 3, &[Text], OfCode(regex::substitute)),
    builtin(
        "keys",
        0,
        &[Object, List],
        OfValues(|input, _| Ok(java::sorted_members(input).into_iter().map(|(key, _)| key).collect())),
    ),
    builtin("keys_unsorted", 0, &[Object, List], Shared),
    builtin("to_entries", 0, &[Object, List], Shared),
    builtin("from_entries", 0, ANY, OfValues(|input, _| from_entries(input))),
    builtin("has", 1, &[Object, List], OfValues(|input, key| has(input, &key[0]))),
    builtin("contains", 1, ANY, Shared),
    builtin("reverse", 0, &[List], Shared),
    builtin("flatten", 1, &[List, Object], Shared),
    builtin("indices", 1, &[Text, List], OfValues(|input, part| indices(input, &part[0]))),
    builtin("index", 1, &[Text, List], OfValues(|input, part| Ok(indices(input, &part[0])?.at(0).unwrap_or_default()))),
    builtin(
        "rindex",
        1,
        &[Text, List],
        OfValues(|input, part| Ok(indices(input, &part[0])?.at(-1).unwrap_or_default())),
    ),
    builtin(
        "sort",
        1,
        &[List],
        OfCode(|call, input, outputs| Array::push(outputs, groups(call, &input)?.concat().into())),
    ),
    builtin(
        "group",
        1,
        &[List],
        OfCode(|call, input, outputs| {
            Array::push(outputs, groups(call, &input)?.into_iter().map(Value::from).collect())
        }),
    ),
    builtin(
        "min",
        1,
        &[List],
        OfCode(|call, input, outputs| {
            Array::push(outputs, groups(call, &input)?.into_iter().flatten().next().unwrap_or_default())
        }),
    ),
    builtin(
        "max",
        1,
        &[List],
        OfCode(|call, input, outputs| Array::push(outputs, groups(call, &input)?.concat().pop().unwrap_or_default())),
    ),
    builtin("paths", 1, ANY, OfCode(|call, input, outputs| paths(call, &input, &mut Vec::new(), outputs))),
    builtin(
        "del",
        1,
        &[Object, List, Null],
        OfCode(|call, input, outputs| Array::push(outputs, call.evaluator.delete(&call.arguments[0], input)?)),
    ),
];

pub fn find(name: &str, arity: usize) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.arity == arity && builtin.name == name)
}

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn call_builtin(
        &self,
        name: &str,
        arguments: &'a [Expression],
        input: Value,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let missing = || Error::new(format!("Function {name}/{} does not exist", arguments.len()));
        let Builtin { inputs, function, .. } = find(name, arguments.len()).ok_or_else(missing)?;
        if !inputs.is_empty() && !inputs.contains(&input.kind()) {
            let (found, expected) =
                (java_name(input.kind()), Vec::from_iter(inputs.iter().copied().map(java_name)).join(", "));
            return Err(Error::new(format!("{name} is not applicable to {found}; expected one of [{expected}]"))
                .with_input(&input));
        }
        let call = Call { evaluator: *self, arguments };
        let mut for_each_choice = |function: &dyn Fn(&[Value]) -> Result<Value>| {
            call.operands(&input)?.iter().try_for_each(|operands| Array::push(outputs, function(operands)?))
        };
        match function {
            Shared => for_each_choice(&|operands| self.runtime.call_builtin(name, &input, operands)),
            OfValues(function) => for_each_choice(&|operands| function(&input, operands)),
            OfDouble(function) => Array::push(outputs, Value::Float(function(input.as_f64().unwrap_or_default()))),
            OfCode(function) => function(&call, input, outputs),
        }
    }
}

fn raise(message: &Value) -> Result<Value> {
    let text = if message.is_container() { String::new() } else { java::bare_text(message)? };
    Err(Cause::Thrown(text.into()).into())
}

fn length(input: &Value) -> Result<Value> {
    match (input.as_f64(), input.as_bytes()) {
        (Some(float), _) => Ok(java::narrowed(float.abs())),
        (_, Some(text)) => Ok(value::count_characters(&text).into()),
        _ if input.kind() == Kind::Bool => Err(Error::about("{} has no length", [input])),
        _ => Ok(input.count().unwrap_or_default().into()),
    }
}

fn doubles<const N: usize>(name: &str, operands: &[Value]) -> Result<[f64; N]> {
    let floats = operands.iter().map(Value::as_f64).collect::<Option<Vec<_>>>();
    floats
        .and_then(|floats| floats.try_into().ok())
        .ok_or_else(|| Error::new(format!("arguments of {name}() must be NUMBER")))
}

fn range(call: &Call, input: Value, outputs: &mut Outputs) -> Result<()> {
    for operands in call.operands(&input)? {
        let [mut next, end, step] = doubles("range", &operands)?;
        while (step > 0.0 && next < end) || (step < 0.0 && next > end) {
            call.evaluator.runtime.tick()?;
            Array::push(outputs, java::narrowed(next))?;
            next += step;
        }
    }
    Ok(())
}

fn trim(
    name: &str,
    input: &Value,
    affix: &[Value],
    strip: for<'t> fn(&'t str, &str) -> Option<&'t str>,
) -> Result<Value> {
    expect_text(name, "1st", &affix[0])?;
    let [text, affix] = [input, &affix[0]].map(|string| string.as_str().unwrap_or_default());
    Ok(strip(&text, &affix).unwrap_or(&text).into())
}

/// The UTF-16 of a string, or the elements of an array.
fn units(input: &Value) -> Result<Vec<Value>> {
    input.claim(size_of::<Value>())?;
    Ok(match input.as_str() {
        Some(text) => text.encode_utf16().map(|unit| Value::Integer(unit.into())).collect(),
        None => input.elements().into_iter().flatten().collect(),
    })
}

fn implode(input: &Value) -> Result<Value> {
    let units =
        input.iterate()?.map(|code| operators::as_int(&code).map(|code| code as u16)).collect::<Option<Vec<_>>>();
    let units = units.ok_or_else(|| Error::new("input to implode() must be a list of codepoints"))?;
    Ok(String::from_utf16_lossy(&units).into())
}

fn split(input: &Value, separator: &Value) -> Result<Value> {
    expect_text("split", "1st", separator)?;
    operators::split(input.clone(), separator).map(Value::from)
}

/// What has no elements gives empty text.
fn join(input: &Value, separator: &Value) -> Result<Value> {
    input.children().into_iter().flatten().enumerate().try_fold("".into(), |joined, (position, element)| {
        let joined = if position == 0 { joined } else { Arithmetic::Add.apply(joined, separator)? };
        let is_spelt = matches!(element.kind(), Kind::Bool | Kind::Number);
        Arithmetic::Add.apply(joined, &if is_spelt { java::text(&element)?.into() } else { element })
    })
}

fn from_entries(input: &Value) -> Result<Value> {
    let member = |entry: Value| {
        let first_of = |names: &[&str]| names.iter().find_map(|name| entry.get(name)).unwrap_or_default();
        match first_of(&["key", "Key", "name", "Name"]) {
            key if key.kind() == Text => Ok((key, first_of(&["value", "Value"]))),
            other => Err(Error::about(NO_ENTRY_KEY, [&other])),
        }
    };
    input
        .children()
        .ok_or_else(|| cannot_iterate(input))?
        .map(member)
        .collect::<Result<value::Object>>()
        .map(Value::from)
}

fn has(input: &Value, key: &Value) -> Result<Value> {
    match (input.kind(), key.as_bytes(), Number::of(key)) {
        (Object, Some(name), _) => Ok(input.get(name).is_some().into()),
        (List, _, Some(Number::Long(index))) => Ok((index >= 0 && input.at(index).is_some()).into()),
        (Object, ..) => Err(Error::new("argument 1 of has() must be string for object input")),
        _ => Err(Error::new("argument 1 of has() must be int for array input")),
    }
}

fn indices(input: &Value, part: &Value) -> Result<Value> {
    let wanted = match (input.kind(), part.kind()) {
        (Text, Text) if *part == "".into() => return Err(fatal(ENDLESS_SEARCH)),
        (Text, Text) | (List, List) => units(part)?,
        (List, _) => vec![part.clone()],
        _ => return Err(Error::new("indices() is not applicable to STRING")),
    };
    let is_wanted = |found: &[Value]| found.iter().zip(&wanted).all(|(left, right)| java::compare(left, right).is_eq());
    let all = if wanted.is_empty() { Vec::new() } else { units(input)? };
    Ok(all
        .windows(wanted.len().max(1))
        .enumerate()
        .filter(|(_, found)| is_wanted(found))
        .map(|(position, _)| position.into())
        .collect())
}

/// The elements in the order of what the argument makes of them, with equal ones together.
fn groups(call: &Call, input: &Value) -> Result<Vec<Vec<Value>>> {
    let keyed = input.iterate()?.map(|element| Ok((Value::from(call.run(0, &element)?), element)));
    let mut keyed = keyed.collect::<Result<Vec<_>>>()?;
    keyed.sort_by(|(left, _), (right, _)| java::compare(left, right));
    let groups = keyed.chunk_by(|(left, _), (right, _)| java::compare(left, right).is_eq());
    Ok(groups.map(|group| group.iter().map(|(_, element)| element.clone()).collect()).collect())
}

fn paths(call: &Call, parent: &Value, path: &mut Vec<Value>, outputs: &mut Outputs) -> Result<()> {
    for (key, child) in parent.entries().into_iter().flatten() {
        path.push(key);
        call.run(0, &child)?
            .iter()
            .filter(|verdict| verdict.is_truthy())
            .try_for_each(|_| Array::push(outputs, path.clone().into()))?;
        paths(call, &child, path, outputs)?;
        path.pop();
    }
    Ok(())
}
