//! The thread that plans for a session's newest inputs, and then explains the answer.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use telos_model::{Num, Plan};
use telos_planner::{Limits, Progress, Query};

use super::replan::Shown;
use super::search::{Recording, SAMPLE};
use super::{Current, Diagnosis, Found, Inputs, Outcome, Planned, SearchProgress, Shared, Update, draw_blockers};
use crate::planning::{AimError, Decision, Reading, Remark, Solver, Status, Task};
use crate::workspace::local_zone;

/// How long a first plan waits for a better one, so that a quick search is drawn only once.
const GRACE: Duration = Duration::from_millis(3);
const BETWEEN_IMPROVEMENTS: Duration = Duration::from_millis(150);
/// For the marks that nobody has asked for.
const MARKING_TIME: Duration = Duration::from_secs(2);
/// A sleeping machine's timers stand still, so the date is looked at this often as well as at midnight.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);

pub(super) fn work(shared: &Shared) {
    let (mut solver, mut done) = (Solver::default(), 0);
    let mut baseline: Option<Arc<Shown>> = None;
    loop {
        let idle = |current: &mut Current| !current.closed && current.inputs.stamp == done;
        let mut current = shared.lock();
        shared.changed.wait_while_for(&mut current, idle, until_midnight().min(LONGEST_SLEEP));
        if current.closed {
            return;
        }
        let (inputs, limits) = (Arc::clone(&current.inputs), current.inputs.limits(&current.cancel));
        let last = current.shown.clone();
        drop(current);
        if std::mem::replace(&mut done, inputs.stamp) == inputs.stamp {
            shared.change(|_| {});
            continue;
        }
        // A search with other settings still compares its plan with the one from before the last real change.
        if last.as_ref().is_some_and(|last| last.differs_from(&inputs)) {
            baseline = last;
        }
        let job = Job { shared, inputs, limits, baseline: baseline.as_deref() };
        if catch_unwind(AssertUnwindSafe(|| job.run(&mut solver))).is_err() {
            solver = Solver::default();
            job.fail("planning stopped because of a fault in Telos".to_owned(), None);
        }
    }
}

fn until_midnight() -> Duration {
    let now = Timestamp::now().to_zoned_datetime(local_zone());
    now.end_of_day().map_or(LONGEST_SLEEP, |end| now.duration_until(&end).unsigned_abs() + Duration::from_millis(1))
}

struct Job<'a> {
    shared: &'a Shared,
    inputs: Arc<Inputs>,
    limits: Limits,
    baseline: Option<&'a Shown>,
}

