//! The variables and functions in scope that do not depend on the message, and so can go along to another thread.

use std::rc::Rc;

use super::facts::{free_ids, is_pure, loops, reads_input};
use crate::program::plan;
use crate::program::runtime::Runtime;
use crate::program::term::{Count, Id, Node, Term};
use crate::value::Value;

/// Each is a binding or a definition with `.` for its body, outermost first.
#[derive(Clone, Default)]
pub struct Constants(Vec<(Id, Term)>);

/// The id that `term` declares for its body, and that body.
fn declaration(term: &mut Term) -> Option<(Id, &mut Term)> {
    match &mut term.node {
        Node::Bind { variable, body, .. } => Some((*variable, body)),
        Node::Define(routine, body) => Some((routine.id, body)),
        _ => None,
    }
}

impl Constants {
    /// Takes note of what `term` declares, if that is constant. Ids are unique, so nothing need ever be forgotten.
    pub fn declare(&mut self, term: &Term) {
        let bare = match &term.node {
            Node::Bind { source, variable, .. } if source.count == Count::One && !reads_input(source) => {
                Term::bind((**source).clone(), *variable, Node::Identity.into())
            }
            Node::Define(routine, _) => Node::Define(routine.clone(), Box::new(Node::Identity.into())).into(),
            _ => return,
        };
        if let Some((id, _)) = declaration(&mut bare.clone()).filter(|_| self.cover(&bare)) {
            self.0.push((id, bare));
        }
    }

    /// Whether `term` depends on nothing but its input and these.
    pub fn cover(&self, term: &Term) -> bool {
        is_pure(term) && free_ids(term).iter().all(|free| self.0.iter().any(|(id, _)| id == free))
    }

    /// `term` inside those declarations that it needs.
    pub fn around(&self, term: Term) -> Term {
        self.0.iter().rfold(term, |term, (id, bare)| {
            if !free_ids(&term).contains(id) {
                return term;
            }
            let mut whole = bare.clone();
            declaration(&mut whole).into_iter().zip([term]).for_each(|((_, body), term)| *body = term);
            whole.node.into()
        })
    }

    /// `steps`, ready to run on each element on any thread, unless that could tell. A worker runs ahead of what is
    /// needed and keeps all that it gets, so steps that loop may not yield without bound, nor run at all where
    /// the plain evaluation `stops_early`.
    pub fn movable(&self, steps: &Term, stops_early: bool) -> Option<Term> {
        let is_bounded = !loops(steps) || (steps.count != Count::Many && !stops_early);
        (is_bounded && self.cover(steps)).then(|| self.around(steps.clone()))
    }

    /// The value of a term that is quick and always gives the same.
    pub fn evaluate(&self, term: &Term) -> Option<Value> {
        let closed = self
            .movable(term, true)
            .filter(|closed| term.count == Count::One && !reads_input(term) && !loops(closed))?;
        plan::build(&closed, &Rc::new(Runtime::default())).only(&mut Value::Null).ok()
    }
}
