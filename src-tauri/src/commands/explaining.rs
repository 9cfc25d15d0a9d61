//! The commands of the questions about a plan.

use serde::Serialize;
use specta::Type;
use tauri::State;
use telos_workbench::Error;
use telos_workbench::planning::{Alternatives, Hazards, IdleAction, WhyNot, WhyStep};
use telos_workbench::session::{Drawing, draw_blockers};

use crate::desk::{Desk, Reply};

/// An answer, with a node for each of its blockers.
#[derive(Serialize, Type)]
pub struct Drawn<T> {
    why: T,
    blockers: Drawing,
}

/// About the first step that matches, from the one at `from` on.
#[tauri::command]
#[specta::specta]
pub async fn why_step(desk: State<'_, Desk>, step: String, from: u32) -> Reply<Drawn<WhyStep>> {
    desk.with(move |open| {
        open.session.ask(|solver, planned, limits| {
            let pattern = planned.inputs.library().step_pattern(&step)?;
            let why = solver.why_step(&planned.decision, &pattern, from as usize, limits);
            let why = why.ok_or_else(|| Error::Usage(format!("the plan has no step `{step}`")))?;
            Ok(Drawn { blockers: draw_blockers(&why.without.blockers), why })
        })
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub async fn why_not(desk: State<'_, Desk>, step: String) -> Reply<Drawn<WhyNot>> {
    desk.with(move |open| {
        open.session.ask(|solver, planned, limits| {
            let why = solver.why_not(&planned.decision, &planned.inputs.library().step_pattern(&step)?, limits);
            Ok(Drawn { blockers: draw_blockers(&why.with.blockers), why })
        })
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub async fn idle_actions(desk: State<'_, Desk>) -> Reply<Vec<IdleAction>> {
    desk.with(|open| open.session.ask(|solver, planned, limits| Ok(solver.idle_actions(&planned.decision, limits))))
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn alternatives(desk: State<'_, Desk>, count: u32) -> Reply<Alternatives> {
    desk.with(move |open| {
        open.session.ask(|solver, planned, limits| Ok(solver.alternatives(&planned.decision, count as usize, limits)))
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub async fn pareto(desk: State<'_, Desk>) -> Reply<Alternatives> {
    desk.with(|open| open.session.ask(|solver, planned, limits| Ok(solver.pareto(&planned.decision, limits)))).await
}

#[tauri::command]
#[specta::specta]
pub async fn hazards(desk: State<'_, Desk>) -> Reply<Hazards> {
    desk.with(|open| open.session.ask(|solver, planned, limits| Ok(solver.hazards(&planned.decision, limits)))).await
}
