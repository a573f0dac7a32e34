//! How each harness reads a body. All that is one harness's is in its module.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod opencode;
mod syntax;

use chimera_model::PerHarness;

pub(crate) use self::syntax::{Attachments, BodySyntax};

pub(crate) static SYNTAX: PerHarness<BodySyntax> = PerHarness {
    claude: claude::SYNTAX,
    codex: codex::SYNTAX,
    gemini: gemini::SYNTAX,
    opencode: opencode::SYNTAX,
    copilot: copilot::SYNTAX,
    cursor: cursor::SYNTAX,
};

#[cfg(test)]
mod tests {
    use chimera_model::Harness;

    use super::*;
    use crate::marks::Mark::{self, File, Shell, Unclosed};

    fn find(body: &str, harness: Harness) -> Vec<Mark<'_>> {
        crate::marks::find(body, SYNTAX.get(harness).mark)
    }

    #[test]
    fn each_harness_has_marks_of_its_own() {
        let body =
            "!`a` (!`b`) Hi!`c` !{d {e}} @{f} @g.md, me@h.io @alice [i](j.md#k) [l](https://m)";
        assert_eq!(find(body, Harness::Claude), [Shell("a"), File("g.md")]);
        assert_eq!(find(body, Harness::OpenCode), [Shell("a"), Shell("b"), File("g.md")]);
        assert_eq!(find(body, Harness::Gemini), [Shell("d {e}"), File("f")]);
        assert_eq!(find(body, Harness::Copilot), [File("j.md")]);
        assert_eq!(find(body, Harness::Cursor), []);
    }

    #[test]
    fn code_holds_snippets_but_no_files() {
        let body = "```py\n@app.get\n!`a`\n```\n`npm i @x/y` @Makefile.\n```!\nb\n```\n!`c @d.md";
        let marks = [Shell("a"), File("Makefile"), Shell("b"), Unclosed("!`")];
        assert_eq!(find(body, Harness::Claude), marks);
    }

    #[test]
    fn a_harness_lists_exactly_the_openings_of_its_snippets() {
        let signs = ('!'..='~').filter(char::is_ascii_punctuation);
        let pairs =
            signs.clone().flat_map(|first| signs.clone().map(move |next| format!("{first}{next}")));
        let openings: Vec<String> = pairs.chain(["```!".to_owned()]).collect();
        for &harness in Harness::ALL {
            let syntax = SYNTAX.get(harness);
            for opening in &openings {
                let body = format!("{opening}date}}```");
                let runs = find(&body, harness).iter().any(|mark| matches!(mark, Shell(_)));
                let is_listed = syntax.snippet_openings.contains(&opening.as_str());
                assert_eq!(runs, is_listed, "{harness}: {body}");
            }
        }
    }
}
