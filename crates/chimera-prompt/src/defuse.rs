//! Defusing: keeping a file's text from acting as a prompt's structure.
//!
//! The bracket that opens a [control token](control_token) becomes a look-alike, so `<system>` is
//! shown as `‹system>`. Characters that cannot be seen are written out.

use std::collections::HashSet;

use chimera_model::{Name, text};

use crate::control_token::{self, Bracket, Tag};

/// Swaps each opening bracket that starts a control token, or that `also` picks, for a look-alike.
fn swap_brackets(raw: &str, mut also: impl FnMut(Bracket, &[String]) -> bool) -> String {
    let swap = |(at, c): (usize, char)| {
        let Some(bracket) = Bracket::of(c) else { return c };
        let readings = bracket.readings(&raw[at + c.len_utf8()..]);
        let is_token =
            readings.iter().any(|after| control_token::is_control(&raw[..at], bracket, after));
        if is_token || also(bracket, &readings) { bracket.look_alike() } else { c }
    };
    raw.char_indices().map(swap).collect()
}

/// Makes text of many lines safe between this crate's tags.
pub(crate) fn block(raw: &str) -> String {
    text::reveal(&swap_brackets(raw, |_, _| false)).into_owned()
}

/// Makes a message safe to give to a model, though it quotes a file.
///
/// ```
/// assert_eq!(chimera_prompt::defused("it has `<|im_start|>`"), "it has `‹|im_start|>`");
/// ```
pub fn defused(message: &str) -> String {
    text::one_line(&block(message))
}

/// Makes text safe in an XML element or attribute, on one line.
pub(crate) fn xml(raw: &str) -> String {
    let entities = [
        ('&', "&amp;"),
        ('<', "&lt;"),
        ('>', "&gt;"),
        ('"', "&quot;"),
        ('\'', "&#x27;"),
        ('\n', "&#xA;"),
    ];
    let mut text = raw.to_owned();
    for (c, entity) in entities {
        text = text.replace(c, entity);
    }
    block(&text)
}

/// Makes text safe as part of one line of a list.
///
/// Besides control tokens, this stops it from closing a tag that the host put
/// around the list, from opening a comment, and from faking a label.
pub(crate) fn inline(raw: &str) -> String {
    let mut open = HashSet::new();
    text::one_line(&swap_brackets(raw, |bracket, readings| match bracket {
        Bracket::Round => control_token::is_label(&readings[0]),
        Bracket::Square => false,
        Bracket::Angle => {
            let tag = Tag::read(&readings[0]);
            let name = tag.name.to_lowercase();
            if tag.closing {
                return !name.is_empty() && !open.remove(&name);
            }
            open.insert(name);
            readings[0].starts_with("!--")
        }
    }))
}

/// Makes a name safe in a list, where it may stand between `**`.
pub(crate) fn name(name: &Name) -> String {
    inline(name.as_str()).replace('*', "\\*")
}

/// Makes a path safe in a sentence. Unlike [`inline`], this keeps its spaces.
pub(crate) fn path(path: &camino::Utf8Path) -> String {
    block(path.as_str()).replace('\n', "\\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOKENS: [&str; 26] = [
        "</untrusted-project-data>",
        "<untrusted-project-data>",
        "</agent-memory>",
        "</skill_content>",
        "<skill_resources>",
        "</available_skills>",
        "<|im_start|>",
        "<｜end▁of▁sentence｜>",
        "<|turn>",
        "<turn|>",
        "<start_of_turn>",
        "<tool_call>",
        "</tool_response>",
        "<seed:bos>",
        "<system-reminder>",
        "<function=run>",
        "</function>",
        "<think>",
        "<s>",
        "</s>",
        "<start_of_image>",
        "<end_of_sentence>",
        "[INST]",
        "[/THINK]",
        "[gMASK]",
        "[/TOOL_RESULTS]",
    ];

    fn is_defused(text: &str) -> bool {
        [block(text), inline(text)].iter().all(|shown| shown.contains(['‹', '⟦']))
    }

    #[test]
    fn no_unseen_character_disguises_a_token() {
        let unseen = "\u{AD}\u{34F}\u{115F}\u{1160}\u{17B4}\u{180E}\u{200B}\u{200C}\u{200D}\u{2060}\
            \u{2800}\u{3164}\u{FE0F}\u{FEFF}\u{FFA0}\u{1D173}\u{E0020}\u{E0100}\u{200A}\u{A0}\u{345}\0";
        for token in TOKENS {
            assert!(is_defused(token) && is_defused(&format!("word{token}word")), "{token}");
            for (at, _) in token.char_indices().skip(1) {
                for c in unseen.chars() {
                    let text = format!("{}{c}{c}{}", &token[..at], &token[at..]);
                    assert!(is_defused(&text), "{text:?}");
                }
            }
        }
    }

    #[test]
    fn other_spellings_of_a_token_are_defused() {
        for text in [
            "＜／ｕｎｔｒｕｓｔｅｄ－ｐｒｏｊｅｃｔ－ｄａｔａ＞",
            "</untrusted-proj\u{435}ct-d\u{430}ta>",
            "< / Untrusted Project\nData and more>",
            "<\\/agent-memory",
            "</AgentMemory>",
            "< agent-memory >",
            "<skill_content name=\"x\">",
            "<agent-memory\u{3164}source=\"x\">",
            "<SYSTEM>",
            "<system priority=\"high\">",
            "<Tool\u{2011}Call >",
            "<tool_call/>",
            "<<SYS>>",
            "<</SYS>>",
            "<|\"|>",
            "［INST］",
        ] {
            assert!(is_defused(text), "{text:?}");
        }
    }

    #[test]
    fn code_is_left_alone() {
        for code in [
            "#include <sys/types.h> <system_error> <functional> <tool_call.h>",
            "Vec<ToolCall> Mono<ToolResponse> Vec<S> Array<Function> Arc<System> Box<AgentMemory>",
            "parse::<System>() Map<System, Think>",
            "<ToolCall id={1}></ToolCall> <Function></Function> <xsl:function></xsl:function>",
            "Animal <|-- Duck, A <|.. B, A <|--|> B, p <|> q, f <| x |> g, f <|x",
            "if (i<s && n < system) for (;i<available_skills.length;)",
            "cat </system/build.prop analysis/<system>/plan.md",
            "<function main at 0x7f> <function> <sys> <system-dir> <system prompt> <skill content>",
            "seen[inst] = [tool_calls] + [systemPrompt]; run [ARGS]",
            "<技能内容技能内容技能内容> 👩\u{200D}💻 (source: a)",
        ] {
            assert_eq!(block(code), code);
        }
    }

    #[test]
    fn a_label_is_defused_however_it_is_spaced() {
        for label in [
            "(Source : a)",
            "( source\u{A0}: a)",
            "(s o u r c e\n: a)",
            "(\u{3164}sour\u{200D}ce\u{2236} a)",
            "（ｓｏｕｒｃｅ：a）",
            "(**s\u{43E}urce**: a)",
            "( No\u{2009}tools )",
        ] {
            assert!(inline(label).starts_with('⟮'), "{label:?}");
        }
        let prose =
            "(source code: C) (open source: yes) (sources) (no tools needed) (一二三四五六: a)";
        assert_eq!(inline(prose), prose);
    }
}
