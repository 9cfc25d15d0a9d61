//! Plans, and checking one from start to goal.

use crate::step::unless_overflow;
use crate::{
    ActionId, Args, Atom, DimensionId, Evaluator, Failure, IdVec, Landing, Num, ObjectId, State, Stepper, Taken,
    Triggers,
};

/// An action with its arguments.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step {
    pub action: ActionId,
    pub args: Args,
    /// How many times to wait for the next `later` effects to land before starting.
    pub waits: u32,
}

impl Step {
    pub fn new(action: ActionId, args: &[ObjectId]) -> Step {
        Step { action, args: Args::from(args), waits: 0 }
    }
}

/// An action with any arguments, or with just these.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StepPattern {
    pub action: ActionId,
    pub args: Option<Args>,
}

impl StepPattern {
    pub fn matches(&self, action: ActionId, args: &[ObjectId]) -> bool {
        self.action == action && self.args.as_ref().is_none_or(|wanted| wanted[..] == *args)
    }
}

impl From<&Step> for StepPattern {
    fn from(step: &Step) -> StepPattern {
        StepPattern { action: step.action, args: Some(step.args.clone()) }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// How many times to wait for the next `later` effects to land after the last step.
    pub waits: u32,
}

/// A valid plan, played through.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trace {
    /// One for each step of the plan.
    pub steps: Vec<Taken>,
    /// Waiting effects that landed after the last step.
    pub landed: Vec<Landing>,
    pub end: State,
    /// The weighted sum of `costs`, plus the worth of what is `forgone`; or the value of a PDDL metric.
    pub cost: Num,
    /// What this plan spends in each dimension, unweighted.
    pub costs: IdVec<DimensionId, Num>,
    /// The indexes of the goal's preferences that the plan leaves unmet.
    pub forgone: Vec<usize>,
    /// When tracing: the atoms that the goal and its preferences rest on at the end.
    pub needs: Vec<Atom>,
}

/// Where and why a plan fails.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Invalid {
    /// The index of the step that fails, or the number of steps if the plan fails after the last.
    pub at: usize,
    pub failure: Failure,
    /// The steps before it.
    pub taken: Vec<Taken>,
    /// The state in which it failed.
    pub state: State,
}

impl Stepper<'_> {
    /// Plays a plan from `start` and checks that it reaches the goal. Besides the waits that the plan states, a
    /// step, or the goal, waits for pending effects for as long as its conditions are unmet.
    pub fn simulate(&self, start: &State, plan: &Plan) -> Result<Trace, Box<Invalid>> {
        let mut trace = Trace {
            steps: Vec::with_capacity(plan.steps.len()),
            landed: Vec::new(),
            end: start.clone(),
            cost: Num::ZERO,
            costs: IdVec::default(),
            forgone: Vec::new(),
            needs: Vec::new(),
        };
        match self.play(start, plan, &mut trace) {
            Ok(()) => Ok(trace),
            Err(failure) => {
                Err(Box::new(Invalid { at: trace.steps.len(), failure, taken: trace.steps, state: trace.end }))
            }
        }
    }

    fn play(&self, start: &State, plan: &Plan, trace: &mut Trace) -> Result<(), Failure> {
        let mut at_start = Evaluator::new(self.model, &start.world, start.today);
        for step in &plan.steps {
            let action = &self.model.actions[step.action];
            if self.model.triggers == Triggers::Now
                && self.model.fits(&action.params, &step.args)
                && let Some(index) = at_start.first_unmet(&action.trigger, &step.args)
            {
                return Err(Failure::Trigger(index));
            }
            let (mut landed, mut taken) = self.patiently(&mut trace.end, step.waits, |state| self.take(state, step))?;
            landed.append(&mut taken.landed_before);
            trace.steps.push(Taken { landed_before: landed, ..taken });
        }
        (trace.landed, ()) = self.patiently(&mut trace.end, plan.waits, |state| {
            let mut eval = self.evaluator(state);
            eval.first_unmet(&self.goal.wants, &[])
                .map_or(Ok(()), |index| Err(unless_overflow(&eval, Failure::Want(index))))
        })?;
        let mut eval = self.evaluator(&trace.end);
        eval.all_hold(&self.goal.wants, &[]);
        trace.forgone =
            (0..self.goal.prefers.len()).filter(|i| !eval.holds(&self.goal.prefers[*i].want.expr, &[])).collect();
        trace.needs = eval.take_reads();
        trace.costs = trace.end.spent_since(start).ok_or(Failure::Overflow)?;
        trace.cost = match &self.model.metric {
            Some(metric) => {
                eval.value(&metric.value.expr, &[]).as_number().ok_or(Failure::Unknown(metric.value.origin))?
            }
            None => self.total(&trace.costs, &trace.forgone).ok_or(Failure::Overflow)?,
        };
        Ok(())
    }

    /// Waits `waits` times, and then once more each time that `attempt` finds a condition unmet.
    fn patiently<T>(
        &self,
        state: &mut State,
        waits: u32,
        attempt: impl Fn(&mut State) -> Result<T, Failure>,
    ) -> Result<(Vec<Landing>, T), Failure> {
        let mut landed: Vec<Landing> = Vec::new();
        // Effects are overdue only at the start, where the clock may have moved on without them.
        while state.pending.first().is_some_and(|next| next.due <= state.today) {
            landed.extend(self.wait(state)?);
        }
        for _ in 0..waits {
            landed.extend(self.wait(state)?);
        }
        loop {
            match attempt(state) {
                Err(Failure::Trigger(_) | Failure::Need(_) | Failure::Unknown(_) | Failure::Want(_))
                    if !state.pending.is_empty() =>
                {
                    landed.extend(self.wait(state)?);
                }
                result => return result.map(|done| (landed, done)),
            }
        }
    }

    fn total(&self, costs: &[Num], forgone: &[usize]) -> Option<Num> {
        let weighted =
            costs.iter().zip(self.model.dimensions.iter()).map(|(cost, dimension)| cost.checked_mul(dimension.weight));
        let lost = forgone.iter().map(|index| Some(self.goal.prefers[*index].worth));
        weighted.chain(lost).try_fold(self.model.base_cost, |sum, part| sum.checked_add(part?))
    }
}
