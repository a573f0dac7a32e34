//! Codex's file of settings for a skill, which can make it manual-only.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::apply_sidecar;
use chimera_fs::{FileSystem, Metadata, child, links};
use chimera_model::limits::HEADER_BYTES;
use chimera_model::{Code, Diagnostic, Invocation, SIDECAR_FILE, Skill};

use super::look_up;

pub(crate) struct Sidecar<'a> {
    fs: &'a dyn FileSystem,
    path: Utf8PathBuf,
    pub(crate) metadata: Metadata,
}

impl<'a> Sidecar<'a> {
    /// The sidecar of the skill in `dir`, if it has one.
    pub(crate) fn of(fs: &'a dyn FileSystem, dir: &Utf8Path) -> Option<Sidecar<'a>> {
        let path = child(dir, SIDECAR_FILE);
        Some(Sidecar { fs, metadata: look_up(fs, &path)?, path })
    }

    /// Gives `skill` the file, and makes it manual-only if the file says so or cannot be read.
    pub(crate) fn restrict(&self, skill: &mut Skill) -> Result<(), Diagnostic> {
        let applied = match links::read(self.fs, &self.path, skill.origin(), HEADER_BYTES) {
            Ok(bytes) => apply_sidecar(skill, &bytes),
            Err(cause) => {
                *skill = skill.clone().with_invocation(Invocation::ManualOnly);
                let problem = format!("{}, so its skill is manual-only", cause.problem());
                Err(Diagnostic::new(Code::SidecarInvalid, problem))
            }
        };
        applied.map_err(|diagnostic| diagnostic.with_path(&*self.path))
    }
}
