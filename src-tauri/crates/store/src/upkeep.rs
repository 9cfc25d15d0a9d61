//! Keeps the file whole: checkpoints when idle, backups, and SQLite's own checks.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};
use telos_control::{Result, StoreError};

use crate::fault::Explain;

const IDLE: Duration = Duration::from_millis(500);

/// A thread that copies the WAL into the file once writes have paused, and otherwise sleeps.
pub(crate) struct Checkpointer(Option<(SyncSender<()>, JoinHandle<()>)>);

impl Checkpointer {
    pub(crate) fn start(writer: Arc<Mutex<Option<Connection>>>) -> Checkpointer {
        let (touch, touched) = mpsc::sync_channel(1);
        let thread = thread::spawn(move || {
            while touched.recv().is_ok() {
                let pause = std::iter::repeat_with(|| touched.recv_timeout(IDLE)).find_map(Result::err);
                if let (Some(RecvTimeoutError::Timeout), Some(writer)) = (pause, &*writer.lock()) {
                    // If this fails, the commits are still safe in the WAL, for the next checkpoint.
                    writer.pragma_update(None, "wal_checkpoint", "PASSIVE").ok();
                }
            }
        });
        Checkpointer(Some((touch, thread)))
    }

    pub(crate) fn touch(&self) {
        self.0.iter().for_each(|(touch, _)| _ = touch.try_send(()));
    }
}

impl Drop for Checkpointer {
    /// Waits for the thread to let go of the connection, so that it closes before the process ends.
    fn drop(&mut self) {
        if let Some((touch, thread)) = self.0.take() {
            drop(touch);
            thread.join().ok();
        }
    }
}

/// The copy gets its name only once it is whole, and never replaces a file.
pub(crate) fn backup(connection: &Connection, from: &Path, to: &Path) -> Result<()> {
    let failed = |error: std::io::Error| {
        let cause = if to.exists() { "it exists already".to_owned() } else { error.kind().to_string() };
        StoreError::Storage(format!("could not write {}: {cause}", to.display()))
    };
    let folder = std::path::absolute(to).map_err(failed)?.parent().unwrap_or(to).to_owned();
    let copy = tempfile::NamedTempFile::new_in(folder).map_err(failed)?.into_temp_path();
    let mut target = Connection::open(&copy).at(to)?;
    // One step reads one moment of the source, however fast others write.
    if Backup::new(connection, &mut target).and_then(|backup| backup.step(-1)).at(to)? != StepResult::Done {
        return Err(StoreError::Storage(format!("another program has kept {} locked for too long", from.display())));
    }
    target.close().map_err(|(_, error)| error).at(to)?;
    copy.persist_noclobber(to).map_err(|error| failed(error.error))
}

/// What SQLite finds wrong with the file's pages and indexes.
pub(crate) fn faults(connection: &Connection) -> rusqlite::Result<Vec<String>> {
    let mut check =
        connection.prepare("SELECT * FROM pragma_integrity_check WHERE integrity_check <> 'ok' LIMIT 10")?;
    check.query_map([], |row| Ok(format!("the file is damaged: {}", row.get::<_, String>(0)?)))?.collect()
}
