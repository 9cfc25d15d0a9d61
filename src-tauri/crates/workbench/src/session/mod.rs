//! A workspace that is open in a window. It replans whenever anything changes, and tells the window of each answer.
//!
//! Every change to the [`Inputs`] gets a new stamp and cancels the work on older ones. Updates are sent under the
//! lock, and only for the newest stamp, so the last plan that the window hears of belongs to the last change.

mod by_hand;
mod drawing;
mod examples;
mod facts;
mod inputs;
mod pictures;
mod recent;
mod replan;
mod search;
mod sketches;
mod updates;
mod worker;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use atomic_write_file::AtomicWriteFile;
use parking_lot::{Condvar, Mutex, MutexGuard};
use telos_control::{FactKey, FactValue};
use telos_lang::Library;
use telos_planner::{Cancel, Limits};

pub use self::by_hand::{Attempt, Finished, HandStep, Move};
pub use self::drawing::{
    Bounds, Drawing, DrawnBadge, DrawnEdge, DrawnLabel, DrawnNode, NodeShape, Sketch, SketchEdge, SketchNode,
    StepChange, Tone,
};
pub use self::examples::{Example, examples, install_example};
pub use self::facts::{FactControl, FactGroup, FactPage, FactQuery, FactRow, WorldRow};
pub use self::inputs::{Inputs, SearchMode, Settings};
pub use self::pictures::GraphFormat;
pub use self::recent::{Recent, Recents};
pub use self::replan::{BrokenLink, Replan};
pub use self::search::{SearchPoint, SearchState, SearchTree};
pub use self::sketches::{draw_blockers, draw_plan};
pub use self::updates::{
    Diagnosis, Found, GoalInfo, LibraryInfo, Outcome, Place, Problem, SearchProgress, ShownPlan, Update, WorldInfo,
};
use crate::planning::{Decision, Solver};
use crate::workspace::{Blackboard, Notice, Version, Watch, Workspace, today};
use crate::{Error, Result};

/// Dropping it cancels its work and stops its threads.
pub struct Session {
    shared: Arc<Shared>,
    _watch: Watch,
    listing: Mutex<Option<facts::Listing>>,
}

/// A finished search, and what it was asked.
pub struct Planned {
    pub inputs: Arc<Inputs>,
    pub decision: Decision,
}

struct Shared {
    workspace: Arc<Workspace>,
    tell: Box<dyn Fn(Update) + Send + Sync>,
    current: Mutex<Current>,
    /// Signals new inputs, or the end of the session.
    changed: Condvar,
}

struct Current {
    saved: Arc<Blackboard>,
    /// The last unsaved text that could be read.
    draft: Option<Arc<Version>>,
    draft_is_broken: bool,
    /// Why the files on disk, or the database, can't be read now.
    problem: Option<Problem>,
    settings: Settings,
    /// Edits to a named world, which are never stored.
    supposed: Vec<FactValue>,
    inputs: Arc<Inputs>,
    cancel: Cancel,
    shown: Option<Arc<replan::Shown>>,
    planned: Option<Arc<Planned>>,
    recording: search::Recording,
    closed: bool,
}

impl Session {
    /// Starts planning at once. `tell` must not block, nor call back into the session.
    pub fn open(
        files: &[PathBuf],
        settings: Settings,
        tell: impl Fn(Update) + Send + Sync + 'static,
    ) -> Result<Session> {
        let workspace = Arc::new(Workspace::open(files, None)?);
        workspace.catch_up()?;
        let saved = workspace.blackboard()?;
        let inputs = Arc::new(Inputs::new(1, Arc::clone(&saved), &settings, &[], today()));
        let current = Current {
            saved,
            draft: None,
            draft_is_broken: false,
            problem: None,
            settings,
            supposed: Vec::new(),
            inputs,
            cancel: Cancel::default(),
            shown: None,
            planned: None,
            recording: search::Recording::default(),
            closed: false,
        };
        let shared =
            Arc::new(Shared { workspace, tell: Box::new(tell), current: Mutex::new(current), changed: Condvar::new() });
        let listener = Arc::clone(&shared);
        let watch = shared.workspace.watch(move |notice| listener.notice(notice))?;
        {
            let current = shared.lock();
            shared.tell_library(&current);
            (shared.tell)(Update::World(WorldInfo::new(&current.inputs)));
        }
        // Whatever was written before the watch began.
        shared.change(|current| shared.read_blackboard(current));
        let worker = Arc::clone(&shared);
        std::thread::spawn(move || worker::work(&worker));
        Ok(Session { shared, _watch: watch, listing: Mutex::default() })
    }

