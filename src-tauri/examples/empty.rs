//! An empty Tauri window, which the benchmark measures the launch against. With `--stock` it is as Tauri makes it;
//! without, it has the graphics settings that Telos chooses.

#[path = "../src/graphics.rs"]
mod graphics;

use tauri::http::Response;
use tauri::{WebviewUrl, WebviewWindowBuilder};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if !std::env::args().any(|argument| argument == "--stock") {
        graphics::choose();
    }
    let mut context = tauri::generate_context!();
    let window = context.config_mut().app.windows.remove(0);
    let app = tauri::Builder::default()
        .register_uri_scheme_protocol("empty", |_, _| {
            let page = Response::builder().header("Content-Type", "text/html");
            page.body(&b"<!doctype html><main>Empty</main>"[..]).expect("the header is valid")
        })
        .build(context)?;
    let page = WebviewUrl::CustomProtocol("empty://localhost".parse()?);
    WebviewWindowBuilder::new(&app, "main", page).inner_size(window.width, window.height).build()?;
    app.run(|_, _| {});
    Ok(())
}
