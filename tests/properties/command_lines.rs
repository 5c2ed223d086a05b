//! Whole command lines with no mode against jq: the same standard output and the same status.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use bstr::ByteSlice;
use fastrand::Rng;

use crate::engines::require_jq;
use crate::generate::{self, pick};
use crate::seeded;

const OPTIONS: [&str; 44] = [
    "-c",
    "-c",
    "-r",
    "-j",
    "-a",
    "-S",
    "-s",
    "-n",
    "-e",
    "-C",
    "-M",
    "-R",
    "-b",
    "-cr",
    "-Sc",
    "-nr",
    "-Rs",
    "-Rn",
    "-es",
    "--tab",
    "--indent 0",
    "--indent 1",
    "--indent 7",
    "--indent -1",
    "--raw-output0",
    "--seq",
    "--stream",
    "--stream",
    "--stream-errors",
    "--unbuffered",
    "--sort-keys",
    "--slurp",
    "--exit-status",
    "--ascii-output",
    "--arg v -é",
    "--arg w 1",
    "--argjson v [1e3,nan,01]",
    "--argjson w {\"a\":1,\"a\":2}",
    "--slurpfile v first",
    "--rawfile w second",
    "-L .",
    "-L.",
    "--args",
    "--jsonargs",
];
const MISTAKES: [&str; 5] = ["--indent 8", "--argjson v {", "--nothing", "-Z", "--rawfile v absent"];

const PROGRAMS: [&str; 32] = [
    ".",
    ".",
    ".",
    ".",
    "..",
    ".[]?",
    ".a?",
    "[.]",
    "{a: .}",
    "{a: .a?, \"é\": {b: [.], c: {}}}",
    ".[0]?, .[1]?",
    "tojson",
    "tostring",
    "\"\\(.)\"",
    "[.. | scalars] | @csv, @sh, join(\"-\")",
    "[.. | numbers | select(. != 0) | -.]",
    "[.. | strings]",
    "[paths]",
    "[tostream]",
    "tojson | fromjson",
    "fromjson?",
    "try (. + {}) catch .",
    "try to_entries catch .",
    "select(type == \"array\")",
    "empty",
    "null",
    "1, false",
    "[., inputs]",
    "[., (try input catch null)]",
    "., halt",
    "$ARGS",
    "-1",
];

/// What jq reads or spells in a way of its own.
const ODDITIES: [&[u8]; 26] = [
    b"1e3",
    b"-1.50E-2",
    b"0.00000012",
    b"0.0000010",
    b"12.5e1",
    b"0e0",
    b"-0",
    b"1.000",
    b"1e1000",
    b"100000000000000000000",
    b"nan",
    b"NaN",
    b"-Infinity",
    b"01",
    b"+1",
    b".5",
    b"1.",
    br#""\u0041\/\u00e9""#,
    br#""\ud83d\ude00\u001f\u007f""#,
    br#""\\u\n""#,
    b"\"a\xFFb\xE2\x82 \"",
    b"\"\x7F\"",
    br#"{"a":1,"b":{"a":[],"a":2},"a":3}"#,
    br#"{"\u0061":1,"a":2}"#,
    b"{\"\x7F\":{}}",
    b"[[],{}]",
];
const FAULTS: [&str; 12] =
    ["x", "[1,]", "{\"a\"}", "[1 2]", "]", "1,", "{\"a\":}", "\"\\x\"", "[{\"a\":[tru]}]", "{1:2}", "'a'", "[}"];

pub fn value(random: &mut Rng, depth: u32) -> Vec<u8> {
    let children = |random: &mut Rng| [(); 2].map(|()| value(random, depth - 1));
    match random.u32(..if depth == 0 { 5 } else { 8 }) {
        0 => generate::message(random, 2).into(),
        1 => generate::value(random, 2).to_string().into(),
        2 => format!("{:#}", generate::value(random, 2)).into(),
        3 | 4 => ODDITIES[random.usize(..ODDITIES.len())].into(),
        5 => [&b"["[..], &children(random).join(&b","[..]), b"]"].concat(),
        6 => [&b"[ "[..], &children(random).join(&b",\r\n"[..]), b" ]"].concat(),
        _ => [&b"{\"b\":"[..], &children(random).join(&b",\"a\":"[..]), b"}"].concat(),
    }
}

