/// One thing that a [`Harness`](crate::Harness)'s own loader asks of a skill.
///
/// A rule about a key's value holds if the key is absent. A skill with no `name` has its folder's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SkillRule {
    /// The harness fills this folder itself, so no later rule about places applies below it. A
    /// skill's own folder cannot have its name, in any case.
    Downloads(&'static str),
    /// The file does not lie directly in the skills folder.
    OwnFolder,
    /// At most this many folders lie between the skills folder and the file.
    MaxDepth(usize),
    /// None of those folders starts with a dot.
    NotHidden,
    /// None of those folders has this name.
    NotIn(&'static str),
    /// Its folder's name has no angle bracket, and no character that cannot be seen.
    PlainFolderName,
    /// It does not lie inside another skill's folder.
    NotNested,
    /// The file is not a link, though its folder may be.
    NotLinked,
    /// The file has at most this many bytes.
    MaxBytes(usize),
    /// The whole file is valid UTF-8, with no byte-order mark.
    PlainUtf8,
    /// The file is not UTF-16.
    NotUtf16,
    /// The header has this key.
    Has(&'static str),
    /// The key's value is a string.
    Text(&'static str),
    /// The key's value is a string, or is left out.
    TextOrNull(&'static str),
    /// The key's value is a string, or a list of strings.
    TextOrList(&'static str),
    /// The key's value is a boolean. The one given here is the one that allows less.
    Bool(&'static str, bool),
    /// The key's value has at most this many characters.
    MaxChars(&'static str, usize),
    /// The key's value has at most this many UTF-16 units, of which an emoji takes two.
    MaxUtf16Units(&'static str, usize),
    /// The name starts with an ASCII letter or digit, and has only those, spaces and `-_.:`.
    AsciiName,
}
