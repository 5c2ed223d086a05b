//! Runs every `console` block in the README and `docs/`. A line that starts with `$ ` is a shell command,
//! and the lines after it are what it prints, standard error included.
#![cfg(unix)]

mod common;

use std::path::Path;
use std::process::Command;

use common::{BINARY, Folder, project_path};

fn printed_by(command: &str, folder: &Folder) -> String {
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    // The README's first command builds what is already built.
    let script = format!("exec 2>&1; {}", command.replace("cargo run --release -q --", "jstage"));
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &script])
        .current_dir(folder.path(""))
        .env("PATH", path)
        .env("TZ", "UTC")
        .env_remove("JSTAGE_REDACT");
    String::from_utf8(shell.output().unwrap().stdout).unwrap()
}

/// The page with the output of each command as it is now.
fn rerun(page: &str) -> String {
    let folder = Folder::new();
    std::os::unix::fs::symlink(project_path("examples"), folder.path("examples")).unwrap();
    let (mut rewritten, mut in_block) = (String::new(), false);
    for line in page.lines() {
        let command = line.strip_prefix("$ ").filter(|_| in_block);
        if !in_block || command.is_some() || line == "```" {
            rewritten +=
                &format!("{line}\n{}", command.map(|command| printed_by(command, &folder)).unwrap_or_default());
        }
        in_block = line == "```console" || (in_block && line != "```");
    }
    rewritten
}

#[test]
fn examples_print_what_the_docs_say() {
    let pages = std::fs::read_dir(project_path("docs"))
        .unwrap()
        .map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    for name in pages.filter(|name| name.ends_with(".md")).chain(["README.md".into()]) {
        let page = std::fs::read_to_string(project_path(&name)).unwrap();
        common::assert_matches_file(&rerun(&page), &name);
    }
}
