//! The tables of a TOML file, and the rules for which may be added to.
//!
//! Any later header may add to a table, so nothing can be written until the end. The `toml` crate's own tree
//! takes fifty times the size of the file, and most of its time goes to clearing that memory.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;

use crate::format::LineTable;
use crate::format::item::Malformed;
use crate::value::{Builder, Value};

/// A table's first children are found by looking at each, and the rest by hashing.
const FEW_CHILDREN: usize = 8;

pub type Id = u32;
pub const ROOT: Id = 0;

#[derive(Clone, PartialEq)]
pub enum Shape {
    /// A table that only a longer header has named so far.
    Implied,
    Header,
    Dotted,
    Inline,
    Array,
    ArrayOfTables,
    /// Where its JSON stands in [`Tree::scalars`].
    Scalar(Range<u32>),
}

#[derive(Default)]
pub struct Key<'a> {
    pub name: Cow<'a, str>,
    pub position: u32,
}

struct Node<'a> {
    key: Key<'a>,
    shape: Shape,
    /// The root is nobody's child, so it stands for none.
    first_child: Id,
    last_child: Id,
    next_sibling: Id,
}

pub struct Tree<'a> {
    nodes: Vec<Node<'a>>,
    further_children: HashMap<(Id, Cow<'a, str>), Id>,
    pub scalars: Builder,
}

impl<'a> Tree<'a> {
    /// `length` is that of the file.
    pub fn new(length: usize) -> Tree<'a> {
        let mut nodes = Vec::with_capacity(length.min(64 << 20) / 8);
        nodes.push(Node {
            key: Key::default(),
            shape: Shape::Header,
            first_child: ROOT,
            last_child: ROOT,
            next_sibling: ROOT,
        });
        Tree { nodes, further_children: HashMap::default(), scalars: Builder::default() }
    }

    fn node(&self, id: Id) -> &Node<'a> {
        &self.nodes[id as usize]
    }

    pub fn ids(&self) -> Range<Id> {
        0..self.nodes.len() as Id
    }

    pub fn shape(&self, id: Id) -> &Shape {
        &self.node(id).shape
    }

    /// A place in the key or the header that defines it, or where it starts if it is in an array.
    pub fn position(&self, id: Id) -> usize {
        self.node(id).key.position as usize
    }

    pub fn children(&self, parent: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(self.node(parent).first_child), |&child| Some(self.node(child).next_sibling))
            .take_while(|&child| child != ROOT)
    }

    /// The child with that name, or else whether a new one has to be hashed.
    fn find(&self, table: Id, name: &str) -> Result<Id, bool> {
        let mut seen = 0;
        match self
            .children(table)
            .take(FEW_CHILDREN)
            .inspect(|_| seen += 1)
            .find(|&child| self.node(child).key.name == name)
        {
            Some(child) => Ok(child),
            None if seen < FEW_CHILDREN => Err(false),
            None => self.further_children.get(&(table, name.into())).copied().ok_or(true),
        }
    }

    /// Adds to an array, or to a table that is known not to have the key.
    pub fn append(&mut self, parent: Id, key: Key<'a>, shape: Shape) -> Id {
        let id = self.nodes.len() as Id;
        self.nodes.push(Node { key, shape, first_child: ROOT, last_child: ROOT, next_sibling: ROOT });
        match std::mem::replace(&mut self.nodes[parent as usize].last_child, id) {
            ROOT => self.nodes[parent as usize].first_child = id,
            previous => self.nodes[previous as usize].next_sibling = id,
        }
        id
    }

    /// The child of `table` under `key`, which is made if it is new. An old one must be one that may be
    /// used as `shape`: [`Shape::Implied`] passes through any table that is not inline.
    pub fn enter(&mut self, table: Id, key: Key<'a>, shape: Shape) -> Result<Id, Malformed> {
        let child = match self.find(table, &key.name) {
            Ok(child) => child,
            Err(is_hashed) => {
                self.further_children.extend(is_hashed.then(|| ((table, key.name.clone()), self.nodes.len() as Id)));
                return Ok(self.append(table, key, shape));
            }
        };
        let node = &mut self.nodes[child as usize];
        match (&node.shape, shape) {
            (Shape::ArrayOfTables, Shape::Implied) => return Ok(node.last_child),
            (Shape::Implied | Shape::Header | Shape::Dotted, Shape::Implied) => {}
            (Shape::Dotted, Shape::Dotted) | (Shape::ArrayOfTables, Shape::ArrayOfTables) => {}
            (Shape::Implied, shape @ (Shape::Header | Shape::Dotted)) => (node.shape, node.key) = (shape, key),
            _ => {
                return Err(Malformed::new(
                    format!("the key {} is already defined", Value::from(&*key.name)),
                    key.position as usize,
                ));
            }
        }
        Ok(child)
    }

    pub fn write(&self, id: Id, builder: &mut Builder) {
        let [opener, closer] = match &self.node(id).shape {
            Shape::Scalar(range) => {
                return builder.append_part(&self.scalars, range.start as usize..range.end as usize);
            }
            Shape::Array | Shape::ArrayOfTables => *b"[]",
            _ => *b"{}",
        };
        builder.open(opener);
        for child in self.children(id) {
            if opener == b'{' {
                builder.key(&self.node(child).key.name);
            }
            self.write(child, builder);
        }
        builder.close(closer);
    }

    /// `text` is that of the file.
    pub fn line_table(&self, text: &str) -> LineTable {
        let (mut line_table, breaks) =
            (LineTable::default(), Vec::from_iter(memchr::memchr_iter(b'\n', text.as_bytes())));
        let mut pending = vec![(ROOT, line_table.add(LineTable::TOP, 0, 1))];
        while let Some((parent, number)) = pending.pop() {
            for (position, child) in self.children(parent).enumerate() {
                let line = 1 + breaks.partition_point(|&newline| newline < self.position(child));
                let own = match self.shape(parent) {
                    Shape::Array | Shape::ArrayOfTables => line_table.add(number, position, line),
                    _ => line_table.add(number, &self.node(child).key.name, line),
                };
                pending.push((child, own));
            }
        }
        line_table
    }
}
