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

/// `\w` stands for hundreds of ranges, so `\w{1,255}` alone passes the engine's own limit.
const COMPILED_SIZE_LIMIT: usize = 256 << 20;
/// In jq these go beyond ASCII.
const POSIX_CLASSES: [(&str, &str); 12] = [
    ("punct", r"\p{P}\p{S}"),
    ("blank", r"\p{Zs}\t"),
    ("cntrl", r"\p{Control}"),
    ("graph", r"[^\s\p{Control}\p{Unassigned}]"),
    ("alpha", r"\p{Alphabetic}"),
    ("alnum", r"\p{Alphabetic}\d"),
    ("digit", r"\d"),
    ("upper", r"\p{Uppercase}"),
    ("lower", r"\p{Lowercase}"),
    ("space", r"\s"),
    ("word", r"\w"),
    ("print", r"[^\p{Control}\p{Unassigned}]"),
];

#[derive(Default)]
pub struct Patterns {
    /// By pattern; each has one entry per set of flags that it was used with.
    compiled: foldhash::HashMap<Box<[u8]>, Vec<Rc<Pattern>>>,
}

pub struct Pattern {
    text: String,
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
        let text = pattern.as_str().unwrap_or_default().into_owned();
        let regex = compile(translate(&text, "$"), &letters)
            .map_err(|error| Error::about("Regex failure: {text}", [&error.to_string().into()]))?;
        let names = regex.capture_names().skip(1).map(|name| name.map_or(Value::Null, Value::from)).collect();
        let compiled =
            Rc::new(Pattern { text, flags: letters.into(), regex, before_final_newline: OnceCell::new(), names });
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
        .delegate_size_limit(COMPILED_SIZE_LIMIT)
        .case_insensitive(flags.contains(&b'i'))
        .ignore_whitespace(flags.contains(&b'x'))
        .find_not_empty(flags.contains(&b'n'))
        .dot_matches_new_line(flags.contains(&b'm') || flags.contains(&b'p'))
        .leftmost_longest(flags.contains(&b'l'))
        .build(source)
}

/// Rewrites what fancy-regex reads differently from jq, whose dialect is Perl's. `anchor` stands for `$`.
fn translate(mut source: &str, anchor: &str) -> String {
    let (mut translated, mut in_class) = (String::new(), false);
    while let Some(first) = source.chars().next() {
        let (written, length) = match (source.as_bytes(), in_class) {
            ([b'\\', b'Q', ..], _) => {
                let quoted = source[2..].split("\\E").next().unwrap_or_default();
                (fancy_regex::escape(quoted), (quoted.len() + 4).min(source.len()))
            }
            ([b'\\', b'h' | b'H' | b'u', ..], _) => (source[1..2].into(), 2),
            // An exact count cannot be lazy. The engine would take the `?` to make it optional.
            ([b'{', b'0'..=b'9', ..], false)
                if let Some(rest) =
                    source[1..].trim_start_matches(|digit: char| digit.is_ascii_digit()).strip_prefix("}?") =>
            {
                let length = source.len() - rest.len();
                (source[..length - 1].into(), length)
            }
            ([b'{', b',', ..], false) => ("\\{".into(), 1),
            // A class cannot be the end of a range, so the hyphen is itself.
            ([b'\\', b'w' | b'd' | b's' | b'W' | b'D' | b'S', b'-', ..], true) => {
                (format!("{}\\-", &source[..2]).into(), 3)
            }
            ([b'-', b'\\', b'w' | b'd' | b's' | b'W' | b'D' | b'S', ..], true) => ("\\-".into(), 1),
            ([b'\\', ..], _) => (source[..source.ceil_char_boundary(2)].into(), source.ceil_char_boundary(2)),
            ([b'$', ..], false) => (anchor.into(), 1),
            ([b'[', b'^', b']', ..], false) => ("[^\\]".into(), 3),
            ([b'[', b']', ..], false) => ("[\\]".into(), 2),
            ([b'[', b':', ..], true) if let Some(end) = source.find(":]") => {
                let written = source.get(2..end).unwrap_or_default();
                let (negation, name) = written.split_at(usize::from(written.starts_with('^')));
                let wide = POSIX_CLASSES.iter().find(|(known, _)| *known == name);
                (wide.map_or(source[..end + 2].into(), |(_, class)| format!("[{negation}{class}]").into()), end + 2)
            }
            // Perl has no classes within classes, and no operators on them.
            ([b'-', b'-', ..], true) if translated.ends_with('[') || translated.ends_with("[^") => ("\\-".into(), 1),
            ([b'-', b'-', ..], true) => ("-\\-".into(), 2),
            ([b'[' | b'&' | b'~', ..], true) => (format!("\\{first}").into(), 1),
            _ => (source[..first.len_utf8()].into(), first.len_utf8()),
        };
        in_class = if in_class { first != ']' } else { first == '[' };
        translated += &written;
        source = &source[length..];
    }
    translated
}

fn gave_up(_: fancy_regex::Error) -> Error {
    Error::limit(format!("the regular expression passed the backtracking limit of {BACKTRACK_LIMIT} steps"))
}

/// To jq the longest match may start anywhere, where the engine looks only at the leftmost start.
fn start_of_longest(regex: &Regex, text: &str, mut position: usize) -> Result<usize> {
    let mut longest = position..position;
    while position < text.len() - longest.len()
        && let Some(found) = regex.find_from_pos(text, position).map_err(gave_up)?
    {
        longest = if found.range().len() > longest.len() { found.range() } else { longest };
        position = text.ceil_char_boundary(found.start() + 1);
    }
    Ok(longest.start)
}

impl Pattern {
    pub fn is_global(&self) -> bool {
        self.flags.contains(&b'g')
    }

    #[inline]
    fn regex_for(&self, text: &str) -> &Regex {
        let rewrite =
            || self.text.contains('$').then(|| compile(translate(&self.text, r"(?=$|\n\z)"), &self.flags).ok())?;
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
            if self.flags.contains(&b'l') {
                position = start_of_longest(regex, text, position)?;
            }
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
