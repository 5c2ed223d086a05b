//! The parts of its input that a program can tell anything of, in its results or in its errors.
//!
//! It goes backwards: given what is read of a term's output, what does the term read of its input?

use foldhash::HashMap;

use super::facts::{builtin_name, ignores_input, is_small};
use crate::program::term::{Constant, Id, Node, Term};
use crate::value::{Demand, descend};

#[derive(Default)]
pub struct Demands {
    variables: HashMap<Id, Demand>,
    /// What is read of each message that `input` and `inputs` give.
    pub inputs: Demand,
    /// What is read of each value that `_total` or `_items` gives, by the number of the total.
    totals: HashMap<usize, Demand>,
}

fn add<K: Eq + std::hash::Hash>(demands: &mut HashMap<K, Demand>, key: K, more: &Demand) {
    let known = demands.entry(key).or_default();
    *known = std::mem::take(known).and(more.clone());
}

impl Demands {
    /// What `term` reads of its input, if `output` is read of its output.
    pub fn of_program(&mut self, term: &Term, output: &Demand) -> Demand {
        if !is_small(term) {
            self.inputs = Demand::WHOLE;
            return Demand::WHOLE;
        }
        self.of(term, output)
    }

    pub(super) fn of_variable(&self, variable: Id) -> Demand {
        self.variables.get(&variable).cloned().unwrap_or_default()
    }

    pub(super) fn of_total(&self, number: usize) -> Demand {
        self.totals.get(&number).cloned().unwrap_or_default()
    }

    fn of_all<'a>(&mut self, terms: impl IntoIterator<Item = &'a Term>, output: &Demand) -> Demand {
        terms.into_iter().fold(Demand::default(), |all, term| all.and(self.of(term, output)))
    }

    pub(super) fn of(&mut self, term: &Term, output: &Demand) -> Demand {
        descend(|| self.of_node(term, output))
    }

    fn of_node(&mut self, term: &Term, output: &Demand) -> Demand {
        let (only_type, whole) = (&Demand::default(), &Demand::WHOLE);
        match &term.node {
            Node::Identity => output.clone(),
            Node::Empty | Node::Constant(_) | Node::Break(_) => Demand::default(),
            Node::Variable(variable) => {
                add(&mut self.variables, *variable, output);
                Demand::default()
            }
            Node::Iterate => Demand::of_each(output.clone()),
            Node::Index(key) => match &key.node {
                Node::Constant(Constant::Number(_)) => Demand::of_elements(output.clone()),
                Node::Constant(name) if let Some(name) = name.to_value().as_bytes() => {
                    Demand::of_member(&name, output.clone())
                }
                Node::Object(bounds) => self.of_all(bounds, whole).and(Demand::of_elements(output.of_children())),
                _ => self.of(key, whole).and(Demand::WHOLE),
            },
            Node::Pipe(steps) => steps.iter().rfold(output.clone(), |output, step| self.of(step, &output)),
            Node::Comma(_) | Node::Alternative(..) | Node::Label(..) | Node::Once(_) => {
                self.of_all(term.children(), output)
            }
            Node::Array(inner) => self.of(inner, &output.of_children()),
            Node::Object(operands) => operands.chunks(2).fold(Demand::default(), |all, pair| {
                let value = match pair[0].as_string() {
                    _ if output.expects_array => Demand::WHOLE,
                    Some(name) => output.member(name.as_bytes()).cloned().unwrap_or_default().and(output.copying()),
                    None => output.of_children(),
                };
                all.and(self.of(&pair[0], whole)).and(self.of(&pair[1], &value))
            }),
            // A container and a scalar are ordered by their types.
            Node::Comparison(left, _, right) if [left, right].iter().any(|side| is_scalar(side)) => {
                self.of_all(term.children(), only_type)
            }
            Node::Arithmetic(..) | Node::Comparison(..) => self.of_all(term.children(), whole),
            Node::If { condition, then, otherwise } => {
                self.of(condition, only_type).and(self.of_all([&**then, otherwise], output))
            }
            Node::Try { body, handler } => {
                self.of(handler, output);
                self.of(body, output)
            }
            Node::Bind { source, variable, body } => {
                self.of(body, output).and(self.of(source, &self.of_variable(*variable)))
            }
            Node::Fold { source, update, .. } if builtin_name(update) == "_append_text" => {
                self.of(source, &output.of_children())
            }
            Node::Fold { source, variable, initial, update, extract } => {
                self.of_all([&**update].into_iter().chain(extract.as_deref()), whole);
                self.of(initial, whole).and(self.of(source, &self.of_variable(*variable)))
            }
            Node::Any(source) => self.of(source, only_type),
            Node::Window { skip, take, source } => self.of_all([&**skip, take], whole).and(self.of(source, output)),
            Node::Define(routine, body) => {
                self.of(&routine.body, whole);
                self.of(body, output)
            }
            Node::Builtin(_, operands) => self.of_all(operands, whole).and(self.of_builtin(term, operands, output)),
            _ => self.of_all(term.children(), whole).and(Demand::WHOLE),
        }
    }

    fn of_builtin(&mut self, term: &Term, operands: &[Term], output: &Demand) -> Demand {
        match builtin_name(term) {
            "input" | "inputs" => {
                self.inputs = std::mem::take(&mut self.inputs).and(output.clone());
                Demand::default()
            }
            "_total" | "_items" => {
                let number =
                    if let Node::Constant(number) = &operands[0].node { number.to_value().as_count() } else { 0 };
                add(&mut self.totals, number, output);
                Demand::default()
            }
            "type" | "_is_container" | "input_line_number" | "halt" => Demand::default(),
            _ if ignores_input(term) => Demand::default(),
            "length" | "keys" | "keys_unsorted" => Demand::of_each(Demand::default()),
            "has" if let Some(name) = operands[0].as_string() => Demand::of_member(name.as_bytes(), Demand::default()),
            "reverse" | "_sort_by" | "_unique_by" => Demand::of_elements(output.of_children()),
            "_group_by" => Demand::of_elements(output.of_children().of_children()),
            "_min_by" | "_max_by" => Demand::of_elements(output.clone()),
            _ => Demand::WHOLE,
        }
    }
}

fn is_scalar(term: &Term) -> bool {
    matches!(term.node, Node::Constant(Constant::Null | Constant::Bool(_) | Constant::Number(_) | Constant::String(_)))
}
