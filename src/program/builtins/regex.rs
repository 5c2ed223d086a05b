//! Builtins that use a regular expression.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use super::{Builtin, Values, runs, strings, yields};
use crate::program::regex::{Groups, Pattern};
use crate::program::runtime::Runtime;
use crate::value::{Array, Error, Kind, Object, Result, Value, budget, count_characters};

pub const BUILTINS: &[Builtin] = &[
    runs("test", 1, test),
    runs("test", 2, test),
    yields("_match", 1, |runtime, input, operands| Search::new(runtime, input, operands)?.matches()),
    yields("_match", 2, |runtime, input, operands| Search::new(runtime, input, operands)?.matches()),
    yields("_capture", 1, |runtime, input, operands| Search::new(runtime, input, operands)?.captures()),
    yields("_capture", 2, |runtime, input, operands| Search::new(runtime, input, operands)?.captures()),
    yields("_scan", 2, |runtime, input, operands| Search::new(runtime, input, operands)?.scan()),
    runs("_split", 2, |runtime, input, operands| Ok(Search::new(runtime, input, operands)?.cut(true, false)?.0.into())),
    runs("_cut", 2, |runtime, input, operands| {
        let search = Search::new(runtime, input, operands)?;
        let (gaps, captures) = search.cut(search.pattern.is_global(), true)?;
        Ok(vec![gaps.into(), captures.into()].into())
    }),
    yields("_stitch", 2, |_, input, operands| stitch(input, &operands[0], &operands[1])),
    runs("_replace", 3, |runtime, input, operands| {
        Search::new(runtime, input, &operands[..2])?.replace(input, &operands[2])
    }),
];

fn test(runtime: &Runtime, input: &Value, operands: &[Value]) -> Result<Value> {
    let search = Search::new(runtime, input, operands)?;
    search.pattern.is_match(&search.text).map(Value::from)
}

fn each(values: Vec<Value>) -> Result<Values> {
    Ok(Box::new(values.into_iter().map(Ok)))
}

struct Search<'a> {
    pattern: Rc<Pattern>,
    text: Cow<'a, str>,
}

