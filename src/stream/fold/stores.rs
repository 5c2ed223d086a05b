//! Totals that may be too large to be values: sorted or spooled items, and arrays that are kept as their text.
//!
//! The rest of the program holds a handle for each. For items that is a number. For an array it is a string that no
//! data can hold, which is looked for in the encoded result and replaced there.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use bstr::ByteSlice;

use crate::format::Encoding;
use crate::program::{Flow, Stores, Values};
use crate::stream::records::Mark;
use crate::stream::spool::Spool;
use crate::stream::transaction::Transaction;
use crate::value::print::{self, Style};
use crate::value::{Cause, Error, Result, Value};

type Items = Box<dyn FnMut() -> io::Result<Option<Value>>>;
type OpenItems = Rc<dyn Fn() -> io::Result<Items>>;

/// The digits of an array's number in its handle.
const DIGITS: usize = 8;

pub struct StoreTable {
    items: RefCell<Vec<OpenItems>>,
    /// All of each array but its closing bracket, and its depth.
    arrays: RefCell<Vec<(Arc<Spool>, usize)>>,
    /// What each handle of an array starts with.
    token: String,
    style: Style,
    element: RefCell<Vec<u8>>,
    /// The failure of a temporary file, which has stopped the program.
    pub trouble: Cell<Option<io::Error>>,
}

impl StoreTable {
    pub fn new(style: Style) -> StoreTable {
        let [first, second] = [0, 1].map(|half| RandomState::new().hash_one(half));
        let (items, arrays, element, trouble) = Default::default();
        StoreTable { items, arrays, token: format!("{first:016x}{second:016x}"), style, element, trouble }
    }

    pub fn clear(&self) {
        self.items.take();
        self.arrays.take();
    }

    /// `start` begins a pass over the items, and gives what yields the next.
    pub fn add_items<Next>(&self, start: impl Fn() -> io::Result<Next> + 'static) -> Value
    where
        Next: FnMut() -> io::Result<Option<Value>> + 'static,
    {
        let mut items = self.items.borrow_mut();
        items.push(Rc::new(move || start().map(|next| Box::new(next) as Items)));
        (items.len() - 1).into()
    }

    /// Adds elements that each follow a comma, of which the very first becomes the opening bracket.
    pub fn add_text(array: &mut Spool, elements: &[u8]) -> io::Result<()> {
        let separator = if array.is_empty() { b'[' } else { b',' };
        array.push_with(Mark::Unfinished, |bytes| {
            bytes.push(separator);
            bytes.extend_from_slice(&elements[1..]);
        })
    }

    pub fn add_array(&self, text: Spool, depth: usize) -> Value {
        if text.is_empty() {
            return Vec::new().into();
        }
        let mut arrays = self.arrays.borrow_mut();
        arrays.push((Arc::new(text), depth));
        format!("{}{:0DIGITS$}", self.token, arrays.len() - 1).into()
    }

    /// The number in the handle that `text` starts with.
    fn number_in(&self, text: &[u8]) -> usize {
        text[self.token.len()..][..DIGITS].iter().fold(0, |number, digit| 10 * number + usize::from(digit - b'0'))
    }

    pub fn has_arrays(&self) -> bool {
        !self.arrays.borrow().is_empty()
    }

    /// Pushes a result with the text of each array in place of its handle.
    pub fn push(&self, result: &Value, encoding: &Encoding, transaction: &mut Transaction) -> Flow {
        let (mut encoded, mut start) = (Vec::new(), 0);
        encoding.write(result, &mut encoded)?;
        let mut before = Vec::new();
        for position in encoded.find_iter(&self.token) {
            // A handle that is the whole result has no quotes under `-r`.
            let (quote, (text, depth)) =
                (usize::from(position > 0), &self.arrays.borrow()[self.number_in(&encoded[position..])]);
            before.extend_from_slice(&encoded[start..position - quote]);
            transaction.push_start(&std::mem::take(&mut before), text)?;
            print::write_end_of_array(self.style, *depth, &mut before);
            start = position + self.token.len() + DIGITS + quote;
        }
        transaction.push(|output| {
            [&before, &encoded[start..]].iter().for_each(|part| output.extend_from_slice(part));
            Ok(if result.is_truthy() { Mark::Truthy } else { Mark::Falsy })
        })
    }

    fn stuck(&self, error: io::Error) -> Error {
        self.trouble.set(Some(error));
        Cause::Cancelled.into()
    }
}

impl Stores for Rc<StoreTable> {
    fn items(&self, handle: &Value) -> Result<Values> {
        let (start, stores) = (self.items.borrow()[handle.as_count()].clone(), self.clone());
        let mut next = start().map_err(|error| self.stuck(error))?;
        let next = move || next().map_err(|error| stores.stuck(error)).transpose().map(|item| item?.into_result());
        Ok(Box::new(std::iter::from_fn(next)))
    }

    fn append_text(&self, array: &Value, depth: usize, element: &Value) -> Result<Value> {
        let mut text = self.element.borrow_mut();
        text.clear();
        print::write_element(element, self.style, depth, &mut text)?;
        let Some(handle) = array.as_bytes() else {
            let mut array = Spool::default();
            StoreTable::add_text(&mut array, &text).map_err(|error| self.stuck(error))?;
            return Ok(self.add_array(array, depth));
        };
        let mut arrays = self.arrays.borrow_mut();
        let added = Arc::get_mut(&mut arrays[self.number_in(&handle)].0)
            .map_or(Ok(()), |array| StoreTable::add_text(array, &text));
        added.map(|()| array.clone()).map_err(|error| self.stuck(error))
    }
}
