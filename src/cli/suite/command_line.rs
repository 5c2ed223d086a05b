//! A case's keys as the command line that they stand for.

use std::ffi::OsString;
use std::path::PathBuf;

use super::keys::{COMMANDS, Keys};
use crate::definition::{Finding, Node};
use crate::value::Kind;

/// The options that a case may have, which are those that bear on results.
pub const OPTIONS: [&str; 20] = [
    "at",
    "into",
    "batch",
    "target",
    "stage",
    "skip",
    "until",
    "emit",
    "from",
    "slurp",
    "null_input",
    "raw_input",
    "partial",
    "on_error",
    "max_count",
    "timeout",
    "max_outputs",
    "max_message_size",
    "arg",
    "argjson",
];
/// More of them, whose values are paths relative to the suite.
pub const FILE_OPTIONS: [&str; 6] = ["schema", "library_path", "proto", "slurpfile", "rawfile", "dataset"];
/// Those of both lists that take a mapping from names to values.
const VARIABLES: [&str; 4] = ["arg", "argjson", "slurpfile", "rawfile"];

/// Adds each file that the words name to `files`.
pub fn command_line(keys: &Keys, files: &mut Vec<PathBuf>) -> Result<Vec<OsString>, Finding> {
    let node = &keys.case;
    let Some(command) = keys.holder("run").one_program_of(&COMMANDS) else {
        return Err(node.invalid("a case has exactly one of filter, transform, split, project and run"));
    };
    // Results are compared as values, whatever format a codec would emit them in.
    let mut words = Vec::from_iter(["jstage", &command.key(), "--to=json", "--color=never"].map(OsString::from));
    for option in OPTIONS.iter().chain(&FILE_OPTIONS).filter_map(|key| keys.get(key)) {
        let (key, flag) = (option.key(), format!("--{}", option.key().replace('_', "-")));
        let mut word = |value: &Node| -> Result<OsString, Finding> {
            let text = if key == "argjson" { value.value.to_string() } else { value.as_written()? };
            let is_file = FILE_OPTIONS.contains(&key.as_str());
            Ok(if is_file { files.push_mut(node.resolve(&text)).clone().into() } else { text.into() })
        };
        // Attached to its option, a value that the option does not take cannot pass for the program.
        let attached = |value: OsString| OsString::from_iter([format!("{flag}=").into(), value]);
        match option.value.kind() {
            _ if VARIABLES.contains(&key.as_str()) => {
                for value in option.expect(Kind::Object)?.children() {
                    words.extend([flag.clone().into(), value.key().into(), word(&value)?]);
                }
            }
            _ if key == "dataset" => {
                for value in option.expect(Kind::Object)?.children() {
                    words.push(attached(OsString::from_iter([format!("{}=", value.key()).into(), word(&value)?])));
                }
            }
            Kind::Bool => words.extend(option.value.is_truthy().then(|| flag.into())),
            Kind::Array => {
                for value in option.children() {
                    words.push(attached(word(&value)?));
                }
            }
            _ => words.push(attached(word(&option)?)),
        }
    }
    let subject = if command.key() == "run" {
        files.push_mut(node.resolve(&command.text()?)).clone().into()
    } else {
        command.program()?.into()
    };
    words.extend(["--".into(), subject]);
    Ok(words)
}
