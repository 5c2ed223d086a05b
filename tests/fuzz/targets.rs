//! What is fuzzed: each parser that jstage has of its own. None may panic, whatever its input.

#[path = "../common/chunked.rs"]
mod chunked;

use std::io::Write;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jstage::definition::{Pipeline, Recipe, Request, Target};
use jstage::format::JSON;
use jstage::stage::Mode;
use jstage::stream::{self, Input, InputFormat, Notice, Reporter, Settings};
use jstage::value::Value;

pub struct Fuzzed {
    pub name: &'static str,
    pub run: fn(&[u8]),
    /// Inputs to start from.
    pub seeds: &'static [&'static str],
}

pub const TARGETS: [Fuzzed; 5] = [
    Fuzzed {
        name: "json",
        run: json,
        seeds: &["{\"a\":[1,-2.5e3,\"\\u00e9\\n\",null,true],\"b\":{}}\n[\n  false\n]\n1 2\n"],
    },
    Fuzzed {
        name: "syntax",
        run: syntax,
        seeds: &[
            "def f($x; g): reduce .[]? as {a: [$y]} ?// $y (0; . + $x) | g; try f(1; \"\\(.)\") catch @base64 # c",
            "label $l | .a[1:] |= map(select(. > 1) // -.5) | if .b then break $l else {(.c), $__loc__} end",
            "[path(..)] | tojson | gsub(\"(?<x>[[:alpha:]\\\\w-]$)\"; .x) | fromjson, (0 | strftime(\"%-d %Y\") | strptime(\"%d %Y\"))",
        ],
    },
    Fuzzed { name: "paths", run: paths, seeds: &[".a[0].\"b c\"[\"d\"][-1].1x", ".a[1:-1].b, .c[].d, .e"] },
    Fuzzed {
        name: "nspl",
        run: nspl,
        seeds: &[
            include_str!("../../examples/nervix/parcels.nspl"),
            "CREATE SCHEMA s (a ARRAY<VEC<U8>, 2, 3> SENSITIVE) // c",
        ],
    },
    Fuzzed { name: "placeholders", run: placeholders, seeds: &["x ${a[1:].${b}} $${c} ${$..a['b'][*].length()}"] },
];

const MESSAGE: &[u8] = b"{\"a\":[1,{\"b\":\"c\"},[2.5]],\"b\":\"a\",\"c\":null}\n";

#[derive(Clone, Default)]
struct Captured(Arc<Mutex<Vec<u8>>>);

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl Reporter for Captured {
    fn wants(&mut self, _: &Notice) -> bool {
        false
    }

    fn show(&mut self, _: Notice) {}
}

/// The output, which must be JSON, and the number of failed messages.
fn run(pipeline: &Arc<Pipeline>, input: &[u8], chunk_size: Option<usize>) -> (Vec<u8>, u64) {
    let settings = Settings {
        from: chunk_size.map_or(InputFormat::Extension, |size| chunked::chunked(JSON, size)),
        threads: Some(1),
        timeout: Some(Duration::from_millis(20)),
        max_outputs: 1000,
        ..Settings::default()
    };
    let (captured, inputs) = (Captured::default(), vec![Input::Memory { name: String::new(), bytes: input.into() }]);
    let totals =
        stream::run(pipeline.clone(), inputs, settings, Box::new(captured.clone()), Box::new(captured.clone()));
    let output = captured.0.lock().unwrap().clone();
    assert!(output.split(|&byte| byte == b'\n').all(|line| line.is_empty() || Value::parse(line).is_ok()));
    (output, totals.failed)
}

fn of_program(mode: Mode, text: &[u8]) -> Arc<Pipeline> {
    Arc::new(Pipeline::of_recipe(Recipe::new(mode, String::from_utf8_lossy(text).into()), &Request::default()))
}

fn of_file(suffix: &str, text: &[u8]) -> Arc<Pipeline> {
    let mut file = tempfile::NamedTempFile::with_suffix(suffix).unwrap();
    file.write_all(text).unwrap();
    Arc::new(Pipeline::of_file(file.path(), &Request::default()))
}

/// The index takes all that serde_json does, and where chunks end changes nothing.
fn json(bytes: &[u8]) {
    assert!(Value::parse(bytes).is_ok() || serde_json::from_slice::<serde_json::Value>(bytes).is_err());
    let pipeline = of_program(Mode::Split, b"., tojson");
    assert_eq!(run(&pipeline, bytes, None), run(&pipeline, bytes, Some(1 + bytes.len() % 7)));
}

fn syntax(bytes: &[u8]) {
    run(&of_program(Mode::Split, bytes), MESSAGE, None);
}

fn paths(bytes: &[u8]) {
    run(&of_program(Mode::Project, bytes), MESSAGE, None);
    let place = Some(String::from_utf8_lossy(bytes).into_owned());
    let recipe = Recipe { at: place, ..Recipe::new(Mode::Filter, "true".into()) };
    let request = Request { target: Some(Target::Azure), ..Request::default() };
    run(&Arc::new(Pipeline::of_recipe(recipe, &request)), MESSAGE, None);
}

fn nspl(bytes: &[u8]) {
    of_file(".nspl", bytes);
}

fn placeholders(bytes: &[u8]) {
    let parameters = serde_json::json!({"text": String::from_utf8_lossy(bytes), "queryExpression": "."});
    let task = serde_json::json!({"type": "JSON_JQ_TRANSFORM", "inputParameters": parameters});
    run(&of_file(".json", task.to_string().as_bytes()), MESSAGE, None);
}
