//! `skills list`, `skills show` and `skills prompt`.

use chimera_interop::model::limits::DESCRIPTION_CHARS;
use chimera_interop::model::{Invocation, text};
use chimera_interop::{Kind, Skill, Utf8Path};
use serde::Serialize;

use super::section::{self, estimate_tokens};
use crate::args::PromptArgs;
use crate::screen::{BOLD, DIM, PLAIN};
use crate::words::{columns, cut, pad};
use crate::{App, Failure, json};

/// One long name should not push every description off the screen.
const NAME_COLUMNS: usize = 24;

#[derive(Serialize)]
struct SkillJson<'a> {
    name: &'a str,
    description: &'a str,
    source: &'a str,
    scope: &'static str,
    path: Option<&'a Utf8Path>,
    manual_only: bool,
}

impl<'a> From<&'a Skill> for SkillJson<'a> {
    fn from(skill: &'a Skill) -> SkillJson<'a> {
        SkillJson {
            name: skill.name().as_str(),
            description: skill.description(),
            source: skill.source().as_str(),
            scope: skill.origin().scope().as_str(),
            path: skill.origin().path(),
            manual_only: skill.invocation() == Invocation::ManualOnly,
        }
    }
}

pub(super) fn list(app: &mut App<'_>) -> Result<(), Failure> {
    // The process ends with this command, and freeing each skill first would take a twentieth of its time.
    let catalog = std::mem::ManuallyDrop::new(app.interop.scan_only(Kind::Skill));
    if app.json {
        #[derive(Serialize)]
        struct List<'a> {
            skills: Vec<SkillJson<'a>>,
        }
        let skills = catalog.skills().iter().map(SkillJson::from).collect();
        return Ok(app.screen.json(&json::document(List { skills }, catalog.diagnostics()))?);
    }
    let widths = catalog.skills().iter().map(|skill| columns(skill.name().as_str()));
    let name_width = widths.max().unwrap_or(0).min(NAME_COLUMNS);
    for skill in catalog.skills() {
        let name = pad(skill.name().as_str(), name_width) + "  ";
        let mut labels = String::new();
        if skill.invocation() == Invocation::ManualOnly {
            labels += "  (manual only)";
        }
        if skill.source().is_foreign() {
            labels += &format!("  (source: {})", skill.source());
        }
        let description = text::one_line(skill.description());
        let description = match app.screen.cut_width() {
            Some(width) => {
                cut(&description, width.saturating_sub(columns(&name) + columns(&labels)))
            }
            None => text::shorten(&description, DESCRIPTION_CHARS).into_owned(),
        };
        app.screen.line(&[(BOLD, &name), (PLAIN, &description), (DIM, &labels)])?;
    }
    if catalog.skills().is_empty() {
        app.screen.aside(
            BOLD,
            "no skills",
            "run `chimera-interop` to see where they are looked for",
        );
    }
    app.screen.summary(catalog.diagnostics());
    Ok(())
}

pub(super) fn show(app: &mut App<'_>, name: &str, arguments: Vec<String>) -> Result<(), Failure> {
    let catalog = app.interop.scan_only(Kind::Skill);
    let skill = catalog.skill(name)?;
    let activation = app.session([]).activate_as_owner(skill, arguments)?;
    let own = catalog
        .diagnostics()
        .iter()
        .filter(|found| found.path().is_some() && found.path() == skill.origin().path());
    let diagnostics = own.chain(activation.notes());
    if app.json {
        #[derive(Serialize)]
        struct Shown<'a> {
            #[serde(flatten)]
            skill: SkillJson<'a>,
            content: &'a str,
            resources: Vec<&'a Utf8Path>,
            estimated_tokens: serde_json::Value,
        }
        let shown = Shown {
            skill: activation.skill().into(),
            content: activation.text(),
            resources: activation.resources().iter().map(|resource| resource.path()).collect(),
            estimated_tokens: serde_json::json!({
                "listing": estimate_tokens((skill.name().as_str().len() + skill.description().len()) as u64),
                "content": estimate_tokens(activation.text().len() as u64),
                "resources": estimate_tokens(activation.resources().iter().map(|resource| resource.size()).sum()),
            }),
        };
        return Ok(app.screen.json(&json::document(shown, diagnostics))?);
    }
    app.screen.document(activation.text())?;
    app.screen.diagnostics(diagnostics);
    Ok(())
}

pub(super) fn prompt(app: &mut App<'_>, args: &PromptArgs) -> Result<(), Failure> {
    let catalog = app.interop.scan_only(Kind::Skill);
    section::print(app, args, &catalog, |listing| listing.skills(catalog.skills()))
}
