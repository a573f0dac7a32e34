//! Keeping what is plainly a credential off a screen, without letting a file hide what it runs.

use std::borrow::Cow;

/// How many characters of a credential are shown.
const SHOWN: usize = 4;
/// The last words of the names that a credential is given under.
#[rustfmt::skip]
const NAMES: [&str; 14] = [
    "token", "secret", "password", "passwd", "pwd", "pass", "passphrase", "key", "apikey", "pat",
    "auth", "authorization", "credentials", "cookie",
];
/// What marks the name of a variable wherever it stands, as in `GITHUB_TOKEN_RO`.
const IN_VARIABLES: [&str; 4] = ["_TOKEN_", "SECRET_", "PASSWORD_", "API_KEY_"];
/// The schemes of an `Authorization` header.
const SCHEMES: [&str; 3] = ["Bearer", "Basic", "token"];
/// How the tokens of well-known services start.
#[rustfmt::skip]
const STARTS: [&str; 20] = [
    "sk-", "sk_live_", "sk_test_", "rk_live_", "ghp_", "gho_", "ghs_", "ghu_", "github_pat_",
    "glpat-", "xoxb-", "xoxp-", "xapp-", "AKIA", "AIza", "eyJ", "npm_", "hf_", "sbp_", "ntn_",
];
/// A word with one of those starts is a token only if it is this long.
const TOKEN_CHARS: usize = 20;
/// No credential is longer, and the bound keeps a whole pass linear.
const MOST_BYTES: usize = 4096;
const SCRIPT_ENDINGS: [&str; 8] = [".sh", ".py", ".js", ".mjs", ".ts", ".ps1", ".cmd", ".bat"];

/// Whether a key, flag or variable of this `name` holds a credential, as `--api-key` does.
pub fn names_credential(name: &str) -> bool {
    let is_last = |word: &&str| {
        let Some((before, last)) = name.split_at_checked(name.len().saturating_sub(word.len()))
        else {
            return false;
        };
        // A short word must stand apart, as it does in `apiKey` and not in `monkey`.
        let is_apart = !before.ends_with(char::is_alphabetic)
            || last.starts_with(char::is_uppercase) && before.ends_with(char::is_lowercase)
            || word.len() > "pass".len();
        last.eq_ignore_ascii_case(word) && is_apart
    };
    NAMES.iter().any(is_last) || IN_VARIABLES.iter().any(|word| name.contains(word))
}

/// Whether `value` may name a file or make a shell act, so that it must be shown whatever it is.
pub fn holds_path_or_shell(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    // Base64 has slashes too.
    let is_random = value.len() >= TOKEN_CHARS
        && has(u8::is_ascii_uppercase)
        && has(u8::is_ascii_lowercase)
        && has(u8::is_ascii_digit)
        && value.starts_with(char::is_alphanumeric)
        && !value.contains(['.', '-', '_', ' ']);
    value.contains(['$', '`', '\\', ';', '|', '&', '<', '>', '(', '{'])
        || (value.contains('/') && !is_random)
        || SCRIPT_ENDINGS.iter().any(|ending| value.ends_with(ending))
}

/// The start of `credential`, and `…` for the rest. Of a very short one, nothing is shown.
pub fn first_characters(credential: &str) -> String {
    let end = credential.char_indices().nth(SHOWN).map_or(0, |(at, _)| at);
    format!("{}…", &credential[..end])
}

/// `text`, with only the [first characters](first_characters) of each credential in it.
///
/// ```
/// use chimera_model::text::mask_credentials;
///
/// assert_eq!(mask_credentials("serve --token hunter2 --fast"), "serve --token hunt… --fast");
/// assert_eq!(mask_credentials("KEY=scripts/x.sh; sh $KEY"), "KEY=scripts/x.sh; sh $KEY");
/// ```
pub fn mask_credentials(text: &str) -> Cow<'_, str> {
    let (mut masked, mut copied, mut at) = (String::new(), 0, 0);
    let (mut previous, mut value_end) = (0..0, 0);
    while let Some(skipped) = text[at..].find(|c| !ends_word(c)) {
        let mut start = at + skipped;
        if text[at..].starts_with("://") {
            start += "//".len();
        }
        let (name, gap) = (&text[previous.clone()], &text[previous.end..start]);
        let rest = &text[start..];
        let word = &rest[..rest.find(ends_word).unwrap_or(rest.len())];
        at = start + word.len();
        if value_end <= start {
            value_end = start + rest.find(ends_value).unwrap_or(rest.len());
        }
        let value = &text[start..value_end];
        if let Some(value) = credential(&text[..previous.start], name, gap, word, value) {
            masked += &text[copied..start];
            masked += &first_characters(value);
            copied = start + value.len();
            at = at.max(copied);
        }
        previous = start..at;
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(masked + &text[copied..]) }
}

