//! Path expressions. A *tracked* value carries the path that led to it. A term is rewritten to work on such values,
//! so that neither engine needs a second mode for paths.
//!
//! Indexing, iteration and control flow pass a tracked value along as they would any other. Everything
//! else is given the plain value. The rewritten term still works on plain input.

use super::Resolver;
use crate::program::term::{Node, Term};
use crate::value::descend;

fn untracked(term: &mut Term) {
    if !term.is_atom() {
        replace(term, |term| Term::pipe([Term::builtin("_untrack", Vec::new()), term]));
    }
}

/// Whether jq's `term` can return the very value that it was given. jq accepts such a result as a path, as in
/// `path(.a | tostring)` on a string, and refuses one that is merely equal.
fn hands_on(term: &Term) -> bool {
    const BUILTINS: [&str; 14] = [
        "tostring", "@text", "tonumber", "abs", "ltrimstr", "rtrimstr", "trim", "ltrim", "rtrim", "debug", "stderr",
        "_trace", "_replace", "_stitch",
    ];
    match &term.node {
        Node::Builtin(builtin, _) => BUILTINS.contains(&builtin.name),
        node => matches!(node, Node::Variable(_)),
    }
}

fn replace(term: &mut Term, change: impl FnOnce(Term) -> Term) {
    *term = change(std::mem::replace(term, Node::Empty.into()));
}

impl Resolver<'_> {
    pub(super) fn track(&mut self, mut term: Term) -> Term {
        self.track_in_place(&mut term);
        term
    }

    fn track_in_place(&mut self, term: &mut Term) {
        let (plain, tracked): (Vec<&mut Term>, Vec<&mut Term>) = match &mut term.node {
            Node::Identity | Node::Empty | Node::Iterate | Node::Break(_) => return,
            Node::Call(..) => {
                self.tracks_calls = true;
                return;
            }
            Node::Index(key) => (vec![key], Vec::new()),
            Node::Builtin(builtin, operands) if builtin.name == "getpath" => {
                (operands.iter_mut().collect(), Vec::new())
            }
            Node::Pipe(terms) | Node::Comma(terms) => (Vec::new(), terms.iter_mut().collect()),
            Node::Alternative(left, right) => (Vec::new(), vec![left, right]),
            Node::Label(_, body) | Node::Recurse(body) | Node::Define(_, body) => (Vec::new(), vec![body]),
            Node::If { condition, then, otherwise } => (vec![condition], vec![then, otherwise]),
            Node::Bind { source: plain, body: tracked, .. } | Node::Until { condition: plain, next: tracked } => {
                (vec![plain], vec![tracked])
            }
            Node::Window { skip, take, source } => (vec![skip, take], vec![source]),
            Node::Fold { source, initial, update, extract, .. } => {
                (vec![source], [&mut **initial, update].into_iter().chain(extract.as_deref_mut()).collect())
            }
            Node::Try { body, handler } if matches!(handler.node, Node::Empty) => (Vec::new(), vec![body]),
            Node::Try { body, handler } => {
                let input = self.new_id();
                self.track_in_place(body);
                replace(handler, |handler| {
                    Term::pipe([handler, Term::builtin("_retrack", vec![Node::Variable(input).into()])])
                });
                return replace(term, |term| Term::bind(Node::Identity.into(), input, term));
            }
            _ => {
                let input = self.new_id();
                let name = if hands_on(term) { "_retrack_handed_on" } else { "_retrack" };
                untracked(term);
                let retrack = Term::builtin(name, vec![Node::Variable(input).into()]);
                return replace(term, |term| Term::bind(Node::Identity.into(), input, Term::pipe([term, retrack])));
            }
        };
        plain.into_iter().for_each(untracked);
        tracked.into_iter().for_each(|child| descend(|| self.track_in_place(child)));
    }

    /// Lets every routine and its arguments take tracked input, once one is called in a path expression.
    pub(super) fn track_routines(&mut self, term: &mut Term) {
        term.children_mut().into_iter().for_each(|child| descend(|| self.track_routines(child)));
        match &mut term.node {
            Node::Define(routine, _) => self.track_in_place(&mut routine.body),
            Node::Call(_, arguments) => {
                for argument in arguments {
                    if argument.is_closure {
                        self.track_in_place(&mut argument.term)
                    } else {
                        untracked(&mut argument.term)
                    }
                }
            }
            _ => {}
        }
    }
}
