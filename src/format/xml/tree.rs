//! The shape that keeps everything: `{t: name, a: attributes, c: children}` for each element.

use super::read::{Part, Shape};
use crate::value::Builder;

pub struct Tree<'a>(pub &'a mut Builder);

impl Shape for Tree<'_> {
    #[inline]
    fn add(&mut self, part: Part) {
        let builder = &mut *self.0;
        match part {
            Part::Start { name, attributes, is_empty, .. } => {
                builder.open(b'{');
                builder.label(r#""t":"#);
                builder.string(name);
                if !attributes.is_empty() {
                    builder.label(r#""a":"#);
                    record(attributes, builder);
                }
                if is_empty {
                    return builder.close(b'}');
                }
                builder.label(r#""c":"#);
                builder.open(b'[');
            }
            Part::End => {
                builder.close(b']');
                builder.close(b'}');
            }
            Part::Text(text) => builder.string(text),
            Part::Cdata(text) => record(&[("cdata", text)], builder),
            Part::Comment(text) => record(&[("comment", text)], builder),
            Part::Instruction { target, content } => {
                builder.open(b'{');
                builder.key("pi");
                record(&[("target", target), ("content", content)][..if content.is_empty() { 1 } else { 2 }], builder);
                builder.close(b'}');
            }
        }
    }
}

fn record(members: &[(&str, impl AsRef<str>)], builder: &mut Builder) {
    builder.open(b'{');
    for (key, text) in members {
        builder.key(key);
        builder.string(text.as_ref());
    }
    builder.close(b'}');
}
