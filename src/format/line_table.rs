//! The line of every key and element in a file, for findings in definitions.

use foldhash::HashMap;

use crate::value::Value;

/// The documents of the file are the elements of [`LineTable::TOP`].
#[derive(Default)]
pub struct LineTable {
    /// By the number of a container and a key or position in it: the number and the line of what stands there.
    entries: HashMap<(usize, String), (usize, usize)>,
}

impl LineTable {
    pub(super) const TOP: usize = 0;

    /// Returns the number of the entry. Of a repeated key, the first counts.
    pub(super) fn add(&mut self, container: usize, key: impl ToString, line: usize) -> usize {
        let number = self.entries.len() + 1;
        self.entries.entry((container, key.to_string())).or_insert((number, line)).0
    }

    /// The line of the key or element at `path`, or of its nearest ancestor.
    pub fn line_of<'a>(&self, path: impl IntoIterator<Item = &'a Value>) -> usize {
        let lines = path.into_iter().scan(LineTable::TOP, |container, key| {
            let key = key.as_str().map_or_else(|| key.to_string(), String::from);
            let line;
            (*container, line) = *self.entries.get(&(*container, key))?;
            Some(line)
        });
        lines.last().unwrap_or(1)
    }
}
