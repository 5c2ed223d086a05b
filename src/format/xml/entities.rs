//! The entities that a document defines in its own DOCTYPE. Nothing outside the document is ever loaded.

use std::rc::Rc;

use quick_xml::events::BytesRef;

/// How deep entities may stand inside each other, which also ends one that holds itself.
pub const MAX_NESTING: usize = 32;

/// The entity is not named, since after a stray `&` the name is data.
pub const UNKNOWN: &str =
    "the entity is neither one of XML's own nor defined in the DOCTYPE; a plain & is written &amp;";
const EXTERNAL: &str = "the entity stands for another file, and nothing external is loaded";

/// How many more bytes the entities of an input may stand for.
pub struct Budget(usize);

impl Budget {
    pub fn for_input(length: usize) -> Budget {
        Budget((1 << 20) + 10 * length)
    }
}

/// The text of each by its name, or `None` for an external one.
#[derive(Default)]
pub struct Entities(foldhash::HashMap<String, Option<Rc<str>>>);

impl Entities {
    /// `doctype` is the text between `<!DOCTYPE` and its `>`.
    pub fn define(&mut self, mut doctype: &str) -> Result<(), String> {
        let after = |text: &'_ str, end: &str| text.find(end).map_or(text.len(), |position| position + end.len());
        while let Some(start) = doctype.find(['<', '"', '\'']) {
            let rest = &doctype[start..];
            let length = match rest.strip_prefix("<!ENTITY") {
                Some(declaration) => self.add(declaration.trim_ascii_start()).map(|()| 1)?,
                None if rest.starts_with("<!--") => after(rest, "-->"),
                None if rest.starts_with("<?") => after(rest, "?>"),
                None if rest.starts_with('<') => 1,
                None => 1 + after(&rest[1..], &rest[..1]),
            };
            doctype = &rest[length..];
        }
        Ok(())
    }

    /// Character references are resolved now, and other entities where this one is used. The first of a name counts.
    fn add(&mut self, declaration: &str) -> Result<(), String> {
        const INVALID: &str = "invalid declaration of an entity";
        let (name, definition) = declaration.split_once([' ', '\t', '\r', '\n']).ok_or(INVALID)?;
        let definition = definition.trim_ascii_start();
        let mut text = None;
        if let Some(quoted) = definition.strip_prefix(['"', '\'']) {
            let (written, _) = quoted.split_once(&definition[..1]).ok_or(INVALID)?;
            let mut parts = written.split("&#");
            let mut resolved = String::from(parts.next().unwrap_or_default());
            for part in parts {
                let (number, rest) = part.split_once(';').ok_or(INVALID)?;
                resolved.extend(BytesRef::new(format!("#{number}")).resolve_char_ref().map_err(|_| INVALID)?);
                resolved += rest;
            }
            text = Some(resolved.into());
        }
        self.0.entry(name.into()).or_insert(text);
        Ok(())
    }

    /// The text that a reference stands for, which is taken out of the budget.
    pub fn expand(&self, name: &str, budget: &mut Budget) -> Result<&Rc<str>, &'static str> {
        let text = self.0.get(name).ok_or(UNKNOWN)?.as_ref().ok_or(EXTERNAL)?;
        let left = budget.0.checked_sub(text.len());
        budget.0 = left.ok_or("entities stand for more than the limit of 1 MB plus 10 times the input's size")?;
        Ok(text)
    }
}
