//! `approved.toml`: the record of what the owner has approved.
//!
//! An `entry` is one approval, and a `set` is all of them. `format` reads and writes their TOML, and
//! `edit` changes the file.

mod edit;
mod entry;
mod format;
mod set;

pub use self::entry::{Approved, Label, Revoked, Subject};
pub use self::set::ApprovedSet;
