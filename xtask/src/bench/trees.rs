//! Trees of skills and agents with the sizes and shapes of public ones.

use std::fs;

use anyhow::Result;
use camino::Utf8Path;

pub(super) const BODY_BYTES: usize = 6 * 1024;

const SENTENCES: [&str; 4] = [
    "Reviews a change for faults that tests would miss, and says how to mend each. ",
    "Use when the user asks for a review, an audit or a second opinion (not for style). ",
    "Covers error handling, concurrency and the public API — in that order. ",
    "Triggers on \"review\", \"audit\" and \"check my work\". ",
];

/// Headers come in about the proportions of public skills: most are plain, and one in 125 is not YAML.
fn header(number: usize, name: &str) -> String {
    let text: String = SENTENCES.iter().cycle().take(1 + number % 5).copied().collect();
    let text = text.trim_end();
    let description = match number % 50 {
        _ if number % 125 == 124 => format!("Two things: {text}"),
        0 => format!(">\n  {}", text.replace(". ", ".\n  ")),
        1..=8 => format!("{text:?}"),
        _ => text.to_owned(),
    };
    let more = match number % 29 {
        0..=2 => "license: MIT\nmetadata:\n  author: a team\n  version: 1.0\n",
        3..=7 => "version: 1.2.0\nallowed-tools: Read, Grep, Bash(git *)\n",
        8 => "tags: [review, quality]\n",
        9 => "allowed-tools:\n  - Read\n  - Grep\n",
        _ => "",
    };
    format!("name: {name}\ndescription: {description}\n{more}")
}

fn file(header: &str, body_bytes: usize) -> String {
    let paragraph = format!("## A step\n\n{}\n\n", SENTENCES.concat());
    format!("---\n{header}---\n\n# Title\n\n{}", paragraph.repeat(body_bytes / paragraph.len()))
}

/// Writes `count` skills into `root`. Every third has resources.
pub(super) fn skills(root: &Utf8Path, count: usize, body_bytes: usize) -> Result<()> {
    for number in 0..count {
        let name = format!("generated-skill-{number}");
        let dir = root.join(&name);
        fs::create_dir_all(&dir)?;
        fs::write(dir.join("SKILL.md"), file(&header(number, &name), body_bytes))?;
        for folder in ["references", "scripts"].into_iter().filter(|_| number % 3 == 0) {
            fs::create_dir(dir.join(folder))?;
            fs::write(dir.join(folder).join("notes.md"), SENTENCES[0])?;
        }
    }
    Ok(())
}

pub(super) fn agents(root: &Utf8Path, count: usize) -> Result<()> {
    fs::create_dir_all(root)?;
    for number in 0..count {
        let (description, tools) = (SENTENCES.concat(), "Read, Grep, Edit(docs/**), Bash(git *)");
        let header = format!(
            "name: agent-{number}\ndescription: {description}\ntools: {tools}\nmodel: sonnet\n"
        );
        fs::write(root.join(format!("agent-{number}.md")), file(&header, BODY_BYTES))?;
    }
    Ok(())
}

pub(super) fn commands(root: &Utf8Path, count: usize) -> Result<()> {
    fs::create_dir_all(root)?;
    let header = format!("description: {}\nargument-hint: [path]\n", SENTENCES[0].trim_end());
    for number in 0..count {
        fs::write(root.join(format!("command-{number}.md")), file(&header, BODY_BYTES / 2))?;
    }
    Ok(())
}

/// Writes the trees back to the disk, which must not happen beside the timings.
pub(super) fn flush() {
    std::process::Command::new("sync").status().ok();
}
