//! The uses of an array that can be worked out as its elements pass.

use super::{Rows, Shape, Splitter, Tail, array, number, pipe, reference};
use crate::program::analysis::facts::{builtin_name, reads_input};
use crate::program::analysis::fold::{Combiner, Keep, Reduction, Runs, Total};
use crate::program::analysis::keyed_sum::KeyedSum;
use crate::program::term::{Constant, Count, Node, Term};
use crate::program::{Options, resolve, syntax};
use crate::value::{Arithmetic, Object, Packed, Value, budget};

/// Builtins that are the same as a few other totals.
const MEAN: &str = "if any(.[]; type != \"number\") then [first(.[] | select(type != \"number\"))] | mean
                    elif length == 0 then null else add / length end";
const COUNT_KEYS: &str = "group_by(.) | map({key: .[0], count: length}) | sort_by(-.count)";

/// A term that yields what some steps make of each row.
struct Generator {
    /// Leads from the term's input to the rows, and raises the errors of the maps on the way.
    before: Term,
    rows: Rows,
    steps: Term,
}

fn is_iterate(term: &Term) -> bool {
    matches!(term.node, Node::Iterate) || term.is_optional_iterate()
}

fn identity() -> Term {
    Node::Identity.into()
}

/// `text`, which declares nothing, with its errors at the place of `original`.
fn spelt_out(text: &str, original: &Term) -> Option<Term> {
    fn place(term: &mut Term, original: &Term) {
        term.site = original.site.clone();
        term.children_mut().into_iter().for_each(|child| place(child, original));
    }
    let mut term = resolve::resolve(text, &syntax::parse(text).ok()?, &[], &Options::default()).ok()?;
    place(&mut term, original);
    Some(term)
}

/// The steps of `map(steps)`.
fn mapped(term: &Term) -> Option<&[Term]> {
    let Node::Array(inner) = &term.node else { return None };
    inner.steps().split_first().filter(|(first, _)| is_iterate(first)).map(|(_, steps)| steps)
}

