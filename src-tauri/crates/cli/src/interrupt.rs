//! Turns Ctrl-C into a cancel flag.

use std::sync::LazyLock;

use telos_planner::Cancel;
use telos_workbench::running::on_signal;

static FLAG: LazyLock<Cancel> = LazyLock::new(|| {
    let cancel = Cancel::default();
    let flag = cancel.clone();
    on_signal(move || flag.cancel());
    cancel
});

/// The flag that the first Ctrl-C, termination or hang-up sets. The second ends the process.
pub fn cancel_flag() -> Cancel {
    FLAG.clone()
}
