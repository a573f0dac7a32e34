//! Finds code that reaches the disk without going through `chimera-fs`.

use super::source::Module;

/// The files that may: settings writes, exports and memory directories stay on the real disk.
const EXEMPT: &[(&str, &str)] =
    &[("audit", "export/write.rs"), ("config", "write.rs"), ("session", "memory/store.rs")];

const PATHS: &[&str] = &[
    "std::fs",
    "std::os::unix::fs",
    "std::os::windows::fs",
    "cap_std",
    "cap_tempfile",
    "ignore::Walk",
    "tempfile",
    "walkdir",
];

/// The methods of a path that ask the disk. `metadata` is missing, because a skill has one too.
const METHODS: &[&str] = &[
    "canonicalize",
    "canonicalize_utf8",
    "exists",
    "is_dir",
    "is_file",
    "is_symlink",
    "read_dir",
    "read_dir_utf8",
    "read_link",
    "read_link_utf8",
    "symlink_metadata",
    "try_exists",
];

/// The first path or method by which `module` of `layer` reaches the disk and may not.
pub(super) fn forbidden_use(layer: &str, module: &Module) -> Option<String> {
    if layer == "fs" || EXEMPT.contains(&(layer, module.file.as_str())) {
        return None;
    }
    let paths = module.paths.iter().chain(module.imports.values());
    let mut paths = paths.map(|path| path.join("::"));
    let is_method = |name: &str| METHODS.contains(&name);
    let path = paths.find(|path| {
        PATHS.iter().any(|start| path.starts_with(start))
            || path.rsplit_once("Path::").is_some_and(|(_, method)| is_method(method))
    });
    path.or_else(|| module.bare_calls.iter().find(|method| is_method(method)).cloned())
}
