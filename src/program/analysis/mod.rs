//! What can be known of a program before it runs.

mod compared;
mod effects;
mod expected;
mod path;

pub use compared::watch_comparisons;
pub use effects::Effects;
pub use expected::reads_of;
pub use path::{Path, Segment};
