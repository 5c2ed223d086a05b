//! The tag of a node, in the form that needs no `%TAG` directive.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

const ESCAPED_IN_URI: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'%')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');
const ESCAPED: &AsciiSet = &ESCAPED_IN_URI.add(b'!').add(b',').add(b'[').add(b']');

pub struct Tag {
    pub written: String,
}

impl Tag {
    pub fn new(tag: &saphyr_parser::Tag) -> Tag {
        let name = [tag.handle.as_str(), &tag.suffix].concat();
        // The parser has decoded the percent escapes, without which a space would end the tag.
        let escaped = |part| utf8_percent_encode(part, ESCAPED);
        let written = match (name.strip_prefix("tag:yaml.org,2002:"), name.strip_prefix('!')) {
            (Some(standard), _) => format!("!!{}", escaped(standard)),
            (_, Some(local)) => format!("!{}", escaped(local)),
            _ => format!("!<{}>", utf8_percent_encode(&name, ESCAPED_IN_URI)),
        };
        Tag { written }
    }

    /// `str` for `!!str`, and likewise for the other types of the core schema.
    pub fn core_type(&self) -> Option<&str> {
        let is_core = |name: &&str| matches!(*name, "null" | "bool" | "int" | "float" | "str" | "seq" | "map");
        self.written.strip_prefix("!!").filter(is_core)
    }

    pub fn is_unknown(&self) -> bool {
        self.written != "!" && self.core_type().is_none()
    }
}
