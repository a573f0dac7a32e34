//! The paths that a manifest or a marketplace's entry lists.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{join_plainly, links};
use chimera_model::{Code, Diagnostic, Node, Origin, Scope, Source};

use super::files::{JsonFile, PluginFiles};

/// Each path is a site with limits of its own, so their number needs one too.
pub(super) const MOST_PATHS: usize = 1000;

impl PluginFiles<'_> {
    /// The paths in `value`, which is that of `key`, that exist and stay inside the plugin's `dir`.
    ///
    /// Where a key holds other things too, `is_path` picks the paths.
    pub fn paths_in(
        &mut self,
        manifest: Option<&JsonFile>,
        value: &Node,
        key: &str,
        dir: &Utf8Path,
        is_path: fn(&Node) -> bool,
    ) -> Vec<Utf8PathBuf> {
        // With no manifest, the keys are the marketplace entry's.
        let blamed = manifest.map_or(dir, |manifest| &manifest.path);
        let written = value.as_list().unwrap_or(std::slice::from_ref(value));
        if written.len() > MOST_PATHS {
            let cause = format!("`{key}` lists over {MOST_PATHS} paths");
            self.invalid::<()>(blamed, &cause, "the rest are skipped");
        }
        let origin = Origin::new(Scope::Plugin, Source::foreign("plugins")).with_boundary(dir);
        let (mut paths, mut problems) = (Vec::new(), Vec::new());
        for item in written.iter().take(MOST_PATHS).filter(|item| is_path(item)) {
            let Some(written) = item.as_text() else {
                let problem = format!("an entry of `{key}` is not a path, so it is skipped");
                problems.push((item.span(), Diagnostic::new(Code::PluginFileInvalid, problem)));
                continue;
            };
            let path = join_plainly(dir, written);
            let about =
                |code, what| Diagnostic::new(code, format!("`{written}` in `{key}` {what}"));
            if !path.starts_with(dir) {
                problems.push((item.span(), about(Code::PluginPathRefused, "leaves the plugin")));
            } else if links::is_missing(self.fs, &path, &origin) {
                let missing = about(Code::PluginMissing, "does not exist");
                let remedy = "correct the path, or reinstall the plugin if it is not yours";
                problems.push((item.span(), missing.with_remedy(remedy)));
            } else {
                paths.push(path);
            }
        }
        // The key may be the entry's even so, and then the manifest has no line for it.
        let has_key = |file: &&JsonFile| {
            !problems.is_empty()
                && file.object[key] == *value
                && file.object[key].span() == value.span()
        };
        match manifest.filter(has_key) {
            Some(manifest) => self.diagnostics.extend(manifest.place(problems)),
            None => self
                .diagnostics
                .extend(problems.into_iter().map(|(_, problem)| problem.with_path(blamed))),
        }
        paths
    }
}
