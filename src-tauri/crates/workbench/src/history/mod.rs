//! What happened, read back from the log. Nothing here runs a command, and only [`History::recheck`] and
//! [`History::fork`] ask the planner anything.

mod archive;
mod boards;
mod compare;
mod fact;
mod fork;
mod moment;
mod progress;
mod recheck;
mod redact;
mod report;
mod scene;
mod tape;

use std::sync::Arc;

use parking_lot::Mutex;
use telos_control::{Event, RunId, Store, View};

pub(crate) use self::archive::Archive;
pub use self::archive::RunFormat;
pub use self::compare::{Comparison, FactDifference, RunSummary, StepPair};
pub use self::fact::{FactEvent, FactHistory};
pub use self::moment::{Moment, MomentKind};
pub use self::progress::{StepState, StepStretch};
pub use self::recheck::Divergence;
pub use self::redact::Include;
pub(crate) use self::redact::Redactor;
pub use self::scene::{PlanThen, Scene, SceneFact};
use self::tape::Tape;
pub use self::tape::Timeline;
use crate::Result;
use crate::workspace::Workspace;

/// Replays a workspace's runs. It keeps the last few that it read, so keep it while scrubbing.
pub struct History {
    workspace: Arc<Workspace>,
    /// The most recently used comes last.
    tapes: Mutex<Vec<Arc<Tape>>>,
}

impl History {
    pub fn new(workspace: &Arc<Workspace>) -> History {
        History { workspace: Arc::clone(workspace), tapes: Mutex::default() }
    }

    fn store(&self) -> Result<Store> {
        self.workspace.existing_store()?.ok_or_else(|| self.workspace.absent())
    }

    /// A run's events, with any that have come since it was last read.
    fn tape(&self, run: RunId) -> Result<Arc<Tape>> {
        const KEPT: usize = 2;
        let store = self.store()?;
        let mut tapes = self.tapes.lock();
        let kept = tapes.extract_if(.., |tape| tape.record.id == run).next();
        let tape = store.read(|view| Tape::read(&self.workspace, view, run, kept))?;
        if tapes.len() == KEPT {
            tapes.remove(0);
        }
        tapes.push(Arc::clone(&tape));
        Ok(tape)
    }
}

/// An event in words, with its step looked up.
pub fn moment_of(view: View<'_>, event: &Event) -> Result<Moment> {
    let step = event.run.zip(event.step).map_or(Ok(None), |(run, number)| view.step_run(run, number))?;
    Ok(Moment::of(event, step.as_ref().map(|step| &step.intent.step)))
}
