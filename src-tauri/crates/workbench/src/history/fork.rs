//! Copies a run onto a branch of its own: up to some event for a fork, and whole for an import.

use telos_control::{Body, BranchId, Entry, Event, RunEvent, RunId, RunSpec, Seq, Transaction};
use telos_planner::Query;

use super::History;
use super::moment::change;
use crate::running::{Drive, Runner, Start};
use crate::workspace::person;
use crate::{Error, Result};

impl History {
    /// A new simulation that shares a run's past through one event, then has these effects applied, and goes on
    /// under the library of that time. Its approvals and manual steps wait for nobody.
    pub fn fork(&self, run: RunId, at: Seq, effects: &[String], query: Query) -> Result<RunId> {
        let tape = self.tape(run)?;
        let count = tape.index(at)? + 1;
        // Ruling a step out is part of the failure or the rejection before it.
        let rules_out = |event: &&Event| matches!(tape.own(event), Some(RunEvent::StepAvoided { .. }));
        let mut past = tape.events[..count + tape.events[count..].iter().take_while(rules_out).count()].to_vec();
        let writes = tape.blackboard_at(at)?.writes_of(effects)?;
        // The fork finds out for itself whether it is blocked or done.
        let settled = past.iter().rposition(|event| !matches!(tape.own(event), Some(RunEvent::Status { .. })));
        past.truncate(settled.map_or(0, |last| last + 1));
        if let Some(Event { body: Body::Run(RunEvent::Started(spec)), .. }) = past.first_mut() {
            *spec = RunSpec { live: false, unattended: true, sign_off: false, ..spec.clone() };
        }
        let fork = self.workspace.store()?.write(|transaction| {
            let from = Some((tape.record.branch, at));
            let branch = transaction.fork(person(), from, &tape.base().head.library, tape.base().written.clone())?;
            let fork = copy(transaction, branch, run, past)?;
            if !writes.is_empty() {
                transaction.edit(
                    branch,
                    person(),
                    writes.into_iter().map(|set| (set.fact, Some(set.value))).collect(),
                )?;
            }
            Ok::<_, Error>(fork)
        })?;
        if let Start::Ready(runner) = Runner::resume(&self.workspace, fork, None)? {
            runner.drive(&Drive { query, stay: false }, &mut |_| {})?;
        }
        Ok(fork)
    }
}

/// Appends run `source`'s events as a new run's, with their own times and actors. Whatever else changed its world
/// becomes an edit.
pub(super) fn copy(
    transaction: &mut Transaction<'_>,
    branch: BranchId,
    source: RunId,
    events: Vec<Event>,
) -> Result<RunId> {
    let run = transaction.view().next_run()?;
    for Event { at, actor, run: owner, step, body, changes, .. } in events {
        let entry = match body {
            Body::Run(_) if owner == Some(source) => Entry { step, ..Entry::new(actor, body).in_run(run) },
            Body::LibrarySaved { .. } => Entry::new(actor, body),
            _ => Entry::new(actor, Body::FactsSet { effects: changes.iter().map(change).collect(), below: None }),
        };
        let writes = changes.into_iter().map(|change| (change.fact, change.after)).collect();
        transaction.append_at(at, branch, Entry { writes, ..entry })?;
    }
    // A copy without `run.started` is no run.
    Ok(transaction.view().run(run)?.id)
}
