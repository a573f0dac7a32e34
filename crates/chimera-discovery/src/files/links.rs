//! The one link policy.
//!
//! The owner's links may lead anywhere. A repository's or plugin's must stay
//! inside it and outside `.git`. A [`text_link`] is held to the same rules.

use std::io;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{FileKind, FileSystem, Metadata, is_absent, unreadable};
use chimera_model::limits::PATH_LINKS;
use chimera_model::{Code, Diagnostic, Origin, Scope};

use crate::files::text_link;

/// Resolves every link in `path`, if `origin` may follow them.
pub(crate) fn resolve(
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
///
/// This opens a small file at the end of `path`, so a caller that reads it anyway looks there first.
pub(crate) fn through_text(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
) -> Result<Option<Utf8PathBuf>, Diagnostic> {
    // A loop is given up on far along it, under a path that nobody wrote.
    follow_text(fs, path, origin, &mut { PATH_LINKS })
        .map_err(|it| if it.code() == Code::LinkCycle { it.with_path(path) } else { it })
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
    let real = fs.resolve(&next).map_err(|error| match is_absent(&error) {
        true => dangling(link, target.as_str()),
        false => unreadable(link, &error),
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
    let real = resolve(fs, link, origin).ok()?;
    let bytes = fs.read_start(&real, &metadata, metadata.size() as usize).ok()?;
    let target = text_link::target(fs, &real, &bytes)?;
    Some((link, target.to_owned(), real.with_file_name(target)))
}

/// Whether a file called `name` is worth opening, in case it is a text link to a folder.
pub(crate) fn may_stand_for_folder(name: &str) -> bool {
    // A folder may have a version in its name, but names in capitals are those of documents.
    let extension = Utf8Path::new(name).extension();
    extension.is_none_or(|it| !it.starts_with(char::is_alphabetic))
        && name.contains(char::is_lowercase)
}

/// What the entry at `path`, which is of `kind`, leads to. A text link to a file counts as a file.
pub(crate) fn leads_to(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    kind: FileKind,
    origin: &Origin,
) -> Option<FileKind> {
    match kind {
        FileKind::Link => fs.kind(path),
        FileKind::File if path.file_name().is_some_and(may_stand_for_folder) => {
            through_text(fs, path, origin).ok()?.map_or(Some(kind), |real| fs.kind(&real))
        }
        _ => Some(kind),
    }
}

/// Whether nothing at all is at `path`, even through a text link. A broken link is something.
pub(crate) fn is_missing(fs: &dyn FileSystem, path: &Utf8Path, origin: &Origin) -> bool {
    fs.is_missing(path)
        && through_text(fs, path, origin).is_ok_and(|real| real.is_none_or(|it| fs.is_missing(&it)))
}

/// Like [`resolve`], but follows text links too.
pub(crate) fn resolve_any(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
) -> Result<Utf8PathBuf, Diagnostic> {
    resolve(fs, through_text(fs, path, origin)?.as_deref().unwrap_or(path), origin)
}

/// Resolves the path of a file to be parsed, which must not be `.env` in disguise.
pub(crate) fn resolve_file(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
) -> Result<(Utf8PathBuf, Metadata), Diagnostic> {
    describe_file(fs, path, resolve(fs, path, origin)?, origin)
}

/// Like [`resolve_file`], but follows text links too.
pub(crate) fn resolve_any_file(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
) -> Result<(Utf8PathBuf, Metadata), Diagnostic> {
    describe_file(fs, path, resolve_any(fs, path, origin)?, origin)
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
pub(crate) fn read(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
    limit: usize,
) -> Result<Vec<u8>, Diagnostic> {
    let read = |real: &Utf8Path| fs.read(real, limit).map_err(|it| it.with_path(path));
    if let Ok((real, _)) = resolve_file(fs, path, origin) {
        let bytes = read(&real)?;
        if text_link::target(fs, &real, &bytes).is_none() {
            return Ok(bytes);
        }
    }
    read(&resolve_any_file(fs, path, origin)?.0)
}

pub(crate) fn is_in_git(relative: &Utf8Path) -> bool {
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

pub(crate) fn not_utf8(path: impl AsRef<std::path::Path>) -> Diagnostic {
    Diagnostic::new(
        Code::PathNotUtf8,
        "this path, or where it leads, is not UTF-8, so it is skipped",
    )
    .with_path(Utf8Path::new(&path.as_ref().to_string_lossy()))
}
