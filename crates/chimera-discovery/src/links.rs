//! The one link policy.
//!
//! The owner's links may lead anywhere. A repository's or plugin's must stay
//! inside it and outside `.git`.

use std::io;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{FileSystem, Metadata, is_absent, unreadable};
use chimera_model::{Code, Diagnostic, Origin, Scope};

/// Resolves every link in `path`, if `origin` may follow them.
pub(crate) fn resolve(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
) -> Result<Utf8PathBuf, Diagnostic> {
    let real = fs.resolve(path).map_err(|error| explain(fs, path, &error))?;
    let Some(boundary) = origin.boundary() else { return Ok(real) };
    let whose = if origin.scope() == Scope::Plugin { "plugin" } else { "project" };
    let problem = match real.strip_prefix(boundary) {
        Err(_) => format!("a link on this path leads out of the {whose}, to {real}"),
        Ok(inside) if is_in_git(inside) => "a link on this path leads into `.git`".to_owned(),
        Ok(_) => return Ok(real),
    };
    Err(Diagnostic::new(Code::LinkRefused, problem).with_path(path))
}

/// Resolves the path of a file to be parsed, which must not be `.env` in disguise.
pub(crate) fn resolve_file(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
) -> Result<(Utf8PathBuf, Metadata), Diagnostic> {
    let real = resolve(fs, path, origin)?;
    let extension = |path: &Utf8Path| path.extension().map(str::to_ascii_lowercase);
    if origin.boundary().is_some() && extension(&real) != extension(path) {
        let problem = format!("this link leads to another kind of file, {real}");
        return Err(Diagnostic::new(Code::LinkRefused, problem).with_path(path));
    }
    let metadata = fs.metadata(&real).map_err(|error| unreadable(path, &error))?;
    Ok((real, metadata))
}

/// Reads a whole file under the link policy.
pub(crate) fn read(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
    limit: usize,
) -> Result<Vec<u8>, Diagnostic> {
    let (real, _) = resolve_file(fs, path, origin)?;
    fs.read(&real, limit).map_err(|diagnostic| diagnostic.with_path(path))
}

pub(crate) fn is_in_git(relative: &Utf8Path) -> bool {
    relative.iter().any(|part| part.eq_ignore_ascii_case(".git"))
}

fn explain(fs: &dyn FileSystem, path: &Utf8Path, error: &io::Error) -> Diagnostic {
    let target = |link: &Utf8Path| fs.read_link(link).unwrap_or_default().into_string();
    match fs.dangling_link(path) {
        _ if error.kind() == io::ErrorKind::InvalidData => not_utf8(path),
        Some(link) if is_absent(error) => {
            let problem = format!("this link leads to {}, which does not exist", target(link));
            Diagnostic::new(Code::LinkDangling, problem).with_path(link)
        }
        Some(link) if error.kind() != io::ErrorKind::PermissionDenied => cycle(link, &target(link)),
        _ => unreadable(path, error),
    }
}

pub(crate) fn cycle(link: &Utf8Path, target: &str) -> Diagnostic {
    Diagnostic::new(
        Code::LinkCycle,
        format!("this link to {target} makes a loop, so it is not followed"),
    )
    .with_path(link)
}

pub(crate) fn not_utf8(path: impl AsRef<std::path::Path>) -> Diagnostic {
    Diagnostic::new(
        Code::PathNotUtf8,
        "this path, or where it leads, is not UTF-8, so it is skipped",
    )
    .with_path(Utf8Path::new(&path.as_ref().to_string_lossy()))
}
