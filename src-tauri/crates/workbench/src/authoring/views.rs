//! What the Library view sends and is told. Offsets count UTF-16 units, and each line end is one `\n`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use specta::Type;
use telos_lang::Severity;
use telos_lang::editor::{Colour, Completion, Control, Item, ItemEdit};

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Type)]
pub struct Cursor {
    pub file: PathBuf,
    pub offset: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Stretch {
    pub file: PathBuf,
    pub from: u32,
    pub to: u32,
    /// Counted from 1.
    pub line: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct TextChange {
    pub from: u32,
    pub to: u32,
    pub insert: String,
}

/// What to do once the typed text has been taken in.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Operation {
    Read,
    /// Takes in what other programs have written to the files.
    Refresh,
    Save,
    /// Drops the unsaved text of one file.
    Revert {
        file: PathBuf,
    },
    Resolve {
        file: PathBuf,
        keep: Side,
    },
    Form {
        edit: ItemEdit,
    },
    /// For a fact or an object, this also saves, and carries the stored values over.
    Rename {
        at: Cursor,
        to: String,
    },
    KeepPlan {
        name: String,
    },
    KeepWorld {
        name: String,
    },
}

/// How a conflict ends. A side that isn't kept goes to a file of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Mine,
    Theirs,
    /// Both stay in the text, between markers.
    Both,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct EditorState {
    /// Grows whenever any text changes.
    pub revision: u32,
    pub pddl: bool,
    pub files: Vec<FileState>,
    /// Only when it has changed.
    pub outline: Option<Vec<Item>>,
    /// Only when some text is new.
    pub mistakes: Option<Vec<Mistake>>,
    /// What the operation did, where that doesn't show in the text.
    pub note: Option<String>,
    /// Why the operation failed. The typed text was taken in all the same.
    pub error: Option<String>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct FileState {
    pub path: PathBuf,
    /// Relative to the library's folder.
    pub name: String,
    /// To the text as it was last sent or told; the first time, to an empty text.
    pub changes: Vec<TextChange>,
    /// Whether the library is made of it now.
    pub used: bool,
    pub unsaved: bool,
    /// Another program changed lines that have unsaved changes too.
    pub conflict: bool,
    /// It is no longer on the disk.
    pub missing: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Mistake {
    pub at: Stretch,
    pub severity: Severity,
    pub message: String,
    pub help: Option<String>,
    pub fix: Option<(String, TextChange)>,
}

/// From, to, and the colour.
pub type Painted = (u32, u32, Colour);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Meaning {
    pub at: Stretch,
    pub signature: String,
    pub about: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Type)]
pub struct Completions {
    /// How much of the text before the cursor each of them replaces.
    pub typed: u32,
    pub options: Vec<Completion>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Mention {
    pub at: Stretch,
    /// The line that it is on.
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Form {
    pub item: Item,
    /// Of its name.
    pub at: Stretch,
    /// Empty for PDDL.
    pub fields: Vec<FormField>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct FormField {
    pub key: &'static str,
    pub about: &'static str,
    pub control: Control,
    pub choices: Vec<&'static str>,
    pub value: String,
    pub at: Option<Stretch>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct TestRun {
    pub name: String,
    /// Empty if it passed.
    pub failures: Vec<String>,
    pub at: Stretch,
}
