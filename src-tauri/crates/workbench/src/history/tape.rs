//! One run's events, with everything else that changed its world while it ran.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use specta::Type;
use telos_control::run::{Machine, Script, Setup};
use telos_control::{
    Board, Body, Event, Filter, RecordedPlan, RunEvent, RunId, RunRecord, RunSpec, Seq, StepName, View,
};
use telos_lang::Library;

use super::boards::Boards;
use super::progress::{Progress, Pursuit};
use super::{History, Moment, MomentKind};
use crate::running::library_for;
use crate::workspace::{Blackboard, Version, Workspace};
use crate::{Error, Result};

/// Events are read this many at a time, so that their text is never all in memory.
const PAGE: u32 = 1000;

#[derive(Clone)]
pub(super) struct Tape {
    pub record: RunRecord,
    /// Never empty: the first is `run.started`.
    pub events: Vec<Event>,
    /// Every version of the library that was in use, by hash.
    pub versions: BTreeMap<String, Arc<Version>>,
    pub progress: Progress,
    boards: Boards,
    /// By number: each step's name, and whether it has later effects.
    steps: BTreeMap<u32, (StepName, bool)>,
    /// The indices of the events that start, end or land a step with later effects.
    delays: Vec<usize>,
    /// The branch's last event that has been looked at.
    read_through: Seq,
}

/// A run's events, by number, and the kind of each.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Timeline {
    pub events: Vec<Seq>,
    pub kinds: Vec<MomentKind>,
}

impl History {
    /// The events that come after `after`, which is zero for all.
    pub fn timeline(&self, run: RunId, after: Seq) -> Result<Timeline> {
        let tape = self.tape(run)?;
        let new = &tape.events[tape.events.partition_point(|event| event.seq <= after)..];
        let (events, kinds) = new.iter().map(|event| (event.seq, MomentKind::of(event))).unzip();
        Ok(Timeline { events, kinds })
    }

    pub fn moments(&self, run: RunId, events: &[Seq]) -> Result<Vec<Moment>> {
        let tape = self.tape(run)?;
        events.iter().map(|seq| Ok(tape.moment(&tape.events[tape.index(*seq)?]))).collect()
    }
}

impl Tape {
    /// Goes on from `kept`, unless the workspace has been replaced by one in which that is another run.
    pub fn read(workspace: &Workspace, view: View<'_>, run: RunId, kept: Option<Arc<Tape>>) -> Result<Arc<Tape>> {
        let record = view.run(run)?;
        let through = if record.status.is_open() { view.head(record.branch)?.seq } else { record.last };
        let kept = kept.filter(|tape| tape.record.started_at == record.started_at && tape.read_through <= through);
        let mut tape = match kept {
            Some(tape) if tape.read_through == through => return Ok(tape),
            Some(tape) => Arc::unwrap_or_clone(tape),
            None => {
                let base = view.board_at(record.branch, record.first - 1)?;
                let version = workspace.recorded_version(view, &base.head.library)?;
                let versions = BTreeMap::from([(base.head.library.clone(), version)]);
                Tape::new(record.clone(), base, versions)
            }
        };
        let page =
            Filter { through: Some(through), branch: Some(record.branch), limit: Some(PAGE), ..Filter::default() };
        while let events = view.events(&Filter { after: tape.read_through, ..page.clone() })?
            && let Some(last) = events.last()
        {
            tape.read_through = last.seq;
            for event in events {
                if let Body::LibrarySaved { library, .. } = &event.body {
                    tape.versions.insert(library.clone(), workspace.recorded_version(view, library)?);
                }
                tape.push(event);
            }
        }
        Ok(Arc::new(Tape { record, read_through: through, ..tape }))
    }

    pub fn new(record: RunRecord, base: Board, versions: BTreeMap<String, Arc<Version>>) -> Tape {
        let (events, progress, steps, delays) = Default::default();
        let boards = Boards::new(base);
        Tape { read_through: record.first - 1, record, boards, events, versions, progress, steps, delays }
    }

    /// The branch as the run found it.
    pub fn base(&self) -> &Board {
        self.boards.base()
    }

