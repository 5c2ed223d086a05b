//! What a YAML source wrote that JSON cannot, kept so that YAML output means the same to any reader.

use std::rc::Rc;

use super::{Builder, Document, Tag, Value};

#[derive(Clone, Debug, Default)]
pub struct Spelling {
    pub tag: Option<String>,
    /// The text of an unquoted scalar.
    pub plain: Option<String>,
}

impl Value {
    /// How a YAML source wrote this value, where its JSON form does not tell.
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

    /// A tag such as `!Sub`, as opposed to one of YAML's own.
    pub fn local_tag(&self) -> Option<&str> {
        self.spelling()?.tag.as_deref().filter(|tag| tag.len() > 1 && !tag.starts_with("!!"))
    }

    /// Tags a string or a container that a program computed. Anything else is left as it is.
    pub fn with_tag(mut self, tag: &str) -> Value {
        let spelling = Spelling { tag: Some(tag.into()), plain: None };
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
