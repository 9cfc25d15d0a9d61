//! The world, the plan and the library just after one event of a run.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Serialize;
use specta::Type;
use telos_control::{
    Datum, Event, FactKey, Receipt, RecordedPlan, RunEvent, RunId, RunStatus, Seq, SourceText, StepName,
};
use telos_model::{Atom, Plan};

use super::{History, Moment, StepState, StepStretch, Tape};
use crate::Result;
use crate::planning::PlanView;
use crate::session::{Drawing, draw_plan};
use crate::workspace::Blackboard;

/// A longer plan takes seconds to draw, and reads better as a list.
const MOST_DRAWN: usize = 5_000;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Scene {
    pub moment: Moment,
    pub status: RunStatus,
    /// The hash of the library's version, and whether that is the one in use today.
    pub library: String,
    pub library_is_current: bool,
    pub plan: Option<PlanThen>,
    /// Those that this event changed, those that were written before it, and then the rest.
    pub facts: Vec<SceneFact>,
    /// What the event's command printed.
    pub receipt: Option<Receipt>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct SceneFact {
    pub fact: FactKey,
    pub value: Datum,
    /// Its value before this event, if the event changed it.
    pub before: Option<Datum>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct PlanThen {
    /// The event that made it.
    pub event: Seq,
    pub goal: String,
    pub cost: String,
    /// How far it had got. Steps that it didn't name come at its end. [`History::step_labels`] names them all.
    pub stretches: Vec<StepStretch>,
}

impl PlanThen {
    /// The state of each step, in order.
    pub fn states(&self) -> Vec<StepState> {
        let mut states = Vec::new();
        self.stretches.iter().for_each(|stretch| states.resize(stretch.end as usize, stretch.state));
        states
    }
}

impl History {
    /// At the run's last event, without `at`. Gives up to `most` of the facts whose names hold `filter`.
    pub fn scene(&self, run: RunId, at: Option<Seq>, filter: &str, most: usize) -> Result<Scene> {
        let tape = self.tape(run)?;
        let index = tape.index(at.unwrap_or(tape.last()))?;
        let event = &tape.events[index];
        let blackboard = tape.blackboard_at(event.seq)?;
        let filter = filter.trim().to_lowercase();
        let matches = |row: &SceneFact| filter.is_empty() || row.fact.to_string().to_lowercase().contains(&filter);
        Ok(Scene {
            moment: tape.moment(event),
            status: tape.progress.status(index),
            library: blackboard.head.library.clone(),
            library_is_current: blackboard.head.library == self.workspace.version().hash(),
            plan: tape.plan(index).map(|(plan, pursuit)| PlanThen {
                event: tape.events[pursuit.made].seq,
                goal: plan.goal.clone(),
                cost: plan.cost.clone(),
                stretches: pursuit.stretches(index),
            }),
            facts: scene_facts(&blackboard, event).filter(matches).take(most).collect(),
            receipt: match tape.own(event) {
                Some(RunEvent::StepFinished(result)) => result.receipt.clone(),
                Some(RunEvent::StepReported(report)) => report.receipt.clone(),
                _ => None,
            },
        })
    }

    /// The steps at some places of the plan that an event made.
    pub fn step_labels(&self, run: RunId, event: Seq, places: Range<usize>) -> Result<Vec<String>> {
        let tape = self.tape(run)?;
        let plan = tape.plan(tape.index(event)?).into_iter();
        let steps = plan.flat_map(|(plan, pursuit)| plan.steps.iter().chain(&pursuit.unplanned));
        Ok(steps.take(places.end).skip(places.start).map(StepName::to_string).collect())
    }

    /// The text of a version of the library, by the hash that a [`Scene`] gives.
    pub fn library_text(&self, hash: &str) -> Result<Vec<SourceText>> {
        Ok(self.store()?.read(|view| view.library(hash))?.files)
    }

    /// The plan that an event made, with its causal links. `None` if it can't be played from the recorded world, as
    /// when that lacks its private facts, or if it has over 5,000 steps.
    pub fn drawing(&self, run: RunId, event: Seq) -> Result<Option<Drawing>> {
        let tape = self.tape(run)?;
        let index = tape.index(event)?;
        let Some(RunEvent::Planned(recorded)) = tape.own(&tape.events[index]) else { return Ok(None) };
        if recorded.steps.len() > MOST_DRAWN {
            return Ok(None);
        }
        Ok(draw(&tape, &tape.blackboard_at(event)?, index, recorded))
    }
}

pub(super) fn draw(tape: &Tape, blackboard: &Blackboard, index: usize, recorded: &RecordedPlan) -> Option<Drawing> {
    let (library, machine) = tape.machine(blackboard, tape.delays(index));
    let mut start = machine.state().clone();
    start.today = recorded.today.parse().unwrap_or(start.today);
    let goal = library.goal(&recorded.goal).unwrap_or_default();
    let plan = recorded_plan(blackboard, &recorded.steps).filter(|plan| !plan.steps.is_empty())?;
    Some(draw_plan(&PlanView::of(&telos_explain::Task::new(&library.model, start, goal, None), &plan)?, None))
}

/// `None` if this library lacks one of the steps.
pub(super) fn recorded_plan(blackboard: &Blackboard, steps: &[StepName]) -> Option<Plan> {
    let steps = steps.iter().map(|step| blackboard.version.names().step(step).ok()).collect::<Option<_>>()?;
    Some(Plan { steps, waits: 0 })
}

fn scene_facts<'a>(blackboard: &'a Blackboard, event: &'a Event) -> impl Iterator<Item = SceneFact> {
    let (model, version) = (&blackboard.library().model, &blackboard.version);
    let changed = event.changes.iter().filter_map(|change| {
        let atom = version.names().atom(&change.fact).ok()?;
        let before = change.before.clone().unwrap_or_else(|| Datum::of(model, version.start.get(&atom)));
        Some((atom, Some(before)))
    });
    let others = blackboard.written.iter().cloned().chain(model.facts.ids().flat_map(|fact| blackboard.atoms(fact)));
    let mut seen: BTreeSet<Atom> = BTreeSet::new();
    changed.chain(others.map(|atom| (atom, None))).filter(move |(atom, _)| seen.insert(atom.clone())).map(
        |(atom, before)| {
            let value = Datum::of(model, blackboard.world.get(&atom));
            SceneFact { fact: FactKey::of(model, &atom), before: before.filter(|before| *before != value), value }
        },
    )
}
