//! The reference adapter, which keeps everything in memory.

use std::collections::BTreeMap;

use parking_lot::{Mutex, MutexGuard};

use crate::{
    Adapter, BranchId, Datum, FactKey, Filter, Key, Reader, Result, Revision, Row, RunId, Scope, Seq, StoreError,
    Table, Writer, Written,
};

#[derive(Default)]
pub struct Memory(Mutex<BTreeMap<Scope, Rows>>);

/// One scope's rows.
#[derive(Clone, Default)]
pub(crate) struct Rows {
    /// Each with the facts that it changed. The event at `seq` has index `seq - 1`.
    log: Vec<(Row, Vec<FactKey>)>,
    facts: BTreeMap<BranchId, Written>,
    snapshots: BTreeMap<(BranchId, Seq), (Revision, String)>,
    /// Each with its place in the order of first puts.
    records: BTreeMap<Table, BTreeMap<Key, (usize, String)>>,
}

impl Rows {
    /// A table's records, each with its key.
    pub(crate) fn keyed(&self, table: Table) -> impl Iterator<Item = (&Key, &str)> {
        self.records.get(&table).into_iter().flatten().map(|(key, (_, json))| (key, json.as_str()))
    }
}

impl Memory {
    fn owned(&self, scope: &Scope) -> Result<MutexGuard<'_, BTreeMap<Scope, Rows>>> {
        let scopes = self.0.lock();
        if scopes.keys().any(|other| other.repository == scope.repository && other.account != scope.account) {
            return Err(StoreError::NotOwner { account: scope.account.clone(), repository: scope.repository.clone() });
        }
        Ok(scopes)
    }
}

impl Adapter for Memory {
    fn cursor_prefix(&self) -> &'static str {
        "memory"
    }

    fn read(&self, scope: &Scope, work: &mut dyn FnMut(&dyn Reader) -> Result<()>) -> Result<()> {
        work(self.owned(scope)?.get(scope).unwrap_or(&Rows::default()))
    }

    /// Works on a copy, which is plainly all or nothing.
    fn write(&self, scope: &Scope, work: &mut dyn FnMut(&mut dyn Writer) -> Result<()>) -> Result<()> {
        let mut scopes = self.owned(scope)?;
        let mut rows = scopes.get(scope).cloned().unwrap_or_default();
        work(&mut rows)?;
        scopes.insert(scope.clone(), rows);
        Ok(())
    }

    fn faults(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}

impl Reader for Rows {
    fn rows(&self, filter: &Filter) -> Result<Vec<Row>> {
        let end = filter.through.map_or(self.log.len(), |through| self.log.len().min(through as usize));
        let passing = self.log.get(filter.after as usize..end).unwrap_or_default().iter().filter(|(row, changed)| {
            filter.branch.is_none_or(|branch| row.branch == branch)
                && filter.run.is_none_or(|run| row.run == Some(run))
                && filter.kind.as_ref().is_none_or(|kind| row.kind == *kind)
                && filter.fact.as_ref().is_none_or(|fact| changed.contains(fact))
        });
        let (rows, limit) = (passing.map(|(row, _)| row.clone()), filter.limit.map_or(usize::MAX, |n| n as usize));
        Ok(if filter.newest_first { rows.rev().take(limit).collect() } else { rows.take(limit).collect() })
    }

    fn facts(&self, branch: BranchId) -> Result<Written> {
        Ok(self.facts.get(&branch).cloned().unwrap_or_default())
    }

    fn fact(&self, branch: BranchId, fact: &FactKey) -> Result<Option<Datum>> {
        Ok(self.facts.get(&branch).and_then(|written| written.get(fact)).cloned())
    }

    fn snapshot(&self, branch: BranchId, seq: Seq, revision: Revision) -> Result<Option<String>> {
        let mut earlier = self.snapshots.range((branch, 0)..=(branch, seq)).map(|(_, snapshot)| snapshot);
        Ok(earlier.rfind(|(at, _)| *at <= revision).map(|(_, json)| json.clone()))
    }

    fn snapshots(&self) -> Result<Vec<(BranchId, Seq, Revision)>> {
        let mut all: Vec<_> = self.snapshots.iter().map(|(&(branch, seq), (at, _))| (branch, seq, *at)).collect();
        all.sort_unstable_by_key(|(_, seq, _)| *seq);
        Ok(all)
    }

    fn fact_index(&self) -> Result<BTreeMap<FactKey, Vec<Seq>>> {
        let mut index: BTreeMap<FactKey, Vec<Seq>> = BTreeMap::new();
        for (row, changed) in &self.log {
            changed.iter().for_each(|fact| index.entry(fact.clone()).or_default().push(row.seq));
        }
        Ok(index)
    }

    fn record(&self, table: Table, key: &Key) -> Result<Option<String>> {
        Ok(self.records.get(&table).and_then(|records| records.get(key)).map(|(_, json)| json.clone()))
    }

    fn records(&self, table: Table, run: Option<RunId>) -> Result<Vec<String>> {
        let all = self.records.get(&table).into_iter().flatten();
        let mut found: Vec<_> = all.filter(|(key, _)| run.is_none_or(|run| key.run == run)).map(|(_, it)| it).collect();
        found.sort_unstable_by_key(|(place, _)| place);
        Ok(found.into_iter().map(|(_, json)| json.clone()).collect())
    }

    fn count(&self, table: Table) -> Result<u32> {
        Ok(self.records.get(&table).map_or(0, |records| records.len() as u32))
    }
}

impl Writer for Rows {
    fn append(&mut self, row: Row, changed: &[&FactKey]) -> Result<()> {
        self.log.push((row, changed.iter().copied().cloned().collect()));
        Ok(())
    }

    fn set_fact(&mut self, branch: BranchId, fact: &FactKey, value: Option<&Datum>) -> Result<()> {
        let written = self.facts.entry(branch).or_default();
        match value {
            Some(value) => written.insert(fact.clone(), value.clone()),
            None => written.remove(fact),
        };
        Ok(())
    }

    fn put_snapshot(&mut self, branch: BranchId, seq: Seq, revision: Revision, json: String) -> Result<()> {
        self.snapshots.insert((branch, seq), (revision, json));
        Ok(())
    }

    fn put_record(&mut self, table: Table, key: &Key, json: String) -> Result<()> {
        let records = self.records.entry(table).or_default();
        let place = records.len();
        records.entry(key.clone()).or_insert((place, String::new())).1 = json;
        Ok(())
    }
}
