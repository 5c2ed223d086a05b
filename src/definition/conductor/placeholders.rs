//! `${...}` in a task's parameters.

use std::ops::Range;

use super::json_path;
use super::task::as_java_number;
use crate::value::{Error, Kind, Object, Result, Value, descend};

/// Placeholders inside placeholders, beyond any use.
const MAX_NESTING: usize = 32;

/// The outermost placeholders in `text`. `$${` opens none, and neither does one that is never closed.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let (mut open, mut found) = (Vec::new(), Vec::<Range<usize>>::new());
    for (position, &byte) in bytes.iter().enumerate() {
        match byte {
            b'{' => open.push(position),
            b'}' if let Some(opening) = open.pop()
                && bytes[..opening].ends_with(b"$")
                && !bytes[..opening].ends_with(b"$$") =>
            {
                found.truncate(found.partition_point(|inner| inner.start < opening));
                found.push(opening - 1..position + 1);
            }
            _ => {}
        }
    }
    found
}

/// Why the placeholders in `text` cannot be resolved here, if that shows without a message.
pub fn unsupported(text: &str) -> Option<String> {
    let names = find(text).into_iter().map(|range| &text[range.start + 2..range.end - 1]);
    names.filter(|name| find(name).is_empty()).find_map(|name| json_path::look_up(name.trim(), &Value::Null).err())
}

pub struct Context<'a> {
    /// `{workflow: {...}, <taskReferenceName>: {...}}`
    pub message: &'a Value,
    pub reference_name: &'a str,
}

impl Context<'_> {
    /// The program's input. `defaults` fill the keys that are absent or come out as null.
    pub fn parameters(&self, written: &Value, defaults: &Value) -> Result<Value> {
        let mut resolved = self.resolve(written)?;
        for (key, default) in defaults.members().into_iter().flatten() {
            if resolved.index(&key)?.is_null() {
                let default = self.resolve(&default)?;
                resolved.object_mut().into_iter().for_each(|object| object.insert(key.clone(), default.clone()));
            }
        }
        Ok(resolved)
    }

    fn resolve(&self, value: &Value) -> Result<Value> {
        let children =
            || value.entries().into_iter().flatten().map(|(key, child)| Ok((key, descend(|| self.resolve(&child))?)));
        match value.kind() {
            Kind::String => self.substitute(&value.as_str().unwrap_or_default(), 0),
            Kind::Array => children().map(|child| child.map(|(_, element)| element)).collect(),
            Kind::Object => children().collect::<Result<Object>>().map(Value::from),
            _ => Ok(value.clone()),
        }
    }

    fn substitute(&self, text: &str, depth: usize) -> Result<Value> {
        if depth > MAX_NESTING {
            return Err(Error::new(format!("placeholders nest deeper than the limit of {MAX_NESTING}")));
        }
        let (mut joined, mut end) = (String::new(), 0);
        for range in find(text) {
            let value =
                self.look_up(java_text(&self.substitute(&text[range.start + 2..range.end - 1], depth + 1)?).trim())?;
            if range.len() == text.len() {
                return Ok(value);
            }
            joined += &text[end..range.start];
            joined += &java_text(&value);
            end = range.end;
        }
        Ok((joined + &text[end..]).replace("$${", "${").into())
    }

    fn look_up(&self, name: &str) -> Result<Value> {
        // There is no server, so a key of the message stands in for a server variable of that name.
        match (name, self.message.get(name)) {
            ("", _) => Ok("".into()),
            (_, Some(variable)) => Ok(variable),
            _ if name.starts_with("workflow.secrets.") => Ok(format!("${{{name}}}").into()),
            ("CPEWF_TASK_ID", _) => {
                Ok(self.message.get(self.reference_name).and_then(|task| task.get("taskId")).unwrap_or_default())
            }
            _ => json_path::look_up(name, self.message).map_err(|cause| Error::about("{text}", [&cause.into()])),
        }
    }
}

/// Java's `toString`, which is what a placeholder inside a longer string becomes.
fn java_text(value: &Value) -> String {
    let entries = value.entries().into_iter().flatten();
    descend(|| match value.kind() {
        Kind::String => value.as_str().unwrap_or_default().into_owned(),
        Kind::Array => format!("[{}]", Vec::from_iter(entries.map(|(_, element)| java_text(&element))).join(", ")),
        Kind::Object => format!(
            "{{{}}}",
            Vec::from_iter(entries.map(|(key, member)| format!("{}={}", java_text(&key), java_text(&member))))
                .join(", ")
        ),
        _ if value.to_string().contains(['.', 'e', 'E']) => as_java_number(value.clone()).to_string(),
        _ => value.to_string(),
    })
}
