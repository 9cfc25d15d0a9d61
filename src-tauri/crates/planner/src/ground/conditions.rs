//! Instantiates expressions. A three-valued condition becomes two two-valued ones: that it is true, and that it is
//! false.

use foldhash::HashMap;
use smallvec::SmallVec;
use telos_model::{Args, Binder, Compare, Expr, FactId, Kind, Model, ObjectId, RuleId, Value};

use super::{AtomId, Cond, Ground, Node, Val};
use crate::Limit;
use crate::meter::Meter;
use crate::terms::TermId;

/// The most nodes that evaluating one number may visit, once rules are written out.
const MAX_TERM: u32 = 1 << 18;

/// Alternatives, each with its condition. Exactly one holds in any state.
pub(super) type Cases<T> = SmallVec<(T, Cond), 1>;

/// What the rules have come to so far. They are keyed by the term for `today` too.
#[derive(Default)]
pub(super) struct Memo {
    conditions: HashMap<(RuleId, Args, TermId, bool), Cond>,
    terms: HashMap<(RuleId, Args, TermId), TermId>,
    values: HashMap<(RuleId, Args, TermId), Cases<Val>>,
    undefined: Vec<(Cond, RuleId, Args, TermId, bool)>,
    today: TermId,
}

pub struct Instantiator<'a> {
    pub(super) model: &'a Model,
    pub(super) ground: &'a mut Ground,
    meter: &'a mut Meter,
    /// The objects for the variables in scope.
    pub(super) scope: Vec<ObjectId>,
    pub(super) today: TermId,
    /// Once set, results are meaningless and loops end early.
    stop: Option<Limit>,
}

