//! Splitting a Markdown file into its header and its body.

use std::iter::successors;
use std::ops::Range;

use chimera_fs::Decoded;
use chimera_model::limits::HEADER_BYTES;
use chimera_model::{Code, Diagnostic, text};

use crate::parsed::Report;
use crate::syntax::line::{Line, lines};

/// Where the parts of a file lie.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub(crate) header: Option<Range<usize>>,
    pub(crate) body: Range<usize>,
    /// What comes before a header that other harnesses do not see. It is empty if a fence is missing.
    pub(crate) preamble: Option<Range<usize>>,
}

pub(super) fn is_fence(line: &Line<'_>) -> bool {
    line.text.starts_with("---") && line.text.trim_end().bytes().all(|byte| byte == b'-')
}

pub(super) fn is_code(line: &Line<'_>) -> bool {
    line.text.starts_with("```") || line.text.starts_with("~~~")
}

/// The end of the comment that comes next after `start`.
pub(super) fn past_comment(text: &str, start: usize) -> Option<usize> {
    let inside = text[start..].trim_start().strip_prefix("<!--")?;
    Some(text.len() - inside.split_once("-->").map_or(0, |(_, after)| after.len()))
}

/// The end of the characters of no width that come next after `start`, such as a second byte-order mark.
fn past_unseen(text: &str, start: usize) -> Option<usize> {
    let rest = text[start..].trim_start();
    let seen = rest.trim_start_matches(text::is_zero_width);
    (seen.len() < rest.len()).then(|| text.len() - seen.len())
}

/// How far `step` leads from the start of `text`, when it is taken again and again.
pub(super) fn skip_preamble(
    text: &str,
    step: impl Fn(usize) -> Option<usize>,
) -> Result<usize, Diagnostic> {
    let end = successors(Some(0), |&at| step(at)).last().unwrap_or(0);
    // A header behind it could restrict the file, so the file cannot be read as if it had none.
    if end > HEADER_BYTES {
        let problem = "the text before any header is over the limit of 64 KiB";
        let refusal = Report::new(text, None).locate(&(0..0), Code::HeaderTooLarge, problem);
        return Err(refusal.with_remedy("start the file with its header"));
    }
    Ok(end)
}

pub(super) fn too_large(text: &str, first: &Line<'_>) -> Diagnostic {
    let problem = "the header does not end within 64 KiB";
    Report::new(text, None).locate(&first.span(), Code::HeaderTooLarge, problem)
}

impl Document {
    pub(crate) fn split(text: &str) -> Result<Document, Diagnostic> {
        let first = lines(text, 0..text.len()).find(|line| !line.is_blank()).ok_or_else(|| {
            Diagnostic::new(Code::NotText, "the file is empty").with_remedy("write it or remove it")
        })?;
        let document = if is_fence(&first) {
            let start = text.len().min(first.end() + 1);
            Document::with_header_at(text, start).ok_or_else(|| {
                if text.len() - start > HEADER_BYTES {
                    return too_large(text, &first);
                }
                let problem = "the header that starts here never ends";
                Report::new(text, None).locate(&first.span(), Code::HeaderUnclosed, problem)
            })?
        } else {
            Document::after_preamble(text, first)?
        };
        let searched = &text[document.header.clone().unwrap_or(0..text.len())];
        if memchr::memchr(0, searched.as_bytes()).is_some() {
            return Err(Diagnostic::new(Code::NotText, "the file holds binary data"));
        }
        Ok(document)
    }

    /// The parts of a file whose keys begin at `start`, if a fence closes them within the limit.
    fn with_header_at(text: &str, start: usize) -> Option<Document> {
        let within_limit = |line: &Line<'_>| line.start - start <= HEADER_BYTES;
        let close = lines(text, start..text.len()).take_while(within_limit).find(is_fence)?;
        let body = text.len().min(close.end() + 1)..text.len();
        Some(Document { header: Some(start..close.start), body, preamble: None })
    }

    /// Finds a header behind comments, such as a licence, or in a file that was pasted with its code fence.
    fn after_preamble(text: &str, first: Line<'_>) -> Result<Document, Diagnostic> {
        let end = if first.text.starts_with("```") {
            skip_preamble(text, |at| (at == 0).then_some(first.end()))?
        } else {
            skip_preamble(text, |at| past_comment(text, at).or_else(|| past_unseen(text, at)))?
        };
        let mut lines = lines(text, end..text.len()).skip_while(Line::is_blank);
        let found = lines.next().filter(is_fence).and_then(|_| {
            let key = lines.next().filter(|line| line.key().is_some_and(|key| key.well_formed))?;
            Document::with_header_at(text, key.start)
        });
        let headless = Document { header: None, body: 0..text.len(), preamble: None };
        Ok(found.map_or(headless, |found| Document { preamble: Some(first.start..end), ..found }))
    }

    /// The start of the body, as far as it could be the rest of a header that was closed too early.
    ///
    /// That is up to a second `---` that follows text directly, or else the first paragraph.
    pub(crate) fn overflow(&self, text: &str) -> Range<usize> {
        let start = self.body.start;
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

    /// Where the header ends. The body starts earlier than that if it includes the header.
    pub(crate) fn header_end(&self) -> usize {
        self.header.as_ref().map_or(0, |header| header.end)
    }

    /// The body, without the blank lines around it.
    pub(crate) fn body<'a>(&self, text: &'a str) -> &'a str {
        let first = lines(text, self.body.clone()).find(|line| !line.is_blank());
        first.map_or("", |line| text[line.start..].trim_end())
    }
}

/// Warns if the first byte that was not valid text lies in `used`.
pub(crate) fn check_encoding(decoded: &Decoded<'_>, used: Range<usize>, report: &mut Report<'_>) {
    if let Some(at) = decoded.first_invalid().filter(|at| used.contains(at)) {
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
