//! The scopes of the file tools, and where a call's path leads.

use std::borrow::Cow;
use std::sync::OnceLock;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::text::windows;
use chimera_model::{Directories, ToolRule};
use globset::{Glob, GlobBuilder, GlobSet};
use wildmatch::WildMatch;

use super::Flaw;
use crate::PathResolver;

/// Compiling a pattern takes time and stack in proportion to its length.
const LONGEST_PATH_PATTERN: usize = 256;
/// No system takes a longer path, and resolving one takes quadratic time.
const LONGEST_PATH: usize = 4096;

/// Whether `path` ends up somewhere that `allows` accepts, however the host reads it.
pub(crate) fn leads_only_to(
    path: &Utf8Path,
    resolver: &dyn PathResolver,
    allows: impl Fn(&Utf8Path) -> bool,
) -> bool {
    readings(path, resolver).is_some_and(|readings| {
        readings.iter().all(|path| resolver.resolve(path).is_some_and(|real| allows(&real)))
    })
}

/// The absolute paths that a host may take `path` for, if they can be known.
fn readings(path: &Utf8Path, resolver: &dyn PathResolver) -> Option<Vec<Utf8PathBuf>> {
    // A host may expand `~`, and may drop `link/..` before the system follows the link.
    if path.as_str().starts_with('~')
        || path.as_str().contains('\0')
        || path.as_str().len() > LONGEST_PATH
    {
        return None;
    }
    let absolute = resolver.project().join(windows::plain(path));
    if windows::lacks_drive(path, resolver.project())
        || windows::is_misread(path)
        || is_remote(&absolute, resolver)
    {
        return None;
    }
    let tidied = Utf8PathBuf::try_from(path_clean::clean(&absolute)).ok()?;
    Some(if tidied == absolute { vec![tidied] } else { vec![absolute, tidied] })
}

/// Whether `path` is on a share of which nothing is known. `\\localhost\c$` is the local disk.
fn is_remote(path: &Utf8Path, resolver: &dyn PathResolver) -> bool {
    let mut known = resolver.home().into_iter().chain([resolver.project()]);
    known.all(|known| windows::is_on_other_share(path, known))
}

/// Where the folder that a pattern names really is.
fn resolve_folder(dir: &Utf8Path, resolver: &dyn PathResolver) -> Option<Utf8PathBuf> {
    if is_remote(dir, resolver) { None } else { resolver.resolve(dir) }
}

/// `path` in lower case: as written, with its folder resolved, and wholly resolved.
pub(super) fn forms(path: &Utf8Path, resolver: &dyn PathResolver) -> Option<Vec<Utf8PathBuf>> {
    let readings = readings(path, resolver)?;
    let mut forms = vec![lowercase(readings.last()?)];
    for reading in &readings {
        if let (Some(folder), Some(name)) = (reading.parent(), reading.file_name()) {
            forms.push(lowercase(&resolver.resolve(folder)?.join(name)));
        }
        forms.push(lowercase(&resolver.resolve(reading)?));
    }
    forms.dedup();
    Some(forms)
}

fn lowercase(path: &Utf8Path) -> Utf8PathBuf {
    // Windows compares names in upper case, where two small letters may be one.
    let upper = cfg!(windows).then(|| path.as_str().to_uppercase());
    // A letter at a time, since `str::to_lowercase` treats a sigma by what follows it.
    let letters = upper.as_deref().unwrap_or(path.as_str()).chars();
    letters.flat_map(char::to_lowercase).collect::<String>().into()
}

/// A path or a pattern as a scope that allows compares it: on Windows, without the case of `A` to `Z`.
///
/// Other letters keep theirs, since Unicode pairs some that Windows tells apart.
fn comparable(text: &str) -> Cow<'_, str> {
    if cfg!(windows) { text.to_ascii_lowercase().into() } else { text.into() }
}

/// `scope` with `/` for each `\` that Windows' users mean as one, and `///` before a share.
///
/// A `\` stays an escape before a character that may need one and that a name can hold.
fn with_slashes(scope: &str) -> Cow<'_, str> {
    if !cfg!(windows) {
        return scope.into();
    }
    let plain = scope.starts_with(r"\\?\").then(|| windows::plain(scope));
    let scope = plain.as_ref().map_or(scope, |plain| plain.as_str());
    let mut pieces = scope.split('\\');
    let mut text = String::from(if scope.starts_with(r"\\") { "/" } else { "" });
    text.extend(pieces.next());
    for piece in pieces {
        let is_escape = piece.starts_with(['[', ']', '{', '}', '(', ')', '!', '#', ' ']);
        text.extend([if is_escape { "\\" } else { "/" }, piece]);
    }
    text.into()
}

