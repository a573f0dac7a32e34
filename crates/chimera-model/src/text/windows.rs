//! How Windows reads the text of a path. On other systems these change and refuse nothing.

use std::borrow::Cow;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf, Utf8Prefix};

/// The one spelling in which paths are kept and compared: `C:\a` for `C:/a` and `\\?\C:\a`.
///
/// Windows resolves paths to the last form, which no shell takes and nobody writes. The `dunce`
/// crate keeps it for shares and long paths, which would then seem to lie outside their folders.
pub fn plain(path: impl Into<Utf8PathBuf>) -> Utf8PathBuf {
    let path = path.into();
    if !cfg!(windows) {
        return path;
    }
    let text = path.as_str().replace('/', r"\");
    match prefix(text.as_str().into()) {
        Some(Utf8Prefix::VerbatimDisk(_)) => text[r"\\?\".len()..].into(),
        Some(Utf8Prefix::VerbatimUNC(..)) => format!(r"\\{}", &text[r"\\?\UNC\".len()..]).into(),
        _ => text.into(),
    }
}

/// `path` with `/` between its parts. Windows takes that too, and bash takes nothing else.
pub fn slashed(path: &Utf8Path) -> Cow<'_, str> {
    if cfg!(windows) {
        plain(path).as_str().replace('\\', "/").into()
    } else {
        path.as_str().into()
    }
}

/// Whether Windows may take `path` for something other than the file that it spells.
///
/// `a.md.` and `a.md::$DATA` are both `a.md`, `nul.md` and `\\.\pipe\a` are devices, and `C:a`
/// starts wherever the process last was on that drive.
pub fn is_misread(path: &Utf8Path) -> bool {
    cfg!(windows)
        && plain(path).components().any(|part| match part {
            Utf8Component::Prefix(prefix) => match prefix.kind() {
                Utf8Prefix::Disk(_) => !plain(path).has_root(),
                Utf8Prefix::UNC(..) => false,
                _ => true,
            },
            Utf8Component::Normal(name) => {
                name.ends_with(['.', ' ']) || name.contains(':') || is_device(name)
            }
            _ => false,
        })
}

/// Whether `path` starts at the top but names no drive, on a file system where `known` has one.
///
/// `/c/a` is `C:\a` to some programs and `C:\c\a` to others.
pub fn lacks_drive(path: &Utf8Path, known: &Utf8Path) -> bool {
    path.has_root() && !path.is_absolute() && known.is_absolute()
}

fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*stem)
        || port.is_some_and(|port| port.chars().count() == 1 && "123456789¹²³".contains(port))
}

/// Whether `path` is on a network share, such as `\\server\share`, that `known` is not on.
///
/// Even to look at such a path has Windows log in to the server as the owner.
pub fn is_on_other_share(path: &Utf8Path, known: &Utf8Path) -> bool {
    // Whatever follows two slashes counts, since a device's name can lead to a share too.
    let share = |path: &Utf8Path| {
        let path = plain(path).as_str().to_ascii_lowercase();
        Some(Vec::from_iter(path.strip_prefix(r"\\")?.split('\\').take(2).map(str::to_owned)))
    };
    cfg!(windows) && share(path).is_some_and(|own| Some(own) != share(known))
}

fn prefix(path: &Utf8Path) -> Option<Utf8Prefix<'_>> {
    match path.components().next()? {
        Utf8Component::Prefix(prefix) => Some(prefix.kind()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_windows_has_a_plainer_form() {
        let long = format!(r"C:\{}b", r"a\".repeat(200));
        let verbatim = format!(r"\\?\{long}");
        for (path, on_windows) in [
            (r"\\?\C:\a", r"C:\a"),
            ("//?/C:/a", r"C:\a"),
            ("C:/a/b", r"C:\a\b"),
            (r"\\?\UNC\server\share\a", r"\\server\share\a"),
            (r"\\?\pipe\a", r"\\?\pipe\a"),
            (&verbatim, &long),
        ] {
            assert_eq!(plain(path).as_str(), if cfg!(windows) { on_windows } else { path });
        }
    }

    #[test]
    fn only_windows_misreads_a_name() {
        let misread = r"a.|a /b|a.md:x|a.md::$DATA|nul|b/Con.tar.gz|aux .md|COM1|lpt²|CONIN$|C:a|C:
            |\\.\pipe\a|//./C:/a|\\?\GLOBALROOT\a|\\?\C:\a.|\??\C:\a";
        for path in misread.split('|') {
            assert_eq!(is_misread(path.trim_end().into()), cfg!(windows), "{path}");
        }
        for path in r"../a|./.env|C:\a b\c|\\?\C:\a|\\s\t\a|console|com10|com|a.nul|a~1".split('|')
        {
            assert!(!is_misread(path.into()), "{path}");
        }
    }

    #[test]
    fn a_share_is_known_in_any_spelling() {
        let is_other = |path: &str, known: &str| is_on_other_share(path.into(), known.into());
        assert_eq!(is_other("//server/share/a", r"C:\a"), cfg!(windows));
        assert_eq!(is_other(r"\\?\UNC\server\other", r"\\server\share"), cfg!(windows));
        for path in [r"\\?\UNC\?\UNC\server\share", "//./UNC/server/share", "//?/UNC//server/a"] {
            assert_eq!(is_other(path, r"C:\a"), cfg!(windows), "{path}");
        }
        assert!(!is_other("//SERVER/share/a", r"\\server\share\b"));
        assert!(!is_other(r"D:\a", r"\\server\share"));
    }
}
