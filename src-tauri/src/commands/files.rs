//! Starting up, opening and closing workspaces, and choosing files.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use specta::Type;
use tauri::ipc::Channel;
use tauri::{AppHandle, State, Window};
use tauri_plugin_dialog::{DialogExt, FilePath};
use telos_workbench::session::{self, Drawing, Example, GraphFormat, Problem, Recent, Recents, Update};

use crate::desk::{Desk, Reply, ShellEvent, blocking};
use crate::opening::Opening;

#[derive(Serialize, Type)]
pub struct Choices {
    examples: Vec<Example>,
    recent: Vec<Recent>,
}

#[derive(Default, Serialize, Type)]
pub struct Launched {
    files: Vec<PathBuf>,
    /// Why they couldn't be opened.
    problem: Option<Problem>,
}

#[derive(Serialize, Type)]
pub struct Located {
    path: PathBuf,
    exists: bool,
}

/// Opens the files that a page starts with.
#[tauri::command]
#[specta::specta]
pub async fn launch(
    desk: State<'_, Desk>,
    window: Window,
    events: Channel<ShellEvent>,
    updates: Channel<Update>,
) -> Reply<Launched> {
    desk.listen(events);
    let Some(opening) = desk.first_opening() else { return Ok(Launched::default()) };
    Ok(Launched { files: opening.files.clone(), problem: show(&desk, &window, opening, updates).await.err() })
}

#[tauri::command]
#[specta::specta]
pub async fn choices() -> Reply<Choices> {
    blocking(|| Ok(Choices { examples: session::examples(), recent: Recents::load().entries })).await
}

#[tauri::command]
#[specta::specta]
pub async fn install_example(id: String) -> Reply<Vec<PathBuf>> {
    blocking(move || session::install_example(&id)).await
}

/// After a failure, whatever was open stays open.
#[tauri::command]
#[specta::specta]
pub async fn open(desk: State<'_, Desk>, window: Window, files: Vec<PathBuf>, updates: Channel<Update>) -> Reply<()> {
    show(&desk, &window, Opening::start(files), updates).await
}

async fn show(desk: &Desk, window: &Window, opening: Opening, updates: Channel<Update>) -> Reply<()> {
    let session = Arc::new(blocking(move || opening.finish(updates)).await?);
    let name = session.workspace().path().file_name().unwrap_or_default().display().to_string();
    window.set_title(&format!("{name} — Telos")).ok();
    desk.replace(Some(Arc::clone(&session)));
    tauri::async_runtime::spawn_blocking(move || Recents::note(Some(&session)));
    Ok(())
}

#[tauri::command]
#[specta::specta]
pub async fn close(desk: State<'_, Desk>, window: Window) -> Reply<()> {
    desk.replace(None);
    window.set_title("Telos").ok();
    blocking(|| {
        Recents::note(None).ok();
        Ok(())
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub fn quit(app: AppHandle) {
    app.exit(0);
}

/// A typed path in full. A relative one starts from the library's folder, or with none open, from the user's home.
#[tauri::command]
#[specta::specta]
pub fn locate(desk: State<'_, Desk>, path: PathBuf) -> Located {
    let home = std::env::home_dir().unwrap_or_default();
    let path = match (path.strip_prefix("~"), desk.current()) {
        (Ok(rest), _) => home.join(rest),
        (Err(_), Some(open)) => open.session.locate(&path),
        (Err(_), None) => home.join(path),
    };
    Located { exists: path.exists(), path }
}

#[tauri::command]
#[specta::specta]
pub async fn browse_open(window: Window) -> Reply<Vec<PathBuf>> {
    let dialog = window.dialog().file().set_parent(&window);
    let chosen = blocking(|| Ok(dialog.blocking_pick_files())).await?;
    Ok(chosen.into_iter().flatten().filter_map(local).collect())
}

#[tauri::command]
#[specta::specta]
pub async fn browse_save(window: Window, path: PathBuf) -> Reply<Option<PathBuf>> {
    let dialog = window.dialog().file().set_parent(&window).set_directory(path.with_file_name(""));
    let dialog = dialog.set_file_name(path.file_name().unwrap_or_default().to_string_lossy());
    blocking(|| Ok(dialog.blocking_save_file().and_then(local))).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_graph(drawing: Drawing, format: GraphFormat, path: PathBuf) -> Reply<()> {
    blocking(move || session::write_file(&path, drawing.export(format))).await
}

fn local(path: FilePath) -> Option<PathBuf> {
    path.into_path().ok()
}