/// A pattern of paths, from a folder.
#[derive(Clone, Debug)]
pub(super) struct PathPattern {
    anchor: Anchor,
    below: Below,
}

/// What a pattern allows below its anchor.
#[derive(Clone, Debug)]
enum Below {
    Gitignore(Gitignore),
    /// The whole path must match, and `*` and `?` take a `/` too.
    Wildcard(WildMatch),
}

#[derive(Clone, Debug)]
struct Gitignore {
    /// Absent where the scope names the anchor itself.
    glob: Option<Glob>,
    compiled: OnceLock<GlobSet>,
    folders_only: bool,
}

/// The folder that a pattern starts from. Links are followed up to it, but not below it.
#[derive(Clone, Debug)]
enum Anchor {
    Project,
    Home,
    /// Absolute, or from the project.
    Folder(Utf8PathBuf),
}

impl PathPattern {
    pub(super) fn new(scope: &str, directories: Directories<'_>) -> Result<PathPattern, Flaw> {
        if scope.len() > LONGEST_PATH_PATTERN {
            return Err(Flaw::TooLong(LONGEST_PATH_PATTERN));
        }
        let scope = &*with_slashes(scope);
        if let Some(scope) = scope.strip_prefix(ToolRule::WILDCARD_PATH) {
            let (anchor, pattern) =
                split_anchor(scope, directories)?.unwrap_or((Anchor::Project, scope));
            check_parts(pattern)?;
            let below = Below::Wildcard(WildMatch::new(&comparable(pattern)));
            return Ok(PathPattern { anchor, below });
        }
        let (anchor, pattern) = match split_anchor(scope, directories)? {
            Some((anchor, rest)) => (anchor, rest.to_owned()),
            // As in gitignore, a pattern with no slash before its end matches at any depth.
            None if scope.trim_end_matches('/').contains('/') => (Anchor::Project, scope.into()),
            None => (Anchor::Project, format!("**/{scope}")),
        };
        let pattern = pattern.strip_suffix('/').unwrap_or(&pattern);
        let glob = if pattern.is_empty() { None } else { Some(glob(&comparable(pattern))?) };
        let folders_only = scope.ends_with('/');
        let gitignore = Gitignore { glob, compiled: OnceLock::new(), folders_only };
        Ok(PathPattern { anchor, below: Below::Gitignore(gitignore) })
    }

    pub(super) fn allows(&self, real: &Utf8Path, resolver: &dyn PathResolver) -> bool {
        let base = match &self.anchor {
            Anchor::Project => Some(resolver.project().to_owned()),
            Anchor::Home => resolver.home().and_then(|home| resolver.resolve(home)),
            Anchor::Folder(dir) => resolve_folder(&resolver.project().join(dir), resolver),
        };
        let Some(inside) = base.and_then(|base| real.strip_prefix(base).ok()) else { return false };
        self.below.matches(Utf8Path::new(&comparable(inside.as_str())))
    }
}

/// A pattern of paths as an exception reads it: without case, and widely.
#[derive(Debug)]
pub(super) struct DeniedPaths {
    anchor: Anchor,
    /// The parts of the pattern before its first wildcard, which may name a link.
    stem: Utf8PathBuf,
    below: Below,
}

impl DeniedPaths {
    /// Each way to read `scope`. On Windows, the `\` in `app\(admin)` is an escape or a separator.
    pub(super) fn list(
        scope: &str,
        directories: Directories<'_>,
    ) -> Result<Vec<DeniedPaths>, Flaw> {
        let mut list = vec![DeniedPaths::new(scope, directories)?];
        let escaped = with_slashes(scope);
        if cfg!(windows) && escaped.contains('\\') {
            list.extend(DeniedPaths::new(&escaped.replace('\\', "/"), directories));
        }
        Ok(list)
    }

