//! The desktop shell: one window, its menus, and commands that pass straight through to the workbench.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod desk;
#[cfg(debug_assertions)]
mod development;
mod graphics;
mod menu;
mod opening;
#[cfg(target_os = "linux")]
mod webkit;
mod wire;

use std::path::PathBuf;
use std::process::ExitCode;

use tauri::{DragDropEvent, Manager, RunEvent, WindowEvent};
use telos_workbench::running::on_signal;

use crate::desk::{Desk, ShellEvent};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const USAGE: &str = "Usage: telos-desktop [LIBRARY.toml | DOMAIN.pddl PROBLEM.pddl]";

fn main() -> ExitCode {
    let files: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    match files.first().and_then(|first| first.to_str()) {
        Some("-h" | "--help") => println!("{}.\n\n{USAGE}", env!("CARGO_PKG_DESCRIPTION").trim_end_matches('.')),
        Some("-V" | "--version") => println!("telos-desktop {}", env!("CARGO_PKG_VERSION")),
        #[cfg(debug_assertions)]
        Some("--bindings") if files.len() == 2 => development::export_bindings(&files[1]),
        Some(option) if option.starts_with('-') => {
            eprintln!("error: unknown option {option}\n{USAGE}");
            return ExitCode::from(2);
        }
        _ => {
            if let Err(error) = run(files) {
                eprintln!("error: could not open the window: {error}");
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}

fn run(files: Vec<PathBuf>) -> tauri::Result<()> {
    graphics::choose();
    let desk = Desk::new(files);
    #[cfg(debug_assertions)]
    let context = tauri::generate_context!(assets = development::DistFolder);
    #[cfg(not(debug_assertions))]
    let context = tauri::generate_context!();
    let app = wire::direct(tauri::Builder::default())
        .plugin(tauri_plugin_dialog::init())
        .manage(desk)
        .invoke_handler(commands::all().invoke_handler())
        .menu(menu::build)
        .on_menu_event(|app, event| app.state::<Desk>().tell(ShellEvent::Command(event.id.0)))
        .on_window_event(|window, event| {
            if let WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) = event {
                window.state::<Desk>().tell(ShellEvent::Dropped(paths.clone()));
            }
        })
        .build(context)?;
    let handle = app.handle().clone();
    on_signal(move || handle.exit(0));
    app.run(|app, event| match event {
        #[cfg(target_os = "linux")]
        RunEvent::Ready => webkit::tend(app),
        RunEvent::Exit => app.state::<Desk>().shut(),
        _ => {}
    });
    Ok(())
}
