//! The keys that a kind of file knows.

use unicode_normalization::UnicodeNormalization;

use crate::syntax::line::MERGE;

/// What a key's value is, which decides how a broken one is recovered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Free text, which may run on over unindented lines.
    Prose,
    /// A word or a list of words.
    Word,
    /// Data that may hold keys of its own.
    Nested,
    /// A prompt or a host's own data, in which nothing is a restriction.
    Opaque,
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

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.mistaken_as.iter().copied().chain([self.name])
    }

    /// The fewest [`slips`] that turn one of its names into `written`.
    pub(crate) fn slips_to(&self, written: &str) -> Option<usize> {
        self.names().filter_map(|name| slips(written, name)).min()
    }
}

/// Groups of keys; an earlier group wins.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schema(pub(crate) &'static [&'static [Key]]);

/// The key that keeps a skill, a command or an agent from the model.
pub(crate) const MANUAL_ONLY: Key = Key::new("disable-model-invocation", Shape::Denial);

/// Keys that mean the same in every kind of file.
pub(crate) const COMMON: &[Key] = &[
    // A YAML merge can bring in any key, so it is guarded as a restriction is.
    Key::new(MERGE, Shape::Denial),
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
        exact
            .or_else(|| self.keys().find(|key| same_key(key.name, written)))
            .or_else(|| self.near_miss(written))
    }

    /// The nearest restriction, unless its opposite is almost as near, as for `encludedTools`.
    fn near_miss(self, written: &str) -> Option<&'static Key> {
        let restrictions = || self.keys().filter(|key| key.restricts());
        let near = restrictions().filter_map(|key| Some((key.slips_to(written)?, key)));
        let (slips, key) = near.min_by_key(|(slips, _)| *slips)?;
        let opposites = restrictions().filter(|other| other.shape != key.shape);
        let mut names = opposites.filter(|other| other.name != key.name).flat_map(Key::names);
        names.all(|name| distance(written, name) > slips + 1).then_some(key)
    }
}

/// `key` without case, punctuation and invisible characters.
pub(crate) fn fold(key: &str) -> String {
    // The Hangul fillers count as letters, but show nothing.
    let shows = |c: &char| c.is_alphanumeric() && !"\u{115F}\u{1160}\u{3164}\u{FFA0}".contains(*c);
    let plain = if key.is_ascii() { key.to_owned() } else { key.nfkc().collect() };
    plain.chars().filter(shows).map(|c| c.to_ascii_lowercase()).collect()
}

fn distance(a: &str, b: &str) -> usize {
    strsim::osa_distance(&fold(a), &fold(b))
}

/// How many slips turn `name` into `written`, if they are few enough to be slips.
pub(crate) fn slips(written: &str, name: &str) -> Option<usize> {
    let length = |key: &str| key.chars().filter(|c| c.is_alphanumeric()).count();
    let most = match length(name) {
        0 => return None,
        1..10 => 1,
        _ => 2,
    };
    let may_be_near = length(written).abs_diff(length(name)) <= most;
    may_be_near.then(|| distance(written, name)).filter(|&distance| distance <= most)
}
