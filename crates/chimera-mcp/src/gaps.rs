//! Leaving room in a prompt for words that the client puts in afterwards.
//!
//! OpenCode fetches a prompt once, with `$1` for its argument. It later replaces each `$N` with a
//! typed word, and the highest with all that are left. Until the text around them is inert, the
//! places of those marks are held by characters that no text has a use for.

use chimera_interop::{Arguments, Skill};
use chimera_prompt::{inert, inert_after_unknown};

/// What such a client sends in place of the words.
pub(crate) const DEFERRED: &str = "$1";
const GAPS: [char; 9] = [
    '\u{FDD0}', '\u{FDD1}', '\u{FDD2}', '\u{FDD3}', '\u{FDD4}', '\u{FDD5}', '\u{FDD6}', '\u{FDD7}',
    '\u{FDD8}',
];

/// The arguments to activate `skill` with.
///
/// The client empties a `$2` that gets no word, and that may be awk's. So only a skill that says
/// that it takes arguments gets a gap for each word.
pub(crate) fn arguments(skill: &Skill) -> Arguments {
    let takes_words = skill.arguments().is_some() || skill.argument_hint().is_some();
    let gaps = if takes_words { &GAPS[..] } else { &GAPS[..1] };
    Vec::from_iter(gaps.iter().map(char::to_string)).into()
}

/// Makes `text` inert between its gaps. A sign beside a gap could otherwise join a word into a mark.
pub(crate) fn inert_between(text: &str) -> String {
    let disarm = |(number, piece): (usize, &str)| {
        let before = piece.trim_end_matches(GAPS);
        let disarmed = if number == 0 { inert(before) } else { inert_after_unknown(before) };
        disarmed + &piece[before.len()..]
    };
    text.split_inclusive(GAPS).enumerate().map(disarm).collect()
}

/// Puts the client's marks into the gaps.
pub(crate) fn mark(mut text: String) -> String {
    // Where the last two only occur together, one mark does for both, and leaves no stray space.
    for pair in GAPS.windows(2).rev() {
        let together = format!("{} {}", pair[0], pair[1]);
        if text.matches(pair).count() != 2 * text.matches(&together).count() {
            break;
        }
        text = text.replace(&together, &pair[0].to_string());
    }
    for (number, gap) in (1..).zip(GAPS) {
        text = text.replace(gap, &format!("${number}"));
    }
    text
}
