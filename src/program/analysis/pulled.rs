//! A program that reads `inputs` in one place. The steps that follow there can run on the thread that parsed each message.

use super::constants::Constants;
use super::demand::Demands;
use super::facts::{Effects, builtin_name, calls, is_small, only_hands_on_input};
use super::fold::Subprogram;
use super::keyed_sum::KeyedSum;
use crate::program::term::{Count, Node, Term};
use crate::value::Demand;

pub struct Pulled {
    /// Their outputs stand in for the messages, and their errors too. `None` for `.`.
    pub steps: Option<Subprogram>,
    pub rest: Subprogram,
    /// What the rest reads of each output, and what it all reads of each message.
    pub kept: Demand,
    pub demand: Demand,
    /// Whether they go into `reduce`, `any`, `limit` or the like, and so are not all kept.
    pub is_folded: bool,
    /// Whether the steps and the rest are those of a [`KeyedSum`].
    pub is_keyed_sum: bool,
}

impl Pulled {
    /// For a program that runs once, on null.
    pub fn of(program: &Term) -> Option<Pulled> {
        // The line and the file of the last message, and what is shown of it, need the messages one by one.
        let effects = Effects::of(program);
        if !is_small(program) || effects.input_calls != 1 || effects.has_others {
            return None;
        }
        let (mut rest, mut constants, mut is_folded) = (program.clone(), Constants::default(), false);
        let site = find_site(&mut rest, &mut constants, &mut is_folded)?;
        let (inputs, after) = site.steps().split_first()?;
        let prefixes = (0..=after.len()).rev().map(|length| (length, Term::pipe(after[..length].iter().cloned())));
        let (length, mut steps) =
            prefixes.into_iter().find_map(|(length, steps)| Some((length, constants.movable(&steps, true)?)))?;
        *site = Term::pipe([inputs].into_iter().chain(&after[length..]).cloned());
        let pairs = take_pairs(&mut rest, &constants);
        let is_keyed_sum = pairs.is_some();
        steps = Term::pipe([steps].into_iter().chain(pairs));
        let [mut of_rest, mut of_program] = [(); 2].map(|()| Demands::default());
        of_rest.of(&rest, &Demand::WHOLE);
        of_program.of(program, &Demand::WHOLE);
        let steps = (length > 0 || is_keyed_sum).then_some(Subprogram::Term(steps));
        Some(Pulled {
            steps,
            rest: Subprogram::Term(rest),
            kept: of_rest.inputs,
            demand: of_program.inputs,
            is_folded,
            is_keyed_sum,
        })
    }
}

/// Rewrites a `reduce` over `inputs` that is a keyed sum, and returns the steps that make its pairs.
fn take_pairs(term: &mut Term, constants: &Constants) -> Option<Term> {
    if let Node::Fold { source, variable, update, extract: None, .. } = &mut term.node
        && builtin_name(source) == "inputs"
    {
        let sum = KeyedSum::of(*variable, update)?;
        let pairs = constants.movable(&sum.pairs, true)?;
        **update = sum.update;
        return Some(pairs);
    }
    take_pairs(term.children_mut().into_iter().find(|child| calls(child, &["inputs"]))?, constants)
}

/// The pipe that starts with `inputs`, unless it may run more than once.
fn find_site<'a>(term: &'a mut Term, constants: &mut Constants, is_folded: &mut bool) -> Option<&'a mut Term> {
    if builtin_name(&term.steps()[0]) == "inputs" {
        return Some(term);
    }
    constants.declare(term);
    let position = term.children().into_iter().position(|child| calls(child, &["inputs"]))?;
    let runs_once = match &term.node {
        Node::Pipe(steps) => steps[..position].iter().all(|step| step.count != Count::Many),
        Node::Bind { source, .. } => position == 0 || source.count != Count::Many,
        Node::Fold { .. } | Node::Try { .. } => position == 0,
        Node::Define(..) => position == 1,
        _ => only_hands_on_input(term),
    };
    *is_folded |= matches!(term.node, Node::Fold { .. } | Node::Any(_) | Node::Window { .. });
    let child = term.children_mut().into_iter().nth(position).filter(|_| runs_once)?;
    find_site(child, constants, is_folded)
}