    pub fn push(&mut self, event: Event) {
        if let Some(body) = self.own(&event) {
            if let (RunEvent::StepStarted(intent), Some(number)) = (body, event.step) {
                self.steps.insert(number, (intent.step.clone(), intent.wait.is_some()));
            }
            let step = event.step.and_then(|number| self.steps.get(&number));
            self.progress.push(self.events.len(), body, step.map(|(name, _)| name));
            if matches!((body, step), (RunEvent::Landed { .. }, _) | (_, Some((_, true)))) {
                self.delays.push(self.events.len());
            }
        } else if event.changes.is_empty() && !matches!(event.body, Body::LibrarySaved { .. }) {
            return;
        }
        self.events.push(event);
        self.boards.extend(&self.events);
    }

    /// The last plan that was made by the event at this index.
    pub fn plan(&self, index: usize) -> Option<(&RecordedPlan, &Pursuit)> {
        let pursuit = self.progress.plan(index)?;
        let RunEvent::Planned(plan) = self.own(&self.events[pursuit.made])? else { return None };
        Some((plan, pursuit))
    }

    /// Those of the first `count` events that say which effects were still to land.
    pub fn delays(&self, count: usize) -> impl Iterator<Item = &Event> {
        self.delays.iter().take_while(move |index| **index < count).map(|index| &self.events[*index])
    }

    /// What an event says of this run, if it is this run's.
    pub fn own<'e>(&self, event: &'e Event) -> Option<&'e RunEvent> {
        match &event.body {
            Body::Run(body) if event.run == Some(self.record.id) => Some(body),
            _ => None,
        }
    }

    pub fn step(&self, event: &Event) -> Option<&StepName> {
        self.own(event).and(event.step).and_then(|number| self.steps.get(&number)).map(|(name, _)| name)
    }

    pub fn moment(&self, event: &Event) -> Moment {
        Moment::of(event, self.step(event))
    }

    pub fn index(&self, seq: Seq) -> Result<usize> {
        self.events.binary_search_by_key(&seq, |event| event.seq).map_err(|_| {
            let RunRecord { id, first, last, .. } = self.record;
            Error::Usage(format!("event {seq} is not on the timeline of run {id}, which goes from {first} to {last}"))
        })
    }

    pub fn last(&self) -> Seq {
        self.events.last().map_or(self.record.first, |event| event.seq)
    }

    /// A board of this run's branch, under the library that was then in use.
    pub fn blackboard(&self, board: &Board) -> Result<Blackboard> {
        let version = self.versions.get(&board.head.library);
        let version = version.ok_or_else(|| Error::usage("the log doesn't say which library this run used"))?;
        Ok(Blackboard::new(Arc::clone(version), board))
    }

    /// The blackboard just after an event.
    pub fn blackboard_at(&self, seq: Seq) -> Result<Blackboard> {
        self.blackboard(&self.boards.after(&self.events[..=self.index(seq)?]))
    }

    /// Folds the next event into a blackboard, and follows the library if that changed.
    pub fn advance(&self, blackboard: &mut Blackboard, event: &Event) {
        blackboard.apply(event);
        if let Body::LibrarySaved { library, .. } = &event.body
            && let Some(version) = self.versions.get(library)
        {
            *blackboard = blackboard.under(Arc::clone(version));
        }
    }

    /// The run's machine after these events, where `blackboard` is as they left it. It keeps the run's own
    /// calendar, as a simulation does.
    pub fn machine<'e>(
        &self,
        blackboard: &Blackboard,
        events: impl IntoIterator<Item = &'e Event>,
    ) -> (Library, Machine) {
        let library = library_for(blackboard.library(), &self.record.spec);
        let setup = Setup {
            run: self.record.id,
            spec: RunSpec { live: false, ..self.record.spec.clone() },
            model: Arc::clone(&library.model),
            files: blackboard.version.start.clone(),
            world: blackboard.world.clone(),
            script: Script::default(),
            competing: false,
        };
        (library, Machine::new(setup, events.into_iter().filter(|event| self.own(event).is_some())))
    }
}
