//! Chimera's record of a skill that it installed, which says whether the owner switched it on.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::{DocumentSyntax, parse_document};
use chimera_fs::{FileSystem, Metadata, child};
use chimera_model::{Code, Diagnostic, Node, Origin, Scope, Source};

use super::look_up;
use crate::catalog::record::Record;
use crate::files::document;

const RECORD: &str = "bundle.json";

pub(crate) struct Bundle<'a> {
    fs: &'a dyn FileSystem,
    path: Utf8PathBuf,
    pub(crate) metadata: Metadata,
}

impl<'a> Bundle<'a> {
    /// The record of the skill in `dir`, if Chimera installed it or was stopped while doing so.
    pub(crate) fn of(fs: &'a dyn FileSystem, dir: &Utf8Path) -> Option<Bundle<'a>> {
        let path = child(dir, RECORD);
        let unfinished = || is_half_installed(dir).then(|| fs.metadata(dir).ok())?;
        let metadata = look_up(fs, &path).or_else(unfinished)?;
        Some(Bundle { fs, path, metadata })
    }

    /// Whose the skill is: someone else wrote it, even if it lies among the owner's.
    pub(crate) fn origin(&self, usual: &Origin) -> Origin {
        let scope = if usual.scope().is_trusted() { Scope::Plugin } else { usual.scope() };
        let dir = self.path.parent().unwrap_or(&self.path);
        let boundary = match usual.boundary() {
            Some(boundary) => boundary.to_owned(),
            None => self.fs.resolve(dir).unwrap_or_else(|_| dir.to_owned()),
        };
        let mut origin = Origin::new(scope, Source::foreign("bundle")).with_boundary(boundary);
        if let Some((path, real)) = usual.path().zip(usual.real_path()) {
            origin = origin.with_path(path).with_real_path(real);
        }
        origin
    }

    /// Switches the skill in `found` off unless it is active.
    pub(crate) fn restrict(&self, found: &mut Record) {
        let why = self.why_off(found.origin()).unwrap_or_else(|error| {
            found.diagnostics.push(error);
            Some("its record cannot be read".to_owned())
        });
        found.off =
            why.map(|why| format!("Chimera has not switched it on: {why}; see {}", self.path));
    }

    fn why_off(&self, origin: &Origin) -> Result<Option<String>, Diagnostic> {
        if self.path.parent().is_some_and(is_half_installed) {
            return Ok(Some("its installation did not finish".to_owned()));
        }
        let unreadable = |cause: &str| {
            Diagnostic::new(Code::SwitchUnreadable, format!("{cause}, so its skill is off"))
                .with_remedy("install the skill again with Chimera")
                .with_path(&*self.path)
        };
        let text =
            document::text(self.fs, &self.path, origin).map_err(|cause| unreadable(&cause))?;
        let mut record = match parse_document(&text, DocumentSyntax::Json) {
            Ok(record) if !record.is_null() => record,
            _ => return Err(unreadable("it is not a JSON object")),
        };
        record.sort_keys();
        Ok(why_off(&record))
    }
}

/// Chimera unpacks into such a folder, and renames it when all is there.
pub(crate) fn is_half_installed(dir: &Utf8Path) -> bool {
    dir.as_str().ends_with(".partial")
}

/// Why the record of a bundle or a plugin keeps it off, if it does.
pub(crate) fn why_off(record: &Node) -> Option<String> {
    let text = |key: &str| record[key].as_text().filter(|text| !text.is_empty());
    match (text("status"), text("switched_on_at")) {
        (Some("active"), Some(_)) => None,
        (Some("active"), None) => Some("it has no `switched_on_at`".to_owned()),
        (Some(status @ ("pending" | "inactive" | "held")), _) => {
            Some(format!("its `status` is `{status}`"))
        }
        _ => Some("its `status` is not `active`".to_owned()),
    }
}
