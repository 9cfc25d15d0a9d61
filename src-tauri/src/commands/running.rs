//! The commands of live and simulated runs.

use std::sync::Arc;

use serde::Deserialize;
use specta::Type;
use tauri::State;
use tauri::ipc::Channel;
use telos_control::RunId;
use telos_control::run::{self, QuestionKind};
use telos_workbench::Result;
use telos_workbench::running::{self, Background, Readings, RunEntry, RunOptions, Trust, TrustReview};
use telos_workbench::session::Problem;

use crate::desk::{Desk, Open, Reply};

#[derive(Deserialize, Type)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum RunAnswer {
    Approve,
    /// With the reason.
    Reject(String),
    /// With what the step found, as effects.
    Done(Vec<String>),
}

fn background(open: &Open) -> Arc<Background> {
    open.kept(|| Background::new(open.session.workspace()))
}

fn trust(open: &Open) -> Result<Trust> {
    Ok(Trust::of(&open.session.workspace().library())?)
}

/// Sending fails only once the window has gone.
fn telling(ended: Channel<Option<Problem>>) -> impl FnOnce(Result<()>) + Send {
    move |result| drop(ended.send(result.err().map(Problem::from)))
}

/// Newest first.
#[tauri::command]
#[specta::specta]
pub async fn list_runs(desk: State<'_, Desk>) -> Reply<Vec<RunEntry>> {
    desk.with(|open| background(open).overview()).await
}

/// `ended` hears when the window stops driving the run, and of any fault that stopped it.
#[tauri::command]
#[specta::specta]
pub async fn start_run(desk: State<'_, Desk>, options: RunOptions, ended: Channel<Option<Problem>>) -> Reply<RunId> {
    desk.with(move |open| background(open).start(&open.session.inputs(), options, telling(ended))).await
}

#[tauri::command]
#[specta::specta]
pub async fn resume_run(
    desk: State<'_, Desk>,
    run: RunId,
    override_reason: Option<String>,
    ended: Channel<Option<Problem>>,
) -> Reply<RunId> {
    desk.with(move |open| background(open).resume(&open.session.inputs(), run, override_reason, telling(ended))).await
}

#[tauri::command]
#[specta::specta]
pub async fn cancel_run(desk: State<'_, Desk>, run: RunId) -> Reply<()> {
    desk.with(move |open| background(open).cancel(run)).await
}

#[tauri::command]
#[specta::specta]
pub async fn answer_run(
    desk: State<'_, Desk>,
    run: RunId,
    kind: QuestionKind,
    number: u32,
    answer: RunAnswer,
) -> Reply<()> {
    let (reply, found) = match answer {
        RunAnswer::Approve => (run::Reply::Approve, Vec::new()),
        RunAnswer::Reject(reason) => (run::Reply::Reject(reason), Vec::new()),
        RunAnswer::Done(found) => (run::Reply::Done(Vec::new()), found),
    };
    desk.with(move |open| running::answer(open.session.workspace(), run, kind, number, reply, &found)).await
}

/// The saved library's commands, and whether each is trusted.
#[tauri::command]
#[specta::specta]
pub async fn review_trust(desk: State<'_, Desk>) -> Reply<TrustReview> {
    desk.with(|open| Ok(trust(open)?.review())).await
}

/// `digest` is that of the review that the user agreed to. Critics may now have a say, so it plans again.
#[tauri::command]
#[specta::specta]
pub async fn grant_trust(desk: State<'_, Desk>, digest: String) -> Reply<()> {
    desk.with(move |open| Ok(trust(open)?.grant(&digest).map(|()| open.session.plan_again())?)).await
}

#[tauri::command]
#[specta::specta]
pub async fn revoke_trust(desk: State<'_, Desk>) -> Reply<()> {
    desk.with(|open| Ok(trust(open)?.revoke()?)).await
}

#[tauri::command]
#[specta::specta]
pub async fn read_sensors(desk: State<'_, Desk>) -> Reply<Readings> {
    desk.with(|open| running::sense(open.session.workspace(), &[], &open.session.limits().cancel)).await
}
