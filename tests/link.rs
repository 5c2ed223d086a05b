//! A call through a link named `jq`.
#![cfg(unix)]

mod common;

use assert_cmd::Command;
use common::{BINARY, Folder};
use predicates::str::starts_with;

fn jq(folder: &Folder, arguments: &[&str]) -> assert_cmd::assert::Assert {
    if !folder.path("jq").exists() {
        std::os::unix::fs::symlink(BINARY, folder.path("jq")).unwrap();
    }
    Command::new(folder.path("jq")).args(arguments).current_dir(folder.path("")).env("HOME", folder.path("")).assert()
}

#[test]
fn has_jq_s_version() {
    jq(&Folder::new(), &["--version"]).success().stdout(starts_with("jq-1.8"));
}

#[test]
fn knows_the_user_s_definitions_and_no_commands_or_extensions() {
    let folder = Folder::new();
    folder.write(".jq", "def run: .a + 1;").write("data.csv", "{\"a\": 1}");
    jq(&folder, &["run", "data.csv"]).success().stdout("2\n");
}

#[test]
fn finds_modules_in_the_home_folder() {
    let folder = Folder::new();
    folder.write(".jq/numbers.jq", "def two: 2;");
    jq(&folder, &["-n", "include \"numbers\"; two"]).success().stdout("2\n");
}
