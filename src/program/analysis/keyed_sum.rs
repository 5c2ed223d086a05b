//! The commonest `reduce` only adds to a total for each key: `.[$row.key] += $row.amount`, or `. + $row.amount`.
//! Then any thread can work out the keys and amounts, and gather the amounts of each key for one update.

use super::facts::{free_ids, reads_input};
use crate::program::term::{Constant, Count, Id, Node, Term};
use crate::value::Arithmetic;

pub struct KeyedSum {
    /// Yields the amount and then the key of an item, with the errors that the update would have met in doing so.
    pub pairs: Term,
    /// The update for items that are arrays of a key and its amounts.
    pub update: Term,
}

/// Whether it gives one value, whatever the state.
fn is_of_item(term: &Term) -> bool {
    term.count == Count::One && !reads_input(term)
}

/// The body inside all bindings that do not depend on the state. Those are added to `bindings`.
fn inside_bindings<'a>(mut term: &'a Term, bindings: &mut Vec<(Term, Id)>) -> &'a Term {
    while let Node::Bind { source, variable, body } = &term.node
        && is_of_item(source)
    {
        bindings.push(((**source).clone(), *variable));
        term = body;
    }
    term
}

/// What `term` adds to its input.
fn added(term: &Term) -> Option<&Term> {
    let Node::Arithmetic(left, Arithmetic::Add, amount) = &term.node else { return None };
    (matches!(left.node, Node::Identity) && is_of_item(amount)).then_some(amount)
}

impl KeyedSum {
    /// For the update of a `reduce` over `item`.
    pub fn of(item: Id, update: &Term) -> Option<KeyedSum> {
        let mut bindings = Vec::new();
        let core = inside_bindings(update, &mut bindings);
        let own_item = || Term::from(Node::Variable(item));
        let add_amounts = |sum: &Term| Term::builtin("_add_amounts", vec![own_item()]).at(sum.site.clone());
        let mut key = Term::from(Constant::String(String::new()));
        let (amount, update) = match &core.node {
            Node::Update { target, with, .. } => {
                let mut steps = inside_bindings(target, &mut bindings).steps().to_vec();
                let mut computed = steps.iter_mut().enumerate().filter(|(_, step)| step.as_field().is_none());
                if let Some((position, step)) = computed.next() {
                    // Working out a key any earlier than the update does could raise its error in place of another.
                    let Node::Index(own) = &mut step.node else { return None };
                    (is_of_item(own) && (position == 0 || own.is_atom()) && computed.next().is_none()).then_some(())?;
                    let first = Node::Index(Box::new(Constant::Number("0".into()).into()));
                    key = std::mem::replace(own, Term::pipe([own_item(), first.into()]));
                }
                let (target, with, amount) = (Box::new(Term::pipe(steps)), Box::new(add_amounts(with)), added(with)?);
                let update = Term::from(Node::Update { paths: target.clone(), target, with }).at(core.site.clone());
                (Some(amount).filter(|amount| amount.is_atom())?, update)
            }
            _ => (added(core)?, add_amounts(core)),
        };
        // A binding that is used only as the last of what is left to yield need not be made.
        let mut parts = [amount.clone(), key];
        for part in [1, 0] {
            let is_only_use = |(_, variable): &mut (Term, Id)| {
                matches!(parts[part].node, Node::Variable(own) if own == *variable)
                    && !free_ids(&parts[1 - part]).contains(variable)
                    && (part == 0 || parts[0].is_atom())
            };
            if let Some((source, _)) = bindings.pop_if(is_only_use) {
                parts[part] = source;
            }
        }
        let pairs = Node::Comma(parts.into()).into();
        let pairs = bindings.into_iter().rfold(pairs, |body, (source, variable)| Term::bind(source, variable, body));
        Some(KeyedSum { pairs: Term::bind(Node::Identity.into(), item, pairs), update })
    }
}
