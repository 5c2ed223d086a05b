//! A stable sort of rows by a key of bytes. Past its share of the memory it spills sorted runs, and merges those.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::io;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::program::{Keep, Runs, available_memory};
use crate::stream::records::{Mark, put_field, put_number, take_field};
use crate::stream::settings::Settings;
use crate::stream::spool::{BLOCK_SIZE, Cursor, Spool};
use crate::stream::system;

/// Each run is an open file and a buffer, so this many of one length are merged into a longer one.
const MOST_RUNS: usize = 32;
const LARGEST_BLOCK: usize = 2 << 20;
const SURELY_AVAILABLE: usize = 4 << 20;
/// Fewer rows than this are sorted before another thread could start.
const FEW_ROWS: usize = 16 << 10;

/// What one sort or grouping may use. Asking the system is slow, so that waits until there is much to hold.
#[derive(Clone)]
pub struct Resources {
    pub settings: Arc<Settings>,
    /// Among how many the memory is shared. Zero if there is no spilling.
    pub sharers: usize,
}

impl Resources {
    #[inline]
    pub fn is_exceeded_by(&self, size: usize) -> bool {
        static AVAILABLE: OnceLock<usize> = OnceLock::new();
        let usual = || if size < SURELY_AVAILABLE { usize::MAX } else { *AVAILABLE.get_or_init(available_memory) / 4 };
        size.saturating_mul(self.sharers) > self.settings.memory.unwrap_or_else(usual)
    }
}

/// The start of a key, and in its last byte whether there is more. Most comparisons need nothing else, and so never
/// touch the row. No key is the start of another, so two that end within the same prefix are equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Prefix([u64; 3]);

impl Prefix {
    #[inline]
    fn of(key: &[u8]) -> Prefix {
        let mut bytes = [0; 24];
        bytes[..key.len().min(23)].copy_from_slice(&key[..key.len().min(23)]);
        bytes[23] = u8::from(key.len() > 23);
        Prefix(std::array::from_fn(|word| u64::from_be_bytes(bytes.as_chunks().0[word])))
    }

    #[inline(always)]
    fn order(&self, other: &Prefix, by_whole_keys: impl FnOnce() -> Ordering) -> Ordering {
        self.cmp(other).then_with(|| if self.0[2] & 1 == 0 { Ordering::Equal } else { by_whole_keys() })
    }
}

/// Where a row is.
#[derive(Clone, Copy)]
struct Place {
    prefix: Prefix,
    block: u32,
    start: u32,
}

/// A row is a field that holds its key as a field, and then its payload.
#[derive(Default)]
struct Rows {
    blocks: Vec<Vec<u8>>,
    places: Vec<Place>,
    size: usize,
    /// Empty blocks whose rows have been spilled. Fresh memory would cost the system more than filling it costs us.
    spare: Vec<Vec<u8>>,
}

#[inline]
fn row<'a>(blocks: &'a [Vec<u8>], place: &Place) -> &'a [u8] {
    take_field(&mut &blocks[place.block as usize][place.start as usize..])
}

#[inline]
fn key_of(mut row: &[u8]) -> &[u8] {
    take_field(&mut row)
}

impl Rows {
    #[inline]
    fn push(&mut self, key: &[u8], payload: &[u8]) {
        let length = 16 + key.len() + payload.len();
        if self.blocks.last().is_none_or(|block| block.capacity() - block.len() < length) {
            let spare = self.spare.pop().filter(|block| block.capacity() >= length);
            self.blocks
                .push(spare.unwrap_or_else(|| Vec::with_capacity((self.size / 4).min(LARGEST_BLOCK).max(length))));
        }
        let number = self.blocks.len() - 1;
        let block = &mut self.blocks[number];
        self.places.push(Place { prefix: Prefix::of(key), block: number as u32, start: block.len() as u32 });
        put_number(length - 8, block);
        put_field(key, block);
        block.extend_from_slice(payload);
        self.size += length + 2 * size_of::<Place>();
    }

    fn sort(&mut self, threads: usize) {
        let blocks = &self.blocks;
        let order = |left: &Place, right: &Place| {
            let by_key = left.prefix.order(&right.prefix, || key_of(row(blocks, left)).cmp(key_of(row(blocks, right))));
            by_key.then((left.block, left.start).cmp(&(right.block, right.start)))
        };
        sort_on_threads(&mut self.places, threads, &order);
    }
}

