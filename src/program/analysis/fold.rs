//! A program over many elements, taken apart: steps for each element, totals of what they give, and the rest.
//!
//! The totals are all worked out in one pass. Each keeps its own first error, which the rest raises at the point
//! where the plain program would have met it. So errors come in the same order, and `try` works as ever.

use std::rc::Rc;
use std::sync::Arc;

use super::demand::Demands;
use crate::program::flow::{Code, Update};
use crate::program::plan;
use crate::program::runtime::Runtime;
use crate::program::term::{Id, Site, Term};
use crate::value::{Demand, Packed};

/// A part of a program that can run by itself.
#[derive(Clone)]
pub enum Subprogram {
    Term(Term),
    /// Makes the code of something that is no jq, such as a projection.
    Native(Arc<dyn Fn() -> Code + Send + Sync>),
}

impl Subprogram {
    pub fn plan(&self, runtime: &Rc<Runtime>) -> Code {
        match self {
            Subprogram::Term(term) => plan::build(term, runtime),
            Subprogram::Native(code) => code(),
        }
    }

    fn demand(&self, output: &Demand, demands: &mut Demands) -> Demand {
        if let Subprogram::Term(term) = self { demands.of(term, output) } else { Demand::WHOLE }
    }
}

/// The update of a `reduce`.
pub struct Reduction {
    pub(super) variable: Id,
    pub(super) update: Term,
    pub initial: Packed,
    /// Whether the steps and the update are those of a [`super::keyed_sum::KeyedSum`].
    pub is_keyed_sum: bool,
}

impl Reduction {
    pub fn plan(&self, runtime: &Rc<Runtime>) -> Update {
        plan::build_update(self.variable, &self.update, runtime)
    }
}

pub struct Fold {
    /// Each comes after its parent.
    pub totals: Vec<Total>,
    /// Takes the message with the *results* in place of its elements: an array of the number of the first total,
    /// and then of what each total gave.
    pub rest: Subprogram,
    /// For `filter`: makes the message as it came out of the one that the rest took.
    pub restore: Option<Subprogram>,
    /// Whether the elements are merely cut down to what is read, and the program runs on them as it is.
    pub is_pruned_only: bool,
    /// What all the totals read of an element.
    pub demand: Demand,
}

pub struct Total {
    /// The [`Combiner::Map`] or [`Combiner::Groups`] whose values it takes. `None` for the elements.
    pub parent: Option<usize>,
    /// `None` for `.`.
    pub steps: Option<Subprogram>,
    /// For a combiner that orders its values by something other than themselves.
    pub key: Option<Subprogram>,
    pub combiner: Combiner,
    /// What is read of each value that it keeps.
    pub demand: Demand,
}

pub enum Combiner {
    /// Hands its values on to other totals, and gives only its error.
    Map,
    Count,
    Sum(Site),
    /// `min`, `max` and their `_by` forms.
    Extreme {
        is_greatest: bool,
    },
    Reduce(Reduction),
    /// An array in memory.
    Collect,
    /// The items of these, and of those below, are read by `_items`. An error is the last item of the first two.
    Window(Keep),
    Spool,
    Sort {
        runs: Runs,
        keep: Keep,
    },
    /// Hands each value on to totals of its own group. Each item is the results of one group, in the order of the keys.
    Groups,
    /// An array that goes straight to the output at this depth, and so is kept as its text.
    Text {
        depth: usize,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    All,
    First(usize),
    Last(usize),
}

/// What a sort makes of the values that have the same key.
#[derive(Clone, Copy, PartialEq)]
pub enum Runs {
    Kept,
    Unique,
    Grouped,
}

impl Fold {
    /// `written` is what is read of the results.
    pub(super) fn new(mut totals: Vec<Total>, rest: Term, restore: Option<Term>, written: &Demand) -> Fold {
        let (mut demands, whole) = (Demands::default(), &Demand::WHOLE);
        [&rest].into_iter().chain(&restore).for_each(|term| drop(demands.of(term, written)));
        // What each total reads of the values that it is given.
        let mut reads = vec![Demand::default(); totals.len()];
        let mut demand = Demand::default();
        for (number, total) in totals.iter_mut().enumerate().rev() {
            let output = demands.of_total(number);
            total.demand = match &total.combiner {
                Combiner::Map | Combiner::Groups => std::mem::take(&mut reads[number]),
                Combiner::Count => Demand::default(),
                Combiner::Sum(_) | Combiner::Reduce(Reduction { is_keyed_sum: true, .. }) => Demand::WHOLE,
                Combiner::Text { .. } => written.clone(),
                Combiner::Reduce(Reduction { variable, update, .. }) => {
                    demands.of(update, whole);
                    demands.of_variable(*variable)
                }
                Combiner::Collect | Combiner::Sort { runs: Runs::Grouped, .. } => output.of_children(),
                Combiner::Extreme { .. } | Combiner::Window(_) | Combiner::Spool | Combiner::Sort { .. } => output,
            };
            let by_key = match (&total.key, &total.combiner) {
                (Some(key), _) => key.demand(whole, &mut demands),
                (None, Combiner::Extreme { .. } | Combiner::Sort { .. } | Combiner::Groups) => Demand::WHOLE,
                _ => Demand::default(),
            };
            let values = total.demand.clone().and(by_key);
            let read = total.steps.as_ref().map_or(values.clone(), |steps| steps.demand(&values, &mut demands));
            let parent = total.parent.map_or(&mut demand, |parent| &mut reads[parent]);
            *parent = std::mem::take(parent).and(read);
        }
        let is_pruned_only = totals.iter().any(Total::holds_the_elements);
        Fold { totals, rest: Subprogram::Term(rest), restore: restore.map(Subprogram::Term), is_pruned_only, demand }
    }

    /// Whether it would hold every element whole, which is no better than the plain evaluation.
    pub fn holds_everything(&self) -> bool {
        self.is_pruned_only && (self.demand.is_whole || self.demand.is_copied)
    }
}

impl Total {
    fn holds_the_elements(&self) -> bool {
        self.parent.is_none() && matches!(self.combiner, Combiner::Collect)
    }
}
