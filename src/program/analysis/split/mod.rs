//! Taking a program apart into a [`Fold`].
//!
//! The array of elements is never built. The terms are followed with a [`Shape`] that says where it would be, and
//! each use of it becomes a total. A use that is not recognised collects the elements, so any program can be split.

mod combiners;
mod edits;

use foldhash::HashMap;

use super::constants::Constants;
use super::demand::Demands;
use super::facts::{Effects, builtin_name, calls, free_ids, is_small, only_hands_on_input, reads_input};
use super::fold::{Combiner, Fold, Reduction, Subprogram, Total};
use crate::program::term::{Constant, Count, Id, Node, Term};
use crate::value::{Arithmetic, Demand, Object, Packed, descend};

/// Trying one reading of a term after another can take exponential time, so only this many are tried.
const BUDGET: usize = 20_000;
/// Above the ids of any program that is small enough to be split.
const FIRST_NEW_ID: Id = Id::MAX / 2;

/// Where the program finds the elements.
#[derive(Clone, Copy)]
pub enum Elements<'a> {
    /// In the array that these keys lead to in its input.
    Array(&'a [String]),
    /// In an object there. It comes in parts, each of which is an element.
    Object(&'a [String]),
    /// In `[inputs]`.
    Inputs,
}

#[derive(Clone, Copy)]
pub struct Wish {
    /// Whether the message is written as it is, as by `filter`, rather than the results of the program.
    pub keeps_message: bool,
    /// Whether what is written may hold a [`Combiner::Text`].
    pub allows_text: bool,
    /// Whether results are only copied to the output, so that nothing looks inside them.
    pub copies_results: bool,
}

/// The total whose values are meant, or `None` for the elements themselves.
type Rows = Option<usize>;

/// What a value stands for.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Real,
    /// An array of rows or, while some of the keys that lead to it are left, an object on the way there.
    Virtual {
        rows: Rows,
        keys_left: usize,
    },
}

/// How deep a value stands in the output, if it goes there untouched.
type Tail = Option<usize>;

struct Splitter<'a> {
    keys: &'a [String],
    totals: Vec<Total>,
    constants: Constants,
    variables: HashMap<Id, Shape>,
    /// Whether the term at hand may run many times, so that its rows are better held in memory than read again.
    is_repeated: bool,
    new_ids: Id,
    budget: usize,
}

pub fn split(program: &Term, elements: Elements, wish: Wish) -> Option<Fold> {
    let (effects, keys) = match elements {
        Elements::Array(keys) | Elements::Object(keys) => (Effects::of(program), keys),
        Elements::Inputs => {
            (Effects { input_calls: Effects::of(program).input_calls.checked_sub(1)?, ..Effects::of(program) }, &[][..])
        }
    };
    if !is_small(program) || effects.any() {
        return None;
    }
    let (totals, constants, variables) = Default::default();
    let mut splitter =
        Splitter { keys, totals, constants, variables, is_repeated: false, new_ids: FIRST_NEW_ID, budget: BUDGET };
    let (message, tail) = (Shape::Virtual { rows: None, keys_left: keys.len() }, wish.allows_text.then_some(0));
    let output = tail.filter(|_| !wish.keeps_message);
    let rest = match elements {
        Elements::Array(_) => splitter.real(program, message, output),
        Elements::Object(_) => return Some(splitter.merging(program, wish)),
        Elements::Inputs if wish.keeps_message => return None,
        Elements::Inputs => splitter.over_inputs(program, output)?,
    };
    let restore = wish.keeps_message.then(|| splitter.made_real(message, tail));
    let written = if wish.copies_results { &Demand::COPIED } else { &Demand::WHOLE };
    (splitter.budget > 0).then(|| Fold::new(splitter.totals, rest, restore, written))
}

fn number(number: usize) -> Term {
    Constant::Number(number.to_string()).into()
}

/// `_total`, `_checked` or `_items` of a total.
fn reference(name: &str, total: usize) -> Term {
    let term = Term::builtin(name, vec![number(total)]);
    Term { count: if name == "_items" { Count::Many } else { Count::One }, ..term }
}

fn array(inner: Term) -> Term {
    Node::Array(Box::new(inner)).into()
}

fn pipe(steps: &[Term]) -> Term {
    Term::pipe(steps.iter().cloned())
}

/// Makes `[inputs | ...]` iterate over a variable instead, if it is sure to be reached, and only once.
fn replace_inputs(term: &mut Term, all: Id) -> Option<()> {
    if let Node::Array(inner) = &mut term.node
        && let [first, after @ ..] = inner.steps()
        && builtin_name(first) == "inputs"
    {
        **inner = Term::pipe([Node::Variable(all).into(), Node::Iterate.into(), pipe(after)]);
        return Some(());
    }
    let position = term.children().into_iter().position(|child| calls(child, &["inputs"]))?;
    let is_reached_once = match &term.node {
        Node::Pipe(steps) => steps[..position].iter().all(|step| step.count == Count::One),
        Node::Bind { source, .. } => position == 0 || source.count == Count::One,
        Node::Define(..) => position == 1,
        Node::Array(_) | Node::Object(_) | Node::Arithmetic(..) | Node::Comparison(..) | Node::Builtin(..) => true,
        _ => false,
    };
    replace_inputs(term.children_mut().into_iter().nth(position).filter(|_| is_reached_once)?, all)
}

