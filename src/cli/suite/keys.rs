//! The keys of one case: its own, and then those of the suite's `defaults`.

use crate::definition::Node;

pub const COMMANDS: [&str; 5] = ["filter", "transform", "split", "project", "run"];
/// Keys that stand in place of each other, so that a case with one takes no default for any.
const RIVALS: [&[&str]; 3] = [&COMMANDS, &["input", "input_file"], &["expect", "expect_file"]];

pub struct Keys<'a> {
    pub case: Node<'a>,
    pub defaults: Option<Node<'a>>,
}

impl<'a> Keys<'a> {
    /// The case or the defaults, whichever has the say on `key`. A `null` in the case switches a default off.
    pub fn holder(&self, key: &str) -> &Node<'a> {
        let rivals = RIVALS.into_iter().find(|rivals| rivals.contains(&key)).unwrap_or(std::slice::from_ref(&key));
        let is_own = rivals.iter().any(|key| self.case.value.get(key).is_some());
        self.defaults.as_ref().filter(|_| !is_own).unwrap_or(&self.case)
    }

    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.holder(key).get(key)
    }
}
