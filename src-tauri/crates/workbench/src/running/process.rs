//! Starts one child process, with a time limit and bounded output, and ends it with its children.

use std::io;
use std::path::Path;
use std::process::Stdio;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use telos_control::run::Invocation;
use telos_planner::Cancel;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::sync::RwLock;
use tokio::time::{sleep, timeout};

/// The most that is kept of standard output, and of standard error.
pub const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// How long a command has to tidy up after it is asked to end.
const GRACE: Duration = Duration::from_secs(1);
/// How long to go on reading after a command exits: a server that it started may hold its pipes open for good.
const DRAIN: Duration = Duration::from_millis(100);
pub(super) const POLL: Duration = Duration::from_millis(25);

/// Each command holds it for reading while it runs.
static ALIVE: RwLock<()> = RwLock::const_new(());
static EXITING: AtomicBool = AtomicBool::new(false);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Ending {
    #[error("exited with code {0}")]
    Exited(i32),
    /// It could not start, or a signal ended it.
    #[error("{0}")]
    Broke(String),
    #[error("timed out after {} s", .0.as_secs_f64())]
    TimedOut(Duration),
    #[error("was cancelled")]
    Cancelled,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finished {
    pub ending: Ending,
    pub stdout: Captured,
    pub stderr: Captured,
    pub time: Duration,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Captured {
    /// The last bytes, where errors and results usually are.
    bytes: Vec<u8>,
    pub truncated: bool,
}

impl Captured {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    async fn fill(&mut self, pipe: Option<impl AsyncRead + Unpin>) {
        let Some(mut pipe) = pipe else { return };
        let mut chunk = vec![0; 1 << 16];
        while let Ok(count @ 1..) = pipe.read(&mut chunk).await {
            self.bytes.extend_from_slice(&chunk[..count]);
            if self.bytes.len() > 2 * MAX_OUTPUT_BYTES {
                self.trim();
            }
        }
    }

    fn trim(&mut self) {
        let excess = self.bytes.len().saturating_sub(MAX_OUTPUT_BYTES);
        self.truncated |= excess > 0;
        self.bytes.drain(..excess);
    }
}

/// `folder` is absolute, and `input` goes to standard input.
pub(super) async fn execute(
    folder: &Path,
    invocation: &Invocation,
    input: &[u8],
    limit: Duration,
    cancel: &Cancel,
) -> Finished {
    let _alive = ALIVE.read().await;
    let started = Instant::now();
    let (mut stdout, mut stderr) = (Captured::default(), Captured::default());
    let ending = match spawn(folder, invocation) {
        Err(error) => Ending::Broke(format!("could not start {:?}: {error}", invocation.args[0])),
        Ok(mut child) => {
            let (stdin, out, err) = (child.stdin().take(), child.stdout().take(), child.stderr().take());
            // A command is free to ignore its input.
            let feed = async { stdin?.write_all(input).await.ok() };
            let pipes = async { tokio::join!(feed, stdout.fill(out), stderr.fill(err)) };
            let ending = supervise(child.as_mut(), limit, cancel);
            tokio::pin!(pipes, ending);
            tokio::select! {
                _ = &mut pipes => ending.await,
                ending = &mut ending => {
                    timeout(DRAIN, pipes).await.ok();
                    ending
                }
            }
        }
    };
    stdout.trim();
    stderr.trim();
    Finished { ending, stdout, stderr, time: started.elapsed() }
}

/// Ends every step's command, sensor and critic with its children, and lets no other start. A process calls it just
/// before it exits, from outside any async runtime.
pub fn end_commands() {
    static ENDED: Once = Once::new();
    EXITING.store(true, Ordering::Relaxed);
    // A second caller waits for the first.
    ENDED.call_once(|| std::mem::forget(ALIVE.blocking_write()));
}

fn spawn(folder: &Path, invocation: &Invocation) -> io::Result<Box<dyn ChildWrapper>> {
    let folder = invocation.cwd.as_ref().map_or_else(|| folder.to_owned(), |cwd| folder.join(cwd));
    if !folder.is_dir() {
        return Err(io::Error::other(format!("there is no folder {}", folder.display())));
    }
    // Platforms differ on whether a relative program is found from the old folder or the new one.
    let program = Path::new(&invocation.args[0]);
    let program = if program.components().count() > 1 { folder.join(program) } else { program.to_owned() };
    let mut command = CommandWrap::with_new(program, |command| {
        command.args(&invocation.args[1..]).current_dir(&folder).envs(invocation.env.iter().cloned());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    });
    // With no terminal, a command that wants a password fails at once instead of stopping unseen.
    #[cfg(unix)]
    command.wrap(process_wrap::tokio::ProcessSession);
    #[cfg(target_os = "linux")]
    command.wrap(process_wrap::tokio::PropagateThreadDeath::default());
    #[cfg(windows)]
    command.wrap(process_wrap::tokio::JobObject);
    command.wrap(KillOnDrop).spawn()
}

async fn supervise(child: &mut dyn ChildWrapper, limit: Duration, cancel: &Cancel) -> Ending {
    let ending = tokio::select! {
        biased;
        status = child.wait() => return match status {
            Ok(status) => status.code().map_or_else(|| Ending::Broke(format!("was ended by {status}")), Ending::Exited),
            Err(error) => Ending::Broke(format!("was lost: {error}")),
        },
        () = sleep(limit) => Ending::TimedOut(limit),
        () = cancelled(cancel) => Ending::Cancelled,
    };
    #[cfg(unix)]
    {
        const SIGTERM: i32 = 15;
        child.signal(SIGTERM).ok();
        timeout(GRACE, child.wait()).await.ok();
    }
    // These fail only if the whole group has gone already.
    child.start_kill().ok();
    child.wait().await.ok();
    ending
}

async fn cancelled(cancel: &Cancel) {
    while !cancel.is_cancelled() && !EXITING.load(Ordering::Relaxed) {
        sleep(POLL).await;
    }
}

/// A runtime on the calling thread. Children are tied to the thread that starts them, so it must outlive them.
pub(super) fn runtime() -> io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}
