//! How far each plan of a run had got after any event, kept so that asking needs no pass over the run.

use std::collections::VecDeque;

use foldhash::HashMap;
use serde::Serialize;
use specta::Type;
use telos_control::{Outcome, RunEvent, RunStatus, StepName};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
#[serde(rename = "SceneStepState")]
pub enum StepState {
    Ahead,
    Running,
    Done,
    Failed,
}

/// Neighbouring steps of a plan that are in one state.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
pub struct StepStretch {
    pub state: StepState,
    /// The place after its last step, counted from 0.
    pub end: u32,
}

/// Events are named by their index on the tape.
#[derive(Clone, Default)]
pub(super) struct Progress {
    plans: Vec<Pursuit>,
    statuses: Vec<(usize, RunStatus)>,
    /// For each step of the last plan, its places that are yet to succeed.
    open: HashMap<StepName, VecDeque<usize>>,
}

/// A plan, and what became of it until the next.
#[derive(Clone)]
pub(super) struct Pursuit {
    pub made: usize,
    planned: usize,
    /// The steps that were taken though the plan didn't name them. Their places follow the plan's own.
    pub unplanned: Vec<StepName>,
    /// An event, a place, and the state that the event left it in.
    moves: Vec<(usize, usize, StepState)>,
}

impl Progress {
    /// `step` is the step that the event is part of.
    pub fn push(&mut self, index: usize, event: &RunEvent, step: Option<&StepName>) {
        let state = match event {
            RunEvent::Status { status, .. } => return self.statuses.push((index, *status)),
            RunEvent::Resumed { .. } => return self.statuses.push((index, RunStatus::Running)),
            RunEvent::Planned(plan) => return self.take_up(index, &plan.steps),
            RunEvent::StepStarted(_) => StepState::Running,
            RunEvent::StepFinished(result) if result.outcome == Outcome::Succeeded => StepState::Done,
            RunEvent::StepFinished(_) => StepState::Failed,
            _ => return,
        };
        let (Some(plan), Some(step)) = (self.plans.last_mut(), step) else { return };
        let places = self.open.entry(step.clone()).or_default();
        if places.is_empty() {
            places.push_back(plan.planned + plan.unplanned.len());
            plan.unplanned.push(step.clone());
        }
        plan.moves.push((index, places[0], state));
        places.pop_front_if(|_| state == StepState::Done);
    }

    fn take_up(&mut self, made: usize, steps: &[StepName]) {
        self.plans.push(Pursuit { made, planned: steps.len(), unplanned: Vec::new(), moves: Vec::new() });
        self.open = HashMap::default();
        steps.iter().enumerate().for_each(|(place, step)| self.open.entry(step.clone()).or_default().push_back(place));
    }

    pub fn status(&self, index: usize) -> RunStatus {
        let past = &self.statuses[..self.statuses.partition_point(|(at, _)| *at <= index)];
        past.last().map_or(RunStatus::Running, |(_, status)| *status)
    }

    /// The last plan that was made by then.
    pub fn plan(&self, index: usize) -> Option<&Pursuit> {
        self.plans[..self.plans.partition_point(|plan| plan.made <= index)].last()
    }
}

impl Pursuit {
    pub fn stretches(&self, index: usize) -> Vec<StepStretch> {
        let mut states = vec![StepState::Ahead; self.planned];
        for (_, place, state) in self.moves.iter().take_while(|(at, ..)| *at <= index) {
            states.resize(states.len().max(place + 1), StepState::Ahead);
            states[*place] = *state;
        }
        let stretch = |end: &mut u32, alike: &[StepState]| {
            *end += alike.len() as u32;
            Some(StepStretch { state: alike[0], end: *end })
        };
        states.chunk_by(StepState::eq).scan(0, stretch).collect()
    }
}