fn sort_on_threads(places: &mut [Place], threads: usize, order: &(impl Fn(&Place, &Place) -> Ordering + Sync)) {
    if threads == 1 || places.len() < FEW_ROWS {
        return places.sort_unstable_by(order);
    }
    let (before, _, after) = places.select_nth_unstable_by(places.len() / threads * (threads / 2), order);
    let is_shared = std::thread::scope(|scope| {
        let helper = std::thread::Builder::new().spawn_scoped(scope, || sort_on_threads(before, threads / 2, order));
        sort_on_threads(after, threads - threads / 2, order);
        helper.is_ok()
    });
    if !is_shared {
        before.sort_unstable_by(order);
    }
}

pub struct Sorter {
    rows: Rows,
    /// In input order, each with how often it has been merged.
    runs: Vec<(Spool, u32)>,
    /// The rows in memory by their keys, if only the first of each key is wanted.
    seen: Option<(HashTable<u32>, RandomState)>,
    keep: Keep,
    resources: Resources,
    pushed: u64,
}

/// Makes a key that does not equal itself unlike any other, with its order kept. `number` must grow from row to row.
pub fn told_apart(key: &[u8], number: u64) -> Vec<u8> {
    [key, &number.to_be_bytes()].concat()
}

impl Sorter {
    pub fn new(runs: Runs, keep: Keep, resources: Resources) -> Sorter {
        Sorter {
            rows: Rows::default(),
            runs: Vec::new(),
            seen: (runs == Runs::Unique).then(Default::default),
            keep,
            resources,
            pushed: 0,
        }
    }

    #[inline]
    pub fn push(&mut self, key: &[u8], equals_itself: bool, payload: &[u8]) -> io::Result<()> {
        self.pushed += 1;
        let rows = &mut self.rows;
        if !equals_itself {
            rows.push(&told_apart(key, self.pushed), payload);
        } else if let Some((seen, hasher)) = &mut self.seen {
            let key_at = |&position: &u32| key_of(row(&rows.blocks, &rows.places[position as usize]));
            let entry =
                seen.entry(hasher.hash_one(key), |known| key_at(known) == key, |known| hasher.hash_one(key_at(known)));
            let hashbrown::hash_table::Entry::Vacant(vacant) = entry else { return Ok(()) };
            vacant.insert(rows.places.len() as u32);
            rows.push(key, payload);
        } else {
            rows.push(key, payload);
        }
        match self.keep {
            Keep::First(most) | Keep::Last(most) if rows.places.len() > 2 * most + 8 => self.thin_out(),
            _ if self.resources.is_exceeded_by(rows.size) || rows.places.len() == u32::MAX as usize => self.spill()?,
            _ if rows.size > 4 * LARGEST_BLOCK && rows.places.len().is_power_of_two() => system::use_huge_pages(true),
            _ => {}
        }
        Ok(())
    }

    /// Sorts what is in memory, and drops what cannot be among those kept.
    fn thin_out(&mut self) {
        self.rows.sort(if self.rows.places.len() < FEW_ROWS { 1 } else { self.resources.settings.threads() });
        let (Rows { blocks, places, .. }, mut kept) = (&self.rows, Rows::default());
        let places = match self.keep {
            Keep::All => return,
            Keep::First(most) => &places[..most.min(places.len())],
            Keep::Last(most) => &places[places.len().saturating_sub(most)..],
        };
        for mut row in places.iter().map(|place| row(blocks, place)) {
            kept.push(take_field(&mut row), row);
        }
        self.rows = kept;
    }

    fn spill(&mut self) -> io::Result<()> {
        self.thin_out();
        self.seen.iter_mut().for_each(|(seen, _)| seen.clear());
        let sorted = Rc::new(Sorted { rows: std::mem::take(&mut self.rows), runs: Vec::new() });
        self.runs.push((write_run(sorted.clone())?, 0));
        if let Some(Sorted { rows: Rows { mut blocks, mut places, .. }, .. }) = Rc::into_inner(sorted) {
            blocks.iter_mut().for_each(Vec::clear);
            places.clear();
            (self.rows.spare, self.rows.places) = (blocks, places);
        }
        while let Some(first) = self.runs.len().checked_sub(MOST_RUNS)
            && let level = self.runs[first].1
            && self.runs.last().is_some_and(|last| last.1 == level)
        {
            let runs = self.runs.drain(first..).map(|(run, _)| run).collect();
            self.runs.push((write_run(Rc::new(Sorted { rows: Rows::default(), runs }))?, level + 1));
        }
        Ok(())
    }

