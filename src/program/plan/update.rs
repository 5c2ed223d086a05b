//! `|=` and all that is built on it: `=`, `+=`, `del`, `map_values`.
//!
//! In general the paths are found first and then written one by one. Where they provably cannot
//! overlap, the same result comes from one walk that edits in place and builds no path at all.

use std::rc::Rc;

use super::variables::with_value;
use super::{Planner, pass};
use crate::program::flow::{Code, Flow, One, Stop, lend};
use crate::program::term::{Count, Node, Site, Term};
use crate::value::path::{self, Edited};
use crate::value::{Error, Value};

type Edit = Rc<dyn Fn(&mut Value) -> Flow<Edited>>;

/// Whether no path that `target` yields is, or leads through, another.
fn is_disjoint(target: &Term) -> bool {
    match &target.node {
        Node::Identity | Node::Empty | Node::Iterate => true,
        // A string can be sliced but not written to, so one walk would meet its faults in another order.
        Node::Index(key) => !matches!(key.node, Node::Object(_)),
        Node::Pipe(steps) => steps.iter().all(is_disjoint),
        Node::If { then, otherwise, .. } => is_disjoint(then) && is_disjoint(otherwise),
        Node::Bind { source, body, .. } => source.count == Count::One && is_disjoint(body),
        Node::Try { body, handler } => matches!((&body.node, &handler.node), (Node::Iterate, Node::Empty)),
        Node::Comma(branches) => {
            let names = |branch| Vec::from_iter(Term::steps(branch).iter().map_while(Term::as_field));
            let mut prefixes = Vec::from_iter(branches.iter().map(names));
            prefixes.sort_unstable();
            branches.iter().all(is_disjoint) && prefixes.windows(2).all(|pair| !pair[1].starts_with(&pair[0]))
        }
        _ => false,
    }
}

impl<'a> Planner<'a> {
    pub(super) fn update(&mut self, target: &'a Term, paths: &'a Term, with: &'a Term, site: &Site, last: bool) -> One {
        let (with, site) = (self.tightest(with, true), site.clone());
        if is_disjoint(target) {
            let replace = Rc::new(move |place: &mut Value| {
                let value = match &with {
                    Code::One(with) => with(place)?.moved(),
                    _ if let Some(value) = with.first(place)? => value,
                    _ => return Ok(Edited::Removed),
                };
                drop(std::mem::take(place));
                place.fill(value);
                Ok(Edited::Written)
            });
            let edit = self.edit(target, replace);
            return Box::new(move |input| {
                let mut root = pass(input, last);
                Ok(if edit(&mut root).map_err(|stop| stop.at(&site))? == Edited::Removed {
                    Value::Null
                } else {
                    root.moved()
                })
            });
        }
        let paths = self.many(paths, true);
        Box::new(move |input| {
            let mut found = Vec::new();
            let outcome = paths(&mut input.clone().tracked(), &mut |tracked| {
                found.try_reserve(2).map_err(Error::out_of_memory)?;
                found.push(Ok(tracked.path()?));
                Ok(())
            });
            found.extend(outcome.err().map(Err));
            path::update(pass(input, last), found, |mut old| with.first(&mut old)).map_err(|stop: Stop| stop.at(&site))
        })
    }

    /// Code that applies `inner` to every place that `target` selects.
    fn edit(&mut self, target: &'a Term, inner: Edit) -> Edit {
        let site = target.site.clone();
        match &target.node {
            Node::Empty => Rc::new(|_| Ok(Edited::Kept)),
            Node::Pipe(steps) => steps.iter().rfold(inner, |inner, step| self.edit(step, inner)),
            Node::Index(key) => {
                let key = self.operand(key, false);
                Rc::new(move |parent| {
                    key.with(parent, |key, parent| {
                        path::edit_child(parent, key, &*inner).map_err(|stop| stop.at(&site))
                    })
                })
            }
            Node::Iterate => Rc::new(move |parent| path::edit_children(parent, &*inner).map_err(|stop| stop.at(&site))),
            Node::Try { .. } => {
                Rc::new(
                    move |parent| {
                        if parent.is_container() { path::edit_children(parent, &*inner) } else { Ok(Edited::Kept) }
                    },
                )
            }
            Node::If { condition, then, otherwise } => {
                let (test, then, otherwise) =
                    (self.test(condition), self.edit(then, inner.clone()), self.edit(otherwise, inner));
                Rc::new(move |place| if test(place)? { then(place) } else { otherwise(place) })
            }
            Node::Bind { source, variable, body } => {
                let (slot, source, body) = (self.slot(*variable), self.operand(source, false), self.edit(body, inner));
                Rc::new(move |place| lend(source.get(place), |value| with_value(&slot, value, || body(place))))
            }
            Node::Comma(branches) => {
                let branches = Vec::from_iter(branches.iter().map(|branch| self.edit(branch, inner.clone())));
                Rc::new(move |place| {
                    branches.iter().try_fold(Edited::Kept, |so_far, branch| {
                        Ok(if branch(place)? == Edited::Kept { so_far } else { Edited::Written })
                    })
                })
            }
            _ => inner,
        }
    }
}
