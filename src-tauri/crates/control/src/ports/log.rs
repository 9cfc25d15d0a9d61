//! The event port: an append-only, hash-chained log with opaque cursors.

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::{Event, Filter, Result, Row, Seq, StoreError, View};

/// An event with its place in the chain.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Listed {
    pub cursor: String,
    #[serde(flatten)]
    pub event: Event,
    pub hash: String,
}

/// The hash of an event's JSON after the event with hash `previous`, which is empty for the first.
pub(super) fn chained(previous: &str, json: &str) -> String {
    hex::encode(Sha256::new().chain_update(previous).chain_update(json).finalize())
}

impl View<'_> {
    pub fn events(self, filter: &Filter) -> Result<Vec<Event>> {
        self.rows.rows(filter)?.iter().map(|row| Ok(Event::from_json(&row.json)?)).collect()
    }

    pub fn event(self, seq: Seq) -> Result<Event> {
        let row = self.row(seq)?.ok_or_else(|| StoreError::Missing(format!("event {seq}")))?;
        Ok(Event::from_json(&row.json)?)
    }

    /// The events that pass the filter and come after the cursor.
    pub fn list(self, after: Option<&str>, filter: Filter) -> Result<Vec<Listed>> {
        let after = after.map_or(Ok(filter.after), |cursor| self.place(cursor))?;
        let listed =
            |row: Row| Ok(Listed { cursor: self.cursor(&row), event: Event::from_json(&row.json)?, hash: row.hash });
        self.rows.rows(&Filter { after, ..filter })?.into_iter().map(listed).collect()
    }

    /// The place of the newest event on any branch, or zero.
    pub fn last_seq(self) -> Result<Seq> {
        Ok(self.last_row()?.map_or(0, |row| row.seq))
    }

    pub(super) fn last_row(self) -> Result<Option<Row>> {
        Ok(self.rows.rows(&Filter { newest_first: true, limit: Some(1), ..Filter::default() })?.pop())
    }

    fn row(self, seq: Seq) -> Result<Option<Row>> {
        Ok(self.rows.rows(&Filter { after: seq.saturating_sub(1), through: Some(seq), ..Filter::default() })?.pop())
    }

    /// Part of the hash goes in, so that another log's cursor is refused instead of misread.
    fn cursor(self, row: &Row) -> String {
        format!("{}_{}_{}", self.prefix, row.seq, row.hash.get(..8).unwrap_or_default())
    }

    fn place(self, cursor: &str) -> Result<Seq> {
        let seq = cursor.split('_').nth(1).and_then(|seq| seq.parse().ok());
        let row = seq.map_or(Ok(None), |seq| self.row(seq))?.filter(|row| self.cursor(row) == cursor);
        row.map(|row| row.seq).ok_or_else(|| StoreError::Cursor(cursor.to_owned()))
    }
}
