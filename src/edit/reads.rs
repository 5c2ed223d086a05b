//! Refusing to store a result that the user most likely meant to read, or to assign. `-i .version` would otherwise
//! leave a file with nothing but a version.

use super::provenance::path_of_part;
use crate::value::{Error, Kind, Result, Value, path};

pub fn ensure_no_read(message: &Value, result: &Value) -> Result<()> {
    if !message.is_container() {
        return Ok(());
    }
    let is_emptied = message.kind() == Kind::Object && result.kind() == Kind::Array && result.count() == Some(0);
    let (what, example): (String, String) = match path_of_part(message, result) {
        Some(part) => {
            let assignment = if matches!(result, Value::Span(..)) { "= ..." } else { "|= (...)" };
            ("only a part of its message".into(), format!("{} {assignment}", path::display(&part)))
        }
        // A `select` that found nothing leaves no trace of the array that it searched.
        None if is_emptied => ("an empty array".into(), ".path |= (...)".into()),
        None if result.is_container() => return Ok(()),
        None if result.is_null() => ("null".into(), ".path = ...".into()),
        None => (format!("a {}", result.kind().name()), ".path = ...".into()),
    };
    Err(Error::new(format!(
        "the result is {what}, and would replace all of it: to change a value, assign it, as in `{example}`; \
         to store this result, add --force"
    )))
}

/// For a result such as that of `-s '.[0]'`, whose message is the array of several.
pub fn one_of_several() -> Error {
    Error::new(
        "the result is only a part of the messages, and would replace all of them: to keep just that, use split or add --force",
    )
}