    pub fn workspace(&self) -> &Arc<Workspace> {
        &self.shared.workspace
    }

    /// The library, world and goal that the window shows now, with any draft and named world in force.
    pub fn inputs(&self) -> Arc<Inputs> {
        Arc::clone(&self.shared.lock().inputs)
    }

    /// The last search to finish. Its inputs may be older than [`Session::inputs`].
    pub fn planned(&self) -> Result<Arc<Planned>> {
        self.shared.lock().planned.clone().ok_or_else(|| Error::usage("there is no answer to ask about yet"))
    }

    /// Limits for work on the current inputs. Newer inputs, and [`Session::cancel`], cancel it.
    pub fn limits(&self) -> Limits {
        let current = self.shared.lock();
        current.inputs.limits(&current.cancel)
    }

    /// Answers a question about the last search, on the caller's thread and within [`Session::limits`].
    pub fn ask<T>(&self, question: impl FnOnce(&mut Solver, &Planned, &Limits) -> Result<T>) -> Result<T> {
        question(&mut Solver::default(), &*self.planned()?, &self.limits())
    }

    pub fn configure(&self, settings: Settings) -> Result<()> {
        settings.check()?;
        self.shared.change(|current| {
            if current.settings.world != settings.world {
                current.supposed.clear();
            }
            current.settings = settings;
        });
        Ok(())
    }

    /// Plans with unsaved text in place of the files, or with the files again. Nothing is written.
    pub fn draft(&self, library: Option<Library>) {
        let draft = library.map(|library| Arc::new(Version::new(library)));
        self.shared.change(|current| (current.draft, current.draft_is_broken) = (draft, false));
    }

    /// Marks the plan as stale, because the unsaved text can't be read.
    pub fn draft_is_broken(&self) {
        self.shared.change(|current| current.draft_is_broken = true);
    }

    /// Takes in the workspace's latest version and blackboard now, without waiting to be told of them.
    pub fn refresh(&self) {
        self.shared.change(|current| self.shared.read_blackboard(current));
    }

    /// Searches again from nothing, with the same inputs.
    pub fn plan_again(&self) {
        let mut current = self.shared.lock();
        let inputs = Inputs { stamp: current.inputs.stamp + 1, afresh: true, ..(*current.inputs).clone() };
        self.shared.begin(&mut current, inputs);
    }

    /// Stops the search, which keeps its best plan so far, and any questions.
    pub fn cancel(&self) {
        std::mem::take(&mut self.shared.lock().cancel).cancel();
    }

    pub fn set_facts(&self, values: Vec<FactValue>) -> Result<()> {
        let inputs = self.inputs();
        let names = inputs.blackboard.version.names();
        values.iter().try_for_each(|set| names.assignment(&set.fact, &set.value).map(drop))?;
        if inputs.settings.world.is_some() {
            self.shared.change(|current| {
                current.supposed.retain(|old| values.iter().all(|new| new.fact != old.fact));
                current.supposed.extend(values);
            });
            return Ok(());
        }
        self.wrote(self.workspace().set(&values, None).map_err(|error| match error {
            Error::Misfit(misfit) => Error::Usage(format!("{misfit} until it is saved")),
            other => other,
        }))
    }

    /// Applies effects as a library writes them, such as those of a fix.
    pub fn apply(&self, effects: &[String]) -> Result<()> {
        let inputs = self.inputs();
        match inputs.settings.world {
            Some(_) => self.set_facts(inputs.blackboard.writes_of(effects)?),
            None => self.wrote(self.workspace().apply(effects, None)),
        }
    }

    /// Lets one fact, or every fact, follow the file again.
    pub fn reset_facts(&self, fact: Option<&FactKey>) -> Result<()> {
        let chosen = |other: &FactKey| fact.is_none_or(|fact| fact == other);
        if self.inputs().settings.world.is_some() {
            self.shared.change(|current| current.supposed.retain(|set| !chosen(&set.fact)));
            return Ok(());
        }
        self.wrote(self.workspace().reset(chosen, None))
    }

