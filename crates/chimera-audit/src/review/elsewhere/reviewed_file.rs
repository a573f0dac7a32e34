//! One file that is no definition: what it asks for, and what an approval of it covers.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Label;
use chimera_model::text::mask_credentials;
use chimera_model::{Ask, AskKind, Digest, Source};

use crate::view::Named;

/// Comes between a place in a file and what tells several values there apart.
const SEPARATOR: &str = " #";

pub(in crate::review) struct ReviewedFile {
    pub(in crate::review) source: Source,
    pub(in crate::review) label: Label,
    pub(in crate::review) path: Utf8PathBuf,
    pub(in crate::review) entries: Vec<Entry>,
    /// The digest of each part that an approval covers, or `None` if one could not be hashed.
    pub(in crate::review) parts: Option<BTreeMap<String, Digest>>,
}

pub(in crate::review) struct Entry {
    pub(in crate::review) ask: Ask,
    /// The key of the part that asks.
    pub(in crate::review) part: String,
    pub(in crate::review) named: Vec<Named>,
}

/// The place in a file that the part with `key` has.
pub(in crate::review) fn place_of(key: &str) -> &str {
    key.rsplit_once(SEPARATOR).map_or(key, |(place, _)| place)
}

impl ReviewedFile {
    pub(super) fn new(source: Source, label: Label, path: &Utf8Path) -> ReviewedFile {
        let parts = Some(BTreeMap::new());
        ReviewedFile { source, label, path: path.to_owned(), entries: Vec::new(), parts }
    }

    /// Has an approval cover the value at `place`, which others may share, and gives its key.
    pub(super) fn cover_value(&mut self, place: &str, digest: Digest) -> String {
        let hex = digest.to_string();
        self.cover(
            format!("{}{SEPARATOR}{}", mask_credentials(place), &hex[hex.len() - 8..]),
            digest,
        )
    }

    /// Shows `asks`, and has an approval cover the whole file, whose content has `digest`.
    pub(super) fn show_whole(&mut self, digest: Digest, asks: impl IntoIterator<Item = Ask>) {
        let part = self.cover(self.path.file_name().unwrap_or_default().to_owned(), digest);
        self.show(&part, asks);
    }

    fn cover(&mut self, key: String, digest: Digest) -> String {
        if let Some(parts) = &mut self.parts {
            // Two values can be made to have one key, and then both must count.
            let part = parts.entry(key.clone()).or_insert(digest);
            if *part != digest {
                *part = Digest::of(format!("{part} {digest}").as_bytes());
            }
        }
        key
    }

    /// Shows `asks`, which all come from the part with the key `part`.
    pub(super) fn show(&mut self, part: &str, asks: impl IntoIterator<Item = Ask>) {
        let entry = |ask| Entry { ask, part: part.to_owned(), named: Vec::new() };
        self.entries.extend(asks.into_iter().map(entry));
    }

    /// Says `why` a change to it could not be seen, so that it cannot be approved.
    pub(super) fn refuse(&mut self, why: &str) {
        if self.parts.take().is_some() {
            let ask = Ask::new(AskKind::Unread, why, Some(&self.path));
            self.show("", [ask]);
        }
    }
}
