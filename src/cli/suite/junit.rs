//! The JUnit XML that CI systems show.

use super::{Suite, Verdict};
use crate::cli::console::harmless_lines;
use crate::format::{self, Encoding};
use crate::value::{Object, Value};

pub fn report(suites: &[Suite]) -> anyhow::Result<Vec<u8>> {
    let (tests, failures) = (
        suites.iter().map(|suite| suite.verdicts.len()).sum::<usize>(),
        suites.iter().map(Suite::failures).sum::<usize>(),
    );
    let root =
        element("testsuites", [("tests", tests.into()), ("failures", failures.into())], suites.iter().map(suite));
    let mut bytes = b"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_vec();
    Encoding { format: format::XML, ..Encoding::default() }
        .write(&root, &mut bytes)
        .map_err(|error| anyhow::anyhow!(error.text(true)))?;
    Ok(bytes)
}

fn suite(suite: &Suite) -> Value {
    let attributes =
        [("name", text(&suite.name)), ("tests", suite.verdicts.len().into()), ("failures", suite.failures().into())];
    element("testsuite", attributes, suite.verdicts.iter().map(|verdict| case(verdict, &suite.name)))
}

fn case(Verdict { name, time, complaints }: &Verdict, suite: &str) -> Value {
    let failure =
        complaints.first().map(|first| element("failure", [("message", text(first))], [text(&complaints.join("\n"))]));
    element(
        "testcase",
        [("name", text(name)), ("classname", text(suite)), ("time", format!("{:.3}", time.as_secs_f64()).into())],
        failure,
    )
}

/// XML cannot hold control characters or these two, so they are spelt out.
fn text(text: &str) -> Value {
    harmless_lines(text).replace('\u{FFFE}', "\\u{fffe}").replace('\u{FFFF}', "\\u{ffff}").into()
}

fn element<const N: usize>(
    name: &str,
    attributes: [(&str, Value); N],
    children: impl IntoIterator<Item = Value>,
) -> Value {
    let attributes = attributes.into_iter().map(|(name, value)| (name.into(), value)).collect::<Object>();
    Value::record([("t", name.into()), ("a", attributes.into()), ("c", children.into_iter().collect())])
}