impl Splitter<'_> {
    fn new_id(&mut self) -> Id {
        self.new_ids += 1;
        self.new_ids
    }

    fn add(&mut self, parent: Rows, steps: Term, key: Option<Term>, combiner: Combiner) -> usize {
        let [steps, key] = [Some(steps), key]
            .map(|term| term.filter(|term| !matches!(term.node, Node::Identity)).map(Subprogram::Term));
        self.totals.push(Total { parent, steps, key, combiner, demand: Default::default() });
        self.totals.len() - 1
    }

    /// Runs one reading of a term, and takes back its totals if it does not fit.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let known = self.totals.len();
        self.budget = self.budget.checked_sub(1)?;
        let found = read(self);
        if found.is_none() {
            self.totals.truncate(known);
        }
        found
    }

    fn over_inputs(&mut self, program: &Term, tail: Tail) -> Option<Term> {
        let (mut program, all) = (program.clone(), self.new_id());
        replace_inputs(&mut program, all)?;
        self.variables.insert(all, Shape::Virtual { rows: None, keys_left: 0 });
        let body = Term::pipe([Constant::Null.into(), self.real(&program, Shape::Real, tail)]);
        // The first error in the steps must end the reading, which takes one total that sees every message.
        let mut roots = self.totals.iter().filter(|total| total.parent.is_none());
        let is_mapped = matches!((roots.next(), roots.next()), (Some(Total { combiner: Combiner::Map, .. }), None));
        is_mapped.then(|| Term::bind(Node::Identity.into(), all, body))
    }

    /// Any key of an object may come again later, so its parts are put together before the program runs.
    fn merging(mut self, program: &Term, wish: Wish) -> Fold {
        let variable = self.new_id();
        let part = Box::new(Node::Variable(variable).into());
        let update = Node::Arithmetic(Box::new(Node::Identity.into()), Arithmetic::Add, part).into();
        let initial = Packed::of(&Object::default().into());
        let total = self.add(
            None,
            Node::Identity.into(),
            None,
            Combiner::Reduce(Reduction { variable, initial, update, is_keyed_sum: false }),
        );
        let whole = self.at_elements(self.keys.len(), reference("_total", total));
        let mut demand = Demands::default().of(program, &Demand::WHOLE);
        for key in self.keys {
            demand = demand.member(key.as_bytes()).cloned().unwrap_or_default();
        }
        if wish.keeps_message {
            demand = Demand::WHOLE;
        }
        let mut fold = Fold::new(self.totals, Term::pipe([whole, program.clone()]), None, &Demand::WHOLE);
        (fold.totals[total].demand, fold.demand, fold.is_pruned_only) = (demand.clone(), demand, true);
        fold
    }

    /// `with`, applied where the elements are in an object that has so many keys left on the way to them.
    fn at_elements(&self, keys_left: usize, with: Term) -> Term {
        if keys_left == 0 {
            return with;
        }
        let field = |key: &String| Node::Index(Box::new(Constant::String(key.clone()).into())).into();
        let target = Box::new(Term::pipe(self.keys[self.keys.len() - keys_left..].iter().map(field)));
        Node::Update { paths: target.clone(), target, with: Box::new(with) }.into()
    }

    /// A term that turns a value of this shape into the one that it stands for.
    fn made_real(&mut self, shape: Shape, tail: Tail) -> Term {
        let Shape::Virtual { rows, keys_left } = shape else { return Node::Identity.into() };
        let is_collected = |total: &Total| total.parent == rows && matches!(total.combiner, Combiner::Collect);
        let total = match (self.totals.iter().position(is_collected), tail.filter(|_| !self.is_in_group(rows))) {
            (Some(collected), _) => collected,
            (None, Some(depth)) => {
                self.add(rows, Node::Identity.into(), None, Combiner::Text { depth: depth + keys_left })
            }
            (None, None) => self.add(rows, Node::Identity.into(), None, Combiner::Collect),
        };
        self.at_elements(keys_left, reference("_total", total))
    }

    fn is_in_group(&self, rows: Rows) -> bool {
        std::iter::successors(rows, |&total| self.totals[total].parent)
            .any(|total| matches!(self.totals[total].combiner, Combiner::Groups))
    }

    /// `term` rewritten to take a value of this shape, and to give real ones.
    fn real(&mut self, term: &Term, input: Shape, tail: Tail) -> Term {
        let (term, output) = self.steps(term.steps(), input, tail);
        Term::pipe([term, self.made_real(output, tail)])
    }

    /// The same for a pipe, whose output may stay virtual.
    fn steps(&mut self, mut steps: &[Term], mut shape: Shape, tail: Tail) -> (Term, Shape) {
        let (mut rewritten, was_repeated) = (Vec::new(), self.is_repeated);
        while let [step, after @ ..] = steps {
            if let Shape::Virtual { rows, keys_left: 0 } = shape
                && let Some((term, used)) = descend(|| self.combined(steps, rows, tail))
            {
                (steps, shape) = (&steps[used..], Shape::Real);
                rewritten.push(term);
            } else {
                let term;
                (term, shape) = descend(|| self.step(step, shape, tail.filter(|_| after.is_empty())));
                steps = after;
                rewritten.push(term);
            }
            self.is_repeated |= rewritten.last().is_some_and(|term| term.count == Count::Many);
        }
        self.is_repeated = was_repeated;
        (Term::pipe(rewritten), shape)
    }

    fn step(&mut self, term: &Term, input: Shape, tail: Tail) -> (Term, Shape) {
        let uses_virtual = || free_ids(term).iter().any(|id| self.variables.contains_key(id));
        match (&term.node, input) {
            (Node::Identity, _) => return (term.clone(), input),
            (Node::Variable(variable), _) => {
                return (term.clone(), self.variables.get(variable).copied().unwrap_or(Shape::Real));
            }
            _ if (input == Shape::Real || !reads_input(term)) && !uses_virtual() => return (term.clone(), Shape::Real),
            (_, Shape::Virtual { rows, keys_left: keys_left @ 1.. }) if let Some(name) = term.as_field() => {
                let is_on_the_way = name == self.keys[self.keys.len() - keys_left];
                return (
                    term.clone(),
                    if is_on_the_way { Shape::Virtual { rows, keys_left: keys_left - 1 } } else { Shape::Real },
                );
            }
            // The results are an array as the elements are, and an object on the way has all its keys.
            (Node::Builtin(_, operands), Shape::Virtual { keys_left, .. })
                if operands.iter().all(|operand| matches!(operand.node, Node::Constant(_)))
                    && matches!(
                        (builtin_name(term), keys_left),
                        ("type" | "_is_container", _) | ("length" | "keys" | "keys_unsorted" | "has", 1..)
                    ) =>
            {
                return (term.clone(), Shape::Real);
            }
            _ => {}
        }
        let found =
            self.attempt(|this| this.consumed(term, input)).or_else(|| self.attempt(|this| this.edited(term, input)));
        found.unwrap_or_else(|| self.by_children(term, input, tail))
    }

    /// For a term that is not itself a use of the rows.
    fn by_children(&mut self, term: &Term, input: Shape, tail: Tail) -> (Term, Shape) {
        self.constants.declare(term);
        let was_repeated = self.is_repeated;
        if let Node::Bind { source, variable, body } = &term.node {
            let (source, shape) = self.steps(source.steps(), input, None);
            match shape {
                Shape::Real => self.variables.remove(variable),
                _ => self.variables.insert(*variable, shape),
            };
            self.is_repeated |= source.count == Count::Many;
            let (body, output) = self.steps(body.steps(), input, tail);
            self.is_repeated = was_repeated;
            return (Term::bind(source, *variable, body), output);
        }
        let shares_input =
            only_hands_on_input(term) || matches!(term.node, Node::Try { .. } | Node::Fold { .. } | Node::Define(..));
        let (before, input) =
            if shares_input { (Node::Identity.into(), input) } else { (self.made_real(input, None), Shape::Real) };
        let (mut rewritten, deeper) = (term.clone(), tail.map(|depth| depth + 1));
        for (position, child) in rewritten.children_mut().into_iter().enumerate() {
            let (input, tail) = match (&term.node, position) {
                (Node::Array(_), _) => (input, deeper),
                (Node::Object(_), _) => (input, deeper.filter(|_| position % 2 == 1)),
                (Node::Comma(_), _) | (Node::If { .. }, 1..) | (Node::Try { .. }, 0) | (Node::Define(..), 1) => {
                    (input, tail)
                }
                (Node::Try { .. } | Node::Define(..), _) | (Node::Fold { .. }, 2..) => (Shape::Real, None),
                _ => (input, None),
            };
            self.is_repeated = was_repeated || !(only_hands_on_input(term) || position < 2 && shares_input);
            *child = self.real(child, input, tail);
        }
        self.is_repeated = was_repeated;
        (Term::pipe([before, self.written_as_text(rewritten, tail)]), Shape::Real)
    }

    /// An array of stored items that goes straight to the output is written out as it is made, and never held.
    fn written_as_text(&mut self, term: Term, tail: Tail) -> Term {
        let (Node::Array(source), Some(depth)) = (&term.node, tail.filter(|_| !self.is_repeated)) else { return term };
        if !source.steps().iter().any(|step| builtin_name(step) == "_items") || calls(source, &["_append_text"]) {
            return term;
        }
        let variable = self.new_id();
        let update = Box::new(Term::builtin("_append_text", vec![number(depth), Node::Variable(variable).into()]));
        Node::Fold {
            source: source.clone(),
            variable,
            initial: Box::new(array(Node::Empty.into())),
            update,
            extract: None,
        }
        .into()
    }
}
