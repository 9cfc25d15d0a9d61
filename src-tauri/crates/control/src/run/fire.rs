//! The strategies that don't plan: fire the first step that can fire, or all of them.

use std::sync::Arc;

use telos_model::Evaluator;

use super::dispatch::Attempt;
use super::machine::{Hold, list};
use super::{Command, Machine, Readiness};
use crate::{Means, StepName, Strategy};

/// The most commands, or simulated steps, that run at once.
const MAX_AT_ONCE: usize = 64;

impl Machine {
    pub(super) fn fire(&mut self, mut holds: Vec<Hold>) -> Command {
        let together = self.spec.strategy == Strategy::Choreography;
        if self.ledger.open.is_empty() {
            if let Some(command) = self.verdict() {
                return command;
            }
            if self.wants_hold(&self.state) {
                return self.arrive();
            }
        } else if let Some(command) = self.consult() {
            return command;
        } else if !together || self.wants_hold(&self.state) || self.is_refused() || self.busy() >= MAX_AT_ONCE {
            return self.let_finish(holds);
        }

        let model = Arc::clone(&self.model);
        let mut ready = self.readiness.get_or_init(|| Readiness::new(&model)).steps(&model, &self.state);
        let taken_up = self.ledger.open.values().map(|open| &open.intent.step).chain(self.ledger.avoided.keys());
        let taken_up: foldhash::HashSet<_> = taken_up.filter_map(|name| self.names.step(name).ok()).collect();
        ready.retain(|step| !self.ledger.done.contains(step) && !taken_up.contains(step));
        let can_fire = |name: &StepName| ready.iter().any(|step| StepName::of(&model, step) == *name);
        self.lapse(|ask| !ask.approved && !ask.step().is_some_and(can_fire), "it can no longer fire");

        let (mut barred, mut earliest) = (Vec::new(), Vec::new());
        for step in &ready {
            match self.attempt(step) {
                Attempt::Started(command) => return command,
                Attempt::Held(hold) if together => holds.push(hold),
                Attempt::Held(hold) => return self.idle(vec![hold]),
                Attempt::Early(date) => earliest.push((date, StepName::of(&model, step))),
                Attempt::Barred(reason) => barred.push(reason),
            }
        }
        if !holds.is_empty() || !self.ledger.open.is_empty() {
            return self.let_finish(holds);
        }
        let earliest = earliest.iter().map(|(date, name)| (*date, name)).min();
        if earliest.is_some() || !self.state.pending.is_empty() {
            return self.pass_time(earliest).map_or(Command::Continue, |hold| self.idle(vec![hold]));
        }
        barred.push(format!("no step is left to fire, and the goal still wants {}", self.unmet()));
        self.block(barred.join("; "))
    }

    /// Simulated steps that were fired together end together.
    fn let_finish(&mut self, holds: Vec<Hold>) -> Command {
        if self.finish_simulated() { Command::Continue } else { self.idle(holds) }
    }

    fn busy(&self) -> usize {
        self.executing.len() + self.ledger.open.values().filter(|open| open.intent.means == Means::Simulated).count()
    }

    fn is_refused(&self) -> bool {
        self.course.as_ref().is_some_and(|course| matches!(course.advice.route, super::Route::Refused(_)))
    }

    fn unmet(&self) -> String {
        let mut eval = Evaluator::new(&self.model, &self.state.world, self.state.today);
        let wants = self.course.iter().flat_map(|course| &course.advice.goal.wants);
        let unmet = wants.filter(|want| !eval.holds(&want.expr, &[]));
        list(unmet.map(|want| format!("`{}`", self.model.show_expr(&want.expr, &[]))))
    }
}
