//! What a skill asks for that only a host can do.

use std::collections::HashSet;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::{Code, Diagnostic, Skill};

use crate::harnesses::Attachments;
use crate::marks::{self, Mark};
use crate::snippet::Snippet;
use crate::template::Template;

/// The shell commands in the body of `skill`, as they are written. This renders nothing.
pub fn shell_snippets(skill: &Skill) -> Vec<&str> {
    let template = Template::of_skill(skill, Default::default(), Default::default());
    let body = skill.body().unwrap_or_default();
    if !template.syntax.snippet_openings.iter().any(|opening| body.contains(opening)) {
        return Vec::new();
    }
    let mut commands = Vec::new();
    for mark in marks::find(body, template.syntax.mark) {
        if let Mark::Shell(command) = mark {
            commands.push(command);
        }
    }
    commands
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Requests {
    pub(crate) snippets: Vec<Snippet>,
    pub(crate) attachments: Vec<Utf8PathBuf>,
    pub(crate) notes: Vec<Diagnostic>,
}

impl Requests {
    pub(crate) fn of<'a>(skill: &'a Skill, template: &Template<'a>) -> Requests {
        let mut all = Requests::default();
        let mut seen = HashSet::new();
        let note =
            |code, problem: &str| Diagnostic::new(code, problem).with_path(skill.origin().path());
        for mark in marks::find(skill.body().unwrap_or_default(), template.syntax.mark) {
            match mark {
                Mark::Shell(command) => all.snippets.push(Snippet::new(command, skill, template)),
                Mark::File(path) if seen.insert(path) => {
                    all.attachments.extend(attachment(path, skill, template));
                }
                Mark::File(_) => {}
                Mark::Unclosed(open) => {
                    let problem = format!("a {open} is never closed, so the rest is only text");
                    all.notes.push(note(Code::ValueInvalid, &problem).with_remedy("close it"));
                }
            }
        }
        if !all.snippets.is_empty() {
            let problem = "the skill's !`command` is passed on as text, and never run";
            all.notes.push(note(Code::CommandNotRun, problem));
        }
        if !all.attachments.is_empty() {
            let problem =
                "the files that the skill refers to are named to the host, and never attached";
            all.notes.push(note(Code::FileNotAttached, problem));
        }
        if skill.forks() {
            let problem = "the skill asks for a subagent, which is left to the host";
            all.notes.push(note(Code::FieldIgnored, problem));
        }
        if skill.hooks().is_some() {
            let problem = "the skill has hooks, which are left to the host";
            all.notes.push(note(Code::FieldIgnored, problem));
        }
        all
    }
}

fn attachment<'a>(written: &'a str, skill: &Skill, template: &Template<'a>) -> Option<Utf8PathBuf> {
    let start = match template.syntax.attachments {
        Attachments::AsWritten => return Some(written.into()),
        Attachments::FromProject => None,
        Attachments::FromFile => skill.origin().path().and_then(Utf8Path::parent),
    };
    let path = template.join(&template.pieces(written))?;
    (!path.is_empty()).then(|| start.unwrap_or("".into()).join(path))
}
