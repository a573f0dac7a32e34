//! The lints that need one definition's file whole.

use chimera_discovery::{Candidate, Catalog};
use chimera_frontmatter::Dialect;
use chimera_fs::Decoded;
use chimera_model::{Diagnostic, Kind};

use super::own_files::OwnFiles;
use super::rules::Enforcer;
use super::{CheckOptions, models, rules};

/// What a scan does not look for in the file of `candidate`, which has these `bytes`.
pub(super) fn lint(
    candidate: &Candidate,
    bytes: &[u8],
    catalog: &Catalog,
    own_files: &OwnFiles<'_>,
    options: &CheckOptions,
) -> Vec<Diagnostic> {
    let dialect = catalog.place_of(candidate).dialect();
    let mut found = candidate.record().lint(bytes, dialect, options.strictness);
    let is_published = options.paths.is_some() && dialect != Some(Dialect::native());
    // This library never enforces a skill's `allowed-tools`.
    let enforcer = if is_published || candidate.kind() == Kind::Skill {
        Enforcer::ItsHarness
    } else {
        Enforcer::ThisLibrary
    };
    found.extend(rules::lint(candidate, enforcer));
    found.extend(models::lint(candidate, dialect));
    found.extend(own_files.lint(candidate, Decoded::new(bytes).as_str()));
    found
}
