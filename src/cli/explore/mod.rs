//! `jstage explore`: a full-screen prompt that runs its program on a sample of the input after every key.
//!
//! The thread that draws never reads input and never runs a program, so nothing can keep it from a key.
//!
//! ```text
//! terminal: keys ---------------------------+
//! sample: the input's start ----------------+--> explorer: the state --> screen
//! evaluation: the stages on the sample -----+
//! inspection: completions, and one step ----+
//! ```

mod arguments;
mod background;
mod command;
mod completion;
mod evaluation;
mod explorer;
mod inspection;
mod probe;
mod sample;
mod screen;
mod terminal;
mod text;

use std::io::IsTerminal;

use anyhow::{Result, ensure};
pub use arguments::ExploreArguments;
pub use explorer::{Ending, Explorer};

use super::status::Status;

pub(super) fn explore(arguments: ExploreArguments) -> Result<Status> {
    ensure!(std::io::stderr().is_terminal(), "explore needs a terminal on standard error; `describe` needs none");
    let mut explorer = Explorer::new(arguments)?;
    match terminal::run(&mut explorer)? {
        Ending::Accepted(command) => super::print(&[&command[..], b"\n"].concat()),
        Ending::Abandoned => Ok(Status::GateFailed),
    }
}
