//! Two runs side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use serde::Serialize;
use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};
use specta::Type;
use telos_control::{Datum, FactKey, Outcome, RunEvent, RunId, RunStatus};
use telos_model::Num;

use super::{History, Tape};
use crate::Result;
use crate::workspace::Blackboard;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Comparison {
    pub left: RunSummary,
    pub right: RunSummary,
    /// Every try of a step, lined up where the runs agree.
    pub steps: Vec<StepPair>,
    /// The facts that ended up different.
    pub facts: Vec<FactDifference>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct RunSummary {
    pub run: RunId,
    pub status: RunStatus,
    pub reason: String,
    /// How many steps succeeded.
    pub steps: u32,
    pub replans: u32,
    /// What its tries spent in each dimension, unweighted and exact.
    pub spent: BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct StepPair {
    pub left: Option<String>,
    pub right: Option<String>,
}

/// `None` where that run's library has no such fact.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct FactDifference {
    pub fact: FactKey,
    pub left: Option<Datum>,
    pub right: Option<Datum>,
}

impl History {
    pub fn compare(&self, left: RunId, right: RunId) -> Result<Comparison> {
        let (left, right) = (self.tape(left)?, self.tape(right)?);
        let (ours, theirs) = (left.blackboard_at(left.last())?, right.blackboard_at(right.last())?);
        let keys = [&ours, &theirs]
            .into_iter()
            .flat_map(|end| end.all_atoms().into_iter().map(|atom| FactKey::of(&end.library().model, &atom)));
        let difference = |fact| FactDifference { left: value(&ours, &fact), right: value(&theirs, &fact), fact };
        Ok(Comparison {
            left: summary(&left),
            right: summary(&right),
            steps: line_up(&tries(&left), &tries(&right)),
            facts: BTreeSet::from_iter(keys).into_iter().map(difference).filter(|it| it.left != it.right).collect(),
        })
    }
}

fn value(blackboard: &Blackboard, fact: &FactKey) -> Option<Datum> {
    let atom = blackboard.version.names().atom(fact).ok()?;
    Some(Datum::of(&blackboard.library().model, blackboard.world.get(&atom)))
}

pub(super) fn summary(tape: &Tape) -> RunSummary {
    let mut spent: BTreeMap<&str, Num> = BTreeMap::new();
    for event in &tape.events {
        let Some(RunEvent::StepStarted(intent)) = tape.own(event) else { continue };
        for (dimension, amount) in &intent.costs {
            let sum = spent.entry(dimension).or_default();
            *sum = sum.checked_add(amount.parse().unwrap_or_default()).unwrap_or(Num::whole(i64::MAX));
        }
    }
    let record = &tape.record;
    RunSummary {
        run: record.id,
        status: record.status,
        reason: record.reason.clone(),
        steps: record.succeeded,
        replans: if record.spec.strategy.plans() { record.plans.saturating_sub(1) } else { 0 },
        spent: spent.into_iter().map(|(dimension, sum)| (dimension.to_owned(), sum.to_string())).collect(),
    }
}

fn tries(tape: &Tape) -> Vec<String> {
    let labelled = tape.events.iter().filter_map(|event| match tape.own(event)? {
        RunEvent::StepFinished(result) if result.outcome == Outcome::Succeeded => Some(tape.step(event)?.to_string()),
        RunEvent::StepFinished(_) => Some(tape.moment(event).title),
        _ => None,
    });
    labelled.collect()
}

fn line_up(left: &[String], right: &[String]) -> Vec<StepPair> {
    // Past the deadline the lining up is still right, but coarser.
    let deadline = Some(Instant::now() + Duration::from_secs(1));
    let rows = |stretch: DiffOp| {
        let (left, right) = (&left[stretch.old_range()], &right[stretch.new_range()]);
        (0..left.len().max(right.len()))
            .map(|row| StepPair { left: left.get(row).cloned(), right: right.get(row).cloned() })
    };
    capture_diff_slices_deadline(Algorithm::Myers, left, right, deadline).into_iter().flat_map(rows).collect()
}
