//! The lints that need one definition's file whole.

use chimera_discovery::{Candidate, Catalog};
use chimera_frontmatter::Strictness;
use chimera_fs::{Decoded, FileSystem};
use chimera_model::Diagnostic;

use super::{models, own_files, rules};

/// What a scan does not look for in the file of `candidate`, which has these `bytes`.
pub(super) fn lint(
    candidate: &Candidate,
    bytes: &[u8],
    catalog: &Catalog,
    fs: &dyn FileSystem,
    strictness: Strictness,
) -> Vec<Diagnostic> {
    let dialect = catalog.place_of(candidate).dialect();
    let mut found = candidate.record().lint(bytes, dialect, strictness);
    found.extend(rules::lint(candidate));
    found.extend(models::lint(candidate, dialect));
    found.extend(own_files::lint(candidate, Decoded::new(bytes).as_str(), fs));
    found
}
