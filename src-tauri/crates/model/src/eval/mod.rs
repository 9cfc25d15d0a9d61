//! Evaluates expressions in one world, in three-valued (Kleene) logic.

mod derive;
mod quantify;

use foldhash::HashSet;
use smallvec::SmallVec;

use crate::{Args, Atom, Binder, Clause, Date, Expr, FactId, IdVec, Model, ObjectId, Value, World};

pub(crate) type Scope = SmallVec<ObjectId, 8>;

/// Evaluates expressions in one world. It remembers the rules that it has worked out, so reuse it.
pub struct Evaluator<'a> {
    pub(crate) model: &'a Model,
    pub(crate) world: &'a World,
    today: Date,
    overflowed: bool,
    derived: derive::Table,
    guards: quantify::Guards<'a>,
    /// While tracing: the facts that actions can write, whose atoms no short cut may pass over.
    written: Option<&'a IdVec<FactId, bool>>,
    reads: Vec<Read>,
}

#[derive(Clone)]
enum Read {
    Fact(Atom),
    /// An entry of the table of derived facts.
    Derived(usize),
}

impl<'a> Evaluator<'a> {
    pub fn new(model: &'a Model, world: &'a World, today: Date) -> Evaluator<'a> {
        let (derived, guards) = Default::default();
        Evaluator { model, world, today, overflowed: false, derived, guards, written: None, reads: Vec::new() }
    }

    /// Records what each result rests on, for [`Evaluator::take_reads`]. `written` is [`Model::written_facts`].
    pub fn tracing(self, written: &'a IdVec<FactId, bool>) -> Evaluator<'a> {
        Evaluator { written: Some(written), ..self }
    }

    /// The atoms that the results since the last call rest on: steps that leave them alone leave the results alone.
    /// An `or` rests only on its first true part, and a rule on the stored facts beneath it.
    pub fn take_reads(&mut self) -> Vec<Atom> {
        let mut atoms: Vec<Atom> = Vec::new();
        let mut seen: HashSet<usize> = HashSet::default();
        while let Some(read) = self.reads.pop() {
            match read {
                Read::Fact(atom) => atoms.push(atom),
                Read::Derived(entry) if seen.insert(entry) => self.reads.extend_from_slice(self.derived.reads(entry)),
                Read::Derived(_) => {}
            }
        }
        atoms.sort_unstable();
        atoms.dedup();
        atoms
    }

    /// Whether a number or a date has left its range. Its value was taken as unknown.
    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    pub(crate) fn move_to(&mut self, today: Date) {
        if today != self.today {
            // Reads so far may point into the table, which holds values for the old date.
            self.reads = self.take_reads().into_iter().map(Read::Fact).collect();
            (self.today, self.derived) = (today, derive::Table::default());
        }
    }

    /// The value of `expr`, where `args` are the values of the parameters in scope.
    pub fn value(&mut self, expr: &Expr, args: &[ObjectId]) -> Value {
        self.eval(expr, &mut Scope::from(args))
    }

    /// Whether a condition is true: neither false nor unknown.
    pub fn holds(&mut self, condition: &Expr, args: &[ObjectId]) -> bool {
        self.value(condition, args) == Value::TRUE
    }

    pub fn all_hold(&mut self, clauses: &[Clause], args: &[ObjectId]) -> bool {
        self.first_unmet(clauses, args).is_none()
    }

    /// The index of the first clause that doesn't hold.
    pub fn first_unmet(&mut self, clauses: &[Clause], args: &[ObjectId]) -> Option<usize> {
        clauses.iter().position(|clause| !self.holds(&clause.expr, args))
    }

    pub(crate) fn eval(&mut self, expr: &Expr, scope: &mut Scope) -> Value {
        match expr {
            Expr::Const(value) => value.clone(),
            Expr::Var(var) => Value::Object(scope[*var as usize]),
            Expr::Today => Value::Date(self.today),
            Expr::Fact(fact, args) => self.args(args, scope).map_or(Value::Unknown, |args| self.read(*fact, &args)),
            Expr::Rule(rule, args) => self.args(args, scope).map_or(Value::Unknown, |args| self.derive(*rule, args)),
            Expr::Not(part) => self.eval(part, scope).as_bool().map(|truth| !truth).into(),
            Expr::And(parts) => self.junction(false, parts, scope),
            Expr::Or(parts) => self.junction(true, parts, scope),
            Expr::All(vars, body) => self.quantifier(false, vars, body, scope),
            Expr::Any(vars, body) => self.quantifier(true, vars, body, scope),
            Expr::Known(part) => Value::Bool(self.eval(part, scope).is_known()),
            Expr::Compare(op, parts) => op.apply(&self.eval(&parts[0], scope), &self.eval(&parts[1], scope)).into(),
            Expr::Arith(op, parts) => {
                let result = op.apply(&self.eval(&parts[0], scope), &self.eval(&parts[1], scope));
                self.in_range(result)
            }
            Expr::Function(function, part) => {
                let result = function.apply(&self.eval(part, scope), &self.model.holidays);
                self.in_range(result)
            }
            Expr::If(parts) => match self.eval(&parts[0], scope).as_bool() {
                Some(truth) => self.eval(&parts[if truth { 1 } else { 2 }], scope),
                None => Value::Unknown,
            },
        }
    }

    fn in_range(&mut self, result: Option<Value>) -> Value {
        self.overflowed |= result.is_none();
        result.unwrap_or_default()
    }

    /// `None` if an argument is unknown.
    pub(crate) fn args(&mut self, args: &[Expr], scope: &mut Scope) -> Option<Args> {
        let object = |arg: &Expr| match arg {
            Expr::Var(var) => Some(scope[*var as usize]),
            _ => self.eval(arg, scope).as_object(),
        };
        args.iter().map(object).collect()
    }

    fn read(&mut self, fact: FactId, args: &[ObjectId]) -> Value {
        if self.written.is_some() {
            self.reads.push(Read::Fact(Atom::new(fact, args)));
        }
        self.world.lookup(fact, args).clone()
    }

    /// `or` where `decisive` is true, `and` where it is false.
    fn junction(&mut self, decisive: bool, parts: &[Expr], scope: &mut Scope) -> Value {
        let mut tally = Tally { decisive, first_read: self.reads.len(), result: Some(!decisive) };
        parts.iter().all(|part| tally.add(self, part, scope));
        tally.result.into()
    }

    fn quantifier(&mut self, decisive: bool, vars: &[Binder], body: &Expr, scope: &mut Scope) -> Value {
        let mut tally = Tally { decisive, first_read: self.reads.len(), result: Some(!decisive) };
        self.for_each(vars, Some((body, decisive)), scope, &mut |eval, scope| tally.add(eval, body, scope));
        tally.result.into()
    }
}

/// An `and` or an `or`, part-way through.
struct Tally {
    decisive: bool,
    first_read: usize,
    result: Option<bool>,
}

impl Tally {
    /// Returns whether the result is still open.
    fn add(&mut self, eval: &mut Evaluator<'_>, part: &Expr, scope: &mut Scope) -> bool {
        let mark = eval.reads.len();
        match eval.eval(part, scope).as_bool() {
            Some(truth) if truth == self.decisive => {
                eval.reads.drain(self.first_read..mark);
                self.result = Some(truth);
                return false;
            }
            Some(_) => {}
            None => self.result = None,
        }
        true
    }
}
