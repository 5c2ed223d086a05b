//! The sections and key-value pairs that a TOML file is to have. A table's parts can be scattered over the file,
//! so each gets a rank: an old one its position, and a new one that of the part that it follows.

use crate::edit::compare::{Action, Change, changes, members};
use crate::format::toml::tree::{Id, Shape, Tree};
use crate::format::toml::write::has_headers;
use crate::value::{Kind, Object, Value, descend};

/// A header and the pairs under it, or the pairs before the first header, or those of an inline table.
pub struct Section {
    pub origin: Option<Id>,
    pub rank: usize,
    pub path: Vec<Value>,
    pub is_element: bool,
    pub is_renamed: bool,
    pub pairs: Vec<Pair>,
}

pub struct Pair {
    pub origin: Option<Id>,
    pub rank: usize,
    /// The parts of a dotted key.
    pub key: Vec<Value>,
    pub is_renamed: bool,
    pub old: Value,
    pub new: Value,
}

/// The sections in the order of the new text. The first is `table` itself.
pub fn plan(tree: &Tree, table: Id, old: &Value, new: &Value) -> Vec<Section> {
    let is_inline = *tree.shape(table) == Shape::Inline;
    let mut planner = Planner { tree, is_inline, sections: Vec::new() };
    let scope = Scope { section: 0, path: Vec::new(), dotted: Vec::new(), is_renamed: false, is_dotted_renamed: false };
    planner.open(Some(table), 0, &scope, false);
    planner.table(Some(table), old, new, &scope, Ranks { section: 0, pair: 0 });
    let mut sections = planner.sections;
    sections.iter_mut().for_each(|section| section.pairs.sort_by_key(|pair| pair.rank));
    sections[1..].sort_by_key(|section| section.rank);
    sections
}

struct Planner<'a> {
    tree: &'a Tree<'a>,
    is_inline: bool,
    sections: Vec<Section>,
}

#[derive(Clone)]
struct Scope {
    /// Where the table's pairs go, and the keys that lead from there to it.
    section: usize,
    dotted: Vec<Value>,
    path: Vec<Value>,
    is_renamed: bool,
    is_dotted_renamed: bool,
}

/// The ranks of the last section and the last pair that a table has so far.
#[derive(Clone, Copy)]
struct Ranks {
    section: usize,
    pair: usize,
}

