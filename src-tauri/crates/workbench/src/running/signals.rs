//! Ctrl-C, and the system's requests to end.

use super::end_commands;

/// What a shell reports for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// The first Ctrl-C, termination or hang-up calls `stop`. The second ends the commands and then the process.
pub fn on_signal(stop: impl FnOnce() + Send + 'static) {
    let mut stop = Some(stop);
    let handler = move || match stop.take() {
        Some(stop) => stop(),
        None => {
            end_commands();
            std::process::exit(INTERRUPTED);
        }
    };
    #[cfg(unix)]
    let under_nohup = ignore_hang_ups();
    // Without a handler the signal ends the process, which loses nothing.
    ctrlc::set_handler(handler).ok();
    #[cfg(unix)]
    if under_nohup {
        ignore_hang_ups();
    }
}

/// Returns whether they were ignored already.
#[cfg(unix)]
#[expect(unsafe_code, reason = "ctrlc replaces a handler that was inherited, and doesn't say so")]
fn ignore_hang_ups() -> bool {
    // SAFETY: `SIG_IGN` runs no code.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}
