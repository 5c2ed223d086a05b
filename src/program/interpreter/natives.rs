//! The functions through which lowered terms reach our builtins and jq's control flow.

use std::cell::Cell;
use std::rc::Rc;

use jaq_core::box_iter::{box_once, then};
use jaq_core::native::Fun;
use jaq_core::{Bind, Cv, Exn, Native, RunPtr, ValX, ValXs};

use super::{JaqTypes, error_in};
use crate::program::builtins::Function;
use crate::value::{Array, Error, Object, Result, Value, path};

type Call<'a> = Cv<'a, JaqTypes>;
type Results<'a> = ValXs<'a, Value>;

pub fn all() -> impl Iterator<Item = Fun<JaqTypes>> {
    const VALUE: Bind = Bind::Var(());
    const FILTER: Bind = Bind::Fun(());
    let natives: [(&str, &[Bind], RunPtr<JaqTypes>); 13] = [
        ("_empty", &[], |_| Box::new(std::iter::empty())),
        ("_enter", &[], enter),
        ("_enter_with_filters", &[VALUE], enter_with_filters),
        ("_caught", &[], caught),
        ("_constant", &[VALUE], constant),
        ("_builtin", &[VALUE, FILTER], builtin),
        ("_collect", &[FILTER], |call| box_once(collect(call))),
        ("_object", &[FILTER], |call| box_once(object(call))),
        ("_any", &[FILTER], any),
        ("_last", &[FILTER], last),
        ("_window", &[VALUE, VALUE, FILTER], window),
        ("_update", &[FILTER, FILTER], update),
        ("_foreach", &[VALUE, FILTER, FILTER, FILTER], foreach),
    ];
    natives.into_iter().map(|(name, parameters, run)| (name, parameters.into(), Native::<JaqTypes>::new(run)))
}

fn once<'a>(result: Result<Value>) -> Results<'a> {
    box_once(result.map_err(Exn::from))
}

/// Takes the last argument that has not been taken, as a function to run on any input.
fn pop_filter<'a>(call: &mut Call<'a>) -> impl Fn(Value) -> Results<'a> + Clone + use<'a> {
    let (filter, context) = call.0.pop_fun();
    move |input| filter.run((context.clone(), input))
}

fn enter((context, input): Call<'_>) -> Results<'_> {
    once(context.data().runtime.enter().map(|()| input))
}

fn enter_with_filters((mut context, input): Call<'_>) -> Results<'_> {
    let chained_bindings = context.pop_var().as_count();
    once(context.data().runtime.enter_with_filters(chained_bindings).map(|()| input))
}

/// Starts every handler. jaq-core's `try` catches everything, so a limit is raised again from here.
fn caught((_, raised): Call<'_>) -> Results<'_> {
    let error = error_in(raised);
    once(if error.is_catchable() { Ok(error.to_value()) } else { Err(error) })
}

fn constant((mut context, _): Call<'_>) -> Results<'_> {
    let position = context.pop_var().as_count();
    once(Ok(context.data().constants[position].clone()))
}

fn builtin(mut call: Call<'_>) -> Results<'_> {
    let operands = pop_filter(&mut call)(call.1.clone()).collect::<Result<Vec<_>, _>>();
    let (position, compiled, input) = (call.0.pop_var().as_count(), *call.0.data(), call.1);
    then(operands, |mut operands| {
        operands.reverse();
        match compiled.builtins[position].function {
            Function::Reads(read) => once(read(&input, &operands)),
            Function::Takes(take) => once(take(input, &operands)),
            Function::Runs(run) => once(run(&compiled.runtime, &input, &operands)),
            Function::Yields(start) => match start(&compiled.runtime, &input, &operands) {
                Ok(values) => Box::new(values.map(|value| Ok(compiled.runtime.tick().and(value)?))),
                Err(error) => once(Err(error)),
            },
        }
    })
}

fn collect(mut call: Call<'_>) -> ValX<'_, Value> {
    let mut elements = Vec::new();
    for element in pop_filter(&mut call)(call.1) {
        Array::push(&mut elements, element?)?;
    }
    Ok(elements.into())
}

/// The argument yields keys and values in turn.
fn object(mut call: Call<'_>) -> ValX<'_, Value> {
    let (mut operands, mut object) = (pop_filter(&mut call)(call.1), Object::default());
    while let Some(key) = operands.next() {
        object.try_insert(key?, operands.next().transpose()?.unwrap_or_default())?;
    }
    Ok(object.into())
}

fn any(mut call: Call<'_>) -> Results<'_> {
    let decisive = pop_filter(&mut call)(call.1).find(|result| result.as_ref().map_or(true, Value::is_truthy));
    box_once(decisive.transpose().map(|found| found.is_some().into()))
}

fn last(mut call: Call<'_>) -> Results<'_> {
    box_once(pop_filter(&mut call)(call.1).try_fold(Value::Null, |_, value| value))
}

fn window(mut call: Call<'_>) -> Results<'_> {
    let (source, take, skip) = (pop_filter(&mut call), call.0.pop_var().as_count(), call.0.pop_var().as_count());
    let kept = source(call.1).enumerate().filter(move |(position, result)| *position >= skip || result.is_err());
    Box::new(kept.map(|(_, result)| result).take(take))
}

fn update(mut call: Call<'_>) -> Results<'_> {
    let (with, paths) = (pop_filter(&mut call), pop_filter(&mut call));
    let mut found = Vec::new();
    for tracked in paths(call.1.clone().tracked()) {
        if let Err(error) = found.try_reserve(1) {
            return once(Err(Error::out_of_memory(error)));
        }
        found.push(tracked.and_then(|tracked| Ok(tracked.path()?)));
        if found.last().is_some_and(Result::is_err) {
            break;
        }
    }
    box_once(path::update(call.1, found, |old| with(old).next().transpose()))
}

fn foreach(mut call: Call<'_>) -> Results<'_> {
    let (extract, update, source) = (pop_filter(&mut call), pop_filter(&mut call), pop_filter(&mut call));
    let state = Rc::new(Cell::new(call.0.pop_var()));
    Box::new(source(call.1).flat_map(move |item| {
        let (state, extract) = (state.clone(), extract.clone());
        then(item, |item| {
            Box::new(update(vec![item.clone(), state.take()].into()).flat_map(move |updated| {
                then(updated, |updated| {
                    state.set(updated.clone());
                    extract(vec![item.clone(), updated].into())
                })
            }))
        })
    }))
}
