//! A library's files and the record of what happened to it. Opening reads the files and nothing else; the database
//! is opened when it is first needed, and made by the first write.

mod blackboard;
mod clock;
mod edit;
mod goals;
mod version;
mod watch;
mod world;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use telos_control::{
    Actor, ActorKind, Audit, Board, Entry, Filter, Head, MAIN, Revision, Scope, Store, StoreError, View,
};
use telos_lang::{Library, Syntax};
use telos_store::Sqlite;

pub use self::blackboard::{Blackboard, Stray};
pub use self::clock::{clock_time, local_zone, now, today};
pub use self::goals::GoalEntry;
pub use self::version::Version;
pub use self::watch::{Notice, Watch};
pub use self::world::{Seen, Suppose};
use crate::exchange::{Owner, Parcel, is_document, open_document};
use crate::session::write_file;
use crate::{Error, Result};

/// Share it between threads in an `Arc`. Every call may block on the disk.
pub struct Workspace {
    files: Vec<PathBuf>,
    /// The library, or the PDDL problem, as a canonical path.
    main: PathBuf,
    db: PathBuf,
    /// Whether the database is in `.telos`, which is ours to make.
    db_is_beside: bool,
    version: Mutex<Arc<Version>>,
    database: Mutex<Option<Arc<Sqlite>>>,
    /// The latest blackboard that anyone has read. No other lock is taken while this one is held.
    cache: Mutex<Option<Arc<Blackboard>>>,
}

/// The user, for events that they cause.
pub fn person() -> Actor {
    let login = ["USER", "USERNAME", "LOGNAME"].into_iter().find_map(|name| std::env::var(name).ok());
    Actor::new(ActorKind::Person, login.unwrap_or_else(|| "someone".to_owned()))
}

impl Workspace {
    /// `files` are a library, a PDDL domain and problem, or a JSON document that stands for a library.
    /// `db` stands in for `.telos/FILE.db`.
    pub fn open(files: &[PathBuf], db: Option<&Path>) -> Result<Workspace> {
        let version = read(files)?;
        let main = if version.library.syntax == Syntax::Pddl && !is_document(files) {
            &version.library.sources[1].path
        } else {
            &files[0]
        };
        // A pipe has no canonical path, and can still be planned.
        let main = fs::canonicalize(main).unwrap_or_else(|_| main.clone());
        let beside =
            main.with_file_name(".telos").join(main.file_name().unwrap_or_default()).with_added_extension("db");
        Ok(Workspace {
            files: files.to_vec(),
            db: db.map_or(Ok(beside), |db| std::path::absolute(db).map_err(Error::file("find", db)))?,
            db_is_beside: db.is_none(),
            main,
            version: Mutex::new(Arc::new(version)),
            database: Mutex::default(),
            cache: Mutex::default(),
        })
    }

    /// As they were given.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The canonical path of the library, or of the PDDL problem.
    pub fn path(&self) -> &Path {
        &self.main
    }

    /// Where the database is, or will be.
    pub fn db_path(&self) -> &Path {
        &self.db
    }

    /// The files as they were last read without an error.
    pub fn version(&self) -> Arc<Version> {
        Arc::clone(&self.version.lock())
    }

    pub fn library(&self) -> Library {
        self.version().library.clone()
    }

    /// Reads the files again, and says whether they have changed. After an error the last good version stays.
    pub fn reload(&self) -> Result<bool> {
        let mut version = self.version.lock();
        let read = read(&self.files)?;
        let changed = read.hash() != version.hash();
        if changed {
            *version = Arc::new(read);
        }
        Ok(changed)
    }

    /// The ports, if there is a workspace yet. Writes nothing.
    pub fn existing_store(&self) -> Result<Option<Store>> {
        Ok(self.database()?.map(local_store))
    }

    /// The ports, for writing: makes the workspace if need be, and records the library's version if it is new.
    pub fn store(&self) -> Result<Store> {
        let store = local_store(self.database()?.map_or_else(|| self.create(), Ok)?);
        self.record_library(&store)?;
        Ok(store)
    }

    /// Records a new version of the library, where there is a workspace and it can be written to, so that the
    /// revision that is read next stands for the world that is read with it.
    /// Where the file that was opened is an exported run, this brings the run in.
    pub fn catch_up(&self) -> Result<()> {
        if is_document(&self.files)
            && let Parcel::Run(archive) = Parcel::read(&self.main, &Owner::default())?
        {
            return archive.import(&self.store()?).map(drop);
        }
        match self.existing_store()?.map_or(Ok(()), |store| self.record_library(&store)) {
            Err(Error::Store(StoreError::ReadOnly(_))) => Ok(()),
            result => result,
        }
    }

    /// The real world: the files' world at revision 1, until something is written. Writes nothing.
    pub fn blackboard(&self) -> Result<Arc<Blackboard>> {
        match self.existing_store()? {
            Some(store) => store.read(|view| self.blackboard_in(view)),
            None => Ok(Arc::new(Blackboard::new(self.version(), &Board::default()))),
        }
    }

