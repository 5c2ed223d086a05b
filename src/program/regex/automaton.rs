//! A faster way to match a pattern that is used often.
//!
//! Oniguruma, jq's own library, defines what a pattern means and compiles it in microseconds. An automaton takes a
//! hundred times as long to build, and then matches several times as fast and never backtracks. It is built only for
//! the constructs on which the two agree, and given only the texts on which they do.

use std::cell::RefCell;
use std::ops::Range;

use regex_automata::Input;
use regex_automata::meta::{Cache, Regex};
use regex_automata::util::captures::Captures;
use regex_syntax::ast::{self, AssertionKind, Ast, ClassSet, ClassSetItem, GroupKind, LiteralKind, Span};
use regex_syntax::hir::{Hir, HirKind};

use super::backtracker::Groups;

/// Oniguruma's `\w`, which leaves out the joiners.
const WORD: &str = r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}";
/// Outside brackets it also takes Latin-1's superscripts and fractions.
const BARE_WORD: &str = "²³¹¼-¾";
/// Beyond ASCII, these can match ASCII letters when case is ignored, such as `ß` for `ss`,
const FOLDED_TO_ASCII: &str = "ßẞſ\u{212A}İıŉǰẖẗẘẙẚﬀﬁﬂﬃﬄﬅﬆ";
/// and these are part of a word to only one of the two `\b`.
const DISPUTED_IN_WORDS: &str = "²³¹¼½¾\u{200C}\u{200D}";
/// The names in `\p{...}` that mean the same to both.
const PROPERTIES: &str = "L Lu Ll Lt Lm Lo M Mn N Nd P Pd S Sc Sm So Z Zs Cc Cf Latin Greek Cyrillic Arabic Hebrew Han Hiragana Katakana Hangul Thai";
const MAX_SIZE: usize = 4 << 20;

/// One that is for ASCII texts alone is much smaller, and takes more constructs.
#[derive(Clone, Copy, PartialEq)]
pub enum Alphabet {
    Ascii,
    Unicode,
}

pub struct Automaton {
    regex: Regex,
    scratch: RefCell<(Cache, Captures)>,
    /// jq's `$` also matches before a final line break.
    has_dollar: bool,
    /// The characters on which the two would disagree.
    doubtful: String,
}

impl Automaton {
    pub fn new(pattern: &str, flags: &[u8], alphabet: Alphabet) -> Option<Automaton> {
        let source = pattern.strip_prefix("(?i)").unwrap_or(pattern);
        let ignores_case = flags.contains(&b'i') || source.len() < pattern.len();
        // Rust's classes read two hyphens in their own way.
        if flags.iter().any(|flag| b"xnl".contains(flag))
            || source.contains("--")
            || (ignores_case && !source.is_ascii())
        {
            return None;
        }
        let mut survey =
            Survey { alphabet, ignores_case, has_dollar: false, has_boundary: false, groups: 0, rewrites: Vec::new() };
        survey.part(&ast::parse::Parser::new().parse(source).ok()?)?;
        let mut source = source.to_owned();
        survey.rewrites.iter().rev().for_each(|(range, text)| source.replace_range(range.clone(), text));
        let is_unicode = alphabet == Alphabet::Unicode;
        let tree = regex_syntax::ParserBuilder::new()
            .unicode(is_unicode)
            .utf8(is_unicode)
            .case_insensitive(ignores_case)
            .dot_matches_new_line(flags.contains(&b'm') || flags.contains(&b'p'))
            .build()
            .parse(&source)
            .ok()
            .filter(|tree| !repeats_nothing(tree))?;
        let config = Regex::config().nfa_size_limit(Some(MAX_SIZE)).utf8_empty(is_unicode);
        let regex = Regex::builder().configure(config).build_from_hir(&tree).ok()?;
        // A group that is repeated no times is left out.
        agreed(regex.captures_len() == survey.groups + 1)?;
        let doubtful = [(ignores_case, FOLDED_TO_ASCII), (survey.has_boundary, DISPUTED_IN_WORDS)];
        let doubtful =
            String::from_iter(doubtful.iter().filter(|(applies, _)| *applies && is_unicode).map(|(_, set)| *set));
        let scratch = RefCell::new((regex.create_cache(), regex.create_captures()));
        Some(Automaton { regex, scratch, has_dollar: survey.has_dollar, doubtful })
    }

