//! What the tests of the real binary share.
#![allow(dead_code)] // Each test program uses a part of this.

pub mod cases;

use std::path::{Path, PathBuf};

use assert_cmd::Command;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_jstage");

pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// Whether files that hold expected output are to be rewritten instead of compared.
pub fn is_updating() -> bool {
    std::env::var_os("UPDATE_EXPECTED").is_some()
}

/// Compares `actual` with the file, or rewrites the file under `UPDATE_EXPECTED=1`.
pub fn assert_matches_file(actual: &str, relative: &str) {
    let path = project_path(relative);
    if is_updating() {
        std::fs::write(&path, actual).unwrap();
    }
    let expected = std::fs::read_to_string(&path).unwrap_or_default();
    assert!(
        actual == expected,
        "{relative} is stale: rerun with UPDATE_EXPECTED=1 and review the change. It would be:\n{actual}"
    );
}

/// A scratch folder to run the binary in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Folder {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn process(&self, arguments: &[impl AsRef<str>]) -> std::process::Command {
        let mut command = std::process::Command::new(BINARY);
        command.args(arguments.iter().map(AsRef::as_ref)).current_dir(self.0.path());
        command.env_remove("JSTAGE_REDACT").env_remove("NO_COLOR").env("TZ", "UTC");
        command
    }

    pub fn jstage(&self, arguments: &[impl AsRef<str>]) -> Command {
        let mut command = Command::from_std(self.process(arguments));
        command.timeout(std::time::Duration::from_secs(120));
        command
    }
}
