//! What can be known of a program before it runs: its effects, the paths that it reads, and its totals.

mod compared;
mod constants;
mod demand;
mod expected;
mod facts;
mod fold;
mod hoist;
mod keyed_sum;
mod path;
mod pulled;
mod reach;
mod split;

pub use compared::watch_comparisons;
pub use demand::Demands;
pub use expected::reads_of;
pub use facts::Effects;
pub use fold::{Combiner, Fold, Keep, Reduction, Runs, Subprogram, Total};
pub use hoist::hoisted;
pub use path::{Path, Segment};
pub use pulled::Pulled;
pub use reach::{Reach, reach};
pub use split::{Elements, Wish, split};
