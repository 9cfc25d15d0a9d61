//! What the window has open, and how a command reaches it without holding up the window.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;
use specta::Type;
use tauri::ipc::Channel;
use telos_workbench::running::end_commands;
use telos_workbench::session::{Problem, Recents, Session};
use telos_workbench::{Error, Result};

use crate::opening::Opening;

/// How long quitting waits for calls that are being answered, such as a write or an export.
const PATIENCE: Duration = Duration::from_secs(5);

/// What a command returns. In TypeScript, a `Problem` is what its promise rejects with.
pub type Reply<T> = Result<T, Problem>;

/// What the operating system tells the page.
#[derive(Debug, Clone, Serialize, Type)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum ShellEvent {
    /// The id of the command that was chosen from a menu.
    Command(String),
    Dropped(Vec<PathBuf>),
}

pub struct Desk {
    /// The files to open first, until the page asks for them.
    head_start: Mutex<Option<Opening>>,
    page: Mutex<Option<Channel<ShellEvent>>>,
    open: Mutex<Option<Arc<Open>>>,
}

/// An open workspace.
pub struct Open {
    kept: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
    pub session: Arc<Session>,
}

impl Open {
    /// An area's own state, made when first asked for and dropped when the workspace closes or Telos quits.
    pub fn kept<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let kept = Arc::clone(self.kept.lock().entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(make())));
        kept.downcast().expect("each is kept under its own type")
    }

    /// Stops its work now, though a call that is being answered may still hold it.
    fn close(&self) {
        self.session.cancel();
        let kept = std::mem::take(&mut *self.kept.lock());
        drop(kept);
    }
}

impl Desk {
    /// Starts to open the files on the command line, or else those that were open when Telos last quit.
    pub fn new(arguments: Vec<PathBuf>) -> Desk {
        let first = if arguments.is_empty() { Recents::load().left_open() } else { arguments };
        let head_start = Mutex::new((!first.is_empty()).then(|| Opening::start(first)));
        Desk { head_start, page: Mutex::default(), open: Mutex::default() }
    }

    /// A page that is loaded again goes on with the files of the one before it.
    pub fn first_opening(&self) -> Option<Opening> {
        let again = || self.current().map(|open| Opening::start(open.session.workspace().files().to_vec()));
        self.head_start.lock().take().or_else(again)
    }

    pub fn listen(&self, page: Channel<ShellEvent>) {
        *self.page.lock() = Some(page);
    }

    pub fn tell(&self, event: ShellEvent) {
        if let Some(page) = &*self.page.lock() {
            // It fails only once the window has gone.
            page.send(event).ok();
        }
    }

    pub fn current(&self) -> Option<Arc<Open>> {
        self.open.lock().clone()
    }

    pub fn replace(&self, session: Option<Arc<Session>>) {
        let new = session.map(|session| Arc::new(Open { session, kept: Mutex::default() }));
        let old = std::mem::replace(&mut *self.open.lock(), new);
        if let Some(old) = old {
            old.close();
        }
    }

    /// The process exits without dropping its state, which would cut writes short and leave commands running.
    pub fn shut(&self) {
        let (open, start) = (self.open.lock().take(), Instant::now());
        if let Some(open) = open {
            while Arc::strong_count(&open) > 1 && start.elapsed() < PATIENCE {
                open.session.cancel();
                std::thread::sleep(Duration::from_millis(2));
            }
            open.close();
        }
        end_commands();
    }

    /// Works on the open workspace, on a thread that may block.
    pub async fn with<T: Send + 'static>(&self, work: impl FnOnce(&Open) -> Result<T> + Send + 'static) -> Reply<T> {
        let open = self.current().ok_or_else(|| Error::usage("no library is open"))?;
        blocking(move || work(&open)).await
    }
}

pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Reply<T> {
    let result = tauri::async_runtime::spawn_blocking(work).await;
    Ok(result.map_err(|fault| Error::Usage(format!("a fault in Telos: {fault}")))??)
}
