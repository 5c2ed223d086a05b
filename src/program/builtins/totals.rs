//! How the rest of a folded program gets at its totals: see `analysis/fold.rs`. Only `analysis` calls these.
//!
//! Their input is an array: the number of the first total in it, and then each total, or the error that it met.

use super::{Builtin, Values, runs, takes, yields};
use crate::value::{Arithmetic, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    takes("_total", 1, |results, number| total(&results, &number[0])),
    // Raises the total's error, if it has one, and otherwise hands the input on.
    takes("_checked", 1, |results, number| total(&results, &number[0]).map(|_| results)),
    // The elements of a total, which is an array or the handle of a store.
    yields("_items", 1, |runtime, results, number| {
        let items = total(results, &number[0])?;
        Ok(match (items.elements(), runtime.stores.get()) {
            (None, Some(stores)) => stores.items(&items)?,
            (elements, _) => Box::new(elements.into_iter().flatten().map(Value::into_result)) as Values,
        })
    }),
    // Adds all but the first element of an item of `analysis/keyed_sum.rs`.
    takes("_add_amounts", 1, |mut total, item| {
        let mut amounts = item[0].iterate()?;
        amounts.next();
        amounts.try_each(|amount| Arithmetic::add_to(&mut total, amount)).map(|()| total)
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
