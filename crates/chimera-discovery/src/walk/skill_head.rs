//! Reading as much of one skill as a listing needs.

use std::io::Cursor;
use std::sync::Arc;

use camino::Utf8Path;
use chimera_frontmatter::{Strictness, load_body, parse_skill_head};
use chimera_fs::{OpenFile, Way, too_large, unreadable};
use chimera_model::limits::{FILE_BYTES, SKILL_FILE_BYTES};
use chimera_model::{Code, Diagnostic, Handle};

use super::visit::{Visit, read_at_most};
use crate::catalog::record::{Item, Record, Version};
use crate::skill::bundle::Bundle;
use crate::skill::sidecar::Sidecar;

/// Loads the skill in `dir`, whose `SKILL.md` would be at `way`. Gives `None` if nothing is there.
pub(super) fn load(visit: &Visit<'_>, dir: &Utf8Path, mut way: Way) -> Option<Arc<Record>> {
    if let Some(record) = visit.met_before(&way) {
        return Some(record);
    }
    let (fs, site, folder) = (visit.fs, visit.site, dir.file_name().unwrap_or_default());
    let name = || Handle::lossy(folder).to_string();
    let file = match visit.find_file(&mut way) {
        Ok(file) => file?,
        Err(reason) => return Some(visit.refuse(way.path(), &name(), reason)),
    };
    // The file itself may have been a link.
    if way.real().as_str() != way.path().as_str()
        && let Some(record) = visit.met_before(&way)
    {
        return Some(record);
    }
    let sidecar = Sidecar::of(fs, dir);
    let bundle = site.rules.conventions.has_bundle_records.then(|| Bundle::of(fs, dir)).flatten();
    let version = Version {
        file: file.metadata(),
        sidecar: sidecar.as_ref().map(|sidecar| sidecar.metadata),
        bundle: bundle.as_ref().map(|bundle| bundle.metadata),
    };
    let parse = |way: &Way, size: u64, mut opened: OpenFile<'_>| {
        let origin = || match &bundle {
            Some(bundle) => bundle.origin(&way.origin(&site.origin)),
            None => way.origin(&site.origin),
        };
        let may_be_too_large = size > FILE_BYTES as u64;
        let mut whole = Vec::new();
        if may_be_too_large || site.rules.checks_skills() {
            whole = read_at_most(SKILL_FILE_BYTES + 1, size, opened, way)?;
            opened = Box::new(Cursor::new(whole.clone()));
        }
        let parsed = parse_skill_head(opened, folder, origin())
            .map_err(|error| unreadable(way.path(), &error))?;
        let mut record = Record::skill(parsed, origin);
        if let Some(bundle) = &bundle {
            bundle.restrict(&mut record);
        }
        let Item::Skill(skill) = &mut record.item else { return Ok(record) };

        // The header and the encoding count towards the size, so only the whole file can tell.
        let fits = || whole.len() <= SKILL_FILE_BYTES && load_body(skill, &whole).is_ok();
        if may_be_too_large && !fits() {
            let problem = "the body is over the limit of 1 MiB, so the skill cannot be activated";
            record
                .diagnostics
                .push(Diagnostic::new(Code::BodyTooLarge, problem).with_path(way.path()));
        }
        if let Some(sidecar) = sidecar {
            record.diagnostics.extend(sidecar.restrict(skill).err());
        }
        if site.rules.checks_skills() {
            if whole.len() > SKILL_FILE_BYTES {
                return Err(too_large(way.path(), SKILL_FILE_BYTES));
            }
            let problems = record.lint(&whole, None, Strictness::Strict);
            record.reject_for(problems, |problem| site.rules.rejects(problem));
        }
        Ok(record)
    };
    Some(visit.read(way, file, version, name, parse))
}
