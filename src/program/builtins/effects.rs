//! Builtins that reach beyond their input: errors, other messages, the environment, standard error.

use std::path::PathBuf;

use super::{Builtin, reads, runs, takes, yields};
use crate::program::runtime::Runtime;
use crate::program::{modules, prelude};
use crate::value::{Cause, Error, Object, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    takes("error", 0, |input, _| Err(Cause::Thrown(input).into())),
    reads("halt", 0, |_, _| Err(Cause::Halt { status: 0, message: None }.into())),
    reads("halt_error", 1, |input, status| match status[0].as_index() {
        Some(status) => Err(Cause::Halt { status: status as i32, message: Some(input.clone()) }.into()),
        None => Err(Error::about("{} halt_error/1: number required", [input])),
    }),
    runs("input", 0, |runtime, _, _| next_input(runtime)?.ok_or_else(|| Error::new("break"))),
    yields("inputs", 0, |runtime, _, _| {
        let runtime = runtime.clone();
        Ok(Box::new(std::iter::from_fn(move || next_input(&runtime).transpose())))
    }),
    runs("input_filename", 0, |runtime, _, _| Ok(runtime.source_name.borrow().clone())),
    runs("input_line_number", 0, |runtime, _, _| Ok(runtime.host.get().map_or(0, |host| host.line()).into())),
    runs("debug", 0, |runtime, input, _| show(runtime, input, true)),
    runs("stderr", 0, |runtime, input, _| show(runtime, input, false)),
    runs("_trace", 1, |runtime, input, step| {
        runtime.host.get().inspect(|host| host.trace(&step[0].as_str().unwrap_or_default(), input));
        Ok(input.clone())
    }),
    // Notes that a gate has reached the comparison with this number.
    runs("_compared", 1, |runtime, input, number| {
        let (mut compared, number) = (runtime.compared.borrow_mut(), number[0].as_count());
        if !compared.contains(&number) {
            compared.push(number);
        }
        Ok(input.clone())
    }),
    runs("env", 0, |runtime, _, _| Ok(runtime.environment.get_or_init(environment).clone())),
    reads("get_jq_origin", 0, |_, _| {
        let executable = std::env::current_exe().unwrap_or_default();
        Ok(executable.parent().map_or(Value::Null, |folder| Value::from(&*folder.to_string_lossy())))
    }),
    reads("builtins", 0, |_, _| {
        Ok(prelude::public_names().map(|(name, arity)| Value::from(format!("{name}/{arity}"))).collect())
    }),
    reads("_modulemeta", 1, |input, library| {
        let name = input.as_str().ok_or_else(|| Error::new("modulemeta input module name must be a string"))?;
        let folders = library[0].iterate()?.filter_map(|folder| Some(PathBuf::from(&*folder.as_str()?)));
        modules::describe(&name, &Vec::from_iter(folders.chain([".".into()])))
            .map_err(|cause| Error::about("{text}", [&cause.into()]))
    }),
];

fn next_input(runtime: &Runtime) -> Result<Option<Value>> {
    let next = runtime.host.get().map_or(Ok(None), |host| host.next_input());
    runtime.resume();
    next
}

fn show(runtime: &Runtime, input: &Value, is_debug: bool) -> Result<Value> {
    runtime.host.get().inspect(|host| host.show(input, is_debug));
    Ok(input.clone())
}

fn environment() -> Value {
    let text = |text: std::ffi::OsString| Value::from(&*text.to_string_lossy());
    std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect::<Object>().into()
}
