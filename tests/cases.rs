//! Runs the cases in `tests/cases/` through the real binary. Adding one needs no code.

mod common;

macro_rules! case_files {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            let failures = common::cases::failures(&common::project_path(concat!("tests/cases/", stringify!($name), ".jsonl")));
            assert!(failures.is_empty(), "{}", Vec::from_iter(failures.into_iter().map(|(_, text)| text)).join("\n\n"));
        }
    )*};
}

case_files!(modes, language, formats, systems, debugging, limits);

/// The exact text of each kind of diagnostic.
#[test]
fn diagnostics() {
    let transcript = |case: &serde_json::Value| {
        let output = common::cases::run(case);
        assert_eq!(output.status.code().map(serde_json::Value::from).as_ref(), Some(&case["status"]), "{case}");
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        format!("=== {}\n{stdout}{stderr}\n", case["name"].as_str().unwrap())
    };
    let cases = common::cases::read(&common::project_path("tests/cases/diagnostics.jsonl"));
    common::assert_matches_file(&String::from_iter(cases.iter().map(transcript)), "tests/cases/diagnostics.txt");
}
