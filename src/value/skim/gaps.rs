//! Learning gaps. A gap is all the text from the end of one scalar to the start of the next, such as `}],"repo":{"id":`.
//! Where it has once been read and found valid, the same text is valid again, and opens and closes the same containers.

use super::ends::{Marked, WINDOW};
use super::places::{Places, TOP};
use crate::value::Tag;
use crate::value::document::IRREGULAR_KEY;
use crate::value::index::{Key, is_space};

/// Past any of these, a container is taken to be irregular.
const LONGEST_GAP: usize = 1 << 10;
const MOST_ALTERNATIVES: usize = 96;
pub const DEEPEST: usize = 128;
/// With this many gaps or places, nothing more is learnt.
const MOST_KNOWN: usize = 16 << 10;

/// The order of the fields keeps the window within one line of the cache.
#[repr(C, align(64))]
pub struct Gap {
    /// Its first bytes, and a bit for each of those that counts.
    pub window: [u8; WINDOW],
    pub counted: u32,
    /// Whole windows up to its end, which cover what the first does not.
    pub rest: Box<[[u8; WINDOW]]>,
    pub length: u32,
    pub marks: Box<[Mark]>,
    pub sequel: Sequel,
    /// That of the value which follows.
    pub key: Key,
    pub is_demanded: bool,
    /// Whether it has marks or is demanded.
    pub has_work: bool,
    /// The first gap to try after that value.
    pub next: u32,
    /// The gap to try if this one does not fit. Each list ends in a blank one, which never fits and has zero here.
    pub alternative: u32,
    /// The place of the value before it, unless it starts a message, and how many gaps are tried there before it.
    follows: Option<u32>,
    rank: u32,
}

/// What comes after a gap.
#[derive(Clone, Copy, PartialEq)]
pub enum Sequel {
    Scalar,
    /// A scalar, or a container that is left to the full index.
    Anything,
    EndOfMessage,
}

/// Something in a gap that matters to the nodes, by its offset there. A byte of its own for the variant is quicker
/// to read than one that is shared with the tag.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Mark {
    Opening { start: u16, tag: Tag, key: Key },
    Closing { end: u16 },
    Space { end: u16, newlines: u16 },
}

impl Gap {
    fn blank(follows: Option<u32>, rank: u32) -> Gap {
        let (rest, length, marks, key, is_demanded, has_work, next, alternative) = Default::default();
        // UTF-8 has no such byte.
        let (window, sequel) = ([0xFF; WINDOW], Sequel::Scalar);
        Gap {
            window,
            counted: 1,
            rest,
            length,
            marks,
            sequel,
            key,
            is_demanded,
            has_work,
            next,
            alternative,
            follows,
            rank,
        }
    }
}

pub enum Lesson {
    /// The blank gap is now one that fits.
    Learnt,
    /// A container has proved irregular, and all gaps are forgotten, since some led into it.
    Forgot,
    /// The text is not valid, or too much is known.
    Refused,
}

pub struct Gaps {
    /// The first is the first to try at the start of a message.
    pub list: Vec<Gap>,
    pub places: Places,
    /// By place, the first gap to try after a value there.
    firsts: foldhash::HashMap<usize, u32>,
}

impl Gaps {
    pub fn new(places: Places) -> Gaps {
        Gaps { list: vec![Gap::blank(None, 0)], places, firsts: Default::default() }
    }

    pub fn is_full(&self) -> bool {
        self.list.len().max(self.places.list.len()) > MOST_KNOWN
    }

    /// Reads the gap at `start`, where all up to the `blank` one have not fitted. `is_scalar` says whether a valid one
    /// starts at a position.
    pub fn learn(&mut self, blank: usize, marked: Marked, start: usize, is_scalar: impl Fn(usize) -> bool) -> Lesson {
        if self.is_full() {
            return Lesson::Refused;
        }
        let Gap { follows, rank, .. } = self.list[blank];
        let place = follows.map_or(TOP, |place| place as usize);
        let (places, key, marks) = (&mut self.places, Key::default(), Vec::new());
        let varying = places.list[place].parent;
        let text = &marked.text[start..];
        let stop_from = &|position| marked.stop_from(start + position) - start;
        let mut reader = GapReader { text, stop_from, position: 0, places, place, key, marks, varying };
        let sequel = match reader.read(follows.is_some()) {
            Ok(Sequel::Scalar) if !is_scalar(start + reader.position) => return Lesson::Refused,
            Ok(sequel) if rank as usize <= MOST_ALTERNATIVES => sequel,
            Err(Trouble::Invalid) => return Lesson::Refused,
            Ok(_) | Err(Trouble::Irregular) => {
                reader.places.list[reader.varying].is_irregular = true;
                *self = Gaps::new(std::mem::take(&mut self.places));
                return Lesson::Forgot;
            }
        };
        let GapReader { position, place, mut key, marks, .. } = reader;
        key.place = self.places.list[place].number;
        let is_demanded = self.places.list[place].demand.is_some();
        let first = &text[..position.min(WINDOW)];
        let next = *self.firsts.entry(place).or_insert_with(|| {
            self.list.push(Gap::blank(Some(place as u32), 0));
            self.list.len() as u32 - 1
        });
        self.list[blank] = Gap {
            window: std::array::from_fn(|position| first.get(position).copied().unwrap_or_default()),
            counted: ((1u64 << first.len()) - 1) as u32,
            rest: text[position.min(1)..position].as_rchunks().1.into(),
            has_work: !marks.is_empty() || is_demanded,
            length: position as u32,
            marks: marks.into(),
            sequel,
            key,
            is_demanded,
            next,
            alternative: self.list.len() as u32,
            follows,
            rank,
        };
        self.list.push(Gap::blank(follows, rank + 1));
        Lesson::Learnt
    }
}

