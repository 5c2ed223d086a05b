//! Stock jaq has no limits on time, memory or depth. So its syntax tree, for a program and for jaq's own definitions,
//! is rewritten with *guards*: calls of natives that hand their input on if `limits` allows. None changes a result.

pub mod limits;

use std::cell::Cell;

use jaq_core::load::Arena;
use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Def, Term};
use jaq_core::ops::Math;
use jaq_core::path::Part;

type Tree<'a> = Term<&'a str>;

/// How many bindings the filters passed to recursive functions hold on to: see `Runtime::enter_with_filters`.
pub const CHAINED: &str = "$_chained";

/// Natives that copy their input, with the bytes that they may take for each of its bytes or elements.
const COPYING: [(&str, &[&str]); 4] = [
    ("3", &["ascii_downcase", "ascii_upcase", "encode_base64", "decode_base64", "decode_uri", "unescape_html"]),
    ("18", &["escape_html", "escape_sh", "encode_uri", "implode", "reverse"]),
    (
        "48",
        &[
            "explode",
            "keys_unsorted",
            "indices",
            "fromjson",
            "fromyaml",
            "fromtoml",
            "fromxml",
            "fromcbor",
            "fromcsv",
            "fromtsv",
        ],
    ),
    ("128", &["split", "key_values", "sort", "sort_by", "group_by"]),
];
/// Natives that make an object for every match.
const MATCHING: [&str; 3] = ["matches", "split_matches", "split_"];
/// Natives that write out all that is inside their input.
const PRINTING: [&str; 8] = ["tojson", "tobytes", "toyaml", "totoml", "toxml", "tocbor", "tocsv", "totsv"];

pub struct Guards<'a> {
    pub arena: &'a Arena,
    /// jaq's own definitions loop only by recursion, folds and arrays, and so need fewer guards.
    pub is_stock: bool,
    /// How many `*` have been guarded. Each gets a number, by which its two factors find each other at run time.
    pub products: &'a Cell<usize>,
}

fn call<'a, const N: usize>(name: &'a str, arguments: [Tree<'a>; N]) -> Tree<'a> {
    Term::Call(name, arguments.into())
}

fn pipe<'a>(left: Tree<'a>, right: Tree<'a>) -> Tree<'a> {
    Term::BinOp(Box::new(left), BinaryOp::Pipe(None), Box::new(right))
}

fn before<'a>(term: &mut Tree<'a>, guard: Tree<'a>) {
    *term = pipe(guard, std::mem::take(term));
}

fn after<'a>(term: &mut Tree<'a>, guard: Tree<'a>) {
    *term = pipe(std::mem::take(term), guard);
}

fn is_literal(term: &Tree) -> bool {
    match term {
        Term::Str(None, parts) => parts.iter().all(|part| !matches!(part, StrPart::Term(_))),
        term => matches!(term, Term::Num(_)),
    }
}

/// The terms directly inside `term`, other than the keys of patterns.
fn children<'t, 'a>(term: &'t mut Tree<'a>) -> Vec<&'t mut Tree<'a>> {
    match term {
        Term::Id | Term::Recurse | Term::Num(_) | Term::Break(_) | Term::Var(_) => Vec::new(),
        Term::Str(_, parts) => {
            parts.iter_mut().filter_map(|part| if let StrPart::Term(term) = part { Some(term) } else { None }).collect()
        }
        Term::Arr(inner) => inner.as_deref_mut().into_iter().collect(),
        Term::Obj(members) => members.iter_mut().flat_map(|(key, value)| [key].into_iter().chain(value)).collect(),
        Term::Neg(inner) | Term::Label(_, inner) => vec![inner],
        Term::BinOp(left, _, right) => vec![left, right],
        Term::Fold(_, source, _, parts) => [&mut **source].into_iter().chain(parts).collect(),
        Term::TryCatch(body, handler) => [&mut **body].into_iter().chain(handler.as_deref_mut()).collect(),
        Term::IfThenElse(branches, otherwise) => branches
            .iter_mut()
            .flat_map(|(condition, then)| [condition, then])
            .chain(otherwise.as_deref_mut())
            .collect(),
        Term::Def(definitions, body) => {
            definitions.iter_mut().map(|definition| &mut definition.body).chain([&mut **body]).collect()
        }
        Term::Call(_, arguments) => arguments.iter_mut().collect(),
        Term::Path(start, path) => {
            let keys = path.0.iter_mut().flat_map(|(part, _)| match part {
                Part::Index(key) => [Some(key), None],
                Part::Range(from, to) => [from.as_mut(), to.as_mut()],
            });
            keys.flatten().chain([&mut **start]).collect()
        }
    }
}

fn count(term: &mut Tree, is_wanted: &impl Fn(&Tree) -> bool) -> usize {
    usize::from(is_wanted(term)) + children(term).into_iter().map(|child| count(child, is_wanted)).sum::<usize>()
}

