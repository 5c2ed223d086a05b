//! Code that computes one value from operands: constructors, operators and builtins.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::variables::Slot;
use super::{Planner, located, located_value, pass};
use crate::program::builtins::{Builtin, Function};
use crate::program::flow::{Code, Flow, One, Stop, lend};
use crate::program::term::{Constant, Node, Site, Term};
use crate::value::view::View;
use crate::value::{Arithmetic, Array, Error, Fields, Name, Object, Value, push_with};

/// A single-valued term. The commonest kinds are read in place, without a call through a pointer.
pub enum Operand {
    /// The flag says whether it may be taken.
    Input(bool),
    Constant(Value),
    Variable(Slot),
    Fields(Fields, Vec<Site>),
    Computed(One),
}

impl Operand {
    #[inline(always)]
    pub fn get(&self, input: &mut Value) -> Flow<Value> {
        match self {
            Operand::Input(last) => Ok(pass(input, *last)),
            Operand::Constant(value) => Ok(value.clone()),
            Operand::Variable(slot) => Ok(slot.borrow().clone()),
            Operand::Fields(fields, sites) => read_fields(input, fields, sites),
            Operand::Computed(one) => one(input),
        }
    }

    /// The value, if it is the input or a part of that which can be seen without making it.
    #[inline(always)]
    pub fn view<'a>(&self, input: &'a Value) -> Option<View<'a>> {
        match self {
            Operand::Input(_) => Some(View::of(input)),
            Operand::Fields(fields, _) => input.node_at(fields).map(|(document, node)| View::Node(document, node)),
            _ => None,
        }
    }

    /// Lends the value to `read`, which spares a constant its clone.
    #[inline(always)]
    pub fn with<T>(&self, input: &mut Value, read: impl FnOnce(&Value, &mut Value) -> Flow<T>) -> Flow<T> {
        let computed;
        let value = match self {
            Operand::Constant(value) => value,
            _ => {
                computed = self.get(input);
                match computed {
                    Ok(ref value) => value,
                    Err(stop) => return Err(stop),
                }
            }
        };
        read(value, input)
    }
}

#[inline(always)]
pub fn read_fields(value: &Value, fields: &Fields, sites: &[Site]) -> Flow<Value> {
    match (value, &fields.names[..]) {
        _ if let Some((document, node)) = value.node_at(fields) => Ok(document.value(node)),
        (Value::Object(object), [name]) => Ok(object.get(&name.bytes).map_or(Value::Null, Value::clone)),
        (_, names) => read_other_fields(value, names, sites),
    }
}

#[inline(never)]
fn read_other_fields(value: &Value, names: &[Name], sites: &[Site]) -> Flow<Value> {
    value.fields(names).map_err(|error| {
        let failed = (1..names.len()).take_while(|&length| value.fields(&names[..length]).is_ok()).count();
        error.at(&sites[failed]).into()
    })
}

/// The names and sites of the `.a.b.c` that `steps` starts with.
pub fn leading_fields(steps: &[Term]) -> (Fields, Vec<Site>) {
    let fields = Fields::from_iter(steps.iter().map_while(Term::as_field).map(Name::new));
    let sites = steps[..fields.names.len()].iter().map(|step| step.site.clone()).collect();
    (fields, sites)
}

/// The keys of an object, if they are all constant and distinct.
pub fn constant_keys(operands: &[Term]) -> Option<Vec<&str>> {
    let names = Vec::from_iter(operands.iter().step_by(2).filter_map(Term::as_string));
    (foldhash::HashSet::from_iter(&names).len() * 2 == operands.len()).then_some(names)
}

/// The operands of a builtin.
pub enum Operands {
    Constant(Vec<Value>),
    Computed(Vec<Operand>),
}

impl Operands {
    #[inline(always)]
    fn with<T>(&self, input: &mut Value, call: impl FnOnce(&mut Value, &[Value]) -> Flow<T>) -> Flow<T> {
        let operands = match self {
            Operands::Constant(values) => return call(input, values),
            Operands::Computed(operands) if let [only] = &operands[..] => {
                return only.with(input, |value, input| call(input, std::slice::from_ref(value)));
            }
            Operands::Computed(operands) => operands,
        };
        let mut values = SmallVec::<[Value; 6]>::new();
        for operand in operands.iter().rev() {
            values.push(operand.get(input)?.moved());
        }
        values.reverse();
        call(input, &values)
    }
}

impl<'a> Planner<'a> {
    pub(super) fn operand(&mut self, term: &'a Term, last: bool) -> Operand {
        match (&term.node, leading_fields(term.steps())) {
            (Node::Identity, _) => Operand::Input(last),
            (Node::Constant(Constant::Packed(packed)), _) => Operand::Constant(self.runtime.unpack(packed)),
            (Node::Constant(constant), _) => Operand::Constant(constant.to_value()),
            (Node::Variable(variable), _) => Operand::Variable(self.slot(*variable)),
            (_, (fields, sites)) if sites.len() == term.steps().len() => Operand::Fields(fields, sites),
            _ => Operand::Computed(self.one(term, last)),
        }
    }

