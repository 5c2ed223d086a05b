//! Programs that would use up the time, the stack or the memory fail their own message, and the next one runs.

mod common;

use common::Folder;
use jstage::stage::Validator;

/// Two copies of the level below on each of 60 levels: small in memory, and endless to go through.
#[cfg(unix)]
const SHARED: &str = "reduce range(60) as $level (0; [., .])";

/// Runs `hard` on the first of two messages. `shell` comes before the command.
#[cfg(unix)]
fn assert_fails_alone(shell: &str, options: &[&str], hard: &str, complaint: &str) {
    let program = format!("if . == 0 then {hard} else {{}} end");
    assert_cmd::Command::new("sh")
        .args(["-c", &format!("{shell} exec \"$@\""), "sh", common::BINARY, "transform", "--threads", "1", &program])
        .args(options)
        .timeout(std::time::Duration::from_secs(120))
        .write_stdin("0 1")
        .assert()
        .append_context("program", hard.to_owned())
        .code(5)
        .stdout("{}\n")
        .stderr(predicates::str::contains(complaint));
}

#[test]
fn a_program_and_a_schema_list_the_files_that_they_load() {
    let folder = Folder::new();
    folder
        .write("a.jq", "include \"b\"; def f: g;")
        .write("b.jq", "import \"c\" as $c; def g: $c;")
        .write("c.json", "1");
    folder.write("s.json", r#"{"$ref": "parts/t.json"}"#).write("parts/t.json", "{}");
    let paths = |names: &[&str]| Vec::from_iter(names.iter().map(|name| folder.path(name).canonicalize().unwrap()));

    let options = jstage::program::Options { folder: folder.path(""), ..Default::default() };
    let program = jstage::program::Program::compile("include \"a\"; f", &options).ok().unwrap();
    assert_eq!(program.files(), paths(&["a.jq", "b.jq", "c.json"]));

    let load = |path: &std::path::Path| Ok(serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap());
    let schema = jstage::stage::JsonSchema::open(&folder.path("s.json"), None, load).unwrap();
    assert_eq!(schema.files(), paths(&["s.json", "parts/t.json"]));
}

#[test]
fn a_target_lacks_the_added_builtins() {
    let compiles = |text| {
        let mut check = assert_cmd::Command::new(env!("CARGO_BIN_EXE_jstage"));
        check.args(["check", "--target", "azure", "--mode", "transform", text]).ok().is_ok()
    };
    assert!(!["mean", "median", "percentile(5)", "count_by(.)"].into_iter().any(compiles));
    assert!(compiles("def mean: add / length; mean"));
}

#[cfg(unix)]
#[test]
fn the_timeout_reaches_into_builtins_and_comparisons() {
    let on_shared = [
        ". == .",
        ". < .",
        "contains(.)",
        "[., .] | sort",
        "[., .] | unique",
        "[., .] | max",
        "[., .] | count_by(.)",
        "[.] - [.]",
        "[.] | index([.[0]])",
        "[.] | bsearch(.[0])",
        "def f(g): if g == g then 1 else f(g | g) end; f(.)",
    ];
    let others = [
        "[range(200000)] | contains(reverse)",
        "reduce range(60) as $level ([]; [., .]) | flatten",
        "reduce range(60) as $level ({}; {a: ., b: .}) | [.] == [.]",
        "[range(200000) | 0] | indices(.[:100000] + [1])",
        "\"a\" * 1000000 | indices(.[:500000])",
        "\"a\" * 200000 | test(\"(a)\\\\w*\\\\1(?=b)\")",
    ];
    for hard in on_shared.map(|step| format!("{SHARED} | {step}")).into_iter().chain(others.map(String::from)) {
        assert_fails_alone("", &["--timeout", "0.2"], &format!("try ({hard}) catch 0"), "--timeout");
    }
}

#[cfg(unix)]
#[test]
fn a_chain_of_filters_does_not_overflow_the_stack() {
    for target in [&[][..], &["--target", "nervix"]] {
        for hard in ["def f(g): f(g + 1); f(.)", "def a(g): def b(h): . as $x | a(h + 1); b(g); a(.)"] {
            assert_fails_alone("", target, hard, "recursion");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_value_that_doubles_or_explodes_does_not_end_the_process() {
    let doublings = [". + .", "\"\\(.)\\(.)\"", "[., .] | tojson", "[., .] | join(\"\")", "@base64"];
    let explosions = ["explode", "split(\"\")", "[limit(99; repeat(.[1:] + \"b\"))]"];
    let doubled = doublings.map(|step| format!("reduce range(200) as $round (\"a\" * 30000000; {step})"));
    let exploded = explosions.map(|step| format!("\"a\" * 30000000 | {step}"));
    let arrays = [
        "reduce range(60) as $round ([1]; . + .)".to_owned(),
        "(\"a\" * 999999) as $text | [range(150) | $text] | tojson".to_owned(),
    ];
    for target in [&[][..], &["--target", "nervix"]] {
        for hard in doubled.iter().chain(&exploded).chain(&arrays) {
            assert_fails_alone("ulimit -v 700000 &&", target, hard, "out of memory");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_string_whose_escapes_outgrow_the_memory_fails_alone() {
    for options in [&[][..], &["--pretty"]] {
        assert_fails_alone("ulimit -v 700000 &&", options, "[\"\\u0001\" * 40000000]", "out of memory");
    }
}

#[cfg(unix)]
#[test]
fn a_value_that_grows_ever_deeper_fails_under_nervix() {
    for step in ["[.]", "{a: .}"] {
        assert_fails_alone("", &["--target", "nervix"], &format!("reduce range(1e8) as $level (0; {step})"), "nesting");
    }
}
