//! Events: everything that has happened to a workspace. Their JSON is a stored format, so a field may be added with
//! a default, but none may be renamed or change its meaning.

mod run;

use serde::{Deserialize, Serialize};
use specta::Type;

pub use self::run::*;
use crate::{Datum, FactKey, FactValue, GoalSpec, GoalStatus};

/// An event's place in its scope's log, counted from 1.
pub type Seq = u32;
/// How many times a branch's blackboard has changed, counted from 1.
pub type Revision = u32;
pub type BranchId = u32;
/// Counted from 1.
pub type RunId = u32;
/// Milliseconds since 1970, UTC.
pub type Millis = i64;

/// The real blackboard. Simulations, forks and imported runs are on other branches.
pub const MAIN: BranchId = 0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub seq: Seq,
    pub at: Millis,
    pub branch: BranchId,
    /// The branch's revision once this event is applied.
    pub revision: Revision,
    pub actor: Actor,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<RunId>,
    /// The number of a step run within its run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<u32>,
    #[serde(flatten)]
    pub body: Body,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<FactChange>,
}

impl Event {
    /// The same as deserialising, in about half the time: `flatten` and `untagged` each copy the whole payload.
    pub(crate) fn from_json(json: &str) -> serde_json::Result<Event> {
        #[derive(Deserialize)]
        struct Envelope {
            seq: Seq,
            at: Millis,
            branch: BranchId,
            revision: Revision,
            actor: Actor,
            run: Option<RunId>,
            step: Option<u32>,
            #[serde(default)]
            changes: Vec<FactChange>,
        }
        let Ok(body) = serde_json::from_str(json).map(Body::Run) else { return serde_json::from_str(json) };
        let Envelope { seq, at, branch, revision, actor, run, step, changes } = serde_json::from_str(json)?;
        Ok(Event { seq, at, branch, revision, actor, run, step, body, changes })
    }
}

/// An event before the log has given it a place. Any event may write facts.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub actor: Actor,
    pub run: Option<RunId>,
    pub step: Option<u32>,
    pub body: Body,
    /// `None` lets the fact follow the file again.
    pub writes: Vec<(FactKey, Option<Datum>)>,
}

impl Entry {
    pub fn new(actor: Actor, body: impl Into<Body>) -> Entry {
        Entry { actor, run: None, step: None, body: body.into(), writes: Vec::new() }
    }

    pub fn in_run(self, run: RunId) -> Entry {
        Entry { run: Some(run), ..self }
    }

    pub fn writing(mut self, values: impl IntoIterator<Item = FactValue>) -> Entry {
        self.writes.extend(values.into_iter().map(|set| (set.fact, Some(set.value))));
        self
    }
}

/// On either side, `None` means that the fact follows the file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct FactChange {
    pub fact: FactKey,
    pub before: Option<Datum>,
    pub after: Option<Datum>,
}

/// Who acted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Actor {
    pub kind: ActorKind,
    /// The user's login, or the name of the action, sensor or file.
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ActorKind {
    Person,
    Run,
    Sensor,
    File,
}

impl Actor {
    pub fn new(kind: ActorKind, name: impl Into<String>) -> Actor {
        Actor { kind, name: name.into() }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload")]
pub enum Body {
    /// A version of the library came into use. The first on the main branch makes revision 1.
    #[serde(rename = "library.saved")]
    LibrarySaved {
        library: String,
        /// Whether the starting values changed, which raises the revision.
        world_changed: bool,
        /// The first hundred of the new starting values.
        starts: Vec<String>,
    },
    /// Opens a branch. Its changes are all of the branch's written facts, so a branch folds without its parent.
    #[serde(rename = "branch.forked")]
    Forked { parent: Option<BranchId>, at: Option<Seq>, library: String },
    /// A person set or reset facts.
    #[serde(rename = "facts.set")]
    FactsSet {
        /// The changes as a library would write them.
        effects: Vec<String>,
        /// The edit to undo after this one.
        below: Option<Seq>,
    },
    #[serde(rename = "facts.undone")]
    FactsUndone { edit: Seq, next_undo: Option<Seq>, next_redo: Option<Seq> },
    #[serde(rename = "facts.redone")]
    FactsRedone { edit: Seq, next_redo: Option<Seq> },
    /// Stored values followed a fact or an object to its new name.
    #[serde(rename = "facts.renamed")]
    FactsRenamed { from: String, to: String },
    /// A goal became known. It is `proposed` unless it was imported in another state.
    #[serde(rename = "goal.created")]
    GoalCreated { goal: String, title: String, status: GoalStatus, priority: serde_json::Value, spec: GoalSpec },
    #[serde(rename = "goal.activated")]
    GoalActivated { goal: String, blackboard_revision: Revision },
    #[serde(rename = "goal.moved")]
    GoalMoved { goal: String, status: GoalStatus, reason: String },
    /// A document from another system, kept whole.
    #[serde(rename = "document.imported")]
    Imported { schema: String, document: serde_json::Value },
    #[serde(untagged)]
    Run(RunEvent),
}

impl From<RunEvent> for Body {
    fn from(event: RunEvent) -> Body {
        Body::Run(event)
    }
}

impl Body {
    /// The event's `type`.
    pub fn kind(&self) -> &'static str {
        match self {
            Body::LibrarySaved { .. } => "library.saved",
            Body::Forked { .. } => "branch.forked",
            Body::FactsSet { .. } => "facts.set",
            Body::FactsUndone { .. } => "facts.undone",
            Body::FactsRedone { .. } => "facts.redone",
            Body::FactsRenamed { .. } => "facts.renamed",
            Body::GoalCreated { .. } => "goal.created",
            Body::GoalActivated { .. } => "goal.activated",
            Body::GoalMoved { .. } => "goal.moved",
            Body::Imported { .. } => "document.imported",
            Body::Run(event) => event.kind(),
        }
    }
}
