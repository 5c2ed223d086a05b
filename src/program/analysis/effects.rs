//! What a program does besides making results out of its input.

use crate::program::term::{Node, Term};

#[derive(Clone, Copy, Default)]
pub struct Effects {
    /// How many places call `input` or `inputs`.
    pub input_calls: usize,
    /// Whether it writes to standard error, halts, or asks for the line of its message.
    pub has_others: bool,
}

impl Effects {
    pub fn of(term: &Term) -> Effects {
        let mut effects = Effects::default();
        for part in term.descendants() {
            let Node::Builtin(builtin, _) = part.node else { continue };
            match builtin.name {
                "input" | "inputs" => effects.input_calls += 1,
                "input_line_number" | "debug" | "stderr" | "halt" | "halt_error" | "_trace" => {
                    effects.has_others = true
                }
                _ => {}
            }
        }
        effects
    }

    /// Whether there are any. Their order matters, so they need one thread and a host.
    pub fn any(self) -> bool {
        self.input_calls > 0 || self.has_others
    }
}