    fn new(scope: &str, directories: Directories<'_>) -> Result<DeniedPaths, Flaw> {
        let PathPattern { anchor, below } = PathPattern::new(scope, directories)?;
        let scope = &*with_slashes(scope);
        let scope = scope.strip_prefix(ToolRule::WILDCARD_PATH).unwrap_or(scope);
        let (pattern, is_relative) = match split_anchor(scope, directories)? {
            Some((_, pattern)) => (pattern, scope.starts_with("./")),
            None => (scope, true),
        };
        let is_plain = |part: &&str| !part.contains(['*', '?', '[', '\\']);
        let stem = pattern.split('/').take_while(is_plain).collect();
        let pattern = lowercase(pattern.into()).into_string();
        let below = match below {
            Below::Wildcard(_) => Below::Wildcard(WildMatch::new(&pattern)),
            Below::Gitignore(_) => {
                // `secrets/**` covers the folder too, since a search of it reads what is in it.
                let pattern = pattern.trim_end_matches('/').trim_end_matches("/**");
                let glob = match pattern {
                    "" | "**" => None,
                    name if is_relative && !name.contains('/') => {
                        Some(glob(&format!("**/{name}"))?)
                    }
                    path => Some(glob(path)?),
                };
                Below::Gitignore(Gitignore { glob, compiled: OnceLock::new(), folders_only: false })
            }
        };
        Ok(DeniedPaths { anchor, stem, below })
    }

    /// Wildcards for the relative paths that `scope`, from which it was made, covers.
    pub(super) fn wildcards(&self, scope: &str) -> Option<Vec<String>> {
        let scope = &*with_slashes(scope);
        if scope.contains(['[', '\\', '$']) {
            return None;
        }
        let scope = scope.strip_prefix(ToolRule::WILDCARD_PATH).unwrap_or(scope);
        let parts: Vec<&str> =
            scope.split('/').filter(|part| !matches!(*part, "" | "." | "~")).collect();
        // The way from the project to a path outside it may show only that path's last name.
        let above = match self.anchor {
            Anchor::Project => 0,
            _ => parts.iter().rposition(|part| !matches!(*part, "*" | "**"))?,
        };
        let path = parts[above..].join("/").replace("**/", "*");
        let path = path.trim_end_matches("/**");
        let forms =
            [path.to_owned(), format!("{path}/*"), format!("*/{path}"), format!("*/{path}/*")];
        (!path.is_empty()).then(|| forms.into())
    }

    /// Whether it may cover a path that has these [`forms`].
    pub(super) fn may_cover(&self, forms: &[Utf8PathBuf], resolver: &dyn PathResolver) -> bool {
        // This takes `folder` to stand for the part `stem` of the pattern.
        let covers_from = |folder: &Utf8Path, stem: &Utf8Path| {
            let folder = lowercase(folder);
            let mut rests = forms.iter().filter_map(|form| form.strip_prefix(&folder).ok());
            rests.any(|rest| {
                self.below.matches(&lowercase(stem).iter().chain(rest).collect::<Utf8PathBuf>())
            })
        };
        let no_stem = Utf8Path::new("");
        let base = match (&self.anchor, resolver.home()) {
            (Anchor::Project, _) => resolver.project().to_owned(),
            (Anchor::Folder(dir), _) => resolver.project().join(dir),
            (Anchor::Home, Some(home)) => home.to_owned(),
            // Any folder may be the home that is not known.
            (Anchor::Home, None) => {
                let mut folders = forms.iter().flat_map(|form| form.ancestors());
                return folders.any(|folder| covers_from(folder, no_stem));
            }
        };
        // On Windows, each drive has a top of its own, and its letter may count as a first folder.
        let covers_drive = |top: &Utf8Path| {
            let letter = top.as_str().split_once(':').map_or("", |(letter, _)| letter);
            covers_from(top, no_stem) || covers_from(top, letter.into())
        };
        let is_top = matches!(&self.anchor, Anchor::Folder(dir) if dir == "/");
        let mut tops = forms.iter().filter_map(|form| form.ancestors().last());
        covers_from(&base, no_stem)
            || (cfg!(windows) && is_top && tops.any(covers_drive))
            || [no_stem, &self.stem].into_iter().any(|stem| {
                resolve_folder(&base.join(stem), resolver)
                    .is_some_and(|real| covers_from(&real, stem))
            })
    }
}

impl Below {
    fn matches(&self, inside: &Utf8Path) -> bool {
        match self {
            Below::Gitignore(gitignore) => gitignore.allows(inside),
            Below::Wildcard(wildcard) => {
                wildcard.matches(&inside.iter().collect::<Vec<_>>().join("/"))
            }
        }
    }
}

impl Gitignore {
    /// A pattern that matches a folder allows all that is in it.
    fn allows(&self, inside: &Utf8Path) -> bool {
        let mut candidates = inside.ancestors().skip(self.folders_only.into());
        let Some(glob) = &self.glob else { return candidates.next().is_some() };
        // A set, because a lone glob panics if it cannot be compiled. An empty set allows nothing.
        let compiled = self.compiled.get_or_init(|| GlobSet::new([glob]).unwrap_or_default());
        candidates.any(|path| !path.as_str().is_empty() && compiled.is_match(path))
    }
}

