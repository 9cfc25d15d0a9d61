//! The control plane's ports on SQLite: one file, in WAL mode, with every commit synced to disk.

mod agentsam;
mod connection;
mod fault;
mod rows;
mod schema;
mod upkeep;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use file_id::{FileId, get_file_id};
use parking_lot::{Mutex, MutexGuard};
use rusqlite::{Connection, TransactionBehavior};
use telos_control::{Adapter, Reader, Result, Scope, StoreError, Writer};

pub use crate::agentsam::{Owner, read_agentsam};
use crate::fault::Explain;
use crate::rows::Rows;
use crate::upkeep::Checkpointer;

/// A workspace's file. All writes go through one connection, and reads through another, so that they never wait for
/// a commit.
pub struct Sqlite {
    // Fields drop in this order, and the last connection to close folds the WAL into the file.
    checkpointer: OnceLock<Checkpointer>,
    writer: Arc<Mutex<Option<Connection>>>,
    reader: Mutex<Connection>,
    path: PathBuf,
    identity: Option<FileId>,
}

impl Sqlite {
    /// `None` if there is no workspace there yet. Creates nothing.
    pub fn open(path: &Path) -> Result<Option<Sqlite>> {
        if !path.exists() {
            return Ok(None);
        }
        let (reader, version) = connection::for_reading(path)?;
        match version {
            0 => Ok(None),
            schema::VERSION => Ok(Some(Sqlite::with(path, reader, None))),
            _ => Sqlite::create(path).map(Some),
        }
    }

    /// Opens the workspace, making it first if there is none. Processes may race to do this.
    pub fn create(path: &Path) -> Result<Sqlite> {
        let writer = connection::for_writing(path)?;
        Ok(Sqlite::with(path, connection::for_reading(path)?.0, Some(writer)))
    }

    fn with(path: &Path, reader: Connection, writer: Option<Connection>) -> Sqlite {
        let (writer, reader) = (Arc::new(Mutex::new(writer)), Mutex::new(reader));
        Sqlite {
            checkpointer: OnceLock::new(),
            writer,
            reader,
            path: path.to_owned(),
            identity: get_file_id(path).ok(),
        }
    }

    /// Whether the file has been deleted or replaced since it was opened.
    pub fn has_moved(&self) -> bool {
        get_file_id(&self.path).ok() != self.identity
    }

    /// Copies one moment of the workspace to a new file, while others go on writing.
    pub fn backup(&self, to: &Path) -> Result<()> {
        upkeep::backup(&self.reader.lock(), &self.path, to)
    }
}

impl Adapter for Sqlite {
    fn cursor_prefix(&self) -> &'static str {
        "sqlite"
    }

    fn read(&self, scope: &Scope, work: &mut dyn FnMut(&dyn Reader) -> Result<()>) -> Result<()> {
        let mut reader = self.reader.lock();
        let transaction = reader.transaction().at(&self.path)?;
        work(&Rows::of(&transaction, &self.path, scope)?)
    }

    fn write(&self, scope: &Scope, work: &mut dyn FnMut(&mut dyn Writer) -> Result<()>) -> Result<()> {
        if self.has_moved() {
            let path = self.path.display();
            return Err(StoreError::Storage(format!("{path} was deleted or replaced while it was in use")));
        }
        let mut slot = self.writer.lock();
        let writer = match &mut *slot {
            Some(writer) => writer,
            None => slot.insert(connection::for_writing(&self.path)?),
        };
        let before = writer.total_changes();
        // Only an immediate transaction waits for other writers; a deferred one fails when it comes to write.
        let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate).at(&self.path)?;
        // A newer Telos may have migrated the file since it was opened.
        schema::version(&transaction, &self.path)?;
        work(&mut Rows::of(&transaction, &self.path, scope)?.registered(scope)?)?;
        transaction.commit().at(&self.path)?;
        if writer.total_changes() != before {
            self.checkpointer.get_or_init(|| Checkpointer::start(Arc::clone(&self.writer))).touch();
        }
        // A busy run would otherwise take the lock again before a waiting edit had woken.
        MutexGuard::unlock_fair(slot);
        Ok(())
    }

    fn faults(&self) -> Result<Vec<String>> {
        match upkeep::faults(&self.reader.lock()).at(&self.path) {
            Err(StoreError::Damaged(fault)) => Ok(vec![fault]),
            result => result,
        }
    }
}
