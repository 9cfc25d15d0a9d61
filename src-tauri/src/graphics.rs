//! Keeps GTK and WebKitGTK from emulating a graphics card where there is none, as in most virtual machines. Painting
//! directly is faster there, and so is starting.

use std::path::Path;

const SWITCHES: [(&str, &str); 2] = [("WEBKIT_DISABLE_COMPOSITING_MODE", "1"), ("GDK_GL", "disable")];
/// The devices of Mesa's drivers, of NVIDIA's, and of WSL's.
const CARDS: [&str; 3] = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];

/// Must be called before any thread starts. A user who has set either switch keeps both as they are.
pub fn choose() {
    let has_card = CARDS.iter().any(|card| Path::new(card).exists());
    let is_chosen = SWITCHES.iter().any(|(name, _)| std::env::var_os(name).is_some());
    if cfg!(target_os = "linux") && !has_card && !is_chosen {
        for (name, value) in SWITCHES {
            #[expect(unsafe_code, reason = "Tauri has no setting for this")]
            // SAFETY: no other thread is there to read the environment.
            unsafe {
                std::env::set_var(name, value);
            }
        }
    }
}
