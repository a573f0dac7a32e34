//! What a check looks at, and what makes it fail.

use std::collections::HashMap;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::{Dialect, Strictness};
use chimera_model::{Code, Harness, Severity};

use crate::survey::Exclusion;

/// What a check looks at, and what makes it fail.
///
/// By default it looks at all that a scan finds, and only an error fails.
///
/// ```
/// use chimera_audit::{CheckOptions, Code};
///
/// let options = CheckOptions::new()
///     .with_paths(["."])
///     .excluding(["tests/fixtures".parse()?])
///     .allowing([Code::ToolUnknown])
///     .allowing_in([Code::FileMissing], "vendor/**".parse()?)
///     .with_warnings_denied(true);
/// # Ok::<(), chimera_audit::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct CheckOptions {
    /// Absent for all that a scan finds.
    pub(super) paths: Option<Vec<Utf8PathBuf>>,
    pub(super) strictness: Strictness,
    pub(super) allowed: Vec<Code>,
    /// The codes that are allowed for some paths only.
    pub(super) allowed_in: HashMap<Code, Vec<Exclusion>>,
    pub(super) exclusions: Vec<Exclusion>,
    pub(super) dialect: Option<&'static Dialect>,
    pub(super) harnesses: Vec<Harness>,
    denies_warnings: bool,
}

impl CheckOptions {
    /// The defaults.
    pub fn new() -> CheckOptions {
        CheckOptions::default()
    }

    /// Checks `paths` in place of what a scan finds. A relative one starts at the project folder.
    ///
    /// Each is a file, a skill, a folder of definitions, a plugin or a whole repository.
    /// Where a file lies decides what it is, and then its name and its header. What is only this
    /// library's policy, such as [`Code::FieldIgnored`], is not reported.
    pub fn with_paths(self, paths: impl IntoIterator<Item: AsRef<Utf8Path>>) -> CheckOptions {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned());
        CheckOptions { paths: Some(paths.collect()), ..self }
    }

    /// Sets how much is asked of a skill. A strict check also fails on a warning.
    pub fn with_strictness(self, strictness: Strictness) -> CheckOptions {
        CheckOptions { strictness, ..self }
    }

    /// Sets whether a warning fails a check that is not strict.
    pub fn with_warnings_denied(self, denies_warnings: bool) -> CheckOptions {
        CheckOptions { denies_warnings, ..self }
    }

    /// Leaves out each diagnostic that has one of `codes`, even an error.
    pub fn allowing(mut self, codes: impl IntoIterator<Item = Code>) -> CheckOptions {
        self.allowed.extend(codes);
        self
    }

    /// Like [`allowing`](Self::allowing), but only for the files and folders that `paths` matches.
    pub fn allowing_in(
        mut self,
        codes: impl IntoIterator<Item = Code>,
        paths: Exclusion,
    ) -> CheckOptions {
        for code in codes {
            self.allowed_in.entry(code).or_default().push(paths.clone());
        }
        self
    }

    /// Leaves out each file and folder that one of `exclusions` matches.
    pub fn excluding(mut self, exclusions: impl IntoIterator<Item = Exclusion>) -> CheckOptions {
        self.exclusions.extend(exclusions);
        self
    }

    /// Says whose the agents and commands in the [paths](Self::with_paths) are.
    ///
    /// A harness's own folder that is met below a path keeps its dialect.
    pub fn with_dialect(self, dialect: impl Into<Option<&'static Dialect>>) -> CheckOptions {
        CheckOptions { dialect: dialect.into(), ..self }
    }

    /// Gives an error for each skill and agent that one of `harnesses` would lack or stop on, and a
    /// warning for each restriction that it would ignore.
    ///
    /// Without [paths](Self::with_paths), this reads every harness's folders and settings.
    pub fn for_harnesses(mut self, harnesses: impl IntoIterator<Item = Harness>) -> CheckOptions {
        self.harnesses.extend(harnesses);
        self
    }

    /// The least severity that fails.
    pub(super) fn failing(&self) -> Severity {
        let is_strict = self.strictness == Strictness::Strict;
        if is_strict || self.denies_warnings { Severity::Warning } else { Severity::Error }
    }
}