impl Planner<'_> {
    fn open(&mut self, origin: Option<Id>, rank: usize, scope: &Scope, is_element: bool) {
        let (path, is_renamed) = (scope.path.clone(), scope.is_renamed);
        self.sections.push(Section { origin, rank, path, is_element, is_renamed, pairs: Vec::new() });
    }

    fn children(&self, parent: Option<Id>) -> Vec<Id> {
        parent.map(|parent| self.tree.children(parent).collect()).unwrap_or_default()
    }

    fn table(&mut self, table: Option<Id>, old: &Value, new: &Value, scope: &Scope, mut ranks: Ranks) -> Ranks {
        let children = self.children(table);
        let has = |shapes: &[Shape]| children.iter().any(|&child| shapes.contains(self.tree.shape(child)));
        let is_top = scope.path.is_empty() || table.is_none();
        let prefers_headers = is_top || has(&[Shape::Header, Shape::Implied, Shape::ArrayOfTables]);
        let can_have_headers = !self.is_inline && scope.dotted.is_empty() && (is_top || !has(&[Shape::Inline]));
        let (first_section, first_pair) = (self.sections.len(), self.sections[scope.section].pairs.len());
        let (mut moves_sections, mut moves_pairs) = (false, false);
        let changes = changes(&if table.is_some() { old.clone() } else { Object::default().into() }, new);
        for change in changes.iter().filter(|change| !change.is_removal()) {
            let (child, new) = (change.origin().map(|origin| children[origin]), &change.new);
            let mut inner = scope.clone();
            inner.path.push(change.key.clone());
            inner.dotted.push(change.key.clone());
            inner.is_renamed |= change.is_renamed;
            inner.is_dotted_renamed |= change.is_renamed;
            let is_nested = || new.kind() == Kind::Array || members(new).iter().any(|(_, value)| has_headers(value));
            let position = child.map(|child| self.tree.position(child));
            let counts = (self.sections.len(), self.sections[scope.section].pairs.len());
            match (child.map(|child| self.tree.shape(child)), new.kind()) {
                (Some(Shape::Dotted), Kind::Object) if new.count() > Some(0) => {
                    let start = Ranks { pair: position.unwrap_or_default(), ..ranks };
                    let last = self.table(child, &change.old, new, &inner, start);
                    ranks = Ranks { section: last.section, pair: ranks.pair.max(last.pair) };
                }
                (Some(Shape::Header | Shape::Implied), Kind::Object) | (Some(Shape::ArrayOfTables), Kind::Array)
                    if has_headers(new) =>
                {
                    let last = self.with_headers(child, change, inner, position.unwrap_or_default());
                    ranks.section = ranks.section.max(last);
                }
                (Some(shape @ (Shape::Scalar(_) | Shape::Array | Shape::Inline | Shape::Dotted)), _) => {
                    let rank = position.unwrap_or_default();
                    ranks.pair = ranks.pair.max(rank);
                    self.pair(child.filter(|_| *shape != Shape::Dotted), rank, change, inner);
                }
                _ if can_have_headers && has_headers(new) && (prefers_headers || is_nested()) => {
                    descend(|| self.with_headers(None, change, inner, ranks.section));
                }
                _ => self.pair(None, ranks.pair, change, inner),
            }
            if let Action::Move(_) = change.action {
                moves_sections |= self.sections.len() > counts.0;
                moves_pairs |= self.sections[scope.section].pairs.len() > counts.1;
            }
        }
        if moves_sections {
            gather(self.sections[first_section..].iter_mut().map(|section| &mut section.rank).collect());
        }
        if moves_pairs {
            gather(self.sections[scope.section].pairs[first_pair..].iter_mut().map(|pair| &mut pair.rank).collect());
        }
        ranks
    }

    fn pair(&mut self, origin: Option<Id>, rank: usize, change: &Change, scope: Scope) {
        let (old, new) = (change.old.clone(), change.new.clone());
        let pair = Pair { origin, rank, key: scope.dotted, is_renamed: scope.is_dotted_renamed, old, new };
        self.sections[scope.section].pairs.push(pair);
    }

    /// A table or an array of tables, from `rank` on. Returns the rank of its last section.
    fn with_headers(&mut self, node: Option<Id>, change: &Change, scope: Scope, mut rank: usize) -> usize {
        if change.new.kind() == Kind::Object {
            return self.section(node, change, &scope, rank, false);
        }
        let (tables, first) = (self.children(node), self.sections.len());
        let changes = changes(&if node.is_some() { change.old.clone() } else { Vec::new().into() }, &change.new);
        for change in changes.iter().filter(|change| !change.is_removal()) {
            let table = change.origin().map(|origin| tables[origin]);
            let start = table.map_or(rank, |table| self.tree.position(table));
            rank = rank.max(self.section(table, change, &scope, start, true));
        }
        if changes.iter().any(|change| matches!(change.action, Action::Move(_))) {
            gather(self.sections[first..].iter_mut().map(|section| &mut section.rank).collect());
        }
        rank
    }

    fn section(&mut self, table: Option<Id>, change: &Change, scope: &Scope, rank: usize, is_element: bool) -> usize {
        let (section, header) = (self.sections.len(), table.filter(|&table| *self.tree.shape(table) == Shape::Header));
        self.open(header, rank, scope, is_element);
        let scope = Scope { section, dotted: Vec::new(), is_dotted_renamed: false, ..scope.clone() };
        let last = self.table(table, &change.old, &change.new, &scope, Ranks { section: rank, pair: 0 });
        // A table that holds only tables needs no header of its own.
        if header.is_none() && !is_element && self.sections[section].pairs.is_empty() && change.new.count() > Some(0) {
            self.sections.remove(section);
        }
        last.section
    }
}

/// Brings parts together where the first of them stood, in the order of the result.
fn gather(ranks: Vec<&mut usize>) {
    let first = ranks.iter().map(|rank| **rank).min().unwrap_or_default();
    ranks.into_iter().for_each(|rank| *rank = first);
}
