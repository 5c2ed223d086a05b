//! TOML 1.1. A file is one message.

use toml::de::{DeTable, DeValue};

use super::decode::{Malformed, Step, utf8};
use super::encode::Writer;
use crate::value::index::line_and_column;
use crate::value::{Builder, Kind, Number, Result, Value, print};

pub(super) fn read(text: &[u8], builder: &mut Builder) -> Step {
    let outcome = utf8(text).and_then(|text| {
        let parsed = DeTable::parse(text)
            .map_err(|error| Malformed::new(error.message(), error.span().unwrap_or_default().start))?;
        read_table(parsed.get_ref(), builder)
    });
    Step::new(Some(text.len()), outcome)
}

fn read_table(table: &DeTable, builder: &mut Builder) -> Result<(), Malformed> {
    // The parser moves a table that is declared after its own child, so order by where each was first named.
    fn first_mention(key_start: usize, value: &DeValue) -> usize {
        let children = value.as_table().into_iter().flatten();
        children.map(|(key, child)| first_mention(key.span().start, child.get_ref())).fold(key_start, usize::min)
    }
    let mut members: smallvec::SmallVec<[_; 8]> = table.iter().collect();
    if members.iter().skip(1).any(|(key, value)| {
        value.get_ref().as_table().is_some_and(|table| table.keys().any(|inner| inner.span().start < key.span().start))
    }) {
        members.sort_by_cached_key(|(key, value)| first_mention(key.span().start, value.get_ref()));
    }
    builder.open(b'{');
    for (key, value) in members {
        builder.key(key.get_ref());
        read_value(value.get_ref(), value.span().start, builder)?;
    }
    builder.close(b'}');
    Ok(())
}

fn read_value(value: &DeValue, position: usize, builder: &mut Builder) -> Result<(), Malformed> {
    match value {
        DeValue::String(text) => builder.string(text),
        DeValue::Boolean(truth) => builder.json(if *truth { "true" } else { "false" }),
        DeValue::Integer(integer) => {
            let exact = i64::from_str_radix(integer.as_str(), integer.radix());
            builder.integer(exact.map_err(|_| Malformed::new("the integer does not fit 64 bits", position))?);
        }
        DeValue::Float(float) => match float.as_str().trim_start_matches('+') {
            text if text.ends_with(['n', 'f']) => builder.float(text.parse().unwrap_or(f64::NAN)),
            text => builder.json(text),
        },
        DeValue::Datetime(moment) => {
            // TOML 1.1 lets seconds be left out, and RFC 3339 does not.
            let mut moment = *moment;
            moment.time.iter_mut().for_each(|time| time.second = time.second.or(Some(0)));
            builder.string(&moment.to_string());
        }
        DeValue::Array(elements) => {
            builder.open(b'[');
            elements.iter().try_for_each(|element| read_value(element.get_ref(), element.span().start, builder))?;
            builder.close(b']');
        }
        DeValue::Table(table) => read_table(table, builder)?,
    }
    Ok(())
}

pub(super) fn locate(text: &str, path: &[Value]) -> usize {
    let Ok(root) = DeTable::parse(text).map(|root| DeValue::Table(root.into_inner())) else { return 1 };
    let (mut value, mut position) = (&root, 0);
    for key in path {
        let Some(child) = key.as_str().map_or_else(|| value.get(key.as_count()), |name| value.get(&*name)) else {
            break;
        };
        (value, position) = (child.get_ref(), child.span().start);
    }
    line_and_column(text.as_bytes(), position).0
}

pub(super) fn write(value: &Value, writer: &mut Writer) -> Result<()> {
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

fn has_headers(value: &Value) -> bool {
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

fn write_key(key: &Value, writer: &mut Writer) -> Result<()> {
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

fn write_inline(value: &Value, writer: &mut Writer) -> Result<()> {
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
        // jq's escapes are all TOML's too.
        _ => print::write(value, print::Style::CANONICAL, writer.output)?,
    }
    Ok(())
}
