//! The files that git tracks, to which no `.gitignore` applies.
//!
//! Only the names in the index are needed, and git itself cannot be asked: the file system may be
//! a host's own, and git would run what the repository's configuration names.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{FileKind, FileSystem};
use chimera_model::limits::FILE_BYTES;

/// Bounds both the index and its names, which version 4 compresses.
const INDEX_BYTES: usize = 128 << 20;
/// An entry starts with times, owner, mode and size.
const STAT_BYTES: usize = 40;
/// Those of SHA-1 and SHA-256. The index does not say which it has, but only one of them fits.
const HASH_BYTES: [usize; 2] = [20, 32];
const HAS_MORE_FLAGS: u16 = 0x4000;
/// The bits of the flags that hold the length of the name, as far as they can.
const NAME_LENGTH: usize = 0xFFF;

pub(super) struct Tracked<'a> {
    top: &'a Utf8Path,
    /// Sorted, as git keeps them. Absent if the index cannot be read, so any file may be tracked.
    names: Option<Vec<Vec<u8>>>,
}

impl<'a> Tracked<'a> {
    /// Reads the index of the repository at `top`. Before the first `git add` there is none.
    pub(super) fn of(fs: &dyn FileSystem, top: &'a Utf8Path) -> Tracked<'a> {
        let names = git_dir(fs, top).map(|dir| dir.join("index")).and_then(|path| {
            if fs.is_missing(&path) {
                return Some(Vec::new());
            }
            let index = fs.read(&path, INDEX_BYTES).ok()?;
            HASH_BYTES.into_iter().find_map(|hash_bytes| names_in(&index, hash_bytes))
        });
        Tracked { top, names }
    }

    /// Whether git tracks `path`, or a file below it.
    pub(super) fn has(&self, path: &Utf8Path) -> bool {
        let (Some(names), Ok(below)) = (&self.names, path.strip_prefix(self.top)) else {
            return true;
        };
        let first_from = |start: &[u8]| names.get(names.partition_point(|name| **name < *start));
        let file = Vec::from_iter(below).join("/").into_bytes();
        let folder = [&file[..], b"/"].concat();
        first_from(&file) == Some(&file)
            || first_from(&folder).is_some_and(|name| name.starts_with(&folder))
    }
}

/// In a linked worktree or a submodule, `.git` is a file that names the folder.
fn git_dir(fs: &dyn FileSystem, top: &Utf8Path) -> Option<Utf8PathBuf> {
    let dot_git = top.join(".git");
    if fs.kind(&dot_git) == Some(FileKind::Folder) {
        return Some(dot_git);
    }
    let text = String::from_utf8(fs.read(&dot_git, FILE_BYTES).ok()?).ok()?;
    Some(chimera_fs::join_locally(top, text.trim_end().strip_prefix("gitdir: ")?))
}

/// The names in `index`, which is laid out as `gitformat-index(5)` says.
fn names_in(index: &[u8], hash_bytes: usize) -> Option<Vec<Vec<u8>>> {
    let mut rest = index.strip_prefix(b"DIRC")?;
    let version = Some(u32::from_be_bytes(take(&mut rest)?)).filter(|n| (2..=4).contains(n))?;
    let count = u32::from_be_bytes(take(&mut rest)?);
    let (mut names, mut room) = (Vec::<Vec<u8>>::new(), INDEX_BYTES);
    for _ in 0..count {
        let at_start = rest.len();
        rest = rest.get(STAT_BYTES + hash_bytes..)?;
        let flags = u16::from_be_bytes(take(&mut rest)?);
        if flags & HAS_MORE_FLAGS != 0 {
            take::<2>(&mut rest)?;
        }
        let mut shared: &[u8] = &[];
        if version == 4 {
            let last = names.last().map_or(shared, Vec::as_slice);
            shared = &last[..last.len().checked_sub(take_number(&mut rest)?)?];
        }
        let end = rest.iter().position(|&byte| byte == 0)?;
        let name = [shared, &rest[..end]].concat();
        if name.is_empty() || name.len().min(NAME_LENGTH) != usize::from(flags) & NAME_LENGTH {
            return None;
        }
        let padding = if version == 4 { 1 } else { 8 - (at_start - rest.len() + end) % 8 };
        rest = rest.get(end + padding..)?;
        room = room.checked_sub(name.len())?;
        names.push(name);
    }
    // A split index keeps most of its names in another file.
    (!rest.starts_with(b"link")).then_some(names)
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*first)
}

/// Git writes seven bits a byte, and adds one for each byte that is not the last.
fn take_number(bytes: &mut &[u8]) -> Option<usize> {
    let mut number = 0_usize;
    loop {
        let [byte] = take(bytes)?;
        number += usize::from(byte & 0x7F);
        if byte & 0x80 == 0 {
            return Some(number);
        }
        number = number.checked_add(1)?.checked_mul(0x80)?;
    }
}
