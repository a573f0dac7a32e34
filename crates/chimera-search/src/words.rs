//! From text to the terms that are compared.
//!
//! Text is first cut into pieces at ASCII spaces and punctuation, which is quick, and which takes
//! apart paths and `snake_case` as Unicode's word breaks do not. Each piece then gives its terms.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;

use crate::english;

pub(crate) fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_ascii() && !is_word_char(c)).filter(|piece| !piece.is_empty())
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '+' | '#') || (!c.is_ascii() && is_combining_mark(c))
}

/// The terms of one piece, in order. In a script without spaces, each character is a term.
pub(crate) fn terms(piece: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in fold(piece).chars() {
        spaced.push(if is_word_char(c) { c } else { ' ' });
        spaced.extend(runs_on(c).then_some(' '));
    }
    spaced
        .unicode_word_indices()
        .map(|(start, word)| with_sign(&spaced[start..], word.len()))
        .flat_map(with_humps)
        .map(str::to_lowercase)
        .filter(|word| !english::is_stop_word(word))
        .map(|word| english::stem(&word))
        .collect()
}

/// Gives each letter its usual form, without accents: `Ｃafé` is `Cafe`.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let is_accent = |c: &char| matches!(c, '\u{300}'..='\u{36F}');
    let is_unseen =
        |c: &char| matches!(c, '\u{AD}' | '\u{200C}' | '\u{200D}' | '\u{FE00}'..='\u{FE0F}');
    text.nfkd().filter(|c| !is_accent(c) && !is_unseen(c)).nfc().collect()
}

/// Unicode keeps a run of katakana or Hangul whole, though it often holds several words.
fn runs_on(c: char) -> bool {
    matches!(c, '\u{30A0}'..='\u{30FF}' | '\u{AC00}'..='\u{D7A3}')
}

/// The word of `length` bytes that starts `text`, with the sign that tells `C++` and `C#` from `C`.
fn with_sign(text: &str, length: usize) -> &str {
    let sign = ["++", "#"].into_iter().find(|sign| length == 1 && text[1..].starts_with(sign));
    &text[..length + sign.map_or(0, str::len)]
}

/// A word and then its parts, if it has any: `GitHub`, `Git` and `Hub`.
fn with_humps(word: &str) -> Vec<&str> {
    let mut words = vec![word];
    let mut start = 0;
    for (before, (at, c)) in word.chars().zip(word.char_indices().skip(1)) {
        if before.is_lowercase() && c.is_uppercase() {
            words.push(&word[start..at]);
            start = at;
        }
    }
    words.extend((start > 0).then(|| &word[start..]));
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_becomes_terms() {
        for (text, expected) in [
            ("The user’s failing tests", "user fail test"),
            ("/srv/sales_2024.xlsx", "srv sale 2024 xlsx"),
            ("C, C++17 and C# (#12) a+b", "c c++ 17 c# 12 b"),
            ("GitHub parseJSON", "github git hub parsejson pars json"),
            ("Ｃafé cafe\u{301} hy\u{AD}phen", "cafe cafe hyphen"),
            ("用PDF翻译，ﾃﾞｰﾀを", "用 pdf 翻 译 デ ー タ を"),
            ("테스트를 ตรวจ", "테 스 트 를 ต ร ว จ"),
            ("ТЕСТ हिन्दी 🎉", "тест हिन्दी"),
        ] {
            assert_eq!(pieces(text).flat_map(terms).collect::<Vec<_>>().join(" "), expected);
        }
    }
}
