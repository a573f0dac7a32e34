//! Finding where a body asks for a command's output or a file's contents.
//!
//! This looks at the body as it was written, so an argument cannot add or end a mark.

use chimera_model::Harness;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark<'a> {
    Shell(&'a str),
    File(&'a str),
    /// What opens a mark that nothing closes. The rest of the body is then only text.
    Unclosed(&'a str),
}

/// A mark and its length.
type Match<'a> = Option<(usize, Mark<'a>)>;

/// The marks of `body`, in order.
pub(crate) fn find(body: &str, harness: Harness) -> Vec<Mark<'_>> {
    let (mut marks, mut next) = (Vec::new(), 0);
    let (mut in_block, mut in_span) = (false, false);
    for (at, _) in body.match_indices(['!', '@', '#', ']', '`', '\n']) {
        if at < next {
            continue;
        }
        let (before, text) = body.split_at(at);
        let previous = before.chars().next_back().unwrap_or('\n');
        // In code, `@app.route` is a decorator and `@types/node` a package.
        let is_prose = !in_block && !in_span;
        let found = match harness {
            Harness::Claude if previous.is_whitespace() => shell(text, "```!", "```")
                .or_else(|| shell(text, "!`", "`"))
                .or_else(|| mention(text, "@").filter(|_| is_prose)),
            Harness::OpenCode if !previous.is_alphanumeric() && previous != '`' => {
                shell(text, "!`", "`").or_else(|| mention(text, "@").filter(|_| is_prose))
            }
            Harness::Gemini => {
                braced(text, "!{", Mark::Shell).or_else(|| braced(text, "@{", Mark::File))
            }
            Harness::Copilot if is_prose => link(text).or_else(|| mention(text, "#file:")),
            _ => None,
        };
        if let Some((length, mark)) = found {
            marks.push(mark);
            next = at + length;
            continue;
        }
        let ticks = text.bytes().take_while(|&byte| byte == b'`').count();
        next = at + ticks;
        match ticks {
            0 => in_span &= !text.starts_with('\n'),
            1 | 2 => in_span = !in_span,
            _ => in_block = !in_block,
        }
    }
    marks.retain(|mark| !matches!(mark, Mark::Shell("") | Mark::File("")));
    marks
}

fn shell<'a>(text: &'a str, open: &'static str, close: &str) -> Match<'a> {
    Some(match text.strip_prefix(open)?.split_once(close) {
        Some((inside, after)) => (text.len() - after.len(), Mark::Shell(inside.trim())),
        None => (text.len(), Mark::Unclosed(open)),
    })
}

/// Gemini CLI's `!{…}` or `@{…}`, in which braces nest.
fn braced<'a>(text: &'a str, open: &'static str, mark: fn(&'a str) -> Mark<'a>) -> Match<'a> {
    let inside = text.strip_prefix(open)?;
    let mut depth = 1;
    let end = inside.bytes().position(|byte| {
        depth += isize::from(byte == b'{') - isize::from(byte == b'}');
        depth == 0
    });
    Some(match end {
        Some(end) => (open.len() + end + "}".len(), mark(inside[..end].trim())),
        None => (text.len(), Mark::Unclosed(open)),
    })
}

/// `@src/main.rs`, `@Makefile` or `@$1`, but not `@alice`.
fn mention<'a>(text: &'a str, open: &str) -> Match<'a> {
    let word = word(text.strip_prefix(open)?);
    let path = word.trim_end_matches(['.', ':', '!', '?', '*']);
    let is_path = path.contains(['.', '/', '$']) || path.starts_with(char::is_uppercase);
    is_path.then_some((open.len() + word.len(), Mark::File(path)))
}

/// The target of a Markdown link, unless that is an address or a heading.
fn link(text: &str) -> Match<'_> {
    let target = word(text.strip_prefix("](")?);
    let path = target.split('#').next().filter(|path| !path.contains(':'))?;
    Some(("](".len() + target.len(), Mark::File(path)))
}

/// The start of `text` that could be a path. Ending at the next mark keeps a whole pass linear.
fn word(text: &str) -> &str {
    let end = text.char_indices().find(|&(at, c)| {
        c.is_whitespace() || "`,;\"'<>()@".contains(c) || text[at..].starts_with("#file:")
    });
    &text[..end.map_or(text.len(), |(at, _)| at)]
}

#[cfg(test)]
mod tests {
    use super::Mark::{File, Shell, Unclosed};
    use super::*;

    #[test]
    fn each_harness_has_marks_of_its_own() {
        let body =
            "!`a` (!`b`) Hi!`c` !{d {e}} @{f} @g.md, me@h.io @alice [i](j.md#k) [l](https://m)";
        assert_eq!(find(body, Harness::Claude), [Shell("a"), File("g.md")]);
        assert_eq!(find(body, Harness::OpenCode), [Shell("a"), Shell("b"), File("g.md")]);
        assert_eq!(find(body, Harness::Gemini), [Shell("d {e}"), File("f")]);
        assert_eq!(find(body, Harness::Copilot), [File("j.md")]);
        assert_eq!(find(body, Harness::Cursor), []);
    }

    #[test]
    fn code_holds_snippets_but_no_files() {
        let body = "```py\n@app.get\n!`a`\n```\n`npm i @x/y` @Makefile.\n```!\nb\n```\n!`c @d.md";
        let marks = [Shell("a"), File("Makefile"), Shell("b"), Unclosed("!`")];
        assert_eq!(find(body, Harness::Claude), marks);
    }
}
