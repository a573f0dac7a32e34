//! Which faults in a manifest keep Claude Code from loading a plugin that is installed.
//!
//! It is more lenient then than `claude plugin validate` is: a path may lead nowhere, and a key
//! that only describes the plugin may have any value.

use chimera_fs::{FileSystem, links};
use chimera_model::{Code, Diagnostic, Harness, Manifest, Node, Origin, Severity};

use super::file::Reading;
use super::harness::INSTALLED_IN_CLAUDE;
use super::judge::{Judge, Subject};
use super::shape::Outcome;

const FORGIVEN: &[&str] =
    &["author", "description", "homepage", "keywords", "license", "repository"];

/// Why `harness` loads nothing of the plugin that `origin` lies in, if that is known to be so.
pub(crate) fn refusal(
    harness: Harness,
    fs: &dyn FileSystem,
    origin: &Origin,
) -> Option<Diagnostic> {
    let plugin = origin.plugin().filter(|_| harness == Harness::Claude)?;
    let (path, rules) = (plugin.dir().join(Manifest::CLAUDE.path), INSTALLED_IN_CLAUDE);
    if links::is_missing(fs, &path, origin) {
        return None;
    }
    let mut reading = Reading::of(fs, &path, origin, rules, Outcome::Rejects);
    let (code, faults, named) = (Code::ManifestInvalid, Vec::new(), Vec::new());
    let mut judge = Judge { fs, origin, rules, code, dir: None, options: None, faults, named };
    if let Some(manifest) = &reading.object {
        let fields = manifest.fields().filter(|(key, _)| !FORGIVEN.contains(key));
        let manifest = Node::table(fields.map(|(key, value)| (key, value.clone())));
        judge.hold(Subject::file(&manifest, Outcome::Rejects), &rules.manifest);
    }
    let mut faults = reading.locate(judge.faults).into_iter();
    let fault = faults.find(|fault| fault.diagnostic.severity() == Severity::Error)?;
    let problem = format!("its plugin's `{}` is refused: {}", Manifest::CLAUDE.path, fault.cause);
    let refusal = Diagnostic::new(Code::HarnessRejects, problem);
    Some(refusal.with_remedy(fault.diagnostic.remedy().unwrap_or("mend the file")))
}
