//! The words for on and off, which headers, settings and variables share.

/// Reads `1 true yes on` and `0 false no off`, trimmed and in any case.
pub fn switch(word: &str) -> Option<bool> {
    match word.trim().to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Some(true),
        "0" | "false" | "no" | "off" => Some(false),
        _ => None,
    }
}
