//! The commands of the Plan and Search views and the World pane.

use std::path::PathBuf;

use tauri::State;
use telos_control::{FactKey, FactValue};
use telos_model::Origin;
use telos_workbench::session::{
    Attempt, FactPage, FactQuery, FactRow, Finished, HandStep, Place, Recents, SearchState, SearchTree, Settings,
};

use crate::desk::{Desk, Reply};

#[tauri::command]
#[specta::specta]
pub async fn configure(desk: State<'_, Desk>, settings: Settings) -> Reply<()> {
    desk.with(move |open| {
        open.session.configure(settings)?;
        Recents::note(Some(&open.session)).ok();
        Ok(())
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub async fn plan_again(desk: State<'_, Desk>) -> Reply<()> {
    desk.with(|open| {
        open.session.plan_again();
        Ok(())
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub async fn cancel(desk: State<'_, Desk>) -> Reply<()> {
    desk.with(|open| {
        open.session.cancel();
        Ok(())
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub async fn facts(desk: State<'_, Desk>, query: FactQuery, first: u32, count: u32, played: u32) -> Reply<FactPage> {
    desk.with(move |open| Ok(open.session.facts(query, first, count, played))).await
}

#[tauri::command]
#[specta::specta]
pub async fn fact(desk: State<'_, Desk>, label: String) -> Reply<FactRow> {
    desk.with(move |open| open.session.fact(&label)).await
}

#[tauri::command]
#[specta::specta]
pub async fn set_facts(desk: State<'_, Desk>, values: Vec<FactValue>) -> Reply<()> {
    desk.with(move |open| open.session.set_facts(values)).await
}

#[tauri::command]
#[specta::specta]
pub async fn apply_effects(desk: State<'_, Desk>, effects: Vec<String>) -> Reply<()> {
    desk.with(move |open| open.session.apply(&effects)).await
}

#[tauri::command]
#[specta::specta]
pub async fn reset_facts(desk: State<'_, Desk>, fact: Option<FactKey>) -> Reply<()> {
    desk.with(move |open| open.session.reset_facts(fact.as_ref())).await
}

#[tauri::command]
#[specta::specta]
pub async fn adopt_world(desk: State<'_, Desk>) -> Reply<()> {
    desk.with(|open| open.session.adopt_world()).await
}

#[tauri::command]
#[specta::specta]
pub async fn undo(desk: State<'_, Desk>) -> Reply<()> {
    desk.with(|open| open.session.undo()).await
}

#[tauri::command]
#[specta::specta]
pub async fn redo(desk: State<'_, Desk>) -> Reply<()> {
    desk.with(|open| open.session.redo()).await
}

#[tauri::command]
#[specta::specta]
pub async fn place_of(desk: State<'_, Desk>, origin: u32) -> Reply<Option<Place>> {
    desk.with(move |open| Ok(Place::of(open.session.inputs().library(), Origin(origin)))).await
}

#[tauri::command]
#[specta::specta]
pub async fn search_tree(desk: State<'_, Desk>) -> Reply<SearchTree> {
    desk.with(|open| Ok(open.session.search_tree())).await
}

#[tauri::command]
#[specta::specta]
pub async fn search_state(desk: State<'_, Desk>, index: u32) -> Reply<SearchState> {
    desk.with(move |open| open.session.search_state(index)).await
}

#[tauri::command]
#[specta::specta]
pub async fn try_steps(desk: State<'_, Desk>, steps: Vec<HandStep>, filter: String) -> Reply<Attempt> {
    desk.with(move |open| open.session.attempt(&steps, &filter)).await
}

#[tauri::command]
#[specta::specta]
pub async fn finish_steps(desk: State<'_, Desk>, steps: Vec<HandStep>) -> Reply<Finished> {
    desk.with(move |open| open.session.finish(&steps)).await
}

#[tauri::command]
#[specta::specta]
pub async fn read_plan(desk: State<'_, Desk>, path: PathBuf) -> Reply<Vec<HandStep>> {
    desk.with(move |open| open.session.read_plan(&path)).await
}
