//! Turns an action with its arguments into an operator. Dates, budgets, `once` and forced steps become ordinary
//! conditions and effects on atoms of their own.

use telos_model::{
    Action, ActionId, Args, Arith, Clause, DimensionId, EffectClause, Evaluator, Expr, FactId, Function, Num, ObjectId,
    Triggers, Value,
};

use super::{AtomId, Change, Cond, Effect, Ground, Instantiator, Node, Op, Problem, Rare, Source, Val};
use crate::Limit;
use crate::terms::TermId;

pub(super) struct Builder<'a> {
    pub(super) problem: Problem<'a>,
    pub(super) exprs: Instantiator<'a>,
    at_start: Evaluator<'a>,
    clock: AtomId,
    /// The operator being built.
    needs: Vec<Cond>,
    effects: Vec<Effect>,
    cost: Num,
    rare: Rare,
}

impl<'a> Builder<'a> {
    pub(super) fn new(problem: Problem<'a>, mut exprs: Instantiator<'a>) -> Builder<'a> {
        let Problem { model, start, .. } = problem;
        let clock = exprs.ground.atoms.extra(problem, Source::Clock, &[]);
        let today = exprs.slot(clock);
        exprs.set_clock(today);
        let waits = |action: &Action| {
            action.after.is_some()
                || action.later.is_some()
                || action.days.as_ref().is_some_and(|days| !matches!(days.expr, Expr::Const(_)))
        };
        if let Some(elapsed) = model.elapsed.filter(|_| model.actions.iter().any(waits)) {
            exprs.ground.day_cost = model.dimensions[elapsed].weight;
        }
        let at_start = Evaluator::new(model, &start.world, start.today);
        let mut builder = Builder {
            problem,
            exprs,
            at_start,
            clock,
            needs: Vec::new(),
            effects: Vec::new(),
            cost: Num::ZERO,
            rare: Rare::default(),
        };
        for pending in &start.pending {
            let landing = builder.landing(pending.action, &pending.args);
            let pending = builder.exprs.ground.node(Node::Pending(landing));
            builder.exprs.ground.make_possible(pending);
        }
        builder
    }

    /// Adds the step whose arguments are in scope. Its needs are the `matched` nodes and the `rest`.
    pub(super) fn add_step(
        &mut self,
        id: ActionId,
        matched: impl Iterator<Item = Cond>,
        rest: &[&Expr],
    ) -> Result<(), Limit> {
        let (model, args) = (self.problem.model, Args::from(self.exprs.scope.as_slice()));
        let action = &model.actions[id];
        if model.triggers == Triggers::Now && !self.at_start.all_hold(&action.trigger, &args) {
            return Ok(());
        }
        let landing = action.later.as_ref().map(|_| self.landing(id, &args));
        let now = self.exprs.today;
        self.needs.extend(matched);
        if let Some(after) = &action.after {
            let after = self.known_term(&after.expr);
            self.exprs.today = self.exprs.ground.terms.arith(Arith::Max, now, after);
            self.rare.starts = Some(self.exprs.today);
        }
        let possible = rest.iter().all(|need| {
            let cond = self.exprs.truth(need, true);
            self.need(cond)
        });
        if possible {
            for (dimension, cost) in &action.cost {
                self.add_cost(*dimension, cost);
            }
            if action.uses_calendar() {
                self.add_dates(action, now, landing);
            }
            self.add_effects(&action.effects);
            self.add_markers(id, &args);
        }
        self.exprs.today = now;
        self.add_op(id, &args, !self.needs.contains(&Ground::FALSE));
        self.exprs.finish()
    }

    pub(super) fn add_goal(&mut self) -> Result<(), Limit> {
        let Problem { model, goal, forced, .. } = self.problem;
        for (clauses, is_want) in [(&goal.wants, true), (&goal.keeps, false)] {
            for clause in clauses {
                let cond = self.exprs.condition(&clause.expr, &[])?;
                let ground = &mut *self.exprs.ground;
                if is_want { &mut ground.wants } else { &mut ground.keeps }.push(cond);
            }
        }
        for preference in &goal.prefers {
            let cond = self.exprs.condition(&preference.want.expr, &[])?;
            self.exprs.ground.prefers.push((cond, preference.worth));
        }
        for index in 0..forced.len() as u32 {
            let marker = self.extra(Source::Forced(index), &[]);
            let taken = self.exprs.ground.is(marker, Val::TRUE);
            self.exprs.ground.wants.push(taken);
        }
        if let Some(metric) = &model.metric {
            self.exprs.scope.clear();
            let term = self.exprs.term(&metric.value.expr);
            let known = self.exprs.ground.known(term);
            self.exprs.ground.wants.push(known);
            self.exprs.ground.metric = Some(term);
        }
        self.exprs.finish()
    }

    /// Returns whether the condition can hold.
    fn need(&mut self, cond: Cond) -> bool {
        self.exprs.ground.conjuncts(cond, &mut |part| self.needs.push(part));
        cond != Ground::FALSE
    }

    /// Needs `bad` not to hold where `when` does.
    fn forbid(&mut self, when: Cond, bad: Cond) {
        if bad != Ground::FALSE {
            let both = self.exprs.ground.and(&[when, bad]);
            let neither = self.exprs.negate(both);
            self.need(neither);
        }
    }

    fn need_known(&mut self, when: Cond, term: TermId) {
        let known = self.exprs.ground.known(term);
        if known != Ground::TRUE {
            let unknown = self.exprs.negate(known);
            self.forbid(when, unknown);
        }
    }

    fn known_term(&mut self, expr: &Expr) -> TermId {
        let term = self.exprs.term(expr);
        self.need_known(Ground::TRUE, term);
        term
    }

    fn need_at_least(&mut self, left: TermId, right: TermId) {
        let test = self.exprs.ground.test(left, right, false);
        self.need(test);
    }

    fn extra(&mut self, source: Source, args: &[ObjectId]) -> AtomId {
        self.exprs.ground.atoms.extra(self.problem, source, args)
    }

    /// The atom for what is left of a dimension, if the goal caps it.
    fn budget(&mut self, dimension: DimensionId) -> Option<AtomId> {
        let capped = self.problem.goal.budget.iter().any(|(capped, _)| *capped == dimension);
        capped.then(|| self.extra(Source::Left(dimension), &[]))
    }

    fn charge(&mut self, amount: Num, weight: Num) {
        match amount.checked_mul(weight).and_then(|cost| cost.checked_add(self.cost)) {
            Some(total) => self.cost = total,
            None => self.exprs.ground.overflowed = true,
        }
    }

    /// An amount that must be known and not negative.
    fn amount(&mut self, clause: &Clause, weight: Num) -> TermId {
        let term = self.known_term(&clause.expr);
        match self.exprs.ground.terms.number(term).filter(|amount| !amount.is_negative()) {
            Some(amount) => self.charge(amount, weight),
            None => self.rare.amounts.push((term, weight)),
        }
        term
    }

    fn add_cost(&mut self, dimension: DimensionId, cost: &Clause) {
        let (weight, left) = (self.problem.model.dimensions[dimension].weight, self.budget(dimension));
        if let (Expr::Const(Value::Number(amount)), None) = (&cost.expr, left)
            && !amount.is_negative()
        {
            return self.charge(*amount, weight);
        }
        let amount = self.amount(cost, weight);
        if let Some(atom) = left.filter(|_| self.exprs.ground.terms.number(amount) != Some(Num::ZERO)) {
            let left = self.exprs.slot(atom);
            self.need_at_least(left, amount);
            let spent = self.exprs.ground.terms.function(Function::Neg, amount);
            self.effects.push(Effect { when: Ground::TRUE, atom, change: Change::Add(spent) });
        }
    }

    /// Leaves `today` at the step's end date, which is what its effects read.
    fn add_dates(&mut self, action: &Action, now: TermId, landing: Option<u32>) {
        let (model, starts) = (self.problem.model, self.exprs.today);
        let days = action.days.as_ref().map(|days| self.amount(days, Num::ZERO));
        let ends = days.map_or(starts, |days| self.exprs.ground.terms.arith(Arith::Add, starts, days));
        self.rare.days = days.and_then(|days| self.exprs.ground.terms.floor(days)).map_or(0, |days| days.ceil().max(0));
        if let Some(elapsed) = model.elapsed.filter(|_| self.exprs.ground.day_cost.is_zero()) {
            self.charge(Num::whole(self.rare.days), model.dimensions[elapsed].weight);
        }
        if let Some(by) = &action.by {
            let by = self.exprs.term(&by.expr);
            self.need_at_least(by, ends);
        }
        if let (Some(later), Some(landing)) = (&action.later, landing) {
            let wait = self.amount(&later.wait, Num::ZERO);
            self.rare.schedules = Some((self.exprs.ground.terms.arith(Arith::Add, ends, wait), landing));
        }
        if ends != now {
            self.move_clock(days.filter(|_| starts == now).map_or(Change::Set(ends), Change::Add), ends);
        }
        self.exprs.today = ends;
    }

    fn move_clock(&mut self, change: Change, to: TermId) {
        self.effects.push(Effect { when: Ground::TRUE, atom: self.clock, change });
        if let Some(last_day) = self.problem.model.elapsed.and_then(|elapsed| self.budget(elapsed)) {
            let last_day = self.exprs.slot(last_day);
            self.need_at_least(last_day, to);
        }
    }

    fn add_markers(&mut self, action: ActionId, args: &[ObjectId]) {
        if self.problem.model.actions[action].once {
            let used = self.extra(Source::Used(action), args);
            let unused = self.exprs.ground.is(used, Val::FALSE);
            self.need(unused);
            self.set(Ground::TRUE, used, Val::TRUE);
        }
        for (pattern, index) in self.problem.forced.iter().zip(0..) {
            if pattern.matches(action, args) {
                let marker = self.extra(Source::Forced(index), &[]);
                self.set(Ground::TRUE, marker, Val::TRUE);
            }
        }
    }

    /// The operator that lands a step's `later` effects. No other may be part-built.
    fn landing(&mut self, action: ActionId, args: &Args) -> u32 {
        if let Some(landing) = self.exprs.ground.landings.get(&(action, args.clone())) {
            return *landing;
        }
        let (id, now) = (self.exprs.ground.ops.len() as u32, self.exprs.today);
        let due = self.extra(Source::NextDue, &[]);
        // It changes with the list of waiting effects, not through any effect.
        let moves = self.exprs.ground.is(due, Val::TRUE);
        self.exprs.ground.make_possible(moves);
        let moves = self.exprs.ground.is(due, Val::FALSE);
        self.exprs.ground.make_possible(moves);
        (self.exprs.scope, self.exprs.today) = (args.to_vec(), self.exprs.slot(due));
        let pending = self.exprs.ground.node(Node::Pending(id));
        self.need(pending);
        let lands = self.exprs.ground.terms.arith(Arith::Max, now, self.exprs.today);
        self.move_clock(Change::Set(lands), lands);
        if let Some(later) = &self.problem.model.actions[action].later {
            self.add_effects(&later.effects);
        }
        (self.exprs.today, self.rare.lands) = (now, true);
        self.add_op(action, args, true);
        self.exprs.ground.landings.insert((action, args.clone()), id);
        id
    }

    fn add_effects(&mut self, effects: &[EffectClause]) {
        effects.iter().for_each(|clause| self.add_effect(&clause.effect, Ground::TRUE));
    }

    fn add_effect(&mut self, effect: &telos_model::Effect, when: Cond) {
        match effect {
            telos_model::Effect::Set { fact, args, value } | telos_model::Effect::Add { fact, args, amount: value } => {
                let adds = matches!(effect, telos_model::Effect::Add { .. });
                if let Some(args) = self.exprs.plain_args(args) {
                    return self.write(when, *fact, &args, value, adds);
                }
                for (args, guard) in self.exprs.arg_cases(args) {
                    match (args, self.exprs.ground.and(&[when, guard])) {
                        (Some(args), both) => self.write(both, *fact, &args, value, adds),
                        (None, _) => self.forbid(when, guard),
                    }
                }
            }
            telos_model::Effect::If(condition, effects) => {
                let holds = if self.exprs.ground.atoms.three_valued {
                    let [holds, _, unknown] = self.exprs.three_ways(condition);
                    self.forbid(when, unknown);
                    holds
                } else {
                    self.exprs.truth(condition, true)
                };
                let when = self.exprs.ground.and(&[when, holds]);
                if when != Ground::FALSE {
                    effects.iter().for_each(|effect| self.add_effect(effect, when));
                }
            }
            telos_model::Effect::Each(vars, effects) => {
                for objects in self.problem.model.tuples(vars.iter().map(|var| var.of)) {
                    if !self.exprs.proceed() || self.effects.len() > crate::MAX_GROUND {
                        return self.exprs.give_up();
                    }
                    self.exprs.scope.extend(objects);
                    effects.iter().for_each(|effect| self.add_effect(effect, when));
                    self.exprs.scope.truncate(self.exprs.scope.len() - vars.len());
                }
            }
        }
    }

    #[inline]
    fn write(&mut self, when: Cond, fact: FactId, args: &[ObjectId], value: &Expr, adds: bool) {
        let atom = self.exprs.ground.atoms.fact(self.problem.model, fact, args);
        match value {
            _ if self.exprs.ground.atoms.info(atom).is_numeric() => {
                let term = self.exprs.term(value);
                if adds {
                    let before = self.exprs.slot(atom);
                    self.need_known(when, before);
                }
                if !matches!(value, Expr::Const(_)) {
                    self.need_known(when, term);
                }
                self.effects.push(Effect {
                    when,
                    atom,
                    change: if adds { Change::Add(term) } else { Change::Set(term) },
                });
            }
            Expr::Const(value) => {
                let value = self.exprs.ground.atoms.val(value);
                self.set(when, atom, value);
            }
            _ => {
                for (value, guard) in self.exprs.values(value) {
                    match (value, self.exprs.ground.and(&[when, guard])) {
                        (Val::UNKNOWN, _) => self.forbid(when, guard),
                        (value, both) => self.set(both, atom, value),
                    }
                }
            }
        }
    }

    #[inline]
    fn set(&mut self, when: Cond, atom: AtomId, value: Val) {
        self.effects.push(Effect { when, atom, change: Change::To(self.exprs.ground.is(atom, value)) });
    }

    /// Stores the operator that has been built, if `keep`, and starts the next.
    fn add_op(&mut self, action: ActionId, args: &[ObjectId], keep: bool) {
        let (cost, rare) = (std::mem::take(&mut self.cost), std::mem::take(&mut self.rare));
        if keep {
            let ground = &mut *self.exprs.ground;
            ground.ops.push(Op { action, cost, rare: (rare != Rare::default()).then(|| Box::new(rare)) });
            ground.args.push(args.iter().copied());
            ground.needs.push(self.needs.iter().copied());
            ground.effects.push(self.effects.iter().copied());
            ground.enrol_op();
        }
        self.needs.clear();
        self.effects.clear();
    }
}
