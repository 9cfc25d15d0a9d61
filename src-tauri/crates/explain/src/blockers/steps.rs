//! The steps that could bring a condition about, and what stops each.

use telos_model::{ActionId, Clause, Effect, Evaluator, Expr, Failure, ObjectId, Step, Stepper, Triggers, TypeId};

use super::{Cause, Descent};
use crate::cone::amounts;
use crate::footprint::{Binding, Footprint, conjuncts, ground, parts, settled};

/// How many partial choices of arguments are carried from one parameter to the next.
const BEAM: usize = 6;
/// How many equally near steps of one action are shown.
const TWINS: usize = 2;

/// A step, with the conditions under which it has the wanted effect.
pub(super) struct Attempt {
    step: Step,
    conditions: Vec<Clause>,
}

impl Descent<'_, '_> {
    /// How far these are from holding. A condition that no action could change counts for more.
    pub(super) fn distance<'e>(&mut self, conditions: impl IntoIterator<Item = &'e Expr>) -> usize {
        let mut distance = 0;
        for condition in conditions {
            if !self.may_hold(condition) {
                let reads = Footprint::of(&self.task.model, condition).reads;
                let fixed = reads.iter().all(|read| self.writers.of(read.fact).is_empty());
                distance += if reads.is_empty() { 100 } else { 2 + usize::from(fixed) };
            }
        }
        distance
    }

    /// Blockers for the nearest steps that can never be taken, and the steps that perhaps can.
    pub(super) fn achievers(&mut self, footprint: &Footprint) -> (Vec<usize>, Vec<Attempt>) {
        let writers = self.writers;
        let mut attempts: Vec<(usize, Attempt)> = Vec::new();
        for (write, binding) in footprint.reads.iter().flat_map(|read| writers.helping(read)) {
            for found in self.nearest(write.action, &write.vars, binding, &write.conditions) {
                if attempts.iter().all(|(_, other)| other.step != found.1.step) {
                    attempts.push(found);
                }
            }
        }
        attempts.sort_by_key(|(distance, _)| *distance);
        let (mut blocked, mut open): (Vec<usize>, Vec<Attempt>) = (Vec::new(), Vec::new());
        for (distance, attempt) in attempts {
            if distance > 0 && blocked.len() >= self.routes() {
                break;
            }
            match self.blocked(&attempt) {
                Some(node) => blocked.push(node),
                None => open.push(attempt),
            }
        }
        (blocked, open)
    }

    /// The arguments that leave the fewest needs out of reach, chosen one after another.
    fn nearest(
        &mut self,
        id: ActionId,
        vars: &[TypeId],
        binding: Binding,
        conditions: &[(&Expr, usize)],
    ) -> Vec<(usize, Attempt)> {
        let model = self.task.library.clone();
        let action = &model.actions[id];
        let mut all: Vec<(&Expr, usize)> = conditions.to_vec();
        for clause in action.trigger.iter().chain(&action.needs) {
            clause.expr.conjuncts(&mut |part| all.push((part, action.params.len())));
        }
        let closed = |all: &[(&Expr, usize)], binding: &Binding| -> Vec<Expr> {
            all.iter().filter_map(|(expr, depth)| ground(expr, &binding[..*depth])).collect()
        };
        let mut beam: Vec<(usize, Binding)> = vec![(self.distance(&closed(&all, &binding)), binding.clone())];
        for slot in (0..vars.len()).filter(|slot| binding[*slot].is_none()) {
            let mut wider: Vec<(usize, Binding)> = Vec::new();
            for (_, partial) in &beam {
                for object in model.types[vars[slot]].objects() {
                    let mut next = partial.clone();
                    next[slot] = Some(*object);
                    // Steps such as a drive from a place to itself are poor examples.
                    let repeats = usize::from(partial.contains(&Some(*object)));
                    let distance = self.distance(&closed(&all, &next));
                    wider.push((if distance == 0 { 0 } else { distance + repeats }, next));
                }
            }
            wider.sort_by_key(|(distance, _)| *distance);
            wider.truncate(if self.inquiry.is_over() { 1 } else { BEAM });
            beam = wider;
        }
        let least = beam.first().map(|(distance, _)| *distance);
        let attempt = |(distance, binding): (usize, Binding)| {
            let args: Vec<ObjectId> = binding.iter().flatten().copied().take(action.params.len()).collect();
            let conditions =
                closed(conditions, &binding).into_iter().map(|expr| Clause { expr, origin: action.origin });
            (distance, Attempt { step: Step::new(id, &args), conditions: conditions.collect() })
        };
        beam.into_iter().filter(|(distance, _)| Some(*distance) == least).take(TWINS).map(attempt).collect()
    }

    /// All that must hold when the step starts, but for advisories.
    fn needs(&self, Attempt { step, conditions }: &Attempt) -> Vec<Clause> {
        let (model, action) = (&*self.task.library, &self.task.library.actions[step.action]);
        let bound = |clause: &Clause| Clause { expr: clause.expr.bound(&step.args), origin: clause.origin };
        let own = action.trigger.iter().chain(&action.needs).map(bound);
        parts(model, &own.chain(conditions.iter().cloned()).collect::<Vec<_>>())
    }

    /// What rules the step out without any search.
    fn blocked(&mut self, attempt: &Attempt) -> Option<usize> {
        let (model, step) = (self.task.model.clone(), &attempt.step);
        let action = &model.actions[step.action];
        let shut: Vec<Clause> = self.needs(attempt).into_iter().filter(|need| !self.may_hold(&need.expr)).collect();
        let mut beneath = self.all_of(&shut);
        let mut failures: Vec<Failure> = Vec::new();
        if model.triggers == Triggers::Now {
            let mut eval = Evaluator::new(&model, &self.task.start.world, self.task.start.today);
            failures.extend(eval.first_unmet(&action.trigger, &step.args).map(Failure::Trigger));
        }
        for (index, need) in action.needs.iter().enumerate().skip(self.task.library.actions[step.action].needs.len()) {
            if !self.may_hold(&need.expr.bound(&step.args)) {
                failures.push(Failure::Need(index));
            }
        }
        beneath.extend(
            failures.into_iter().map(|it| self.add(Cause::Fails(Some(step.clone()), it), vec![], action.origin)),
        );
        let (mut inputs, scope) = (Footprint::default(), settled(&step.args));
        let mut read = |expr: &Expr| {
            if let Some(expr) = ground(expr, &scope).filter(|expr| !self.may_hold(&Expr::Known(Box::new(expr.clone()))))
            {
                inputs.add(&model, &expr, &[], None);
            }
        };
        amounts(action).for_each(|clause| read(&clause.expr));
        for clause in &action.effects {
            match &clause.effect {
                Effect::Set { value: expr, .. } | Effect::If(expr, _) => read(expr),
                Effect::Add { fact, args, amount } => {
                    [&Expr::Fact(*fact, args.clone()), amount].into_iter().for_each(&mut read)
                }
                Effect::Each(..) => {}
            }
        }
        beneath.extend(self.unknown(&inputs).iter().map(|atom| self.unknown_node(atom)));
        (!beneath.is_empty()).then(|| self.add(Cause::Step(step.clone()), beneath, action.origin))
    }

    /// What rules the step out although each of its needs might hold.
    pub(super) fn deeper(&mut self, attempt: &Attempt) -> Option<usize> {
        let (needs, step) = (self.needs(attempt), &attempt.step);
        let origin = self.task.model.actions[step.action].origin;
        let mut beneath = self.all_of(&needs);
        if beneath.is_empty() {
            let ready = self.task.wanting(needs.iter().flat_map(|need| conjuncts(&self.task.model, &need.expr)));
            let mut state = self.inquiry.any(&ready).ok()??.trace.end;
            let failure = Stepper::new(&ready.model, &ready.goal).take(&mut state, step).err()?;
            beneath.push(self.add(Cause::Fails(Some(step.clone()), failure), Vec::new(), origin));
        }
        Some(self.add(Cause::Step(step.clone()), beneath, origin))
    }

    /// Why the forced steps can't be taken, whatever the goal.
    pub(super) fn forced(&mut self) -> Vec<usize> {
        let forced = std::mem::take(&mut self.task.forced);
        let mut found: Vec<usize> = Vec::new();
        let mut open: Vec<Attempt> = Vec::new();
        for pattern in &forced {
            let vars: Vec<TypeId> = self.task.model.actions[pattern.action].params.iter().map(|it| it.of).collect();
            let binding = pattern.args.as_deref().map_or_else(|| vec![None; vars.len()], settled);
            for (_, attempt) in self.nearest(pattern.action, &vars, binding, &[]) {
                match self.blocked(&attempt) {
                    Some(node) => found.push(node),
                    None => open.push(attempt),
                }
            }
        }
        if found.is_empty() {
            self.task.forced = forced;
            found = self.constraints(&[]);
            self.task.forced.clear();
        }
        if found.is_empty() {
            found.extend(open.iter().filter_map(|attempt| self.deeper(attempt)));
        }
        found
    }
}
