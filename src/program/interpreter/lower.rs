//! From our terms to jaq-core's. Where its meaning differs from jq's, a native of ours steps in.

use jaq_core::load::Arena;
use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{self, BinaryOp, Def, Pattern};
use jaq_core::ops::{Cmp, Math};
use jaq_core::path::{Opt, Part, Path};

use crate::program::builtins::Builtin;
use crate::program::term::{Argument, Constant, Count, Id, Node, Routine, Term};
use crate::value::{Arithmetic, Comparison, Value, descend};

type Lowered<'a> = parse::Term<&'a str>;

pub struct Lowering<'a> {
    pub arena: &'a Arena,
    pub builtins: Vec<&'static Builtin>,
    pub constants: Vec<Value>,
    pub has_timeout: bool,
    /// Inside a routine that takes filters: at most how many bindings one call of it adds to a chain of them.
    pub bindings_per_call: Option<usize>,
}

/// An extra parameter of each routine that takes filters: how many bindings those filters hold on to. See
/// `Runtime::enter_with_filters` for why that is counted.
const CHAINED: &str = "$chained";

fn binary<'a>(left: Lowered<'a>, operator: BinaryOp<&'a str>, right: Lowered<'a>) -> Lowered<'a> {
    Lowered::BinOp(Box::new(left), operator, Box::new(right))
}

fn pipe<'a>(left: Lowered<'a>, right: Lowered<'a>) -> Lowered<'a> {
    binary(left, BinaryOp::Pipe(None), right)
}

fn bind<'a>(source: Lowered<'a>, variable: &'a str, body: Lowered<'a>) -> Lowered<'a> {
    binary(source, BinaryOp::Pipe(Some(Pattern::Var(variable))), body)
}

fn comma<'a>(left: Lowered<'a>, right: Lowered<'a>) -> Lowered<'a> {
    binary(left, BinaryOp::Comma, right)
}

fn call<'a, const N: usize>(name: &'a str, arguments: [Lowered<'a>; N]) -> Lowered<'a> {
    Lowered::Call(name, arguments.into())
}

fn access<'a>(part: Part<Lowered<'a>>) -> Lowered<'a> {
    Lowered::Path(Box::new(Lowered::Id), Path(vec![(part, Opt::Essential)]))
}