    /// The main branch in a view that has no uncommitted writes to it. Folds only what is new since the last call.
    pub fn blackboard_in(&self, view: View<'_>) -> Result<Arc<Blackboard>> {
        const FOLD_AT_MOST: u32 = 1000;
        let (version, Head { seq, .. }) = (self.version(), view.head(MAIN)?);
        let cached = self.cache.lock().clone().filter(|cached| Arc::ptr_eq(&cached.version, &version));
        Ok(match cached {
            Some(cached) if cached.head.seq == seq => cached,
            Some(cached) if (cached.head.seq..cached.head.seq + FOLD_AT_MOST).contains(&seq) => {
                let events =
                    view.events(&Filter { after: cached.head.seq, branch: Some(MAIN), ..Filter::default() })?;
                self.remember(cached.after(&events))
            }
            _ => self.remember(Blackboard::new(version, &view.board(MAIN)?)),
        })
    }

    /// The real world as it last was at a revision, under the library of that time.
    pub fn blackboard_at(&self, revision: Revision) -> Result<Arc<Blackboard>> {
        match self.existing_store()? {
            Some(store) => store.read(|view| {
                let board = view.board_at_revision(MAIN, revision)?;
                Ok(Arc::new(Blackboard::new(self.recorded_version(view, &board.head.library)?, &board)))
            }),
            None if revision == 1 => self.blackboard(),
            None => Err(StoreError::Missing(format!("revision {revision}")).into()),
        }
    }

    /// The version of the library that the log knows by this hash.
    pub fn recorded_version(&self, view: View<'_>, hash: &str) -> Result<Arc<Version>> {
        let current = self.version();
        Ok(if current.hash() == hash { current } else { Arc::new(Version::from_text(&view.library(hash)?)?) })
    }

    /// `kept` is a head hash from an earlier audit, which the log must still contain.
    pub fn verify(&self, kept: Option<&str>) -> Result<Audit> {
        Ok(self.existing_store()?.ok_or_else(|| self.absent())?.verify(kept)?)
    }

    /// Copies the workspace to a new file, even while it is being written to.
    pub fn backup(&self, to: &Path) -> Result<()> {
        Ok(self.database()?.ok_or_else(|| self.absent())?.backup(to)?)
    }

    /// Writes a file all at once, over anything but this workspace's own files.
    pub fn write_export(&self, path: &Path, text: &str) -> Result<()> {
        let sources = self.library().sources;
        let mut own = sources.iter().map(|source| &*source.path).chain([&*self.main, &*self.db]);
        if path.canonicalize().is_ok_and(|path| own.any(|own| own.canonicalize().is_ok_and(|own| own == path))) {
            return Err(Error::Usage(format!("{} is in use here; choose another name", path.display())));
        }
        write_file(path, text)
    }

    /// The error for a call that needs a workspace where there is none.
    pub fn absent(&self) -> Error {
        Error::usage(format!("nothing has been recorded yet: there is no workspace at {}", self.db.display()))
    }

    fn remember(&self, blackboard: Blackboard) -> Arc<Blackboard> {
        Arc::clone(self.cache.lock().insert(Arc::new(blackboard)))
    }

    fn database(&self) -> Result<Option<Arc<Sqlite>>> {
        let mut database = self.database.lock();
        // Writes to a file that has been deleted would succeed, and be lost.
        if database.take_if(|open| open.has_moved()).is_some() {
            *self.cache.lock() = None;
        }
        if database.is_none() {
            *database = Sqlite::open(&self.db)?.map(Arc::new);
        }
        Ok(database.clone())
    }

    fn create(&self) -> Result<Arc<Sqlite>> {
        let folder = self.db.parent().unwrap_or(&self.db);
        if self.db_is_beside {
            fs::create_dir_all(folder).and_then(|()| fs::write(folder.join(".gitignore"), "*\n")).map_err(|error| {
                let (folder, cause) = (folder.display(), error.kind());
                Error::usage(format!("could not make the workspace {folder}: {cause}. Use --db to keep it elsewhere"))
            })?;
        }
        let created = Arc::new(Sqlite::create(&self.db)?);
        Ok(Arc::clone(self.database.lock().get_or_insert(created)))
    }

    fn record_library(&self, store: &Store) -> Result<()> {
        let recorded = store.read(|view| view.head(MAIN))?.library;
        // Another process may have recorded a newer version than ours, and then ours must not go on top of it.
        if recorded == self.version().hash() || (!recorded.is_empty() && self.reload().is_err()) {
            return Ok(());
        }
        let version = self.version();
        store.write(|transaction| {
            let recorded = transaction.view().head(MAIN)?.library;
            if recorded != version.hash() {
                let earlier = (!recorded.is_empty()).then(|| transaction.view().library(&recorded)).transpose()?;
                transaction.keep_library(&version.text())?;
                let file = Actor::new(ActorKind::File, self.main.file_name().unwrap_or_default().to_string_lossy());
                transaction.append(MAIN, Entry::new(file, version.saved_over(earlier.as_ref())))?;
            }
            Ok(())
        })
    }
}

fn read(files: &[PathBuf]) -> Result<Version> {
    if is_document(files) { open_document(&files[0]) } else { Ok(Version::new(Library::open(files)?)) }
}

fn local_store(database: Arc<Sqlite>) -> Store {
    Store::new(database, Scope::local(), Arc::new(now))
}
