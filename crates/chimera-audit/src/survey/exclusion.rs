//! Paths that the caller leaves out of a check.

use std::collections::HashMap;
use std::str::FromStr;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::Layout;
use chimera_fs::{FileKind, FileSystem};
use chimera_model::{Code, Diagnostic};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// A pattern of paths to leave out of a check, written as a line of `.gitignore` is.
///
/// It is tried from the project folder and from each path that is checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exclusion(String);

impl FromStr for Exclusion {
    type Err = Diagnostic;

    fn from_str(glob: &str) -> Result<Exclusion, Diagnostic> {
        match GitignoreBuilder::new(".").allow_unclosed_class(false).add_line(None, glob) {
            Ok(_) => Ok(Exclusion(glob.to_owned())),
            Err(error) => Err(Diagnostic::new(Code::ValueInvalid, error.to_string())
                .with_remedy("write it as a line of `.gitignore`, such as `tests/**`")),
        }
    }
}

impl Exclusion {
    /// Its line in a `.gitignore` in `base`. A shell completes `./tests`, which git would not match.
    fn line_in(&self, base: &Utf8Path) -> &str {
        let below = |start: &str| self.0.strip_prefix(start).filter(|rest| rest.starts_with('/'));
        below(".").or_else(|| below(base.as_str())).unwrap_or(&self.0)
    }

    fn all_in(base: &Utf8Path, exclusions: &[Exclusion]) -> Option<Gitignore> {
        let mut builder = GitignoreBuilder::new(".");
        for exclusion in exclusions {
            builder.add_line(None, exclusion.line_in(base)).ok()?;
        }
        builder.build().ok()
    }
}

/// The exclusions of one check, with the folders that they start from.
#[derive(Default)]
pub(crate) struct Excluded {
    by_base: HashMap<Utf8PathBuf, Gitignore>,
    /// For a path below no base, such as one in the home.
    elsewhere: Option<Gitignore>,
}

impl Excluded {
    /// Each folder among `tops` is a base, as the project folder is.
    pub(crate) fn new(exclusions: &[Exclusion], tops: &[Utf8PathBuf], layout: &Layout<'_>) -> Self {
        if exclusions.is_empty() {
            return Excluded::default();
        }
        let folders = tops.iter().filter(|path| layout.fs.entries(path).is_ok());
        let compile =
            |base: &Utf8PathBuf| Some((base.clone(), Exclusion::all_in(base, exclusions)?));
        Excluded {
            by_base: folders.chain([&layout.project]).filter_map(compile).collect(),
            elsewhere: Exclusion::all_in(".".into(), exclusions),
        }
    }

    /// Like [`covers`](Self::covers), where it is not known whether `path` is a folder.
    pub(crate) fn covers_entry(&self, path: &Utf8Path, fs: &dyn FileSystem) -> bool {
        // Only a pattern that ends in `/` needs the disk.
        self.covers(path, true)
            && (self.covers(path, false) || fs.kind(path) == Some(FileKind::Folder))
    }

    /// Whether `path`, or a folder above it, is left out.
    pub(crate) fn covers(&self, path: &Utf8Path, is_folder: bool) -> bool {
        let matches = |below: &Utf8Path, globs: &Gitignore| {
            !below.as_str().is_empty()
                && globs.matched_path_or_any_parents(below, is_folder).is_ignore()
        };
        let verdicts = path.ancestors().filter_map(|base| {
            let globs = self.by_base.get(base)?;
            Some(matches(path.strip_prefix(base).ok()?, globs))
        });
        verdicts.max().unwrap_or_else(|| {
            let rootless = || path.strip_prefix(path.ancestors().last()?).ok();
            self.elsewhere
                .as_ref()
                .zip(rootless())
                .is_some_and(|(globs, below)| matches(below, globs))
        })
    }
}