impl<'a> Instantiator<'a> {
    pub fn new(model: &'a Model, ground: &'a mut Ground, meter: &'a mut Meter) -> Instantiator<'a> {
        Instantiator { model, today: ground.memo.today, ground, meter, scope: Vec::new(), stop: None }
    }

    pub(super) fn set_clock(&mut self, clock: TermId) {
        (self.today, self.ground.memo.today) = (clock, clock);
    }

    /// The condition that `expr` holds, with these objects for the parameters in scope.
    pub fn condition(&mut self, expr: &Expr, args: &[ObjectId]) -> Result<Cond, Limit> {
        self.scope = args.to_vec();
        let cond = self.truth(expr, true);
        self.finish().map(|()| cond)
    }

    /// Defines the atoms of recursive rules that have come up, and follows up what has become possible.
    pub(super) fn finish(&mut self) -> Result<(), Limit> {
        while let Some((derived, rule, args, today, certain)) = self.ground.memo.undefined.pop()
            && self.proceed()
        {
            let outer = std::mem::replace(&mut self.today, today);
            let body = self.within(rule, &args, |this, body| this.truth(body, certain));
            let definition = if certain { body } else { self.negate(body) };
            self.ground.define(derived, definition);
            self.today = outer;
        }
        self.ground.settle();
        self.status()
    }

    pub(super) fn status(&self) -> Result<(), Limit> {
        self.stop.map_or(Ok(()), Err)
    }

    /// Counts a unit of work. False once a limit is met.
    #[inline]
    pub(super) fn proceed(&mut self) -> bool {
        if self.meter.due(4) && self.stop.is_none() {
            self.stop = if self.ground.is_too_large() {
                Some(Limit::Size)
            } else {
                self.meter.check(self.ground.bytes()).err()
            };
        }
        self.stop.is_none()
    }

    /// Stops for size, unless something else came first.
    pub(super) fn give_up(&mut self) {
        self.stop.get_or_insert(Limit::Size);
    }

    pub(super) fn negate(&mut self, cond: Cond) -> Cond {
        self.ground.negate(self.model, cond)
    }

    /// The condition that `expr` is known and has this truth value.
    pub(super) fn truth(&mut self, expr: &Expr, want: bool) -> Cond {
        match expr {
            Expr::Const(value) => Cond::from(*value == Value::Bool(want)),
            Expr::Fact(fact, args) => self.by_args(args, |this, args| this.has(*fact, args, &Value::Bool(want))),
            Expr::Rule(rule, args) => self.by_args(args, |this, args| this.rule_truth(*rule, args, want)),
            Expr::Not(part) => self.truth(part, !want),
            Expr::And(parts) | Expr::Or(parts) => {
                let mut tally = Tally::new(matches!(expr, Expr::And(_)) == want);
                parts.iter().all(|part| tally.add(self.truth(part, want)));
                self.ground.junction(tally.all, &tally.parts)
            }
            Expr::All(vars, body) | Expr::Any(vars, body) => {
                let mut tally = Tally::new(matches!(expr, Expr::All(..)) == want);
                self.for_each(vars, &mut |this| tally.add(this.truth(body, want)));
                self.ground.junction(tally.all, &tally.parts)
            }
            Expr::Known(part) => {
                let unknown = self.unknown(part);
                if want { self.negate(unknown) } else { unknown }
            }
            Expr::Compare(op, parts) => self.compare(if want { *op } else { op.negated() }, &parts[0], &parts[1]),
            Expr::If(parts) => {
                let branches = [(true, &parts[1]), (false, &parts[2])].map(|(truth, branch)| {
                    let both = [self.truth(&parts[0], truth), self.truth(branch, want)];
                    self.ground.and(&both)
                });
                self.ground.or(&branches)
            }
            Expr::Var(_) | Expr::Today | Expr::Arith(..) | Expr::Function(..) => Ground::FALSE,
        }
    }

    /// Calls `visit` with each binding of `vars` in scope, until it returns false.
    pub(super) fn for_each(&mut self, vars: &[Binder], visit: &mut dyn FnMut(&mut Self) -> bool) -> bool {
        let Some((var, rest)) = vars.split_first() else { return self.proceed() && visit(self) };
        self.model.types[var.of].objects().iter().all(|object| {
            self.scope.push(*object);
            let open = self.for_each(rest, visit);
            self.scope.pop();
            open
        })
    }

    #[inline]
    fn has(&mut self, fact: FactId, args: &[ObjectId], value: &Value) -> Cond {
        if !self.ground.atoms.fluent[fact] {
            return Cond::from(self.ground.atoms.fixed(self.model, fact, args) == value);
        }
        let (atom, value) = (self.ground.atoms.fact(self.model, fact, args), self.ground.atoms.val(value));
        self.ground.is(atom, value)
    }

    /// The arguments, if they are the same in every state.
    #[inline]
    pub(super) fn plain_args(&self, args: &[Expr]) -> Option<Args> {
        let mut objects = Args::new();
        for arg in args {
            objects.push(self.plain(arg)?);
        }
        Some(objects)
    }

    #[inline]
    fn plain(&self, expr: &Expr) -> Option<ObjectId> {
        match expr {
            Expr::Var(var) => Some(self.scope[*var as usize]),
            Expr::Const(value) => value.as_object(),
            _ => None,
        }
    }

    /// What the arguments may be; `None` where one is unknown.
    pub(super) fn arg_cases(&mut self, args: &[Expr]) -> Cases<Option<Args>> {
        let mut cases: Cases<Option<Args>> = SmallVec::inline([(Some(Args::new()), Ground::TRUE)]);
        for arg in args {
            let values = self.values(arg);
            for (before, guard) in std::mem::take(&mut cases) {
                let Some(before) = before.filter(|_| self.proceed()) else {
                    cases.push((None, guard));
                    continue;
                };
                for (value, when) in &values {
                    let args = value.object().map(|object| before.iter().copied().chain([object]).collect());
                    cases.push((args, self.ground.and(&[guard, *when])));
                }
            }
        }
        cases
    }

    #[inline]
    fn by_args(&mut self, args: &[Expr], mut cond: impl FnMut(&mut Self, &[ObjectId]) -> Cond) -> Cond {
        if let Some(args) = self.plain_args(args) {
            return cond(self, &args);
        }
        let mut parts: Vec<Cond> = Vec::new();
        for (args, guard) in self.arg_cases(args) {
            let holds = args.map_or(Ground::FALSE, |args| cond(self, &args));
            parts.push(self.ground.and(&[guard, holds]));
        }
        self.ground.or(&parts)
    }

    /// Runs `work` on a rule's body, with its parameters bound.
    fn within<T>(&mut self, rule: RuleId, args: &[ObjectId], work: impl FnOnce(&mut Self, &Expr) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, args.to_vec());
        let result = work(self, &self.model.rules[rule].body.expr);
        self.scope = outer;
        result
    }

