//! The agents that Codex's `config.toml` declares, whose files may then lack a name and a description.

use std::sync::{Mutex, PoisonError};

use camino::Utf8PathBuf;
use chimera_discovery::steps::document;
use chimera_frontmatter::CodexRole;
use chimera_fs::{FileSystem, join_plainly};
use chimera_model::{Harness, Node};
use foldhash::HashMap;

use super::way::Way;

/// For each of Codex's folders that has been asked about, the role that points to each file.
#[derive(Default)]
pub(crate) struct Roles(Mutex<HashMap<Utf8PathBuf, HashMap<Utf8PathBuf, CodexRole>>>);

impl Roles {
    /// The role that the settings beside its folder give to the agent at `way`.
    pub(crate) fn of(&self, way: Way<'_>, fs: &dyn FileSystem) -> Option<CodexRole> {
        way.written_for().filter(|&harness| harness == Harness::Codex)?;
        // A file that is checked alone is a place of its own.
        let dir = way.dir.ancestors().find(|dir| dir.ends_with("agents"))?.parent()?;
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let roles = known.entry(dir.to_owned()).or_insert_with(|| {
            let (path, origin) = (dir.join("config.toml"), way.candidate.origin());
            let settings = document::read(fs, &path, origin, &mut Vec::new()).unwrap_or_default();
            let by_file = |(name, role): (&str, &Node)| {
                let file = join_plainly(dir, role["config_file"].as_text()?);
                let has_description = role["description"].as_text().is_some();
                Some((file, CodexRole { name: name.to_owned(), has_description }))
            };
            settings["agents"].fields().filter_map(by_file).collect()
        });
        roles.get(way.path()).cloned()
    }
}
