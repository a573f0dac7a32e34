//! The keys that a kind of file knows.

/// What a key's value is, which decides how a broken one is recovered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Free text, which may run on over unindented lines.
    Prose,
    /// A word or a list of words.
    Word,
    /// Data that may hold keys of its own.
    Nested,
    /// A restriction that gives more as it gets longer.
    Allowance,
    /// A restriction that gives less as it gets longer.
    Denial,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Key {
    pub(crate) name: &'static str,
    pub(crate) shape: Shape,
    /// Wrong names that people use for it.
    pub(crate) mistaken_as: &'static [&'static str],
}

impl Key {
    pub(crate) const fn new(name: &'static str, shape: Shape) -> Key {
        Key { name, shape, mistaken_as: &[] }
    }

    pub(crate) fn restricts(&self) -> bool {
        matches!(self.shape, Shape::Allowance | Shape::Denial)
    }
}

/// Groups of keys; an earlier group wins.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schema(pub(crate) &'static [&'static [Key]]);

/// Keys that mean the same in every kind of file.
pub(crate) const COMMON: &[Key] = &[
    // A YAML merge can bring in any key, so it is guarded as a restriction is.
    Key::new(crate::header::MERGE, Shape::Denial),
    Key::new("name", Shape::Word),
    Key::new("description", Shape::Prose),
    Key::new("model", Shape::Word),
    Key::new("effort", Shape::Word),
    Key::new("background", Shape::Word),
    Key::new("hooks", Shape::Nested),
    Key::new("metadata", Shape::Nested),
    Key::new("license", Shape::Word),
    Key::new("version", Shape::Word),
    Key::new("author", Shape::Nested),
    Key::new("tags", Shape::Nested),
];

fn letters(key: &str) -> impl Iterator<Item = u8> {
    key.bytes().filter(|byte| !b"-_ ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
}

/// Whether two keys differ only in case, `-`, `_` and spaces.
pub(crate) fn same_key(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

impl Schema {
    pub(crate) fn keys(self) -> impl Iterator<Item = &'static Key> {
        self.0.iter().flat_map(|group| group.iter())
    }

    /// The key that `written` stands for.
    ///
    /// A slip counts only for a restriction, which must not be lost to one.
    pub(crate) fn find(self, written: &str) -> Option<&'static Key> {
        let exact = self.keys().find(|key| key.name == written);
        exact.or_else(|| self.keys().find(|key| same_key(key.name, written))).or_else(|| {
            let restrictions = self.keys().filter(|key| key.restricts());
            let distances = restrictions.filter_map(|key| {
                let names = key.mistaken_as.iter().chain([&key.name]);
                Some((names.filter_map(|name| slips(written, name)).min()?, key))
            });
            distances.min_by_key(|(distance, _)| *distance).map(|(_, key)| key)
        })
    }
}

/// How many slips turn `name` into `written`, if they are few enough to be slips.
pub(crate) fn slips(written: &str, name: &str) -> Option<usize> {
    let length = letters(name).count();
    let most = if length < 10 { 1 } else { 2 };
    if letters(written).count().abs_diff(length) > most {
        return None;
    }
    let fold = |key| String::from_utf8_lossy(&letters(key).collect::<Vec<u8>>()).into_owned();
    Some(strsim::osa_distance(&fold(written), &fold(name))).filter(|&distance| distance <= most)
}
