//! Totals over many elements. Any thread runs the steps on its chunk and packs what they give (`steps`). The thread
//! that has the turn adds that up in input order (`accumulator`), and then runs the rest of the program.
//!
//! Adding up in order is what keeps the answer exact: floats are summed, and ties are broken, as in one plain pass.

mod accumulator;
mod batches;
mod folder;
mod groups;
mod sorter;
mod steps;
mod stores;

pub use batches::{BatchWorker, run_batches};
pub use folder::Folder;
pub use steps::Stepper;
