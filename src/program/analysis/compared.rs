//! The paths that a program compares by order. `null <= 5` is true, so a gate that compared a path which no message
//! has would pass without having checked anything.

use foldhash::HashMap;

use super::path::Segment;
use crate::program::term::{Constant, Id, Node, Term};
use crate::value::{Comparison, Value, descend};

/// Makes each such comparison tell the runtime when it is evaluated, and returns the paths by the number that it tells.
pub fn watch_comparisons(term: &mut Term) -> Vec<Vec<Segment>> {
    let mut follower = Follower::default();
    follower.follow(term, &[Place::default()]);
    follower.compared
}

/// Where in the message a value may come from.
#[derive(Clone, Default, PartialEq)]
struct Place {
    path: Vec<Segment>,
    /// How many arrays the program has built around the values there.
    wrappings: usize,
}

impl Place {
    fn child(&self, segment: Segment) -> Place {
        match self.wrappings.checked_sub(1) {
            Some(wrappings) => Place { wrappings, ..self.clone() },
            None => Place { path: [&self.path[..], &[segment]].concat(), wrappings: 0 },
        }
    }
}

/// A value with more possible places than this is given up on.
const MOST_PLACES: usize = 64;

#[derive(Default)]
struct Follower {
    variables: HashMap<Id, Vec<Place>>,
    compared: Vec<Vec<Segment>>,
}

impl Follower {
    /// Takes the places of the input of `term`, as far as they are known, and returns those of its output.
    fn follow(&mut self, term: &mut Term, input: &[Place]) -> Vec<Place> {
        let mut places = descend(|| self.follow_node(&mut term.node, input));
        places.dedup();
        if places.len() > MOST_PLACES { Vec::new() } else { places }
    }

    fn follow_node(&mut self, node: &mut Node, input: &[Place]) -> Vec<Place> {
        let children = |segment: Segment| input.iter().map(|place| place.child(segment.clone())).collect();
        match node {
            Node::Identity => input.to_vec(),
            Node::Iterate => children(Segment::Each),
            Node::Variable(variable) => self.variables.get(variable).cloned().unwrap_or_default(),
            Node::Index(key) if let Node::Constant(key) = &key.node => match key.to_value() {
                Value::Integer(index) => children(Segment::Index(index)),
                key => key.as_str().map(|name| children(Segment::Key(name.into()))).unwrap_or_default(),
            },
            Node::Pipe(steps) => steps.iter_mut().fold(input.to_vec(), |input, step| self.follow(step, &input)),
            Node::Comma(branches) => branches.iter_mut().flat_map(|branch| self.follow(branch, input)).collect(),
            Node::Array(inner) => {
                let wrap = |place: Place| Place { wrappings: place.wrappings + 1, ..place };
                self.follow(inner, input).into_iter().map(wrap).collect()
            }
            Node::If { condition, then, otherwise } => {
                self.follow(condition, input);
                let (kept, other) = (self.follow(then, input), self.follow(otherwise, input));
                // Two real branches may be a default for an absent value. `select` has only one.
                match (&then.node, &otherwise.node) {
                    (_, Node::Empty) => kept,
                    (Node::Empty, _) => other,
                    _ => Vec::new(),
                }
            }
            Node::Try { body: inner, .. }
            | Node::Window { source: inner, .. }
            | Node::Label(_, inner)
            | Node::Define(_, inner) => self.follow(inner, input),
            Node::Bind { source, variable, body } => {
                let places = self.follow(source, input);
                self.variables.insert(*variable, places);
                self.follow(body, input)
            }
            Node::Fold { source, variable, update, .. } => {
                let places = self.follow(source, input);
                self.variables.insert(*variable, places);
                self.follow(update, &[]);
                Vec::new()
            }
            Node::Comparison(left, comparison, right) => {
                let is_ordering = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
                for operand in [left, right] {
                    let places = self.follow(operand, input);
                    let paths = places
                        .into_iter()
                        .filter(|place| is_ordering && place.wrappings == 0 && !place.path.is_empty());
                    paths.for_each(|place| self.watch(operand, place.path));
                }
                Vec::new()
            }
            Node::Builtin(builtin, operands) => {
                operands.iter_mut().for_each(|operand| drop(self.follow(operand, input)));
                match builtin.name {
                    "min" | "max" | "add" | "mean" | "_min_by" | "_max_by" => children(Segment::Each),
                    "sort" | "unique" | "reverse" | "_sort_by" | "_unique_by" | "_trace" => input.to_vec(),
                    _ => Vec::new(),
                }
            }
            Node::Arithmetic(first, _, second) | Node::Alternative(first, second) => {
                self.follow(first, input);
                self.follow(second, input);
                Vec::new()
            }
            Node::Any(inner) | Node::Index(inner) => {
                self.follow(inner, input);
                Vec::new()
            }
            _ => Vec::new(),
        }
    }

    fn watch(&mut self, operand: &mut Term, path: Vec<Segment>) {
        let number = Constant::Number(self.compared.len().to_string());
        let plain = std::mem::replace(operand, Node::Identity.into());
        *operand = Term::pipe([plain, Term::builtin("_compared", vec![number.into()])]);
        self.compared.push(path);
    }
}
