//! Edits of a document that leave its elements virtual: `.items[].seen = true`, `.items |= map(f)`, `.version = 2`.

use super::{Shape, Splitter, array, pipe, reference};
use crate::program::analysis::facts::free_ids;
use crate::program::analysis::fold::Combiner;
use crate::program::term::{Count, Node, Term};

/// Whether every path of `target` leaves the way that `keys` go.
fn turns_off(target: &Term, keys: &[String]) -> bool {
    match &target.node {
        Node::Comma(branches) => branches.iter().all(|branch| turns_off(branch, keys)),
        _ => target.steps().iter().map_while(Term::as_field).zip(keys).any(|(name, key)| name != key),
    }
}

impl Splitter<'_> {
    pub(super) fn edited(&mut self, term: &Term, input: Shape) -> Option<(Term, Shape)> {
        let (Node::Update { target, paths, with }, Shape::Virtual { rows, keys_left }) = (&term.node, input) else {
            return None;
        };
        let keys = &self.keys[self.keys.len() - keys_left..];
        if free_ids(target).iter().any(|id| self.variables.contains_key(id)) {
            return None;
        }
        let update = |target: Term, paths: Term, with: Term| {
            Term::from(Node::Update { target: Box::new(target), paths: Box::new(paths), with: Box::new(with) })
                .at(term.site.clone())
        };
        if turns_off(target, keys) {
            let was_repeated = std::mem::replace(&mut self.is_repeated, true);
            let with = self.real(with, Shape::Real, None);
            self.is_repeated = was_repeated;
            return Some((update((**target).clone(), (**paths).clone(), with), input));
        }
        let followed = target.steps().iter().map_while(Term::as_field).zip(keys).count();
        let (inside, paths_inside) = (&target.steps()[followed..], paths.steps().get(followed..)?);
        let (check, rows) = match inside {
            [] => {
                let keys_left = keys_left - followed;
                // Only the rows that come out at the same place can be left for later.
                let (with, output) = self.steps(with.steps(), Shape::Virtual { rows, keys_left }, None);
                match output {
                    Shape::Virtual { rows, keys_left: left }
                        if left == keys_left && with.count == Count::One && !self.is_in_group(rows) =>
                    {
                        return Some((
                            update((**target).clone(), (**paths).clone(), with),
                            Shape::Virtual { rows, keys_left: keys_left + followed },
                        ));
                    }
                    _ if keys_left > 0 => return None,
                    _ => {
                        let with = Term::pipe([with, self.made_real(output, None)]);
                        return Some((update((**target).clone(), (**paths).clone(), with), Shape::Real));
                    }
                }
            }
            [each, after @ ..]
                if followed == keys_left && (matches!(each.node, Node::Iterate) || each.is_optional_iterate()) =>
            {
                // An edit of a member cannot remove its element. Any other is made in an array of that one element.
                let steps = match after.first().and_then(Term::as_field) {
                    Some(_) => update(pipe(after), pipe(&paths_inside[1..]), (**with).clone()),
                    None => Term::pipe([
                        array(Node::Identity.into()),
                        update(pipe(inside), pipe(paths_inside), (**with).clone()),
                        Node::Iterate.into(),
                    ]),
                };
                let steps = self.constants.cover(&steps).then(|| self.constants.around(steps))?;
                let map = self.add(rows, steps, None, Combiner::Map);
                (reference("_checked", map), Some(map))
            }
            _ => return None,
        };
        Some((self.at_elements(keys_left, check), Shape::Virtual { rows, keys_left }))
    }
}
