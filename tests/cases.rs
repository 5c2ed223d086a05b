//! Runs the cases in `tests/cases/` through the real binary. Adding one needs no code.

mod common;

#[test]
fn every_case_file() {
    let files = std::fs::read_dir(common::project_path("tests/cases")).unwrap().map(|entry| entry.unwrap().path());
    let files = Vec::from_iter(files.filter(|path| path.extension().is_some_and(|extension| extension == "jsonl")));
    let failures = std::thread::scope(|scope| {
        let runs = Vec::from_iter(files.iter().map(|path| scope.spawn(|| common::cases::failures(path))));
        Vec::from_iter(runs.into_iter().flat_map(|run| run.join().unwrap()).map(|(_, text)| text))
    });
    assert!(files.len() > 1 && failures.is_empty(), "{}", failures.join("\n\n"));
}

/// The exact text of each kind of diagnostic.
#[test]
fn diagnostics() {
    let transcript = |case: &serde_json::Value| {
        let output = common::cases::run(case, &common::Folder::new());
        assert_eq!(output.status.code().map(serde_json::Value::from).as_ref(), Some(&case["status"]), "{case}");
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        format!("=== {}\n{stdout}{stderr}\n", case["name"].as_str().unwrap())
    };
    let cases = common::cases::read(&common::project_path("tests/cases/diagnostics.jsonl"));
    common::assert_matches_file(&String::from_iter(cases.iter().map(transcript)), "tests/cases/diagnostics.txt");
}
