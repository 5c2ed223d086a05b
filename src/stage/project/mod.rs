//! `project`: a message cut down to a list of paths.

mod large;
mod output;

use std::rc::Rc;
use std::slice::from_ref;

use super::Engine;
use crate::program::syntax::{self, Problem, Span};
use crate::program::{Code, Elements, Fold, Inspector, Path, Runtime, Segment, TextCode, Wish};
use crate::value::print::Style;
use crate::value::{Demand, Kind, Name, Result, Value};
use output::{Key, Output, Text};

#[derive(Clone)]
pub struct Projection {
    root: Selection,
    pub paths: Vec<(Path, Span)>,
    /// Top-level keys that come first, in the message's own order, selected or not.
    leading_keys: &'static [&'static str],
}

/// What is kept of one value: all of it if there are no branches.
#[derive(Clone)]
struct Selection {
    /// The path that first led here.
    path: Span,
    /// Keys, or else one segment of another kind.
    branches: Vec<Branch>,
}

#[derive(Clone)]
struct Branch {
    segment: Segment,
    /// Both are empty unless the segment is a key.
    name: Name,
    key: Key,
    selection: Selection,
}

impl Projection {
    pub fn parse(text: &str, leading_keys: &'static [&'static str]) -> Result<Projection, Vec<Problem>> {
        let source = syntax::parse(text).map_err(|problem| vec![problem])?;
        let (mut root, mut paths, mut problems) = (None::<Selection>, Vec::new(), Vec::new());
        for expression in source.body.list() {
            let span = expression.span.clone();
            let path = Path::of(expression).and_then(|path| {
                if span.is_empty() || !source.imports.is_empty() { Err(0..text.len()) } else { Ok(path) }
            });
            let added = match (&path, &mut root) {
                (Err(span), _) => {
                    Err(Problem::new("project takes only paths, such as `.a.b, .c[0], .d[].e`", span.clone())
                        .with_help("to compute values, use transform"))
                }
                (Ok(path), Some(root)) => root.add(&path.segments, &span),
                (Ok(path), None) => {
                    root = Some(Selection::new(&path.segments, &span));
                    Ok(())
                }
            };
            problems.extend(added.err());
            paths.extend(path.ok().map(|path| (path, span)));
        }
        root.filter(|_| problems.is_empty()).map(|root| Projection { root, paths, leading_keys }).ok_or(problems)
    }

    fn built(&self, message: &Value) -> Result<Value> {
        let mut built = Vec::with_capacity(16);
        self.apply(message, &mut built).map(|()| built.pop().unwrap_or_default())
    }

    fn apply(&self, message: &Value, output: &mut impl Output) -> Result<()> {
        if self.leading_keys.is_empty() || message.kind() != Kind::Object || self.root.branches.is_empty() {
            return self.root.apply_or_empty(message, output);
        }
        let is_leading = |name: &str| self.leading_keys.contains(&name);
        let branch_of = |name: &str| {
            self.root.branches.iter().find(|branch| matches!(&branch.segment, Segment::Key(key) if key == name))
        };
        let start = output.open(Kind::Object);
        for (key, value) in message.members().into_iter().flatten() {
            match key.as_str().filter(|name| is_leading(name)).map(|name| branch_of(&name)) {
                Some(Some(branch)) => drop(branch.apply_to_member(message, output)?),
                Some(None) => output.member(key, &value)?,
                None => {}
            }
        }
        for branch in
            self.root.branches.iter().filter(|branch| matches!(&branch.segment, Segment::Key(key) if !is_leading(key)))
        {
            branch.apply_to_member(message, output)?;
        }
        output.close(start, Kind::Object);
        Ok(())
    }
}

impl Selection {
    fn new(segments: &[Segment], path: &Span) -> Selection {
        let branch = |(segment, rest): (&Segment, _)| {
            let name = if let Segment::Key(name) = segment { name } else { "" };
            Branch {
                segment: segment.clone(),
                name: Name::new(name),
                key: Key::new(name),
                selection: Selection::new(rest, path),
            }
        };
        Selection { path: path.clone(), branches: segments.split_first().map(branch).into_iter().collect() }
    }

