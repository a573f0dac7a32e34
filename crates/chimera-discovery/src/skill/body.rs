//! Reading all of a skill, for an activation.

use chimera_frontmatter::parse_skill;
use chimera_fs::{Disk, FileSystem};
use chimera_model::limits::SKILL_FILE_BYTES;
use chimera_model::{Code, Diagnostic, Skill};

use super::sidecar::Sidecar;
use crate::links;

/// [`Discovery::read_skill`](crate::Discovery::read_skill), for a skill on the real disk.
pub fn read_skill(skill: &Skill) -> Result<Skill, Diagnostic> {
    read(&Disk, skill)
}

pub(crate) fn read(fs: &dyn FileSystem, skill: &Skill) -> Result<Skill, Diagnostic> {
    let origin = skill.origin();
    let (Some(path), Some(dir), None) = (origin.path(), skill.dir(), skill.body()) else {
        return Ok(skill.clone());
    };
    if fs.is_missing(path) {
        let gone = Diagnostic::new(Code::Unreadable, "the skill was removed after it was listed");
        return Err(gone.with_remedy("restore it, or scan again").with_path(path));
    }
    let bytes = links::read(fs, path, origin, SKILL_FILE_BYTES)?;
    let folder = dir.file_name().unwrap_or_default();
    let mut skill = parse_skill(&bytes, folder, origin.clone()).into_result()?;
    if let Some(sidecar) = Sidecar::of(fs, dir) {
        // The scan reports a broken sidecar; here only its effect matters.
        sidecar.restrict(&mut skill).ok();
    }
    Ok(skill)
}
