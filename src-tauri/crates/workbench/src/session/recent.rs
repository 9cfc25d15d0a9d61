//! What the user has had open, and the goal that they chose there. It is a convenience: losing it loses no work.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use specta::Type;

use super::updates::name_of;
use super::{Session, data_folder, write_file};
use crate::planning::GoalText;
use crate::{Error, Result};

const MOST_RECENT: usize = 12;
const FILE: &str = "recent.json";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Recents {
    /// Newest first.
    pub entries: Vec<Recent>,
    /// Whether the newest was still open when Telos last quit.
    pub left_open: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Recent {
    pub name: String,
    pub files: Vec<PathBuf>,
    pub goal: GoalText,
}

impl Recents {
    /// Those whose files are still there.
    pub fn load() -> Recents {
        let text = data_folder().ok().and_then(|folder| fs::read(folder.join(FILE)).ok());
        let mut recents: Recents = text.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default();
        let is_there = |recent: &Recent| recent.files.iter().all(|file| file.exists());
        recents.left_open &= recents.entries.first().is_some_and(is_there);
        recents.entries.retain(is_there);
        recents
    }

    /// The files that were open when Telos last quit, if any.
    pub fn left_open(self) -> Vec<PathBuf> {
        self.entries.into_iter().next().filter(|_| self.left_open).map(|recent| recent.files).unwrap_or_default()
    }

    pub fn goal_for(&self, files: &[PathBuf]) -> GoalText {
        self.entries.iter().find(|recent| recent.files == files).map(|recent| recent.goal.clone()).unwrap_or_default()
    }

    /// Notes what is open now, if anything.
    pub fn note(session: Option<&Session>) -> Result<()> {
        let before = Recents::load();
        let mut after = Recents { left_open: session.is_some(), ..before.clone() };
        if let Some((workspace, inputs)) = session.map(|session| (session.workspace(), session.inputs())) {
            let (name, files) = (name_of(workspace, inputs.library()), workspace.files().to_vec());
            after.entries.retain(|recent| recent.files != files);
            after.entries.insert(0, Recent { name, files, goal: inputs.settings.request.goal.clone() });
            after.entries.truncate(MOST_RECENT);
        }
        if after == before {
            return Ok(());
        }
        let folder = data_folder()?;
        fs::create_dir_all(&folder).map_err(Error::file("make", &folder))?;
        write_file(&folder.join(FILE), &serde_json::to_string_pretty(&after).map_err(Error::usage)?)
    }
}
