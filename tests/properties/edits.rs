//! For any layout and any edit, the text reads back as the result and keeps the comments of other entries.

use fastrand::Rng;
use jstage::edit::{Anchors, Editor, Options, Original, Placement};
use jstage::format::{self, Chunk, Content, Decoded, Encoding, Format, Reading, Recovery, decode};
use jstage::value::{Kind, Value, path};

use crate::generate::pick;
use crate::layouts::Layout;
use crate::seeded;

fn read(format: &'static dyn Format, text: &[u8]) -> Value {
    let (mut chunk, mut decoded) =
        (Chunk { buffer: text.into(), length: text.len(), ..Chunk::default() }, Decoded::default());
    let reading = Reading { keeps_spelling: true, ..Reading::default() };
    decode(format, &reading, &mut chunk, &mut Recovery::default(), &mut decoded);
    match &decoded.items[..] {
        [item] if let Content::Message(node) = item.content => decoded.document.value(node),
        _ => panic!("not one message:\n{}", String::from_utf8_lossy(text)),
    }
}

fn places(value: &Value, path: &mut Vec<Value>, found: &mut Vec<(Vec<Value>, Value)>) {
    found.push((path.clone(), value.clone()));
    for (key, child) in value.entries().into_iter().flatten() {
        path.push(key);
        places(&child, path, found);
        path.pop();
    }
}

