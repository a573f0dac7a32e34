//! The walk below one agents folder.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::file;
use chimera_frontmatter::{Dialect, parse_agent};
use chimera_model::limits::{AGENT_DEPTH, FILE_BYTES};
use chimera_model::{Code, Diagnostic, Kind};

use crate::cache::{Stamp, Version};
use crate::candidate::Found;
use crate::scan::{Harvest, Loaded, Visit};
use crate::{links, tree};

/// Files past the limit that are still recorded, so that `why` can name them.
const MOST_UNREAD: usize = 1000;
/// Endings that editors and other tools give to what was meant as a `.md` file.
const NEARLY_MARKDOWN: [&str; 4] = [".markdown", ".mdx", ".mdc", ".md.txt"];

pub(crate) fn walk(
    visit @ Visit { root, .. }: Visit<'_>,
    dialect: &'static Dialect,
    real: &Utf8Path,
    max_files: usize,
) -> Harvest {
    let mut harvest = Harvest::default();
    let reader = Reader { visit, dialect };
    if let Some(name) =
        root.dir.file_name().filter(|name| reader.is_agent(Utf8Path::new(name)) && !real.is_dir())
    {
        harvest.add(reader.load(root.dir.clone(), name.into(), None));
        return harvest;
    }

    let mut files = Vec::new();
    let tree = tree::list(&root.dir, AGENT_DEPTH + 1);
    harvest.diagnostics = tree.diagnostics;
    for tree::Entry { relative, kind } in tree.entries {
        let path = root.dir.join(&relative);
        if kind.is_dir() {
            if relative.iter().count() > AGENT_DEPTH {
                let problem =
                    format!("folders more than {AGENT_DEPTH} deep are not searched for agents");
                harvest
                    .diagnostics
                    .push(Diagnostic::new(Code::DepthLimit, problem).with_path(&*path));
            }
        } else if kind.is_symlink() && path.is_dir() {
            let skipped =
                Diagnostic::new(Code::FolderLinkSkipped, "this link to a folder is not followed");
            harvest.diagnostics.push(skipped.with_path(&*path));
        } else if reader.is_agent(&relative) {
            let real = (!kind.is_symlink()).then(|| real.join(&relative));
            files.push((path, relative, real));
        } else if kind.is_symlink() && !path.exists() {
            harvest.diagnostics.extend(links::resolve(&path, &root.origin).err());
        } else if let Some(found) = reader.misnamed(&path) {
            harvest.add(Loaded::Unread(Arc::new(found)));
        }
    }

    let unread = files.split_off(max_files.min(files.len()));
    for (path, relative, real) in files {
        harvest.add(reader.load(path, &relative, real));
    }
    if let Some((_, first, _)) = unread.first() {
        let problem = format!(
            "only the first {max_files} files are read; {} more are not, from {first} on",
            unread.len()
        );
        harvest.diagnostics.push(Diagnostic::new(Code::FileLimit, problem).with_path(&*root.dir));
    }
    for (path, ..) in unread.into_iter().take(MOST_UNREAD) {
        let reason = Diagnostic::new(
            Code::NotRead,
            format!("it comes after the first {max_files} files, so it was not read"),
        );
        // The warning above speaks for all of them.
        let found =
            Found { diagnostics: Vec::new(), ..reader.refuse(&path, reason.with_path(&*path)) };
        harvest.add(Loaded::Unread(Arc::new(found)));
    }
    harvest
}

struct Reader<'a> {
    visit: Visit<'a>,
    dialect: &'static Dialect,
}

impl Reader<'_> {
    fn is_agent(&self, path: &Utf8Path) -> bool {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case(self.dialect.extension()))
    }

    fn refuse(&self, path: &Utf8Path, reason: Diagnostic) -> Found {
        let name = self.dialect.name_of_file(path);
        Found::refused(Kind::Agent, name, self.visit.root.origin_of(path.to_owned(), None), reason)
    }

    /// Notes a file that only its extension keeps from being read.
    fn misnamed(&self, path: &Utf8Path) -> Option<Found> {
        let file_name = path.file_name()?;
        let name = NEARLY_MARKDOWN.iter().find_map(|ending| file_name.strip_suffix(ending))?;
        let extension = self.dialect.extension();
        let reason =
            Diagnostic::new(Code::LooseFile, format!("only `.{extension}` files are read here"))
                .with_remedy(format!("if it is an agent, save it as {name}.{extension}"));
        let origin = self.visit.root.origin_of(path.to_owned(), None);
        Some(Found::refused(Kind::Agent, name, origin, reason.with_path(path)))
    }

    /// `real` is known unless the file is a link.
    fn load(&self, path: Utf8PathBuf, relative: &Utf8Path, real: Option<Utf8PathBuf>) -> Loaded {
        self.try_load(&path, relative, real)
            .unwrap_or_else(|reason| Loaded::Unread(Arc::new(self.refuse(&path, reason))))
    }

    fn try_load(
        &self,
        path: &Utf8Path,
        relative: &Utf8Path,
        real: Option<Utf8PathBuf>,
    ) -> Result<Loaded, Diagnostic> {
        let (real, metadata) = match real {
            Some(real) => {
                (real, path.symlink_metadata().map_err(|error| file::unreadable(path, &error))?)
            }
            None => links::resolve_file(path, &self.visit.root.origin)?,
        };
        if let Some(alias) = self.visit.alias(path, &real) {
            return Ok(alias);
        }
        let version = Version { file: Stamp::of(&metadata), sidecar: None };
        if let Some(found) = self.visit.known.get(path.as_str(), real.as_str(), version) {
            return Ok(Loaded::Cached(found));
        }
        // One read gives both the tools and the body, so they cannot come from two versions.
        // One byte more than the limit lets the parser refuse the file under its own name.
        let bytes = file::open(path, &metadata)
            .and_then(|file| file::read_start(file, metadata.len(), path, FILE_BYTES + 1));
        let origin = || self.visit.root.origin_of(path.to_owned(), Some(real.clone()));
        let bytes = match bytes {
            Ok(bytes) => bytes,
            Err(reason) => {
                let name = self.dialect.name_of_file(path);
                let found = Found::refused(Kind::Agent, name, origin(), reason);
                return Ok(Loaded::Unread(Arc::new(found)));
            }
        };
        let found = Found::agent(parse_agent(&bytes, self.dialect, relative, origin()), origin);
        Ok(Loaded::Parsed(Arc::new(Found { version: Some(version), ..found })))
    }
}
