//! Replays a run against today's library. At each point where the run decided something, the same question goes to
//! the library of that time and to today's, in the recorded world, and the first unlike answers are reported.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::Serialize;
use specta::Type;
use telos_control::run::{Invocation, Machine, Readiness, describe};
use telos_control::{Avoidance, Event, RecordedPlan, RunEvent, RunId, RunStatus, StepName, Strategy};
use telos_lang::Library;
use telos_model::{Evaluator, State, StepPattern, Stepper};
use telos_planner::Query;

use super::scene::recorded_plan;
use super::{History, Moment, Tape};
use crate::planning::{Solver, Status};
use crate::running::{aim, command_line};
use crate::workspace::Blackboard;
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Divergence {
    /// The first event that would not have happened as it did.
    pub moment: Moment,
    pub then: String,
    pub today: String,
}

impl History {
    /// `None` if the run would go the same way. `query` limits each search.
    pub fn recheck(&self, run: RunId, query: &Query) -> Result<Option<Divergence>> {
        let (tape, version) = (self.tape(run)?, self.workspace.version());
        if tape.versions.keys().all(|hash| hash == version.hash()) {
            return Ok(None);
        }
        let mut then = Track::new(&tape, tape.blackboard(tape.base())?, 0);
        let mut today = Track::new(&tape, Blackboard::new(version, tape.base()), 0);
        let mut past = Past::default();
        for (index, event) in tape.events.iter().enumerate() {
            let (was, is) = (then.answer(event, &past, query)?, today.answer(event, &past, query)?);
            if was != is {
                return Ok(Some(Divergence { moment: tape.moment(event), then: was, today: is }));
            }
            past.note(&tape, event);
            let before = Arc::clone(&then.blackboard.version);
            tape.advance(&mut then.blackboard, event);
            then.machine.observe(event);
            today.machine.observe(event);
            if !Arc::ptr_eq(&before, &then.blackboard.version) {
                then = Track::new(&tape, then.blackboard, index + 1);
            }
        }
        Ok(None)
    }
}

/// What the run had settled so far.
#[derive(Default)]
struct Past {
    goal: String,
    avoided: HashMap<StepName, Avoidance>,
    started: HashSet<StepName>,
}

impl Past {
    fn note(&mut self, tape: &Tape, event: &Event) {
        match tape.own(event) {
            Some(RunEvent::Planned(plan)) => self.goal.clone_from(&plan.goal),
            Some(RunEvent::StepAvoided { step, cause, .. }) => _ = self.avoided.insert(step.clone(), *cause),
            Some(RunEvent::StepStarted(intent)) => _ = self.started.insert(intent.step.clone()),
            _ => {}
        }
    }
}

/// The run's state under one library.
struct Track<'a> {
    tape: &'a Tape,
    blackboard: Blackboard,
    library: Library,
    machine: Machine,
    solver: Solver,
}

