//! Finding where a body asks for a command's output or a file's contents.
//!
//! This looks at the body as it was written, so an argument cannot add or end a mark.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark<'a> {
    Shell(&'a str),
    File(&'a str),
    /// What opens a mark that nothing closes. The rest of the body is then only text.
    Unclosed(&'a str),
}

/// The length of a mark as it is written, and the mark.
pub(crate) type Span<'a> = (usize, Mark<'a>);

/// Reads the mark that the text starts with. It is asked at each sign of ASCII punctuation.
pub(crate) type MarkAt = fn(&str, Position) -> Option<Span<'_>>;

/// What comes before a mark.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    /// The character before it, which at the start of the body is a line break.
    pub(crate) previous: char,
    /// Whether it is in a block or a span of code.
    pub(crate) is_in_code: bool,
}

/// A sign of ASCII punctuation, in a text that another program may join to other texts.
#[derive(Clone, Copy)]
pub(crate) struct Sign<'a> {
    pub(crate) before: &'a str,
    /// The sign, and all that follows it.
    pub(crate) text: &'a str,
}

impl Sign<'_> {
    /// Whether it starts `opening`, or would if the right text were put after this one.
    pub(crate) fn may_start(self, opening: &str) -> bool {
        self.text.starts_with(opening) || opening.starts_with(self.text)
    }

    /// Whether it is an `@` that may name a file, as it does not in `me@a.io` or after a backtick.
    pub(crate) fn may_start_mention(self) -> bool {
        let Some(after) = self.text.strip_prefix('@') else { return false };
        !self.before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '`')
            && !after.starts_with([' ', '\n'])
    }

    /// Whether it may start `$ARGUMENTS` or `$2`.
    pub(crate) fn may_start_argument(self) -> bool {
        self.may_start("$ARGUMENTS")
            || self.text.strip_prefix('$').is_some_and(|after| after.starts_with(char::is_numeric))
    }
}

/// The marks of `body`, in order.
pub(crate) fn find(body: &str, mark_at: MarkAt) -> Vec<Mark<'_>> {
    let (mut marks, mut next) = (Vec::new(), 0);
    let (mut in_block, mut in_span) = (false, false);
    while let Some(skipped) =
        body[next..].bytes().position(|byte| byte.is_ascii_punctuation() || byte == b'\n')
    {
        let at = next + skipped;
        let (before, text) = body.split_at(at);
        let previous = before.chars().next_back().unwrap_or('\n');
        let position = Position { previous, is_in_code: in_block || in_span };
        if let Some((length, mark)) = mark_at(text, position) {
            marks.push(mark);
            next = at + length;
            continue;
        }
        let ticks = text.bytes().take_while(|&byte| byte == b'`').count();
        next = at + ticks.max(1);
        match ticks {
            0 => in_span &= !text.starts_with('\n'),
            1 | 2 => in_span = !in_span,
            _ => in_block = !in_block,
        }
    }
    marks.retain(|mark| !matches!(mark, Mark::Shell("") | Mark::File("")));
    marks
}

/// A command between `open` and `close`.
pub(crate) fn shell<'a>(text: &'a str, open: &'static str, close: &str) -> Option<Span<'a>> {
    Some(match text.strip_prefix(open)?.split_once(close) {
        Some((inside, after)) => (text.len() - after.len(), Mark::Shell(inside.trim())),
        None => (text.len(), Mark::Unclosed(open)),
    })
}

/// `@src/main.rs`, `@Makefile` or `@$1`, but not `@alice`.
pub(crate) fn mention<'a>(text: &'a str, open: &str, position: Position) -> Option<Span<'a>> {
    // In code, `@app.route` is a decorator and `@types/node` a package.
    if position.is_in_code {
        return None;
    }
    let word = word(text.strip_prefix(open)?);
    let path = word.trim_end_matches(['.', ':', '!', '?', '*']);
    let is_path = path.contains(['.', '/', '$']) || path.starts_with(char::is_uppercase);
    is_path.then_some((open.len() + word.len(), Mark::File(path)))
}

/// The start of `text` that could be a path. Ending at the next mark keeps a whole pass linear.
pub(crate) fn word(text: &str) -> &str {
    let end = text.char_indices().find(|&(at, c)| {
        c.is_whitespace() || "`,;\"'<>()@".contains(c) || text[at..].starts_with("#file:")
    });
    &text[..end.map_or(text.len(), |(at, _)| at)]
}
