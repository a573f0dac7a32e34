//! Claude Code's syntax, which is also that of every `SKILL.md` and of every agent.

use chimera_model::limits::ARGUMENT_NAMES;

use super::syntax::{Attachments, BodySyntax};
use crate::marks::{self, Position, Sign, Span};
use crate::placeholders::{Piece, Placeholder, Values, number};

const BLOCK: &str = "```!";
const SPAN: &str = "!`";

pub(super) const SYNTAX: BodySyntax = BodySyntax {
    placeholder: |text, values| variable(text, values).or_else(|| argument(text, values)),
    backslash_escapes: true,
    leftovers,
    mark,
    snippet_openings: &[BLOCK, SPAN],
    acts_on,
    splits_arguments: true,
    attachments: Attachments::FromProject,
};

/// `${CLAUDE_SESSION_ID}` and the like.
fn variable<'a>(text: &str, values: &Values<'a>) -> Option<Placeholder<'a>> {
    let inside = text.strip_prefix("${")?;
    let end = inside.find(|c: char| !c.is_ascii_alphabetic() && !"_/".contains(c))?;
    let piece = match &inside[..end] {
        "CLAUDE_SESSION_ID" => Piece::Variable(values.variables.session_id?),
        "CLAUDE_EFFORT" => Piece::Variable(values.variables.effort?.as_str()),
        // Gemini CLI has these for its extensions.
        "/" | "pathSeparator" if values.directories.get("extensionPath").is_some() => {
            Piece::Variable("/")
        }
        name => Piece::Folder(values.directories.get(name)?),
    };
    inside[end..].starts_with('}').then_some((end + "${}".len(), piece))
}

/// `$ARGUMENTS`, `$ARGUMENTS[0]`, `$0` or `$name`.
fn argument<'a>(text: &'a str, values: &Values<'a>) -> Option<Placeholder<'a>> {
    let (skill, after) = (values.skill?, text.strip_prefix('$')?);
    let (word, rest) = after.split_at(after.find(|c| !is_word(c)).unwrap_or(after.len()));
    let end = "$".len() + word.len();
    // A position that has no argument stays as written.
    let position = |at, end| (end, values.word(at).unwrap_or(Piece::Written(&text[..end])));
    if word == "ARGUMENTS" {
        if let Some(inside) = rest.strip_prefix('[')
            && let Some((digits, at)) = number(inside)
            && inside[digits..].starts_with(']')
        {
            return Some(position(at, end + digits + "[]".len()));
        }
        return Some((end, Piece::Line));
    }
    if let Ok(at) = word.parse() {
        // In a folder that declares nothing, `$1` is far more likely to be awk's or a price.
        let takes_positions = skill.harness().is_some()
            || skill.arguments().is_some()
            || skill.argument_hint().is_some();
        return (takes_positions && !continues_a_price(rest)).then(|| position(at, end));
    }
    let is_here = |name: &str| {
        !name.is_empty() && after.strip_prefix(name).is_some_and(|rest| !rest.starts_with(is_word))
    };
    let names = skill.arguments()?.iter().take(ARGUMENT_NAMES).enumerate();
    let (at, name) = names.filter(|(_, name)| is_here(name)).max_by_key(|(_, name)| name.len())?;
    Some(("$".len() + name.len(), values.word(at).unwrap_or(Piece::Written(""))))
}

/// Whether what follows a `$N` makes it a price, such as `$0.50` or `$1,000`, and so no argument.
fn continues_a_price(rest: &str) -> bool {
    let Some(fraction) = rest.strip_prefix(['.', ',']) else { return false };
    fraction.starts_with(|c: char| c.is_ascii_digit())
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn leftovers(left: &[&str], values: &Values<'_>) -> Option<String> {
    let arguments = values.line_if_unused(left).unwrap_or_else(|| left.join(" "));
    Some(format!("ARGUMENTS: {arguments}"))
}

fn mark(text: &str, position: Position) -> Option<Span<'_>> {
    if !position.previous.is_whitespace() {
        return None;
    }
    marks::shell(text, BLOCK, "```")
        .or_else(|| marks::shell(text, SPAN, "`"))
        .or_else(|| marks::mention(text, "@", position))
}

fn acts_on(sign: Sign<'_>) -> bool {
    let opens_block = sign.before.ends_with("```") && sign.text.starts_with('!');
    opens_block || sign.may_start(SPAN) || sign.may_start_mention() || sign.may_start_argument()
}
