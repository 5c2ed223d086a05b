//! Oniguruma, set up as jq sets it up.

use std::cell::RefCell;
use std::ops::Range;

use onig::{MatchParam, Regex, RegexOptions, Region, SearchOptions, Syntax};
use smallvec::SmallVec;

use crate::value::{Error, Result, Value, budget};

/// Where each group matched, in bytes.
pub type Groups = SmallVec<[Option<Range<usize>>; 4]>;

/// How often a match from one position may go back: Oniguruma's default.
const BACKTRACK_LIMIT: u32 = 10_000_000;
/// Under a timeout, how often one search may go back in all before the clock is read.
const UNWATCHED_STEPS: usize = 50_000_000;
/// Oniguruma's codes for going back too often.
const GAVE_UP: Range<i32> = -19..-14;

pub struct Backtracker {
    regex: Regex,
    region: RefCell<Region>,
    /// Whether a search is the same as a match tried at each position in turn.
    is_divisible: bool,
}

impl Backtracker {
    pub fn new(pattern: &str, flags: &[u8]) -> Result<Backtracker> {
        let options = flags.iter().map(|flag| match flag {
            b'i' => RegexOptions::REGEX_OPTION_IGNORECASE,
            b'x' => RegexOptions::REGEX_OPTION_EXTEND,
            b'n' => RegexOptions::REGEX_OPTION_FIND_NOT_EMPTY,
            b'l' => RegexOptions::REGEX_OPTION_FIND_LONGEST,
            b's' => RegexOptions::REGEX_OPTION_SINGLELINE,
            b'm' => RegexOptions::REGEX_OPTION_MULTILINE,
            b'p' => RegexOptions::REGEX_OPTION_MULTILINE | RegexOptions::REGEX_OPTION_SINGLELINE,
            _ => RegexOptions::REGEX_OPTION_NONE,
        });
        let options = options.fold(RegexOptions::REGEX_OPTION_CAPTURE_GROUP, |all, option| all | option);
        budget::claim(64 * pattern.len())?;
        let regex = Regex::with_options(pattern, options, Syntax::perl_ng()).map_err(failure)?;
        Ok(Backtracker {
            regex,
            region: Region::new().into(),
            is_divisible: !flags.contains(&b'l') && !pattern.contains(r"\G"),
        })
    }

    /// The name of each group after the whole match, or null.
    pub fn names(&self) -> Vec<Value> {
        let mut names = vec![Value::Null; self.regex.captures_len()];
        self.regex.foreach_name(|name, groups| {
            groups.iter().for_each(|&group| names[group as usize - 1] = name.into());
            true
        });
        names
    }

    pub fn find(&self, text: &str, start: usize, groups: Option<&mut Groups>) -> Result<Option<Range<usize>>> {
        let region = &mut *self.region.borrow_mut();
        // The library limits each position alone, and cannot be stopped between them.
        let share = match self.is_divisible && budget::is_timed() {
            true => (UNWATCHED_STEPS / (text.len() - start + 1)).clamp(16, BACKTRACK_LIMIT as usize) as u32,
            false => BACKTRACK_LIMIT,
        };
        let found = match self.regex.search_with_param(text, start, text.len(), NONE, Some(region), limited(share)) {
            Err(error) if share < BACKTRACK_LIMIT && GAVE_UP.contains(&error.code()) => {
                self.find_watchfully(text, start, region)?
            }
            outcome => outcome.map_err(gave_up)?.is_some(),
        };
        // A pattern can name single bytes, and `\K` in a lookahead can put the start after the end.
        let range = |group| {
            let (start, end) = region.pos(group)?;
            Some(text.floor_char_boundary(start.min(end))..text.ceil_char_boundary(end))
        };
        if let Some(groups) = groups.filter(|_| found) {
            groups.extend((1..region.len()).map(range));
        }
        Ok(if found { range(0) } else { None })
    }

    #[cold]
    fn find_watchfully(&self, text: &str, start: usize, region: &mut Region) -> Result<bool> {
        for position in (start..=text.len()).filter(|&position| text.is_char_boundary(position)) {
            budget::check_time()?;
            if self
                .regex
                .match_with_param(text, position, NONE, Some(region), limited(BACKTRACK_LIMIT))
                .map_err(gave_up)?
                .is_some()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

const NONE: SearchOptions = SearchOptions::SEARCH_OPTION_NONE;

fn limited(steps: u32) -> MatchParam {
    let mut limits = MatchParam::default();
    limits.set_retry_limit_in_match(steps);
    limits
}

fn failure(error: onig::Error) -> Error {
    Error::about("Regex failure: {text}", [&error.description().into()])
}

fn gave_up(error: onig::Error) -> Error {
    match GAVE_UP.contains(&error.code()) {
        true => {
            Error::limit(format!("the regular expression passed the backtracking limit of {BACKTRACK_LIMIT} steps"))
        }
        false => Error::limit(format!("the regular expression cannot be matched: {}", error.description())),
    }
}
