//! A schema for results that are written without being built. Their parts are inspected on the way, and only a result
//! that this leaves in doubt is read back and checked as a whole.

use std::cell::Cell;
use std::rc::Rc;

use super::{Admit, Validator};
use crate::program::{Flow, Inspector, Write};
use crate::value::print::{self, Style};
use crate::value::{Error, Value};

pub struct LateCheck<'a> {
    validator: &'a dyn Validator,
    is_in_doubt: Rc<Cell<bool>>,
    /// That of the next result in its message.
    position: Rc<Cell<u64>>,
}

impl<'a> LateCheck<'a> {
    pub fn new(validator: &'a (dyn Validator + 'static)) -> LateCheck<'a> {
        LateCheck { validator, is_in_doubt: Rc::default(), position: Rc::default() }
    }

    pub fn inspector(&self) -> Option<Box<dyn Inspector>> {
        self.validator.inspector(self.is_in_doubt.clone())
    }

    /// Takes the place of the usual check, which would come before there is a result.
    pub fn stand_in(&self) -> Admit<'a> {
        let next = self.position.clone();
        Box::new(move |_, position| {
            next.set(position);
            Ok(())
        })
    }

    /// `write` must have been given the inspector.
    pub fn after(self, write: Write<'a>, style: Style) -> Write<'a> {
        Box::new(move |input, output| {
            let start = output.len();
            self.is_in_doubt.set(false);
            write(input, output)?;
            if self.is_in_doubt.get() { self.check_text(start, style, output) } else { Ok(()) }
        })
    }

    #[cold]
    fn check_text(&self, start: usize, style: Style, output: &mut Vec<u8>) -> Flow {
        let mut result = Value::parse(&output[start..]).map_err(|fault| Error::limit(fault.flaw.to_string()))?;
        self.validator.admit(&mut result, self.position.get())?;
        // The earlier values of a repeated key must not get out, nor in another copy of the same object.
        if result.repeats_met() > 0 {
            result.meet_all_repeats();
            output.truncate(start);
            print::write(&result, style, output)?;
        }
        Ok(())
    }
}