    /// Copies the named world on show to the blackboard, as one edit, and goes back to the blackboard.
    pub fn adopt_world(&self) -> Result<()> {
        let inputs = self.inputs();
        let (model, world) = (&inputs.library().model, &inputs.state.world);
        let real = self.workspace().blackboard()?.under(Arc::clone(&inputs.blackboard.version));
        let differing = world.differences(&real.world);
        let values: Vec<FactValue> = differing.iter().map(|atom| FactValue::of(model, atom, world.get(atom))).collect();
        self.wrote(self.workspace().set(&values, None))?;
        self.configure(Settings { world: None, ..inputs.settings.clone() })
    }

    pub fn undo(&self) -> Result<()> {
        self.wrote(self.workspace().undo())
    }

    pub fn redo(&self) -> Result<()> {
        self.wrote(self.workspace().redo())
    }

    /// A path that the user typed. A relative one starts from the library's folder.
    pub fn locate(&self, path: &Path) -> PathBuf {
        self.workspace().path().with_file_name("").join(path)
    }

    fn wrote(&self, result: Result<Arc<Blackboard>>) -> Result<()> {
        result.map(|_| self.refresh())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let mut current = self.shared.lock();
        current.closed = true;
        current.cancel.cancel();
        self.shared.changed.notify_all();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Current> {
        self.current.lock()
    }

    fn notice(&self, notice: Notice) {
        self.change(|current| match notice {
            Notice::Log(seq) => {
                self.read_blackboard(current);
                (self.tell)(Update::Log(seq));
            }
            Notice::Library => {
                current.problem = None;
                self.read_blackboard(current);
            }
            Notice::Broken(error) => current.problem = Some(Problem::from(error)),
        });
    }

    /// Reads under the lock, so that of two racing readers the later one's blackboard stays.
    fn read_blackboard(&self, current: &mut Current) {
        match self.workspace.blackboard() {
            Ok(saved) => {
                current.saved = saved;
                current.problem.take_if(|problem| problem.diagnostics.is_empty());
            }
            Err(error) => current.problem = Some(Problem::from(error)),
        }
    }

    /// Makes a change, and replans if it is one that a plan can depend on.
    fn change(&self, change: impl FnOnce(&mut Current)) {
        let current = &mut *self.lock();
        let standing = |current: &Current| {
            let draft = current.draft.as_ref().map(Arc::as_ptr);
            (Arc::as_ptr(&current.saved.version), draft, current.draft_is_broken, current.problem.clone())
        };
        let before = standing(current);
        change(current);
        current.draft.take_if(|draft| draft.hash() == current.saved.version.hash());
        let (old, today) = (Arc::clone(&current.inputs), today());
        let version = current.draft.as_ref().unwrap_or(&current.saved.version);
        let same = Arc::ptr_eq(version, &old.blackboard.version)
            && (old.blackboard.revision(), old.clock) == (current.saved.revision(), today)
            && (&old.settings, &old.supposed) == (&current.settings, &current.supposed);
        if standing(current) != before {
            self.tell_library(current);
        }
        if !same {
            let blackboard = match &current.draft {
                Some(draft) => Arc::new(current.saved.under(Arc::clone(draft))),
                None => Arc::clone(&current.saved),
            };
            let inputs = Inputs::new(old.stamp + 1, blackboard, &current.settings, &current.supposed, today);
            self.begin(current, inputs);
        }
    }

    fn begin(&self, current: &mut Current, inputs: Inputs) {
        std::mem::take(&mut current.cancel).cancel();
        current.settings.world.clone_from(&inputs.settings.world);
        current.inputs = Arc::new(inputs);
        self.changed.notify_all();
        (self.tell)(Update::World(WorldInfo::new(&current.inputs)));
    }

    fn tell_library(&self, current: &Current) {
        (self.tell)(Update::Library(LibraryInfo::new(&self.workspace, current)));
    }
}

/// Writes a whole file or, on any failure, leaves what was there. Through a symbolic link, it replaces the file that
/// the link names.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let write = |mut file: AtomicWriteFile| file.write_all(contents.as_ref()).and_then(|()| file.commit());
    AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))
        .and_then(write)
        .map_err(Error::file("write", path))
}

/// Where Telos keeps the user's copies of the examples, and the list of recent files.
pub fn data_folder() -> Result<PathBuf> {
    dirs::data_dir().map(|data| data.join("telos")).ok_or_else(|| Error::usage("this user has no data folder"))
}
