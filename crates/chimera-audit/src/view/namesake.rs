use camino::Utf8PathBuf;
use foldhash::HashMap;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::compare::{ComparedFile, Likeness};

/// Another skill of the same name, prefixes aside, and how a skill compares with it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Namesake {
    /// The file of the first skill that it is a copy of, or else of the first of its name.
    pub path: Utf8PathBuf,
    /// How it compares with that one.
    pub likeness: Likeness,
}

impl Serialize for Namesake {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_copy = self.likeness == Likeness::Copy;
        let mut fields = serializer.serialize_struct("Namesake", 3)?;
        fields.serialize_field("path", &self.path)?;
        fields.serialize_field("is_copy", &is_copy)?;
        fields.serialize_field("difference", &(!is_copy).then(|| self.likeness.to_string()))?;
        fields.end()
    }
}

/// The position of each of `files` that has a namesake before it, with that namesake.
pub(super) fn namesakes(files: &[&ComparedFile]) -> Vec<(usize, Namesake)> {
    let (mut by_name, mut by_digest) = (HashMap::default(), HashMap::default());
    let mut found = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let Some((path, version)) = file.origin().path().zip(file.version.as_deref()) else {
            continue;
        };
        let (name, own) = (file.name().bare(), (index, path, version));
        let copy =
            version.digest.map(|digest| *by_digest.entry((name.clone(), digest)).or_insert(own));
        let first = *by_name.entry(name).or_insert(own);
        let (earlier, path, other) = copy.filter(|(at, ..)| *at < index).unwrap_or(first);
        if earlier < index {
            found.push((index, Namesake { path: path.into(), likeness: version.likeness(other) }));
        }
    }
    found
}