fn input(random: &mut Rng, is_sequence: bool, may_be_malformed: bool) -> Vec<u8> {
    let mut text = Vec::new();
    for _ in 0..random.usize(..4) {
        text.extend(is_sequence.then_some(0x1E));
        match may_be_malformed && random.u32(..12) == 0 {
            true => text.extend(pick(random, &FAULTS).bytes()),
            false => text.extend(value(random, 2)),
        }
        text.extend(pick(random, &["\n", "\n", "\r\n", " ", "\n\n"]).bytes());
    }
    text
}

struct Outcome {
    status: Option<i32>,
    output: Vec<u8>,
    errors: Vec<u8>,
}

fn run(program: &str, words: &[String], folder: &Path, colors: &str, input: &[u8]) -> Outcome {
    let mut command = Command::new(program);
    command.args(words).current_dir(folder).env("JQ_COLORS", colors).env("HOME", folder);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    Outcome { status: output.status.code(), output: output.stdout, errors: output.stderr }
}

fn difference(seed: u64, random: &mut Rng, folder: &Path) -> Option<String> {
    let mut options = Vec::from_iter((0..random.usize(..4)).map(|_| pick(random, &OPTIONS)));
    options.extend((random.u32(..50) == 0).then(|| pick(random, &MISTAKES)));
    let is_generated = random.u32(..4) == 0;
    let mut program = if is_generated { generate::program(random) } else { pick(random, &PROGRAMS).into() };
    // After a fault, `input` goes on wherever jq's buffer happens to end.
    let (is_sequence, may_be_malformed) = (options.contains(&"--seq"), !program.contains("input"));
    let input = |random: &mut Rng, is_last: bool| match is_generated {
        true => format!("{}\n", generate::message(random, 3)).into(),
        // jq runs the end of one file into the start of the next.
        false if is_last => input(random, is_sequence, may_be_malformed),
        false => [input(random, is_sequence, may_be_malformed), b"\n".into()].concat(),
    };
    let inputs = [input(random, false), input(random, true), input(random, true)];
    std::fs::write(folder.join("first"), &inputs[0]).unwrap();
    std::fs::write(folder.join("second"), &inputs[1]).unwrap();
    if random.u32(..8) == 0 || program.starts_with('-') && is_generated {
        std::fs::write(folder.join("program"), std::mem::replace(&mut program, "program".into())).unwrap();
        options.push("-f");
    }
    // jq counts the lines of all files together, and an event of `--stream-errors` would show that.
    let lists = ["", "", "", "first", "first absent", "first second", "first -"];
    let files = pick(random, &lists[..if options.contains(&"--stream-errors") { 4 } else { 7 }]);
    let mut words =
        Vec::from_iter([program.as_str()].into_iter().chain(files.split_whitespace()).map(|word| vec![word]));
    for option in options {
        words.insert(random.usize(..=words.len()), option.split(' ').collect());
    }
    let words = Vec::from_iter(words.concat().into_iter().map(String::from));
    let colors = pick(random, &["", "", "0;31", "1:2:3:4:5:6:7:8", "red"]);
    let [theirs, ours] = ["jq", env!("CARGO_BIN_EXE_jstage")].map(|name| run(name, &words, folder, colors, &inputs[2]));
    // jq's status forgets a failure when another input follows.
    let has_failed = theirs.errors.contains_str("jq: error (at ") && ours.status == Some(5);
    // jq may crash on a generated program, or find that a key is no string before it runs.
    let is_unanswered = theirs.status.is_none() || theirs.errors.contains_str("as object key at <top-level>");
    let agrees = is_unanswered || (ours.output == theirs.output && (ours.status == theirs.status || has_failed));
    (!agrees).then(|| {
        let shown = |outcome: &Outcome| {
            format!("{:?} {:?} {:?}", outcome.status, outcome.output.as_bstr(), outcome.errors.as_bstr())
        };
        let inputs = inputs.each_ref().map(|input| input.as_bstr());
        format!("seed {seed}: {words:?}\n  on     {inputs:?}\n  jq     {}\n  jstage {}", shown(&theirs), shown(&ours))
    })
}

/// `cargo test --test properties -- --ignored`
#[test]
#[ignore = "needs jq 1.8 on PATH"]
fn jq_agrees_on_command_lines() {
    require_jq();
    let folder = tempfile::tempdir().unwrap();
    let differences =
        Vec::from_iter(seeded(5000).filter_map(|(seed, mut random)| difference(seed, &mut random, folder.path())));
    assert!(differences.is_empty(), "{} command lines differ:\n{}", differences.len(), differences.join("\n"));
}