    pub fn size(&self) -> usize {
        self.regex.memory_usage() + self.scratch.borrow().0.memory_usage()
    }

    /// Whether it matches this text, which is in its alphabet, as Oniguruma would.
    #[inline]
    pub fn takes(&self, text: &str) -> bool {
        let is_doubtful = |character: char| !character.is_ascii() && self.doubtful.contains(character);
        let has_doubts = !self.doubtful.is_empty() && may_hold_doubtful(text.as_bytes()) && text.contains(is_doubtful);
        !(has_doubts || (self.has_dollar && text.ends_with('\n')))
    }

    #[inline]
    pub fn is_match(&self, text: &str) -> bool {
        self.regex.search_half_with(&mut self.scratch.borrow_mut().0, &Input::new(text).earliest(true)).is_some()
    }

    #[inline]
    pub fn find(&self, text: &str, start: usize, groups: Option<&mut Groups>) -> Option<Range<usize>> {
        let (input, (cache, captures)) = (Input::new(text).range(start..), &mut *self.scratch.borrow_mut());
        let Some(groups) = groups else { return self.regex.search_with(cache, &input).map(|found| found.range()) };
        self.regex.search_captures_with(cache, &input, captures);
        let whole = captures.get_match()?.range();
        groups.extend(captures.iter().skip(1).map(|group| Some(group?.range())));
        Some(whole)
    }
}

/// Looks for the first bytes of [`FOLDED_TO_ASCII`] and [`DISPUTED_IN_WORDS`], a whole vector at a time.
fn may_hold_doubtful(text: &[u8]) -> bool {
    let pairs = text.iter().zip(text.get(1..).unwrap_or_default());
    let is_start = |(&first, &second): (&u8, &u8)| {
        ((first == 0xC3) & (second == 0x9F))
            | (first == 0xC2)
            | (first.wrapping_sub(0xC4) < 4)
            | (first.wrapping_sub(0xE1) < 2)
            | (first == 0xEF)
    };
    pairs.map(|pair| u8::from(is_start(pair))).fold(0, |any, found| any | found) != 0
}

/// Whether a loop can go round on no text. Engines differ on when that ends it.
fn repeats_nothing(tree: &Hir) -> bool {
    let is_empty_loop = matches!(tree.kind(), HirKind::Repetition(repetition)
        if repetition.max != Some(1) && repetition.sub.properties().minimum_len() == Some(0));
    is_empty_loop || tree.kind().subs().iter().any(repeats_nothing)
}

/// Goes through a pattern as Rust reads it. Each method gives `None` for what Oniguruma may read otherwise.
struct Survey {
    alphabet: Alphabet,
    ignores_case: bool,
    has_dollar: bool,
    has_boundary: bool,
    groups: usize,
    /// In the order of the pattern.
    rewrites: Vec<(Range<usize>, String)>,
}

fn agreed(is_same: bool) -> Option<()> {
    is_same.then_some(())
}

impl Survey {
    fn part(&mut self, part: &Ast) -> Option<()> {
        match part {
            Ast::Empty(_) | Ast::Dot(_) => Some(()),
            Ast::Literal(literal) => self.literal(literal),
            Ast::Assertion(assertion) => match assertion.kind {
                AssertionKind::StartLine | AssertionKind::StartText | AssertionKind::EndText => Some(()),
                AssertionKind::EndLine => {
                    self.has_dollar = true;
                    Some(())
                }
                AssertionKind::WordBoundary | AssertionKind::NotWordBoundary => {
                    self.has_boundary = true;
                    Some(())
                }
                _ => None,
            },
            Ast::ClassPerl(class) => self.shorthand(class, BARE_WORD),
            Ast::ClassBracketed(class) => match &class.kind {
                ClassSet::Item(item) => self.item(item),
                ClassSet::BinaryOp(_) => None,
            },
            Ast::Repetition(repetition) => {
                // To Oniguruma `a++` is possessive and `a{2}?` optional, and a count may not hold spaces or leading zeros.
                let is_exact =
                    matches!(repetition.op.kind, ast::RepetitionKind::Range(ast::RepetitionRange::Exactly(_)));
                agreed(
                    !matches!(*repetition.ast, Ast::Repetition(_) | Ast::Assertion(_))
                        && (repetition.greedy || !is_exact),
                )?;
                agreed(range_of(&repetition.op.span).len() == spelt_length(repetition))?;
                self.part(&repetition.ast)
            }
            Ast::Group(group) => match &group.kind {
                GroupKind::NonCapturing(flags) if !flags.items.is_empty() => None,
                _ => {
                    self.groups += usize::from(group.is_capturing());
                    self.part(&group.ast)
                }
            },
            Ast::Alternation(alternation) => alternation.asts.iter().try_for_each(|part| self.part(part)),
            Ast::Concat(sequence) => sequence.asts.iter().try_for_each(|part| self.part(part)),
            Ast::ClassUnicode(class) => self.property(class),
            Ast::Flags(_) => None,
        }
    }

