//! What the start of a CSV input says about its rows.

use serde_json::{Value as Json, json};

use crate::format::options::FormatOptions;

/// All that it takes to read a row without the start of its input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub separator: u8,
    /// Whether the spaces after a separator are no part of the cell, as a header like `id, name` shows.
    pub is_padded: bool,
    /// The keys of a row's cells. `None` if rows are arrays.
    pub columns: Option<Vec<String>>,
    /// How many cells the first row has.
    pub width: usize,
    pub infers_types: bool,
    pub text_columns: Vec<String>,
    pub has_decimal_comma: bool,
}

impl Layout {
    /// In the form that later chunks and rejects carry.
    pub fn to_json(&self) -> String {
        let Layout { separator, is_padded, columns, width, infers_types, text_columns, has_decimal_comma } = self;
        let mut layout = json!({"delimiter": char::from(*separator), "columns": columns, "width": width});
        (layout["infer"], layout["text"]) = (json!(infers_types), json!(text_columns));
        (layout["decimal_comma"], layout["padded"]) = (json!(has_decimal_comma), json!(is_padded));
        layout.to_string()
    }

    pub fn from_json(text: &str) -> Option<Layout> {
        let layout: Json = serde_json::from_str(text).ok()?;
        let names = |names: &Json| serde_json::from_value::<Vec<String>>(names.clone()).ok();
        Some(Layout {
            separator: layout["delimiter"].as_str()?.bytes().next().filter(u8::is_ascii)?,
            is_padded: layout["padded"].as_bool()?,
            columns: names(&layout["columns"]),
            width: layout["width"].as_u64()? as usize,
            infers_types: layout["infer"].as_bool()?,
            text_columns: names(&layout["text"])?,
            has_decimal_comma: layout["decimal_comma"].as_bool()?,
        })
    }

    /// A header's names are made so, but a layout may also come from rejects that were changed by hand.
    pub fn has_distinct_columns(&self) -> bool {
        let mut seen = foldhash::HashSet::default();
        self.columns.iter().flatten().all(|name| seen.insert(name))
    }

    /// Adds what the options say about types.
    pub fn with_types(mut self, options: &FormatOptions) -> Layout {
        self.infers_types &= options.infers_types;
        self.has_decimal_comma |= options.has_decimal_comma;
        let added = options.text_columns.iter().filter(|name| !self.text_columns.contains(name));
        self.text_columns.extend(Vec::from_iter(added.cloned()));
        self
    }
}
