//! The one link policy.
//!
//! The owner's links may lead anywhere. A repository's or plugin's must stay
//! inside it and outside `.git`. A link that git checked out as a text file is held to the same rules.

use std::io;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::limits::PATH_LINKS;
use chimera_model::{Code, Diagnostic, Origin, Scope};

use crate::file_system::FileSystem;
use crate::metadata::Metadata;
use crate::read::{is_absent, not_utf8, unreadable};
use crate::text_link;
pub use crate::text_link::{may_stand_for_folder, text_target};

/// Resolves every link in `path`, if `origin` may follow them.
///
/// This opens a small file at the end of `path`, so a caller that will read it uses [`locate_file`].
pub fn resolve(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
) -> Result<Utf8PathBuf, Diagnostic> {
    resolve_symbolic(fs, through_text(fs, path, origin)?.as_deref().unwrap_or(path), origin)
}

/// Resolves only the links that the system follows, as another program would.
pub fn resolve_symbolic(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
) -> Result<Utf8PathBuf, Diagnostic> {
    let real = fs.resolve(path).map_err(|error| explain(fs, path, &error))?;
    confine(path, real, origin)
}

/// Gives `real`, where `path` leads, if `origin` may go there.
fn confine(path: &Utf8Path, real: Utf8PathBuf, origin: &Origin) -> Result<Utf8PathBuf, Diagnostic> {
    let Some(boundary) = origin.boundary() else { return Ok(real) };
    let whose = if origin.scope() == Scope::Plugin { "plugin" } else { "project" };
    let problem = match real.strip_prefix(boundary) {
        Err(_) => format!("a link on this path leads out of the {whose}, to {real}"),
        Ok(inside) if is_in_git(inside) => "a link on this path leads into `.git`".to_owned(),
        Ok(_) => return Ok(real),
    };
    Err(Diagnostic::new(Code::LinkRefused, problem).with_path(path))
}

/// Where `path` leads if a text link is on it. That place need not exist, but the link's target must.
pub fn through_text(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
) -> Result<Option<Utf8PathBuf>, Diagnostic> {
    // A loop is given up on far along it, under a path that nobody wrote.
    follow_text(fs, path, origin, &mut { PATH_LINKS }).map_err(|reason| match reason.code() {
        Code::LinkCycle => reason.with_path(path),
        _ => reason,
    })
}

fn follow_text(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
    links_left: &mut usize,
) -> Result<Option<Utf8PathBuf>, Diagnostic> {
    let Some((link, target, next)) = text_link_on(fs, path, origin) else { return Ok(None) };
    *links_left = links_left.checked_sub(1).ok_or_else(|| cycle(link, target.as_str()))?;
    let next = follow_text(fs, &next, origin, links_left)?.unwrap_or(next);
    let real = fs.resolve(&next).map_err(|error| {
        if is_absent(&error) { dangling(link, target.as_str()) } else { unreadable(link, &error) }
    })?;
    let mut onward = confine(link, real, origin)?;
    onward.extend(path.strip_prefix(link).into_iter().flatten());
    Ok(Some(follow_text(fs, &onward, origin, links_left)?.unwrap_or(onward)))
}

/// The text link at or above `path`, its target as written, and that target as a whole path.
fn text_link_on<'a>(
    fs: &dyn FileSystem,
    path: &'a Utf8Path,
    origin: &Origin,
) -> Option<(&'a Utf8Path, Utf8PathBuf, Utf8PathBuf)> {
    let deepest = path.ancestors().find_map(|part| Some((part, fs.follow(part).ok()?)));
    let (link, metadata) = deepest.filter(|(_, metadata)| text_link::fits(metadata))?;
    let real = resolve_symbolic(fs, link, origin).ok()?;
    let bytes = fs.read_start(&real, &metadata, metadata.size() as usize).ok()?;
    let target = text_target(fs, &real, &bytes)?;
    Some((link, target.to_owned(), real.with_file_name(target)))
}

/// Whether nothing at all is at `path`, even through a text link. A broken link is something.
pub fn is_missing(fs: &dyn FileSystem, path: &Utf8Path, origin: &Origin) -> bool {
    fs.is_missing(path)
        && through_text(fs, path, origin)
            .is_ok_and(|real| real.is_none_or(|real| fs.is_missing(&real)))
}

/// Resolves the path of a file to be parsed, which must not be `.env` in disguise.
///
/// It opens nothing, so the file that it gives may yet be a text link.
pub fn locate_file(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
) -> Result<(Utf8PathBuf, Metadata), Diagnostic> {
    let real = resolve_symbolic(fs, path, origin).or_else(|_| resolve(fs, path, origin))?;
    describe_file(fs, path, real, origin)
}

/// Like [`locate_file`], for a file that has turned out to be a text link.
pub(crate) fn locate_target(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
) -> Result<(Utf8PathBuf, Metadata), Diagnostic> {
    describe_file(fs, path, resolve(fs, path, origin)?, origin)
}

fn describe_file(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    real: Utf8PathBuf,
    origin: &Origin,
) -> Result<(Utf8PathBuf, Metadata), Diagnostic> {
    let extension = |path: &Utf8Path| path.extension().map(str::to_ascii_lowercase);
    if origin.boundary().is_some() && extension(&real) != extension(path) {
        let problem = format!("this link leads to another kind of file, {real}");
        return Err(Diagnostic::new(Code::LinkRefused, problem).with_path(path));
    }
    let metadata = fs.metadata(&real).map_err(|error| unreadable(path, &error))?;
    Ok((real, metadata))
}

/// Reads a whole file under the link policy.
pub fn read(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
    limit: usize,
) -> Result<Vec<u8>, Diagnostic> {
    read_real(fs, path, origin, limit).map(|(_, bytes)| bytes)
}

/// Like [`read`], and also gives where the file really is.
pub fn read_real(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
    limit: usize,
) -> Result<(Utf8PathBuf, Vec<u8>), Diagnostic> {
    let read = |real: &Utf8Path| fs.read(real, limit).map_err(|reason| reason.with_path(path));
    let (mut real, _) = locate_file(fs, path, origin)?;
    let mut bytes = read(&real)?;
    if text_target(fs, &real, &bytes).is_some() {
        (real, _) = locate_target(fs, path, origin)?;
        bytes = read(&real)?;
    }
    Ok((real, bytes))
}

/// Whether a path from the top of a repository or plugin leads into git's own files.
pub fn is_in_git(relative: &Utf8Path) -> bool {
    relative.iter().any(|part| part.eq_ignore_ascii_case(".git"))
}

fn explain(fs: &dyn FileSystem, path: &Utf8Path, error: &io::Error) -> Diagnostic {
    let target = |link: &Utf8Path| fs.read_link(link).unwrap_or_default().into_string();
    match fs.dangling_link(path) {
        _ if error.kind() == io::ErrorKind::InvalidData => not_utf8(path),
        Some(link) if is_absent(error) => dangling(link, &target(link)),
        Some(link) if error.kind() != io::ErrorKind::PermissionDenied => cycle(link, &target(link)),
        _ => unreadable(path, error),
    }
}

fn dangling(link: &Utf8Path, target: &str) -> Diagnostic {
    let problem = format!("this link leads to {target}, which does not exist");
    Diagnostic::new(Code::LinkDangling, problem).with_path(link)
}

pub(crate) fn cycle(link: &Utf8Path, target: &str) -> Diagnostic {
    Diagnostic::new(
        Code::LinkCycle,
        format!("this link to {target} makes a loop, so it is not followed"),
    )
    .with_path(link)
}