impl Track<'_> {
    fn new(tape: &Tape, blackboard: Blackboard, count: usize) -> Track<'_> {
        let (library, machine) = tape.machine(&blackboard, &tape.events[..count]);
        Track { tape, blackboard, library, machine, solver: Solver::default() }
    }

    /// What this library makes of the point at which `event` happened, in words.
    fn answer(&mut self, event: &Event, past: &Past, query: &Query) -> Result<String> {
        let plans = self.tape.record.spec.strategy.plans();
        Ok(match self.tape.own(event) {
            Some(RunEvent::Planned(plan)) if plans => self.plan(Some(plan), past, query)?,
            Some(RunEvent::Status { status: RunStatus::Blocked, .. }) if !plans => self.ready(past),
            Some(RunEvent::Status { status: RunStatus::Blocked | RunStatus::Refused, .. }) => {
                self.plan(None, past, query)?
            }
            Some(RunEvent::Status { status: RunStatus::Satisfied, .. }) => self.arrival(&past.goal),
            Some(RunEvent::StepStarted(intent)) if plans => self.step(&intent.step, &past.goal),
            Some(RunEvent::StepStarted(intent)) => {
                format!("{}; {}", self.ready(past), self.step(&intent.step, &past.goal))
            }
            Some(RunEvent::Landed { .. }) => self.landing(),
            _ => String::new(),
        })
    }

    fn plan(&mut self, recorded: Option<&RecordedPlan>, past: &Past, query: &Query) -> Result<String> {
        let (library, spec, names) = (&self.library, self.machine.spec(), self.blackboard.version.names());
        let mut state = self.machine.state().clone();
        state.today = recorded.and_then(|plan| plan.today.parse().ok()).unwrap_or(state.today);
        let mut aim = match aim(library, &state, spec) {
            Ok(aim) => aim,
            Err(error) => return Ok(error.to_string()),
        };
        aim.assumed.clear();
        let avoided =
            past.avoided.iter().filter(|(_, it)| spec.strategy != Strategy::Goap || **it == Avoidance::Rejected);
        let banned =
            avoided.filter_map(|(step, _)| names.step(step).ok()).map(|step| StepPattern::from(&step)).collect();
        let previous = recorded.and_then(|plan| recorded_plan(&self.blackboard, &plan.steps));
        let query = Query { banned, previous: previous.clone(), ..query.clone() };
        let decision = self.solver.decide(library, &state, &aim, &query, &mut |_, _| {});
        let (task, goal) = (&decision.task, &decision.answer.goal);
        // Where the run didn't prove its plan cheapest, a search could differ from it by luck, so it stands while valid.
        let stands = previous
            .filter(|_| recorded.is_some_and(|plan| !plan.optimal) || decision.answer.status != Status::Optimal);
        let stands = stands.and_then(|plan| {
            Stepper::new(&task.model, &task.goal).simulate(&task.start, &plan).ok().map(|trace| (plan, trace.cost))
        });
        let found = decision.solution.as_ref().map(|found| (found.plan.clone(), found.trace.cost));
        Ok(match (decision.answer.status, stands.or(found)) {
            (Status::Refused, _) => format!("{goal} is refused"),
            (_, Some((plan, cost))) => {
                let steps: Vec<String> = plan.steps.iter().map(|step| library.model.show_step(step)).collect();
                format!("the plan for {goal} costs {cost}: {}", steps.join(", "))
            }
            (Status::Limit, None) => {
                return Err(Error::Usage(format!("could not tell: {}", decision.answer.limit.unwrap_or_default())));
            }
            (_, None) => format!("no plan reaches {goal}"),
        })
    }

    fn step(&self, name: &StepName, goal: &str) -> String {
        let (model, state) = (&self.library.model, self.machine.state());
        let step = match self.blackboard.version.names().step(name) {
            Ok(step) => step,
            Err(misfit) => return misfit.to_string(),
        };
        let goal = self.library.goal(goal).unwrap_or_default();
        let taken = match Stepper::new(model, &goal).take(&mut state.clone(), &step) {
            Ok(taken) => taken,
            Err(failure) => return format!("{name} can't be taken: {}", describe(model, &goal, &step, &failure)),
        };
        let mut parts = sorted(taken.changes.iter().map(|change| model.show_assignment(&change.atom, &change.after)));
        parts.extend(sorted(taken.costs.iter().map(|(id, cost)| format!("{} {cost}", model.dimensions[*id].name))));
        parts.extend((taken.ends != state.today).then(|| format!("ends on {}", taken.ends)));
        parts.extend(taken.due.map(|due| format!("lands on {due}")));
        if let Some(execution) = &model.actions[step.action].execution {
            let command = execution
                .run
                .iter()
                .filter_map(|run| Invocation::fill(model, &state.world, state.today, run, &step.args).ok());
            parts.extend(command.map(|command| format!("runs {}", command_line(&command))));
            parts.extend(
                [(execution.approval, "needs approval"), (execution.manual, "is manual")]
                    .iter()
                    .filter(|(is, _)| *is)
                    .map(|(_, words)| (*words).to_owned()),
            );
        }
        format!("{name}: {}", parts.join(", "))
    }

    /// What a strategy that doesn't plan would fire.
    fn ready(&self, past: &Past) -> String {
        let model = &self.library.model;
        let ready = Readiness::new(model).steps(model, self.machine.state());
        let ready = ready.iter().map(|step| StepName::of(model, step));
        let new = ready.filter(|step| !past.started.contains(step) && !past.avoided.contains_key(step));
        let most = if self.tape.record.spec.strategy == Strategy::Sequential { 1 } else { usize::MAX };
        let steps = sorted(new.take(most).map(|step| step.to_string()));
        if steps.is_empty() { "nothing new can fire".to_owned() } else { format!("next to fire: {}", steps.join(", ")) }
    }

    fn landing(&self) -> String {
        let model = &self.library.model;
        let landings =
            Stepper::new(model, &Default::default()).wait(&mut self.machine.state().clone()).unwrap_or_default();
        let changes = landings.iter().flat_map(|landing| &landing.changes);
        format!("what lands: {}", sorted(changes.map(|it| model.show_assignment(&it.atom, &it.after))).join(", "))
    }

    fn arrival(&self, name: &str) -> String {
        let (model, State { world, today, .. }) = (&self.library.model, self.machine.state());
        let Ok(goal) = self.library.goal(name) else { return format!("the library has no goal `{name}`") };
        match Evaluator::new(model, world, *today).first_unmet(&goal.wants, &[]) {
            Some(index) => format!("{name} still wants `{}`", model.show_expr(&goal.wants[index].expr, &[])),
            None => format!("{name} is met"),
        }
    }
}

/// So that the order of declarations makes no difference.
fn sorted(parts: impl Iterator<Item = String>) -> Vec<String> {
    let mut parts: Vec<String> = parts.collect();
    parts.sort_unstable();
    parts
}
