//! Splitting a Markdown file into its header and its body.

use std::ops::Range;

use chimera_fs::Decoded;
use chimera_model::limits::HEADER_BYTES;
use chimera_model::{Code, Diagnostic};

use super::line::{Line, lines};
use crate::parsed::Report;

/// Where the parts of a file lie.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub(crate) header: Option<Range<usize>>,
    pub(crate) body: Range<usize>,
    /// A comment or code fence that the file starts with, and that a header may follow.
    pub(crate) preamble: Option<Range<usize>>,
}

fn is_fence(line: &Line<'_>) -> bool {
    line.text.starts_with("---") && line.text.trim_end().bytes().all(|byte| byte == b'-')
}

impl Document {
    pub(crate) fn split(text: &str) -> Result<Document, Diagnostic> {
        let mut lines = lines(text, 0..text.len()).skip_while(Line::is_blank);
        let first = lines.next().ok_or_else(|| {
            Diagnostic::new(Code::NotText, "the file is empty").with_remedy("write it or remove it")
        })?;
        let document = if is_fence(&first) {
            let start = text.len().min(first.end() + 1);
            let within_limit = |line: &Line<'_>| line.start - start <= HEADER_BYTES;
            let Some(close) = lines.take_while(within_limit).find(is_fence) else {
                let (code, problem) = if text.len() - start > HEADER_BYTES {
                    (Code::HeaderTooLarge, "the header does not end within 64 KiB")
                } else {
                    (Code::HeaderUnclosed, "the header that starts here never ends")
                };
                return Err(Report::new(text, None).refusal(&first.span(), code, problem));
            };
            let body = text.len().min(close.end() + 1)..text.len();
            Document { header: Some(start..close.start), body, preamble: None }
        } else {
            Document::after_preamble(text, first)
        };
        let searched = &text[document.header.clone().unwrap_or(0..text.len())];
        if memchr::memchr(0, searched.as_bytes()).is_some() {
            return Err(Diagnostic::new(Code::NotText, "the file holds binary data"));
        }
        Ok(document)
    }

    /// Finds a header behind a licence comment, or in a file that was pasted with its code fence.
    fn after_preamble(text: &str, first: Line<'_>) -> Document {
        let end = match first.text {
            line if line.starts_with("```") => Some(first.end()),
            line if line.starts_with("<!--") => {
                Some(text.find("-->").map_or(text.len(), |at| at + "-->".len()))
            }
            _ => None,
        };
        let header = end.filter(|&end| end < 4096).and_then(|end| {
            let mut lines = lines(text, end..text.len()).skip_while(Line::is_blank);
            lines.next().filter(is_fence)?;
            let start =
                lines.next().filter(|line| line.key().is_some_and(|key| key.well_formed))?.start;
            let close =
                lines.take_while(|line| line.start - start <= HEADER_BYTES).find(is_fence)?;
            Some((start..close.start, text.len().min(close.end() + 1)))
        });
        let (header, body_start) = header.unzip();
        Document {
            header,
            body: body_start.unwrap_or(0)..text.len(),
            preamble: end.map(|end| first.start..end),
        }
    }

    /// The start of the body, as far as it could be the rest of a header that was closed too early.
    ///
    /// That is up to a second `---` that follows text directly, or else the first paragraph.
    pub(crate) fn overflow(&self, text: &str) -> Range<usize> {
        let start = self.body.start;
        let is_code =
            |line: &Line<'_>| line.text.starts_with("```") || line.text.starts_with("~~~");
        let (mut end, mut paragraph_end) = (start, None);
        let lines = lines(text, self.body.clone())
            .take_while(|line| line.end() - start <= HEADER_BYTES && !is_code(line))
            .skip_while(|line| line.is_blank() || is_fence(line));
        for line in lines {
            if is_fence(&line) && line.start == end + 1 {
                return start..end;
            } else if is_fence(&line) {
                break;
            } else if line.is_blank() {
                paragraph_end.get_or_insert(end);
            } else {
                end = line.end();
            }
        }
        start..paragraph_end.unwrap_or(end)
    }

    /// The body, without the blank lines around it.
    pub(crate) fn body<'a>(&self, text: &'a str) -> &'a str {
        let first = lines(text, self.body.clone()).find(|line| !line.is_blank());
        first.map_or("", |line| text[line.start..].trim_end())
    }
}

/// Warns if the first `used` bytes of the text were not all valid.
pub(crate) fn check_encoding(decoded: &Decoded<'_>, used: usize, report: &mut Report<'_>) {
    if let Some(at) = decoded.first_invalid().filter(|&at| at < used) {
        let span = at..at + '\u{FFFD}'.len_utf8();
        report.add(&span, Code::InvalidUtf8, "bytes that are not valid text were replaced");
    }
}

/// The value on the first `name:` line, for a file too broken to parse.
pub(crate) fn evident_name(text: &str) -> Option<&str> {
    let mut lines =
        lines(text, 0..text.len()).filter(|line| !line.is_blank_or_comment()).peekable();
    lines.next_if(is_fence);
    let margin = lines.peek().filter(|line| line.key().is_some())?.indent();
    let header = lines.take_while(|line| !is_fence(line) && line.start < HEADER_BYTES);
    let mut keys = header.filter(|line| line.indent() == margin).filter_map(|line| line.key());
    let line = keys.find(|line| line.key.eq_ignore_ascii_case("name"))?;
    let value = line.value.split(" #").next()?.trim().trim_matches(['"', '\'']);
    Some(value).filter(|name| name.starts_with(char::is_alphanumeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overflow_ends_at_a_fence_that_follows_text_or_else_at_a_blank_line() {
        for (body, overflow) in [
            ("# note\n\na: b\n---\nWork.", "# note\n\na: b"),
            ("a: b\n\nc: d\n\n---\n", "a: b"),
            ("```\na: b\n---\n", ""),
        ] {
            let text = format!("---\n---\n{body}");
            assert_eq!(&text[Document::split(&text).unwrap().overflow(&text)], overflow);
        }
    }
}
