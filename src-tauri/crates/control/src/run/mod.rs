//! The run as a state machine: events and answers in, [`Command`]s and new events out.
//!
//! A [`Machine`] touches no file, process or clock. All that must outlive its process is folded from the run's
//! events, by the same code whether they are its own, another process's or yesterday's.

mod answers;
mod course;
mod dispatch;
mod fire;
mod invocation;
mod ledger;
mod machine;
mod output;
mod ready;
mod settle;

use std::sync::Arc;

pub use answers::{AnswerError, Question, QuestionKind, Reply};
pub use dispatch::describe;
pub use invocation::{FillError, Invocation};
pub use machine::{Machine, Setup};
pub use output::read_sensor;
pub use ready::Readiness;
use telos_model::{Date, EffectClause, Goal, Model, Num, Plan, Step, StepPattern};

use crate::{Millis, Receipt};

/// How long a command may take where its action names no timeout.
pub const USUAL_TIMEOUT: Millis = 600_000;

/// What the machine needs next. Commit its [`Machine::take_entries`] before acting on anything but `Continue`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Command {
    /// Ask again.
    Continue,
    /// Read every sensor, and answer with [`Machine::sensed`].
    Sense,
    /// Critique the goal and plan from [`Machine::state`], and answer with [`Machine::advised`].
    Plan { banned: Vec<StepPattern>, previous: Option<Plan> },
    /// Start a command, ask again, and when it ends call [`Machine::returned`].
    Execute { number: u32, step: Step, invocation: Invocation, limit: Millis },
    /// End the commands that are running. Each must still be [`Machine::returned`].
    Interrupt,
    /// Nothing can happen until the world, a command, a person or the clock moves.
    Idle(Patience),
    /// The run is over.
    Stop,
}

/// How hard to wait.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Patience {
    /// It may be days, so leave unless asked to stay.
    Leave,
    /// A command is running, or a retry is due.
    Stay,
    /// Stay, and keep reading the sensors.
    Watch,
}

#[derive(Debug, Clone, Copy)]
pub struct Clock {
    pub today: Date,
    pub now: Millis,
}

/// The answer to [`Command::Plan`].
#[derive(Debug, Clone)]
pub struct Advice {
    /// The model and the goal with advisories built in, so that a `Stepper` refuses what they refuse.
    pub model: Arc<Model>,
    pub goal: Goal,
    pub critique: Vec<String>,
    pub route: Route,
}

#[derive(Debug, Clone)]
pub enum Route {
    Found {
        plan: Plan,
        cost: Num,
        optimal: bool,
    },
    /// There is no plan, for this reason.
    None(String),
    Refused(String),
    /// The search stopped at this limit.
    Limit(String),
}

/// How a command ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Returned {
    /// The receipt has its exit code.
    Exited(Receipt),
    /// It could not start, timed out or died, as the text says.
    Broke(Receipt, String),
    Interrupted(Receipt),
}

/// The steps that a run may not take, and what goes otherwise than declared in a simulation.
#[derive(Debug, Clone, Default)]
pub struct Script {
    pub banned: Vec<StepPattern>,
    pub surprises: Vec<(StepPattern, Vec<EffectClause>)>,
    pub failures: Vec<StepPattern>,
}
