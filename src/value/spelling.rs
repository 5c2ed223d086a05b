//! What a YAML or TOML source wrote that JSON cannot, kept so that output in that format means the same.

use std::rc::Rc;

use super::{Builder, Document, Tag, Value};

/// How far to each side [`Value::element_spelling`] looks.
const NEIGHBOURS: i64 = 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spelling {
    pub tag: Option<String>,
    /// The text of an unquoted scalar.
    pub plain: Option<String>,
    /// Whether TOML wrote this string as a date or a time.
    pub is_date: bool,
}

impl Value {
    /// How its source wrote this value, where its JSON form does not tell.
    pub fn spelling(&self) -> Option<&Spelling> {
        match self {
            Value::Span(tag, node, document) => document.spelling_of(*node, tag.is_key()),
            Value::Array(array) => array.spelling.as_deref(),
            Value::Object(object) => object.spelling.as_deref(),
            _ => None,
        }
    }

    /// Whether this may hold keys or values with a [`Value::spelling`].
    pub fn has_spellings(&self) -> bool {
        !matches!(self, Value::Span(_, _, document) if document.spellings.is_empty())
    }

    /// For a key that was copied from a document, the value that stood under it and how that was written.
    /// Null and the booleans are not spans, so this is the only way back to their spelling.
    pub fn original_member(&self) -> Option<(Value, &Spelling)> {
        let Value::Span(Tag::Key | Tag::EscapedKey, node, document) = self else { return None };
        document.spelling_of(*node, false).map(|spelling| (document.value(*node), spelling))
    }

    /// For null or a boolean in an array, how it was written. Only the array, or a neighbour that is still
    /// a span of it, can tell.
    pub fn element_spelling(&self, position: usize) -> Option<Spelling> {
        let element = self.has_spellings().then(|| self.at(position as i64))??;
        let beside = |direction: i64| {
            let span_at =
                |distance: i64| match self.at(Some(position as i64 + direction * distance).filter(|at| *at >= 0)?) {
                    Some(Value::Span(_, node, document)) => Some((distance, node, document)),
                    _ => None,
                };
            let (distance, neighbour, document) = (1..=NEIGHBOURS).find_map(span_at)?;
            let sibling = |node: u32, _| {
                let other = if direction < 0 { document.node(node).next } else { node.checked_sub(1)? };
                let (left, right) = (node.min(other), node.max(other));
                (document.nodes.get(right as usize)?.start == document.node(left).end + 1).then_some(other)
            };
            (0..distance).try_fold(neighbour, sibling).map(|node| (document.clone(), node))
        };
        let (document, node) = match self {
            Value::Span(_, array, document) => (document.clone(), document.element(*array, position)?),
            _ => beside(-1).or_else(|| beside(1))?,
        };
        document.spelling_of(node, false).filter(|_| document.value(node).sort_order(&element).is_eq()).cloned()
    }

    /// Whether `tostring` made this of `original`, which its source left unquoted though it reads as another type.
    pub fn must_be_quoted(&self, original: &Value) -> bool {
        original.spelling().is_some_and(|spelling| spelling.plain.is_some() || spelling.is_date)
            && self.spelling() == Some(&Spelling::default())
    }

    /// The members of a span as they stand in its text, repeated keys and all.
    pub fn members_as_written(&self) -> Vec<(Value, Value)> {
        let Value::Span(_, node, document) = self else { return Vec::new() };
        document.children(*node).map(|child| (document.key(child), document.value(child))).collect()
    }

    /// A tag such as `!Sub`, as opposed to one of YAML's own.
    pub fn local_tag(&self) -> Option<&str> {
        self.spelling()?.tag.as_deref().filter(|tag| tag.len() > 1 && !tag.starts_with("!!"))
    }

    /// Tags a string or a container that a program computed. Anything else is left as it is.
    pub fn with_tag(self, tag: &str) -> Value {
        self.with_spelling(Spelling { tag: Some(tag.into()), ..Spelling::default() })
    }

    /// With an empty spelling, a string is marked as one that needs its quotes.
    pub fn with_spelling(mut self, spelling: Spelling) -> Value {
        match &mut self {
            Value::Array(array) => Rc::make_mut(array).spelling = Some(Rc::new(spelling)),
            Value::Object(object) => Rc::make_mut(object).spelling = Some(Rc::new(spelling)),
            Value::Short(_) | Value::String(_) => {
                // Only a span has room for a spelling.
                let (mut builder, mut document) = (Builder::default(), Document::default());
                builder.spell(spelling);
                builder.string(&self.as_str().unwrap_or_default());
                if let Some(Ok(node)) = builder.finish(&mut document, &[0]).pop() {
                    return Rc::new(document).value(node);
                }
            }
            _ => {}
        }
        self
    }
}