    fn rule_truth(&mut self, id: RuleId, args: &[ObjectId], want: bool) -> Cond {
        let rule = &self.model.rules[id];
        if !self.model.fits(&rule.params, args) {
            return Cond::from(!want);
        }
        // A recursive rule has two fixed points: the atoms that are certain, and those that are not false.
        let side = want || rule.recursive && !self.ground.atoms.three_valued;
        let key = (id, Args::from(args), self.today, side);
        let cond = self.ground.memo.conditions.get(&key).copied().unwrap_or_else(|| {
            let cond = if rule.recursive {
                let derived = self.ground.add_node(Node::Derived(Ground::FALSE));
                self.ground.memo.undefined.push((derived, id, key.1.clone(), self.today, side));
                derived
            } else {
                self.within(id, args, |this, body| this.truth(body, want))
            };
            self.ground.memo.conditions.insert(key, cond);
            cond
        });
        if rule.recursive && !want { self.negate(cond) } else { cond }
    }

    fn compare(&mut self, op: Compare, left: &Expr, right: &Expr) -> Cond {
        if let (Some(left), Some(right)) = (self.plain(left), self.plain(right)) {
            return Cond::from(op.accepts(left.cmp(&right)));
        }
        if self.is_numeric(left) || self.is_numeric(right) {
            let (left, right) = (self.term(left), self.term(right));
            let strict = matches!(op, Compare::Ne | Compare::Gt | Compare::Lt);
            return match op {
                Compare::Ge | Compare::Gt => self.ground.test(left, right, strict),
                Compare::Le | Compare::Lt => self.ground.test(right, left, strict),
                Compare::Eq | Compare::Ne => {
                    let both = [self.ground.test(left, right, strict), self.ground.test(right, left, strict)];
                    self.ground.junction(!strict, &both)
                }
            };
        }
        let (left, right) = if self.plain(left).is_some() { (right, left) } else { (left, right) };
        // A fact against one object is the common case, and needs no list of the fact's values.
        if let (Expr::Fact(fact, args), Some(object), Compare::Eq) = (left, self.plain(right), op) {
            return self.by_args(args, |this, args| this.has(*fact, args, &Value::Object(object)));
        }
        let (left, right) = (self.values(left), self.values(right));
        let where_left =
            |wanted: Val| left.binary_search_by_key(&wanted, |case| case.0).map_or(Ground::FALSE, |at| left[at].1);
        let mut parts: Vec<Cond> = Vec::new();
        for (value, guard) in right.into_iter().filter(|(value, _)| *value != Val::UNKNOWN) {
            let same = where_left(value);
            let all = match op {
                Compare::Eq => [guard, same, Ground::TRUE],
                _ => [guard, self.negate(same), self.negate(where_left(Val::UNKNOWN))],
            };
            parts.push(self.ground.and(&all));
        }
        self.ground.or(&parts)
    }

