use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use camino::Utf8Path;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use wildmatch::WildMatchPattern;

use crate::text::is_zero_width;

const HANDLE_CHARS: usize = 128;

/// The name of a skill or agent: kept as written, compared whatever its case or Unicode form.
#[derive(Clone)]
pub struct Name {
    text: Box<str>,
    /// Absent where it would equal `text`, as it does for most names.
    folded: Option<Box<str>>,
}

impl Name {
    /// The name as written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The name without its `plugin:` prefixes.
    pub fn bare(&self) -> Name {
        Name::from(self.text.rsplit(':').next().unwrap_or_default())
    }

    /// The name, then without its first prefix, and then [bare](Self::bare): `a:b:c`, `b:c`, `c`.
    pub fn shortenings(&self) -> [Name; 3] {
        let rest = self.text.split_once(':').map_or(&*self.text, |(_, rest)| rest);
        [self.clone(), rest.into(), self.bare()]
    }

    /// The prefix for the nested folder `dir`, such as `apps/web`. Each part is made a [`Handle`].
    pub fn of_folder(dir: &Utf8Path) -> Name {
        Vec::from_iter(dir.iter().map(|part| Handle::lossy(part).to_string())).join("/").into()
    }

    /// Whether it fits `pattern`, in which `*` stands for any text.
    pub fn fits(&self, pattern: &Name) -> bool {
        if !pattern.key().contains('*') {
            return self == pattern;
        }
        // No name holds a NUL, so `?` is left an ordinary character.
        WildMatchPattern::<'*', '\0'>::new(pattern.key()).matches(self.key())
    }

    fn key(&self) -> &str {
        self.folded.as_deref().unwrap_or(&self.text)
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Name {
        let plain = text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
        // A character of no width must not make a look-alike of someone else's name, and macOS
        // spells an accent in a folder's name as two characters.
        let fold = || {
            let seen = text.chars().filter(|&c| !is_zero_width(c));
            seen.nfkc().flat_map(char::to_lowercase).nfc().collect::<String>().into()
        };
        let folded = (!plain).then(fold);
        Name { text: text.into(), folded }
    }
}

impl From<String> for Name {
    fn from(text: String) -> Name {
        text.as_str().into()
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl serde::Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl From<Handle> for Name {
    fn from(handle: Handle) -> Name {
        handle.0
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Name) -> bool {
        self.key() == other.key()
    }
}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.key() == Name::from(other).key()
    }
}

impl Eq for Name {}

impl Ord for Name {
    fn cmp(&self, other: &Name) -> Ordering {
        self.key().cmp(other.key())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Name) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.text, f)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

/// A name that is safe in a path, a prompt and a command line.
///
/// It holds letters and digits of any script, `-`, `_` and `.`, starts with a
/// letter or digit, and has at most 128 characters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(Name);

/// Text that is not a [`Handle`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not a handle: use at most {HANDLE_CHARS} letters, digits, `-`, `_` and `.`, \
     starting with a letter or digit"
)]
pub struct InvalidHandle(String);

impl Handle {
    /// Accepts `text` if it is a handle as it stands.
    pub fn new(text: &str) -> Result<Handle, InvalidHandle> {
        let valid = text.starts_with(char::is_alphanumeric)
            && text.chars().all(is_handle_char)
            && text.chars().count() <= HANDLE_CHARS;
        if valid { Ok(Handle(text.into())) } else { Err(InvalidHandle(text.to_owned())) }
    }

    /// Makes a handle of any text: each run of other characters becomes one `-`.
    pub fn lossy(text: &str) -> Handle {
        Handle::new(text).unwrap_or_else(|_| {
            let words: Vec<&str> = text
                .trim_start_matches(|c: char| !c.is_alphanumeric())
                .split(|c| !is_handle_char(c))
                .filter(|word| !word.is_empty())
                .collect();
            let joined: String = words.join("-").chars().take(HANDLE_CHARS).collect();
            Handle(if joined.is_empty() { "unnamed" } else { &joined }.into())
        })
    }

    /// The handle as a name, to compare with others.
    pub fn as_name(&self) -> &Name {
        &self.0
    }

    /// The handle as written.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

fn is_handle_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_' | '.') || is_combining_mark(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn handles_take_any_script_and_nothing_that_leaves_a_folder() {
        for good in ["a", "3000", "v1.2_x-y", "技能", "हिन्दी", "cafe\u{301}"] {
            assert!(Handle::new(good).is_ok(), "{good}");
        }
        for bad in ["", "..", "-a", ".a", "a b", "a/b", "a\\b", "a:b", "a\n", &"a".repeat(129)] {
            assert!(Handle::new(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn any_text_can_be_made_a_handle() {
        assert_eq!(Handle::lossy("_My Skill (old)").as_str(), "My-Skill-old");
        assert_eq!(Handle::lossy("🎉").as_str(), "unnamed");
        assert_eq!(Handle::lossy(&"é".repeat(200)).as_str().chars().count(), HANDLE_CHARS);
    }

    #[test]
    fn names_ignore_case_and_how_an_accent_is_spelled() {
        assert_eq!(Name::from("CAFÉ"), Name::from("cafe\u{301}"));
        assert_eq!(Name::from("ｄｅ\u{2060}Ploy"), Name::from("deploy"));
        assert_ne!(Name::from("café"), Name::from("cafe"));
        assert!(Name::from("cafe\u{301}-menu").fits(&"CAFÉ-*".into()));
    }
}
