//! What an approval is for: the digests of a definition's files.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::str::FromStr;
use std::sync::Arc;

use sha2::{Digest as _, Sha256};

const PREFIX: &str = "sha256:";

/// A SHA-256 digest, which is written as `sha256:` and 64 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest([u8; 32]);

/// Text that is not a [`Digest`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected `{PREFIX}` and 64 hexadecimal digits")]
#[non_exhaustive]
pub struct InvalidDigest;

impl Digest {
    /// The digest of `bytes`.
    pub fn of(bytes: &[u8]) -> Digest {
        Digest(Sha256::digest(bytes).into())
    }

    /// The digest of all that `reader` gives, of which little is held at a time.
    pub fn of_reader(reader: impl Read) -> io::Result<Digest> {
        let (mut reader, mut whole) = (BufReader::with_capacity(1 << 16, reader), Sha256::new());
        loop {
            let part = reader.fill_buf()?;
            if part.is_empty() {
                return Ok(Digest(whole.finalize().into()));
            }
            whole.update(part);
            let length = part.len();
            reader.consume(length);
        }
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(PREFIX)?;
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl serde::Serialize for Digest {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Takes any case, with or without the prefix.
impl FromStr for Digest {
    type Err = InvalidDigest;

    fn from_str(text: &str) -> Result<Digest, InvalidDigest> {
        let text = text.trim().to_ascii_lowercase();
        let digits = text.strip_prefix(PREFIX).unwrap_or(&text).as_bytes();
        let digit = |byte: &u8| char::from(*byte).to_digit(16);
        let byte = |pair: &[u8]| u8::try_from(digit(&pair[0])? * 16 + digit(pair.get(1)?)?).ok();
        let bytes: Option<Vec<u8>> = digits.chunks(2).map(byte).collect();
        bytes.and_then(|bytes| bytes.try_into().ok()).map(Digest).ok_or(InvalidDigest)
    }
}

/// The digest of each file of one skill or agent, or of each part of a settings file.
///
/// A file is known by a key, which is usually its path below the skill's folder. No key says where
/// the definition lies, so a copy of it has the same fingerprint. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Fingerprint(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    whole: Digest,
    own: BTreeMap<String, Digest>,
    shared: BTreeMap<String, Fingerprint>,
}

impl Fingerprint {
    /// The fingerprint of its `own` files, and of the files in each `shared` folder under its key.
    ///
    /// A folder that a thousand skills use is then held once. Its digest is as if each had a copy.
    pub fn new(
        own: BTreeMap<String, Digest>,
        shared: BTreeMap<String, Fingerprint>,
    ) -> Fingerprint {
        // Approvals are stored, so this must never change. Each part has a fixed length.
        let mut whole = Sha256::new();
        for (key, digest) in merged(&own, &shared) {
            whole.update(Sha256::digest(&*key));
            whole.update(digest.0);
        }
        Fingerprint(Arc::new(Inner { whole: Digest(whole.finalize().into()), own, shared }))
    }

    /// The digest of all its keys and files together.
    pub fn digest(&self) -> Digest {
        self.0.whole
    }

    /// Each key with its file's digest, sorted.
    pub fn files(&self) -> impl Iterator<Item = (Cow<'_, str>, Digest)> {
        merged(&self.0.own, &self.0.shared).into_iter()
    }

    /// Those of its [files](Self::files) that it does not have by way of a shared folder.
    pub fn own_files(&self) -> impl Iterator<Item = (&str, Digest)> {
        self.0.own.iter().map(|(key, digest)| (key.as_str(), *digest))
    }

    /// Each folder that it may share with others, under its key.
    pub fn shared_folders(&self) -> impl Iterator<Item = (&str, &Fingerprint)> {
        self.0.shared.iter().map(|(key, folder)| (key.as_str(), folder))
    }

    /// The digest of the file under `key`.
    pub fn get(&self, key: &str) -> Option<Digest> {
        let in_folder = |(at, _)| self.0.shared.get(&key[..at])?.get(&key[at + 1..]);
        self.0.own.get(key).copied().or_else(|| key.match_indices('/').find_map(in_folder))
    }

    /// Whether one of its files has exactly these bytes.
    pub fn holds(&self, bytes: &[u8]) -> bool {
        self.has(Digest::of(bytes))
    }

    fn has(&self, wanted: Digest) -> bool {
        self.0.own.values().any(|digest| *digest == wanted)
            || self.0.shared.values().any(|folder| folder.has(wanted))
    }
}

fn merged<'a>(
    own: &'a BTreeMap<String, Digest>,
    shared: &BTreeMap<String, Fingerprint>,
) -> Vec<(Cow<'a, str>, Digest)> {
    let mut files = Vec::from_iter(own.iter().map(|(key, digest)| (Cow::from(key), *digest)));
    for (key, folder) in shared {
        files.extend(
            folder.files().map(|(below, digest)| ([key, "/", &below].concat().into(), digest)),
        );
    }
    files.sort();
    files.dedup();
    files
}

impl PartialEq for Fingerprint {
    fn eq(&self, other: &Fingerprint) -> bool {
        self.digest() == other.digest()
    }
}

impl Eq for Fingerprint {}

impl FromIterator<(String, Digest)> for Fingerprint {
    fn from_iter<I: IntoIterator<Item = (String, Digest)>>(files: I) -> Fingerprint {
        Fingerprint::new(BTreeMap::from_iter(files), BTreeMap::new())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ABC: &str = "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    #[test]
    fn a_digest_is_read_as_it_is_written() {
        let digest = Digest::of(b"abc");
        assert_eq!(digest.to_string(), ABC);
        for text in [ABC, &ABC[7..], &format!(" {}\n", ABC.to_uppercase())] {
            assert_eq!(text.parse(), Ok(digest));
        }
        for text in ["", &ABC[..70], &format!("{ABC}0"), &ABC.replace("ba78", "+aé")] {
            assert_eq!(text.parse::<Digest>(), Err(InvalidDigest));
        }
    }

    #[test]
    fn the_digest_of_the_whole_is_fixed() {
        let files =
            [("b", "2"), ("a", "1")].map(|(key, text)| (key.into(), Digest::of(text.as_ref())));
        assert_eq!(
            Fingerprint::from_iter(files).digest().to_string(),
            "sha256:3cc1a5f59376cd55ed9e207061a0ba44955b228b77ac607e7f68c0d2fb83480b"
        );
    }
}
