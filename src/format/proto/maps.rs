//! The entries of maps, sorted. The library keeps them in a hash table, which would order them anew on each run.

use prost_reflect::prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};
use prost_reflect::{Kind, MessageDescriptor};

use crate::value::print::{self, Style};
use crate::value::{self, Builder, Value};

const ANY: &str = "google.protobuf.Any";

fn message_of(kind: Kind) -> Option<MessageDescriptor> {
    if let Kind::Message(message) = kind { Some(message) } else { None }
}

pub fn may_be_in(root: &MessageDescriptor) -> bool {
    let (mut seen, mut waiting) = (foldhash::HashSet::default(), vec![root.clone()]);
    while let Some(message) = waiting.pop() {
        if message.is_map_entry() || message.full_name() == ANY {
            return true;
        } else if seen.insert(message.full_name().to_owned()) {
            waiting.extend(message.fields().filter_map(|field| message_of(field.kind())));
        }
    }
    false
}

/// Writes the JSON of a message, or of a list of them.
pub fn sort_json(json: &Value, descriptor: &MessageDescriptor, builder: &mut Builder) {
    if let Some(elements) = json.elements() {
        builder.open(b'[');
        elements.for_each(|element| sort_json(&element, descriptor, builder));
        return builder.close(b']');
    } else if json.kind() != value::Kind::Object || descriptor.package_name() == "google.protobuf" {
        return sort_all(json, builder);
    }
    let is_map = descriptor.is_map_entry();
    let members = if is_map { json.sorted_members() } else { json.members().into_iter().flatten().collect() };
    builder.open(b'{');
    for (key, member) in members {
        let name = key.as_str().unwrap_or_default();
        let field = match is_map {
            true => Some(descriptor.map_entry_value_field()),
            false => descriptor.get_field_by_json_name(&name).or_else(|| descriptor.get_field_by_name(&name)),
        };
        builder.key(&name);
        match field.and_then(|field| message_of(field.kind())) {
            Some(inner) => sort_json(&member, &inner, builder),
            None => sort_all(&member, builder),
        }
    }
    builder.close(b'}');
}

fn sort_all(json: &Value, builder: &mut Builder) {
    let mut text = Vec::new();
    // What has just been parsed is within every limit of printing.
    let _ = print::write(json, Style { sort_keys: true, ..Style::default() }, &mut text);
    builder.json(text);
}

/// Sorts in place, in a message that the library has just encoded, with each field's entries next to each other.
pub fn sort_bytes(bytes: &mut [u8], descriptor: &MessageDescriptor) -> Option<()> {
    let (mut start, mut entries, mut packed_type) = (0, Vec::new(), None);
    while start < bytes.len() {
        let mut rest = &bytes[start..];
        let (number, wire_type) = decode_key(&mut rest).ok()?;
        let mut contents = rest;
        skip_field(wire_type, number, &mut rest, DecodeContext::default()).ok()?;
        let end = bytes.len() - rest.len();
        if wire_type == WireType::LengthDelimited {
            let contents = end - decode_varint(&mut contents).ok()? as usize..end;
            let inner = match (descriptor.full_name(), number) {
                (ANY, 1) => {
                    let name = str::from_utf8(&bytes[contents.clone()]).ok()?.rsplit('/').next()?;
                    packed_type = descriptor.parent_pool().get_message_by_name(name);
                    None
                }
                (ANY, _) => packed_type.take(),
                _ => descriptor.get_field(number).and_then(|field| message_of(field.kind())),
            };
            if let Some(inner) = inner {
                sort_bytes(&mut bytes[contents.clone()], &inner);
                entries.extend(inner.is_map_entry().then_some((number, start..end, contents)));
            }
        }
        start = end;
    }
    for map in entries.chunk_by_mut(|left, right| left.0 == right.0) {
        let start = map[0].1.start;
        map.sort_by_key(|(.., contents)| &bytes[contents.clone()]);
        let sorted = Vec::from_iter(map.iter().flat_map(|(_, entry, _)| &bytes[entry.clone()]).copied());
        bytes[start..start + sorted.len()].copy_from_slice(&sorted);
    }
    Some(())
}
