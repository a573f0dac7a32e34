//! A run's own read, write and edit of its memory directory.

mod approval;
pub(crate) mod recall;
mod staging;
mod store;

use std::io;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use chimera_fs::Decoded;
use chimera_model::MemoryDir;
use chimera_model::limits::{FILE_BYTES, REVIEW_BYTES};
use chimera_model::text::windows;
use chimera_policy::{Call, Decision};

use self::approval::Approvals;
use self::recall::expose;
pub use self::staging::{is_memory_path, memory_pathspecs};
use self::store::{MemoryFile, Missing};
use crate::{Cause, Error, Run};

/// The path of a file in a memory directory.
struct MemoryPath<'a> {
    dir: &'a MemoryDir,
    approvals: Approvals<'a>,
    file: Utf8PathBuf,
}

impl MemoryPath<'_> {
    fn path(&self) -> Utf8PathBuf {
        self.dir.path().join(&self.file)
    }

    fn failed(&self, error: &io::Error) -> Error {
        let kind = match error.kind() {
            io::ErrorKind::NotFound => Cause::NotFound,
            io::ErrorKind::PermissionDenied => Cause::Denied,
            _ => Cause::File,
        };
        Error::new(kind, format!("{}: {error}", self.path()))
    }

    fn open(&self, missing: Missing) -> Result<MemoryFile<'_>, Error> {
        MemoryFile::open(self.dir, &self.file, missing).map_err(|error| self.failed(&error))
    }

    fn check_size(&self, length: usize) -> Result<(), Error> {
        if length > FILE_BYTES {
            let message =
                format!("{}: a memory file may hold at most 1 MiB; split it", self.path());
            return Err(Error::new(Cause::TooLarge, message));
        }
        Ok(())
    }

    fn read(&self, file: &MemoryFile<'_>) -> Result<Vec<u8>, Error> {
        let bytes = file.read(FILE_BYTES + 1).map_err(|error| self.failed(&error))?;
        self.check_size(bytes.len())?;
        self.require_approved(&bytes).map(|()| bytes)
    }

    fn require_approved(&self, bytes: &[u8]) -> Result<(), Error> {
        let approved = self.approvals.require(&self.file, bytes);
        approved.map_err(|why| Error::new(Cause::Unapproved, why.message()))
    }

    /// Puts `new` in place of `old`, which is absent for a file that is not there yet.
    fn replace(&self, file: &MemoryFile<'_>, old: Option<&[u8]>, new: &[u8]) -> Result<(), Error> {
        file.write(new).map_err(|error| self.failed(&error))?;
        self.approvals.carry_forward(&self.file, old, new).map_err(|why| {
            Error::new(Cause::File, format!("{} is saved, but not approved: {why}", self.path()))
        })
    }
}

/// These pass the same decision as the host's own `Read`, `Write` and `Edit`, and
/// block on the disk. A `path` is absolute, or relative to the memory directory.
impl Run {
    /// Reads a file in the agent's memory directory.
    pub fn read_memory(&self, path: impl AsRef<Utf8Path>) -> Result<String, Error> {
        let target = self.permit("Read", path.as_ref(), |_| false)?;
        let bytes = target.read(&target.open(Missing::Fail)?)?;
        expose(self.session(), target.dir, &target.file);
        Ok(Decoded::new(&bytes).as_str().to_owned())
    }

    /// Writes a file in the agent's memory directory, atomically, making the directory if need be.
    ///
    /// If the decision is to ask, `approve` gets the reason and gives the owner's answer.
    pub fn write_memory(
        &self,
        path: impl AsRef<Utf8Path>,
        content: &str,
        approve: impl FnOnce(&str) -> bool,
    ) -> Result<(), Error> {
        let target = self.permit("Write", path.as_ref(), approve)?;
        target.check_size(content.len())?;
        let file = target.open(Missing::Create)?;
        let _lock = file.lock();
        let old = match file.read(REVIEW_BYTES + 1) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            old => Some(old.map_err(|error| target.failed(&error))?),
        };
        // The model has not seen notes that are withheld, and would destroy them.
        old.as_deref().map_or(Ok(()), |old| target.require_approved(old))?;
        target.replace(&file, old.as_deref(), content.as_bytes())
    }

    /// Replaces the one occurrence of `old` in a memory file with `new`, atomically.
    ///
    /// `approve` is as for [`write_memory`](Self::write_memory).
    pub fn edit_memory(
        &self,
        path: impl AsRef<Utf8Path>,
        old: &str,
        new: &str,
        approve: impl FnOnce(&str) -> bool,
    ) -> Result<(), Error> {
        let target = self.permit("Edit", path.as_ref(), approve)?;
        let file = target.open(Missing::Fail)?;
        let _lock = file.lock();
        let bytes = target.read(&file)?;
        let decoded = Decoded::new(&bytes);
        let refuse = |kind, why: &str| Err(Error::new(kind, format!("{}: {why}", target.path())));
        if decoded.first_invalid().is_some() {
            return refuse(
                Cause::File,
                "it is not valid text, so an edit would damage it; write it afresh",
            );
        }
        // The file's text has `\n` for every line end here, so these must too.
        let (old, new) = (&old.replace("\r\n", "\n"), &new.replace("\r\n", "\n"));
        let found = decoded.as_str().matches(old).count();
        if found != 1 {
            return refuse(
                Cause::NoUniqueMatch,
                &format!("the text to replace is there {found} times, not once"),
            );
        }
        let edited = decoded.encode(&decoded.as_str().replacen(old, new, 1));
        target.check_size(edited.len())?;
        target.replace(&file, Some(&bytes), &edited)
    }

    fn permit(
        &self,
        tool: &str,
        path: &Utf8Path,
        approve: impl FnOnce(&str) -> bool,
    ) -> Result<MemoryPath<'_>, Error> {
        let denied = |why: String| Error::new(Cause::Denied, why);
        let agent = self.agent();
        let dir = agent.memory_dir().ok_or_else(|| {
            denied(format!("the agent `{}` has no memory directory", agent.name()))
        })?;
        let path = &windows::plain(path);
        let file =
            path.strip_prefix(dir.path()).or(path.strip_prefix(dir.relative())).unwrap_or(path);
        let file: Utf8PathBuf =
            file.components().filter(|part| *part != Utf8Component::CurDir).collect();
        if file.as_str().is_empty()
            || windows::is_misread(&file)
            || !file.components().all(|part| matches!(part, Utf8Component::Normal(_)))
        {
            return Err(denied(format!(
                "`{path}` is not a file inside the memory directory, {}",
                dir.path()
            )));
        }
        let target =
            MemoryPath { dir, approvals: Approvals { session: self.session(), dir }, file };
        let call = Call::new(tool).with_path(target.path());
        let decision = match self.authorize(&call) {
            Decision::Ask(why) if !approve(why.as_str()) => {
                return Err(Error::new(Cause::Unapproved, format!("not approved: {why}")));
            }
            // The session may have narrowed while the owner was thinking.
            Decision::Ask(_) => self.authorize(&call),
            decision => decision,
        };
        if let Decision::Deny(why) = decision { Err(denied(why.to_string())) } else { Ok(target) }
    }
}
