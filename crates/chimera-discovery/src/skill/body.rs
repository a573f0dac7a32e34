//! Reading all of a skill, for an activation.

use chimera_frontmatter::load_body;
use chimera_fs::{Disk, FileSystem, links};
use chimera_model::limits::SKILL_FILE_BYTES;
use chimera_model::{Code, Diagnostic, Invocation, Skill};

use super::sidecar::Sidecar;
use crate::pin;

/// [`Discovery::read_skill`](crate::Discovery::read_skill), for a skill on the real disk.
pub fn read_skill(skill: &Skill) -> Result<Skill, Diagnostic> {
    read(&Disk, skill)
}

pub(crate) fn read(fs: &dyn FileSystem, listed: &Skill) -> Result<Skill, Diagnostic> {
    let origin = listed.origin();
    let (Some(path), None) = (origin.path(), listed.body()) else {
        pin::verify(fs, listed.into(), None)?;
        return Ok(listed.clone());
    };
    let bytes = links::read(fs, path, origin, SKILL_FILE_BYTES);
    pin::verify(fs, listed.into(), bytes.as_deref().ok())?;
    if bytes.is_err() && links::is_missing(fs, path, origin) {
        let removed =
            Diagnostic::new(Code::Unreadable, "the skill was removed after it was listed");
        return Err(removed.with_remedy("restore it, or scan again").with_path(path));
    }
    let bytes = bytes?;
    pin::verify_bytes(listed, &bytes)?;
    let mut skill = load_body(listed, &bytes)?.with_name_only(listed.is_name_only());
    if listed.invocation() == Invocation::ManualOnly {
        // The cause may lie outside the file, in a harness's settings.
        skill = skill.with_invocation(Invocation::ManualOnly);
    }
    if let Some(sidecar) = listed.dir().and_then(|dir| Sidecar::of(fs, dir)) {
        // The scan reports a broken sidecar; here only its effect matters.
        sidecar.restrict(&mut skill).ok();
    }
    if let Some(fingerprint) = listed.fingerprint() {
        skill = skill.with_fingerprint(fingerprint.clone());
    }
    Ok(skill)
}
