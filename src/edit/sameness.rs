//! Whether two values are the same, in the three senses that an edit needs.

use std::rc::Rc;

use crate::value::{Kind, Value, descend};

/// Whether both are the very same stretch of one document.
pub fn is_identical(left: &Value, right: &Value) -> bool {
    matches!((left, right), (Value::Span(tag, node, document), Value::Span(other_tag, other_node, other_document))
        if tag == other_tag && node == other_node && Rc::ptr_eq(document, other_document))
}

#[inline]
pub fn is_same_key(old: &Value, new: &Value) -> bool {
    is_identical(old, new) || old == new
}

/// Whether the text of `old` will do for `new`: equal, in the same order, and with the same tags.
pub fn is_same(old: &Value, new: &Value) -> bool {
    if is_identical(old, new) {
        return true;
    }
    if old.kind() != new.kind() || old.local_tag() != new.local_tag() {
        return false;
    }
    match (old.entries(), new.entries()) {
        (Some(mut old), Some(mut new)) => descend(|| {
            loop {
                match (old.next(), new.next()) {
                    (Some(old), Some(new)) if is_same_key(&old.0, &new.0) && is_same(&old.1, &new.1) => {}
                    (old, new) => return old.is_none() && new.is_none(),
                }
            }
        }),
        // A number that was computed has no spelling of its own, but 3.10 is not written 3.1.
        _ if old.kind() == Kind::Number && !matches!(new, Value::Float(_)) => digits(old) == digits(new),
        _ => agree(old, new) && !new.must_be_quoted(old),
    }
}

fn digits(number: &Value) -> Vec<u8> {
    match number {
        Value::Span(_, node, document) => document.text_of(*node).to_vec(),
        _ => number.to_string().into_bytes(),
    }
}

/// jq's equality, except that NaN equals itself.
pub fn agree(left: &Value, right: &Value) -> bool {
    let text = |value| match value {
        &Value::Span(tag, node, ref document) if !tag.is_key() => Some(document.text_of(node)),
        _ => None,
    };
    if text(left).is_some_and(|left| Some(left) == text(right)) {
        return true;
    }
    let (Some(left_entries), Some(right_entries)) = (left.entries(), right.entries()) else {
        return left == right || [left, right].iter().all(|value| value.as_f64().is_some_and(f64::is_nan));
    };
    left.kind() == right.kind()
        && left.count() == right.count()
        && descend(|| {
            left_entries.zip(right_entries).all(|((key, value), (other_key, other))| match key == other_key {
                true => agree(&value, &other),
                false => key.as_bytes().and_then(|name| right.get(name)).is_some_and(|other| agree(&value, &other)),
            })
        })
}
