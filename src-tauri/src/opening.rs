//! Opens a workspace on a thread of its own, so that it can be planned while the window is still starting.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use parking_lot::Mutex;
use tauri::ipc::Channel;
use telos_workbench::Result;
use telos_workbench::planning::Request;
use telos_workbench::session::{Recents, Session, Settings, Update};

pub struct Opening {
    pub files: Vec<PathBuf>,
    outbox: Arc<Mutex<Outbox>>,
    session: JoinHandle<Result<Session>>,
}

/// Holds the updates until the page is there to take them.
enum Outbox {
    Held(Vec<Update>),
    Page(Channel<Update>),
}

impl Opening {
    pub fn start(files: Vec<PathBuf>) -> Opening {
        let outbox = Arc::new(Mutex::new(Outbox::Held(Vec::new())));
        let paths: Vec<PathBuf> = files.iter().map(|file| std::path::absolute(file).unwrap_or(file.clone())).collect();
        let sender = Arc::clone(&outbox);
        let session = std::thread::spawn(move || {
            let request = Request { goal: Recents::load().goal_for(&paths), ..Request::default() };
            Session::open(&paths, Settings { request, ..Settings::default() }, move |update| sender.lock().send(update))
        });
        Opening { files, outbox, session }
    }

    /// Waits for the session, whose updates go to `page` from the first on.
    pub fn finish(self, page: Channel<Update>) -> Result<Session> {
        let mut outbox = self.outbox.lock();
        if let Outbox::Held(held) = std::mem::replace(&mut *outbox, Outbox::Page(page)) {
            held.into_iter().for_each(|update| outbox.send(update));
        }
        drop(outbox);
        self.session.join().unwrap_or_else(|fault| std::panic::resume_unwind(fault))
    }
}

impl Outbox {
    fn send(&mut self, update: Update) {
        match self {
            Outbox::Held(held) => held.push(update),
            // It fails only once the window has gone.
            Outbox::Page(page) => drop(page.send(update)),
        }
    }
}
