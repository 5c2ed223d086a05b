//! Where in its message a result comes from. Whatever a program did not touch, keys included, is still a span of
//! the message, so an edited object can be told from one that was built anew. The position of such a span is a *trace*.

use std::rc::Rc;

use crate::value::{Document, Kind, Value, descend};

/// Where the first key or value that `value` has from `document` stands in it.
pub fn first_trace(value: &Value, document: &Rc<Document>) -> Option<usize> {
    match value {
        Value::Span(_, node, own) => Rc::ptr_eq(own, document).then(|| document.range_of(*node).start),
        _ => descend(|| {
            value
                .entries()?
                .find_map(|(key, child)| first_trace(&key, document).or_else(|| first_trace(&child, document)))
        }),
    }
}

/// The keys that lead from `message` to the part that `result` is, whether edited or not.
pub fn path_of_part(message: &Value, result: &Value) -> Option<Vec<Value>> {
    let Value::Span(_, _, document) = message else { return None };
    let path = match result {
        Value::Span(..) => path_to(message, first_trace(result, document)?),
        _ if result.kind() == Kind::Array && message.kind() == Kind::Object => {
            path_of_array(message, result, document)?
        }
        _ => path_of_object(message, result, document)?,
    };
    (!path.is_empty()).then_some(path)
}

/// An object that a program has changed still has keys of the one that it was, and none from elsewhere.
fn path_of_object(message: &Value, object: &Value, document: &Rc<Document>) -> Option<Vec<Value>> {
    let (key, _) = object.members()?.find(|(key, _)| matches!(key, Value::Span(tag, ..) if tag.is_key()))?;
    let mut path = path_to(message, first_trace(&key, document)?);
    path.pop();
    let part = path.iter().try_fold(message.clone(), |value, key| value.index(key).ok())?;
    let Value::Span(_, node, _) = part else { return None };
    let mut traces = object.members()?.filter_map(|(key, _)| first_trace(&key, document));
    traces.all(|trace| document.range_of(node).contains(&trace)).then_some(path)
}

/// The container that all the elements were taken from, as `.items` is for `.items | map(f)`. The path stops at the
/// first array, since a single element that was selected says nothing of what the program iterated below that.
fn path_of_array(message: &Value, array: &Value, document: &Rc<Document>) -> Option<Vec<Value>> {
    let traces = Vec::from_iter(array.elements()?.filter_map(|element| first_trace(&element, document)));
    let [first, last] = [traces.iter().min()?, traces.iter().max()?].map(|&trace| {
        let mut path = path_to(message, trace);
        path.pop();
        path
    });
    let shared = first.into_iter().zip(last).take_while(|(first, last)| first == last && first.kind() == Kind::String);
    Some(shared.map(|(key, _)| key).collect())
}

/// The keys that lead to the value that starts at `position` of the message's document.
fn path_to(message: &Value, position: usize) -> Vec<Value> {
    let (mut path, mut value) = (Vec::new(), message.clone());
    while let Value::Span(_, node, document) = &value {
        let holds = |(_, child): &(usize, u32)| document.range_of(*child).contains(&position);
        let Some((index, child)) = document.children(*node).enumerate().find(holds) else { break };
        path.push(match value.kind() {
            Kind::Object => Value::parse(&document.text()[document.key_range_of(child)]).unwrap_or_default(),
            _ => index.into(),
        });
        value = document.value(child);
    }
    path
}

/// Whether `result` is `message` with changes, and not a part of it or something else that was built from it.
pub fn is_edit(message: &Value, result: &Value) -> bool {
    let (Value::Span(_, root, document), Value::Array(_) | Value::Object(_)) = (message, result) else {
        return !message.is_container() && !result.is_container() || super::sameness::is_same(message, result);
    };
    if message.kind() != result.kind() {
        return false;
    }
    let children = Vec::from_iter(document.children(*root));
    let is_child = |value: &Value| matches!(value, Value::Span(_, node, own) if Rc::ptr_eq(own, document) && children.binary_search(node).is_ok());
    if let Some(mut members) = result.members() {
        let has_key = |(key, _): (Value, Value)| key.as_bytes().is_some_and(|name| result.get(name).is_some());
        return result.count() == Some(0)
            || members.any(|(key, _)| is_child(&key))
            || (message.members().into_iter().flatten().all(has_key) && path_of_part(message, result).is_none());
    }
    // An element of the message, or an object that still has a key of one.
    let is_from_element = |element: Value| {
        let parent_of_key = |(key, _): (Value, Value)| {
            let trace = first_trace(&key, document)?;
            let child = *children.get(children.partition_point(|&child| document.range_of(child).end <= trace))?;
            document.children(child).find(|&member| document.range_of(member).start == trace)
        };
        is_child(&element)
            || (matches!(element, Value::Object(_))
                && element.members().into_iter().flatten().find_map(parent_of_key).is_some())
    };
    let scalars = |array: &Value| array.elements().into_iter().flatten().all(|element| !element.is_container());
    result.count() == Some(0)
        || (scalars(message) && scalars(result))
        || result.elements().into_iter().flatten().any(is_from_element)
}

/// The document that a value, or else the first of its keys that is a span, comes from.
pub fn traced_document(value: &Value) -> Option<*const Document> {
    let of_span =
        |value: &Value| if let Value::Span(_, _, document) = value { Some(Rc::as_ptr(document)) } else { None };
    of_span(value).or_else(|| value.members()?.find_map(|(key, _)| of_span(&key)))
}
