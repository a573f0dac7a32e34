//! What a skill asks for that only a host can do.

use std::collections::HashSet;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::{Code, Diagnostic, Harness, Skill};

use crate::expand;
use crate::marks::{self, Mark};
use crate::snippet::Snippet;
use crate::template::Template;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Requests {
    pub(crate) snippets: Vec<Snippet>,
    pub(crate) attachments: Vec<Utf8PathBuf>,
    pub(crate) notes: Vec<Diagnostic>,
}

impl Requests {
    pub(crate) fn of<'a>(skill: &'a Skill, template: &Template<'a>) -> Requests {
        let (mut snippets, mut attachments, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        let mut seen = HashSet::new();
        for mark in marks::find(skill.body().unwrap_or_default(), template.harness) {
            match mark {
                Mark::Shell(command) => snippets.push(Snippet::new(command, template)),
                Mark::File(path) if seen.insert(path) => {
                    attachments.extend(attachment(path, skill, template));
                }
                Mark::File(_) => {}
                Mark::Unclosed(open) => {
                    let problem = format!("a {open} is never closed, so the rest is only text");
                    notes
                        .push(Diagnostic::new(Code::ValueInvalid, problem).with_remedy("close it"));
                }
            }
        }
        let unmet = [
            (
                !snippets.is_empty(),
                Code::CommandNotRun,
                "the skill's !`command` is passed on as text, and never run",
            ),
            (
                !attachments.is_empty(),
                Code::FileNotAttached,
                "the files that the skill refers to are named to the host, and never attached",
            ),
            (
                skill.forks(),
                Code::FieldIgnored,
                "the skill asks for a subagent, which is left to the host",
            ),
            (
                skill.hooks().is_some(),
                Code::FieldIgnored,
                "the skill has hooks, which are left to the host",
            ),
        ];
        let unmet = unmet.into_iter().filter(|(asked, ..)| *asked);
        notes.extend(unmet.map(|(_, code, problem)| Diagnostic::new(code, problem)));
        let notes = notes.into_iter().map(|note| note.with_path(skill.origin().path())).collect();
        Requests { snippets, attachments, notes }
    }
}

fn attachment<'a>(written: &'a str, skill: &Skill, template: &Template<'a>) -> Option<Utf8PathBuf> {
    // Gemini CLI attaches files before it puts in the arguments.
    if template.harness == Harness::Gemini {
        return Some(written.into());
    }
    let path = expand::join(&template.pieces(written), template).filter(|it| !it.is_empty())?;
    // Copilot's links start at the file, and the other harnesses' paths at the project.
    let file = skill.origin().path().filter(|_| template.harness == Harness::Copilot);
    Some(file.and_then(Utf8Path::parent).unwrap_or("".into()).join(path))
}
