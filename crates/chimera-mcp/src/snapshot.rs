//! What one scan gives the server.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use chimera_interop::fs::Metadata;
use chimera_interop::{
    Catalog, Cause, Harness, Interop, Kind, SearchIndex, Session, Skill, Utf8PathBuf, Vocabulary,
};
use chimera_model::text;
use chimera_prompt::Inventory;

/// Characters of a client's own words that an error repeats.
const ECHO_CHARS: usize = 200;

pub(crate) struct Snapshot {
    pub(crate) catalog: Catalog,
    pub(crate) session: Session,
    served: Arc<Served>,
    /// The folders and settings files that decided the scan, as they were just after it.
    stamps: Vec<(Utf8PathBuf, Option<Metadata>)>,
}

/// What is kept for as long as scans find the same skills.
struct Served {
    skills: Vec<Skill>,
    index: OnceLock<SearchIndex>,
}

impl Snapshot {
    pub(crate) fn scan(
        interop: &Interop,
        except: Option<Harness>,
        last: Option<&Snapshot>,
    ) -> Snapshot {
        let catalog = interop.scan_only(Kind::Skill);
        let stamps = catalog.watch_paths().into_iter();
        let stamps =
            stamps.map(|path| (path.to_owned(), interop.file_system().follow(path).ok())).collect();
        // What the harness has can change while the catalog does not, so it is asked each time.
        let skills = match except {
            Some(harness) => Cow::Owned(interop.skills_lacked_by(harness, &catalog)),
            None => Cow::Borrowed(catalog.skills()),
        };
        let served = match last.filter(|last| last.skills() == &*skills) {
            Some(last) => Arc::clone(&last.served),
            None => Arc::new(Served { skills: skills.into_owned(), index: OnceLock::new() }),
        };
        // A rule can remove the `Skill` tool only from a session that offers it.
        let session = interop.session(Vocabulary::Claude.tools(["Skill"]));
        Snapshot { catalog, session, served, stamps }
    }

    /// Whether the settings are the same, and nothing was put right into a root or taken from it.
    pub(crate) fn looks_current(&self, interop: &Interop) -> bool {
        self.stamps.iter().all(|(path, then)| {
            match (interop.file_system().follow(path).ok(), then) {
                (Some(now), Some(then)) => now.is_unchanged_since(then),
                (now, then) => now == *then,
            }
        })
    }

    /// The skills that are served, to the model or to the owner.
    pub(crate) fn skills(&self) -> &[Skill] {
        &self.served.skills
    }

    pub(crate) fn skills_for_model(&self) -> impl Iterator<Item = &Skill> {
        self.skills().iter().filter(|skill| self.session.require_for_model(*skill).is_ok())
    }

    pub(crate) fn inventory(&self) -> Inventory<'_> {
        Inventory::new(self.skills_for_model())
    }

    pub(crate) fn index(&self) -> &SearchIndex {
        self.served.index.get_or_init(|| SearchIndex::new(self.skills()))
    }

    /// Finds a served skill.
    ///
    /// A model may read the error. The catalog's own would suggest skills that are not served, and
    /// say how to switch one on.
    pub(crate) fn skill(&self, name: &str) -> Result<&Skill, String> {
        let why = match self.catalog.skill(name) {
            Ok(skill) if self.skills().iter().any(|served| served.name() == skill.name()) => {
                return Ok(skill);
            }
            Ok(_) => "is not served, because this harness loads it by itself or switches it off",
            Err(error) => match error.cause() {
                Cause::NotFound => "was not found; `search_skills` gives the names",
                Cause::Ambiguous => "is ambiguous; give its whole name, with its prefix",
                Cause::Disabled => "is switched off",
                Cause::Unapproved => "is not approved; the owner has to review it",
                _ => "cannot be loaded; the owner has to check its file",
            },
        };
        Err(format!("the skill `{}` {why}", echo(name)))
    }
}

/// A client's own words, fit for a message.
pub(crate) fn echo(words: &str) -> String {
    text::one_line(&text::shorten(words, ECHO_CHARS))
}