/// `def again: _enter | body; again`
fn looping(body: Lowered<'_>) -> Lowered<'_> {
    Lowered::Def(
        vec![Def { name: "again", args: Vec::new(), body: pipe(call("_enter", []), body) }],
        Box::new(call("again", [])),
    )
}

impl<'a> Lowering<'a> {
    fn text(&self, text: String) -> &'a str {
        self.arena.alloc(text)
    }

    pub fn variable(&self, id: Id) -> &'a str {
        self.text(format!("$v{id}"))
    }

    fn function(&self, id: Id) -> &'a str {
        self.text(format!("f{id}"))
    }

    fn number(&self, number: usize) -> Lowered<'a> {
        Lowered::Num(self.text(number.to_string()))
    }

    pub fn routine(&mut self, routine: &Routine) -> Def<&'a str> {
        let parameters = routine.parameters.iter();
        let args = parameters.map(|parameter| {
            if parameter.is_closure { self.function(parameter.id) } else { self.variable(parameter.id) }
        });
        let (name, mut args) = (self.function(routine.id), Vec::from_iter(args));
        if !routine.takes_closures() {
            return Def { name, args, body: pipe(call("_enter", []), self.term(&routine.body)) };
        }
        args.push(CHAINED);
        let bindings = routine.body.descendants().map(|part| match &part.node {
            Node::Bind { .. } | Node::Fold { .. } | Node::Label(..) => 1,
            Node::Define(inner, _) => inner.parameters.len(),
            Node::Arithmetic(left, _, right) | Node::Comparison(left, _, right) => {
                usize::from(!left.is_atom() && !right.is_atom())
            }
            _ => 0,
        });
        let outer = self.bindings_per_call.replace(args.len() + bindings.sum::<usize>());
        let body = pipe(call("_enter_with_filters", [Lowered::Var(CHAINED)]), self.term(&routine.body));
        self.bindings_per_call = outer;
        Def { name, args, body }
    }

    fn call_of_routine(&mut self, id: Id, arguments: &[Argument]) -> Lowered<'a> {
        // A filter that calls the filter before it is a recursion too.
        let mut lowered = Vec::from_iter(arguments.iter().map(|Argument { term, is_closure }| match is_closure {
            true => pipe(call("_enter", []), self.term(term)),
            false => self.term(term),
        }));
        if arguments.iter().any(|argument| argument.is_closure) {
            lowered.push(self.bindings_per_call.map_or(Lowered::Num("0"), |more| {
                binary(Lowered::Var(CHAINED), BinaryOp::Math(Math::Add), self.number(more))
            }));
        }
        Lowered::Call(self.function(id), lowered)
    }

    pub fn term(&mut self, term: &Term) -> Lowered<'a> {
        descend(|| self.node(&term.node))
    }

    /// Halving keeps a long list from becoming a deep tree.
    fn joined(&mut self, terms: &[&Term], join: fn(Lowered<'a>, Lowered<'a>) -> Lowered<'a>) -> Lowered<'a> {
        match terms {
            [] => call("_empty", []),
            [only] => self.term(only),
            _ => {
                let (left, right) = terms.split_at(terms.len() / 2);
                join(self.joined(left, join), self.joined(right, join))
            }
        }
    }

    fn node(&mut self, node: &Node) -> Lowered<'a> {
        match node {
            Node::Identity => Lowered::Id,
            Node::Empty => call("_empty", []),
            Node::Constant(constant) => self.constant(constant),
            Node::Variable(id) => Lowered::Var(self.variable(*id)),
            Node::Index(key) => access(Part::Index(self.term(key))),
            Node::Iterate => pipe(call("_enter", []), access(Part::Range(None, None))),
            Node::Pipe(steps) => self.joined(&Vec::from_iter(steps), pipe),
            Node::Comma(terms) => self.joined(&Vec::from_iter(terms), comma),
            Node::Array(inner) => call("_collect", [self.term(inner)]),
            Node::Object(operands) => call("_object", [self.joined(&Vec::from_iter(operands), comma)]),
            Node::Arithmetic(left, operator, right) => self.operator(left, BinaryOp::Math(math(*operator)), right),
            // jaq-core's own comparisons cannot fail, and so cannot be stopped.
            Node::Comparison(left, operator, right) if self.has_timeout => {
                let order = self.term(&Term::builtin("_order", vec![(**left).clone(), (**right).clone()]));
                binary(order, BinaryOp::Cmp(comparison(*operator)), Lowered::Num("0"))
            }
            Node::Comparison(left, operator, right) => self.operator(left, BinaryOp::Cmp(comparison(*operator)), right),
            Node::Builtin(builtin, operands) => {
                self.builtins.push(builtin);
                let position = self.number(self.builtins.len() - 1);
                call("_builtin", [position, self.joined(&Vec::from_iter(operands.iter().rev()), comma)])
            }
            Node::Library(name, operands) => {
                let names =
                    Vec::from_iter((0..operands.len()).map(|position| self.text(format!("$operand{position}"))));
                let call = Lowered::Call(self.text(name.clone()), names.iter().copied().map(Lowered::Var).collect());
                operands.iter().zip(names).fold(call, |body, (operand, name)| bind(self.term(operand), name, body))
            }
            Node::Alternative(left, right) => binary(self.term(left), BinaryOp::Alt, self.term(right)),
            Node::If { condition, then, otherwise } => {
                Lowered::IfThenElse(vec![(self.term(condition), self.term(then))], Some(Box::new(self.term(otherwise))))
            }
            Node::Try { body, handler } => Lowered::TryCatch(
                Box::new(self.term(body)),
                Some(Box::new(pipe(call("_caught", []), self.term(handler)))),
            ),
            Node::Bind { source, variable, body } => bind(self.term(source), self.variable(*variable), self.term(body)),
            Node::Fold { source, variable, initial, update, extract } => {
                self.fold(source, *variable, initial, update, extract.as_deref())
            }
            Node::Label(id, body) => Lowered::Label(self.variable(*id), Box::new(self.term(body))),
            Node::Break(id) => Lowered::Break(self.variable(*id)),
            Node::Update { paths, with, .. } => call("_update", [self.term(paths), self.term(with)]),
            Node::Paths(inner) | Node::Once(inner) => self.term(inner),
            Node::Any(source) => call("_any", [self.term(source)]),
            Node::Window { skip, take, source } => {
                call("_window", [self.term(skip), self.term(take), self.term(source)])
            }
            Node::Recurse(next) => looping(comma(Lowered::Id, pipe(self.term(next), call("again", [])))),
            Node::Until { condition, next } => {
                let otherwise = pipe(self.term(next), call("again", []));
                looping(Lowered::IfThenElse(vec![(self.term(condition), Lowered::Id)], Some(Box::new(otherwise))))
            }
            Node::Define(routine, body) => Lowered::Def(vec![self.routine(routine)], Box::new(self.term(body))),
            Node::Call(id, arguments) => self.call_of_routine(*id, arguments),
        }
    }

    fn constant(&mut self, constant: &Constant) -> Lowered<'a> {
        match constant.to_value() {
            Value::Integer(integer) if i32::try_from(integer).is_ok() => Lowered::Num(self.text(integer.to_string())),
            _ if let Constant::String(text) = constant => {
                Lowered::Str(None, vec![StrPart::Str(self.text(text.clone()))])
            }
            value => {
                self.constants.push(value);
                call("_constant", [self.number(self.constants.len() - 1)])
            }
        }
    }

    /// jq evaluates the right operand first, and jaq-core the left.
    fn operator(&mut self, left: &Term, operator: BinaryOp<&'a str>, right: &Term) -> Lowered<'a> {
        if left.is_atom() || right.is_atom() {
            return binary(self.term(left), operator, self.term(right));
        }
        bind(self.term(right), "$right", binary(self.term(left), operator, Lowered::Var("$right")))
    }

    /// jaq-core continues a fold from every value of the update, and jq from the last one only.
    fn fold(
        &mut self,
        source: &Term,
        variable: Id,
        initial: &Term,
        update: &Term,
        extract: Option<&Term>,
    ) -> Lowered<'a> {
        let (source, variable, initial) = (self.term(source), self.variable(variable), self.term(initial));
        if update.count == Count::One {
            let keyword = if extract.is_some() { "foreach" } else { "reduce" };
            let parts = [initial, self.term(update)].into_iter().chain(extract.map(|extract| self.term(extract)));
            return Lowered::Fold(keyword, Box::new(source), Pattern::Var(variable), parts.collect());
        }
        let Some(extract) = extract else {
            return Lowered::Fold(
                "reduce",
                Box::new(source),
                Pattern::Var(variable),
                vec![initial, call("_last", [self.term(update)])],
            );
        };
        // A filter that is passed to a native cannot be given a variable, so it gets `[item, state]`.
        let element = |position| access(Part::Index(Lowered::Num(position)));
        let [update, extract] =
            [update, extract].map(|part| bind(element("0"), variable, pipe(element("1"), self.term(part))));
        call("_foreach", [initial, source, update, extract])
    }
}

fn math(operator: Arithmetic) -> Math {
    match operator {
        Arithmetic::Add => Math::Add,
        Arithmetic::Subtract => Math::Sub,
        Arithmetic::Multiply => Math::Mul,
        Arithmetic::Divide => Math::Div,
        Arithmetic::Remainder => Math::Rem,
    }
}

fn comparison(operator: Comparison) -> Cmp {
    match operator {
        Comparison::Equal => Cmp::Eq,
        Comparison::NotEqual => Cmp::Ne,
        Comparison::Less => Cmp::Lt,
        Comparison::LessOrEqual => Cmp::Le,
        Comparison::Greater => Cmp::Gt,
        Comparison::GreaterOrEqual => Cmp::Ge,
    }
}
