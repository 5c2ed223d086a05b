//! How the rest of a folded program gets at its totals. Their input is the results that `analysis/fold.rs` describes.

use super::{Builtin, Values, runs, takes, yields};
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    takes("_total", 1, |results, number| total(&results, &number[0])),
    takes("_checked", 1, |results, number| total(&results, &number[0]).map(|_| results)),
    yields("_items", 1, |runtime, results, number| {
        let items = total(results, &number[0])?;
        Ok(match (items.elements(), runtime.stores.get()) {
            (None, Some(stores)) => stores.items(&items)?,
            (elements, _) => Box::new(elements.into_iter().flatten().map(Value::into_result)) as Values,
        })
    }),
    runs("_append_text", 2, |runtime, array, operands| match runtime.stores.get() {
        Some(stores) => stores.append_text(array, operands[0].as_count(), &operands[1]),
        None => Ok(array.clone()),
    }),
];

fn total(results: &Value, number: &Value) -> Result<Value> {
    let first = results.at(0).and_then(|first| first.as_index()).unwrap_or_default();
    results.at(1 + number.as_index().unwrap_or_default() - first).unwrap_or_default().into_result()
}
