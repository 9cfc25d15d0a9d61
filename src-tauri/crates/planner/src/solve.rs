//! The two calls: compile a task once, then solve it for any number of queries.

use std::sync::Arc;

use telos_model::{Atom, Goal, Model, State, StepPattern, Value};

use crate::ground::Problem;
use crate::meter::Meter;
use crate::search::{Hunt, Searches, Trail};
use crate::{Answer, Limit, Limits, Mode, Progress, Query, Status, Task};

/// Memory that searches reuse. One serves any task, on one thread at a time.
#[derive(Default)]
pub struct Scratch {
    trail: Trail,
    /// Made when first needed, and boxed, so that a planner is cheap to make and to move.
    searches: Option<Box<Searches>>,
}

/// What a task must allow for, beyond the start that it is compiled from.
#[derive(Debug, Clone, Default)]
pub struct Allowances {
    /// Further values that these atoms may have in later starts. Numbers and dates that no step changes can't be
    /// left open.
    pub open: Vec<(Atom, Value)>,
    /// The [`Query::forced`] of its queries.
    pub forced: Vec<StepPattern>,
}

/// The start or the query breaks something that the task assumed, so it needs a task of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the task was compiled for a different start")]
pub struct Misfit;

/// Grounds a model for one goal, from this start and any other that keeps to what it can reach.
pub fn compile(
    model: &Arc<Model>,
    start: &State,
    goal: &Goal,
    allowances: &Allowances,
    limits: &Limits,
) -> Result<Task, Limit> {
    compile_within(model, start, goal, allowances, &mut Meter::new(limits))
}

pub(crate) fn compile_within(
    model: &Arc<Model>,
    start: &State,
    goal: &Goal,
    allowances: &Allowances,
    meter: &mut Meter,
) -> Result<Task, Limit> {
    let is_numeric =
        |atom: &Atom| matches!(model.facts[atom.fact].kind, telos_model::Kind::Number | telos_model::Kind::Date);
    let open: Vec<(Atom, Value)> = allowances.open.iter().filter(|(atom, _)| !is_numeric(atom)).cloned().collect();
    crate::compile::compile(
        model,
        Problem { model, start, goal, open: &open, forced: &allowances.forced, pinned: false },
        meter,
    )
}

pub fn solve(task: &Task, start: &State, query: &Query, scratch: &mut Scratch) -> Result<Answer, Misfit> {
    solve_within(task, start, query, scratch, Meter::new(&query.limits), &mut |_| {})
}

pub(crate) fn solve_within(
    task: &Task,
    start: &State,
    query: &Query,
    scratch: &mut Scratch,
    meter: Meter,
    watch: &mut dyn FnMut(Progress<'_>),
) -> Result<Answer, Misfit> {
    let (trail, searches) = (&mut scratch.trail, scratch.searches.get_or_insert_default());
    trail.view.reset(task);
    task.pack(start, &mut trail.view, &mut trail.start)
        .filter(|()| task.assumptions.forced == query.forced)
        .ok_or(Misfit)?;
    let mut hunt = Hunt::new(task, start, query, trail, meter, watch);
    let outcome = searches.run(&mut hunt, query);
    hunt.flush();
    // Rounded costs can hide a cheaper plan, but not the lack of any.
    let is_priced = hunt.has_plan() || query.below.is_some();
    let doubt = hunt.view().doubt.or((hunt.view().rounded && is_priced).then_some(Limit::Overflow));
    let status = match (outcome.and_then(|proven| doubt.map_or(Ok(proven), Err)), hunt.has_plan()) {
        (Ok(true), true) => Status::Optimal,
        (Ok(_), false) => Status::Unsolvable,
        (Err(limit), has_plan) if !has_plan || query.mode == Mode::Optimal => Status::Limit(limit),
        _ => Status::Solved,
    };
    let lower_bound = hunt.lower_bound().filter(|_| status != Status::Unsolvable);
    let solution = hunt.best.filter(|_| matches!(status, Status::Optimal | Status::Solved));
    let stats = crate::Stats { time: hunt.meter.elapsed(), ..hunt.stats };
    searches.release();
    Ok(Answer { status, solution, lower_bound, stats })
}
