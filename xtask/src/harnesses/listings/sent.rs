//! Cuts a program's list of skills out of the text that its model was sent.

use anyhow::{Context, Result};
use chimera_interop::Harness;

/// A list as it was sent.
#[derive(Default)]
pub(super) struct Sent<'a> {
    pub(super) characters: usize,
    pub(super) entries: Vec<Entry<'a>>,
}

pub(super) struct Entry<'a> {
    pub(super) name: &'a str,
    /// It is empty if the skill has only its name.
    pub(super) description: &'a str,
}

const CLAUDE: &str = "The following skills are available for use with the Skill tool:\n\n";
const NAMES_ONLY: &str = "Additional skills available (invoke by name): ";

/// The list in `opening`, which has a request's messages and its tools' descriptions.
pub(super) fn read(harness: Harness, opening: &str) -> Result<Sent<'_>> {
    let (start, end) = match harness {
        Harness::Claude => (CLAUDE, "\n\n"),
        Harness::Codex => ("<skills_instructions>", "</skills_instructions>"),
        _ => ("<available_skills>\n", "</available_skills>"),
    };
    let Some(list) = between(opening, start, end) else { return Ok(Sent::default()) };
    // Claude Code puts the list in a tag for its older models.
    let list = list.strip_suffix("\n</system-reminder>").unwrap_or(list);
    let mut characters = [start, list, end.trim()].concat().chars().count();
    let entries = match harness {
        Harness::Claude => list.lines().filter_map(claude_line).collect(),
        Harness::Codex => {
            // Its built-in skills are left out, since the owner's may have their names too.
            let own = list.lines().find(|line| line.ends_with("/.system`"));
            let own =
                own.and_then(|line| between(line, "`", "`")).map(|root| format!("(file: {root}/"));
            let is_owners = |line: &&str| own.as_ref().is_none_or(|own| !line.contains(own));
            list.lines().filter(is_owners).filter_map(codex_line).collect()
        }
        _ => elements(list).context("an entry has no name or description")?,
    };
    if harness == Harness::Gemini {
        // Its tool's schema repeats the names of that tool's description, with no spaces.
        let names = between(opening, "agent skill by name (Available: ", "). Returns");
        let names = names.context("`activate_skill` names no skill")?;
        characters += 2 * names.chars().count() - names.matches(", ").count();
    }
    Ok(Sent { characters, entries })
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

/// Reads `- NAME (ALIAS): DESCRIPTION`, which may have only the name.
fn claude_line(line: &str) -> Option<Entry<'_>> {
    let line = line.strip_prefix("- ")?;
    let (names, description) = line.split_once(": ").unwrap_or((line, ""));
    let without_alias = names.strip_suffix(')').and_then(|names| names.rsplit_once(" ("));
    Some(Entry { name: without_alias.map_or(names, |(name, _)| name), description })
}

/// Reads `- NAME: DESCRIPTION (file: PATH)`.
fn codex_line(line: &str) -> Option<Entry<'_>> {
    let (start, _) = line.strip_prefix("- ")?.rsplit_once("(file: ")?;
    // A name may hold a colon too.
    let bare = start.strip_suffix(": ").map(|name| (name, ""));
    let (name, description) = bare.or(start.split_once(": "))?;
    Some(Entry { name, description: description.strip_suffix(' ').unwrap_or(description) })
}

fn elements(list: &str) -> Option<Vec<Entry<'_>>> {
    let (whole, names) = list.rsplit_once(NAMES_ONLY).unwrap_or((list, ""));
    let whole = whole.split_inclusive("</skill>\n").map(|entry| {
        let name = between(entry, "<name>", "</name>")?;
        Some(Entry { name, description: between(entry, "<description>", "</description>")? })
    });
    let names = names.rsplit_once("... and ").map_or(names.trim_end(), |(names, _)| names);
    let names = names.split_terminator(", ");
    whole.chain(names.map(|name| Some(Entry { name, description: "" }))).collect()
}
