//! A `model` that is a slip for a known one.
//!
//! Any other name passes, since a gateway or a later release may have such a model.

use chimera_discovery::Candidate;
use chimera_frontmatter::Dialect;
use chimera_model::{Alias, Code, Definition, Diagnostic, Harness, text};

/// Other harnesses name their models in ways of their own, so their files are not judged.
pub(super) fn lint(candidate: &Candidate, dialect: Option<&Dialect>) -> Option<Diagnostic> {
    let has_aliases = |dialect| [Dialect::claude(), Dialect::native()].contains(&dialect);
    let (written, header) = match candidate.record().definition() {
        Some(Definition::Agent(agent)) if dialect.is_some_and(has_aliases) => {
            (agent.model()?, agent.header())
        }
        Some(Definition::Skill(skill))
            if skill.harness().is_none_or(|harness| harness == Harness::Claude) =>
        {
            (skill.model()?, skill.header())
        }
        _ => return None,
    };
    let meant = meant_by(written)?;
    let warning = Diagnostic::new(Code::ModelUnknown, format!("`{written}` is not a known model"))
        .with_remedy(format!("did you mean `{meant}`?"))
        .with_path(candidate.origin().path());
    Some(match header.locate("model", written) {
        Some(location) => warning.with_location(location),
        None => warning,
    })
}

/// `written` with its family spelled right, if it is spelled wrong.
fn meant_by(written: &str) -> Option<String> {
    let written = written.to_ascii_lowercase();
    // The family stands alone, before options as in `opus[1m]`, or in an id after any version.
    let family = match written.strip_prefix("claude-") {
        Some(id) => id.split('-').find(|part| part.starts_with(char::is_alphabetic))?,
        None => written.split('[').next()?.trim(),
    };
    let known = Alias::ALL.iter().map(|alias| alias.as_str()).chain(["inherit"]);
    let nearest = *text::near(family, known).first()?;
    (nearest != family).then(|| written.replacen(family, nearest, 1))
}

#[cfg(test)]
mod tests {
    use super::meant_by;

    #[test]
    fn only_a_slip_is_corrected() {
        for (slip, meant) in [
            ("sonet", "sonnet"),
            ("Opsu[1m]", "opus[1m]"),
            ("inherits", "inherit"),
            ("claude-3-5-hiaku-latest", "claude-3-5-haiku-latest"),
        ] {
            assert_eq!(meant_by(slip).as_deref(), Some(meant));
        }
        for fine in ["Sonnet", "opus[1m]", "opusplan", "top", "claude-opus-4-8", "qwen-plus", ""] {
            assert_eq!(meant_by(fine), None, "{fine}");
        }
    }
}
