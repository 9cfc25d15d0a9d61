//! Keeps WebKitGTK from emulating a graphics card where there is none, as in most virtual machines. Painting directly
//! is faster there.

use std::path::Path;

const SWITCH: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";
/// The devices of Mesa's drivers, of NVIDIA's, and of WSL's.
const CARDS: [&str; 3] = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];

/// Must be called before any thread starts.
pub fn choose() {
    let has_card = CARDS.iter().any(|card| Path::new(card).exists());
    if cfg!(target_os = "linux") && !has_card && std::env::var_os(SWITCH).is_none() {
        #[expect(unsafe_code, reason = "Tauri has no setting for this")]
        // SAFETY: no other thread is there to read the environment.
        unsafe {
            std::env::set_var(SWITCH, "1");
        }
    }
}