    fn item(&mut self, item: &ClassSetItem) -> Option<()> {
        match item {
            ClassSetItem::Literal(literal) => self.literal(literal),
            ClassSetItem::Range(range) => self.literal(&range.start).and(self.literal(&range.end)),
            ClassSetItem::Ascii(class) => {
                agreed(self.alphabet == Alphabet::Ascii && !self.ignores_case && !class.negated)
            }
            // Where case is ignored, a class that holds `ß` also matches `ss`.
            ClassSetItem::Perl(class)
                if self.ignores_case && class.negated != (class.kind == ast::ClassPerlKind::Word) =>
            {
                None
            }
            ClassSetItem::Perl(class) => self.shorthand(class, ""),
            ClassSetItem::Union(union) => union.items.iter().try_for_each(|item| self.item(item)),
            ClassSetItem::Unicode(class) => self.property(class),
            ClassSetItem::Empty(_) | ClassSetItem::Bracketed(_) => None,
        }
    }

    fn literal(&self, literal: &ast::Literal) -> Option<()> {
        agreed(match literal.kind {
            LiteralKind::Verbatim | LiteralKind::Meta | LiteralKind::Superfluous => true,
            LiteralKind::Special(_) => "\t\n\r".contains(literal.c),
            LiteralKind::HexFixed(ast::HexLiteralKind::X) => literal.c.is_ascii(),
            _ => false,
        })
    }

    fn property(&self, class: &ast::ClassUnicode) -> Option<()> {
        let ast::ClassUnicodeKind::Named(name) = &class.kind else { return None };
        agreed(!self.ignores_case && PROPERTIES.split(' ').any(|known| known == name))
    }

    fn shorthand(&mut self, class: &ast::ClassPerl, more_of_word: &str) -> Option<()> {
        if self.alphabet == Alphabet::Unicode && class.kind == ast::ClassPerlKind::Word {
            self.rewrites.push((
                range_of(&class.span),
                format!("[{}{WORD}{more_of_word}]", if class.negated { "^" } else { "" }),
            ));
        }
        Some(())
    }
}

fn range_of(span: &Span) -> Range<usize> {
    span.start.offset..span.end.offset
}

/// The length of a repetition's operator in its plainest spelling.
fn spelt_length(repetition: &ast::Repetition) -> usize {
    let length = match repetition.op.kind {
        ast::RepetitionKind::Range(ast::RepetitionRange::Exactly(count)) => format!("{{{count}}}").len(),
        ast::RepetitionKind::Range(ast::RepetitionRange::AtLeast(least)) => format!("{{{least},}}").len(),
        ast::RepetitionKind::Range(ast::RepetitionRange::Bounded(least, most)) => format!("{{{least},{most}}}").len(),
        _ => 1,
    };
    length + usize::from(!repetition.greedy)
}

#[cfg(test)]
mod tests {
    use super::super::backtracker::Backtracker;
    use super::*;

