//! The commands of replay, of the log's upkeep, and of documents going in and out.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use specta::Type;
use tauri::State;
use telos_control::{Audit, FactKey, GoalStatus, RunId, Seq, SourceText};
use telos_planner::Query;
use telos_workbench::exchange::{self, Contract, Imported, Owner};
use telos_workbench::history::{
    Comparison, Divergence, FactHistory, History, Include, Moment, RunFormat, Scene, Timeline,
};
use telos_workbench::running::{self, EventDetails};
use telos_workbench::session::Drawing;
use telos_workbench::workspace::{GoalEntry, Suppose};

use crate::desk::{Desk, Open, Reply};

fn history(open: &Open) -> Arc<History> {
    open.kept(|| History::new(open.session.workspace()))
}

/// The window's Cancel stops its searches.
fn query(open: &Open) -> Query {
    Query { limits: open.session.limits(), ..Query::default() }
}

/// A run's events after `after`, which is zero for all, by number and kind.
#[tauri::command]
#[specta::specta]
pub async fn timeline(desk: State<'_, Desk>, run: RunId, after: Seq) -> Reply<Timeline> {
    desk.with(move |open| history(open).timeline(run, after)).await
}

/// Some of a timeline's events, in words.
#[tauri::command]
#[specta::specta]
pub async fn moments(desk: State<'_, Desk>, run: RunId, events: Vec<Seq>) -> Reply<Vec<Moment>> {
    desk.with(move |open| history(open).moments(run, &events)).await
}

/// All that a replay shows of one event.
#[derive(Serialize, Type)]
pub struct Still {
    scene: Scene,
    details: EventDetails,
    drawing: Option<Drawing>,
}

/// Gives up to `most` of the facts that match `filter`, and the plan's graph unless the event `drawn` made that plan.
#[tauri::command]
#[specta::specta]
pub async fn still(
    desk: State<'_, Desk>,
    run: RunId,
    at: Seq,
    filter: String,
    most: u32,
    drawn: Option<Seq>,
) -> Reply<Still> {
    desk.with(move |open| {
        let scene = history(open).scene(run, Some(at), &filter, most as usize)?;
        let made = scene.plan.as_ref().map(|plan| plan.event).filter(|made| Some(*made) != drawn);
        let drawing = made.map(|made| history(open).drawing(run, made)).transpose()?.flatten();
        Ok(Still { scene, details: running::details(open.session.workspace(), at)?, drawing })
    })
    .await
}

/// The steps from place `from` up to `to` of the plan that an event made.
#[tauri::command]
#[specta::specta]
pub async fn step_labels(desk: State<'_, Desk>, run: RunId, event: Seq, from: u32, to: u32) -> Reply<Vec<String>> {
    desk.with(move |open| history(open).step_labels(run, event, from as usize..to as usize)).await
}

/// The files of the library's version that a scene names.
#[tauri::command]
#[specta::specta]
pub async fn library_text(desk: State<'_, Desk>, hash: String) -> Reply<Vec<SourceText>> {
    desk.with(move |open| history(open).library_text(&hash)).await
}

/// On a run's branch, or without one on the real blackboard.
#[tauri::command]
#[specta::specta]
pub async fn fact_history(desk: State<'_, Desk>, fact: FactKey, run: Option<RunId>) -> Reply<FactHistory> {
    desk.with(move |open| history(open).fact_history(&fact, run)).await
}

/// Simulates on from an event with these effects applied, and returns the new run once it has stopped.
#[tauri::command]
#[specta::specta]
pub async fn fork_run(desk: State<'_, Desk>, run: RunId, at: Seq, effects: Vec<String>) -> Reply<RunId> {
    desk.with(move |open| history(open).fork(run, at, &effects, query(open))).await
}

#[tauri::command]
#[specta::specta]
pub async fn compare_runs(desk: State<'_, Desk>, left: RunId, right: RunId) -> Reply<Comparison> {
    desk.with(move |open| history(open).compare(left, right)).await
}

/// The first point at which the run would differ under today's library, if there is one.
#[tauri::command]
#[specta::specta]
pub async fn recheck_run(desk: State<'_, Desk>, run: RunId) -> Reply<Option<Divergence>> {
    desk.with(move |open| history(open).recheck(run, &query(open))).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_run(
    desk: State<'_, Desk>,
    run: RunId,
    format: RunFormat,
    include: Include,
    path: PathBuf,
) -> Reply<()> {
    desk.with(move |open| open.session.workspace().write_export(&path, &history(open).export(run, format, include)?))
        .await
}

/// A plan or a world is for the goal on show.
#[tauri::command]
#[specta::specta]
pub async fn export_contract(desk: State<'_, Desk>, contract: Contract, include: Include, path: PathBuf) -> Reply<()> {
    desk.with(move |open| {
        let (workspace, settings) = (open.session.workspace(), &open.session.inputs().settings);
        let seen = workspace.see(&Suppose { world: settings.world.clone(), ..Suppose::default() })?;
        let document = exchange::export(workspace, &seen, contract, &settings.request, include)?;
        workspace.write_export(&path, &format!("{document:#}\n"))
    })
    .await
}

/// An exported run, AgentSam's JSON, or an AgentSam database, of which `account` and `repository` choose a part.
#[tauri::command]
#[specta::specta]
pub async fn import_file(
    desk: State<'_, Desk>,
    path: PathBuf,
    account: Option<String>,
    repository: Option<String>,
) -> Reply<Imported> {
    desk.with(move |open| exchange::import(open.session.workspace(), &path, &Owner { account, repository })).await
}

#[tauri::command]
#[specta::specta]
pub async fn goal_records(desk: State<'_, Desk>) -> Reply<Vec<GoalEntry>> {
    desk.with(|open| open.session.workspace().goals()).await
}

/// `goal` is a record's id or title, a library goal's name, or a condition.
#[tauri::command]
#[specta::specta]
pub async fn move_goal(desk: State<'_, Desk>, goal: String, status: GoalStatus, reason: String) -> Reply<()> {
    desk.with(move |open| open.session.workspace().move_goal(&goal, status, &reason, None)).await
}

#[tauri::command]
#[specta::specta]
pub async fn verify_workspace(desk: State<'_, Desk>) -> Reply<Audit> {
    desk.with(|open| open.session.workspace().verify(None)).await
}

/// Never replaces a file.
#[tauri::command]
#[specta::specta]
pub async fn back_up_workspace(desk: State<'_, Desk>, path: PathBuf) -> Reply<()> {
    desk.with(move |open| open.session.workspace().backup(&path)).await
}
