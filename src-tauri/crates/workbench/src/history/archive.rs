//! A run as one file, which holds all that replaying it needs.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};
use specta::Type;
use telos_control::{Board, Body, Entry, Event, FactValue, Filter, Head, LibraryText, RunId, RunRecord, Store};

use super::{History, Include, Redactor, Tape, fork, report};
use crate::workspace::{Version, person};
use crate::{Error, Result};

const FORMAT: &str = "telos.run";
const VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum RunFormat {
    /// JSON that Telos opens.
    File,
    /// A page that needs nothing else.
    Html,
}

/// A stored format: see [`telos_control::Event`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Archive {
    format: String,
    version: u32,
    /// Its id in the workspace that it came from.
    run: RunId,
    /// The names of the facts that were left out.
    left_out: Vec<String>,
    /// The version of the library that it started with, and the facts written over that.
    library: String,
    written: Vec<FactValue>,
    libraries: BTreeMap<String, LibraryText>,
    events: Vec<Event>,
}

impl History {
    pub fn export(&self, run: RunId, format: RunFormat, include: Include) -> Result<String> {
        let (tape, current) = (self.tape(run)?, self.workspace.version());
        let mut redactor =
            Redactor::new(tape.versions.values().chain([&current]).map(|it| &*it.library.model), include);
        tape.base().written.iter().for_each(|(fact, value)| redactor.learn(&fact.name, value));
        tape.events.iter().for_each(|event| redactor.learn_from(event));
        let mut archive = Archive {
            format: FORMAT.to_owned(),
            version: VERSION,
            run,
            left_out: redactor.hidden(),
            library: tape.base().head.library.clone(),
            written: tape.base().written.clone().into_iter().map(|(fact, value)| FactValue { fact, value }).collect(),
            libraries: BTreeMap::new(),
            events: tape.events.clone(),
        };
        archive.written.retain(|set| redactor.shows(&set.fact));
        archive.events.iter_mut().for_each(|event| redactor.event(event));
        // The hash of the whole text would confirm a guess at a private value.
        let mut hashes: BTreeMap<String, String> = BTreeMap::new();
        for (hash, version) in &tape.versions {
            let mut text = version.text();
            redactor.library(&version.library.model, &mut text)?;
            hashes.insert(hash.clone(), text.hash());
            archive.libraries.insert(text.hash(), text);
        }
        archive.rename_libraries(&hashes)?;
        match format {
            RunFormat::File => serde_json::to_string(&archive).map(|json| json + "\n").map_err(Error::usage),
            RunFormat::Html => report::page(&archive.tape(&tape.record)?, &archive.left_out, include),
        }
    }
}

impl Archive {
    /// `None` if the text is some other kind of document.
    pub fn read(text: &str) -> Result<Option<Archive>> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u32,
        }
        match serde_json::from_str(text) {
            Ok(Label { format, version }) if format == FORMAT && version > VERSION => {
                Err(Error::usage("the run was exported by a newer version of Telos"))
            }
            Ok(Label { format, .. }) if format == FORMAT => serde_json::from_str(text).map(Some).map_err(damaged),
            _ => Ok(None),
        }
    }

    /// The last version of the library that the run used.
    pub fn last_library(&self) -> Result<&LibraryText> {
        let saved = self.events.iter().rev().find_map(|event| match &event.body {
            Body::LibrarySaved { library, .. } => Some(library),
            _ => None,
        });
        self.libraries.get(saved.unwrap_or(&self.library)).ok_or_else(|| damaged("its library is missing"))
    }

    /// Adds the run on a branch of its own, unless it has been added before. The blackboard is left alone.
    pub fn import(mut self, store: &Store) -> Result<RunId> {
        let digest = hex::encode(Sha256::digest(serde_json::to_vec(&self).map_err(damaged)?));
        self.libraries.values().try_for_each(|text| Version::from_text(text).map(drop))?;
        store.write(|transaction| {
            let imports = Filter { kind: Some("document.imported".to_owned()), ..Filter::default() };
            for event in transaction.view().events(&imports)? {
                if let (Body::Imported { document, .. }, Some(run)) = (&event.body, event.run)
                    && document["digest"] == digest
                {
                    return Ok(run);
                }
            }
            let kept = self.libraries.iter().map(|(name, text)| Ok((name.clone(), transaction.keep_library(text)?)));
            let hashes = kept.collect::<Result<_>>()?;
            self.rename_libraries(&hashes)?;
            let written = self.written.into_iter().map(|set| (set.fact, set.value)).collect();
            let branch = transaction.fork(person(), None, &self.library, written)?;
            let run = fork::copy(transaction, branch, self.run, self.events)?;
            let document = json!({ "digest": digest, "run": self.run, "left_out": self.left_out });
            transaction.append(
                branch,
                Entry::new(person(), Body::Imported { schema: FORMAT.to_owned(), document }).in_run(run),
            )?;
            Ok(run)
        })
    }

    fn rename_libraries(&mut self, hashes: &BTreeMap<String, String>) -> Result<()> {
        let saved = self.events.iter_mut().filter_map(|event| match &mut event.body {
            Body::LibrarySaved { library, .. } => Some(library),
            _ => None,
        });
        for library in saved.chain([&mut self.library]) {
            *library = hashes.get(library).ok_or_else(|| damaged("a version of its library is missing"))?.clone();
        }
        Ok(())
    }

    /// The report is made from this, so that it can show nothing that the file would leave out.
    fn tape(&self, record: &RunRecord) -> Result<Tape> {
        let versions =
            self.libraries.iter().map(|(hash, text)| Ok((hash.clone(), Arc::new(Version::from_text(text)?))));
        let head = Head { library: self.library.clone(), ..Head::default() };
        let base =
            Board { head, written: self.written.iter().map(|set| (set.fact.clone(), set.value.clone())).collect() };
        let mut tape = Tape::new(record.clone(), base, versions.collect::<Result<_>>()?);
        for event in &self.events {
            match tape.own(event) {
                Some(telos_control::RunEvent::Started(spec)) => tape.record.spec = spec.clone(),
                Some(telos_control::RunEvent::Status { reason, .. }) => tape.record.reason.clone_from(reason),
                _ => {}
            }
            tape.push(event.clone());
        }
        Ok(tape)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Usage(format!("the exported run is damaged: {cause}"))
}
