//! What Claude Code tells its model of a skill or a command.

use chimera_model::Node;

use crate::loaders::{Blurb, SkillFile};

/// The most characters that it takes from a body.
const FROM_BODY: usize = 100;

pub(super) fn blurb(file: &SkillFile<'_>, fields: &Node) -> Blurb {
    let written = fields["description"].as_str().map(str::trim).filter(|text| !text.is_empty());
    let mut description = written.map_or_else(|| first_line(file), str::to_owned);
    let when = Vec::from_iter(fields["when_to_use"].items().iter().filter_map(Node::as_str));
    let when = when.join(",");
    if !when.is_empty() {
        description.extend([" - ", &when]);
    }
    let patterns = fields["paths"].items().iter().filter_map(Node::as_text);
    let mut patterns = patterns.flat_map(|text| text.split(',')).map(str::trim);
    Blurb {
        is_from_body: written.is_none() && when.is_empty(),
        name: fields["name"].as_text().map(Into::into),
        waits: patterns.any(|pattern| !matches!(pattern, "" | "**")),
        ..Blurb::new(&description)
    }
}

fn first_line(file: &SkillFile<'_>) -> String {
    let text = file.text();
    let after_header = text.strip_prefix("---").and_then(|rest| rest.split_once("---"));
    let mut lines = after_header.map_or(text, |(_, body)| body).lines().map(str::trim);
    let line = lines.find(|line| !line.is_empty()).unwrap_or("Skill");
    let title = line.trim_start_matches('#');
    let line = if title.starts_with(char::is_whitespace) { title.trim_start() } else { line };
    match line.chars().nth(FROM_BODY) {
        Some(_) => line.chars().take(FROM_BODY - "...".len()).chain("...".chars()).collect(),
        None => line.to_owned(),
    }
}
