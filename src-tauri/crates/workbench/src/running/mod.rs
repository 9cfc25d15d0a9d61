//! Runs: trust, child processes, sensors, and the loop that drives the state machine.

mod adviser;
mod answers;
mod background;
mod details;
mod driver;
mod loaded;
mod lock;
mod process;
mod report;
mod runner;
mod sensors;
mod signals;
mod trust;
mod workers;

pub use answers::{answer, cancel, questions};
pub use background::{Background, RunOptions};
pub use details::{EffectRow, EventDetails, details};
pub use driver::Drive;
pub(crate) use loaded::{aim, library_for};
pub use process::{Captured, Ending, Finished, MAX_OUTPUT_BYTES, end_commands};
pub use report::{Asking, RunEntry, RunReport, report, runs};
pub use runner::{Runner, Start, latest_run};
pub use sensors::{Readings, sense};
pub use signals::on_signal;
pub use trust::{
    CommandRole, DeclaredCommand, ReviewedCommand, Trust, TrustError, TrustReview, command_line, run_trusted,
};
