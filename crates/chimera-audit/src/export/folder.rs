//! One folder that takes exports: where it really is, and what lies in it.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::{Layout, Provenance, Stamp};
use chimera_frontmatter::{AgentVerdict, Dialect, agent_loads_in};
use chimera_fs::{
    ByteOrderMark, Decoded, FileKind, FileSystem, is_clutter, join_plainly, links, list, parallel,
    with_slashes,
};
use chimera_model::limits::FILE_BYTES;
use chimera_model::{Code, Diagnostic, Digest, Harness, Name, Origin, Row, Scope, Source};

use super::base::{Base, Bases};

/// Escaping can make an export several times as large as its source.
const EXPORT_BYTES: usize = 16 * FILE_BYTES;

pub(super) struct Folder {
    pub(super) base: Base,
    /// As the owner knows it.
    pub(super) dir: Utf8PathBuf,
    pub(super) real: Utf8PathBuf,
    /// The home as it is spelled, and then with its links resolved.
    homes: Vec<Utf8PathBuf>,
    /// The files directly in it that have the target's extension, sorted.
    pub(super) files: Vec<Existing>,
}

pub(super) struct Existing {
    /// Its file name. Some file systems take it for the same whatever its case.
    pub(super) name: Name,
    /// Where it is written to, which a link of the owner's may have moved.
    pub(super) real: Utf8PathBuf,
    pub(super) provenance: Result<Provenance, Diagnostic>,
    /// Empty unless it is an export that nobody has edited.
    pub(super) text: String,
    /// Whether it was saved with a byte-order mark that the target stumbles over.
    is_misread: bool,
}

impl Existing {
    /// Whether the target finds in it the export that has `digest`.
    pub(super) fn holds(&self, digest: Digest) -> bool {
        !self.is_misread
            && matches!(self.provenance, Ok(Provenance::Exported(_, own)) if own == digest)
    }
}

impl Folder {
    /// The folder of `target` in `base`, which need not exist yet.
    pub(super) fn open(
        base: &Base,
        target: Harness,
        bases: &Bases<'_>,
    ) -> Result<Folder, Diagnostic> {
        let Layout { fs, environment, .. } = *bases.layout;
        let dirs = Row::of(target).agents;
        let dir = match base {
            Base::Home => environment.expand(dirs.user[0]).ok_or_else(|| {
                let problem = format!("it is not known where `{}` is", dirs.user[0]);
                let remedy = "set HOME, or the variable that moves it, to an absolute path";
                Diagnostic::new(Code::HomeUnknown, problem).with_remedy(remedy)
            })?,
            Base::Project(level) => level.join(dirs.project[0]),
            Base::Out(dir) => dir.clone(),
        };
        let is_owners = match base {
            Base::Home => true,
            Base::Project(_) => false,
            Base::Out(_) => !bases.is_in_repository(&dir),
        };
        let scope = if is_owners { Scope::User } else { Scope::Project };
        let real = locate(fs, &dir, &bases.layout.origin(scope, bases.layout.host.source(), &dir))?;
        if let Some(other) = read_in_another_format(&real, target, bases) {
            let problem =
                format!("it leads into {other}, where an export would be read in another format");
            let remedy = format!("give {} a folder of its own", target.display_name());
            return Err(Diagnostic::new(Code::LinkRefused, problem)
                .with_remedy(remedy)
                .with_path(&*dir));
        }
        let home = environment.home();
        let homes =
            home.map(Into::into).into_iter().chain(home.and_then(|home| fs.resolve(home).ok()));
        let files = files_in(fs, &real, target, *base == Base::Home)?;
        Ok(Folder { base: base.clone(), dir, real, homes: homes.collect(), files })
    }

    /// The files whose name some file system would take for `name`.
    pub(super) fn named(&self, name: &Name) -> &[Existing] {
        let first = self.files.partition_point(|file| file.name < *name);
        &self.files[first..self.files.partition_point(|file| file.name <= *name)]
    }

    /// How a stamp here names the source at `path`: from `~`, or else from this folder.
    ///
    /// So a repository's export is the same in every checkout, and tells nothing of the machine.
    pub(super) fn label(&self, path: Option<&Utf8Path>, bases: &Bases<'_>) -> String {
        let Some(path) = path else { return Stamp::NO_FILE.to_owned() };
        let in_home = self.homes.iter().find_map(|home| path.strip_prefix(home).ok());
        let borrowed = bases.in_worktree(path);
        match (&self.base, in_home) {
            (Base::Home, None) => path.to_string(),
            (Base::Project(_) | Base::Out(_), _) if bases.is_in_repository(&borrowed) => {
                relative(&borrowed, &self.real)
            }
            (_, Some(below)) => format!("~/{}", with_slashes(below)),
            (_, None) => relative(path, &self.real),
        }
    }
}

