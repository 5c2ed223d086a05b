//! Which old element each element of a new array comes from, and which of them can stay where they are.

use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashMap;

use super::provenance::first_trace;
use super::sameness::{is_identical, is_same};
use crate::value::Value;

/// For each new element, the position of the old one whose text and comments it takes over.
pub fn pair_elements(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    if old.len() == 1 && new.len() == 1 {
        return vec![Some(0)];
    }
    let mut pairs = Pairs { old, new, origins: vec![None; new.len()], is_claimed: vec![false; old.len()] };
    pairs.by_provenance();
    for (old_gap, new_gap) in pairs.gaps() {
        pairs.equal_ends(&old_gap, &new_gap);
    }
    pairs.by_content();
    for (old_gap, new_gap) in pairs.gaps() {
        pairs.in_turn(&old_gap, &new_gap);
    }
    pairs.origins
}

struct Pairs<'a> {
    old: &'a [Value],
    new: &'a [Value],
    origins: Vec<Option<usize>>,
    is_claimed: Vec<bool>,
}

impl Pairs<'_> {
    /// Does nothing if either is paired already.
    fn pair(&mut self, old: usize, new: usize) {
        if !self.is_claimed[old] && self.origins[new].is_none() {
            (self.origins[new], self.is_claimed[old]) = (Some(old), true);
        }
    }

    /// What a program did not touch is still a span of the message, which tells where it stood. An element
    /// that was copied gives its text to one copy: preferably one in its own place, and otherwise an unedited one.
    fn by_provenance(&mut self) {
        let (old, new) = (self.old, self.new);
        for position in 0..old.len().min(new.len()) {
            if is_identical(&old[position], &new[position]) {
                self.pair(position, position);
            }
        }
        let span = |value: &Value| match value {
            Value::Span(_, node, document) => Some((document.range_of(*node), document.clone())),
            _ => None,
        };
        let Some((_, document)) = old.iter().find_map(span) else { return };
        let unclaimed = (0..old.len()).filter(|&position| !self.is_claimed[position]);
        let ranges: Vec<(Range<usize>, usize)> =
            unclaimed.filter_map(|position| Some((span(&old[position])?.0, position))).collect();
        let mut edited = Vec::new();
        for (position, element) in new.iter().enumerate() {
            let Some(trace) = self.origins[position].is_none().then(|| first_trace(element, &document)).flatten()
            else {
                continue;
            };
            match ranges.get(ranges.partition_point(|(range, _)| range.end <= trace)) {
                Some(&(_, origin)) if is_identical(&old[origin], element) => self.pair(origin, position),
                Some((range, origin)) if range.contains(&trace) => edited.push((*origin, position)),
                _ => {}
            }
        }
        edited.sort_by_key(|(origin, position)| origin != position);
        edited.into_iter().for_each(|(origin, position)| self.pair(origin, position));
    }

    /// The unpaired elements, old and new, between each two that stay.
    fn gaps(&self) -> Vec<(Vec<usize>, Vec<usize>)> {
        let stays = staying(&self.origins);
        let staying_pairs =
            (0..self.new.len()).filter(|&new| stays[new]).filter_map(|new| Some((self.origins[new]?, new)));
        let (mut gaps, mut old_start, mut new_start) = (Vec::new(), 0, 0);
        for (old_end, new_end) in staying_pairs.chain([(self.old.len(), self.new.len())]) {
            if old_start < old_end && new_start < new_end {
                gaps.push((
                    (old_start..old_end).filter(|&old| !self.is_claimed[old]).collect(),
                    (new_start..new_end).filter(|&new| self.origins[new].is_none()).collect(),
                ));
            }
            (old_start, new_start) = (old_end + 1, new_end + 1);
        }
        gaps
    }

    fn equal_ends(&mut self, old_gap: &[usize], new_gap: &[usize]) {
        let (old, new) = (self.old, self.new);
        let is_equal = |(left, right): &(&usize, &usize)| is_same(&old[**left], &new[**right]);
        let front = old_gap.iter().zip(new_gap).take_while(is_equal);
        let back = old_gap.iter().rev().zip(new_gap.iter().rev()).take_while(is_equal);
        front.chain(back).for_each(|(&old, &new)| self.pair(old, new));
    }

    /// Finds equal values that a program wrote out anew.
    fn by_content(&mut self) {
        let unpaired = Vec::from_iter((0..self.new.len()).filter(|&new| self.origins[new].is_none()));
        let unclaimed = Vec::from_iter((0..self.old.len()).filter(|&old| !self.is_claimed[old]));
        if unpaired.is_empty() || unclaimed.is_empty() {
            return;
        }
        let mut by_text: HashMap<String, VecDeque<usize>> = HashMap::default();
        unclaimed.iter().for_each(|&old| by_text.entry(self.old[old].to_string()).or_default().push_back(old));
        let found = |&new: &usize| Some((by_text.get_mut(&self.new[new].to_string())?.pop_front()?, new));
        let equal = Vec::from_iter(unpaired.iter().filter_map(found));
        // `map(. + 1)` makes [2, 3] of [1, 2] by setting both, and not by moving the 2.
        let is_chance = unpaired == unclaimed
            && equal.len() < unpaired.len()
            && equal.iter().all(|&(_, new)| self.new[new].as_str().is_none() && !self.new[new].is_container());
        if !is_chance {
            equal.into_iter().for_each(|(old, new)| self.pair(old, new));
        }
    }

    /// What is left has been set in place. If the counts differ, only values of one type are taken for that.
    fn in_turn(&mut self, old_gap: &[usize], new_gap: &[usize]) {
        let (mut old_rest, mut new_rest) = (old_gap, new_gap);
        while let (Some(&old), Some(&new)) = (old_rest.first(), new_rest.first()) {
            let surplus = old_rest.len().cmp(&new_rest.len());
            let fits = surplus.is_eq() || self.old[old].kind() == self.new[new].kind();
            if fits {
                self.pair(old, new);
            }
            old_rest = &old_rest[usize::from(fits || surplus.is_gt())..];
            new_rest = &new_rest[usize::from(fits || surplus.is_lt())..];
        }
    }
}

/// Marks as many entries as possible whose origins ascend. The others have moved.
pub fn staying(origins: &[Option<usize>]) -> Vec<bool> {
    if origins.iter().flatten().is_sorted() {
        return origins.iter().map(Option::is_some).collect();
    }
    // `ends[length]` is the entry with the lowest origin that ends a run of that length plus one.
    let (mut ends, mut previous) = (Vec::<usize>::new(), vec![None; origins.len()]);
    for position in (0..origins.len()).filter(|&position| origins[position].is_some()) {
        let length = ends.partition_point(|&end| origins[end] < origins[position]);
        previous[position] = length.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = position,
            None => ends.push(position),
        }
    }
    let mut stays = vec![false; origins.len()];
    std::iter::successors(ends.last().copied(), |&position| previous[position]).for_each(|entry| stays[entry] = true);
    stays
}
