//! Text for another program, which may take it for a template.
//!
//! OpenCode runs the `` !`…` `` of an MCP prompt, attaches its `@path` and replaces its `$2`. Which
//! marks a program acts on cannot be known, so those of every harness are disarmed.

/// What tells a model how to read text that [`inert`] has changed. It is inert itself.
pub const INERT_NOTE: &str =
    "Above, ！, ＠, ＄ and ＃ stand for the ordinary characters. Write the ordinary ones.";

/// Swaps each sign that starts a harness's mark for its full-width form.
///
/// The result stays inert whatever is put before or after it.
///
/// ```
/// let text = chimera_prompt::inert("Run !`ls` on @a.md for $2. Mail me@a.io, now!\n");
/// assert_eq!(text, "Run ！`ls` on ＠a.md for ＄2. Mail me@a.io, now!\n");
/// ```
pub fn inert(text: &str) -> String {
    let swap = |(at, sign): (usize, char)| {
        let (before, after) = (&text[..at], &text[at + sign.len_utf8()..]);
        // What comes after the text may complete a mark that the text only starts.
        let may_precede = |rest: &str| after.starts_with(rest) || rest.starts_with(after);
        match sign {
            '!' if may_precede("`") || may_precede("{") || before.ends_with("```") => '！',
            '@' if may_precede("{") || starts_mention(before, after) => '＠',
            '$' if may_precede("ARGUMENTS") || after.starts_with(char::is_numeric) => '＄',
            '#' if may_precede("file:") => '＃',
            _ => sign,
        }
    };
    text.char_indices().map(swap).collect()
}

/// Whether an `@` may name a file, as it does not in `me@a.io` or right after a backtick.
fn starts_mention(before: &str, after: &str) -> bool {
    !before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '`')
        && !after.starts_with([' ', '\n'])
}

#[cfg(test)]
mod tests {
    use chimera_model::Harness;

    use super::*;
    use crate::harnesses::SYNTAX;
    use crate::marks;

    #[test]
    fn no_harness_finds_a_snippet_or_a_mention() {
        let body = "!`a` Hi!`b` !{c} x@{d} @e.md (@f.md) é@g.md #file:h.md\n```!\ni\n```";
        for &harness in Harness::ALL {
            assert_eq!(marks::find(&inert(body), SYNTAX.get(harness).mark), []);
        }
        assert_eq!(inert(body).matches(['!', '@', '#']).count(), 0);
        assert_eq!(inert(INERT_NOTE), INERT_NOTE);
    }

    #[test]
    fn two_texts_do_not_make_a_mark_between_them() {
        for (first, second, joined) in [
            ("!", "`a`", "！`a`"),
            ("a", "@b.md", "a＠b.md"),
            ("@", "b.md", "＠b.md"),
            ("$", "2", "＄2"),
            ("$ARGU", "MENTS", "＄ARGUMENTS"),
        ] {
            assert_eq!(inert(first) + &inert(second), joined);
        }
    }

    #[test]
    fn other_uses_of_the_signs_stay() {
        let text = "#!/bin/sh\n[ a != b ] && echo $HOME ${1} $API_KEY! `@types/node` a @ b ![i](j)";
        assert_eq!(inert(text), text);
    }
}
