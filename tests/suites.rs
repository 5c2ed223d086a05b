//! The public suites of jq, YAML, TOML and CBOR, and results recorded from Conductor's engine. They are not part of
//! the project, so these tests run only on request: `JSTAGE_SUITES=FOLDER cargo test --test suites -- --ignored`.

mod common;

fn assert_fails_only(suite: &str, expected: &[&str]) {
    let folder = std::env::var_os("JSTAGE_SUITES").expect("JSTAGE_SUITES names the folder of the suites");
    let failures = common::cases::failures(&std::path::Path::new(&folder).join(suite));
    let names = Vec::from_iter(failures.iter().map(|(name, _)| name.split(' ').next().unwrap()));
    assert_eq!(names, expected, "{failures:#?}");
}

/// These four expect jq's rounding of large integers: see `docs/differences.md`.
#[test]
#[ignore = "needs the suites"]
fn jq() {
    assert_fails_only("jq.jsonl", &["jq.test:2211", "jq.test:2215", "jq.test:2219", "jq.test:2241"]);
}

#[test]
#[ignore = "needs the suites"]
fn yaml() {
    assert_fails_only("yaml.jsonl", &[]);
}

#[test]
#[ignore = "needs the suites"]
fn toml() {
    assert_fails_only("toml.jsonl", &[]);
}

#[test]
#[ignore = "needs the suites"]
fn cbor() {
    assert_fails_only("cbor.jsonl", &[]);
}

#[test]
#[ignore = "needs the suites"]
fn conductor() {
    assert_fails_only("conductor.jsonl", &[]);
}
