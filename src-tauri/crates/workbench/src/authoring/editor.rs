//! A library's files while they are edited: unsaved text, saving, and what other programs write meanwhile.
//!
//! The page sends whole texts and gets back changes. Unsaved text is kept in a file of its own until it is saved, so
//! it outlives a crash or a quit.

use std::collections::BTreeMap;
use std::fs;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use telos_lang::Syntax;
use telos_lang::editor::{Analysis, Edit, Item, Renaming, edited};

use super::buffer::Buffer;
use super::{Cursor, EditorState, FileState, Operation, Side, Snapshot, keep, lines};
use crate::exchange::is_document;
use crate::session::{Session, write_file};
use crate::{Error, Result};

type Buffers = BTreeMap<PathBuf, Buffer>;

pub struct Editor(Mutex<Files>);

struct Files {
    roots: Vec<PathBuf>,
    /// Files with errors have no session until they are mended.
    session: Weak<Session>,
    /// Where the unsaved buffers are kept.
    spare: PathBuf,
    buffers: Buffers,
    snapshot: Arc<Snapshot>,
    /// The texts and the outline as the page has them.
    told: BTreeMap<PathBuf, String>,
    told_outline: Option<Vec<Item>>,
    /// The revision whose mistakes the page has.
    checked: Option<u32>,
    /// The revision that the session plans with, where that is unsaved.
    drafted: Option<u32>,
    watcher: RecommendedWatcher,
    watched: Arc<Mutex<Vec<PathBuf>>>,
}

fn spare_file(roots: &[PathBuf], folder: &Path) -> PathBuf {
    let mut roots = roots.to_vec();
    roots.sort();
    let hash =
        Sha256::digest(roots.iter().map(|root| root.as_os_str().as_encoded_bytes()).collect::<Vec<_>>().concat());
    folder.join(hex::encode(&hash[..16])).with_extension("json")
}

fn keep_spare(spare: &Path, unsaved: Option<Vec<u8>>) -> Result<()> {
    let Some(json) = unsaved else {
        let removed = if spare.exists() { fs::remove_file(spare) } else { Ok(()) };
        return removed.map_err(Error::file("remove", spare));
    };
    let folder = spare.with_file_name("");
    fs::create_dir_all(&folder).map_err(Error::file("keep unsaved text in", &folder))?;
    write_file(spare, json)
}

impl Editor {
    /// Whether unsaved text of these files is waiting in `spares`.
    pub fn has_unsaved(roots: &[PathBuf], spares: &Path) -> bool {
        spare_file(roots, spares).exists()
    }

    /// `touched` is called, on another thread, when an [`Operation::Refresh`] may have something to take in.
    pub fn open(
        roots: &[PathBuf],
        session: Option<&Arc<Session>>,
        spares: &Path,
        touched: impl Fn() + Send + 'static,
    ) -> Result<Editor> {
        if is_document(roots) {
            return Err(Error::usage("this library comes from a JSON document, so it has no files to edit"));
        }
        let spare = spare_file(roots, spares);
        let mut buffers: Buffers =
            fs::read(&spare).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
        buffers.iter_mut().try_for_each(|(path, buffer)| buffer.refresh(path))?;
        for root in roots.iter().filter(|root| !buffers.contains_key(*root)).collect::<Vec<_>>() {
            buffers.insert(root.clone(), Buffer::open(root).map_err(Error::file("read", root))?);
        }
        let watched: Arc<Mutex<Vec<PathBuf>>> = Arc::default();
        let ours = Arc::clone(&watched);
        let listen = move |event: notify::Result<notify::Event>| {
            let paths = event.map(|event| event.paths).unwrap_or_default();
            let is_ours = |path: &PathBuf| ours.lock().iter().any(|own| own.file_name() == path.file_name());
            if paths.is_empty() || paths.iter().any(is_ours) {
                touched();
            }
        };
        let watcher = RecommendedWatcher::new(listen, Config::default().with_event_kinds(EventKindMask::CORE))
            .map_err(|error| Error::Usage(format!("could not watch the files for changes: {error}")))?;
        let snapshot = Arc::new(Snapshot::new(1, analyse(roots, &mut buffers, &watched)));
        Ok(Editor(Mutex::new(Files {
            roots: roots.to_vec(),
            session: session.map(Arc::downgrade).unwrap_or_default(),
            spare,
            buffers,
            snapshot,
            told: BTreeMap::new(),
            told_outline: None,
            checked: None,
            drafted: None,
            watcher,
            watched,
        })))
    }

