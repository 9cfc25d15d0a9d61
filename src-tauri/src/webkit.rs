//! Keeps the page alive and small on Linux, where WebKitGTK needs help with both.

use std::cell::Cell;
use std::ffi::CStr;
use std::time::{Duration, Instant};

use tauri::{AppHandle, Manager};
use webkit2gtk::glib::translate::ToGlibPtr;
use webkit2gtk::{WebView, WebViewExt};
use webkit2gtk_sys as ffi;

const PUTTING_OFF: &CStr = c"OpportunisticSweepingAndGarbageCollection";
/// A page that is lost again sooner than this would likely be lost for ever, and is left blank.
const LEAST_LIFE: Duration = Duration::from_secs(5);

pub fn tend(app: &AppHandle) {
    for window in app.webview_windows().values() {
        let tended = window.with_webview(|view| {
            reload_when_lost(&view.inner());
            keep_collecting(&view.inner());
        });
        // It fails only once the window has gone.
        tended.ok();
    }
}

/// The page has a process of its own, which can crash or be ended for its memory.
fn reload_when_lost(view: &WebView) {
    let lost = Cell::new(None);
    view.connect_web_process_terminated(move |view, _| {
        if lost.replace(Some(Instant::now())).is_none_or(|before| before.elapsed() > LEAST_LIFE) {
            view.reload();
        }
    });
}

/// WebKit puts off a full collection of garbage until a busy page has a quiet moment, and in WebKitGTK 2.50 that moment
/// never comes. The page then grows by gigabytes under a steady stream of edits.
#[expect(unsafe_code, reason = "the bindings leave out WebKit's features")]
fn keep_collecting(view: &WebView) {
    let Some(settings) = view.settings() else { return };
    // SAFETY: this is the main thread, and the list keeps its features and their names until it is released.
    unsafe {
        let features = ffi::webkit_settings_get_all_features();
        for index in 0..ffi::webkit_feature_list_get_length(features) {
            let feature = ffi::webkit_feature_list_get(features, index);
            if CStr::from_ptr(ffi::webkit_feature_get_identifier(feature)) == PUTTING_OFF {
                ffi::webkit_settings_set_feature_enabled(settings.to_glib_none().0, feature, false.into());
            }
        }
        ffi::webkit_feature_list_unref(features);
    }
}
