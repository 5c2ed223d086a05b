//! Azure's aggregate stage: tumbling windows by each message's timestamp, one series per partition.

use foldhash::HashMap;

use super::envelope::{self, Partitioning, moment};
use super::settings;
use crate::definition::{Finding, Node};
use crate::stage::{Barrier, Gatherer, Group, Place};
use crate::value::{Arithmetic, Error, Kind, Object, Result, Value};

#[derive(Clone, Copy, PartialEq)]
enum Function {
    Sum,
    Average,
    Min,
    Max,
    Count,
    First,
    Last,
    Collect,
}

const FUNCTIONS: [(&str, Function); 8] = [
    ("sum", Function::Sum),
    ("average", Function::Average),
    ("min", Function::Min),
    ("max", Function::Max),
    ("count", Function::Count),
    ("first", Function::First),
    ("last", Function::Last),
    ("collect", Function::Collect),
];

pub struct Aggregate {
    window_nanoseconds: i128,
    properties: Vec<Property>,
    partitioning: Partitioning,
}

struct Property {
    function: Function,
    input: Place,
    output: Place,
}

impl Aggregate {
    pub fn read(node: &Node, partitioning: Partitioning) -> Result<Aggregate, Finding> {
        let window = node.require("window")?;
        if let Some(kind) =
            window.get("type").filter(|kind| !kind.text().is_ok_and(|kind| kind.eq_ignore_ascii_case("tumbling")))
        {
            return Err(kind.invalid(format!("the window type {} is not emulated: only \"tumbling\" is", kind.value)));
        }
        let duration = settings::duration(&window.require("size")?, "the window's size")?;
        let properties = node.require("properties")?.list()?.iter().map(Property::read).collect::<Result<_, _>>()?;
        Ok(Aggregate { window_nanoseconds: duration.as_nanos(), properties, partitioning })
    }
}

impl Property {
    fn read(node: &Node) -> Result<Property, Finding> {
        Ok(Property {
            function: settings::choice(&node.require("function")?, "function", &FUNCTIONS)?,
            input: settings::place(&node.require("inputPath")?)?,
            output: settings::place(&node.require("outputPath")?)?,
        })
    }

    /// The message's value, if it has one that the function can take.
    fn value_in(&self, message: &Value) -> Result<Option<Value>> {
        let Some(value) = self.input.find(message) else { return Ok(None) };
        let takes = match (self.function, value.kind()) {
            (Function::Sum | Function::Average, kind) if kind != Kind::Number => "numbers",
            (Function::Min | Function::Max, Kind::Null | Kind::Bool | Kind::Object) => "numbers, strings and arrays",
            _ => return Ok(Some(envelope::detached(value))),
        };
        let function = FUNCTIONS[self.function as usize].0;
        Err(Error::new(format!("{function} takes {takes}, but {} holds {}", self.input, value.kind().name()))
            .with_input(&value))
    }
}

/// What one function has made of a window's values so far.
#[derive(Clone, Default)]
struct State {
    count: usize,
    value: Value,
}

impl State {
    fn add(&mut self, function: Function, value: Value) -> Result<()> {
        let so_far = std::mem::take(&mut self.value);
        self.value = match function {
            Function::Sum | Function::Average => Arithmetic::Add.apply(so_far, &value)?,
            Function::Collect => Arithmetic::Add.apply(so_far, &vec![value].into())?,
            _ if self.count == 0 => value,
            Function::Min if order(&value, &so_far).is_lt() => value,
            Function::Max if order(&value, &so_far).is_gt() => value,
            Function::Last => value,
            _ => so_far,
        };
        self.count += 1;
        Ok(())
    }

    fn result(self, function: Function) -> Option<Value> {
        match function {
            Function::Count => Some(self.count.into()),
            Function::Collect if self.count == 0 => Some(Vec::new().into()),
            _ if self.count == 0 => None,
            Function::Average => Arithmetic::Divide.apply(self.value, &self.count.into()).ok(),
            _ => Some(self.value),
        }
    }
}

/// Datetimes arrive as text, and are ordered by their instant.
fn order(left: &Value, right: &Value) -> std::cmp::Ordering {
    moment(left).zip(moment(right)).map_or_else(|| left.compare(right), |(left, right)| left.cmp(&right))
}

struct Window {
    number: i128,
    group: u64,
    states: Vec<State>,
}

struct Windows<'a> {
    aggregate: &'a Aggregate,
    /// By partition.
    open: HashMap<String, Window>,
    groups: u64,
}

impl Barrier for Aggregate {
    fn start(&self) -> Box<dyn Gatherer + '_> {
        Box::new(Windows { aggregate: self, open: HashMap::default(), groups: 0 })
    }
}

impl Windows<'_> {
    fn close(&self, Window { group, states, .. }: Window) -> Group {
        let mut message = Value::from(Object::default());
        for (property, state) in self.aggregate.properties.iter().zip(states) {
            // Azure's writes replace what is in their way, so only an absurd index can fail.
            state.result(property.function).map(|result| property.output.write(&mut message, result));
        }
        (group, message)
    }
}

impl Gatherer for Windows<'_> {
    fn add(&mut self, message: Value, closed: &mut Vec<Group>) -> Result<u64> {
        let properties = &self.aggregate.properties;
        let timestamp = envelope::timestamp(&message).ok_or_else(|| envelope::no_timestamp("a window"))?;
        let number = timestamp.as_nanosecond().div_euclid(self.aggregate.window_nanoseconds);
        let values = properties.iter().map(|property| property.value_in(&message)).collect::<Result<Vec<_>>>()?;

        let partition = self.aggregate.partitioning.of(&message)?;
        match self.open.get(&partition).map(|window| number.cmp(&window.number)) {
            Some(std::cmp::Ordering::Less) => {
                return Err(Error::new("the message is late: a later window of its partition has begun"));
            }
            Some(std::cmp::Ordering::Greater) => {
                closed.extend(self.open.remove(&partition).map(|window| self.close(window)))
            }
            _ => {}
        }
        self.groups += 1;
        let window = self.open.entry(partition).or_insert_with(|| Window {
            number,
            group: self.groups,
            states: vec![State::default(); properties.len()],
        });
        for ((state, property), value) in window.states.iter_mut().zip(properties).zip(values) {
            value.map_or(Ok(()), |value| state.add(property.function, value))?;
        }
        Ok(window.group)
    }

    fn finish(&mut self, closed: &mut Vec<Group>) {
        let mut windows = Vec::from_iter(std::mem::take(&mut self.open).into_values());
        windows.sort_by_key(|window| (window.number, window.group));
        closed.extend(windows.into_iter().map(|window| self.close(window)));
    }
}
