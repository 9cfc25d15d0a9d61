//! The runs that a window drives, each on a thread of its own.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread::JoinHandle;

use parking_lot::{Mutex, MutexGuard};
use serde::Deserialize;
use specta::Type;
use telos_control::{RunId, RunSpec, Strategy, TriggerView};
use telos_planner::{Cancel, Query};

use super::{Drive, RunEntry, Runner, Start, report};
use crate::planning::{Aim, GoalText};
use crate::session::Inputs;
use crate::workspace::Workspace;
use crate::{Error, Result};

/// What a person chooses for a new run. Its goal, its bans and its world are those on show.
#[derive(Debug, Clone, Default, Deserialize, Type)]
pub struct RunOptions {
    pub live: bool,
    pub strategy: Strategy,
    pub triggers: Option<TriggerView>,
    pub sign_off: bool,
    pub unattended: bool,
    pub surprises: Vec<String>,
    pub failures: Vec<String>,
}

/// Dropping it ends the runs' commands, and leaves the runs to be resumed.
pub struct Background {
    workspace: Arc<Workspace>,
    threads: Mutex<HashMap<RunId, Driving>>,
}

struct Driving {
    stop: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Driving {
    fn drop(&mut self) {
        self.stop.cancel();
        self.thread.take().map(JoinHandle::join);
    }
}

impl Background {
    pub fn new(workspace: &Arc<Workspace>) -> Background {
        Background { workspace: Arc::clone(workspace), threads: Mutex::default() }
    }

    /// `ended` is called once this process no longer drives the run.
    pub fn start(
        &self,
        inputs: &Inputs,
        options: RunOptions,
        ended: impl FnOnce(Result<()>) + Send + 'static,
    ) -> Result<RunId> {
        let start = Runner::start(&self.workspace, spec(inputs, options)?, &inputs.suppose())?;
        self.drive(start, inputs, ended)
    }

    pub fn resume(
        &self,
        inputs: &Inputs,
        run: RunId,
        override_reason: Option<String>,
        ended: impl FnOnce(Result<()>) + Send + 'static,
    ) -> Result<RunId> {
        self.stop(run);
        self.drive(Runner::resume(&self.workspace, run, override_reason)?, inputs, ended)
    }

    /// Returns once any commands that this process started for the run have ended.
    pub fn cancel(&self, run: RunId) -> Result<()> {
        super::cancel(&self.workspace, run).map(|()| self.stop(run))
    }

    /// Newest first.
    pub fn overview(&self) -> Result<Vec<RunEntry>> {
        let mut entries = report::overview(&self.workspace)?;
        let threads = self.threads();
        for entry in entries.iter_mut().filter(|entry| entry.record.status.is_open()) {
            entry.driven |= threads.get(&entry.record.id).is_some_and(|driving| !driving.stop.is_cancelled());
        }
        Ok(entries)
    }

    fn drive(&self, start: Start, inputs: &Inputs, ended: impl FnOnce(Result<()>) + Send + 'static) -> Result<RunId> {
        let mut runner = match start {
            Start::Ready(runner) => runner,
            Start::Unsettled(run) => {
                return Err(Error::usage(format!(
                    "run {run} has a command whose outcome isn't known yet; settle that run, or cancel it"
                )));
            }
        };
        runner.leaves = true;
        let (run, stop) = (runner.id(), Cancel::default());
        let query = Query { limits: inputs.limits(&stop), ..Query::from(inputs.mode()) };
        // Only an answer changes a simulation's world, and then it is resumed.
        let drive = Drive { query, stay: runner.loaded.machine.spec().live };
        let thread = std::thread::spawn(move || {
            let result = runner.drive(&drive, &mut |_| {});
            drive.query.limits.cancel.cancel();
            ended(result.map(drop));
        });
        let mut threads = self.threads();
        threads.retain(|_, driving| !driving.stop.is_cancelled());
        threads.insert(run, Driving { stop, thread: Some(thread) });
        Ok(run)
    }

    fn stop(&self, run: RunId) {
        // The lock is free again before the wait for the thread.
        let driving = self.threads().remove(&run);
        drop(driving);
    }

    fn threads(&self) -> MutexGuard<'_, HashMap<RunId, Driving>> {
        self.threads.lock()
    }
}

fn spec(inputs: &Inputs, options: RunOptions) -> Result<RunSpec> {
    let RunOptions { live, strategy, triggers, sign_off, unattended, surprises, failures } = options;
    let request = inputs.request();
    let aim = Aim::new(inputs.library(), &inputs.state, &request).map_err(Error::usage)?;
    let text = match request.goal {
        GoalText::Goal(text) | GoalText::Words(text) | GoalText::Typed(text) => Some(text),
        GoalText::Auto => None,
    };
    let text = text.filter(|text| !text.trim().is_empty());
    let (goal, words) = if aim.reading.is_some() { (None, text) } else { (text, None) };
    Ok(RunSpec {
        goal,
        words,
        override_reason: aim.override_reason,
        banned: request.ban,
        strategy,
        triggers,
        live,
        sign_off,
        unattended,
        surprises,
        failures,
        today: String::new(),
    })
}
