//! The stamp at the top of an exported file. It is a stored format, so a change needs a new version.
//!
//! ```text
//! # Exported by chimera-interop, v1: reviewer from ../../.claude/agents/reviewer.md to opencode sha256:…
//! ```
//!
//! The digest is that of the whole file without the digest itself.

use std::borrow::Cow;
use std::ops::Range;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{Decoded, join_locally, join_plainly};
use chimera_model::text::windows;
use chimera_model::{Digest, Harness, Name};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const MARK: &str = "# Exported by chimera-interop, v1: ";
/// Enough for a byte-order mark, the line `---` and the mark, even in UTF-16.
const START_BYTES: usize = 96;
const ADVICE: &str =
    "# Edit the source and export again, or delete these comments to make this file your own.";
/// No harness gives a meaning to what this leaves as it is.
const IN_WORD: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'/').remove(b':').remove(b'~');
const IN_PROSE: &AsciiSet = &IN_WORD
    .remove(b' ')
    .remove(b',')
    .remove(b';')
    .remove(b'(')
    .remove(b')')
    .remove(b'*')
    .remove(b'\'');

/// What an exported file says of itself. Anyone can write one, so it proves nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    /// The agent's name in a scan.
    pub name: Name,
    /// Its file, from `~` or from the export's real folder; or else [`NO_FILE`](Self::NO_FILE).
    pub source: String,
    /// The harness that it was written for.
    pub target: Harness,
}

/// Whose a file in the target's folder is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// It has no stamp, or one that this version cannot read.
    Foreign,
    /// It has changed since it was exported.
    Edited(Stamp),
    /// It is as it was exported, with this digest.
    Exported(Stamp, Digest),
}

impl Stamp {
    /// The source of an agent that a host holds in memory.
    pub const NO_FILE: &str = "memory";

    /// The stamp of the file that holds `bytes`, whether or not that was edited.
    pub(crate) fn on(bytes: &[u8]) -> Option<Stamp> {
        let start = Decoded::new(&bytes[..bytes.len().min(START_BYTES)]);
        if !start.as_str().contains(MARK) {
            return None;
        }
        Some(Stamp::find(Decoded::new(bytes).as_str())?.0)
    }

    /// Where its source is, if the exported file really lies in `dir`.
    pub fn source_path(&self, dir: &Utf8Path, home: Option<&Utf8Path>) -> Option<Utf8PathBuf> {
        match self.source.strip_prefix("~/") {
            Some(below) => Some(join_locally(home?, below)),
            // Whether a source on another machine is gone cannot be known without going there.
            None if windows::is_on_other_share(self.source.as_str().into(), dir) => None,
            None => (self.source != Stamp::NO_FILE).then(|| join_plainly(dir, &self.source)),
        }
    }

    /// `text` with this stamp and a note of what the agent has `gained`, and the digest of that.
    pub fn put_on(&self, text: &str, gained: &[String]) -> (String, Digest) {
        let (start, rest) = text.split_at(offset_in(text));
        let [name, source] = [self.name.as_str(), &self.source].map(|word| escape(word, IN_WORD));
        let before = format!("{start}{MARK}{name} from {source} to {} ", self.target);
        let mut after = format!("\n{ADVICE}\n");
        if !gained.is_empty() {
            let gained = escape(&gained.join(", "), IN_PROSE);
            after += &format!("# This is wider than its source. It gained: {gained}\n");
        }
        after += rest;
        let digest = digest_of(&before, Decoded::new(after.as_bytes()).as_str());
        (format!("{before}{digest}{after}"), digest)
    }

    /// The stamp of `text`, and where its digest is written.
    fn find(text: &str) -> Option<(Stamp, Range<usize>)> {
        let start = offset_in(text);
        let line = text[start..].lines().next()?;
        let words = Vec::from_iter(line.strip_prefix(MARK)?.split(' '));
        let [name, "from", source, "to", target, digest] = words[..] else { return None };
        let plain = |word| percent_decode_str(word).decode_utf8().ok().map(Cow::into_owned);
        let (name, source, target) = (plain(name)?.into(), plain(source)?, target.parse().ok()?);
        let end = start + line.len();
        Some((Stamp { name, source, target }, end - digest.len()..end))
    }
}

impl Provenance {
    /// Line ends and a byte-order mark are no edits, since git and editors change them unasked.
    pub fn of(bytes: &[u8]) -> Provenance {
        let decoded = Decoded::new(bytes);
        let text = decoded.as_str();
        let Some((stamp, written)) = Stamp::find(text) else { return Provenance::Foreign };
        let digest = digest_of(&text[..written.start], &text[written.end..]);
        if text[written].parse() == Ok(digest) {
            Provenance::Exported(stamp, digest)
        } else {
            Provenance::Edited(stamp)
        }
    }
}

/// A stamp lies at the top of a header, or else of the whole file.
fn offset_in(text: &str) -> usize {
    if text.starts_with("---\n") { "---\n".len() } else { 0 }
}

fn digest_of(before: &str, after: &str) -> Digest {
    Digest::of([before, after].concat().as_bytes())
}

/// Some harnesses end a header at the first `---`, even in the middle of a comment.
fn escape(text: &str, escaped: &'static AsciiSet) -> String {
    utf8_percent_encode(text, escaped).to_string().replace("--", "-%2D")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stamp(name: &str) -> Stamp {
        Stamp { name: name.into(), source: format!("../{name}.md"), target: Harness::OpenCode }
    }

    #[test]
    fn any_name_stays_inside_the_comment_and_is_read_back() {
        for name in
            ["a", "a\ntools: Bash", "-----", "{file:~/.ssh/id}", "${X} `y` @z", "é\u{2028}%41"]
        {
            let (text, digest) = stamp(name).put_on("---\nmode: subagent\n---\n", &[name.into()]);
            assert_eq!(text.lines().filter(|line| !line.starts_with("# ")).count(), 3, "{text}");
            assert_eq!(text.matches("---").count(), 2, "{text}");
            assert!(text.is_ascii() && !text.contains(['{', '$', '`', '@']), "{text}");
            assert_eq!(Provenance::of(text.as_bytes()), Provenance::Exported(stamp(name), digest));
        }
    }

    #[test]
    fn only_line_ends_and_a_byte_order_mark_are_no_edits() {
        let (text, digest) = stamp("a").put_on("name = \"a\"\nbody = '''b\r\nc'''\n", &[]);
        let saved = format!("\u{FEFF}{}", text.replace("\r\n", "\n").replace('\n', "\r\n"));
        assert_eq!(Provenance::of(saved.as_bytes()), Provenance::Exported(stamp("a"), digest));
        for edited in
            [format!("{text}\n"), text.replace("Edit", "edit"), text.replace("/a.", "/b.")]
        {
            assert!(matches!(Provenance::of(edited.as_bytes()), Provenance::Edited(_)), "{edited}");
        }
        for foreign in [format!("\n{text}"), text.replace("v1:", "v2:"), String::new()] {
            assert_eq!(Provenance::of(foreign.as_bytes()), Provenance::Foreign, "{foreign}");
        }
    }
}
