//! What is being written: a program and how to run it.

use std::ffi::OsString;

use crate::definition::Target;
use crate::stage::Mode;

#[derive(Clone, PartialEq)]
pub struct Draft {
    pub text: String,
    pub mode: Mode,
    pub target: Option<Target>,
    pub slurps: bool,
}

/// The parts of the command that no key changes.
pub struct Surroundings {
    pub options: Vec<OsString>,
    pub files: Vec<OsString>,
    /// `--args` or `--jsonargs`, and its values.
    pub trailing: Vec<OsString>,
}

impl Draft {
    /// An empty prompt lets every message through.
    pub fn program(&self) -> &str {
        match self.mode {
            _ if !self.text.trim().is_empty() => &self.text,
            Mode::Filter => "true",
            _ => ".",
        }
    }

    /// The command for a POSIX shell.
    pub fn command_line(&self, Surroundings { options, files, trailing }: &Surroundings) -> Vec<u8> {
        let mut words: Vec<OsString> = vec!["jstage".into(), self.mode.name().into()];
        words.extend(self.target.iter().flat_map(|target| ["--target".into(), target.name().into()]));
        words.extend(self.slurps.then(|| "-s".into()));
        words.extend_from_slice(options);
        // Neither a program nor a file may pass for an option.
        let program = self.program().trim();
        words.push(if program.starts_with('-') { format!(" {program}") } else { program.into() }.into());
        words.extend(files.iter().map(|file| match file.as_encoded_bytes() {
            [b'-', _, ..] => OsString::from_iter(["./".as_ref(), file.as_os_str()]),
            _ => file.clone(),
        }));
        words.extend_from_slice(trailing);
        shlex::bytes::try_join(words.iter().map(|word| word.as_encoded_bytes()))
            .expect("neither an argument nor the prompt can hold NUL")
    }
}