/// The folder that `scope` names at its start, if it names one, and the pattern below it.
fn split_anchor<'a>(
    scope: &'a str,
    directories: Directories<'_>,
) -> Result<Option<(Anchor, &'a str)>, Flaw> {
    let first_part = |path: &'a str| path.split_once('/').unwrap_or((path, ""));
    // People put slashes before a variable to make its value an absolute pattern.
    let (first, below) = first_part(scope.trim_start_matches('/'));
    if let Some(name) = first.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')) {
        let dir = directories.get(name).ok_or(Flaw::Variable)?;
        return Ok(Some((Anchor::Folder(dir.to_owned()), below)));
    }
    if cfg!(windows) {
        if first.strip_suffix(':').is_some_and(is_drive_letter) {
            return Ok(Some((Anchor::Folder(format!("{first}/").into()), below)));
        }
        if scope.starts_with("///") && !below.is_empty() && !first.contains('*') {
            // These start the name of a device, which no resolved path has.
            if matches!(first, "." | "?") {
                return Err(Flaw::Unresolved);
            }
            let (share, below) = first_part(below);
            return Ok(Some((Anchor::Folder(format!("//{first}/{share}/").into()), below)));
        }
    }
    if let Some(absolute) = scope.strip_prefix("//") {
        // The top folder is part of the anchor because it may be a link, as `/tmp` is on macOS.
        let (top, rest) = match first {
            drive if cfg!(windows) && is_drive_letter(drive) => (format!("{drive}:/"), below),
            ".." => return Err(Flaw::Unresolved),
            top if top.contains(['*', '?', '[', '\\', '$']) => ("/".to_owned(), absolute),
            top => (format!("/{top}"), below),
        };
        return Ok(Some((Anchor::Folder(top.into()), rest)));
    }
    match first_part(scope) {
        ("" | ".", rest) => Ok(Some((Anchor::Project, rest))),
        ("~", rest) => Ok(Some((Anchor::Home, rest))),
        (first, _) if first.starts_with('~') => Err(Flaw::AnothersHome),
        (first, _) if first == "$HOME" || first.starts_with("$CLAUDE_") => Err(Flaw::Variable),
        _ => Ok(None),
    }
}

fn is_drive_letter(text: &str) -> bool {
    matches!(text.as_bytes(), [letter] if letter.is_ascii_alphabetic())
}

/// Refuses a `pattern` that no resolved path can match.
fn check_parts(pattern: &str) -> Result<(), Flaw> {
    if pattern.contains("${") {
        Err(Flaw::Variable)
    } else if pattern.split('/').any(|part| matches!(part, "" | "." | "..")) {
        Err(Flaw::Unresolved)
    } else {
        Ok(())
    }
}

/// Reads a gitignore `pattern` with globset, whose braces and classes differ from git's.
fn glob(pattern: &str) -> Result<Glob, Flaw> {
    check_parts(pattern)?;
    let mut glob = String::new();
    let mut chars = pattern.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => glob.extend([c, chars.next().ok_or(Flaw::Glob)?]),
            '{' | '}' => glob.extend(['\\', c]),
            '[' => {
                let (class, rest) = class(chars.as_str()).ok_or(Flaw::Glob)?;
                glob += &class;
                chars = rest.chars();
            }
            _ => glob.push(c),
        }
    }
    let built = GlobBuilder::new(&glob).literal_separator(true).backslash_escape(true).build();
    built.map_err(|_| Flaw::Glob)
}

/// Splits the text after a `[` into its class, in globset's terms, and the rest.
fn class(text: &str) -> Option<(String, &str)> {
    let negated = text.starts_with(['!', '^']);
    // The first member may be a `]`.
    let (end, _) = text.char_indices().skip(1 + usize::from(negated)).find(|(_, c)| *c == ']')?;
    let (members, rest) = (&text[..end], &text[end + 1..]);
    if members.contains(['\\', '/']) || members.contains("[:") {
        return None;
    }
    // In git, `[!a]` never matches a slash. A `-` must stay last to be a plain member.
    let (members, dash) = members.strip_suffix('-').map_or((members, ""), |before| (before, "-"));
    Some((format!("[{members}{}{dash}]", if negated { "/" } else { "" }), rest))
}
