//! What is fuzzed: each parser that jstage has of its own. None may panic, whatever its input.

#[path = "../common/chunked.rs"]
mod chunked;
#[path = "../common/skimmed.rs"]
mod skimmed;

use std::io::Write;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use jstage::definition::{Pipeline, Recipe, Request, Target};
use jstage::format::protobuf::Schema;
use jstage::format::{self, Format, FormatOptions, JSON, Reading};
use jstage::stage::Mode;
use jstage::stream::{self, Input, InputFormat, Notice, Reporter, Settings};
use jstage::value::Value;

pub struct Fuzzed {
    pub name: &'static str,
    pub run: fn(&[u8]),
    /// Inputs to start from.
    pub seeds: &'static [&'static [u8]],
}

pub const TARGETS: [Fuzzed; 12] = [
    Fuzzed {
        name: "json",
        run: json,
        seeds: &[b"{\"a\":[1,-2.5e3,\"\\u00e9\\n\",null,true],\"b\":{}}\n[\n  false\n]\n1 2\n", b"{\"a\": {\"b\":\"\\\"\",\"n\":[0.5,-1e3, null]},\"c\":[{}]}\n[true]\n", b"1 x\n{x\n {x\n", b"x\n[\n2\n\x0c,[5\n"],
    },
    Fuzzed {
        name: "syntax",
        run: syntax,
        seeds: &[
            b"def f($x; g): reduce .[]? as {a: [$y]} ?// $y (0; . + $x) | g; try f(1; \"\\(.)\") catch @base64 # c",
            b"label $l | .a[1:] |= map(select(. > 1) // -.5) | if .b then break $l else {(.c), $__loc__} end",
            b"[path(..)] | tojson | gsub(\"(?<x>[[:alpha:]\\\\w-]$)\"; .x) | fromjson, (0 | strftime(\"%-d %Y\") | strptime(\"%d %Y\"))",
        ],
    },
    Fuzzed { name: "paths", run: paths, seeds: &[b".a[0].\"b c\"[\"d\"][-1].1x", b".a[1:-1].b, .c[].d, .e"] },
    Fuzzed {
        name: "nspl",
        run: nspl,
        seeds: &[
            include_bytes!("../../examples/nervix/parcels.nspl"),
            b"CREATE SCHEMA s (a ARRAY<VEC<U8>, 2, 3> SENSITIVE) // c",
        ],
    },
    Fuzzed { name: "placeholders", run: placeholders, seeds: &[b"x ${a[1:].${b}} $${c} ${$..a['b'][*].length()}"] },
    Fuzzed { name: "csv", run: csv, seeds: &[b"sep=;\nid;\"a\"\"b\";\r\n1,5;\"x\ny\";TRUE\n\n007;\"\" ;-1e5\r2;\\\n", b"a, b\n\"x\", \"y\n1,2\n"] },
    Fuzzed { name: "jsonc", run: jsonc, seeds: &[b"// c\n{\"a\": [1,], /* \"b\" */ \"u\": \"//\\\"\",}\n"] },
    Fuzzed { name: "yaml", run: yaml, seeds: &[b"a: 1 # c\nb:\n- x: 'it''s'\n  y: [1, {z: \"\\n\"}]\n-\n  - -2\nc: |\n  text\n\n   more\nd: {\n}\n", b"a: 1 #\xEF\xBB\xBF", b"a: 1\n... \rb:\n- 2\n", b"a\n...\r\x0c\n--- [\n", b"a\n...\r# \xFF\n--- b\n", b"a\n...\n\xEF\xBB\xBF%YAML 1.2\n--- b\n"] },
    Fuzzed { name: "xml", run: xml, seeds: &[b"<?xml version='1.0' encoding='latin1'?><!DOCTYPE a [<!-- ' --><!ENTITY e \"<b c='&f;'/>&#65;\"><!ENTITY f 'x'>]><a>t&e;<![CDATA[u]]>&e;</a>", b"\xEF\xBB\xBF"] },
    Fuzzed { name: "cbor", run: cbor, seeds: &[b"\xd9\x01\x00\x83\x63abc\xd8\x19\x00\xbf\x01\xf9\x3c\x00\x61a\xc2\x41\x01\xff\x7f\x61a\xff"] },
    Fuzzed { name: "msgpack", run: msgpack, seeds: &[b"\x82\xa1a\xd1\xff\x00\x01\x92\xc3\xc4\x01\x02\xd6\xff\0\0\0\x01\xdc\0\x01\xca\0\0\0\0"] },
    Fuzzed { name: "protobuf", run: protobuf, seeds: &[b"\x0b\x0a\x01a\x12\x06\x0a\x01k\x12\x01v\x00\x02\x18\x01"] },
];

const MESSAGE: &[u8] = b"{\"a\":[1,{\"b\":\"c\"},[2.5]],\"b\":\"a\",\"c\":null}\n";

/// Stands in the output for an error that takes the input for an archive, or for another format.
const FOREIGN: &[u8] = b"\"foreign\"\n";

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
    fn wants(&mut self, notice: &Notice) -> bool {
        if let Notice::Failed(failure) = notice
            && let words = format!("{} {}", failure.text, failure.hint.unwrap_or_default())
            && ["is an archive", "this looks like", "--from jsonc"].iter().any(|sign| words.contains(sign))
        {
            self.0.lock().unwrap().extend(FOREIGN);
        }
        false
    }

    fn show(&mut self, _: Notice) {}
}

