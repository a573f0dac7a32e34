//! What Claude Code asks of a plugin's own files, beyond what loading its definitions needs.

use camino::Utf8Path;
use chimera_discovery::steps::{JsonFile, PluginFiles};
use chimera_fs::{FileKind, FileSystem};
use chimera_model::{Code, Diagnostic, Node, Origin};

const FOLDERS: [&str; 4] = ["skills", "commands", "agents", "hooks"];

/// Checks the manifest and the JSON files of the plugin or project in `dir`. It need have none.
pub(super) fn lint(fs: &dyn FileSystem, dir: &Utf8Path, origin: &Origin) -> Vec<Diagnostic> {
    // Loading reports the same files, with their links resolved.
    let Ok(dir) = &fs.resolve(dir) else { return Vec::new() };
    // Loading also says why a manifest cannot be read.
    let manifest = PluginFiles::new(fs).file(&dir.join(PluginFiles::MANIFEST), origin, "");
    let mut files = PluginFiles::new(fs);
    for (key, usual) in PluginFiles::JSON_PARTS {
        let listed = manifest.as_ref().and_then(|manifest| manifest.object.get(key));
        let listed =
            listed.map(|value| files.paths_in(manifest.as_ref(), value, key, dir, is_json_path));
        for path in listed.into_iter().flatten().chain([dir.join(usual)]) {
            let outcome = "nothing in it takes effect";
            if files.file(&path, origin, outcome).is_some_and(|file| file.object.is_null()) {
                files.invalid::<()>(&path, "it is empty, which is not valid JSON", outcome);
            }
        }
    }
    let mut found = files.diagnostics;
    if let Some(manifest) = &manifest {
        // Loading refuses a name that is not text.
        let name = manifest.object.get("name");
        let fault = name_fault(name)
            .filter(|_| name.is_none_or(|name| name.as_text().is_some()))
            .map(|fault| {
                let problem = format!("the manifest {fault}, so Claude Code refuses the plugin");
                (
                    name.unwrap_or(&manifest.object).span(),
                    Diagnostic::new(Code::ManifestInvalid, problem),
                )
            });
        found.extend(manifest.place(fault));
        found.extend(misplaced_folders(fs, manifest));
    }
    found
}

/// These keys also take the file's contents in its place, and the address of a bundle.
fn is_json_path(value: &Node) -> bool {
    value.as_text().is_some_and(|path| path.ends_with(".json") && !path.contains("://"))
}

/// What is wrong with the `name` of a plugin or a marketplace.
pub(super) fn name_fault(name: Option<&Node>) -> Option<&'static str> {
    match name.map(Node::as_text) {
        None | Some(Some("")) => Some("has no `name`"),
        Some(None) => Some("has a `name` that is not text"),
        Some(Some(name)) => {
            name.contains(char::is_whitespace).then_some("has a space in its `name`")
        }
    }
}

/// The folders of components that lie beside the manifest, unless it lists them there.
fn misplaced_folders(fs: &dyn FileSystem, manifest: &JsonFile) -> Vec<Diagnostic> {
    let is_listed = |key: &str| mentions(&manifest.object[key], ".claude-plugin");
    let folders = FOLDERS.into_iter().filter(|name| !is_listed(name));
    let folders = folders.map(|name| manifest.path.with_file_name(name));
    let misplaced = folders.filter(|dir| fs.kind(dir) == Some(FileKind::Folder)).map(|dir| {
        Diagnostic::new(Code::FileMisnamed, "nothing is loaded from a folder in `.claude-plugin`")
            .with_remedy("move it up, beside `.claude-plugin`")
            .with_path(&*dir)
    });
    misplaced.collect()
}

/// Whether any text in `value` holds `word`.
fn mentions(value: &Node, word: &str) -> bool {
    let items = value.as_list().unwrap_or_default().iter();
    let mut inside = items.chain(value.fields().map(|(_, field)| field));
    value.written().contains(word) || inside.any(|inner| mentions(inner, word))
}
