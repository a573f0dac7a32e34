//! Finds what the facade exports wholesale, which would make a layer's seams part of the API.

use std::collections::BTreeMap;

use super::source::Modules;

/// Each crate or module of `libraries` that `facade` re-exports, by its name or with a glob.
pub(super) fn whole_modules(facade: &Modules, libraries: &BTreeMap<&str, Modules>) -> Vec<String> {
    let mut found = Vec::new();
    for path in facade.values().flat_map(|module| module.imports.values()) {
        if let Some((library, module)) = path.split_first()
            && let Some(modules) = libraries.get(library.replace('_', "-").as_str())
            && modules.contains_key(module)
        {
            found.push(path.join("::"));
        }
    }
    found
}
