//! The machine's state, and the order of one cycle: settle steps, sense, land effects, plan, dispatch.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use telos_model::{Atom, Date, Goal, Model, State, Step, Stepper, Value, World};

use super::course::{Course, Setbacks};
use super::ledger::Ledger;
use super::{Clock, Command, Patience, Readiness, Script};
use crate::{
    Actor, ActorKind, Body, Entry, Event, FactValue, GoalStatus, Millis, Names, RunEvent, RunId, RunSpec, RunStatus,
    StepName,
};

/// All that a machine starts from, besides its run's events.
pub struct Setup {
    pub run: RunId,
    pub spec: RunSpec,
    pub model: Arc<Model>,
    /// The values of facts that nobody has written.
    pub files: World,
    /// The run's branch as it is now.
    pub world: World,
    pub script: Script,
    /// Whether the goal is chosen afresh on each cycle.
    pub competing: bool,
}

pub struct Machine {
    pub(super) run: RunId,
    pub(super) spec: RunSpec,
    pub(super) model: Arc<Model>,
    pub(super) names: Names,
    pub(super) script: Script,
    pub(super) competing: bool,
    files: World,
    has_sensors: bool,
    pub(super) readiness: OnceLock<Readiness>,

    // Folded from the log.
    pub(super) state: State,
    pub(super) status: RunStatus,
    pub(super) reason: String,
    pub(super) ledger: Ledger,

    // Lost with the process, and safe to lose.
    pub(super) now: Millis,
    pub(super) course: Option<Course>,
    pub(super) setbacks: Setbacks,
    /// The step that succeeded since the last search.
    pub(super) last_step: Option<StepName>,
    /// Whether the sensors have been read in this cycle.
    pub(super) sensed: bool,
    sensor_failures: Vec<String>,
    /// The steps whose commands this process is running.
    pub(super) executing: HashSet<u32>,
    /// When this process first saw each open step.
    pub(super) since: HashMap<u32, Millis>,
    pub(super) retry_at: HashMap<StepName, Millis>,
    /// Why no command may start.
    pub(super) embargo: Option<String>,
    entries: Vec<Entry>,
}

/// A reason to do nothing for now.
#[derive(Debug, Clone)]
pub(super) struct Hold {
    pub status: RunStatus,
    pub reason: String,
    pub patience: Patience,
}

impl Hold {
    pub fn blocked(reason: String) -> Hold {
        Hold { status: RunStatus::Blocked, reason, patience: Patience::Leave }
    }

    pub fn waiting(reason: String) -> Hold {
        Hold { status: RunStatus::Waiting, reason, patience: Patience::Leave }
    }

    pub fn busy(reason: String, patience: Patience) -> Hold {
        Hold { status: RunStatus::Running, reason, patience }
    }
}

