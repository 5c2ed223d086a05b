//! Behaviour cases kept as data, one JSON object per line.
//!
//! A case has `name`, `args` and `status` (a number, or a list of those allowed), and optionally:
//!
//! - `stdin` or `stdin_base64`, `files` or `files_base64` (name to content), and `env`
//! - `stdout` (its lines) with `loose` (compare those as JSON, key order included), or `stdout_base64`
//! - `stdout_has` and `stdout_lacks` (pieces of text), and `stderr_has` and `stderr_lacks` (in any letter case)
//! - `after`: name to the text that a file must hold afterwards

use std::path::Path;
use std::process::Output;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;

use super::Folder;

pub fn read(path: &Path) -> Vec<Value> {
    let cases =
        Vec::from_iter(std::fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()));
    assert!(!cases.is_empty(), "{} has no cases", path.display());
    cases
}

fn texts(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().map(|text| text.as_str().unwrap()).collect()
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &str)> {
    object.as_object().into_iter().flatten().map(|(name, text)| (name, text.as_str().unwrap()))
}

fn decoded(text: &str) -> Vec<u8> {
    BASE64_STANDARD.decode(text).unwrap()
}

pub fn run(case: &Value, folder: &Folder) -> Output {
    let files = members(&case["files"]).map(|(name, text)| (name, text.into()));
    for (name, bytes) in files.chain(members(&case["files_base64"]).map(|(name, text)| (name, decoded(text)))) {
        folder.write(name, bytes);
    }
    let stdin =
        case["stdin_base64"].as_str().map_or_else(|| case["stdin"].as_str().unwrap_or_default().into(), decoded);
    folder.jstage(&texts(&case["args"])).envs(members(&case["env"])).write_stdin(stdin).output().unwrap()
}

fn is_same_json(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) if left.is_f64() || right.is_f64() => {
            left.as_f64() == right.as_f64()
        }
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| is_same_json(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.keys().eq(right.keys())
                && left.values().zip(right.values()).all(|(left, right)| is_same_json(left, right))
        }
        _ => left == right,
    }
}

fn complaint(case: &Value) -> Option<String> {
    let folder = Folder::new();
    let output = run(case, &folder);
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let is_same = |(found, wanted): (&&str, &&str)| {
        let parsed = serde_json::from_str(found).ok().zip(serde_json::from_str(wanted).ok());
        // serde_json refuses numbers beyond the range of a double.
        let is_same_number = || found.parse::<f64>().is_ok_and(|found| wanted.parse() == Ok(found));
        found == wanted
            || (case["loose"] == true
                && parsed.map_or_else(is_same_number, |(found, wanted)| is_same_json(&found, &wanted)))
    };
    let (lines, wanted) = (Vec::from_iter(stdout.split_terminator('\n')), texts(&case["stdout"]));
    let is_printed = lines.len() == wanted.len()
        && lines.iter().zip(&wanted).all(is_same)
        && (stdout.is_empty() || stdout.ends_with('\n'));
    let is_said = |piece: &&str| stderr.to_lowercase().contains(&piece.to_lowercase());
    let (status, is_written) = (Value::from(output.status.code()), |piece: &&str| stdout.contains(piece));
    let is_right = case["status"].as_array().map_or(case["status"] == status, |allowed| allowed.contains(&status))
        && case["stdout_base64"].as_str().is_none_or(|wanted| decoded(wanted) == output.stdout)
        && texts(&case["stdout_has"]).iter().all(is_written)
        && !texts(&case["stdout_lacks"]).iter().any(is_written)
        && members(&case["after"])
            .all(|(name, text)| std::fs::read(folder.path(name)).is_ok_and(|held| held == text.as_bytes()))
        && (case["stdout"].is_null() || is_printed)
        && texts(&case["stderr_has"]).iter().all(is_said)
        && !texts(&case["stderr_lacks"]).iter().any(is_said);
    (!is_right)
        .then(|| format!("{:.600}\n{}\nstdout: {stdout:.600}\nstderr: {stderr:.900}", case.to_string(), output.status))
}

/// The name of each case that fails, with what happened.
pub fn failures(path: &Path) -> Vec<(String, String)> {
    read(path).iter().filter_map(|case| Some((case["name"].as_str()?.to_owned(), complaint(case)?))).collect()
}
