//! Runs the cases about definition files and targets through the real binary.

mod common;

fn assert_all_pass(file: &str) {
    let failures = common::cases::failures(&common::project_path("tests/cases").join(file));
    assert!(failures.is_empty(), "{}", Vec::from_iter(failures.into_iter().map(|(_, text)| text)).join("\n\n"));
}

#[test]
fn a_definition_runs_the_program_that_is_written() {
    assert_all_pass("definition-faults.jsonl");
}

#[test]
fn kpow() {
    assert_all_pass("kpow.jsonl");
}

#[test]
fn nervix() {
    assert_all_pass("nervix.jsonl");
}

#[test]
fn pipelines() {
    assert_all_pass("pipelines.jsonl");
}