impl Machine {
    /// The run as its events leave it.
    pub fn new<'e>(setup: Setup, events: impl IntoIterator<Item = &'e Event>) -> Machine {
        let Setup { run, spec, model, files, world, script, competing } = setup;
        let mut machine = Machine {
            run,
            names: Names::new(&model),
            script,
            competing,
            files,
            has_sensors: spec.live && model.facts.iter().any(|fact| fact.sensor.is_some()),
            readiness: OnceLock::new(),
            state: State::new(&model, world, spec.today.parse().unwrap_or_default()),
            status: RunStatus::Running,
            reason: String::new(),
            ledger: Ledger::default(),
            now: 0,
            course: None,
            setbacks: Setbacks::default(),
            last_step: None,
            sensed: false,
            sensor_failures: Vec::new(),
            executing: HashSet::default(),
            since: HashMap::default(),
            retry_at: HashMap::default(),
            embargo: None,
            entries: Vec::new(),
            spec,
            model,
        };
        for event in events {
            if let Body::Run(body) = &event.body {
                machine.fold(event.step, body);
            }
        }
        machine
    }

    pub fn spec(&self) -> &RunSpec {
        &self.spec
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn status(&self) -> RunStatus {
        self.status
    }

    /// Whether this process has commands running.
    pub fn is_executing(&self) -> bool {
        !self.executing.is_empty()
    }

    /// The new events, which the machine has already folded in.
    pub fn take_entries(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.entries)
    }

    /// How many events [`Machine::take_entries`] would return.
    pub fn backlog(&self) -> usize {
        self.entries.len()
    }

    /// Takes in an event that someone else appended to the run's branch.
    pub fn observe(&mut self, event: &Event) {
        for change in &event.changes {
            let Ok(atom) = self.names.atom(&change.fact) else { continue };
            let written = change.after.as_ref().and_then(|datum| self.names.assignment(&change.fact, datum).ok());
            let value = written.map_or_else(|| self.files.get(&atom).clone(), |(_, value)| value);
            // The sensor has the last word.
            self.sensed &= !self.is_sensed(&atom) || event.actor.kind == ActorKind::Sensor;
            self.state.world.set(atom, value);
        }
        if let (Body::Run(body), true) = (&event.body, event.run == Some(self.run)) {
            self.fold(event.step, body);
        }
    }

    /// Keeps any command from starting, for this reason, until it is called with `None`.
    pub fn set_embargo(&mut self, reason: Option<String>) {
        self.embargo = reason;
    }

    /// Records what changed among some readings. `all` says that they answer [`Command::Sense`].
    pub fn sensed(&mut self, readings: Vec<(Atom, Value)>, failures: Vec<String>, all: bool) {
        let changed = readings.iter().filter(|(atom, value)| self.state.world.get(atom) != value);
        let writes: Vec<FactValue> = changed.map(|(atom, value)| FactValue::of(&self.model, atom, value)).collect();
        let news = failures.iter().any(|failure| !self.sensor_failures.contains(failure));
        if all || news {
            self.sensor_failures.clone_from(&failures);
        }
        if news || !writes.is_empty() {
            let names: Vec<&str> = writes.iter().map(|write| write.fact.name.as_str()).collect();
            let actor = Actor::new(ActorKind::Sensor, names.join(", "));
            self.record_as(actor, None, RunEvent::Sensed { failures }, writes);
        }
        self.sensed |= all;
    }

    /// A simulation keeps its own date.
    pub fn set_date(&mut self, today: Date) {
        if self.spec.live {
            self.move_clock(today);
        }
    }

    pub fn next(&mut self, clock: Clock) -> Command {
        self.now = clock.now;
        self.set_date(clock.today);
        if !self.status.is_open() {
            return self.wind_up();
        }
        self.lapse(|ask| ask.outdated, "the plan changed");
        if self.mark_doubts() {
            return Command::Continue;
        }
        if let Some(reason) = self.embargo.clone() {
            let running = self.is_executing().then(|| Hold::busy(reason.clone(), Patience::Stay));
            return self.idle(vec![running.unwrap_or(Hold::blocked(reason))]);
        }
        if self.has_sensors && !self.sensed {
            return Command::Sense;
        }
        let Some(holds) = self.settle_steps() else { return Command::Continue };
        if self.state.pending.first().is_some_and(|pending| pending.due <= self.state.today) {
            return self.land();
        }
        if self.spec.strategy.plans() { self.follow_plan(holds) } else { self.fire(holds) }
    }

    /// The goal being pursued, and the state that its record should be in.
    pub fn goal(&self) -> Option<(&str, GoalStatus)> {
        let verifying = self.ledger.remaining.len() == 1 && self.ledger.open.values().any(|open| open.report.is_some());
        let status = match self.status {
            RunStatus::Running | RunStatus::Waiting if verifying => GoalStatus::Verifying,
            RunStatus::Running | RunStatus::Waiting => GoalStatus::Active,
            RunStatus::Blocked | RunStatus::Failed | RunStatus::Refused => GoalStatus::Blocked,
            RunStatus::Satisfied => GoalStatus::Satisfied,
            RunStatus::Cancelled => GoalStatus::Cancelled,
        };
        let advised = self.course.as_ref().map(|course| course.advice.goal.name.as_str());
        Some((self.ledger.goal.as_deref().or(advised)?, status))
    }

    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// Lands the earliest waiting effects. They land whatever the goal's `keeps` say.
    fn land(&mut self) -> Command {
        let due = self.state.pending[0].due;
        let steps = self.pending_steps(due);
        match Stepper::new(&self.model, &Goal::default()).wait(&mut self.state.clone()) {
            Ok(landings) => {
                let writes = FactValue::after(&self.model, landings.iter().flat_map(|landing| &landing.changes));
                self.record(None, RunEvent::Landed { due: due.to_string(), steps }, writes);
                Command::Continue
            }
            Err(_) => {
                let reason = format!("the later effects of {} read an unknown fact, or clash", list(&steps));
                self.idle(vec![Hold::blocked(reason)])
            }
        }
    }

    fn pending_steps(&self, due: Date) -> Vec<StepName> {
        let due = self.state.pending.iter().take_while(|pending| pending.due == due);
        due.map(|pending| StepName::of(&self.model, &Step::new(pending.action, &pending.args))).collect()
    }

    /// Waits for a step's first date, or for the next effects to land if that is sooner. A simulation skips ahead.
    pub(super) fn pass_time(&mut self, step: Option<(Date, &StepName)>) -> Option<Hold> {
        let due = self.state.pending.first().map(|pending| pending.due);
        let (date, reason) = match (step, due) {
            (Some((date, step)), _) if due.is_none_or(|due| date < due) => {
                (date, format!("{step} can't start before {date}"))
            }
            (_, Some(due)) => (due, format!("the later effects of {} land on {due}", list(self.pending_steps(due)))),
            (_, None) => return Some(Hold::blocked("there is nothing to wait for".to_owned())),
        };
        if self.spec.live {
            return Some(Hold::blocked(reason));
        }
        self.record(None, RunEvent::TimePassed { today: date.to_string() }, Vec::new());
        None
    }

    /// Work in hand counts for more than a question, and a question for more than a block.
    pub(super) fn idle(&mut self, holds: Vec<Hold>) -> Command {
        let has = |status: &RunStatus| holds.iter().any(|hold| hold.status == *status);
        let status = [RunStatus::Running, RunStatus::Waiting].into_iter().find(has).unwrap_or(RunStatus::Blocked);
        let reasons = holds.iter().filter(|hold| hold.status == status && !hold.reason.is_empty());
        self.set_status(status, reasons.map(|hold| hold.reason.as_str()).collect::<Vec<_>>().join("; "));
        Command::Idle(holds.iter().map(|hold| hold.patience).max().unwrap_or(Patience::Leave))
    }

    pub(super) fn end(&mut self, status: RunStatus, reason: String) -> Command {
        self.set_status(status, reason);
        Command::Continue
    }

    pub(super) fn set_status(&mut self, status: RunStatus, reason: String) {
        if (self.status, &self.reason) != (status, &reason) {
            self.record(None, RunEvent::Status { status, reason }, Vec::new());
        }
    }

    pub(super) fn is_sensed(&self, atom: &Atom) -> bool {
        self.has_sensors && self.model.facts[atom.fact].sensor.is_some()
    }

    pub(super) fn has_sensors(&self) -> bool {
        self.has_sensors
    }

    pub(super) fn record(&mut self, number: Option<u32>, event: RunEvent, writes: Vec<FactValue>) {
        let name = match (&event, number.and_then(|number| self.ledger.open.get(&number))) {
            (RunEvent::StepStarted(intent), _) => intent.step.action.clone(),
            (_, Some(open)) => open.intent.step.action.clone(),
            (_, None) => format!("run {}", self.run),
        };
        self.record_as(Actor::new(ActorKind::Run, name), number, event, writes);
    }

    pub(super) fn record_as(&mut self, actor: Actor, number: Option<u32>, event: RunEvent, writes: Vec<FactValue>) {
        for (atom, value) in writes.iter().filter_map(|set| self.names.assignment(&set.fact, &set.value).ok()) {
            self.state.world.set(atom, value);
        }
        self.fold(number, &event);
        self.entries.push(Entry { step: number, ..Entry::new(actor, event).in_run(self.run).writing(writes) });
    }
}

pub(super) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
