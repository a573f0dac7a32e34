//! Codex's `.rules` files, which are calls such as `prefix_rule(…)` in Starlark.

/// Any mention of these may be a call, since a function can be given another name.
const FUNCTIONS: [&str; 3] = ["prefix_rule", "network_rule", "host_executable"];

/// Each call in `code`, on one line, unless it plainly forbids or prompts. The default is to allow.
pub(super) fn allowing(code: &str) -> Vec<String> {
    let tokens: Vec<&str> = tokens(code).filter(|token| !token.starts_with('#')).collect();
    let starts_call = |token: &str| FUNCTIONS.contains(&token) || token.ends_with("_rule");
    let calls = tokens.chunk_by(|_, next| !starts_call(next)).filter(|call| starts_call(call[0]));
    let one_line = |call: &[&str]| Vec::from_iter(call.concat().split_whitespace()).join(" ");
    calls.filter(|call| !restricts(&call[1..])).map(one_line).collect()
}

/// Whether the arguments that start `call` have a `decision` that does not allow.
fn restricts(call: &[&str]) -> bool {
    let (mut own, mut depth) = (Vec::new(), 0);
    for &token in call.iter().filter(|token| !token.trim().is_empty()) {
        own.extend((depth == 1).then_some(token));
        depth += i32::from(token == "(") - i32::from(token == ")");
        if depth <= 0 {
            break;
        }
    }
    own.windows(4).any(|argument| match argument {
        ["decision", "=", value, "," | ")"] => {
            let word = value.trim_matches(['"', '\'']);
            word != *value && matches!(word, "forbidden" | "prompt" | "deny")
        }
        _ => false,
    })
}

/// Splits `code` into strings, comments, words and single characters.
fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let end = match code.chars().next()? {
            '"' | '\'' => string_end(code),
            '#' => code.find('\n'),
            first if is_word(first) => code.find(|c| !is_word(c)),
            first => Some(first.len_utf8()),
        };
        let (token, rest) = code.split_at(end.unwrap_or(code.len()));
        code = rest;
        Some(token)
    })
}

/// The end of the string that starts `code`, if it is closed.
fn string_end(code: &str) -> Option<usize> {
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| code.starts_with(quote))?;
    let mut inside = code.char_indices().skip(quote.len());
    loop {
        let (at, next) = inside.next()?;
        if next == '\\' {
            inside.next();
        } else if code[at..].starts_with(quote) {
            return Some(at + quote.len());
        }
    }
}
