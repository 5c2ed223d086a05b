//! Writing elements of the shape `{t, a, c}`, and the names and text of either shape.

use super::characters::{is_forbidden, is_name};
use crate::format::writer::Writer;
use crate::value::{Kind, Result, Value};

pub fn write_element(element: &Value, writer: &mut Writer) -> Result<()> {
    let is_known = |(key, _): (Value, Value)| matches!(key.as_bytes().as_deref(), Some(b"t" | b"a" | b"c"));
    let name = element.get("t").filter(|_| element.members().is_some_and(|mut members| members.all(is_known)));
    let name = name.ok_or_else(|| {
        writer.cannot_hold("a value that is not an element, {t: name, a: attributes, c: children}, without --xml names")
    })?;
    writer.push("<");
    writer.inside(&"t".into(), |writer| write_name(&name, writer))?;
    if let Some(attributes) = element.get("a").filter(|attributes| !attributes.is_null()) {
        writer.inside(&"a".into(), |writer| write_attributes(&attributes, writer))?;
    }
    let Some(children) = element.get("c").filter(|children| !children.is_null()) else {
        writer.push("/>");
        return Ok(());
    };
    writer.push(">");
    writer.inside(&"c".into(), |writer| match children.kind() {
        Kind::Array => writer
            .entries(&children)
            .try_for_each(|(index, child)| writer.inside(&index, |writer| write_node(&child, writer))),
        _ => write_node(&children, writer),
    })?;
    writer.push("</");
    write_name(&name, writer)?;
    writer.push(">");
    Ok(())
}

pub fn write_name(name: &Value, writer: &mut Writer) -> Result<()> {
    writer.push(&name.as_str().filter(|name| is_name(name)).ok_or_else(|| writer.cannot_hold("this as a name"))?);
    Ok(())
}

fn write_attributes(attributes: &Value, writer: &mut Writer) -> Result<()> {
    if attributes.kind() != Kind::Object {
        return Err(writer.cannot_hold("attributes that are not an object"));
    }
    writer
        .entries(attributes)
        .try_for_each(|(name, value)| writer.inside(&name, |writer| write_attribute(&name, &value, writer)))
}

pub fn write_attribute(name: &Value, value: &Value, writer: &mut Writer) -> Result<()> {
    writer.push(" ");
    write_name(name, writer)?;
    writer.push("=\"");
    write_escaped(&text_of(value, writer)?, true, writer);
    writer.push("\"");
    Ok(())
}

fn write_node(node: &Value, writer: &mut Writer) -> Result<()> {
    let only = |key: &str| node.get(key).filter(|_| node.count() == Some(1));
    let markup = if let Some(text) = only("cdata") {
        format!("<![CDATA[{}]]>", text_of(&text, writer)?.replace("]]>", "]]]]><![CDATA[>"))
    } else if let Some(comment) = only("comment") {
        let text = Some(text_of(&comment, writer)?).filter(|text| !text.contains("--") && !text.ends_with('-'));
        format!("<!--{}-->", text.ok_or_else(|| writer.cannot_hold("-- in a comment"))?)
    } else if let Some(instruction) = only("pi") {
        writer.push("<?");
        write_name(&instruction.get("target").unwrap_or_default(), writer)?;
        match instruction.get("content").map(|content| text_of(&content, writer)).transpose()? {
            Some(content) if content.contains("?>") => return Err(writer.cannot_hold("?> in a processing instruction")),
            Some(content) => format!(" {content}?>"),
            None => "?>".into(),
        }
    } else if node.kind() == Kind::Object {
        return write_element(node, writer);
    } else {
        write_escaped(&text_of(node, writer)?, false, writer);
        return Ok(());
    };
    writer.push(&markup);
    Ok(())
}

pub fn text_of(value: &Value, writer: &Writer) -> Result<String> {
    match value.as_str() {
        Some(text) if text.contains(is_forbidden) => Err(writer.cannot_hold("a control character")),
        Some(text) => Ok(text.into_owned()),
        None if matches!(value.kind(), Kind::Bool | Kind::Number) => Ok(value.to_string()),
        None => Err(writer.cannot_hold(&format!("{} as text", value.kind().name()))),
    }
}

/// A reader turns literal line breaks and tabs in an attribute into spaces, and CR anywhere into LF.
pub fn write_escaped(text: &str, in_attribute: bool, writer: &mut Writer) {
    for character in text.chars() {
        match character {
            '<' => writer.push("&lt;"),
            '>' => writer.push("&gt;"),
            '&' => writer.push("&amp;"),
            '\r' => writer.push("&#13;"),
            '"' if in_attribute => writer.push("&quot;"),
            '\n' if in_attribute => writer.push("&#10;"),
            '\t' if in_attribute => writer.push("&#9;"),
            _ => writer.push(character.encode_utf8(&mut [0; 4])),
        }
    }
}