/// Whether the file at `path` is an export that nobody has edited.
pub(super) fn is_export(fs: &dyn FileSystem, path: &Utf8Path) -> bool {
    fs.read(path, EXPORT_BYTES)
        .is_ok_and(|bytes| matches!(Provenance::of(&bytes), Provenance::Exported(..)))
}

/// Where `dir` is or will be, by links that `origin` may follow.
pub(super) fn locate(
    fs: &dyn FileSystem,
    dir: &Utf8Path,
    origin: &Origin,
) -> Result<Utf8PathBuf, Diagnostic> {
    let known = dir.ancestors().find(|above| !fs.is_missing(above)).unwrap_or(dir);
    let mut real = links::resolve_symbolic(fs, known, origin)?;
    if fs.kind(&real) != Some(FileKind::Folder) {
        let reason = Diagnostic::new(Code::Unreadable, "it is not a folder");
        return Err(reason.with_remedy("move it out of the way").with_path(known));
    }
    real.extend(dir.strip_prefix(known).into_iter().flatten());
    Ok(real)
}

/// The folder of another harness's or a plugin's agents that holds `real`.
///
/// Its reader would miss the target's restrictions, and give each export every tool.
fn read_in_another_format(
    real: &Utf8Path,
    target: Harness,
    bases: &Bases<'_>,
) -> Option<Utf8PathBuf> {
    let Layout { fs, environment, levels, .. } = bases.layout;
    let mut dirs = Vec::new();
    for &other in Harness::ALL.iter().filter(|&&other| other != target) {
        let paths = Row::of(other).agents;
        let bases = levels.iter().map(Utf8PathBuf::as_path).chain(real.ancestors());
        dirs.extend(bases.flat_map(|base| paths.project.iter().map(|dir| base.join(dir))));
        dirs.extend(paths.user.iter().filter_map(|dir| environment.expand(dir)));
    }
    for place in bases.scan.places() {
        let is_targets = place.dialect().map(Dialect::name) == Some(Dialect::of(target).name());
        dirs.extend(
            place.dir().filter(|_| !is_targets || place.scope() == Scope::Plugin).map(Into::into),
        );
    }
    dirs.into_iter().find(|dir| {
        // A link may lead to the very folder that the export is about to make.
        let dangling = || fs.read_link(dir).map(|to| join_plainly(&dir.join(".."), to));
        let other = fs.resolve(dir).or_else(|_| dangling()).unwrap_or_else(|_| dir.clone());
        real.strip_prefix(other).is_ok_and(|below| !below.iter().any(is_clutter))
    })
}

fn files_in(
    fs: &dyn FileSystem,
    dir: &Utf8Path,
    target: Harness,
    follows_links: bool,
) -> Result<Vec<Existing>, Diagnostic> {
    if fs.is_missing(dir) {
        return Ok(Vec::new());
    }
    let extension = Dialect::of(target).extension();
    let listed = list(fs, dir, 1, |_, name, _| {
        Utf8Path::new(name).extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
    });
    // No export has a name that is not text.
    if let Some(reason) =
        listed.diagnostics.iter().find(|reason| reason.code() != Code::PathNotUtf8)
    {
        return Err(reason.clone());
    }
    let mut files = parallel::map(&listed.entries, |(name, kind)| {
        let path = dir.join(name);
        let real = match kind {
            FileKind::File => Some(path.clone()),
            FileKind::Link if follows_links => fs.resolve(&path).ok(),
            _ => None,
        };
        let bytes = real.as_ref().map_or(Ok(Vec::new()), |real| fs.read(real, EXPORT_BYTES));
        let is_misread = bytes.as_ref().is_ok_and(|bytes| is_misread(bytes, name, target));
        let provenance = bytes.as_deref().map(Provenance::of).map_err(Diagnostic::clone);
        let export = bytes.ok().filter(|_| matches!(provenance, Ok(Provenance::Exported(..))));
        let text = Decoded::new(&export.unwrap_or_default()).as_str().to_owned();
        Existing {
            name: name.as_str().into(),
            real: real.unwrap_or(path),
            provenance,
            text,
            is_misread,
        }
    });
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

fn is_misread(bytes: &[u8], name: &Utf8Path, target: Harness) -> bool {
    let verdict = || {
        let origin = Origin::new(Scope::User, Source::native(target.as_str()));
        agent_loads_in(target, bytes, Dialect::of(target), name, &origin)
    };
    Decoded::new(&bytes[..bytes.len().min(4)]).mark().is_some_and(|mark| {
        mark != ByteOrderMark::Utf8
            || !matches!(verdict(), AgentVerdict::Loads { ignores, .. } if ignores.is_empty())
    })
}

/// The way from the folder `from` to `path`. There is none between two drives.
fn relative(path: &Utf8Path, from: &Utf8Path) -> String {
    let shared = path.iter().zip(from).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.to_string();
    }
    Vec::from_iter(from.iter().skip(shared).map(|_| "..").chain(path.iter().skip(shared))).join("/")
}
