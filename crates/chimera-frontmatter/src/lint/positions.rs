//! A `$1` that belongs to a skill's code, and that Claude Code takes for the position of an argument.
//!
//! Many authors do mean the argument in a code block, so it is replaced there, and only the likely
//! accidents are reported.

use std::ops::Range;

use chimera_model::{Code, Diagnostic, Skill};

use super::awk;
use crate::parsed::Report;
use crate::syntax::line::lines;

/// A block in one of these languages is no code, so a `$1` there is meant as the argument.
const TEXT_LANGUAGES: [&str; 4] = ["text", "txt", "markdown", "md"];

/// Where a line of a body is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Surroundings {
    Prose,
    TextBlock,
    CodeBlock,
    ShellFunction,
}

pub(super) fn check(skill: &Skill, body: &str, report: &mut Report<'_>) {
    let text = report.text();
    let takes_all = body.split("$ARGUMENTS").skip(1).any(|after| !after.starts_with('['));
    let declares = skill.argument_hint().is_some() || skill.arguments().is_some();
    // A command's positions need no declaration.
    if !(declares || (takes_all && skill.harness().is_some())) {
        return;
    }
    // The body is the end of the file.
    let end = text.trim_end().len();
    let start = end.saturating_sub(body.len());
    if !text.is_char_boundary(start) {
        return;
    }
    let fields = awk::fields(text, start);
    for field in &fields {
        let remedy =
            format!("write `$({})`, and any other field here likewise", &text[field.clone()][1..]);
        warn(report, field, "`awk`", remedy);
    }
    let positions = positions(text, start..end);
    // An author who counts the arguments does so in the instructions too.
    let counts = !takes_all || positions.iter().any(|(_, context)| *context == Surroundings::Prose);
    let mut reported = Vec::new();
    for (span, context) in positions {
        let number = &text[span.start + 1..span.end];
        let (meant_for, remedy) = match context {
            Surroundings::ShellFunction => ("the shell function", format!("write `${{{number}}}`")),
            Surroundings::CodeBlock if !counts => ("the code", format!("write `\\${number}`")),
            Surroundings::CodeBlock | Surroundings::TextBlock | Surroundings::Prose => continue,
        };
        let is_field = fields.binary_search_by_key(&span.start, |field| field.start).is_ok();
        // One warning of each kind is enough, since its remedy holds for the others.
        if !is_field && !reported.contains(&context) {
            reported.push(context);
            let remedy = format!(
                "{remedy} here and below, or `$ARGUMENTS[{number}]` where the argument is meant"
            );
            warn(report, &span, meant_for, remedy);
        }
    }
}

fn warn(report: &mut Report<'_>, span: &Range<usize>, meant_for: &str, remedy: String) {
    let position = &report.text()[span.clone()];
    let problem = format!("an argument replaces this `{position}` before {meant_for} sees it");
    report.push(span, Diagnostic::new(Code::PlaceholderInCode, problem).with_remedy(remedy));
}

/// The first position on each line of `body`, and where that line is.
fn positions(text: &str, body: Range<usize>) -> Vec<(Range<usize>, Surroundings)> {
    let mut found = Vec::new();
    let (mut context, mut margin) = (Surroundings::Prose, 0);
    for line in lines(text, body) {
        let code = line.text.trim();
        if code.starts_with("```") || code.starts_with("~~~") {
            let language = code.trim_start_matches(['`', '~', ' ']);
            context = match context {
                Surroundings::Prose if TEXT_LANGUAGES.contains(&language) => {
                    Surroundings::TextBlock
                }
                Surroundings::Prose => Surroundings::CodeBlock,
                _ => Surroundings::Prose,
            };
            continue;
        }
        if context == Surroundings::CodeBlock && starts_function(code) {
            (context, margin) = (Surroundings::ShellFunction, line.indent());
        }
        if let Some(at) = first_position(line.text).map(|at| line.start + at) {
            found.push((at..at + "$1".len(), context));
        }
        if context == Surroundings::ShellFunction && line.indent() <= margin && code.ends_with('}')
        {
            context = Surroundings::CodeBlock;
        }
    }
    found
}

/// Whether `code` starts as `shout() {` or `function shout {` does.
fn starts_function(code: &str) -> bool {
    let head = code.split('{').next().unwrap_or_default().trim_end();
    let name = match head.strip_prefix("function ") {
        Some(rest) => Some(rest.trim_end_matches("()")),
        None => head.strip_suffix("()").filter(|_| code.contains('{')),
    };
    name.is_some_and(|name| name.trim().chars().all(|c| c.is_alphanumeric() || "_-:".contains(c)))
}

/// The first of `$0` to `$9` that is not escaped. A longer number is far more likely a price.
fn first_position(line: &str) -> Option<usize> {
    let is_position = |&at: &usize| match line.as_bytes()[at + 1..] {
        [_, b'.' | b',', b'0'..=b'9', ..] => false,
        [_, next, ..] if next.is_ascii_alphanumeric() || next == b'_' => false,
        [b'0'..=b'9', ..] => !line[..at].ends_with('\\'),
        _ => false,
    };
    line.match_indices('$').map(|(at, _)| at).find(is_position)
}
