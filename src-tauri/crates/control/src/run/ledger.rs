//! What a run has done so far, folded from its events.

use std::collections::{BTreeMap, VecDeque};

use foldhash::{HashMap, HashSet};
use telos_model::{Date, DimensionId, Num, Pending, Step};

use super::Machine;
use crate::{
    ApprovalRequest, Avoidance, Decision, Means, Outcome, RunEvent, RunStatus, StepIntent, StepName, StepReport,
    StepResult,
};

#[derive(Debug, Default)]
pub(super) struct Ledger {
    pub goal: Option<String>,
    /// What is left of the last recorded plan.
    pub remaining: VecDeque<StepName>,
    /// The steps under way, by number.
    pub open: BTreeMap<u32, Open>,
    pub started: u32,
    pub done: HashSet<Step>,
    /// Whether a step has succeeded since the goal was taken up.
    pub moved: bool,
    /// Failed tries since a step last succeeded.
    pub failures: HashMap<StepName, u32>,
    pub avoided: BTreeMap<StepName, (Avoidance, String)>,
    /// Requests that are unanswered, or approved and not used up.
    pub asks: Vec<Ask>,
    pub asked: u32,
}

#[derive(Debug, Clone)]
pub(super) struct Open {
    pub intent: StepIntent,
    pub report: Option<StepReport>,
    pub in_doubt: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Ask {
    pub request: ApprovalRequest,
    pub approved: bool,
    /// Whether it is for a plan that has since been replaced.
    pub outdated: bool,
}

impl Ask {
    /// `None` for the sign-off of a plan.
    pub fn step(&self) -> Option<&StepName> {
        self.request.steps.first().filter(|_| !self.request.whole_plan)
    }
}

impl Machine {
    /// Folds in one of this run's events, but not the facts that it wrote.
    pub(super) fn fold(&mut self, number: Option<u32>, event: &RunEvent) {
        let number = number.unwrap_or_default();
        match event {
            RunEvent::Started(_) | RunEvent::Sensed { .. } => {}
            RunEvent::Resumed { override_reason } => {
                if !matches!(self.status, RunStatus::Running | RunStatus::Waiting) {
                    self.ledger.avoided.retain(|_, (cause, _)| *cause == Avoidance::Rejected);
                    self.ledger.failures.clear();
                }
                self.spec.override_reason = override_reason.clone().or(self.spec.override_reason.take());
                (self.status, self.reason) = (RunStatus::Running, String::new());
            }
            RunEvent::Status { status, reason } => (self.status, self.reason) = (*status, reason.clone()),
            RunEvent::Planned(plan) => {
                self.ledger.moved &= self.ledger.goal.as_ref() == Some(&plan.goal);
                self.ledger.goal = Some(plan.goal.clone());
                self.ledger.remaining = plan.steps.iter().cloned().collect();
                self.ledger.asks.iter_mut().for_each(|ask| ask.outdated = ask.request.whole_plan);
            }
            RunEvent::StepStarted(intent) => {
                for (name, amount) in &intent.costs {
                    let dimension = self.model.dimensions.find(|dimension| dimension.name == *name);
                    self.spend(dimension, amount.parse().unwrap_or_default());
                }
                self.ledger.started = self.ledger.started.max(number);
                self.ledger.open.insert(number, Open { intent: intent.clone(), report: None, in_doubt: false });
            }
            RunEvent::StepReported(report) => {
                if let Some(open) = self.ledger.open.get_mut(&number) {
                    (open.report, open.in_doubt) = (Some(report.clone()), false);
                    self.sensed = false;
                }
            }
            RunEvent::StepFinished(result) => self.fold_result(number, result),
            RunEvent::StepAvoided { step, cause, reason } => {
                self.ledger.avoided.insert(step.clone(), (*cause, reason.clone()));
                self.ledger.asks.retain(|ask| ask.step() != Some(step));
                if *cause == Avoidance::Failed {
                    self.use_up(step);
                }
            }
            RunEvent::Landed { due, .. } => {
                self.state.pending.retain(|pending| pending.due.to_string() != *due);
                self.sensed = false;
            }
            RunEvent::TimePassed { today } => self.simulate_date(today),
            RunEvent::ApprovalRequested(request) => {
                self.ledger.asked = self.ledger.asked.max(request.approval);
                self.ledger.asks.push(Ask { request: request.clone(), approved: false, outdated: false });
            }
            RunEvent::ApprovalDecided { approval, decision, .. } => {
                self.ledger.asks.retain_mut(|ask| {
                    ask.approved |= ask.request.approval == *approval;
                    ask.request.approval != *approval || *decision == Decision::Approved
                });
                // The answer may have been days coming.
                self.sensed &= *decision != Decision::Approved;
            }
        }
    }

    fn fold_result(&mut self, number: u32, result: &StepResult) {
        let Some(open) = self.ledger.open.remove(&number) else { return };
        let name = &open.intent.step;
        if result.outcome != Outcome::Failed {
            self.ledger.asks.retain(|ask| ask.step() != Some(name) || !ask.approved);
        }
        // A report has been followed by a reading already, if the library has sensors.
        self.sensed &= open.report.is_some();
        match result.outcome {
            Outcome::InDoubt => _ = self.ledger.open.insert(number, Open { in_doubt: true, ..open }),
            Outcome::Failed => *self.ledger.failures.entry(name.clone()).or_default() += 1,
            // A person who asks for a step in doubt to be run again says that it didn't happen.
            Outcome::Cancelled if open.intent.means == Means::Command && !open.in_doubt => self.use_up(name),
            Outcome::Cancelled => {}
            Outcome::Succeeded => {
                self.use_up(name);
                self.simulate_date(&result.today);
                self.ledger.failures.remove(name);
                self.ledger.remaining.pop_front_if(|next| next == name);
                self.ledger.done.extend(self.names.step(name));
                self.ledger.moved = true;
                let due = result.due.as_ref().and_then(|due| due.parse().ok());
                if let (Some(due), Ok(step)) = (due, self.names.step(name)) {
                    let (pending, all) =
                        (Pending { due, action: step.action, args: step.args }, &mut self.state.pending);
                    all.insert(all.partition_point(|other| *other <= pending), pending);
                }
                self.last_step = Some(name.clone());
                if let Some(course) = &mut self.course {
                    course.step_done();
                }
            }
        }
    }

    fn use_up(&mut self, name: &StepName) {
        if let Ok(step) = self.names.step(name)
            && self.model.actions[step.action].once
        {
            self.state.used.insert((step.action, step.args));
        }
    }

    fn simulate_date(&mut self, today: &str) {
        if let (false, Ok(today)) = (self.spec.live, today.parse()) {
            self.move_clock(today);
        }
    }

    /// Time never runs backwards, even if the computer's clock does.
    pub(super) fn move_clock(&mut self, today: Date) {
        if today > self.state.today {
            self.spend(self.model.elapsed, Num::whole(today.days() - self.state.today.days()));
            self.state.today = today;
        }
    }

    fn spend(&mut self, dimension: Option<DimensionId>, amount: Num) {
        if let Some(spent) = dimension.map(|dimension| &mut self.state.spent[dimension.index()]) {
            *spent = spent.checked_add(amount).unwrap_or(Num::whole(i64::MAX));
        }
    }
}
