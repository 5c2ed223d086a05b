//! Compiled regular expressions, kept so that none is compiled per message.

use std::cell::{Cell, OnceCell};
use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

use hashbrown::HashTable;

use super::automaton::{Alphabet, Automaton};
use super::backtracker::{Backtracker, Groups};
use crate::value::{Error, Result, Value, budget};

/// Patterns can come from the data, so one thread keeps no more than this many bytes of them,
const CACHE_SIZE: usize = 32 << 20;
/// and builds automata up to this many.
const AUTOMATA_SIZE: usize = 32 << 20;
/// Roughly what a pattern takes besides its text.
const PATTERN_SIZE: usize = 1 << 10;
/// An automaton is built once backtracking has cost about as much. Cost is counted in bytes searched.
const BUILDING_COST: usize = 16 << 10;
const SEARCH_COST: usize = 32;

#[derive(Default)]
pub struct Patterns {
    compiled: HashTable<Rc<Pattern>>,
    hasher: foldhash::fast::RandomState,
    size: usize,
    automata_size: Rc<Cell<usize>>,
}

pub struct Pattern {
    source: Box<str>,
    flags: Box<[u8]>,
    backtracker: Backtracker,
    /// For texts in ASCII, and for the others.
    tiers: [Tier; 2],
    /// Of all the patterns in the cache.
    automata_size: Rc<Cell<usize>>,
    /// The name of each group after the whole match, or null.
    pub names: Vec<Value>,
}

#[derive(Default)]
struct Tier {
    spent: Cell<usize>,
    /// With its size when it was built.
    automaton: OnceCell<Option<(Box<Automaton>, usize)>>,
}

impl Patterns {
    pub fn get(&mut self, pattern: &Value, flags: &Value) -> Result<Rc<Pattern>> {
        let not_a_string = |value| Error::about("{} is not a string", [value]);
        let source = pattern.as_bytes().ok_or_else(|| not_a_string(pattern))?;
        let letters =
            if flags.is_null() { Default::default() } else { flags.as_bytes().ok_or_else(|| not_a_string(flags))? };
        let hash = self.hasher.hash_one(&*source);
        if let Some(known) =
            self.compiled.find(hash, |known| *known.source.as_bytes() == *source && *known.flags == *letters)
        {
            return Ok(known.clone());
        }
        if !letters.iter().all(|letter| b"gixnmspl".contains(letter)) {
            return Err(Error::about("{text} is not a valid modifier string", [flags]));
        }
        let source = pattern.as_str().unwrap_or_default();
        let backtracker = Backtracker::new(&source, &letters)?;
        let compiled = Rc::new(Pattern {
            source: source.into(),
            flags: letters.into(),
            names: backtracker.names(),
            backtracker,
            tiers: Default::default(),
            automata_size: self.automata_size.clone(),
        });
        self.size += compiled.size();
        if self.size > CACHE_SIZE {
            self.thin_out(hash);
        }
        self.compiled.insert_unique(hash, compiled.clone(), |known| self.hasher.hash_one(known.source.as_bytes()));
        Ok(compiled)
    }

    /// Drops an eighth, picked by `chance`. Dropping the oldest would miss every time in a loop over slightly too many.
    #[cold]
    fn thin_out(&mut self, chance: u64) {
        let mut position = chance % 8;
        for dropped in self.compiled.extract_if(|_| {
            position += 1;
            position.is_multiple_of(8)
        }) {
            self.size -= dropped.size();
        }
    }
}

impl Pattern {
    fn size(&self) -> usize {
        PATTERN_SIZE + 16 * self.source.len()
    }

    pub fn is_global(&self) -> bool {
        self.flags.contains(&b'g')
    }

    /// `is_urgent` builds it however little the pattern has been used.
    #[inline]
    fn automaton_for(&self, text: &str, is_urgent: bool) -> Option<&Automaton> {
        let alphabet = if text.is_ascii() { Alphabet::Ascii } else { Alphabet::Unicode };
        let tier = &self.tiers[alphabet as usize];
        let built = tier.automaton.get().or_else(|| self.build_if_due(tier, alphabet, text.len(), is_urgent))?;
        built.as_ref().map(|(automaton, _)| &**automaton).filter(|automaton| automaton.takes(text))
    }

    fn build_if_due<'a>(
        &self,
        tier: &'a Tier,
        alphabet: Alphabet,
        length: usize,
        is_urgent: bool,
    ) -> Option<&'a Option<(Box<Automaton>, usize)>> {
        // Backtracking can be quadratic, so a long text counts for more than its length.
        tier.spent.update(|spent| spent.saturating_add(SEARCH_COST + length.saturating_mul(1 + length / 512)));
        let is_due = tier.spent.get() >= BUILDING_COST && self.automata_size.get() < AUTOMATA_SIZE;
        let build = || {
            let automaton = {
                let new = |alphabet| Automaton::new(&self.source, &self.flags, alphabet);
                // Only the larger kind knows `\p{...}`.
                new(alphabet).or_else(|| (alphabet == Alphabet::Ascii).then(|| new(Alphabet::Unicode))?)?
            };
            // Its tables of states fill as it runs.
            let size = automaton.size() + (16 << 10);
            self.automata_size.update(|all| all + size);
            Some((Box::new(automaton), size))
        };
        (is_due || is_urgent).then(|| tier.automaton.get_or_init(build))
    }

    #[inline]
    pub fn is_match(&self, text: &str) -> Result<bool> {
        match self.automaton_for(text, false) {
            Some(automaton) => budget::spend(text.len()).map(|()| automaton.is_match(text)),
            None => self.backtrack(text, 0, None).map(|found| found.is_some()),
        }
    }

    /// What is too much for backtracking may be easy for an automaton, and must not fail because none was built yet.
    fn backtrack(&self, text: &str, start: usize, mut groups: Option<&mut Groups>) -> Result<Option<Range<usize>>> {
        budget::spend(16 * (text.len() - start))?;
        self.backtracker.find(text, start, groups.as_deref_mut()).or_else(|limit| {
            budget::check_time()?;
            Ok(self.automaton_for(text, true).ok_or(limit)?.find(text, start, groups))
        })
    }

    /// Calls `found` with the first match or with all of them. Groups are found only if wanted.
    pub fn search(
        &self,
        text: &str,
        all: bool,
        with_groups: bool,
        mut found: impl FnMut(Range<usize>, &Groups) -> Result<()>,
    ) -> Result<()> {
        let (automaton, mut position) = (self.automaton_for(text, false), 0);
        budget::spend(text.len())?;
        while position <= text.len() {
            budget::step()?;
            let mut groups = Groups::new();
            let wanted = (with_groups && !self.names.is_empty()).then_some(&mut groups);
            let whole = match automaton {
                Some(automaton) => automaton.find(text, position, wanted),
                None => self.backtrack(text, position, wanted)?,
            };
            let Some(whole) = whole else { break };
            position = match whole.is_empty() || whole.end <= position {
                true => {
                    whole.end.max(position) + text[whole.end.max(position)..].chars().next().map_or(1, char::len_utf8)
                }
                false => whole.end,
            };
            found(whole, &groups)?;
            if !all {
                break;
            }
        }
        Ok(())
    }
}

impl Drop for Pattern {
    fn drop(&mut self) {
        let built = self.tiers.iter().filter_map(|tier| tier.automaton.get()?.as_ref());
        self.automata_size.update(|all| all - built.map(|(_, size)| size).sum::<usize>());
    }
}
