//! Values as TOML.

use crate::format::writer::Writer;
use crate::value::{Kind, Number, Result, Value, print};

pub fn write(value: &Value, writer: &mut Writer) -> Result<()> {
    if value.kind() != Kind::Object {
        return Err(writer.cannot_hold(&format!("a document that is not an object but {}", value.kind().name())));
    }
    let start = writer.output.len();
    write_table(value, writer)?;
    if writer.output.get(start) == Some(&b'\n') {
        writer.output.remove(start);
    }
    Ok(())
}

pub fn has_headers(value: &Value) -> bool {
    let is_object = |value: &Value| value.kind() == Kind::Object;
    is_object(value)
        || (value.count() > Some(0)
            && value.elements().is_some_and(|mut elements| elements.all(|element| is_object(&element))))
}

/// Plain keys cannot follow a header, so a table before one of them is written inline to keep the order.
fn write_table(table: &Value, writer: &mut Writer) -> Result<()> {
    let members = Vec::from_iter(writer.entries(table));
    let (plain, sections) =
        members.split_at(members.iter().rposition(|(_, value)| !has_headers(value)).map_or(0, |last| last + 1));
    for (key, value) in plain {
        write_member(key, value, writer)?;
        writer.push("\n");
    }
    for (key, value) in sections {
        writer.inside(key, |writer| match value.kind() {
            Kind::Object => write_section(value, ["\n[", "]\n"], writer),
            _ => writer.entries(value).try_for_each(|(index, table)| {
                writer.inside(&index, |writer| write_section(&table, ["\n[[", "]]\n"], writer))
            }),
        })?;
    }
    Ok(())
}

fn write_section(table: &Value, [opener, closer]: [&str; 2], writer: &mut Writer) -> Result<()> {
    for (position, key) in writer.path.clone().iter().filter(|key| key.kind() == Kind::String).enumerate() {
        writer.push(if position == 0 { opener } else { "." });
        write_key(key, writer)?;
    }
    writer.push(closer);
    write_table(table, writer)
}

pub fn write_key(key: &Value, writer: &mut Writer) -> Result<()> {
    let is_bare = |name: &str| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
    };
    match key.as_str().filter(|name| is_bare(name)) {
        Some(name) => writer.push(&name),
        None => write_inline(key, writer)?,
    }
    Ok(())
}

fn write_member(key: &Value, value: &Value, writer: &mut Writer) -> Result<()> {
    write_key(key, writer)?;
    writer.push(" = ");
    writer.inside(key, |writer| write_inline(value, writer))
}

pub fn write_inline(value: &Value, writer: &mut Writer) -> Result<()> {
    match (value.kind(), value.as_number()) {
        (Kind::Null, _) => return Err(writer.cannot_hold("null")),
        (kind @ (Kind::Array | Kind::Object), _) => {
            writer.push(if kind == Kind::Array { "[" } else { "{" });
            for (position, (key, child)) in writer.entries(value).enumerate() {
                writer.push(if position == 0 { "" } else { ", " });
                match kind {
                    Kind::Array => writer.inside(&key, |writer| write_inline(&child, writer))?,
                    _ => write_member(&key, &child, writer)?,
                }
            }
            writer.push(if kind == Kind::Array { "]" } else { "}" });
        }
        (_, Some(Number::Float(float))) if !float.is_finite() && matches!(value, Value::Float(_)) => {
            writer.push(&float.to_string().to_lowercase())
        }
        (_, Some(number)) => match value.to_string() {
            _ if number.to_f64().is_infinite() => {
                return Err(writer.cannot_hold("a number beyond the range of a double"));
            }
            text if text.contains(['.', 'e', 'E']) || text.parse::<i64>().is_ok() => writer.push(&text),
            text if matches!(value, Value::Float(_)) => writer.push(&(text + ".0")),
            _ => return Err(writer.cannot_hold("an integer beyond 64 signed bits")),
        },
        _ if value.spelling().is_some_and(|spelling| spelling.is_date) => print::write_text(value, writer.output)?,
        // jq's escapes are all TOML's too.
        _ => print::write(value, print::Style::CANONICAL, writer.output)?,
    }
    Ok(())
}