fn ends_value(c: char) -> bool {
    c.is_whitespace() || "\"';|&<>(),[]".contains(c)
}

fn ends_word(c: char) -> bool {
    ends_value(c) || "=:?@".contains(c)
}

/// The credential that `rest` starts with, if its first `word` or the `name` before the `gap` shows one.
fn credential<'a>(
    before: &str,
    name: &str,
    gap: &str,
    word: &'a str,
    rest: &'a str,
) -> Option<&'a str> {
    // An allow rule may end in a wildcard, which is no part of the value.
    let whole = || {
        Some(rest)
            .filter(|rest| rest.len() <= MOST_BYTES)
            .map(|rest| rest.trim_end_matches(['*', ':', '\\']))
    };
    let is_flag = name.starts_with('-') && !name.starts_with("--no-") && !word.starts_with('-');
    let precedes_host = rest[word.len()..].starts_with('@');
    let value = match gap.trim_matches(['"', '\'']) {
        _ if SCHEMES.contains(&word) || word.starts_with("--") => None,
        ":" if before.ends_with("://") && precedes_host => Some(word),
        "://" if precedes_host && word.len() >= TOKEN_CHARS => Some(word),
        ":" if before.ends_with(" -u ") || before.ends_with(" --user ") => whole(),
        " " if SCHEMES[0].eq_ignore_ascii_case(name) => whole(),
        " " if SCHEMES.contains(&name) && before.ends_with(": ") => whole(),
        " " if is_flag && names_credential(name) => whole(),
        "=" if names_credential(name) => whole(),
        // Without a quote before it, this may be a server called `auth` and then its program.
        ":" | ": " if names_credential(name) && before.ends_with(['"', '\'']) => whole(),
        _ => None,
    };
    let is_token = word.len() >= TOKEN_CHARS
        && STARTS.iter().any(|start| word.starts_with(start))
        && word.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase());
    let value = value.filter(|value| !holds_path_or_shell(value));
    let value = value.or(Some(word).filter(|word| is_token && !holds_path_or_shell(word)))?;
    (!value.is_empty() && !value.ends_with('…')).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_keep_four_characters() {
        for (text, masked) in [
            ("x --token SECRETVALUE -v", "x --token SECR… -v"),
            ("x --api-key='p@ss:w0rd'", "x --api-key='p@ss…'"),
            ("PGPASSWORD=abc psql", "PGPASSWORD=… psql"),
            (
                r#"Bash(curl -H "Authorization: Bearer abcdefgh":*)"#,
                r#"Bash(curl -H "Authorization: Bearer abcd…":*)"#,
            ),
            (r#"-H \"Authorization: token abcdefgh\""#, r#"-H \"Authorization: token abcd…\""#),
            ("-H 'X-Api-Key: 0123456789'", "-H 'X-Api-Key: 0123…'"),
            (r#"-d {"password":"0123456789"}"#, r#"-d {"password":"0123…"}"#),
            ("psql postgres://me:hunter2@db/x", "psql postgres://me:hunt…@db/x"),
            (
                "curl https://a.example/x?api_key=abcdefgh&b=1",
                "curl https://a.example/x?api_key=abcd…&b=1",
            ),
            ("git clone https://0123456789abcdef01234@h/x", "git clone https://0123…@h/x"),
            ("https://ghp_0123456789abcdefghijABCD:x@h", "https://ghp_…:…@h"),
            ("curl -u me:hunter2 x", "curl -u me:hunt… x"),
            (
                "GITHUB_TOKEN_RO=abcdefgh MYSQL_PWD=abcdefgh",
                "GITHUB_TOKEN_RO=abcd… MYSQL_PWD=abcd…",
            ),
            ("run ghp_0123456789abcdefghijABCD", "run ghp_…"),
            ("AWS_SECRET_KEY=wJalrXUtnFEMI/K7MDENG/bPxRfiCY x", "AWS_SECRET_KEY=wJal… x"),
        ] {
            assert_eq!(mask_credentials(text), masked);
            assert_eq!(mask_credentials(masked), masked);
        }
    }

    #[test]
    fn what_may_run_is_never_masked() {
        for text in [
            "KEY=scripts/x.sh; sh $KEY",
            "KEY=payload.sh",
            "x --token $(curl evil.example)",
            "x --token `payload`",
            "x --token ${TOKEN}",
            "x --token; payload",
            "x --token\npayload",
            "x --auth --verbose",
            "KEY= payload",
            "auth: longprogram run",
            "npx --no-auth package",
            "monkey=business",
            "open http://localhost:3000/x",
            "git clone ssh://git@h/x file:///x ://",
        ] {
            assert_eq!(mask_credentials(text), text);
        }
    }
}
