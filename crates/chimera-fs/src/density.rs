//! Bounds on the memory and the stack that parsing a file can take.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// The most levels in a heading of TOML, or in the key and value of one statement.
const TOML_DEPTH: usize = 32;

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// Whether JSON or TOML text has so many values that parsing it could take 192 MiB.
///
/// A size limit alone is not enough: `{"":0},` takes a hundred times its length once parsed.
pub fn is_too_dense(text: &str) -> bool {
    let cost = |pair: &[u8]| match pair[1] {
        b'{' | b'[' | b'.' => KIB,
        b' ' if pair[0] == b' ' => 0,
        byte if byte.is_ascii() && !byte.is_ascii_alphanumeric() => 96,
        _ => 0,
    };
    text.as_bytes().windows(2).map(cost).fold(0, usize::saturating_add) > 192 * MIB
}

/// Whether TOML text nests so deeply that its tree could overflow a small thread's stack.
///
/// The parser limits brackets and dotted keys apart, so `{a.a.a = {a.a.a = …` multiplies its limits.
pub fn is_too_deep_toml(text: &str) -> bool {
    // Each open bracket has the token that closes it, and the depth of what it holds.
    let mut open: Vec<(TokenKind, usize)> = Vec::new();
    let mut depth = 0;
    for token in Source::new(text).lex() {
        match (token.kind(), open.last()) {
            (TokenKind::Dot, _) => depth += 1,
            (TokenKind::LeftCurlyBracket, _) => {
                depth += 1;
                open.push((TokenKind::RightCurlyBracket, depth));
            }
            (TokenKind::LeftSquareBracket, _) => {
                depth += 1;
                open.push((TokenKind::RightSquareBracket, depth));
            }
            (TokenKind::Comma, Some(&(_, inside))) => depth = inside,
            (TokenKind::Newline, None) => depth = 0,
            (kind, Some(&(closer, inside))) if kind == closer => {
                open.pop();
                depth = inside - 1;
            }
            _ => {}
        }
        if depth > TOML_DEPTH {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dotted_keys_and_brackets_add_up() {
        let nested = |tables, dots| {
            let table = format!("{{{}a = ", "a.".repeat(dots));
            format!("k = {}1{}", table.repeat(tables), "}".repeat(tables))
        };
        assert!(!is_too_deep_toml(&nested(8, 3)));
        assert!(is_too_deep_toml(&nested(8, 4)));
        assert!(is_too_deep_toml(&nested(8, 4).replace('=', "]\n=")));
    }

    #[test]
    fn a_long_flat_file_is_not_deep() {
        let line = format!(
            "a.b = [{}] # {1}\nc = '{1}'\n",
            "1.5, {x.y = []}, ".repeat(50),
            "[.".repeat(50)
        );
        assert!(!is_too_deep_toml(&format!("[[t.u]]\n{line}").repeat(50)));
    }
}
