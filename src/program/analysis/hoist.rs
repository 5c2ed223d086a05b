//! What does not depend on the message is computed once. So `INDEX($users[]; .id)[.user]` is a hash join, and a
//! literal table is built only once. It happens when first reached, since it may fail or never be needed.

use super::facts::{free_ids, is_pure, reads_input};
use crate::program::term::{Count, Id, Node, Term};
use crate::value::descend;

/// Each term is looked at once for each term around it, so a deep program is given up on.
const BUDGET: usize = 2_000_000;

pub fn hoisted(term: &Term) -> Term {
    let mut term = term.clone();
    Hoister { constants: Vec::new(), budget: BUDGET }.visit(&mut term);
    term
}

struct Hoister {
    /// The variables and routines that are the same for every message.
    constants: Vec<Id>,
    budget: usize,
}

fn once(term: Term) -> Term {
    Node::Once(Box::new(term)).into()
}

impl Hoister {
    /// Whether it depends on nothing but its input.
    fn is_closed(&mut self, term: &Term, own: &[Id]) -> bool {
        self.budget = self.budget.saturating_sub(term.descendants().count());
        self.budget > 0
            && is_pure(term)
            && free_ids(term).iter().all(|id| self.constants.contains(id) || own.contains(id))
    }

    fn is_constant(&mut self, term: &Term) -> bool {
        term.count == Count::One && !reads_input(term) && self.is_closed(term, &[])
    }

    fn visit(&mut self, term: &mut Term) {
        if self.budget == 0 || term.is_atom() {
            return;
        } else if self.is_constant(term) {
            return self.hoist(term);
        }
        self.visit_inside(term)
    }

    /// A constant may hold a loop, and that a smaller constant.
    fn hoist(&mut self, term: &mut Term) {
        if !term
            .descendants()
            .all(|part| matches!(part.node, Node::Constant(_) | Node::Array(_) | Node::Object(_) | Node::Comma(_)))
        {
            term.children_mut().into_iter().for_each(|child| descend(|| self.visit_inside(child)));
        }
        *term = once(std::mem::replace(term, Node::Empty.into()));
    }

    fn visit_inside(&mut self, term: &mut Term) {
        match &mut term.node {
            // The plan knows a slice by its bounds, and a place by its steps.
            Node::Index(key) if matches!(key.node, Node::Object(_)) => return,
            Node::Bind { source, variable, .. } if self.is_constant(source) => self.constants.push(*variable),
            Node::Define(routine, _) => {
                let own = Vec::from_iter(routine.parameters.iter().map(|parameter| parameter.id).chain([routine.id]));
                if self.is_closed(&routine.body, &own) {
                    self.constants.push(routine.id);
                }
            }
            Node::Pipe(steps) => {
                let mut position = 0;
                while position < steps.len() {
                    let follows =
                        |this: &mut Hoister, step: &Term| step.count == Count::One && this.is_closed(step, &[]);
                    let length = match self.is_constant(&steps[position]) {
                        true => 1 + steps[position + 1..].iter().take_while(|step| follows(self, step)).count(),
                        false => 1,
                    };
                    if length > 1 {
                        let run = Node::Pipe(steps.drain(position..position + length).collect()).into();
                        steps.insert(position, run);
                    }
                    position += 1;
                }
            }
            _ => {}
        }
        term.children_mut().into_iter().for_each(|child| descend(|| self.visit(child)));
    }
}
