//! Reading and changing values along a chain of steps, which is the only kind of path that jackson-jq has.

use std::ops::Range;

use super::access::{BAD_INDEX, cannot_index, cannot_iterate, cannot_slice, child};
use super::evaluate::{Evaluator, Outputs, with_copies};
use super::{fatal, java, operators};
use crate::program::syntax::{Expression, Form, Operator, Step};
use crate::program::{Runtime, Segment};
use crate::value::{Array, Error, Kind, Object, Result, Value};

pub const BAD_SLICE: &str = "Start and end indices of an {type} slice must be numbers";
pub const ABSENT_PARENT: &str = "del cannot go through a key or an index that is absent";
pub const ABSENT_INDEX: &str = "the index is outside the array";

/// A step with its keys computed.
pub struct ComputedStep {
    selection: Selection,
    is_optional: bool,
}

enum Selection {
    None,
    Names(Vec<Value>),
    Indexes(Vec<i64>),
    Slices(Vec<(i64, i64)>),
    All,
}

/// Why an expression is no path.
#[derive(Clone, Copy)]
pub enum NoPath {
    NoSteps,
    /// It has steps, but they start from something other than `.`.
    OtherBase,
}

/// The steps of `.a[0].b`, each with whether it is optional.
pub fn path_of(mut expression: &Expression) -> Result<Vec<(&Step, bool)>, NoPath> {
    let mut steps = Vec::new();
    loop {
        expression = match &expression.form {
            Form::Group(inner) => inner,
            Form::Access { target, step, optional } => {
                steps.push((step, *optional));
                target
            }
            _ if steps.is_empty() => return Err(NoPath::NoSteps),
            Form::Identity => return Ok(steps.into_iter().rev().collect()),
            _ => return Err(NoPath::OtherBase),
        }
    }
}

/// What is to stand in place of a value, or `None` to delete it.
type Change<'a> = &'a mut dyn FnMut(Value) -> Result<Option<Value>>;

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn resolve(&self, step: &'a Step, is_optional: bool, input: &Value) -> Result<ComputedStep> {
        let selection = match step {
            Step::Iterate => Ok(Selection::All),
            Step::Index(key) => {
                let keys = self.outputs(key, input.clone())?;
                let indexes = Vec::from_iter(keys.iter().filter_map(java::whole));
                match keys.iter().find(|key| key.kind() != Kind::String && java::whole(key).is_none()) {
                    // jackson-jq names the type of the input here, and not that of what is indexed.
                    Some(other) => Err(Error::about(BAD_INDEX, [input, other])),
                    None if keys.is_empty() => Ok(Selection::None),
                    None if indexes.is_empty() => Ok(Selection::Names(keys)),
                    None if indexes.len() == keys.len() => Ok(Selection::Indexes(indexes)),
                    None => return Err(Error::new("bad index")),
                }
            }
            Step::Slice(start, end) => {
                let bounds = |bound: &'a Option<Box<Expression>>, absent: i64| match bound {
                    Some(bound) => self.outputs(bound, input.clone()),
                    None => Ok(vec![Value::Integer(absent)]),
                };
                let (starts, ends) = (bounds(start, 0)?, bounds(end, i32::MAX.into())?);
                Array::reserve(&mut Vec::new(), starts.len().saturating_mul(ends.len()))?;
                let pairs =
                    starts.iter().flat_map(|start| ends.iter().map(|end| java::whole(start).zip(java::whole(end))));
                pairs.collect::<Option<_>>().map(Selection::Slices).ok_or_else(|| Error::about(BAD_SLICE, [input]))
            }
        };
        let selection = selection.or_else(|error| if is_optional { Ok(Selection::None) } else { Err(error) })?;
        Ok(ComputedStep { selection, is_optional })
    }

    fn resolve_all(&self, steps: Vec<(&'a Step, bool)>, input: &Value) -> Result<Vec<ComputedStep>> {
        steps.into_iter().map(|(step, is_optional)| self.resolve(step, is_optional, input)).collect()
    }

    pub(super) fn assign(
        &self,
        left: &'a Expression,
        operator: Operator,
        right: &'a Expression,
        input: Value,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let steps = path_of(left).map_err(|why| match why {
            NoPath::NoSteps => Error::new("left hand side must be FieldAccess"),
            NoPath::OtherBase => Error::new("cannot update value"),
        });
        let path = self.resolve_all(steps?, &input)?;
        let mut write = |input, change: Change| {
            Array::push(
                outputs,
                Edit { runtime: self.runtime, creates: true, change }.along(&path, Some(input))?.unwrap_or_default(),
            )
        };
        if operator == Operator::Update {
            return write(input, &mut |old| Ok(Some(self.outputs(right, old)?.pop().unwrap_or_default())));
        }
        with_copies(self.outputs(right, input.clone())?, input).try_for_each(|(operand, input)| {
            write(input, &mut |old| operators::apply(operator, old, &operand).map(Some))
        })
    }

    pub(super) fn delete(&self, path: &'a Expression, input: Value) -> Result<Value> {
        let steps = path_of(path).map_err(|_| Error::new("1st argument to del() must be a field access"))?;
        let path = self.resolve_all(steps, &input)?;
        let mut edit = Edit { runtime: self.runtime, creates: false, change: &mut |_| Ok(None) };
        edit.along(&path, Some(input)).map(Option::unwrap_or_default)
    }
}

