//! One approval, and one revocation.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::with_slashes;
use chimera_model::{Digest, Fingerprint, Kind, Name, Origin, Source};

/// What sort of thing is approved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    /// A skill or an agent.
    Definition(Kind),
    /// A file that is no definition, such as one of settings or of memory.
    File,
}

/// What an approval goes by. It holds for the same content under the same label, wherever that lies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label {
    /// What sort of thing it is.
    pub subject: Subject,
    /// The label of its source.
    pub source: String,
    /// A definition's name, or a file's path from the top of its repository or plugin.
    pub name: Name,
}

impl Label {
    /// The label of the definition called `name` at `origin`.
    pub fn of_definition(kind: Kind, name: &Name, origin: &Origin) -> Label {
        let source = origin.source().to_string();
        Label { subject: Subject::Definition(kind), source, name: name.clone() }
    }

    /// The label of a file that `source` has at `relative`.
    pub fn of_file(source: &Source, relative: &Utf8Path) -> Label {
        let name = with_slashes(relative).into();
        Label { subject: Subject::File, source: source.to_string(), name }
    }
}

/// A definition or a file, as it was when the owner approved it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Approved {
    /// What it goes by.
    pub label: Label,
    /// Where its file was. The approval holds wherever that is now.
    pub path: Option<Utf8PathBuf>,
    /// What it asked for, in words, so that a later review can tell what is new.
    pub asks: Vec<String>,
    /// Its content.
    pub fingerprint: Fingerprint,
}

impl Approved {
    /// The approval of `fingerprint`, which lies at `path`.
    pub fn new(label: Label, path: Option<&Utf8Path>, fingerprint: Fingerprint) -> Approved {
        Approved { label, path: path.map(Into::into), asks: Vec::new(), fingerprint }
    }

    /// The approval of `bytes` as an agent's notes, at `relative` below the project folder `base`.
    pub fn of_memory(base: &Utf8Path, relative: &Utf8Path, bytes: &[u8]) -> Approved {
        let label = Label::of_file(&Source::foreign("memory"), relative);
        let file = (relative.file_name().unwrap_or_default().to_owned(), Digest::of(bytes));
        Approved::new(label, Some(&base.join(relative)), Fingerprint::from_iter([file]))
    }
}

/// A label that the owner has revoked in one project, while other projects keep their approvals.
///
/// From then on, only an approval that was made in that project holds there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Revoked {
    /// What was revoked.
    pub label: Label,
    /// The top of the project.
    pub project: Utf8PathBuf,
}