impl Splitter<'_> {
    fn generator(&mut self, term: &Term, mut shape: Shape) -> Option<Generator> {
        let (mut before, mut steps) = (Vec::new(), term.steps());
        loop {
            let (step, after) = steps.split_first()?;
            let found = match (&step.node, shape) {
                (_, Shape::Virtual { rows, keys_left: 0 }) if is_iterate(step) => {
                    Some(Generator { before: identity(), rows, steps: identity() })
                }
                (Node::Bind { source, variable, body }, _) if !reads_input(body) => {
                    let inner = self.attempt(|this| this.generator(source, shape));
                    inner
                        .map(|inner| Generator { steps: Term::bind(inner.steps, *variable, (**body).clone()), ..inner })
                }
                _ => None,
            };
            if let Some(found) = found {
                before.push(found.before);
                return Some(Generator {
                    before: Term::pipe(before),
                    rows: found.rows,
                    steps: Term::pipe([found.steps, pipe(after)]),
                });
            }
            let term;
            (term, shape) = self.steps(&steps[..1], shape, None);
            if shape == Shape::Real || term.count != Count::One {
                return None;
            }
            before.push(term);
            steps = after;
        }
    }

    /// A term that takes all or the first of what a generator yields: `[...]`, `reduce`, `any`, `first`, `limit`.
    pub(super) fn consumed(&mut self, term: &Term, input: Shape) -> Option<(Term, Shape)> {
        let (source, stops_early) = match &term.node {
            Node::Array(source) | Node::Fold { source, extract: None, .. } => (source, false),
            Node::Any(source) | Node::Window { source, .. } => (source, true),
            _ => return None,
        };
        let Generator { before, rows, steps } = self.generator(source, input)?;
        let steps = self.constants.movable(&steps, stops_early)?;
        let (term, shape) = match &term.node {
            Node::Fold { variable, initial, update, .. } => {
                let initial = Packed::of(&self.constants.evaluate(initial)?);
                let is_closed = self.constants.cover(&Term::bind(identity(), *variable, (**update).clone()));
                is_closed.then_some(())?;
                let keyed = KeyedSum::of(*variable, update)
                    .and_then(|sum| Some((self.constants.movable(&sum.pairs, false)?, sum.update)));
                let is_keyed_sum = keyed.is_some();
                let (pairs, update) = keyed.unwrap_or_else(|| (identity(), self.constants.around((**update).clone())));
                let reduce = Combiner::Reduce(Reduction { variable: *variable, initial, update, is_keyed_sum });
                (reference("_total", self.add(rows, Term::pipe([steps, pairs]), None, reduce)), Shape::Real)
            }
            Node::Any(_) => {
                let (before, condition) =
                    if steps.count == Count::One { (identity(), steps) } else { (steps, identity()) };
                let truth = Term::choose(condition, Constant::Bool(true).into(), Node::Empty.into());
                let first = self.add(rows, Term::pipe([before, truth]), None, Combiner::Window(Keep::First(1)));
                (Node::Any(Box::new(reference("_items", first))).into(), Shape::Real)
            }
            Node::Window { skip, take, .. } => {
                let [skip, take] =
                    [self.constants.evaluate(skip)?.as_count(), self.constants.evaluate(take)?.as_count()];
                let first = self.add(
                    rows,
                    steps,
                    None,
                    Combiner::Window(Keep::First(skip.checked_add(take).filter(|_| take < usize::MAX)?)),
                );
                let [skip, take, source] = [number(skip), number(take), reference("_items", first)].map(Box::new);
                (Node::Window { skip, take, source }.into(), Shape::Real)
            }
            _ => {
                let map = self.add(rows, steps, None, Combiner::Map);
                (reference("_checked", map), Shape::Virtual { rows: Some(map), keys_left: 0 })
            }
        };
        Some((Term::pipe([before, term]), shape))
    }

    /// The start of `steps` as a total of `rows` that gives real values, and how many steps that covers.
    pub(super) fn combined(&mut self, steps: &[Term], rows: Rows, tail: Tail) -> Option<(Term, usize)> {
        self.attempt(|this| {
            let (step, list) = (&steps[0], Shape::Virtual { rows, keys_left: 0 });
            let own_tail = tail.filter(|_| steps.len() == 1);
            let (key, combiner) = match (builtin_name(step), &step.node) {
                _ if is_iterate(step) => return this.spooled(steps, rows),
                ("sort" | "_sort_by", _) => return this.sorted(steps, rows, Runs::Kept, tail),
                ("unique" | "_unique_by", _) => return this.sorted(steps, rows, Runs::Unique, tail),
                ("_group_by", _) => {
                    return this
                        .attempt(|this| this.grouped(steps, rows, tail))
                        .or_else(|| this.sorted(steps, rows, Runs::Grouped, tail));
                }
                ("mean", _) => return Some((this.real(&spelt_out(MEAN, step)?, list, None), 1)),
                ("_count_keys", _) => return Some((this.real(&spelt_out(COUNT_KEYS, step)?, list, own_tail), 1)),
                (_, Node::Index(key)) => {
                    let window =
                        this.add(rows, identity(), None, Combiner::Window(keep_for(&this.constants.evaluate(key)?)?));
                    return Some((Term::pipe([array(reference("_items", window)), step.clone()]), 1));
                }
                ("from_entries", _) => {
                    let (variable, initial) = (this.new_id(), Packed::of(&Object::default().into()));
                    let update = Node::Arithmetic(
                        Box::new(identity()),
                        Arithmetic::Add,
                        Box::new(Node::Variable(variable).into()),
                    );
                    let reduce =
                        Combiner::Reduce(Reduction { variable, initial, update: update.into(), is_keyed_sum: false });
                    return Some((
                        reference(
                            "_total",
                            this.add(rows, Term::pipe([array(identity()), step.clone()]), None, reduce),
                        ),
                        1,
                    ));
                }
                ("length", _) => (None, Combiner::Count),
                ("add", _) => (None, Combiner::Sum(step.site.clone())),
                (name @ ("min" | "max" | "_min_by" | "_max_by"), _) => {
                    (Some(this.key_of(step)?), Combiner::Extreme { is_greatest: name.contains("max") })
                }
                _ => return None,
            };
            Some((reference("_total", this.add(rows, identity(), key, combiner)), 1))
        })
    }

    /// The key of one element, for a builtin that the prelude gives the keys of all.
    fn key_of(&self, builtin: &Term) -> Option<Term> {
        let Some(keys) = builtin.children().pop() else { return Some(identity()) };
        // It asks whether its input is an array, which it is.
        let keys = if let Node::If { then, .. } = &keys.node { then } else { keys };
        self.constants.movable(&pipe(mapped(keys)?), false)
    }

    /// `.[] | steps`, with as many of the steps as can be done beforehand.
    fn spooled(&mut self, steps: &[Term], rows: Rows) -> Option<(Term, usize)> {
        if self.is_repeated {
            return None;
        }
        let mut prefixes =
            (1..=steps.len()).rev().map(|used| (used, self.constants.movable(&pipe(&steps[1..used]), true)));
        let (used, moved) = prefixes.find_map(|(used, moved)| Some((used, moved?)))?;
        Some((reference("_items", self.add(rows, moved, None, Combiner::Spool)), used))
    }

    fn sorted(&mut self, steps: &[Term], rows: Rows, runs: Runs, tail: Tail) -> Option<(Term, usize)> {
        let is_reversed = steps.get(1).is_some_and(|next| builtin_name(next) == "reverse");
        let wanted = match steps.get(1 + usize::from(is_reversed)).map(|next| &next.node) {
            Some(Node::Index(key)) if runs == Runs::Kept => self.constants.evaluate(key).and_then(|key| keep_for(&key)),
            Some(Node::Array(inner)) if runs == Runs::Kept => self.limit_of(inner).map(Keep::First),
            _ => None,
        };
        let keep = match wanted {
            Some(Keep::First(count)) if is_reversed => Keep::Last(count),
            Some(Keep::Last(count)) if is_reversed => Keep::First(count),
            wanted => wanted.unwrap_or(Keep::All),
        };
        let key = self.key_of(&steps[0])?;
        let items = reference("_items", self.add(rows, identity(), Some(key), Combiner::Sort { runs, keep }));
        Some(self.over_items(items, Shape::Real, steps, tail))
    }

    /// `count`, if `term` is `limit(count; .[])`.
    fn limit_of(&self, term: &Term) -> Option<usize> {
        let Node::If { condition, then, .. } = &term.node else { return None };
        let Node::Window { skip, take, source } = &then.node else { return None };
        let [is_positive, skip, take] = [condition, skip, take].map(|term| self.constants.evaluate(term));
        (is_positive?.is_truthy() && is_iterate(source)).then_some(skip?.as_count().checked_add(take?.as_count())?)
    }

    /// `group_by`, where each group goes only into totals that stay small.
    fn grouped(&mut self, steps: &[Term], rows: Rows, tail: Tail) -> Option<(Term, usize)> {
        let next = steps.get(1).filter(|_| !self.is_in_group(rows))?;
        if !is_iterate(next) && mapped(next).is_none() && builtin_name(next) != "length" {
            return None;
        }
        let key = self.key_of(&steps[0])?;
        let groups = self.add(rows, identity(), Some(key), Combiner::Groups);
        let group = Shape::Virtual { rows: Some(groups), keys_left: 0 };
        let found = self.over_items(reference("_items", groups), group, steps, tail);
        let grows = |total: &Total| {
            self.is_in_group(total.parent)
                && matches!(
                    total.combiner,
                    Combiner::Collect
                        | Combiner::Spool
                        | Combiner::Sort { keep: Keep::All, runs: Runs::Kept | Runs::Grouped }
                )
        };
        (!self.totals[groups..].iter().any(grows)).then_some(found)
    }

    /// The first of `steps` gives an array of `items`. Takes in what follows, so that the array need not be built.
    fn over_items(&mut self, items: Term, shape: Shape, steps: &[Term], tail: Tail) -> (Term, usize) {
        let was_repeated = std::mem::replace(&mut self.is_repeated, true);
        let (term, used) = match steps.get(1) {
            Some(next) if is_iterate(next) => {
                (Term::pipe([items, self.real(&pipe(&steps[2..]), shape, tail)]), steps.len())
            }
            Some(next) if let Some(each) = mapped(next) => {
                (array(Term::pipe([items, self.real(&pipe(each), shape, None)])), 2)
            }
            Some(next) if builtin_name(next) == "length" => {
                let [initial, one] = [0, 1].map(|count| Box::new(number(count)));
                let update = Box::new(Node::Arithmetic(Box::new(identity()), Arithmetic::Add, one).into());
                (
                    Node::Fold { source: Box::new(items), variable: self.new_id(), initial, update, extract: None }
                        .into(),
                    2,
                )
            }
            _ => (array(items), 1),
        };
        self.is_repeated = was_repeated;
        (self.written_as_text(term, tail.filter(|_| used == steps.len())), used)
    }
}

/// The part of an array on which `.[key]` gives the same as on all of it.
fn keep_for(key: &Value) -> Option<Keep> {
    let whole = |bound: Option<Value>| match bound? {
        Value::Null => Some(None),
        bound => bound.as_f64().filter(|bound| bound.fract() == 0.0).map(|bound| Some(bound as i64)),
    };
    let keep = match key.as_index() {
        Some(_) => whole(Some(key.clone()))?.map(|index| {
            if index < 0 { Keep::Last(index.unsigned_abs() as usize) } else { Keep::First(index as usize + 1) }
        }),
        None => match (whole(key.get("start"))?, whole(key.get("end"))?) {
            (None | Some(0..), Some(end @ 0..)) => Some(Keep::First(end as usize)),
            (Some(start @ ..0), None | Some(..0)) => Some(Keep::Last(start.unsigned_abs() as usize)),
            _ => None,
        },
    };
    keep.filter(|keep| matches!(keep, Keep::First(count) | Keep::Last(count) if budget::claim_elements(*count).is_ok()))
}
