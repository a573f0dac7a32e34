//! The lints that read one definition's file whole.

use chimera_discovery::{Candidate, Catalog};
use chimera_frontmatter::{Strictness, lint_agent, lint_parsed_skill, lint_skill};
use chimera_fs::{Decoded, FileSystem};
use chimera_model::Diagnostic;
use chimera_model::limits::SKILL_FILE_BYTES;

use super::{models, own_files, rules};

pub(super) fn lint(
    candidate: &Candidate,
    catalog: &Catalog,
    fs: &dyn FileSystem,
    strictness: Strictness,
) -> Option<Vec<Diagnostic>> {
    let (origin, place) = (candidate.origin(), catalog.place_of(candidate));
    let path = origin.path()?;
    // The scan has held the path to the link policy, and to resolve it again is slow.
    let bytes = match fs.read(origin.real_path()?, SKILL_FILE_BYTES) {
        Ok(bytes) => bytes,
        Err(reason) => return Some(vec![reason.with_path(path)]),
    };
    let mut found = match place.dialect() {
        None if candidate.record().is_command() => {
            let linted = lint_parsed_skill(candidate.record().as_skill()?, &bytes, strictness);
            [candidate.diagnostics(), &linted].concat()
        }
        None => {
            lint_skill(&bytes, path.parent()?.file_name().unwrap_or_default(), origin, strictness)
        }
        Some(dialect) => {
            let below_root =
                path.strip_prefix(place.dir()?).ok().filter(|below| !below.as_str().is_empty());
            lint_agent(&bytes, dialect, below_root.or(path.file_name().map(Into::into))?, origin)
        }
    };
    let text = Decoded::new(&bytes);
    found.extend(rules::lint(candidate));
    found.extend(models::lint(candidate, place.dialect()));
    found.extend(own_files::lint(candidate, text.as_str(), fs));
    Some(found)
}
