//! What only a debug build has: the page read from disk, and the export of TypeScript bindings.

use std::borrow::Cow;
use std::path::Path;

use specta_typescript::Typescript;
use specta_typescript::semantic::Configuration;
use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};
use tauri::{Assets, Runtime};
use tauri_specta::ErrorHandlingMode;

/// Serves `ui/dist` as it is now, so that a change to the page needs no Rust build.
pub struct DistFolder;

impl<R: Runtime> Assets<R> for DistFolder {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        let path = format!("{}/../ui/dist{}", env!("CARGO_MANIFEST_DIR"), key.as_ref());
        (!key.as_ref().contains("..")).then(|| std::fs::read(path).ok()).flatten().map(Cow::Owned)
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(std::iter::empty())
    }

    fn csp_hashes(&self, _: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}

pub fn export_bindings(file: &Path) {
    crate::commands::all()
        .error_handling(ErrorHandlingMode::Throw)
        .dangerously_cast_bigints_to_number()
        .semantic_types(Configuration::empty().enable_lossless_floats())
        .disable_serde_phases()
        .export(Typescript::default(), file)
        .unwrap_or_else(|error| panic!("could not export the bindings: {error}"));
}
