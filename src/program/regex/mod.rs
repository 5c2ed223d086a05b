//! Regular expressions: Oniguruma for jq's answers, and an automaton for the patterns that are used often.

mod automaton;
mod backtracker;
mod pattern;

pub use backtracker::Groups;
pub use pattern::{Pattern, Patterns};
