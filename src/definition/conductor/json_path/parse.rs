//! From text to a path and its filters.

use onig::{Regex, RegexOptions, Syntax};

use super::filter::{Operand, Predicate, RELATIONS};
use super::{JsonPath, Step};
use crate::value::Value;

/// For filters inside filters. It keeps the stack safe, and is far more than any real path has.
const MAX_NESTING: usize = 64;

pub enum Unparsed {
    /// Conductor's own look-up would fail, which gives null.
    Invalid,
    NotEmulated(String),
}

type Parsed<T> = Result<T, Unparsed>;

impl JsonPath {
    pub fn parse(text: &str) -> Parsed<JsonPath> {
        let dotted = text.strip_prefix(['$', '@']).map_or_else(|| format!(".{text}"), String::from);
        let mut parser = Parser { rest: &dotted, nesting: 0 };
        let path = parser.path()?;
        if parser.rest.is_empty() { Ok(path) } else { Err(Unparsed::Invalid) }
    }
}

struct Parser<'a> {
    rest: &'a str,
    /// How many filters and parentheses are open.
    nesting: usize,
}

impl<'a> Parser<'a> {
    /// Passes blanks, and then `symbol` if it is next.
    fn takes(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, symbol: &str) -> Parsed<()> {
        self.takes(symbol).then_some(()).ok_or(Unparsed::Invalid)
    }