    fn assert_same(pattern: &str, flags: &[u8], texts: &[String]) -> usize {
        let Ok(backtracker) = Backtracker::new(pattern, flags) else { return 0 };
        let mut compared = 0;
        for alphabet in [Alphabet::Ascii, Alphabet::Unicode] {
            let Some(automaton) = Automaton::new(pattern, flags, alphabet) else { continue };
            for text in
                texts.iter().filter(|text| (alphabet == Alphabet::Unicode || text.is_ascii()) && automaton.takes(text))
            {
                for start in [0, text.ceil_char_boundary(1)] {
                    let (mut ours, mut theirs) = (Groups::new(), Groups::new());
                    let wanted = (backtracker.find(text, start, Some(&mut theirs)).unwrap(), theirs);
                    assert_eq!(
                        (automaton.find(text, start, Some(&mut ours)), ours),
                        wanted,
                        "{pattern:?} {flags:?} {text:?} {start}"
                    );
                    assert_eq!(automaton.find(text, start, None), wanted.0, "{pattern:?} {flags:?} {text:?} {start}");
                    assert!(start > 0 || automaton.is_match(text) == wanted.0.is_some());
                    compared += 1;
                }
            }
        }
        compared
    }

    #[test]
    fn agrees_with_oniguruma_on_generated_patterns() {
        const PARTS: &str = r"a b a b s S k é . \d \w \W \s \S \D \b \B ^ $ \A \z \. \- \/ \n \x41 - ] } { , 1 [ab] [^a] [a-z] [\w.-] [^\s]
            [^\W] [\d_] []a] [a-] [a-c-e] [[:alpha:]] [[:punct:]] [a&&b] \p{L} [\P{Lu}1] ( ( ( ) ) ) (?: (?<n> (?i) | | * + ? * + ? *? +? ?? {2} {1,2} {0,} {,2} {0} {1,1}?";
        let (parts, letters) =
            (Vec::from_iter(PARTS.split_whitespace()), Vec::from_iter("aaabbbsSkA1_ .-]{\né²ßſ\u{212A}".chars()));
        let (mut random, mut compared) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..6000 {
            let part = |random: &mut fastrand::Rng| {
                String::from_iter((0..random.usize(1..4)).map(|_| parts[random.usize(..parts.len())]))
            };
            let [first, second, third] = [(); 3].map(|()| part(&mut random));
            let pattern = match random.u8(..4) {
                0 => format!("({first}|{second}){third}"),
                1 => format!("(?:({first})|{second})+{third}"),
                _ => first + &second,
            };
            let text = |_| String::from_iter((0..random.usize(..7)).map(|_| letters[random.usize(..letters.len())]));
            let texts = Vec::from_iter((0..12).map(text));
            compared += assert_same(&pattern, [&b""[..], b"", b"i", b"p", b"s"][random.usize(..5)], &texts);
        }
        assert!(compared > 20_000, "{compared}");
    }

    #[test]
    fn agrees_with_oniguruma_on_every_character() {
        let assigned = ('\0'..'\u{20100}')
            .chain('\u{E0000}'..'\u{E0200}')
            .filter(|&character| !FOLDED_TO_ASCII.contains(character));
        let text = String::from_iter(assigned);
        let properties = Vec::from_iter(PROPERTIES.split(' ').map(|name| format!(r"\p{{{name}}}+")));
        let classes =
            [(r"\w+", ""), (r"[\w]+", ""), (r"\W+", "i"), (r"\d+", ""), (r"\s+", ""), ("[a-z]+", "i"), ("[^k]+", "i")];
        for (pattern, flags) in classes.into_iter().chain(properties.iter().map(|pattern| (&**pattern, ""))) {
            let backtracker = Backtracker::new(pattern, flags.as_bytes()).unwrap();
            let (automaton, mut start) = (Automaton::new(pattern, flags.as_bytes(), Alphabet::Unicode).unwrap(), 0);
            while let Some(wanted) = backtracker.find(&text, start, None).unwrap() {
                let found = automaton.find(&text, start, None).unwrap();
                assert_eq!(found, wanted, "{pattern} near {:?}", text[found.start.min(wanted.start)..].chars().next());
                start = wanted.end;
            }
            assert_eq!(automaton.find(&text, start, None), None, "{pattern}");
        }
        assert!(
            FOLDED_TO_ASCII
                .chars()
                .chain(DISPUTED_IN_WORDS.chars())
                .all(|one| may_hold_doubtful(one.to_string().as_bytes()))
        );
        let ascii = Vec::from_iter(('\0'..='\x7F').map(String::from));
        for name in "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit".split(' ') {
            assert!(assert_same(&format!("[[:{name}:]]"), b"", &ascii) > 0);
        }
        assert!([r"\s", r"\w", r"\b", "."].iter().all(|pattern| assert_same(pattern, b"", &ascii) > 0));
    }
}
