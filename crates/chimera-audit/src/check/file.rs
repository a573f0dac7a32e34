//! The lints that need one definition's file whole.

use chimera_discovery::{Candidate, Catalog};
use chimera_frontmatter::{Dialect, Strictness, claude_reads_header, lint_file_name};
use chimera_fs::{Decoded, FileSystem};
use chimera_model::{Code, Diagnostic, Manifest, SKILL_FILE};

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
    if !cfg!(target_os = "linux") && options.strictness == Strictness::Strict {
        found.extend(in_other_case(candidate, own_files.layout.fs));
    }
    found
}

/// The breach, if the scan asked for `SKILL.md` and the system opened `SKILL.MD`.
fn in_other_case(candidate: &Candidate, fs: &dyn FileSystem) -> Option<Diagnostic> {
    let path = candidate.origin().path().filter(|path| path.file_name() == Some(SKILL_FILE))?;
    let real = fs.resolve(path).ok()?;
    let name = real.file_name().filter(|name| name.eq_ignore_ascii_case(SKILL_FILE))?;
    lint_file_name(&path.with_file_name(name))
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
