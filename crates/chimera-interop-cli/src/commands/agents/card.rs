//! An agent on the screen.

use std::collections::BTreeMap;
use std::io;

use chimera_interop::model::{Invocation, text};
use chimera_interop::policy::Taint;
use chimera_interop::{Agent, Diagnostic, Grant, Severity, Tool};

use crate::screen::{BOLD, CAUTION, DIM, PLAIN, Screen};
use crate::words::{columns, cut};

/// An entry of the Agents screen.
pub(super) fn brief(screen: &mut Screen<'_>, agent: &Agent, grant: &Grant) -> io::Result<()> {
    heading(screen, agent)?;
    screen.line(&[
        (PLAIN, "  "),
        (PLAIN, &cut(&text::one_line(agent.description()), screen.width() - 2)),
    ])?;
    terms(screen, grant)?;
    notes(screen, grant.notes())
}

/// All that is known of one agent.
pub(super) fn full(
    screen: &mut Screen<'_>,
    agent: &Agent,
    grant: &Grant,
    all_notes: &[Diagnostic],
    taint: &[Taint],
) -> io::Result<()> {
    heading(screen, agent)?;
    screen.wrapped((PLAIN, "  "), PLAIN, agent.description())?;
    if let Some(path) = agent.origin().path() {
        screen.field("file", PLAIN, path.as_str())?;
    }
    terms(screen, grant)?;
    let mut removed: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for (tool, rule) in
        grant.removed().filter(|(tool, _)| !grant.memory_tools().any(|fenced| fenced == *tool))
    {
        removed.entry(rule).or_default().push(tool.name());
    }
    for (rule, tools) in removed {
        screen.field("lacks", PLAIN, &format!("{} ({rule})", tools.join(", ")))?;
    }
    notes(screen, all_notes)?;
    for taint in taint {
        screen.field(
            "taint",
            CAUTION,
            &format!("{} from {}", taint.kind().as_str(), taint.source()),
        )?;
    }
    Ok(())
}

fn heading(screen: &mut Screen<'_>, agent: &Agent) -> io::Result<()> {
    let origin = agent.origin();
    let mut from =
        origin.plugin().map_or(format!("{}, {}", origin.scope(), origin.source()), |plugin| {
            format!("plugin {}", plugin.name())
        });
    if agent.invocation() == Invocation::ManualOnly {
        from += ", manual only";
    }
    let (name, from) = (agent.name().as_str(), format!("  ({from})"));
    if columns(name) + columns(&from) <= screen.width() {
        return screen.line(&[(BOLD, name), (DIM, &from)]);
    }
    screen.wrapped((PLAIN, ""), BOLD, name)?;
    screen.wrapped((PLAIN, "  "), DIM, &from)
}

fn terms(screen: &mut Screen<'_>, grant: &Grant) -> io::Result<()> {
    let labels = grant.labels();
    screen.field(
        "tools",
        PLAIN,
        &if labels.is_empty() { "none".to_owned() } else { labels.join(", ") },
    )?;
    let model = match (grant.model().role(), grant.model().id()) {
        (None, id) => id.unwrap_or("the conversation's").to_owned(),
        (Some(role), Some(id)) => format!("{role} ({id})"),
        (Some(role), None) => format!("{role} (the conversation's, as `models.{role}` is unset)"),
    };
    screen.field("model", PLAIN, &model)?;
    if let Some(dir) = grant.memory_dir() {
        screen.field("memory", PLAIN, &format!("{}, in {}", dir.scope(), dir.path()))?;
        let fenced: Vec<&str> = grant.memory_tools().map(Tool::name).collect();
        if !fenced.is_empty() {
            screen.field(
                "",
                PLAIN,
                &format!("with {} there and nowhere else", fenced.join(", ")),
            )?;
        }
    }
    Ok(())
}

fn notes(screen: &mut Screen<'_>, notes: &[Diagnostic]) -> io::Result<()> {
    notes.iter().try_for_each(|note| match note.severity() {
        Severity::Note => screen.field("note", PLAIN, &note.message()),
        _ => screen.field("flag", CAUTION, &note.message()),
    })
}