fn new_value(random: &mut Rng) -> Value {
    let scalars =
        ["7", "2.5", "false", r#""new""#, r#""off""#, r#""a: b, #c""#, r#""it's \"so\"""#, r#""""#, r#""2032-01-01""#];
    let texts = [r#""one two\nthree\n""#, r#"" one\n\n  two\n\n""#, r#""five six seven""#, r#""\u0001\t""#];
    let containers = ["[]", "{}", r#"[1,["x"]]"#, r#"{"p":{"q":"r\ns"},"t u":[1]}"#, r#"[{"p":1},{"p":{}}]"#];
    Value::parse(pick(random, &[&scalars[..], &texts, &containers].concat()).as_bytes()).unwrap()
}

/// Makes one edit, and gives the path under which comments may be lost, if any may.
fn edit_tree(random: &mut Rng, root: &mut Value) -> Option<Vec<Value>> {
    let mut found = Vec::new();
    places(root, &mut Vec::new(), &mut found);
    let (place, mut value) = found[random.usize(..found.len())].clone();
    let (choice, mut lost) = (random.u8(..7), None);
    let mut entries = Vec::from_iter(value.entries().into_iter().flatten());
    let position = random.usize(..=entries.len());
    match choice {
        0 | 1 if !place.is_empty() => {
            path::remove(root, vec![place.clone()]).unwrap();
            // Of equal elements, no one can tell which has gone.
            return Some(place[..place.len() - usize::from(!matches!(value, Value::Span(..)))].into());
        }
        _ if !value.is_container() || (choice == 2 && !place.is_empty()) => {
            lost = Some(place[..place.len() - usize::from(place.last()?.kind() == Kind::Number)].into());
            (value, entries) = (new_value(random), Vec::new());
        }
        3 => random.shuffle(&mut entries),
        4 if position < entries.len() => entries[position].0 = format!("renamed {}", random.u32(..)).into(),
        _ => {
            let copied = found[random.usize(..found.len())].1.clone();
            let added = if choice == 5 { copied } else { new_value(random) };
            entries.insert(position, (format!("added{}", random.u32(..)).into(), added));
        }
    }
    if let Some(object) = value.object_mut().filter(|_| lost.is_none()) {
        object.retain(|_| false);
        entries.into_iter().for_each(|(key, member)| object.insert(key, member));
    } else if let Some(elements) = value.array_mut().filter(|_| lost.is_none()) {
        *elements = entries.into_iter().map(|(_, element)| element).collect();
    }
    path::set(root, &place, value).unwrap();
    lost
}

fn edit_xml(random: &mut Rng, root: &mut Value) -> Option<Vec<Value>> {
    let mut found = Vec::new();
    places(root, &mut Vec::new(), &mut found);
    found.retain(|(_, value)| value.get("t").is_some());
    let (mut place, element) = found.swap_remove(random.usize(..found.len()));
    let mut children = Vec::from_iter(element.get("c").iter().flat_map(Value::elements).flatten());
    random.shuffle(&mut children);
    children.truncate(random.usize(..4));
    children.extend([Value::from("<&'\"\n"), 5_usize.into(), element.clone()].into_iter().filter(|_| random.bool()));
    let attribute = element.get("a").and_then(|attributes| attributes.members()?.next()).map(|(key, _)| key);
    let (keys, value) = match random.u8(..6) {
        0 => (vec!["t".into()], "renamed".into()),
        1 => (vec!["a".into(), attribute.unwrap_or("first".into())], "<&'\"\n".into()),
        2 => (vec!["a".into(), "added".into()], true.into()),
        3 => (vec![pick(random, &["a", "c"]).into()], Value::Null),
        _ => (vec!["c".into()], children.into()),
    };
    place.extend(keys);
    path::set(root, &place, value).unwrap();
    None
}

/// What the format's own writer and reader make of a value.
fn through(format: &'static dyn Format, value: &Value) -> Option<Value> {
    let mut text = Vec::new();
    Encoding { format, ..Encoding::default() }.write(value, &mut text).ok()?;
    Some(if format == format::XML { read(format, &text) } else { value.clone() })
}

fn headers(toml: &str) -> usize {
    toml.lines().filter(|line| line.trim_start().starts_with("[[")).count()
}

fn holds(
    format: &'static dyn Format,
    rounds: u64,
    write: fn(&mut Layout),
    edit: fn(&mut Rng, &mut Value) -> Option<Vec<Value>>,
) {
    let options = Options { anchors: Anchors::Detach, is_forced: true, ..Options::default() };
    let mut editor = Editor::new(options, &Reading::default());
    for (seed, mut random) in seeded(rounds) {
        let mut layout = Layout::new(&mut random);
        write(&mut layout);
        let Layout { mut text, comments, .. } = layout;
        text.truncate(if seed % 5 == 0 { text.trim_end().len() } else { text.len() });
        text = if seed % 4 == 0 { text.replace('\n', "\r\n") } else { text };
        let original = Original {
            format,
            text: text.as_bytes().into(),
            message: read(format, text.as_bytes()),
            ..Original::default()
        };
        let mut stored = |result: &Value| {
            let stored = editor.stored(&original, Placement::Own, Some(&original), result);
            let stored = stored.unwrap_or_else(|error| panic!("seed {seed}: {}\n{text}\n{result}", error.text(false)));
            String::from_utf8(stored.into()).unwrap()
        };
        assert_eq!(stored(&read(format, text.as_bytes())), text, "seed {seed}");
        let mut result = original.message.clone();
        for round in 0..3 {
            let lost = edit(&mut random, &mut result);
            let Some(wanted) = through(format, &result) else { break };
            let edited = stored(&result);
            let context = format!("seed {seed}:\n{text}\n=== {result}\n{edited}");
            let found = read(format, edited.as_bytes());
            assert_eq!(found, wanted, "{context}");
            let has_order = format != format::TOML && !text.contains("<<");
            assert!(
                !has_order || found.to_string().replace(".0e+", "e") == wanted.to_string(),
                "the order differs, {context}"
            );
            assert!(
                format == format::TOML || !text.contains('\r') || !edited.replace("\r\n", "").contains('\n'),
                "{context}"
            );
            // An array of tables that gets another kind of element has to be written anew, inline.
            let lost = if headers(&edited) < headers(&text) && lost.is_none() { Some(Vec::new()) } else { lost };
            let is_outside = |owner: &[Value]| lost.as_ref().is_none_or(|lost| !owner.starts_with(lost));
            for (comment, _) in comments.iter().filter(|(_, owner)| round == 0 && is_outside(owner)) {
                assert_eq!(edited.matches(comment).count(), 1, "{comment} {context}");
            }
        }
    }
}

#[test]
fn yaml_reads_back_with_its_comments() {
    let write = |layout: &mut Layout| {
        layout.text += pick(layout.random, &["", "---\n", "# Licence\n", "%YAML 1.2\n--- # start\n"]);
        let is_mapping = layout.random.u8(..4) > 0;
        layout.yaml(3, 0, is_mapping, false);
    };
    holds(format::YAML, 300, write, edit_tree);
}

/// Most of such a document is set aside while the rest is patched.
#[test]
fn large_yaml_reads_back_with_its_comments() {
    let write = |layout: &mut Layout| {
        layout.has_anchors = layout.random.u8(..4) == 0;
        while layout.text.len() < 20_000 {
            layout.yaml(3, 0, true, false);
        }
    };
    holds(format::YAML, 12, write, edit_tree);
}

#[test]
fn jsonc_reads_back_with_its_comments() {
    holds(format::JSONC, 300, |layout| layout.json(3, Some("//")), edit_tree);
}

#[test]
fn toml_reads_back_with_its_comments() {
    holds(format::TOML, 300, |layout| layout.toml(3, "", true), edit_tree);
}

#[test]
fn json_reads_back() {
    holds(format::JSON, 300, |layout| layout.json(3, None), edit_tree);
}

#[test]
fn xml_reads_back() {
    let write = |layout: &mut Layout| {
        layout.text += "<?xml version='1.0'?>\n<!-- licence -->\n";
        layout.xml(3);
    };
    holds(format::XML, 300, write, edit_xml);
}
