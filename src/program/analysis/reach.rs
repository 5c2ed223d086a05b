//! How far an edit reaches into a large document, which decides whether the document can be patched a part at a time.

use super::facts::{builtin_name, reads_input};
use crate::program::term::{Count, Node, Term};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Nothing,
    /// Each element of the container for itself, so that the program can run on any run of them.
    Elements,
    /// Only what is outside the container, so that the program can run with that emptied.
    Outside,
}

/// `keys` lead to the container. `None` if the term may do anything else, or both.
pub fn reach(term: &Term, keys: &[String]) -> Option<Reach> {
    match &term.node {
        Node::Identity => Some(Reach::Nothing),
        Node::Builtin(..) if builtin_name(term) == "_retag" => Some(Reach::Nothing),
        Node::Define(_, body) => reach(body, keys),
        Node::Pipe(steps) => together(steps.iter().map(|step| reach(step, keys))),
        Node::Bind { source, body, .. } if source.count == Count::One => {
            together([read(source, keys), reach(body, keys)])
        }
        Node::Array(inner) if keys.is_empty() && inner.steps().first().is_some_and(iterates) => Some(Reach::Elements),
        Node::Update { target, with, .. } => update(target, with, keys),
        _ => None,
    }
}

fn together(reaches: impl IntoIterator<Item = Option<Reach>>) -> Option<Reach> {
    reaches.into_iter().try_fold(Reach::Nothing, |all, one| match (all, one?) {
        (Reach::Nothing, reach) | (reach, Reach::Nothing) => Some(reach),
        (all, one) => (all == one).then_some(all),
    })
}

fn iterates(step: &Term) -> bool {
    matches!(step.node, Node::Iterate) || step.is_optional_iterate()
}

fn turns_off(path: &Term, keys: &[String]) -> bool {
    path.steps().iter().map_while(Term::as_field).zip(keys).any(|(name, key)| name != key)
}

/// For the right side of an assignment.
fn read(source: &Term, keys: &[String]) -> Option<Reach> {
    if !reads_input(source) || builtin_name(source) == "_tag" {
        return Some(Reach::Nothing);
    }
    turns_off(source, keys).then_some(Reach::Outside)
}

fn update(target: &Term, with: &Term, keys: &[String]) -> Option<Reach> {
    if let Node::Comma(branches) = &target.node {
        return together(branches.iter().map(|branch| update(branch, with, keys)));
    } else if turns_off(target, keys) {
        return Some(Reach::Outside);
    }
    let followed = target.steps().iter().map_while(Term::as_field).zip(keys).count();
    match target.steps().get(followed) {
        None => reach(with, &keys[followed..]),
        Some(next) => (followed == keys.len() && iterates(next)).then_some(Reach::Elements),
    }
}
