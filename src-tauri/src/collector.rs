//! Keeps WebKitGTK collecting the page's garbage while the page is busy.
//!
//! WebKit puts off a full collection until a busy page has a quiet moment, and in WebKitGTK 2.50 that moment never
//! comes. The page then grows by gigabytes under a steady stream of edits.

use std::ffi::CStr;

use tauri::webview::PlatformWebview;
use tauri::{AppHandle, Manager};
use webkit2gtk::WebViewExt;
use webkit2gtk::glib::translate::ToGlibPtr;
use webkit2gtk_sys as ffi;

const PUTTING_OFF: &CStr = c"OpportunisticSweepingAndGarbageCollection";

pub fn never_put_off(app: &AppHandle) {
    for window in app.webview_windows().values() {
        // It fails only once the window has gone.
        window.with_webview(switch_off).ok();
    }
}

#[expect(unsafe_code, reason = "the bindings leave out WebKit's features")]
fn switch_off(view: PlatformWebview) {
    let Some(settings) = view.inner().settings() else { return };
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
