//! What users stored with a release opens whole in every later one. The files under `tests/released/` use every key
//! that their release documents, and are never edited.

mod common;

use common::{Folder, project_path};

fn released(name: &str) -> String {
    project_path("tests/released/0.1.0").join(name).display().to_string()
}

#[test]
fn pipelines_give_the_same_results() {
    let expected = std::fs::read_to_string(released("totals.ndjson")).unwrap();
    for pipeline in ["pipeline.yaml", "pipeline.json", "pipeline.toml"] {
        let arguments = ["run".into(), released(pipeline), released("orders.ndjson")];
        Folder::new().jstage(&arguments).assert().success().stdout(expected.clone()).stderr("");
    }
}

#[test]
fn suites_still_pass() {
    let passed = predicates::str::ends_with("23 passed, 0 failed\n");
    Folder::new().jstage(&["test".into(), released("suite.yaml")]).assert().success().stdout(passed).stderr("");
}

#[test]
fn rejects_of_the_first_release_replay() {
    let rejects = common::project_path("tests/released/0.1.0/rejects.ndjson");
    let done = common::Folder::new()
        .jstage(&["transform", "--from", "rejects", ".", rejects.to_str().unwrap()])
        .assert()
        .code(5);
    let messages =
        [r#"{"n":"x"}"#, r#"{"n":"y"}"#, r#"{"n":"z"}"#, r#"{"n":"w"}"#, r#"{"t":"n","c":["v"]}"#, r#""text""#];
    done.stdout(messages.join("\n") + "\n").stderr(predicates::str::contains("a.json:3:1: invalid UTF-8"));
}
