//! Ranks skills against a query: a whole task description, two words, or a part of a name.
//!
//! It reads each skill's name, description and `when_to_use`, in any script. This
//! crate never touches the disk or the environment.
//!
//! ```
//! use chimera_search::{Handle, Origin, Scope, SearchIndex, Skill, Source};
//!
//! let origin = Origin::new(Scope::User, Source::native("chimera"));
//! let index = SearchIndex::new(&[
//!     Skill::new(Handle::new("release")?, "Tag and publish a version", origin.clone()),
//!     Skill::new(Handle::new("triage")?, "Bisect a flaky test", origin),
//! ]);
//!
//! let matches = index.search("Our tests fail about one run in ten");
//! assert_eq!(matches.iter().map(|skill| skill.name()).collect::<Vec<_>>(), ["triage"]);
//! # Ok::<(), chimera_search::InvalidHandle>(())
//! ```

mod bm25;
mod english;
mod index;
mod names;
mod words;

pub use chimera_model::{Handle, InvalidHandle, Origin, Scope, Skill, Source};
pub use index::SearchIndex;