enum Trouble {
    Invalid,
    Irregular,
}

struct GapReader<'a> {
    text: &'a [u8],
    /// [`Marked::stop_from`] for a position in that.
    stop_from: &'a dyn Fn(usize) -> usize,
    position: usize,
    places: &'a mut Places,
    /// Those of the value that has just ended, or that is about to start.
    place: usize,
    key: Key,
    marks: Vec<Mark>,
    /// The container to blame if this gap is one too many: the last that it has gone into or on in.
    varying: usize,
}

impl GapReader<'_> {
    fn read(&mut self, mut is_after_value: bool) -> Result<Sequel, Trouble> {
        while !is_after_value || self.place != TOP {
            let (byte, place) = (self.peek()?, &self.places.list[self.place]);
            is_after_value = match byte {
                b',' if is_after_value => {
                    self.position += 1;
                    self.enter(place.parent, place.closer == b'}', Some(self.place)).map(|()| false)?
                }
                _ if is_after_value && byte == place.closer => {
                    self.place = place.parent;
                    self.close();
                    true
                }
                _ if is_after_value => return Err(Trouble::Invalid),
                b']' => return Err(Trouble::Invalid),
                _ if place.is_irregular => return Ok(Sequel::Anything),
                b'[' | b'{' => self.open(byte)?,
                _ => return Ok(Sequel::Scalar),
            };
        }
        Ok(Sequel::EndOfMessage)
    }

    /// The next byte that is no white space.
    fn peek(&mut self) -> Result<u8, Trouble> {
        let (start, rest) = (self.position, &self.text[self.position..]);
        self.position += rest.iter().take_while(|&&byte| is_space(byte)).count();
        if self.position > LONGEST_GAP {
            return Err(Trouble::Irregular);
        } else if self.position > start {
            let mut newlines = memchr::memchr_iter(b'\n', &self.text[start..self.position]).count() as u16;
            if let Some(&Mark::Space { newlines: earlier, .. }) = self.marks.last() {
                newlines += earlier;
                self.marks.pop();
            }
            self.marks.push(Mark::Space { end: self.position as u16, newlines });
        }
        Ok(self.text[self.position])
    }

    /// Returns whether the container is empty, and so has been closed again.
    fn open(&mut self, opener: u8) -> Result<bool, Trouble> {
        let (place, is_object) = (&self.places.list[self.place], opener == b'{');
        if place.depth == DEEPEST {
            return Err(Trouble::Irregular);
        } else if let Some(demand) = &place.demand {
            let tag = if is_object { Tag::Object } else { Tag::Array };
            let tag = if demand.is_whole { tag } else { tag.skimmed() };
            self.key.place = place.number;
            self.marks.push(Mark::Opening { start: self.position as u16, tag, key: self.key });
        }
        self.position += 1;
        if self.peek()? == if is_object { b'}' } else { b']' } {
            self.close();
            return Ok(true);
        }
        self.enter(self.place, is_object, None).map(|()| false)
    }

    fn close(&mut self) {
        self.position += 1;
        if self.places.list[self.place].demand.is_some() {
            self.marks.push(Mark::Closing { end: self.position as u16 });
        }
    }

    /// Goes on to the next child of a container, past its key if it has one.
    fn enter(&mut self, container: usize, has_key: bool, sibling: Option<usize>) -> Result<(), Trouble> {
        self.varying = container;
        if !has_key {
            (self.place, self.key) = (self.places.child(container, None), Key::default());
            return Ok(());
        } else if self.peek()? != b'"' {
            return Err(Trouble::Invalid);
        }
        let stop = (self.stop_from)(self.position + 1);
        let name = &self.text[self.position + 1..stop];
        match self.text[stop] {
            b'"' if name.len() < IRREGULAR_KEY.into() => self.position += name.len() + 2,
            b'"' | b'\\' => return Err(Trouble::Irregular),
            _ => return Err(Trouble::Invalid),
        }
        let closing_quote = self.position - 1;
        if self.peek()? != b':' {
            return Err(Trouble::Invalid);
        }
        self.position += 1;
        self.peek()?;
        let distance = u8::try_from(self.position - closing_quote).map_err(|_| Trouble::Irregular)?;
        self.key = Key::new(name.len(), distance.into());
        self.place = self.places.child(container, Some(name));
        sibling.inspect(|&sibling| self.places.note_order(sibling, self.place));
        Ok(())
    }
}