    fn is_numeric(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Const(value) => matches!(value, Value::Number(_) | Value::Date(_)),
            Expr::Fact(fact, _) => matches!(self.model.facts[*fact].kind, Kind::Number | Kind::Date),
            Expr::Rule(rule, _) => matches!(self.model.rules[*rule].kind, Kind::Number | Kind::Date),
            Expr::If(parts) => self.is_numeric(&parts[1]) || self.is_numeric(&parts[2]),
            Expr::Today | Expr::Arith(..) | Expr::Function(..) => true,
            _ => false,
        }
    }

    fn unknown(&mut self, expr: &Expr) -> Cond {
        if self.is_numeric(expr) {
            let term = self.term(expr);
            let known = self.ground.known(term);
            return self.negate(known);
        }
        self.values(expr).into_iter().find(|(value, _)| *value == Val::UNKNOWN).map_or(Ground::FALSE, |(_, when)| when)
    }

    /// The conditions that `expr` is true, that it is false, and that it is unknown.
    pub(super) fn three_ways(&mut self, expr: &Expr) -> [Cond; 3] {
        let (yes, no) = (self.truth(expr, true), self.truth(expr, false));
        let (not_yes, not_no) = (self.negate(yes), self.negate(no));
        [yes, no, if not_yes == no { Ground::FALSE } else { self.ground.and(&[not_yes, not_no]) }]
    }

    /// The values that an expression may have, in order. It is neither a number nor a date.
    pub(super) fn values(&mut self, expr: &Expr) -> Cases<Val> {
        let mut cases: Cases<Val> = Cases::new();
        let mut add = |this: &mut Self, guard: Cond, more: Cases<Val>| {
            cases.extend(more.into_iter().map(|(value, when)| (value, this.ground.and(&[guard, when]))));
        };
        let only = |value: Val| -> Cases<Val> { SmallVec::inline([(value, Ground::TRUE)]) };
        match expr {
            Expr::Const(value) => return only(self.ground.atoms.val(value)),
            Expr::Var(var) => return only(Val::of(self.scope[*var as usize])),
            Expr::Fact(_, args) | Expr::Rule(_, args) if !matches!(expr, Expr::Rule(rule, _) if self.model.rules[*rule].kind == Kind::Bool) => {
                for (args, guard) in self.arg_cases(args) {
                    let more = match (expr, args) {
                        (Expr::Fact(fact, _), Some(args)) => self.fact_values(*fact, &args),
                        (Expr::Rule(rule, _), Some(args)) => self.rule_values(*rule, args),
                        _ => only(Val::UNKNOWN),
                    };
                    add(self, guard, more);
                }
            }
            Expr::If(parts) => {
                let [yes, no, unknown] = self.three_ways(&parts[0]);
                for (guard, more) in
                    [(yes, self.values(&parts[1])), (no, self.values(&parts[2])), (unknown, only(Val::UNKNOWN))]
                {
                    add(self, guard, more);
                }
            }
            _ => cases.extend([Val::TRUE, Val::FALSE, Val::UNKNOWN].into_iter().zip(self.three_ways(expr))),
        }
        cases.retain(|(_, when)| *when != Ground::FALSE);
        cases.sort_unstable();
        let merged = cases.chunk_by(|a, b| a.0 == b.0).map(|same| {
            let ways: SmallVec<Cond, 2> = same.iter().map(|(_, when)| *when).collect();
            (same[0].0, self.ground.or(&ways))
        });
        merged.collect()
    }

    fn fact_values(&mut self, fact: FactId, args: &[ObjectId]) -> Cases<Val> {
        if !self.ground.atoms.fluent[fact] {
            let value = self.ground.atoms.fixed(self.model, fact, args).clone();
            return SmallVec::inline([(self.ground.atoms.val(&value), Ground::TRUE)]);
        }
        let atom = self.ground.atoms.fact(self.model, fact, args);
        self.ground
            .atoms
            .domain(self.model, atom)
            .into_iter()
            .map(|value| (value, self.ground.is(atom, value)))
            .collect()
    }

    fn rule_values(&mut self, rule: RuleId, args: Args) -> Cases<Val> {
        if !self.model.fits(&self.model.rules[rule].params, &args) {
            return SmallVec::inline([(Val::UNKNOWN, Ground::TRUE)]);
        }
        let key = (rule, args, self.today);
        self.ground.memo.values.get(&key).cloned().unwrap_or_else(|| {
            let values = self.within(rule, &key.1, Self::values);
            self.ground.memo.values.insert(key, values.clone());
            values
        })
    }

    /// The value of a number or a date.
    pub(super) fn term(&mut self, expr: &Expr) -> TermId {
        let term = match expr {
            Expr::Const(value) => self.ground.terms.constant(value.clone()),
            Expr::Today => self.today,
            Expr::Fact(fact, args) => self.term_by_args(args, |this, args| this.fact_term(*fact, args)),
            Expr::Rule(rule, args) => self.term_by_args(args, |this, args| this.rule_term(*rule, args)),
            Expr::Arith(op, parts) => {
                let (left, right) = (self.term(&parts[0]), self.term(&parts[1]));
                self.ground.terms.arith(*op, left, right)
            }
            Expr::Function(function, part) => {
                let part = self.term(part);
                self.ground.terms.function(*function, part)
            }
            Expr::If(parts) => {
                let ways =
                    self.three_ways(&parts[0]).into_iter().zip([&parts[1], &parts[2], &Expr::Const(Value::Unknown)]);
                let cases = ways
                    .filter(|(when, _)| *when != Ground::FALSE)
                    .map(|(when, part)| (when, self.term(part)))
                    .collect();
                self.ground.terms.cases(cases)
            }
            _ => self.ground.terms.constant(Value::Unknown),
        };
        if self.ground.terms.shape(term).size <= MAX_TERM {
            return term;
        }
        self.give_up();
        self.ground.terms.constant(Value::Unknown)
    }

    fn term_by_args(&mut self, args: &[Expr], mut term: impl FnMut(&mut Self, &[ObjectId]) -> TermId) -> TermId {
        if let Some(args) = self.plain_args(args) {
            return term(self, &args);
        }
        let unknown = self.ground.terms.constant(Value::Unknown);
        let cases =
            self.arg_cases(args).into_iter().map(|(args, when)| (when, args.map_or(unknown, |args| term(self, &args))));
        let cases = cases.collect();
        self.ground.terms.cases(cases)
    }

    fn fact_term(&mut self, fact: FactId, args: &[ObjectId]) -> TermId {
        if !self.ground.atoms.fluent[fact] {
            return self.ground.terms.constant(self.ground.atoms.fixed(self.model, fact, args).clone());
        }
        let atom = self.ground.atoms.fact(self.model, fact, args);
        self.slot(atom)
    }

    pub(super) fn slot(&mut self, atom: AtomId) -> TermId {
        let info = self.ground.atoms.info(atom);
        self.ground.terms.slot(atom, info.kind == Kind::Date, info.may_be_unknown)
    }

    fn rule_term(&mut self, rule: RuleId, args: &[ObjectId]) -> TermId {
        if !self.model.fits(&self.model.rules[rule].params, args) {
            return self.ground.terms.constant(Value::Unknown);
        }
        let key = (rule, Args::from(args), self.today);
        self.ground.memo.terms.get(&key).copied().unwrap_or_else(|| {
            let term = self.within(rule, args, Self::term);
            self.ground.memo.terms.insert(key, term);
            term
        })
    }
}

/// The parts of an `and` (if `all`) or an `or`, so far.
struct Tally {
    all: bool,
    parts: SmallVec<Cond, 8>,
}

impl Tally {
    fn new(all: bool) -> Tally {
        Tally { all, parts: SmallVec::new() }
    }

    /// Returns whether the result is still open.
    #[inline]
    fn add(&mut self, part: Cond) -> bool {
        if part != Cond::from(self.all) {
            self.parts.push(part);
        }
        part != Cond::from(!self.all)
    }
}
