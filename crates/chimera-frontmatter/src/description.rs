//! What stands in for a missing description, in a skill or an agent.

use chimera_model::Code;

use crate::parsed::Report;

/// The first line of `body` that is not a heading, a rule, markup or code.
pub(crate) fn first_prose(body: &str) -> Option<&str> {
    let mut closer = None;
    for line in body.lines().map(|line| line.trim_start_matches(['>', ' ', '\t']).trim_end()) {
        if let Some(end) = closer {
            closer = closer.filter(|_| !line.contains(end));
        } else if let Some(fence) = ["```", "~~~"].into_iter().find(|fence| line.starts_with(fence))
        {
            closer = Some(fence);
        } else if line.starts_with("<!--") {
            closer = Some("-->").filter(|end| !line.contains(end));
        } else {
            let markup = ["#", "|", "![", "[!["].iter().any(|start| line.starts_with(start))
                || (line.starts_with('<') && line.ends_with('>'));
            if !markup && line.contains(char::is_alphanumeric) {
                return Some(line);
            }
        }
    }
    None
}

/// Reports that the description is missing, and gives its [`summary`].
pub(crate) fn stand_in_description(body: &str, name: &str, report: &mut Report<'_>) -> String {
    report.add(
        &(0..report.text().len()),
        Code::DescriptionMissing,
        "there is no description, so the first line of prose stands in",
    );
    summary(body, name).to_owned()
}

/// What stands in for a description: prose, or else a heading, or else the name.
pub(crate) fn summary<'a>(body: &'a str, name: &'a str) -> &'a str {
    let heading = || {
        let mut lines = body.lines().map(|line| line.trim_start_matches('#').trim());
        lines.find(|line| line.contains(char::is_alphanumeric))
    };
    first_prose(body).or_else(heading).unwrap_or(name)
}
