//! The lints that need one definition's file whole.

use chimera_discovery::{Candidate, Catalog};
use chimera_frontmatter::{Dialect, claude_reads_header};
use chimera_fs::{Decoded, FileSystem};
use chimera_model::{Code, Diagnostic, Manifest};

use super::own_files::OwnFiles;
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
    found.extend(rules::lint(candidate));
    found.extend(models::lint(candidate, dialect));
    found.extend(own_files.lint(candidate, Decoded::new(bytes).as_str()));
    found.extend(unread_by_claude(candidate, bytes, own_files.layout.fs).filter(|_| is_published));
    found
}

/// The error, if a header fails the validation of the Claude Code plugin that has it.
fn unread_by_claude(
    candidate: &Candidate,
    bytes: &[u8],
    fs: &dyn FileSystem,
) -> Option<Diagnostic> {
    let origin = candidate.origin();
    // Claude Code reads whatever is valid YAML.
    candidate.diagnostics().iter().find(|problem| problem.code() == Code::YamlInvalid)?;
    origin.plugin().filter(|plugin| !fs.is_missing(&plugin.dir().join(Manifest::CLAUDE.path)))?;
    let why = claude_reads_header(bytes).err()?;
    let problem = format!("Claude Code drops every key here, restrictions too: {}", why.problem());
    let mut error = Diagnostic::new(Code::HarnessRejects, problem).with_path(origin.path());
    if let Some(location) = why.location() {
        error = error.with_location(location.clone());
    }
    Some(
        error
            .with_remedy("mend that line; most often its value needs quotes, or a block after `|`"),
    )
}
