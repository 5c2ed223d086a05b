//! A projection of a large document: each element is cut down as it passes, and the rest at the end.

use std::sync::Arc;

use super::{Projection, Selection};
use crate::program::{Code, Combiner, Fold, Segment, Subprogram, Total};
use crate::value::{Demand, Result, Value, path};

fn native(run: impl Fn(&mut Value) -> Result<Value> + Send + Sync + 'static) -> Subprogram {
    let run = Arc::new(run);
    Subprogram::Native(Arc::new(move || {
        let run = run.clone();
        Code::One(Box::new(move |input| Ok(run(input)?)))
    }))
}

impl Projection {
    /// For the array at `keys`, if the paths take all of it, a part of each element, or nothing of it.
    pub(super) fn fold_array(&self, keys: &[String]) -> Option<Fold> {
        let mut selection = Some(&self.root);
        for key in keys {
            selection = selection.and_then(|outer| match outer.branches.is_empty() {
                true => Some(outer),
                false => outer
                    .branches
                    .iter()
                    .find(|branch| branch.segment == Segment::Key(key.clone()))
                    .map(|branch| &branch.selection),
            });
        }
        let each = match selection.map(|selection| &selection.branches[..]) {
            None => None,
            Some([]) => selection,
            Some([branch]) if branch.segment == Segment::Each => Some(&branch.selection),
            Some(_) => return None,
        };
        let totals = Vec::from_iter(each.cloned().map(|each| Total {
            parent: None,
            steps: Some(native(move |element| each.built(element))),
            key: None,
            combiner: Combiner::Text { depth: keys.len() },
            demand: Demand::WHOLE,
        }));
        let (projection, keys) = (self.clone(), keys.to_vec());
        let rest = native(move |skeleton| {
            let keys = Vec::from_iter(keys.iter().map(|key| Value::from(key.as_str())));
            let results = keys.iter().try_fold(skeleton.clone(), |value, key| value.index(key))?;
            path::set(skeleton, &keys, Vec::new().into())?;
            let mut projected = projection.built(skeleton)?;
            if let Some(elements) = results.at(1) {
                path::set(&mut projected, &keys, elements.into_result()?)?;
            }
            Ok(projected)
        });
        Some(Fold { totals, rest, restore: None, is_pruned_only: false, demand: Demand::WHOLE })
    }
}

impl Selection {
    fn built(&self, value: &Value) -> Result<Value> {
        let mut built = Vec::with_capacity(8);
        self.apply_or_empty(value, &mut built).map(|()| built.pop().unwrap_or_default())
    }
}
