//! `${...}` in a task's parameters.

use std::ops::Range;

use super::java;
use super::json_path::{JsonPath, Unparsed};
use crate::value::{Error, Kind, Object, Result, Value, descend};

/// For placeholders inside placeholders. It keeps the stack safe, and is far more than any real task has.
const MAX_NESTING: usize = 32;

/// The outermost placeholders in `text`. `$${` opens none, and there are none after one that is never closed.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut start, mut open) = (Vec::new(), 0, 0);
    for (position, brace) in text.match_indices(['{', '}']) {
        match (brace, open) {
            ("{", 0) if text[..position].ends_with('$') && !text[..position].ends_with("$$") => {
                (start, open) = (position - 1, 1)
            }
            (_, 0) => {}
            ("{", _) => open += 1,
            _ => {
                open -= 1;
                found.extend((open == 0).then_some(start..position + 1));
            }
        }
    }
    found
}

/// `None` for a path that Conductor cannot read either. An error says what is not emulated.
fn path(name: &str) -> Result<Option<JsonPath>, String> {
    match JsonPath::parse(name.trim()) {
        Ok(path) => Ok(Some(path)),
        Err(Unparsed::Invalid) => Ok(None),
        Err(Unparsed::NotEmulated(what)) => Err(format!("in JsonPath, {what} is not emulated: ${{{name}}}")),
    }
}

/// Why the placeholders in `text` cannot be resolved here, if that shows without a message.
pub fn unsupported(text: &str) -> Option<String> {
    let names = find(text).into_iter().map(|range| &text[range.start + 2..range.end - 1]);
    names.filter(|name| find(name).is_empty()).find_map(|name| path(name).err())
}

pub struct Context<'a> {
    /// `{workflow: {...}, <taskReferenceName>: {...}}`
    pub message: &'a Value,
    pub reference_name: &'a str,
}

/// What a placeholder stands for.
struct Found {
    value: Value,
    /// Whether it is a list that JsonPath made, which Java prints as JSON.
    is_made: bool,
}

impl Context<'_> {
    /// The program's input. `defaults` fill the keys that are absent or null, both before the placeholders are
    /// resolved and after. A default that is used the second time keeps its own placeholders as text.
    pub fn parameters(&self, written: &Value, defaults: &Value) -> Result<Value> {
        let fill = |parameters: &mut Value| {
            let Some(object) = parameters.object_mut() else { return };
            for (key, default) in defaults.members().into_iter().flatten() {
                if object.get(&key.as_bytes().unwrap_or_default()).is_none_or(Value::is_null) {
                    object.insert(key, default);
                }
            }
        };
        let mut parameters = written.clone();
        fill(&mut parameters);
        parameters = self.resolve(&parameters)?;
        fill(&mut parameters);
        Ok(parameters)
    }

    fn resolve(&self, value: &Value) -> Result<Value> {
        let children =
            || value.entries().into_iter().flatten().map(|(key, child)| Ok((key, descend(|| self.resolve(&child))?)));
        match value.kind() {
            Kind::String => self.substitute(&value.as_str().unwrap_or_default(), 0),
            Kind::Array => children().map(|child| child.map(|(_, element)| element)).collect(),
            Kind::Object => Ok(java::hashed(&children().collect::<Result<Object>>()?)),
            _ => Ok(value.clone()),
        }
    }

    fn substitute(&self, text: &str, depth: usize) -> Result<Value> {
        if depth > MAX_NESTING {
            return Err(Error::new(format!("placeholders nest deeper than the limit of {MAX_NESTING}")));
        }
        let (mut joined, mut end) = (String::new(), 0);
        for range in find(text) {
            let name = self.substitute(&text[range.start + 2..range.end - 1], depth + 1)?;
            let found = self.look_up(&name.as_str().unwrap_or_default())?;
            if range.len() == text.len() && depth == 0 {
                return Ok(found.value);
            }
            joined += &text[end..range.start];
            joined += &if found.is_made {
                java::json(&found.value)?.replace('/', "\\/")
            } else {
                java::collection_text(&found.value)?
            };
            end = range.end;
        }
        Ok((joined + &text[end..]).replace("$${", "${").into())
    }

    fn look_up(&self, name: &str) -> Result<Found> {
        // There is no server, so a key of the message stands in for a server variable of that name.
        let value = match (name.trim(), self.message.get(name)) {
            ("", _) => "".into(),
            (_, Some(variable)) => variable,
            _ if name.starts_with("workflow.secrets.") => format!("${{{name}}}").into(),
            ("CPEWF_TASK_ID", _) => {
                self.message.get(self.reference_name).and_then(|task| task.get("taskId")).unwrap_or_default()
            }
            _ => {
                let path = path(name).map_err(|cause| Error::about("{text}", [&cause.into()]))?;
                let value = path.as_ref().and_then(|path| path.find(self.message, self.message)).unwrap_or_default();
                return Ok(Found { value, is_made: path.is_some_and(|path| path.gives_list()) });
            }
        };
        Ok(Found { value, is_made: false })
    }
}
