//! How calls, answers and updates cross between the page and Rust: each as one message.
//!
//! By default Tauri makes a call with `fetch`, and has the page fetch any update over 8 kB. A fetch crosses between the
//! processes several times, and each crossing waits for whatever is being painted.

use tauri::ipc::{CallbackFn, InvokeResponseBody};
use tauri::{Builder, Webview, Wry};

pub fn direct(builder: Builder<Wry>) -> Builder<Wry> {
    builder.invoke_system(include_str!("wire.js")).channel_interceptor(deliver)
}

fn deliver(page: &Webview, CallbackFn(channel): CallbackFn, index: usize, body: &InvokeResponseBody) -> bool {
    let InvokeResponseBody::Json(json) = body else { return false };
    // As a string, so that nothing in it is read as script.
    let quoted = serde_json::Value::from(json.as_str());
    let call = format!(
        "window.__TAURI_INTERNALS__.runCallback({channel}, {{ index: {index}, message: JSON.parse({quoted}) }})"
    );
    page.eval(call).is_ok()
}