impl Job<'_> {
    fn run(&self, solver: &mut Solver) {
        self.publish(|current| current.recording = Recording::default(), None);
        let aim = match self.inputs.aim() {
            Ok(aim) => aim,
            Err(error) => {
                let message = error.to_string();
                return self.fail(message, if let AimError::Unclear(reading) = error { Some(*reading) } else { None });
            }
        };
        let Inputs { settings, afresh, state, .. } = &*self.inputs;
        // With the plan before to lean on, or a task compiled for it, there may be no search to record.
        if *afresh || settings.record {
            *solver = Solver::default();
        }
        let last = self.shared.lock().shown.clone().filter(|_| !afresh && !settings.record);
        let query = Query {
            mode: self.inputs.mode(),
            previous: last.and_then(|last| last.plan_for(&self.inputs)),
            record: if settings.record { SAMPLE } else { 0 },
            limits: self.limits.clone(),
            ..Query::default()
        };
        let (started, mut found) = (Instant::now(), Vec::<Found>::new());
        let decision = std::thread::scope(|scope| {
            let (send, plans) = mpsc::channel();
            scope.spawn(move || self.show_improvements(&plans));
            solver.decide(self.inputs.library(), state, &aim, &query, &mut |task, progress| match progress {
                Progress::Plan(solution) => {
                    let cost = solution.trace.cost.to_f64();
                    // A critique may search again under more constraints, and the plans before then don't count.
                    found.retain(|earlier| earlier.cost > cost);
                    found.push(Found { cost, ms: started.elapsed().as_secs_f64() * 1e3 });
                    send.send((task.clone(), solution.plan.clone())).ok();
                }
                Progress::Searched(nodes) => self.publish(|current| current.recording.add(task, nodes), None),
                Progress::Working { stats, lower_bound } => {
                    let (expanded, ms) = (stats.expanded as f64, stats.time.as_secs_f64() * 1e3);
                    let (lower_bound, found) = (lower_bound.map(Num::to_f64), found.clone());
                    let progress = SearchProgress { stamp: self.inputs.stamp, expanded, ms, lower_bound, found };
                    self.publish(|_| {}, Some(Update::Progress(progress)));
                }
            })
        });
        self.finish(Arc::new(Planned { inputs: Arc::clone(&self.inputs), decision }), found);
    }

    /// Draws on its own thread, so that the search goes on meanwhile. The last plan is left to [`Job::finish`].
    fn show_improvements(&self, plans: &Receiver<(Task, Plan)>) {
        let mut pause = GRACE;
        while let Ok(mut newest) = plans.recv() {
            let until = Instant::now() + std::mem::replace(&mut pause, BETWEEN_IMPROVEMENTS);
            loop {
                match plans.recv_timeout(until.saturating_duration_since(Instant::now())) {
                    Ok(newer) => newest = newer,
                    Err(mpsc::RecvTimeoutError::Timeout) => break,
                    Err(mpsc::RecvTimeoutError::Disconnected) => return,
                }
            }
            self.show(&newest.0, &newest.1, &[]);
        }
    }

    fn show(&self, task: &Task, plan: &Plan, critique: &[Remark]) -> Option<Arc<Shown>> {
        let last = Some(self.shared.lock()).filter(|current| self.is_newest(current))?.shown.clone();
        let same = |last: &Arc<Shown>| last.inputs.stamp == self.inputs.stamp && last.plan == *plan;
        if let Some(last) = last.clone().filter(|last| same(last) && critique.is_empty()) {
            return Some(last);
        }
        let serial = last.as_ref().map_or(1, |last| last.sent.serial + u32::from(!same(last)));
        Some(self.send(Shown::new(serial, &self.inputs, task, plan, critique, self.baseline)?))
    }

    fn send(&self, shown: Shown) -> Arc<Shown> {
        let shown = Arc::new(shown);
        self.publish(|current| current.shown = Some(Arc::clone(&shown)), Some(Update::Plan(Arc::clone(&shown.sent))));
        shown
    }

    fn finish(&self, planned: Arc<Planned>, found: Vec<Found>) {
        let Decision { answer, task, solution, .. } = &planned.decision;
        let shown = solution.as_ref().and_then(|solution| self.show(task, &solution.plan, &answer.critique));
        let (stamp, reading) = (self.inputs.stamp, answer.reading.clone());
        let outcome = Outcome { stamp, answer: Some(answer.clone()), problem: None, reading, found };
        self.publish(|current| current.planned = Some(Arc::clone(&planned)), Some(Update::Outcome(outcome.into())));
        if answer.status == Status::Unsolvable && !answer.goal.is_empty() {
            return self.diagnose(&planned.decision);
        }
        let has_marks = !task.model.hazards.is_empty() || task.model.goals.len() > 1;
        if let Some(shown) = shown.filter(|_| has_marks && !self.limits.cancel.is_cancelled()) {
            let limits = Limits { time: MARKING_TIME, ..self.limits.clone() };
            // A solver of its own, so that the main one keeps its compiled task for the next edit.
            self.send(shown.marked(Solver::default().hazards(&planned.decision, &limits), &answer.critique));
        }
    }

    fn diagnose(&self, decision: &Decision) {
        let mut solver = Solver::default();
        let mut why = solver.why_no_plan(decision, &self.limits);
        let (stamp, blockers) = (self.inputs.stamp, draw_blockers(&why.blockers));
        let first = Diagnosis { stamp, why: why.clone(), blockers: blockers.clone(), seeking_fixes: true };
        self.publish(|_| {}, Some(Update::Diagnosis(first.into())));
        solver.add_fixes(decision, &self.limits, &mut why);
        self.publish(|_| {}, Some(Update::Diagnosis(Diagnosis { stamp, why, blockers, seeking_fixes: false }.into())));
    }

    fn fail(&self, problem: String, reading: Option<Reading>) {
        let outcome =
            Outcome { stamp: self.inputs.stamp, answer: None, problem: Some(problem), reading, found: Vec::new() };
        self.publish(|current| current.planned = None, Some(Update::Outcome(outcome.into())));
    }

    fn is_newest(&self, current: &Current) -> bool {
        current.inputs.stamp == self.inputs.stamp && !current.closed
    }

    /// Does nothing once there are newer inputs.
    fn publish(&self, keep: impl FnOnce(&mut Current), update: Option<Update>) {
        let mut current = self.shared.lock();
        if self.is_newest(&current) {
            keep(&mut current);
            update.into_iter().for_each(&self.shared.tell);
        }
    }
}