    /// The files as they were last read, to ask questions of.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&self.0.lock().snapshot)
    }

    /// Takes in the texts that have been typed in, then does the operation.
    pub fn edit(&self, typed: Vec<(PathBuf, String)>, operation: Operation) -> EditorState {
        let files = &mut *self.0.lock();
        for (path, text) in typed {
            if let Some(buffer) = files.buffers.get_mut(&path) {
                buffer.text.clone_from(&text);
                files.told.insert(path, text);
                files.checked = None;
            }
        }
        let outcome = files.operate(operation);
        let (spare, unsaved) = (files.spare.clone(), files.unsaved());
        // The library is read and checked while the disk is waited for.
        let (mistakes, spared) = std::thread::scope(|scope| {
            let sparing = scope.spawn(move || keep_spare(&spare, unsaved?));
            files.read(false);
            files.watch();
            let revision = Some(files.snapshot.revision);
            let is_new = std::mem::replace(&mut files.checked, revision) != revision;
            (is_new.then(|| files.snapshot.mistakes()), sparing.join().unwrap_or_else(|fault| resume_unwind(fault)))
        });
        files.tell_session();
        let (note, error) = match outcome.and_then(|note| spared.map(|()| note)) {
            Ok(note) => (note, None),
            Err(error) => (None, Some(error.to_string())),
        };
        EditorState { mistakes, note, error, ..files.state() }
    }
}

/// Reads the library from the buffers, opening one for each file that it names.
fn analyse(roots: &[PathBuf], buffers: &mut Buffers, watched: &Mutex<Vec<PathBuf>>) -> Analysis {
    Analysis::new(roots, &mut |path| {
        let mut watched = watched.lock();
        // Through a symbolic link, either the link or its file may be replaced.
        let names = [path.to_owned()].into_iter().chain(path.canonicalize());
        let new: Vec<PathBuf> = names.filter(|name| !watched.contains(name)).collect();
        watched.extend(new);
        drop(watched);
        if !buffers.contains_key(path) {
            buffers.insert(path.to_owned(), Buffer::open(path)?);
        }
        Ok(buffers[path].text.clone())
    })
}

impl Files {
    /// Reads the library again if a text has changed, or with `missing`, if a file that it lacked may be there now.
    fn read(&mut self, missing: bool) {
        let analysis = self.snapshot.analysis();
        let same = |source: &telos_lang::Source| {
            self.buffers.get(&source.path).is_none_or(|buffer| buffer.text == *source.text)
        };
        if !analysis.sources().iter().all(same) || missing && analysis.library().is_none() {
            let analysis = analyse(&self.roots, &mut self.buffers, &self.watched);
            self.snapshot.retire();
            self.snapshot = Arc::new(Snapshot::new(self.snapshot.revision + 1, analysis));
        }
    }

    fn operate(&mut self, operation: Operation) -> Result<Option<String>> {
        if operation != Operation::Read {
            self.read(operation == Operation::Refresh);
        }
        let snapshot = Arc::clone(&self.snapshot);
        let analysis = snapshot.analysis();
        match operation {
            Operation::Read => {}
            Operation::Refresh => self.refresh()?,
            Operation::Save => self.save()?,
            Operation::Revert { file } => self.buffer(&file)?.revert(),
            Operation::Resolve { file, keep } => {
                let copy = self.buffer(&file)?.resolve(&file, keep)?;
                if keep == Side::Mine {
                    self.buffer(&file)?.save(&file)?;
                }
                return Ok(copy.map(|copy| format!("The other text is in {}", copy.display())));
            }
            Operation::Form { edit } => self.apply(&analysis.edit_item(&edit).map_err(Error::Usage)?),
            Operation::Rename { at, to } => return self.rename(&at, &to),
            Operation::KeepPlan { name } => self.apply(&keep::plan_as_test(analysis, &*self.session()?, &name)?),
            Operation::KeepWorld { name } => self.apply(&keep::named_world(analysis, &*self.session()?, &name)?),
        }
        Ok(None)
    }

    fn session(&self) -> Result<Arc<Session>> {
        self.session.upgrade().ok_or_else(|| Error::usage("mend the files and open them first"))
    }

    fn buffer(&mut self, path: &Path) -> Result<&mut Buffer> {
        self.buffers.get_mut(path).ok_or_else(|| Error::Usage(format!("{} is not being edited", path.display())))
    }

    fn apply(&mut self, edits: &[Edit]) {
        for (source, file) in self.snapshot.analysis().sources().iter().zip(0..) {
            if let Some(buffer) = self.buffers.get_mut(&source.path) {
                buffer.text = edited(&buffer.text, file, edits);
            }
        }
    }

    fn refresh(&mut self) -> Result<()> {
        self.buffers.iter_mut().try_for_each(|(path, buffer)| buffer.refresh(path))
    }

