//! The values that a command line gives to a program: `--arg` and its kin, and the files that they name.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Cursor, Read};

use anyhow::{Context, Result, anyhow};

use super::arguments::{Invocation, ProgramOptions};
use crate::definition::{Finding, Location};
use crate::format::{self, FormatOptions, Reading, as_utf8, decode_all_with};
use crate::program::read_text;
use crate::stream::decompressed;
use crate::value::{Object, Packed, Value, lenient};

pub struct Loader {
    pub reading: Reading,
    pub invocation: Invocation,
    /// The warnings from the files that have been read.
    pub notes: Vec<Finding>,
}

impl Loader {
    /// `$ARGS` and each named variable. `trailing` has the words after `--args` or `--jsonargs`.
    pub fn variables(&mut self, options: &ProgramOptions, trailing: &[OsString]) -> Result<Vec<(String, Packed)>> {
        let mut named = Object::default();
        for (option, name, text) in &options.variables {
            // As in jq, the first of a name counts.
            if named.get(name.as_bytes()).is_some() {
                continue;
            }
            let value = match *option {
                "arg" => text.as_str().into(),
                "argjson" => self.json(&format!("the value of --argjson {name}"), text)?,
                "slurpfile" => self.slurp(text)?,
                _ => self.raw_file(text).with_context(|| format!("cannot read {text}"))?,
            };
            named.insert(name.as_str().into(), value);
        }
        let positional = trailing.iter().zip(&options.trailing_arguments).map(|(word, &is_json)| {
            let text = word.to_string_lossy();
            if is_json { self.json("a value of --jsonargs", &text) } else { Ok(Value::from(&*text)) }
        });
        let all =
            Value::record([("positional", positional.collect::<Result<Value>>()?), ("named", named.clone().into())]);
        let named = named.iter().map(|(name, value)| (name.as_str().unwrap_or_default().into(), Packed::of(value)));
        // jq lets no option give these two names another value.
        let is_free = |(name, _): &(String, _)| !self.invocation.is_jq() || (name != "ENV" && name != "ARGS");
        Ok([("ARGS".into(), Packed::of(&all))].into_iter().chain(named.filter(is_free)).collect())
    }

    /// The error does not quote `text`, since secrets are passed this way.
    fn json(&self, what: &str, text: &str) -> Result<Value> {
        let leniently = || self.invocation.is_jq().then(|| lenient::parse(text.as_bytes()).ok()).flatten();
        Value::parse(text.as_bytes())
            .or_else(|fault| leniently().ok_or_else(|| anyhow!("{what} is not JSON: {}", fault.describe(text))))
    }

    fn raw_file(&self, path: &str) -> Result<Value> {
        Ok(match self.invocation.is_jq() {
            true => lenient::string(&std::fs::read(path)?),
            false => read_text(path.as_ref())?.into(),
        })
    }

    /// An array of the messages in a file, whose extension says its format.
    pub fn slurp(&mut self, path: &str) -> Result<Value> {
        let format = if self.invocation == Invocation::Link { format::JSON } else { format::of_file(path.as_ref()) };
        let (mut saved, mut bytes) = (Vec::new(), Vec::new());
        File::open(path)
            .and_then(|file| decompressed(path, Box::new(file))?.read_to_end(&mut saved))
            .with_context(|| format!("cannot read {path}"))?;
        // `--encoding` is about the inputs, and would garble a file beside them that is UTF-8.
        let is_utf8 = str::from_utf8(&saved).is_ok() && !saved.contains(&0);
        let encoding = if is_utf8 { FormatOptions::USUAL } else { self.reading.options };
        as_utf8(Box::new(Cursor::new(saved)), format, encoding)?.0.read_to_end(&mut bytes)?;
        let (values, warnings) =
            decode_all_with(format, &self.reading, bytes).map_err(|(line, cause)| anyhow!("{path}:{line}: {cause}"))?;
        let place = |line: usize| Location { file: path.into(), line: line + 1 };
        self.notes.extend(warnings.iter().map(|warning| Finding::note(warning.text).at(place(warning.line))));
        Ok(values.into())
    }
}