    /// A row that is not kept may still be among those that it gives, but only beyond the end that is wanted.
    pub fn finish(mut self) -> Rc<Sorted> {
        self.thin_out();
        self.rows.spare.clear();
        Rc::new(Sorted { rows: self.rows, runs: self.runs.into_iter().map(|(run, _)| run).collect() })
    }
}

fn write_run(sorted: Rc<Sorted>) -> io::Result<Spool> {
    let (mut merge, mut run) = (Merge::new(sorted)?, Spool::new(BLOCK_SIZE));
    while let Some(row) = merge.row() {
        run.push(row, Mark::Truthy)?;
        merge.advance()?;
    }
    run.seal().map(|()| run)
}

pub struct Sorted {
    runs: Vec<Spool>,
    /// Sorted, and later in the input than all runs.
    rows: Rows,
}

/// One pass over sorted rows.
pub struct Merge {
    sorted: Rc<Sorted>,
    cursors: Vec<Cursor>,
    /// The next of the rows in memory.
    position: usize,
    /// The runs that have rows left, with the next row last. The rows in memory count as the last run.
    order: Vec<(Prefix, usize)>,
}

impl Merge {
    pub fn new(sorted: Rc<Sorted>) -> io::Result<Merge> {
        let cursors = sorted.runs.iter().map(Cursor::new).collect::<io::Result<_>>()?;
        let mut merge = Merge { sorted, cursors, position: 0, order: Vec::new() };
        (0..=merge.cursors.len()).for_each(|run| merge.insert(run));
        Ok(merge)
    }

    #[inline]
    fn row_of(&self, run: usize) -> Option<&[u8]> {
        match self.cursors.get(run) {
            Some(cursor) => cursor.record(&self.sorted.runs[run]),
            None => self.sorted.rows.places.get(self.position).map(|place| row(&self.sorted.rows.blocks, place)),
        }
    }

    #[inline]
    fn insert(&mut self, run: usize) {
        let key = |run: usize| self.row_of(run).map(key_of);
        let in_memory = self.sorted.rows.places.get(self.position).filter(|_| run == self.cursors.len());
        if let Some(prefix) = in_memory.map(|place| place.prefix).or_else(|| key(run).map(Prefix::of)) {
            let is_later = |(own, other): &(Prefix, usize)| {
                own.order(&prefix, || key(*other).cmp(&key(run))).then(other.cmp(&run)).is_gt()
            };
            self.order.insert(self.order.partition_point(is_later), (prefix, run));
        }
    }

    #[inline]
    fn row(&self) -> Option<&[u8]> {
        self.row_of(self.order.last()?.1)
    }

    /// The key and the payload of the next row.
    #[inline]
    pub fn peek(&self) -> Option<(&[u8], &[u8])> {
        self.row().map(|mut row| (take_field(&mut row), row))
    }

    #[inline]
    pub fn advance(&mut self) -> io::Result<()> {
        let Some((_, run)) = self.order.pop() else { return Ok(()) };
        match self.cursors.get_mut(run) {
            Some(cursor) => cursor.advance(&self.sorted.runs[run])?,
            None => {
                self.position += 1;
                self.touch_ahead();
            }
        }
        self.insert(run);
        Ok(())
    }

    /// Sorted rows lie all over the memory. Reading a byte of the next few together lets their cache misses overlap.
    #[inline]
    fn touch_ahead(&self) {
        const BATCH: usize = 16;
        let Rows { blocks, places, .. } = &self.sorted.rows;
        if self.position.is_multiple_of(BATCH) && places.len() > FEW_ROWS {
            let ahead = places.iter().skip(self.position).take(BATCH);
            let lines =
                ahead.flat_map(|place| blocks[place.block as usize][place.start as usize..].iter().step_by(64).take(8));
            std::hint::black_box(lines.fold(0, |all, byte| all ^ byte));
        }
    }

    /// Shows `visit` the payload of each row that has the next key.
    pub fn for_each_of_next_key(&mut self, mut visit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let key = smallvec::SmallVec::<[u8; 64]>::from_slice(self.peek().unwrap_or_default().0);
        while let Some((_, payload)) = self.peek().filter(|(other, _)| **other == *key) {
            visit(payload)?;
            self.advance()?;
        }
        Ok(())
    }
}