    fn add(&mut self, segments: &[Segment], path: &Span) -> Result<(), Problem> {
        let (reason, help) = match (segments, self.branches.first().map(|branch| &branch.segment)) {
            ([], None) => ("they are the same", "remove one of them"),
            ([], Some(_)) | ([_, ..], None) => {
                ("one lies inside the other", "keep the shorter for all of it, or the longer for a part")
            }
            ([segment, rest @ ..], _)
                if let Some(same) = self.branches.iter().position(|branch| branch.segment == *segment) =>
            {
                return self.branches[same].selection.add(rest, path);
            }
            ([Segment::Key(_), ..], Some(Segment::Key(_))) => {
                self.branches.append(&mut Selection::new(segments, path).branches);
                return Ok(());
            }
            ([Segment::Key(_), ..], _) | (_, Some(Segment::Key(_))) => {
                ("one value cannot be both an array and an object", "remove one of them")
            }
            _ => ("they select different parts of one array", "use one slice, such as [0:2], or [] for every element"),
        };
        let problem = Problem::new(format!("these paths conflict: {reason}"), self.path.clone()).with_help(help);
        Err(Problem { spans: vec![self.path.clone(), path.clone()], ..problem })
    }

    fn apply_or_empty(&self, value: &Value, output: &mut impl Output) -> Result<()> {
        if !self.apply(value, output)? {
            let start = output.open(Kind::Object);
            output.close(start, Kind::Object);
        }
        Ok(())
    }

    /// Returns whether anything matched. If nothing did, nothing is written.
    fn apply(&self, value: &Value, output: &mut impl Output) -> Result<bool> {
        let Some(Branch { segment, selection, .. }) = self.branches.first() else {
            return output.value(value).map(|()| true);
        };
        let kind = if matches!(segment, Segment::Key(_)) { Kind::Object } else { Kind::Array };
        if matches!(segment, Segment::Slice(..)) && value.kind() == Kind::String && selection.branches.is_empty() {
            return output.value(&value.index(&segment.to_key())?).map(|()| true);
        } else if value.kind() != kind {
            return Ok(false);
        }
        let (start, mut matched) = (output.open(kind), false);
        match segment {
            Segment::Key(_) => {
                for branch in &self.branches {
                    matched |= branch.apply_to_member(value, output)?;
                }
            }
            Segment::Index(index) => {
                matched = value.at(*index).map_or(Ok(false), |element| selection.apply(&element, output))?
            }
            Segment::Slice(..) | Segment::Each => {
                let elements =
                    if *segment == Segment::Each { value.iterate() } else { value.index(&segment.to_key())?.iterate() };
                for element in elements? {
                    selection.apply_or_empty(&element, output)?;
                    output.separate();
                }
                matched = true;
            }
        }
        if matched {
            output.close(start, kind)
        } else {
            output.take_back(start)
        }
        Ok(matched)
    }
}

impl Branch {
    #[inline]
    fn apply_to_member(&self, object: &Value, output: &mut impl Output) -> Result<bool> {
        let member = match object {
            Value::Span(_, node, document) => {
                document.descendant(*node, from_ref(&self.name)).map(|node| document.value(node))
            }
            _ => object.get(&self.name.bytes),
        };
        let Some(member) = &member else { return Ok(false) };
        let start = output.key(&self.key, object);
        let matched = self.selection.apply(member, output)?;
        if matched {
            output.separate()
        } else {
            output.take_back(start)
        }
        Ok(matched)
    }
}

impl Engine for Projection {
    fn code(&self, _: &Rc<Runtime>) -> Code {
        let projection = self.clone();
        Code::One(Box::new(move |message| Ok(projection.built(message)?)))
    }

    fn demand(&self, output: &Demand) -> Demand {
        let kept = if *output == Demand::COPIED && self.leading_keys.is_empty() { output } else { &Demand::WHOLE };
        let start = if self.leading_keys.is_empty() { Demand::default() } else { Demand::WHOLE };
        self.paths.iter().fold(start, |all, (path, _)| all.and(Segment::demand(&path.segments, kept.clone())))
    }

    fn fold(&self, elements: Elements, wish: Wish) -> Option<Fold> {
        let Elements::Array(keys) = elements else { return None };
        (wish.allows_text && self.leading_keys.is_empty()).then(|| self.fold_array(keys))?
    }

    /// The selected spans are copied straight to the output.
    fn code_for_text(&self, style: Style, inspector: Option<Box<dyn Inspector>>, _: &Rc<Runtime>) -> Option<TextCode> {
        // A result that is written this way must be an object or an array, which `.` alone may not give.
        let projection = Some(self.clone())
            .filter(|_| !self.root.branches.is_empty() && style.is_verbatim() && inspector.is_none())?;
        Some((None, Box::new(move |message, output| Ok(projection.apply(message, &mut Text(output))?))))
    }

    fn reads(&self) -> Vec<Path> {
        self.paths.iter().map(|(path, _)| path.clone()).collect()
    }
}
