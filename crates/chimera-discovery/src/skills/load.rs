//! Reading one skill: its head for a listing, or all of it for an activation.

use std::fs::{self, File, Metadata};
use std::io;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::file;
use chimera_frontmatter::{parse_sidecar, parse_skill, parse_skill_head};
use chimera_model::limits::{FILE_BYTES, HEADER_BYTES, SKILL_FILE_BYTES};
use chimera_model::{Code, Diagnostic, Handle, Invocation, Kind, Origin, Skill};

use super::walk::{Folder, child};
use crate::cache::{Snapshot, Stamp, Version};
use crate::candidate::{Found, Item};
use crate::links;
use crate::scan::{Loaded, Visit};

const SIDECAR: &str = "agents/openai.yaml";

/// What is at a path, with no link followed, and perhaps the open file.
pub(super) type Probe = io::Result<(Metadata, Option<File>)>;

pub(super) fn probe(path: &Utf8Path, known: &Snapshot) -> Probe {
    // With nothing cached the file has to be read anyway, and opening it first saves a lookup.
    if known.len() == 0 {
        file::describe_and_open(path)
    } else {
        Ok((fs::symlink_metadata(path)?, None))
    }
}

/// Loads the head of the skill at `path`.
pub(super) fn load(
    visit @ Visit { root, known, .. }: Visit<'_>,
    folder: &Folder,
    path: Utf8PathBuf,
    probe: Probe,
) -> Loaded {
    let name = || folder.path.file_name().unwrap_or_default();
    let refuse = |origin, reason| {
        Loaded::Unread(Arc::new(Found::refused(
            Kind::Skill,
            Handle::lossy(name()).as_str(),
            origin,
            reason,
        )))
    };
    let mut opened = None;
    let metadata = probe.map(|(metadata, file)| {
        opened = file;
        metadata
    });
    let located = match metadata {
        Ok(metadata) if metadata.is_symlink() => {
            links::resolve_file(&path, &root.origin).map(|(real, metadata)| (Some(real), metadata))
        }
        Ok(metadata) => Ok((
            folder.real.as_ref().map(|real| real.join(path.file_name().unwrap_or_default())),
            metadata,
        )),
        Err(error) => Err(file::unreadable(&path, &error)),
    };
    let (real, metadata) = match located {
        Ok(located) => located,
        Err(reason) => return refuse(root.origin_of(path, None), reason),
    };
    if let Some(alias) = visit.alias(&path, real.as_ref().unwrap_or(&path)) {
        return alias;
    }
    let sidecar = Sidecar::beside(&folder.path);
    let version = Version {
        file: Stamp::of(&metadata),
        sidecar: sidecar.as_ref().map(|sidecar| sidecar.stamp),
    };
    if let Some(found) = known.get(path.as_str(), real.as_ref().unwrap_or(&path).as_str(), version)
    {
        return Loaded::Cached(found);
    }

    let origin = || root.origin_of(path.clone(), real.clone());
    let parsed = file::require_regular(&path, &metadata)
        .and_then(|()| opened.map_or_else(|| file::open(&path, &metadata), Ok))
        .and_then(|file| {
            parse_skill_head(file, name(), origin())
                .map_err(|error| file::unreadable(&path, &error))
        });
    let mut found = match parsed {
        Ok(parsed) => Found::skill(parsed, origin),
        Err(reason) => return refuse(origin(), reason),
    };
    if let Item::Skill(skill) = &mut found.item {
        // Only the size is known here, so allow for a header of ordinary length.
        if version.file.size > (FILE_BYTES + 8192) as u64 {
            let problem = "the body is over the limit of 1 MiB, so the skill cannot be activated";
            found.diagnostics.push(Diagnostic::new(Code::BodyTooLarge, problem).with_path(&*path));
        }
        found.diagnostics.extend(sidecar.and_then(|sidecar| sidecar.restrict(skill).err()));
    }
    found.version = Some(version);
    Loaded::Parsed(Arc::new(found))
}

/// Codex's file of settings for a skill.
struct Sidecar {
    path: Utf8PathBuf,
    stamp: Stamp,
}

impl Sidecar {
    fn beside(dir: &Utf8Path) -> Option<Sidecar> {
        let path = child(dir, SIDECAR);
        let metadata = match fs::symlink_metadata(&path) {
            Ok(link) if link.is_symlink() => fs::metadata(&path).unwrap_or(link),
            Ok(metadata) => metadata,
            Err(error) if file::is_absent(&error) => return None,
            // A folder that cannot be entered may hold a restriction.
            Err(_) => fs::symlink_metadata(path.parent()?).ok()?,
        };
        Some(Sidecar { path, stamp: Stamp::of(&metadata) })
    }

    /// Makes `skill` manual-only if the file says so, or cannot be read.
    fn restrict(&self, skill: &mut Skill) -> Result<(), Diagnostic> {
        let invocation = links::read(&self.path, skill.origin(), HEADER_BYTES)
            .map_err(|cause| {
                Diagnostic::new(
                    Code::SidecarInvalid,
                    format!("{}, so its skill is manual-only", cause.problem()),
                )
            })
            .and_then(|bytes| parse_sidecar(&bytes));
        if invocation != Ok(Invocation::Anyone) {
            *skill = skill.clone().with_invocation(Invocation::ManualOnly);
        }
        invocation.map(drop).map_err(|diagnostic| diagnostic.with_path(&*self.path))
    }
}

/// Reads a listed skill as it is now, with its body. This blocks on the disk.
///
/// The file is checked afresh, so one that was deleted, grew past its limit or
/// became a forbidden link gives an error. A skill held in memory comes back as it is.
pub fn read_skill(skill: &Skill) -> Result<Skill, Diagnostic> {
    let (Some(path), Some(dir), None) = (skill.origin().path(), skill.dir(), skill.body()) else {
        return Ok(skill.clone());
    };
    if file::is_missing(path) {
        let gone = Diagnostic::new(Code::Unreadable, "the skill was removed after it was listed");
        return Err(gone.with_remedy("restore it, or scan again").with_path(path));
    }
    let origin: Origin = skill.origin().clone();
    let bytes = links::read(path, &origin, SKILL_FILE_BYTES)?;
    let mut skill =
        parse_skill(&bytes, dir.file_name().unwrap_or_default(), origin).into_result()?;
    if let Some(sidecar) = Sidecar::beside(dir) {
        // The scan reports a broken sidecar; here only its effect matters.
        sidecar.restrict(&mut skill).ok();
    }
    Ok(skill)
}