impl<'a> Guards<'a> {
    fn number(&self, number: usize) -> Tree<'a> {
        Term::Num(self.arena.alloc(number.to_string()))
    }

    pub fn definition(&self, definition: &mut Def<&'a str>) {
        self.term(&mut definition.body);
        self.entry(definition);
    }

    /// Guards the start of a function's body.
    fn entry(&self, Def { name, args, body }: &mut Def<&'a str>) {
        let is_recursive =
            count(body, &|part| matches!(part, Term::Call(called, with) if called == name && with.len() == args.len()))
                > 0;
        if !is_recursive || args.iter().all(|parameter| parameter.starts_with('$')) {
            if is_recursive || !self.is_stock {
                before(body, call("_enter", []));
            }
            return;
        }
        // `def f(g): body` becomes `def f(g): def _f(g; $_chained): (def f(g): _f(g; more); body); _f(g; more)`.
        let binds =
            |part: &Tree| matches!(part, Term::BinOp(_, BinaryOp::Pipe(Some(_)), _) | Term::Fold(..) | Term::Label(..));
        // A generous count of the bindings that one call adds.
        let more = self.number(2 * args.len() + 1 + 2 * count(body, &binds));
        let arguments = args.iter().map(|&parameter| match parameter.starts_with('$') {
            true => Term::Var(parameter),
            false => pipe(call("_enter", []), call(parameter, [])),
        });
        let chained = Term::BinOp(Box::new(Term::Var(CHAINED)), BinaryOp::Math(Math::Add), Box::new(more));
        let counting_name: &str = self.arena.alloc(format!("_counting_{name}"));
        let onward = Term::Call(counting_name, arguments.chain([chained]).collect());
        let again = Def { name: *name, args: args.clone(), body: onward.clone() };
        let inner = pipe(
            call("_enter_with_filters", [Term::Var(CHAINED)]),
            Term::Def(vec![again], Box::new(std::mem::take(body))),
        );
        let counting = Def { name: counting_name, args: args.iter().copied().chain([CHAINED]).collect(), body: inner };
        *body = Term::Def(vec![counting], Box::new(onward));
    }

    pub fn term(&self, term: &mut Tree<'a>) {
        children(term).into_iter().for_each(|child| self.term(child));
        let copying = |operand: &mut Tree<'a>, bytes| {
            if !is_literal(operand) {
                after(operand, call("_copying", [Term::Num(bytes)]));
            }
        };
        match term {
            Term::Def(definitions, _) => definitions.iter_mut().for_each(|definition| self.entry(definition)),
            Term::Fold(_, _, _, parts) => {
                parts.iter_mut().skip(1).take(1).for_each(|update| before(update, call("_enter", [])))
            }
            Term::Arr(Some(inner)) => *term = call("_collect", [std::mem::take(inner)]),
            Term::Obj(_) => after(term, call("_built", [])),
            Term::BinOp(_, BinaryOp::Assign | BinaryOp::Update, right) => {
                after_addend(right);
                *term = pipe(call("_copying", [Term::Num("1")]), pipe(std::mem::take(term), call("_built", [])));
            }
            Term::BinOp(left, BinaryOp::Math(Math::Sub), right) if !is_literal(left) && !is_literal(right) => {
                [left, right].into_iter().for_each(|operand| copying(operand, "48"));
            }
            Term::Str(..) => children(term).into_iter().for_each(|part| after(part, call("_printing", []))),
            Term::BinOp(left, BinaryOp::Math(Math::Add), right) => {
                [left, right].into_iter().for_each(|operand| after_addend(operand))
            }
            Term::BinOp(_, BinaryOp::UpdateMath(Math::Add), right) => after_addend(right),
            Term::BinOp(left, BinaryOp::Math(Math::Div), right) if !matches!(**right, Term::Num(_)) => {
                copying(left, "128")
            }
            Term::BinOp(left, BinaryOp::Math(Math::Mul) | BinaryOp::UpdateMath(Math::Mul), right) => {
                let product = self.products.replace(self.products.get() + 1);
                after(left, call("_factor", [self.number(2 * product)]));
                after(right, call("_factor", [self.number(2 * product + 1)]));
            }
            Term::Call("range", arguments) if arguments.len() == 3 => after(term, call("_enter", [])),
            Term::Call(name, _) if PRINTING.contains(name) || name.starts_with('@') => {
                before(term, call("_printing", []))
            }
            Term::Call(name, _) if MATCHING.contains(name) => before(term, call("_copying", [Term::Num("128")])),
            Term::Call(name, _) if let Some((bytes, _)) = COPYING.iter().find(|(_, names)| names.contains(name)) => {
                before(term, call("_copying", [Term::Num(bytes)]));
            }
            Term::Recurse => *term = pipe(Term::Recurse, pipe(call("_enter", []), call("_copying", [Term::Num("48")]))),
            Term::Path(_, path)
                if !self.is_stock && path.0.iter().any(|(part, _)| matches!(part, Part::Range(None, None))) =>
            {
                after(term, call("_enter", []));
            }
            _ => {}
        }
    }
}

fn after_addend(operand: &mut Tree) {
    if !is_literal(operand) {
        after(operand, call("_addend", []));
    }
}
