//! Kpow's kJQ: record projections and filters.

mod filter;
mod selector;

pub use filter::Filter;

use crate::program::Segment;
use crate::program::syntax::{Parser, Problem, Span};
use crate::stage::Projection;

const PASSED_THROUGH: &[&str] = &["topic", "offset", "partition"];

pub fn projection(text: &str) -> Result<Projection, Vec<Problem>> {
    let piped = |parser: &mut Parser| {
        let (start, mut path) = (parser.span.start, selector::parse(parser)?);
        while parser.takes("|") {
            let more = selector::parse(parser)?;
            path =
                more.segments.into_iter().zip(more.spans).fold(path, |path, (segment, span)| path.with(segment, span));
        }
        Ok((path, start..parser.end))
    };
    let paths =
        selector::parse_all(text, "`,`", |parser| parser.separated(",", piped)).map_err(|problem| vec![problem])?;
    // The paths are given to `project` as jq spells them, one to a line. The line of a problem then says which path
    // it is about.
    let spelt = Vec::from_iter(paths.iter().map(|(path, _)| Segment::join(&path.segments))).join(",\n");
    let as_written = |span: &Span| paths[spelt[..span.start].matches('\n').count()].1.clone();
    let restate = |problem: Problem| Problem {
        spans: problem.spans.iter().map(as_written).collect(),
        help: problem.help.map(|help| help.replace(", or [] for every element", "")),
        ..problem
    };
    let mut projection =
        Projection::parse(&spelt, PASSED_THROUGH).map_err(|all| Vec::from_iter(all.into_iter().map(restate)))?;
    projection.paths = paths;
    Ok(projection)
}