    /// Saves every file or, while one is in conflict, none.
    fn save(&mut self) -> Result<()> {
        self.refresh()?;
        if let Some((path, _)) = self.buffers.iter().find(|(_, buffer)| buffer.is_in_conflict()) {
            let name = path.file_name().unwrap_or_default().display();
            return Err(Error::Usage(format!("{name} was changed here and on disk; choose what to keep, then save")));
        }
        let used = |path: &Path| self.snapshot.analysis().sources().iter().any(|source| source.path == path);
        let unsaved =
            self.buffers.iter_mut().filter(|(path, buffer)| buffer.is_unsaved() && (used(path) || !buffer.missing));
        unsaved.into_iter().try_for_each(|(path, buffer)| buffer.save(path))
    }

    fn rename(&mut self, at: &Cursor, to: &str) -> Result<Option<String>> {
        let (file, offset) = self.snapshot.locate(at)?;
        let Renaming { edits, from, fact, object } =
            self.snapshot.analysis().rename(file, offset, to).map_err(Error::Usage)?;
        let Some(session) = self.session.upgrade().filter(|_| fact || object) else {
            self.apply(&edits);
            return Ok(None);
        };
        // Saving first finds a conflict, or a file that can't be written, while nothing has the new name.
        self.save()?;
        let revision = self.snapshot.revision;
        self.read(false);
        if self.snapshot.revision != revision {
            return Err(Error::usage("the files have just changed on disk; try again"));
        }
        let workspace = session.workspace();
        let before = workspace.blackboard()?.written.len();
        let carry = |from: &str, to: &str| match fact {
            true => workspace.rename_fact(from, to),
            false => workspace.rename_object(from, to),
        };
        let carried = carry(&from, to)?.written.len() < before;
        self.apply(&edits);
        // If this fails, the new name is still in the unsaved text, under which the stored values count.
        self.save()?;
        let stored = if carried { ", with its stored values," } else { "" };
        Ok(Some(format!("Renamed {from} to {to}{stored} and saved")))
    }

    /// Makes the plan follow unsaved text, or the files again.
    fn tell_session(&mut self) {
        let analysis = self.snapshot.analysis();
        let unsaved = |source: &telos_lang::Source| self.buffers.get(&source.path).is_some_and(Buffer::is_unsaved);
        let draft = analysis.sources().iter().any(unsaved).then_some(self.snapshot.revision);
        let Some(session) = self.session.upgrade() else { return };
        match (std::mem::replace(&mut self.drafted, draft) == draft, draft, analysis.library()) {
            (true, ..) => {}
            (_, Some(_), Some(library)) => session.draft(Some(library.clone())),
            (_, Some(_), None) => session.draft_is_broken(),
            (_, None, _) => {
                // Reading the files now saves a plan for the old ones. The session's own watch reports any errors.
                if session.workspace().reload().is_ok() {
                    session.refresh();
                }
                session.draft(None);
            }
        }
    }

    /// Watches folders, not files, since editors save by replacing the file.
    fn watch(&mut self) {
        let paths = self.watched.lock().clone();
        let known = self.watcher.watched_paths().unwrap_or_default();
        for folder in paths.iter().filter_map(|path| path.parent()) {
            if known.iter().all(|watched| watched.path != folder) {
                // An include may name a folder that isn't there, which the reader reports.
                self.watcher.watch(folder, RecursiveMode::NonRecursive).ok();
            }
        }
    }

    /// The unsaved buffers as JSON, if there are any.
    fn unsaved(&self) -> Result<Option<Vec<u8>>> {
        let unsaved: BTreeMap<&PathBuf, &Buffer> = self.buffers.iter().filter(|(_, it)| it.is_unsaved()).collect();
        (!unsaved.is_empty()).then(|| serde_json::to_vec(&unsaved).map_err(Error::usage)).transpose()
    }

    fn state(&mut self) -> EditorState {
        let sources = self.snapshot.analysis().sources();
        let place = |path: &Path| sources.iter().position(|source| source.path == path);
        let folder = sources[0].path.with_file_name("");
        let file = |(path, buffer): (&PathBuf, &Buffer)| {
            let told = self.told.insert(path.clone(), buffer.text.clone()).unwrap_or_default();
            FileState {
                path: path.clone(),
                name: path.strip_prefix(&folder).unwrap_or(path).display().to_string(),
                changes: lines::changes(&told, &buffer.text),
                used: place(path).is_some(),
                unsaved: buffer.is_unsaved(),
                conflict: buffer.is_in_conflict(),
                missing: buffer.missing,
            }
        };
        let mut files: Vec<FileState> = self.buffers.iter().map(file).collect();
        files.sort_by_key(|file| place(&file.path).unwrap_or(usize::MAX));
        let outline = Some(self.snapshot.items());
        let changed = self.told_outline != outline;
        self.told_outline = outline;
        EditorState {
            revision: self.snapshot.revision,
            pddl: self.snapshot.analysis().syntax() == Syntax::Pddl,
            files,
            outline: changed.then(|| self.told_outline.clone()).flatten(),
            mistakes: None,
            note: None,
            error: None,
        }
    }
}
