//! The quick check for a result that is written part by part, and never built.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use super::quick_check::QuickCheck;
use crate::program::Inspector;
use crate::value::view::View;
use crate::value::{Kind, budget};

pub struct Part {
    /// `None` if any value fits.
    pub check: Option<Arc<QuickCheck>>,
    pub is_in_doubt: Rc<Cell<bool>>,
}

impl Inspector for Part {
    fn of_members(&self, keys: &[&str]) -> Option<Vec<Box<dyn Inspector>>> {
        let (mut members, mut required) = (Vec::<Box<dyn Inspector>>::new(), 0);
        for key in keys {
            let (check, is_required) =
                self.check.as_ref().map_or((None, false), |check| check.of_child(Some(key.as_bytes())));
            members.push(Box::new(Part { check: check.cloned(), is_in_doubt: self.is_in_doubt.clone() }));
            required += u8::from(is_required);
        }
        let takes_them = |check: &Arc<QuickCheck>| {
            check.is_by_parts() && check.allows(Kind::Object) && check.required_members() == required
        };
        self.check.as_ref().is_none_or(takes_them).then_some(members)
    }

    fn inspect(&self, value: View) {
        let fits = |check: &Arc<QuickCheck>| budget::interruptible(|| check.surely_fits(value)).unwrap_or(false);
        if !self.check.as_ref().is_none_or(fits) {
            self.is_in_doubt.set(true);
        }
    }
}