    fn until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(is_end).unwrap_or(self.rest.len()));
        taken
    }

    fn list<T>(&mut self, separator: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.takes(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// What follows `$` or `@`.
    fn path(&mut self) -> Parsed<JsonPath> {
        let mut steps = Vec::new();
        while self.rest.starts_with(['.', '[']) {
            if self.rest.starts_with("..") {
                steps.push(Step::Descend);
                self.rest = &self.rest[1..];
            }
            self.rest = self.rest.strip_prefix('.').unwrap_or(self.rest);
            steps.push(if self.rest.starts_with('[') { self.bracket()? } else { self.name()? });
        }
        Ok(JsonPath(steps))
    }

    fn name(&mut self) -> Parsed<Step> {
        let ends = if self.nesting == 0 { ".[( " } else { ".[( )<>=!~&|" };
        match self.until(|character| ends.contains(character)) {
            "" => Err(Unparsed::Invalid),
            "*" => Ok(Step::Each),
            name if !self.rest.starts_with('(') => Ok(Step::Keys(vec![name.into()])),
            name if self.takes("()") && !matches!(name, "concat" | "append") => Ok(Step::Function(name.into())),
            name => Err(Unparsed::NotEmulated(format!("the function {name}, or a function with arguments,"))),
        }
    }

    fn bracket(&mut self) -> Parsed<Step> {
        self.expect("[")?;
        let step = if self.takes("*") {
            Step::Each
        } else if self.takes("?") {
            self.expect("(")?;
            Step::Filter(self.parenthesised()?)
        } else if self.rest.trim_start().starts_with(['\'', '"']) {
            Step::Keys(self.list(",", Parser::string)?)
        } else {
            let inside = self.until(|character| character == ']');
            let index = |text: &str| text.trim().parse::<i32>().map(i64::from).map_err(|_| Unparsed::Invalid);
            let bound = |text: &str| (!text.trim().is_empty()).then(|| index(text)).transpose();
            match Vec::from_iter(inside.split(':'))[..] {
                [start, end, ..] if !(start.trim().is_empty() && end.trim().is_empty()) => {
                    Step::Slice(bound(start)?, bound(end)?)
                }
                _ => Step::Indexes(inside.split(',').map(index).collect::<Parsed<_>>()?),
            }
        };
        self.expect("]").map(|()| step)
    }

    /// The text between two of the same mark, with its backslashes.
    fn quoted(&mut self, marks: &[char]) -> Parsed<&'a str> {
        self.rest = self.rest.trim_start();
        let mark = self.rest.chars().next().filter(|first| marks.contains(first)).ok_or(Unparsed::Invalid)?;
        let (inside, mut is_escaped) = (&self.rest[1..], false);
        let end = inside.find(|character| {
            let was_escaped = is_escaped;
            is_escaped = !was_escaped && character == '\\';
            !was_escaped && character == mark
        });
        let end = end.ok_or(Unparsed::Invalid)?;
        self.rest = &inside[end + 1..];
        Ok(&inside[..end])
    }

    fn string(&mut self) -> Parsed<String> {
        let pieces =
            self.quoted(&['\'', '"'])?.split("\\\\").map(|piece| piece.replace("\\'", "'").replace("\\\"", "\""));
        Ok(Vec::from_iter(pieces).join("\\"))
    }

    /// What follows `(`.
    fn parenthesised(&mut self) -> Parsed<Predicate> {
        self.nested(|parser| {
            let filter =
                Predicate::Any(parser.list("||", |parser| parser.list("&&", Parser::test).map(Predicate::All))?);
            parser.expect(")").map(|()| filter)
        })
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(Unparsed::NotEmulated(format!("nesting deeper than {MAX_NESTING}")));
        }
        self.nesting += 1;
        parse(self).inspect(|_| self.nesting -= 1)
    }

    fn test(&mut self) -> Parsed<Predicate> {
        if self.takes("!") {
            return Ok(Predicate::Not(Box::new(self.nested(Parser::test)?)));
        } else if self.takes("(") {
            return self.parenthesised();
        }
        let left = self.operand()?;
        self.rest = self.rest.trim_start();
        let is_word = self.rest.starts_with(char::is_alphabetic);
        let relation =
            self.until(|next| if is_word { !next.is_alphabetic() } else { !"<>=!~".contains(next) }).to_lowercase();
        match (relation.as_str(), RELATIONS.iter().find(|(name, _)| *name == relation)) {
            (_, Some((_, relation))) => Ok(Predicate::Relation(left, *relation, self.operand()?)),
            ("", _) if !matches!(left, Operand::Literal(_)) => Ok(Predicate::Exists(left)),
            ("=~", _) => {
                let (pattern, flags) = (self.quoted(&['/'])?, self.until(|next| !next.is_alphabetic()));
                let whole = format!(r"(?{}:{pattern})\z", if flags == "i" { "i" } else { "" });
                let regex = Regex::with_options(&whole, RegexOptions::REGEX_OPTION_NONE, Syntax::java());
                Ok(Predicate::Matches(left, regex.map_err(|_| Unparsed::Invalid)?))
            }
            ("anyof" | "noneof" | "all" | "type" | "exists" | "matches", _) => {
                Err(Unparsed::NotEmulated(format!("the operator `{relation}`")))
            }
            _ => Err(Unparsed::Invalid),
        }
    }

    fn operand(&mut self) -> Parsed<Operand> {
        if self.takes("@") {
            self.path().map(Operand::Current)
        } else if self.takes("$") {
            self.path().map(Operand::Root)
        } else {
            self.literal().map(Operand::Literal)
        }
    }

    fn literal(&mut self) -> Parsed<Value> {
        if self.takes("[") {
            let is_empty = self.rest.trim_start().starts_with(']');
            let elements = if is_empty { Vec::new() } else { self.nested(|parser| parser.list(",", Parser::literal))? };
            return self.expect("]").map(|()| elements.into());
        }
        self.rest = self.rest.trim_start();
        if self.rest.starts_with(['\'', '"']) {
            return self.string().map(Value::from);
        } else if self.rest.starts_with('{') {
            return Err(Unparsed::NotEmulated("an object in a filter".into()));
        }
        let word = self.until(|next| !next.is_alphanumeric() && !"-+.".contains(next));
        Value::parse(word.as_bytes()).map_err(|_| Unparsed::Invalid)
    }
}
