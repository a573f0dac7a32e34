//! Reading as much of one skill as a listing needs.

use std::io;
use std::sync::Arc;

use camino::Utf8Path;
use chimera_frontmatter::{Strictness, lint_skill, parse_skill, parse_skill_head};
use chimera_fs::{FileKind, Metadata, OpenFile, unreadable};
use chimera_model::limits::{FILE_BYTES, SKILL_FILE_BYTES};
use chimera_model::{Code, Diagnostic, Handle};

use super::reader::{Reached, Reader};
use crate::catalog::found::{Found, Item, Version};
use crate::files::links;
use crate::skill::bundle::Bundle;
use crate::skill::sidecar::Sidecar;

/// What is at a path, with no link followed, and perhaps the open file.
pub(super) type Probe<'a> = io::Result<(Metadata, Option<OpenFile<'a>>)>;

pub(super) fn probe<'a>(reader: &Reader<'a>, path: &Utf8Path) -> Probe<'a> {
    // With nothing cached the file has to be read anyway, and opening it first saves a lookup.
    if reader.known.len() == 0 {
        reader.fs.metadata_and_file(path)
    } else {
        Ok((reader.fs.metadata(path)?, None))
    }
}

/// Loads the skill in `dir`, whose `SKILL.md` is `file`.
pub(super) fn load(
    reader: &Reader<'_>,
    dir: &Utf8Path,
    mut file: Reached,
    probe: Probe<'_>,
) -> Arc<Found> {
    let (fs, folder) = (reader.fs, dir.file_name().unwrap_or_default());
    let name = || Handle::lossy(folder).to_string();
    let located = match probe {
        Ok((link, _)) if link.kind() == FileKind::Link => {
            links::resolve_file(fs, &file.path, &reader.site.origin).map(|(real, metadata)| {
                file.real = Some(real);
                (metadata, None)
            })
        }
        probe => probe.map_err(|error| unreadable(&file.path, &error)),
    };
    let (metadata, opened) = match located {
        Ok(located) => located,
        Err(reason) => return reader.refuse(file.path, &name(), reason),
    };
    let sidecar = Sidecar::of(fs, dir);
    let bundle = reader.site.rules.is_chimeras.then(|| Bundle::of(fs, dir)).flatten();
    let version = Version {
        file: metadata,
        sidecar: sidecar.as_ref().map(|it| it.metadata),
        bundle: bundle.as_ref().map(|it| it.metadata),
    };
    reader.read(file, version, opened, name, |file, size, opened| {
        let origin = || match &bundle {
            Some(bundle) => bundle.origin(&reader.origin(file)),
            None => reader.origin(file),
        };
        let parsed = parse_skill_head(opened, folder, origin())
            .map_err(|error| unreadable(&file.path, &error))?;
        let mut found = Found::skill(parsed, origin);
        bundle.iter().for_each(|bundle| bundle.restrict(&mut found));
        let Item::Skill(skill) = &mut found.item else { return Ok(found) };
        // The header and the encoding count towards the size, so only reading the file can tell.
        let fits = |bytes: Vec<u8>| parse_skill(&bytes, folder, origin()).into_result().is_ok();
        if size > FILE_BYTES as u64 && !fs.read(file.real(), SKILL_FILE_BYTES).is_ok_and(fits) {
            let problem = "the body is over the limit of 1 MiB, so the skill cannot be activated";
            let too_large = Diagnostic::new(Code::BodyTooLarge, problem);
            found.diagnostics.push(too_large.with_path(&*file.path));
        }
        found.diagnostics.extend(sidecar.and_then(|sidecar| sidecar.restrict(skill).err()));
        if reader.site.rules.checks_skills() {
            let bytes =
                fs.read(file.real(), SKILL_FILE_BYTES).map_err(|it| it.with_path(&*file.path))?;
            let problems = lint_skill(&bytes, folder, found.origin(), Strictness::Strict);
            found.reject_for(problems, |problem| reader.site.rules.rejects(problem));
        }
        Ok(found)
    })
}