    pub(super) fn atom(&mut self, term: &'a Term) -> Code {
        let operand = self.operand(term, false);
        Code::One(Box::new(move |input| operand.get(input)))
    }

    /// An error that `try` could catch is the same each time too. A limit depends on the message that met it.
    pub(super) fn once(&mut self, term: &'a Term) -> One {
        let (one, known) = (self.one(term, false), OnceCell::<Result<Value, Error>>::new());
        Box::new(move |input| {
            let outcome = match known.get() {
                Some(outcome) => outcome,
                None => match one(input) {
                    Ok(value) => known.get_or_init(|| Ok(value)),
                    Err(Stop::Error(error)) if error.is_catchable() => known.get_or_init(|| Err(error)),
                    stop => return stop,
                },
            };
            Ok(outcome.clone()?)
        })
    }

    pub(super) fn array(&mut self, inner: &'a Term, last: bool) -> One {
        let capacity = match &inner.node {
            Node::Empty => 0,
            Node::Comma(terms) => terms.len(),
            _ => 8,
        };
        match self.code(inner, last) {
            Code::One(one) => Box::new(move |input| Ok(vec![one(input)?].into())),
            Code::Many(many) => Box::new(move |input| {
                let mut elements = Vec::with_capacity(capacity);
                many(input, &mut |element| {
                    Array::reserve(&mut elements, 1)?;
                    push_with(&mut elements, || element.take());
                    Ok(())
                })?;
                Ok(elements.into())
            }),
        }
    }

    pub(super) fn object(&mut self, operands: &'a [Term], site: &Site) -> One {
        if let Some(names) = constant_keys(operands) {
            let values = operands.iter().skip(1).step_by(2).map(|value| self.operand(value, false));
            let members = Vec::from_iter(names.into_iter().map(Value::from).zip(values));
            return Box::new(move |input| {
                let mut flow = Ok(());
                let object = Object::filled(members.len(), members.len(), |places| {
                    flow = places.iter_mut().zip(&members).try_for_each(|((own_key, place), (key, value))| {
                        own_key.fill(key.clone());
                        match value {
                            Operand::Fields(fields, _) if let Some((document, node)) = input.node_at(fields) => {
                                place.fill(document.value(node))
                            }
                            _ => place.fill(value.get(input)?.moved()),
                        }
                        Ok(())
                    });
                });
                flow.map(|()| Value::Object(object))
            });
        }
        let members = Vec::from_iter(
            operands.chunks(2).map(|pair| (self.operand(&pair[0], false), self.operand(&pair[1], false))),
        );
        let site = site.clone();
        Box::new(move |input| {
            let mut object = Object::with_capacity(members.len());
            for (key, value) in &members {
                located(object.try_insert(key.get(input)?, value.get(input)?), &site)?;
            }
            Ok(object.into())
        })
    }

    pub(super) fn arithmetic(
        &mut self,
        left: &'a Term,
        operator: Arithmetic,
        right: &'a Term,
        site: &Site,
        last: bool,
    ) -> One {
        let (left, right, site) = (self.operand(left, last), self.operand(right, false), site.clone());
        Box::new(move |input| {
            right.with(input, |right, input| {
                lend(left.get(input), |left| match operator.of_numbers(left, right) {
                    Some(number) => Ok(number.into()),
                    None => located_value(operator.apply(left.take(), right), &site),
                })
            })
        })
    }

    pub(super) fn builtin(&mut self, builtin: &'static Builtin, operands: &'a [Term], site: &Site, last: bool) -> Code {
        let constant =
            |term: &Term| if let Node::Constant(constant) = &term.node { Some(constant.to_value()) } else { None };
        let operands = match operands.iter().map(constant).collect() {
            Some(values) => Operands::Constant(values),
            None => Operands::Computed(operands.iter().map(|operand| self.operand(operand, false)).collect()),
        };
        let (site, runtime) = (site.clone(), self.runtime.clone());
        Code::One(match builtin.function {
            Function::Reads(read) if builtin.arity == 0 => {
                Box::new(move |input| located_value(read(input, &[]).map_err(|error| error.with_input(input)), &site))
            }
            Function::Reads(read) => Box::new(move |input| {
                operands.with(input, |input, values| {
                    located_value(read(input, values).map_err(|error| error.with_input(input)), &site)
                })
            }),
            Function::Takes(take) => Box::new(move |input| {
                operands.with(input, |input, values| located_value(take(pass(input, last), values), &site))
            }),
            Function::Runs(run) => Box::new(move |input| {
                operands.with(input, |input, values| located_value(run(&runtime, input, values), &site))
            }),
            Function::Yields(start) => {
                return Code::Many(Box::new(move |input, emit| {
                    for value in operands.with(input, |input, values| located(start(&runtime, input, values), &site))? {
                        runtime.tick()?;
                        lend(located_value(value, &site), &mut *emit)?;
                    }
                    Ok(())
                }));
            }
        })
    }
}
