//! Compiled regular expressions with jq's flags, kept so that none is compiled per message.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use fancy_regex::{Regex, RegexOptionsBuilder};
use smallvec::SmallVec;

use crate::value::{Error, Result, Value};

/// Patterns can come from the data, so the cache is emptied when it has this many.
const CACHE_LIMIT: usize = 256;
const BACKTRACK_LIMIT: usize = 10_000_000;

#[derive(Default)]
pub struct Patterns {
    /// By pattern; each has one entry per set of flags that it was used with.
    compiled: foldhash::HashMap<Box<[u8]>, Vec<Rc<Pattern>>>,
}

pub struct Pattern {
    flags: Box<[u8]>,
    regex: Regex,
    /// jq's `$` also matches before a final line break. Saying so needs a lookahead, which is slow,
    /// so this form is compiled and used only for text that ends in one.
    before_final_newline: OnceCell<Option<Regex>>,
    /// The name of each group after the whole match, or null.
    pub names: Vec<Value>,
}

/// Where each group matched, in bytes.
pub type Groups = SmallVec<[Option<Range<usize>>; 4]>;

impl Patterns {
    pub fn get(&mut self, pattern: &Value, flags: &Value) -> Result<Rc<Pattern>> {
        let not_a_string = |value| Error::about("{} is not a string", [value]);
        let source = pattern.as_bytes().ok_or_else(|| not_a_string(pattern))?;
        let letters =
            if flags.is_null() { Default::default() } else { flags.as_bytes().ok_or_else(|| not_a_string(flags))? };
        let mut known = self.compiled.get(&*source).into_iter().flatten();
        if let Some(known) = known.find(|known| *known.flags == *letters) {
            return Ok(known.clone());
        }
        if !letters.iter().all(|letter| b"gixnmspl".contains(letter)) {
            return Err(Error::about("{text} is not a valid modifier string", [flags]));
        }
        let regex = compile(pattern.as_str().unwrap_or_default().into_owned(), &letters)
            .map_err(|error| Error::about("Regex failure: {text}", [&error.to_string().into()]))?;
        let names = regex.capture_names().skip(1).map(|name| name.map_or(Value::Null, Value::from)).collect();
        let compiled = Rc::new(Pattern { flags: letters.into(), regex, before_final_newline: OnceCell::new(), names });
        if self.compiled.len() >= CACHE_LIMIT {
            self.compiled.clear();
        }
        self.compiled.entry(source.into()).or_default().push(compiled.clone());
        Ok(compiled)
    }
}

fn compile(source: String, flags: &[u8]) -> fancy_regex::Result<Regex> {
    RegexOptionsBuilder::new()
        .oniguruma_mode(true)
        .backtrack_limit(BACKTRACK_LIMIT)
        .case_insensitive(flags.contains(&b'i'))
        .ignore_whitespace(flags.contains(&b'x'))
        .find_not_empty(flags.contains(&b'n'))
        .dot_matches_new_line(flags.contains(&b'm') || flags.contains(&b'p'))
        .leftmost_longest(flags.contains(&b'l'))
        .build(source)
}

/// The pattern with each `$` anchor allowing a final line break, if it has any.
fn allow_final_newline(source: &str) -> Option<String> {
    let (mut rewritten, mut escaped, mut classes) = (String::new(), false, 0usize);
    for character in source.chars() {
        match character {
            '$' if !escaped && classes == 0 => rewritten += r"(?=$|\n\z)",
            _ => rewritten.push(character),
        }
        match character {
            '[' if !escaped => classes += 1,
            ']' if !escaped => classes = classes.saturating_sub(1),
            _ => {}
        }
        escaped = character == '\\' && !escaped;
    }
    (rewritten.len() != source.len()).then_some(rewritten)
}

fn gave_up(_: fancy_regex::Error) -> Error {
    Error::limit(format!("the regular expression passed the backtracking limit of {BACKTRACK_LIMIT} steps"))
}

impl Pattern {
    pub fn is_global(&self) -> bool {
        self.flags.contains(&b'g')
    }

    #[inline]
    fn regex_for(&self, text: &str) -> &Regex {
        let rewrite = || compile(allow_final_newline(self.regex.as_str())?, &self.flags).ok();
        text.ends_with('\n')
            .then(|| self.before_final_newline.get_or_init(rewrite).as_ref())
            .flatten()
            .unwrap_or(&self.regex)
    }

    pub fn is_match(&self, text: &str) -> Result<bool> {
        self.regex_for(text).is_match(text).map_err(gave_up)
    }

    /// Calls `found` with the first match or with all of them. Groups are found only if wanted.
    pub fn search(
        &self,
        text: &str,
        all: bool,
        with_groups: bool,
        mut found: impl FnMut(Range<usize>, &Groups) -> Result<()>,
    ) -> Result<()> {
        let regex = self.regex_for(text);
        let mut position = 0;
        while position <= text.len() {
            let mut groups = Groups::new();
            let whole = if with_groups && !self.names.is_empty() {
                let Some(captures) = regex.captures_from_pos(text, position).map_err(gave_up)? else { break };
                groups.extend(captures.iter().skip(1).map(|group| Some(group?.range())));
                captures.get(0)
            } else {
                regex.find_from_pos(text, position).map_err(gave_up)?
            };
            let Some(whole) = whole.map(|whole| whole.range()) else { break };
            position = whole.end
                + if whole.is_empty() { text[whole.end..].chars().next().map_or(1, char::len_utf8) } else { 0 };
            found(whole, &groups)?;
            if !all {
                break;
            }
        }
        Ok(())
    }
}