impl<'a> Search<'a> {
    /// The operands are a pattern and flags, or one value that is a pattern or an array of the two.
    #[inline]
    fn new(runtime: &Runtime, input: &'a Value, operands: &[Value]) -> Result<Search<'a>> {
        let pair;
        let (pattern, flags) = match operands {
            [pattern, flags] => (pattern, flags),
            [pattern] if pattern.kind() == Kind::String => (pattern, &Value::Null),
            [both] if both.kind() == Kind::Array && both.count() > Some(0) => {
                pair = [0, 1].map(|position| both.at(position).unwrap_or_default());
                (&pair[0], &pair[1])
            }
            _ => return Err(Error::about("{type} not a string or array", [&operands[0]])),
        };
        let text =
            input.as_str().ok_or_else(|| Error::about("{} cannot be matched, as it is not a string", [input]))?;
        Ok(Search { pattern: runtime.patterns.borrow_mut().get(pattern, flags)?, text })
    }

    fn part(&self, range: &Option<Range<usize>>) -> Value {
        range.clone().map_or(Value::Null, |range| self.text[range].into())
    }

    /// Claims the memory to describe a match that follows `earlier` ones. Its records alone are too small for a claim
    /// to be checked, so those of many matches are claimed together.
    fn claim_for(&self, earlier: usize, whole: &Range<usize>, groups: &Groups) -> Result<()> {
        const MATCHES_PER_CLAIM: usize = 64;
        let text = whole.len() + groups.iter().flatten().map(Range::len).sum::<usize>();
        let records =
            if (earlier + 1).is_multiple_of(MATCHES_PER_CLAIM) { MATCHES_PER_CLAIM * (1 + groups.len()) } else { 0 };
        budget::claim(text + records * size_of::<[Value; 24]>())
    }

    fn collect(&self, all: bool, mut describe: impl FnMut(Range<usize>, &Groups) -> Value) -> Result<Values> {
        let mut values = Vec::new();
        self.pattern.search(&self.text, all, true, |whole, groups| {
            self.claim_for(values.len(), &whole, groups)?;
            Array::push(&mut values, describe(whole, groups))
        })?;
        each(values)
    }

    fn named(&self, groups: &Groups) -> Value {
        let named = self.pattern.names.iter().zip(groups).filter(|(name, _)| !name.is_null());
        named.map(|(name, group)| (name.clone(), self.part(group))).collect::<Object>().into()
    }

    fn captures(&self) -> Result<Values> {
        self.collect(self.pattern.is_global(), |_, groups| self.named(groups))
    }

    fn scan(&self) -> Result<Values> {
        self.collect(true, |whole, groups| match groups.is_empty() {
            true => self.text[whole].into(),
            false => groups.iter().map(|group| self.part(group)).collect(),
        })
    }

    fn matches(&self) -> Result<Values> {
        // Offsets count characters. Counting on from the last one keeps many matches linear.
        let (bytes, mut counted, mut characters) = (self.text.as_bytes(), 0, 0);
        let mut describe = |range: Range<usize>| {
            characters += count_characters(&bytes[counted.min(range.start)..range.start]);
            characters -= count_characters(&bytes[range.start..counted.max(range.start)]);
            counted = range.start;
            let length = count_characters(&bytes[range.clone()]);
            [("offset", Value::from(characters)), ("length", length.into()), ("string", self.text[range].into())]
        };
        self.collect(self.pattern.is_global(), |whole, groups| {
            let [offset, length, string] = describe(whole);
            let captures = groups.iter().zip(&self.pattern.names).map(|(group, name)| {
                let unmatched =
                    [("offset", Value::Integer(-1)), ("length", Value::Integer(0)), ("string", Value::Null)];
                let ([offset, length, string], name) =
                    (group.clone().map_or(unmatched, &mut describe), ("name", name.clone()));
                // jq orders the keys differently for a group that holds nothing.
                Value::record(if length.1.as_count() == 0 {
                    [offset, string, length, name]
                } else {
                    [offset, length, string, name]
                })
            });
            Value::record([offset, length, string, ("captures", captures.collect())])
        })
    }

    /// The text around the matches, and the named groups of each.
    fn cut(&self, all: bool, with_groups: bool) -> Result<(Vec<Value>, Vec<Value>)> {
        let (mut gaps, mut captures, mut end) = (Vec::new(), Vec::new(), 0);
        self.pattern.search(&self.text, all, with_groups, |whole, groups| {
            self.claim_for(gaps.len(), &(end..whole.end), groups)?;
            Array::push(&mut gaps, self.text[end..whole.start.max(end)].into())?;
            if with_groups {
                Array::push(&mut captures, self.named(groups))?;
            }
            end = whole.end;
            Ok(())
        })?;
        budget::claim(self.text.len() - end)?;
        Array::push(&mut gaps, self.text[end..].into())?;
        Ok((gaps, captures))
    }

    /// `sub` with a replacement that does not depend on the match.
    fn replace(&self, input: &Value, replacement: &Value) -> Result<Value> {
        let (bytes, mut output, mut end) = (self.text.as_bytes(), Vec::new(), None);
        self.pattern.search(&self.text, self.pattern.is_global(), false, |whole, _| {
            let start = end.replace(whole.end).unwrap_or(0);
            Value::reserve_text(&mut output, bytes.len() - start + 16)?;
            append(&mut output, &bytes[start..whole.start.max(start)], replacement)
        })?;
        let Some(end) = end else { return Ok(input.clone()) };
        Value::reserve_text(&mut output, bytes.len() - end)?;
        output.extend_from_slice(&bytes[end..]);
        Ok(Value::from_utf8_vec(output))
    }
}

/// jq adds the replacement to the gap first, so that is what its error quotes.
fn append(output: &mut Vec<u8>, gap: &[u8], replacement: &Value) -> Result<()> {
    if !matches!(replacement.kind(), Kind::String | Kind::Null) {
        return strings::append(&mut gap.to_vec(), replacement);
    }
    Value::reserve_text(output, gap.len())?;
    output.extend_from_slice(gap);
    strings::append(output, replacement)
}

/// Joins the gaps again. The first result takes each match's first replacement, the second its second.
fn stitch(input: &Value, gaps: &Value, replacements: &Value) -> Result<Values> {
    let mut results: Vec<Vec<u8>> = Vec::new();
    for (gap, choices) in gaps.iterate()?.zip(replacements.iterate()?) {
        results.resize_with(results.len().max(choices.count().unwrap_or_default()), Vec::new);
        for (result, choice) in results.iter_mut().zip(choices.iterate()?) {
            append(result, &gap.as_bytes().unwrap_or_default(), &choice)?;
        }
    }
    if results.is_empty() {
        return each(vec![input.clone()]);
    }
    let rest = gaps.at(-1).unwrap_or_default();
    results.iter_mut().try_for_each(|result| strings::append(result, &rest))?;
    each(results.into_iter().map(Value::from_utf8_vec).collect())
}
