//! JSON, strict or with comments.

use chimera_model::{Node, ScalarKind};
use jsonc_parser::ast::Value as Json;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseOptions, Scanner, parse_to_ast};

use super::error::{Fault, SyntaxError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Leniency {
    Strict,
    /// Comments, trailing commas, single quotes and the like are allowed.
    Loose,
}

/// The TOML parser's limit too. This parser's own, 512, would overflow a small thread's stack.
const MAX_DEPTH: usize = 80;

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Parses any value. A text that has none gives a null.
pub(crate) fn parse(text: &str, leniency: Leniency) -> Result<Node, SyntaxError> {
    let stray = check_tokens(text, leniency)?;
    let options = if leniency == Leniency::Strict { STRICT } else { ParseOptions::default() };
    let parsed = parse_to_ast(text, &Default::default(), &options)
        .map_err(|error| describe(&error, text, leniency))?;
    stray.map_or_else(|| Ok(parsed.value.as_ref().map(node).unwrap_or_default()), Err)
}

fn describe(error: &ParseError, text: &str, leniency: Leniency) -> SyntaxError {
    let (span, end) = (error.range().start..error.range().end, text.len()..text.len());
    let (span, cause) = match error.kind() {
        kind if leniency == Leniency::Loose => (span, kind.to_string()),
        // The usual slips in a manifest are told as other strict parsers tell them.
        ParseErrorKind::TrailingCommasNotAllowed => (span, "trailing comma".into()),
        ParseErrorKind::ExpectedComma => {
            let next = text.len() - text[span.start..].trim_start().len();
            (next..next + 1, format!("expected `,` or `{}`", closing_bracket(&text[..next])))
        }
        ParseErrorKind::UnterminatedObject => (end, "EOF while parsing an object".into()),
        ParseErrorKind::UnterminatedArray => (end, "EOF while parsing a list".into()),
        ParseErrorKind::ExpectedObjectValue => (end, "EOF while parsing a value".into()),
        ParseErrorKind::UnexpectedCloseBrace
        | ParseErrorKind::UnexpectedCloseBracket
        | ParseErrorKind::UnexpectedComma
        | ParseErrorKind::UnexpectedWord => (span, "expected value".into()),
        kind => (span, kind.to_string()),
    };
    SyntaxError::new(Fault::Malformed, span, cause)
}

/// The bracket that closes the innermost list or object that is open at the end of `text`.
fn closing_bracket(text: &str) -> char {
    let mut scanner = Scanner::new(text, &Default::default());
    let mut awaited = Vec::new();
    while let Ok(Some(token)) = scanner.scan() {
        match token {
            Token::OpenBrace => awaited.push('}'),
            Token::OpenBracket => awaited.push(']'),
            Token::CloseBrace | Token::CloseBracket => drop(awaited.pop()),
            _ => {}
        }
    }
    awaited.pop().unwrap_or('}')
}

/// Refuses a text that nests too deeply, and finds the first character that the parser wrongly allows.
///
/// That is an error only if the parser has none, since its own say more.
fn check_tokens(text: &str, leniency: Leniency) -> Result<Option<SyntaxError>, SyntaxError> {
    let is_strict = leniency == Leniency::Strict;
    let mut scanner = Scanner::new(text, &Default::default());
    let (mut previous_end, mut depth, mut stray) = (0, 0_usize, None);
    loop {
        let mut note = |span, cause| {
            stray.get_or_insert_with(|| SyntaxError::new(Fault::Malformed, span, cause));
        };
        let token = scanner.scan().ok().flatten();
        let span = scanner.token_start()..scanner.token_end();
        let gap = previous_end..if token.is_some() { span.start } else { text.len() };
        if is_strict && text[gap.clone()].contains(|c| !" \t\r\n".contains(c)) {
            note(gap, "a space is not an ordinary one");
        }
        previous_end = span.end;
        match token {
            // A stray quote could otherwise hide a switch on the lines below it.
            Some(Token::String(_)) if text[span.clone()].contains('\n') => {
                note(span, "a string has no closing quote");
            }
            Some(Token::String(_)) if is_strict && text[span.clone()].contains(|c| c < ' ') => {
                note(span, "a string has a control character");
            }
            Some(Token::OpenBrace | Token::OpenBracket) if depth == MAX_DEPTH => {
                let cause = format!("it is nested more than {MAX_DEPTH} levels deep");
                return Err(SyntaxError::new(Fault::TooComplex, span, cause));
            }
            Some(Token::OpenBrace | Token::OpenBracket) => depth += 1,
            Some(Token::CloseBrace | Token::CloseBracket) => depth = depth.saturating_sub(1),
            Some(_) => {}
            None => return Ok(stray),
        }
    }
}

fn node(json: &Json<'_>) -> Node {
    let span = json.start()..json.end();
    match json {
        Json::Object(object) => {
            let pairs = object.properties.iter().map(|property| {
                let name = &property.name;
                let key = Node::scalar(ScalarKind::Text, name.as_str(), name.start()..name.end());
                (key, node(&property.value))
            });
            Node::map(pairs.collect(), span)
        }
        Json::Array(array) => Node::list(array.elements.iter().map(node).collect(), span),
        Json::StringLit(string) => Node::scalar(ScalarKind::Text, &string.value, span),
        Json::NumberLit(number) => {
            let digits = number.value.trim_start_matches(['+', '-']);
            let is_whole =
                digits.contains(['x', 'X']) || digits.bytes().all(|b| b.is_ascii_digit());
            let kind = if is_whole { ScalarKind::Integer } else { ScalarKind::Float };
            Node::scalar(kind, number.value, span)
        }
        Json::BooleanLit(switch) => Node::scalar(ScalarKind::Bool, &switch.value.to_string(), span),
        Json::NullKeyword(_) => Node::scalar(ScalarKind::Null, "null", span),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_nesting_counts_against_the_limit() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(parse(&nested(MAX_DEPTH), Leniency::Strict).is_ok());
        assert!(parse(&nested(MAX_DEPTH + 1), Leniency::Strict).is_err());
        let flat = format!("[{} '{}'] // {1}", "[],".repeat(200), "[".repeat(200));
        assert!(parse(&flat, Leniency::Loose).is_ok());
    }
}
