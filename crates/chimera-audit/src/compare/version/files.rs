//! Which files are part of a skill.

use std::collections::{BTreeMap, VecDeque};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::is_made_by_python;
use chimera_fs::{FileKind, FileSystem, child, links, list, unreadable};
use chimera_model::limits::{REVIEW_BYTES, REVIEW_FILES};
use chimera_model::{Diagnostic, Origin};

/// What tools leave in a skill's folder. Any other hidden file may matter to it, as `.mcp.json` does.
const LEFT_BY_TOOLS: [&str; 12] = [
    ".git",
    // A file manager's.
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    // Caches, besides Python's own.
    "node_modules",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    // An installer's record of where and when it got the skill.
    ".clawdhub",
    ".clawhub",
    ".openskills.json",
    ".skillfish.json",
];

/// The files of one skill.
#[derive(Debug, Default)]
pub(super) struct Files {
    /// By their paths from its folder, with slashes.
    pub(super) by_name: BTreeMap<String, File>,
    /// Why there may be more, or why some of them cannot be read.
    pub(super) gap: Option<String>,
}

#[derive(Debug)]
pub(super) struct File {
    pub(super) real: Utf8PathBuf,
    pub(super) size: u64,
    /// Present once it has been read.
    pub(super) hash: Option<u64>,
}

impl Files {
    /// Lists the skill whose `SKILL.md` is at `origin`, and opens none of its files.
    ///
    /// A link counts as what it leads to, so a copy that was made with the links followed is one too.
    pub(super) fn of(fs: &dyn FileSystem, origin: &Origin) -> Files {
        let mut files = Files::default();
        if let Err(gap) = files.add_all(fs, origin) {
            files.gap = Some(gap);
        }
        files
    }

    /// Stands for a skill that was not listed.
    pub(super) fn unknown(gap: &str) -> Files {
        Files { gap: Some(gap.to_owned()), ..Files::default() }
    }

    /// Fails at a limit. Past a file or folder that cannot be read, it goes on.
    fn add_all(&mut self, fs: &dyn FileSystem, origin: &Origin) -> Result<(), String> {
        let own_file = origin.path().unwrap_or("".into());
        let dir = own_file.parent().unwrap_or(own_file);
        let top = match origin.real_path() {
            Some(real) if real.as_str() == own_file.as_str() => dir.to_owned(),
            _ => links::resolve(fs, dir, origin).map_err(|why| gap("its folder", &why))?,
        };
        let keep = |dir: &Utf8Path, name: &str, kind| {
            !(LEFT_BY_TOOLS.contains(&name)
                || kind == FileKind::Folder && is_made_by_python(fs, dir, name))
        };
        let mut folders = VecDeque::from([(String::new(), top)]);
        let (mut entries, mut bytes) = (0, 0);
        while let Some((prefix, dir)) = folders.pop_front() {
            let listed = list(fs, &dir, 1, keep);
            if let Some(why) = listed.diagnostics.first() {
                self.gap.get_or_insert_with(|| gap(&format!("./{prefix}"), why));
            }
            entries += listed.entries.len();
            if entries > REVIEW_FILES {
                return Err(format!("there are over {REVIEW_FILES} files and folders"));
            }
            for (entry, kind) in listed.entries {
                let (name, path) = (format!("{prefix}{entry}"), child(&dir, entry.as_str()));
                let real = match origin.real_path() {
                    // The scan has followed this one, even if git checked it out as text.
                    Some(real) if own_file.file_name() == Some(&name) => Ok(real.to_owned()),
                    _ if kind == FileKind::Link => links::resolve_symbolic(fs, &path, origin),
                    _ => Ok(path),
                };
                let found = real.and_then(|real| match fs.metadata(&real) {
                    Ok(metadata) => Ok((metadata.kind(), metadata.size(), real)),
                    Err(error) => Err(unreadable(&real, &error)),
                });
                let problem = match found {
                    Ok((FileKind::File, size, real)) => {
                        bytes = size.saturating_add(bytes);
                        if bytes <= REVIEW_BYTES as u64 {
                            self.by_name.insert(name, File { real, size, hash: None });
                            continue;
                        }
                        return Err(format!("there are over {} MiB", REVIEW_BYTES >> 20));
                    }
                    Ok((FileKind::Folder, _, real)) if !dir.starts_with(&real) => {
                        folders.push_back((name + "/", real));
                        continue;
                    }
                    Ok((FileKind::Folder, ..)) => format!("{name}: this link makes a loop"),
                    Ok(_) => format!("{name}: it is not a regular file"),
                    Err(why) => gap(&name, &why),
                };
                self.gap.get_or_insert(problem);
            }
        }
        Ok(())
    }
}

/// Says that the file or folder `name` could not be compared.
pub(super) fn gap(name: &str, why: &Diagnostic) -> String {
    format!("{name}: {}", why.problem())
}
