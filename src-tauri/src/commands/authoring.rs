//! The commands of the Library view.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use tauri::ipc::Channel;
use tauri::{AppHandle, Manager, State};
use telos_workbench::authoring::{
    self, Completions, Cursor, Editor, EditorState, Focus, Form, Item, LibraryGraph, Meaning, Mention, Operation,
    Painted, Snapshot, Stretch, Template, TestRun,
};
use telos_workbench::session::data_folder;
use telos_workbench::{Error, Result};

use crate::desk::{Desk, Reply, blocking};

/// Apart from the open workspace, since files with errors are edited before they can be opened.
#[derive(Default)]
pub struct Editing(Mutex<Option<Arc<Editor>>>);

impl Editing {
    fn replace(app: &AppHandle, editor: Option<Editor>) {
        app.manage(Editing::default());
        *app.state::<Editing>().0.lock() = editor.map(Arc::new);
    }

    async fn with<T: Send + 'static>(&self, work: impl FnOnce(&Editor) -> T + Send + 'static) -> Reply<T> {
        let editor = self.0.lock().clone();
        blocking(move || Ok(work(&*editor.ok_or_else(|| Error::usage("no library is being edited"))?))).await
    }

    async fn ask<T: Send + 'static>(&self, question: impl FnOnce(&Snapshot) -> T + Send + 'static) -> Reply<T> {
        self.with(|editor| question(&editor.snapshot())).await
    }
}

fn spares() -> Result<PathBuf> {
    Ok(data_folder()?.join("unsaved"))
}

#[tauri::command]
#[specta::specta]
pub fn templates() -> Vec<Template> {
    authoring::templates()
}

#[tauri::command]
#[specta::specta]
pub async fn new_library(template: String, path: PathBuf) -> Reply<Vec<PathBuf>> {
    blocking(move || authoring::new_library(&template, &path)).await
}

#[tauri::command]
#[specta::specta]
pub async fn has_unsaved_text(desk: State<'_, Desk>) -> Reply<bool> {
    desk.with(|open| Ok(Editor::has_unsaved(open.session.workspace().files(), &spares()?))).await
}

/// Edits the open workspace's files, or `broken` ones that couldn't be opened.
#[tauri::command]
#[specta::specta]
pub async fn open_editor(app: AppHandle, broken: Option<Vec<PathBuf>>, touched: Channel<()>) -> Reply<()> {
    let session = app.state::<Desk>().current().filter(|_| broken.is_none()).map(|open| Arc::clone(&open.session));
    let editor = blocking(move || {
        let whole = |file: PathBuf| std::path::absolute(&file).unwrap_or(file);
        let roots = session.as_ref().map(|session| session.workspace().files().to_vec());
        let roots = roots.unwrap_or_else(|| broken.into_iter().flatten().map(whole).collect());
        Editor::open(&roots, session.as_ref(), &spares()?, move || drop(touched.send(())))
    });
    Editing::replace(&app, Some(editor.await?));
    Ok(())
}

#[tauri::command]
#[specta::specta]
pub fn close_editor(app: AppHandle) {
    Editing::replace(&app, None);
}

#[tauri::command]
#[specta::specta]
pub async fn edit_text(
    editing: State<'_, Editing>,
    typed: Vec<(PathBuf, String)>,
    operation: Operation,
) -> Reply<EditorState> {
    editing.with(|editor| editor.edit(typed, operation)).await
}

#[tauri::command]
#[specta::specta]
pub async fn colours(editing: State<'_, Editing>, file: PathBuf, from: u32, to: u32) -> Reply<Vec<Painted>> {
    editing.ask(move |files| files.colours(&file, from, to)).await
}

#[tauri::command]
#[specta::specta]
pub async fn meaning(editing: State<'_, Editing>, at: Cursor) -> Reply<Option<Meaning>> {
    editing.ask(move |files| files.meaning(&at)).await
}

#[tauri::command]
#[specta::specta]
pub async fn completions(editing: State<'_, Editing>, at: Cursor) -> Reply<Completions> {
    editing.ask(move |files| files.completions(&at)).await
}

#[tauri::command]
#[specta::specta]
pub async fn field_completions(
    editing: State<'_, Editing>,
    item: Item,
    key: String,
    line: String,
) -> Reply<Completions> {
    editing.ask(move |files| files.field_completions(&item, &key, &line)).await
}

#[tauri::command]
#[specta::specta]
pub async fn definition(editing: State<'_, Editing>, at: Cursor) -> Reply<Option<Stretch>> {
    editing.ask(move |files| files.definition(&at)).await
}

#[tauri::command]
#[specta::specta]
pub async fn uses(editing: State<'_, Editing>, at: Cursor) -> Reply<Vec<Mention>> {
    editing.ask(move |files| files.uses(&at)).await
}

#[tauri::command]
#[specta::specta]
pub async fn item_at(editing: State<'_, Editing>, at: Cursor) -> Reply<Option<Item>> {
    editing.ask(move |files| files.item_at(&at)).await
}

#[tauri::command]
#[specta::specta]
pub async fn form(editing: State<'_, Editing>, item: Item) -> Reply<Option<Form>> {
    editing.ask(move |files| files.form(&item)).await
}

#[tauri::command]
#[specta::specta]
pub async fn run_tests(editing: State<'_, Editing>) -> Reply<Option<Vec<TestRun>>> {
    editing.ask(Snapshot::tests).await
}

#[tauri::command]
#[specta::specta]
pub async fn library_graph(editing: State<'_, Editing>, focus: Option<Focus>) -> Reply<Option<LibraryGraph>> {
    editing.ask(move |files| files.graph(focus.as_ref())).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_world(desk: State<'_, Desk>, path: PathBuf) -> Reply<String> {
    desk.with(move |open| authoring::export_world(&open.session, &path)).await
}
