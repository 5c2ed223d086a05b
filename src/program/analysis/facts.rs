//! Simple questions about a term, which decide whether it may run at another time or on another thread.

use crate::program::term::{Id, Node, Term};

/// A larger program is run as it is written, since studying it could take longer than running it.
const MOST_TERMS: usize = 4000;

const READING_INPUTS: [&str; 2] = ["input", "inputs"];
const OTHER_EFFECTS: [&str; 6] = ["input_line_number", "debug", "stderr", "halt", "halt_error", "_trace"];
/// These have no effects, but their answer depends on when and where they are asked.
const VARYING: [&str; 7] = ["now", "input_filename", "_compared", "_total", "_checked", "_items", "_append_text"];
const IGNORING_INPUT: [&str; 12] = [
    "_concatenate",
    "_range",
    "_forever",
    "env",
    "input",
    "inputs",
    "infinite",
    "nan",
    "now",
    "pow",
    "input_filename",
    "builtins",
];

/// What a program does besides making results out of its input.
#[derive(Clone, Copy, Default)]
pub struct Effects {
    /// How many places call `input` or `inputs`.
    pub input_calls: usize,
    /// Whether it writes to standard error, halts, or asks for the line of its message.
    pub has_others: bool,
}

impl Effects {
    pub fn of(term: &Term) -> Effects {
        let input_calls = term.descendants().filter(|part| READING_INPUTS.contains(&builtin_name(part))).count();
        Effects { input_calls, has_others: calls(term, &OTHER_EFFECTS) }
    }

    /// Whether there are any. Their order matters, so they need one thread and a host.
    pub fn any(self) -> bool {
        self.input_calls > 0 || self.has_others
    }
}

/// Empty if the term is no builtin.
pub fn builtin_name(term: &Term) -> &'static str {
    if let Node::Builtin(builtin, _) = term.node { builtin.name } else { "" }
}

pub fn calls(term: &Term, names: &[&str]) -> bool {
    term.descendants().any(|part| names.contains(&builtin_name(part)))
}

pub fn is_small(term: &Term) -> bool {
    term.descendants().nth(MOST_TERMS).is_none()
}

/// Whether it gives the same whenever and wherever it runs, and does nothing else.
pub fn is_pure(term: &Term) -> bool {
    let lists = [&READING_INPUTS[..], &OTHER_EFFECTS, &VARYING];
    !term.descendants().map(builtin_name).any(|name| lists.iter().any(|list| list.contains(&name)))
}

/// Whether the builtin itself, as opposed to its operands, has no use for its input.
pub fn ignores_input(builtin: &Term) -> bool {
    IGNORING_INPUT.contains(&builtin_name(builtin))
}

pub fn reads_input(term: &Term) -> bool {
    match &term.node {
        Node::Pipe(steps) => reads_input(&steps[0]),
        Node::Try { body, .. } | Node::Define(_, body) => reads_input(body),
        Node::Fold { source, initial, .. } => reads_input(source) || reads_input(initial),
        _ => !only_hands_on_input(term) || term.children().into_iter().any(reads_input),
    }
}

/// Whether the term does nothing with its input but give it to each of its children.
pub fn only_hands_on_input(term: &Term) -> bool {
    ignores_input(term)
        || matches!(
            term.node,
            Node::Empty
                | Node::Constant(_)
                | Node::Variable(_)
                | Node::Break(_)
                | Node::Comma(_)
                | Node::Array(_)
                | Node::Object(_)
                | Node::Arithmetic(..)
                | Node::Comparison(..)
                | Node::Alternative(..)
                | Node::If { .. }
                | Node::Bind { .. }
                | Node::Label(..)
                | Node::Any(_)
                | Node::Window { .. }
        )
}

/// The variables, labels and routines that it uses and does not declare. No two declarations share an id.
pub fn free_ids(term: &Term) -> Vec<Id> {
    let (mut used, mut declared) = (Vec::new(), foldhash::HashSet::default());
    for part in term.descendants() {
        match &part.node {
            Node::Variable(id) | Node::Break(id) | Node::Call(id, _) => used.push(*id),
            Node::Bind { variable: id, .. } | Node::Fold { variable: id, .. } | Node::Label(id, _) => {
                declared.extend([*id])
            }
            Node::Define(routine, _) => {
                declared.extend(routine.parameters.iter().map(|parameter| parameter.id).chain([routine.id]))
            }
            _ => {}
        }
    }
    used.retain(|id| !declared.contains(id));
    used
}

/// Whether it may go on for a time that the size of its input does not bound.
pub fn loops(term: &Term) -> bool {
    term.descendants().any(|part| match &part.node {
        Node::Recurse(next) => !next.is_optional_iterate(),
        Node::Until { .. } | Node::Call(..) => true,
        _ => matches!(builtin_name(part), "_range" | "_forever"),
    })
}
