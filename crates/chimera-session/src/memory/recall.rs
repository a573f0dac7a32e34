//! The part of an agent's memory that goes into its prompt.

use std::io;

use camino::Utf8Path;
use chimera_fs::Decoded;
use chimera_model::limits::{MEMORY_BYTES, REVIEW_BYTES};
use chimera_model::{Code, Diagnostic, MemoryDir, MemoryScope};
use chimera_policy::{Taint, TaintKind};

use super::approval::Approvals;
use super::store::{MemoryFile, Missing};
use crate::Session;

/// Reads the start of `MEMORY.md` for a prompt, checking for links once more.
///
/// `None` means that memory is off for this run; `notes` then says why.
pub(crate) fn for_prompt(
    session: &Session,
    dir: &MemoryDir,
    notes: &mut Vec<Diagnostic>,
) -> Option<String> {
    let approvals = Approvals { session, dir };
    approvals.require_all().map_err(|why| notes.push(why)).ok()?;
    let mut note = |problem: String, remedy| {
        notes.push(Diagnostic::new(Code::MemoryDisabled, problem).with_remedy(remedy))
    };
    let file = match MemoryFile::open(dir, MemoryDir::INDEX.into(), Missing::Fail) {
        Ok(file) => file,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Some(String::new()),
        Err(error) => {
            note(
                format!("memory is off: on the way to {}, {error}", dir.path()),
                "make it a real folder",
            );
            return None;
        }
    };
    // Enough to tell, even in UTF-16, whether the prompt's part is the whole. An approval is of all.
    let most = if approvals.are_required() { REVIEW_BYTES + 1 } else { 4 * MEMORY_BYTES };
    let bytes = file.read(most).unwrap_or_else(|error| {
        if error.kind() != io::ErrorKind::NotFound {
            note(
                format!("the notes in {} are not read: {error}", dir.path()),
                "make it a regular file",
            );
        }
        Vec::new()
    });
    if !bytes.is_empty() {
        // It may have changed since the look at the whole directory.
        approvals.require(MemoryDir::INDEX.into(), &bytes).map_err(|why| notes.push(why)).ok()?;
        expose(session, dir, MemoryDir::INDEX.into());
    }
    Some(Decoded::new(&bytes).as_str().to_owned())
}

/// Project and local memory lie in the repository, whoever's agent it is.
pub(super) fn expose(session: &Session, dir: &MemoryDir, file: &Utf8Path) {
    if dir.scope() != MemoryScope::User {
        session.expose_repository_text(Taint::new(TaintKind::Memory, dir.path().join(file)));
    }
}