/// The output, which must be JSON, and the number of failed messages.
fn run(pipeline: &Arc<Pipeline>, input: &[u8]) -> (Vec<u8>, u64) {
    run_on(pipeline, input, Settings { timeout: Some(Duration::from_millis(20)), ..Settings::default() })
}

fn run_on(pipeline: &Arc<Pipeline>, input: &[u8], settings: Settings) -> (Vec<u8>, u64) {
    let settings = Settings { threads: Some(1), max_outputs: 1000, ..settings };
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
    read(JSON, FormatOptions::USUAL, bytes);
    skimmed::assert_skims_as_indexed(MESSAGE, bytes, "fuzzed");
    // After so many escapes, those that follow are checked a block at a time.
    skimmed::assert_skims_as_indexed(MESSAGE, &[br#"[""#, &[b'\\'; 400][..], br#""]"#, bytes].concat(), "fuzzed");
}

/// Reads the same wherever chunks end.
fn read(format: &'static dyn Format, options: &'static FormatOptions, bytes: &[u8]) -> (Vec<u8>, u64) {
    let pipeline = of_program(Mode::Split, b"., tojson");
    let [whole, cut] = [InputFormat::Format(format), chunked::chunked(format, 1 + bytes.len() % 7)].map(|from| {
        run_on(
            &pipeline,
            bytes,
            Settings { from, reading: Reading { options, ..Reading::default() }, ..Settings::default() },
        )
    });
    // What an input looks like is judged by its first chunk, and these are far shorter than any real one.
    if !whole.0.starts_with(FOREIGN) && !cut.0.starts_with(FOREIGN) {
        assert_eq!(whole, cut);
    }
    whole
}

fn csv(bytes: &[u8]) {
    static BARE: LazyLock<FormatOptions> = LazyLock::new(|| FormatOptions {
        reads_header: false,
        has_decimal_comma: true,
        ..FormatOptions::USUAL.clone()
    });
    read(format::CSV, FormatOptions::USUAL, bytes);
    read(format::TSV, &BARE, bytes);
}

/// It takes all JSON too.
fn jsonc(bytes: &[u8]) {
    let found = read(format::JSONC, FormatOptions::USUAL, bytes);
    assert!(Value::parse(bytes).is_err() || found == read(JSON, FormatOptions::USUAL, bytes));
}

/// A directive sends the first document to the general parser, which must find the same.
fn yaml(bytes: &[u8]) {
    let read = |start: &[u8]| read(format::YAML, FormatOptions::USUAL, &[start, b"YAML 1.2\n---\n", bytes].concat());
    assert_eq!(read(b"#"), read(b"%"));
}

fn xml(bytes: &[u8]) {
    static NAMES: LazyLock<FormatOptions> =
        LazyLock::new(|| FormatOptions { has_xml_names: true, ..FormatOptions::USUAL.clone() });
    assert_eq!(read(format::XML, FormatOptions::USUAL, bytes).1, read(format::XML, &NAMES, bytes).1);
}

fn cbor(bytes: &[u8]) {
    read(format::CBOR, FormatOptions::USUAL, bytes);
}

fn msgpack(bytes: &[u8]) {
    read(format::MSGPACK, FormatOptions::USUAL, bytes);
}

fn protobuf(bytes: &[u8]) {
    static DELIMITED: LazyLock<FormatOptions> = LazyLock::new(|| {
        let mut file = tempfile::NamedTempFile::with_suffix(".proto").unwrap();
        file.write_all(b"syntax = 'proto3'; message M { string a = 1; map<string, string> b = 2; M c = 4; }").unwrap();
        let message_type = Schema::compile(&[file.path().into()], &[]).unwrap().message_type(None).unwrap();
        FormatOptions {
            message_type: Some(&*Box::leak(Box::new(message_type))),
            is_delimited: true,
            ..FormatOptions::USUAL.clone()
        }
    });
    read(format::PROTOBUF, &DELIMITED, bytes);
}

fn syntax(bytes: &[u8]) {
    run(&of_program(Mode::Split, bytes), MESSAGE);
}

fn paths(bytes: &[u8]) {
    run(&of_program(Mode::Project, bytes), MESSAGE);
    let place = Some(String::from_utf8_lossy(bytes).into_owned());
    let recipe = Recipe { at: place, ..Recipe::new(Mode::Filter, "true".into()) };
    let request = Request { target: Some(Target::Azure), ..Request::default() };
    run(&Arc::new(Pipeline::of_recipe(recipe, &request)), MESSAGE);
}

fn nspl(bytes: &[u8]) {
    of_file(".nspl", bytes);
}

fn placeholders(bytes: &[u8]) {
    let parameters = serde_json::json!({"text": String::from_utf8_lossy(bytes), "queryExpression": "."});
    let task = serde_json::json!({"type": "JSON_JQ_TRANSFORM", "inputParameters": parameters});
    run(&of_file(".json", task.to_string().as_bytes()), MESSAGE);
}