impl ComputedStep {
    pub fn read(&self, value: &Value, outputs: &mut Outputs) -> Result<()> {
        let mut found = |part: Result<Value>| match part {
            Err(error) if self.is_optional && error.is_catchable() => Ok(()),
            part => Array::push(outputs, part?),
        };
        match &self.selection {
            Selection::None => Ok(()),
            Selection::Names(names) => names.iter().try_for_each(|name| found(child(value, name))),
            Selection::Indexes(indexes) => {
                indexes.iter().try_for_each(|&index| found(child(value, &Value::Integer(index))))
            }
            Selection::Slices(slices) => slices.iter().try_for_each(|&(start, end)| match value.kind() {
                Kind::Null | Kind::String | Kind::Array => {
                    found(value.index(&Segment::Slice(Some(start), Some(end)).to_key()))
                }
                _ => found(Err(cannot_slice(value))),
            }),
            Selection::All => match value.children() {
                Some(mut children) => children.try_for_each(|child| found(Ok(child))),
                None => found(Err(cannot_iterate(value))),
            },
        }
    }
}

struct Edit<'e> {
    runtime: &'e Runtime,
    /// Whether what is absent is made, as it is by every edit but `del`.
    creates: bool,
    change: Change<'e>,
}

impl Edit<'_> {
    /// `value` and the result are `None` for a place that is absent.
    fn along(&mut self, path: &[ComputedStep], value: Option<Value>) -> Result<Option<Value>> {
        self.runtime.enter()?;
        let Some((step, rest)) = path.split_first() else { return (self.change)(value.unwrap_or_default()) };
        let value = match value {
            value if matches!(step.selection, Selection::None) => {
                return Ok(value.or(self.creates.then_some(Value::Null)));
            }
            None if !self.creates => return Err(fatal(ABSENT_PARENT)),
            value => value.unwrap_or_default(),
        };
        let misfit = match (&step.selection, value.kind()) {
            (Selection::Names(_) | Selection::Indexes(_), Kind::Null) if !self.creates => return Ok(Some(value)),
            (Selection::Names(names), Kind::Null | Kind::Object) => return self.members(names, rest, value).map(Some),
            (Selection::Indexes(indexes), Kind::Null) if indexes.iter().any(|&index| index < 0) => {
                return Err(Error::new("Out of bounds negative array index"));
            }
            (Selection::Indexes(indexes), Kind::Null | Kind::Array) => {
                return self.elements(indexes, rest, value).map(Some);
            }
            (Selection::Slices(_), Kind::Null) => {
                let replacement = self.along(rest, Some(value))?.ok_or_else(|| fatal(ABSENT_PARENT))?;
                return Ok(Some(slice_replacement(replacement)?.into()));
            }
            (Selection::Slices(slices), Kind::Array) => return self.slices(slices, rest, value).map(Some),
            (Selection::Slices(_), Kind::String) => {
                return Err(Error::new("Cannot update field at object index of string"));
            }
            (Selection::All, Kind::Object) => {
                let names = Vec::from_iter(value.members().into_iter().flatten().map(|(name, _)| name));
                return self.members(&names, rest, value).map(Some);
            }
            (Selection::All, Kind::Array) => {
                let indexes = Vec::from_iter(0..value.count().unwrap_or_default() as i64);
                return self.elements(&indexes, rest, value).map(Some);
            }
            (Selection::All | Selection::None, _) => return Err(cannot_iterate(&value)),
            (Selection::Names(names), _) => cannot_index(&value, &names[0]),
            (Selection::Indexes(_), _) => cannot_index(&value, &Value::Integer(0)),
            (Selection::Slices(_), _) => cannot_slice(&value),
        };
        if step.is_optional { Ok(Some(value)) } else { Err(misfit) }
    }

    fn members(&mut self, names: &[Value], rest: &[ComputedStep], mut value: Value) -> Result<Value> {
        let mut object: Object = value.object_mut().map(std::mem::take).unwrap_or_default();
        for name in names {
            let bytes = name.as_bytes().unwrap_or_default();
            match self.along(rest, object.get_mut(&bytes).map(std::mem::take))? {
                Some(changed) => object.insert(name.clone(), changed),
                None => drop(object.remove(&bytes)),
            }
        }
        Ok(object.into())
    }

    fn elements(&mut self, indexes: &[i64], rest: &[ComputedStep], value: Value) -> Result<Value> {
        let (mut elements, mut deleted) = (value.into_elements().unwrap_or_default(), Vec::new());
        let length = elements.len() as i64;
        for &index in indexes {
            let position = usize::try_from(if index < 0 { index + length } else { index }).ok();
            let old = position.and_then(|position| elements.get_mut(position)).map(std::mem::take);
            match (self.along(rest, old)?, position) {
                (Some(changed), Some(position)) => {
                    let missing = position.saturating_add(1).saturating_sub(elements.len());
                    Array::reserve(&mut elements, missing)?;
                    elements.resize(elements.len() + missing, Value::Null);
                    elements[position] = changed;
                }
                (None, Some(position)) if position < elements.len() => deleted.push(position),
                _ => return Err(fatal(ABSENT_INDEX)),
            }
        }
        if !deleted.is_empty() {
            deleted.sort_unstable();
            let mut positions = 0..;
            elements.retain(|_| positions.next().is_some_and(|position| deleted.binary_search(&position).is_err()));
        }
        Ok(elements.into())
    }

    fn slices(&mut self, slices: &[(i64, i64)], rest: &[ComputedStep], value: Value) -> Result<Value> {
        let mut elements = value.into_elements().unwrap_or_default();
        for &(start, end) in slices {
            let range = range_in(elements.len(), start, end);
            let replacement = self.along(rest, Some(elements[range.clone()].to_vec().into()))?;
            let replacement = replacement.map(slice_replacement).transpose()?.unwrap_or_default();
            Array::reserve(&mut elements, replacement.len())?;
            elements.splice(range, replacement);
        }
        Ok(elements.into())
    }
}

fn range_in(length: usize, start: i64, end: i64) -> Range<usize> {
    let [start, end] = [start, end]
        .map(|bound| if bound < 0 { bound + length as i64 } else { bound }.clamp(0, length as i64) as usize);
    start..end.max(start)
}

fn slice_replacement(value: Value) -> Result<Vec<Value>> {
    value.into_elements().map_err(|_| Error::new("A slice of an array can only be assigned another array"))
}
