//! What the files that are no definitions ask of other harnesses.
//!
//! A `search` goes through the folders that harnesses read from. Such a base is any folder of a repository, or one of the `plugins`.
//! Its `settings` are read key by key, and lead to the files that their `path_words` have `named`. A `listing` of
//! its folders gives the rest, and each of those is harmless or is shown `whole`. JSON that lies
//! anywhere else may be one of the `templates`. Each ends as a [`ReviewedFile`], as do the `gaps` in a scan.

mod codex_rules;
mod gaps;
mod listing;
mod named;
mod path_words;
mod plugins;
mod reviewed_file;
mod search;
mod settings;
mod templates;
mod whole;

pub(super) use self::gaps::of_gaps;
pub(super) use self::reviewed_file::{ReviewedFile, place_of};
pub(super) use self::search::{Search, label};
