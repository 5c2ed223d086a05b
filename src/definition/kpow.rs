//! Kpow's record projection.

use crate::program::syntax::Problem;
use crate::stage::{Projection, Segment};

const PASSED_THROUGH: &[&str] = &["topic", "offset", "partition"];

pub fn projection(text: &str) -> Result<Projection, Vec<Problem>> {
    let projection = Projection::parse(text, PASSED_THROUGH)?;
    let segments = projection.paths.iter().flat_map(|(path, _)| path.segments.iter().zip(&path.spans));
    let refuse = |span| {
        Problem::new("Kpow's paths have no `[]`", span).with_help("select the array, or a slice of it such as [0:3]")
    };
    let problems = Vec::from_iter(
        segments.filter(|(segment, _)| **segment == Segment::Each).map(|(_, span)| refuse(span.clone())),
    );
    if problems.is_empty() { Ok(projection) } else { Err(problems) }
}
