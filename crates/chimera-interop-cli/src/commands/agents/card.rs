//! An agent on the screen.

use std::collections::BTreeMap;
use std::io;

use anstyle::Style;
use chimera_interop::Severity;
use chimera_interop::view::{AgentDetail, AgentEntry};
use chimera_model::text;

use crate::screen::{BOLD, CAUTION, DIM, PLAIN, Screen};
use crate::words::{columns, cut};

/// An entry of the Agents screen.
pub(super) fn brief(screen: &mut Screen<'_>, agent: &AgentEntry) -> io::Result<()> {
    heading(screen, agent)?;
    screen.line(&[
        (PLAIN, "  "),
        (PLAIN, &cut(&text::one_line(&agent.description), screen.width() - 2)),
    ])?;
    terms(screen, agent)?;
    notes(screen, agent)
}

/// All that is known of one agent.
pub(super) fn full(screen: &mut Screen<'_>, detail: &AgentDetail) -> io::Result<()> {
    let agent = &detail.entry;
    heading(screen, agent)?;
    screen.wrapped((PLAIN, "  "), PLAIN, &agent.description)?;
    if let Some(path) = &agent.path {
        screen.file(path)?;
    }
    terms(screen, agent)?;
    let mut removed: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    let fenced = agent.memory.as_ref().map_or(&[][..], |memory| &memory.tools);
    for lack in detail.removed.iter().filter(|lack| !fenced.contains(&lack.tool)) {
        removed.entry(lack.rule).or_default().push(&lack.tool);
    }
    for (rule, tools) in removed {
        screen.field("lacks", PLAIN, &format!("{} ({rule})", tools.join(", ")))?;
    }
    notes(screen, agent)?;
    for taint in &detail.taint {
        screen.field(
            "taint",
            CAUTION,
            &format!("{} from {}", taint.kind().as_str(), taint.source()),
        )?;
    }
    screen.line(&[])?;
    screen.line(&[(BOLD, "System prompt")])?;
    screen.document(&detail.system_prompt)
}

fn heading(screen: &mut Screen<'_>, agent: &AgentEntry) -> io::Result<()> {
    let mut from = match &agent.plugin {
        Some(plugin) => format!("plugin {plugin}"),
        None => format!("{}, {}", agent.scope, agent.source),
    };
    if agent.manual_only {
        from += ", manual only";
    }
    let (name, from) = (agent.name.as_str(), format!("  ({from})"));
    if columns(name) + columns(&from) <= screen.width() {
        return screen.line(&[(BOLD, name), (DIM, &from)]);
    }
    screen.paragraph(BOLD, name)?;
    screen.wrapped((PLAIN, "  "), DIM, &from)
}

fn terms(screen: &mut Screen<'_>, agent: &AgentEntry) -> io::Result<()> {
    let tools = if agent.tools.is_empty() { "none".to_owned() } else { agent.tools.join(", ") };
    screen.field("tools", PLAIN, &tools)?;
    let model = match (agent.model.role, agent.model.id.as_deref()) {
        (None, id) => id.unwrap_or("the conversation's").to_owned(),
        (Some(role), Some(id)) => format!("{role} ({id})"),
        (Some(role), None) => format!("{role} (the conversation's, as `models.{role}` is unset)"),
    };
    screen.field("model", PLAIN, &model)?;
    if let Some(memory) = &agent.memory {
        screen.field("memory", PLAIN, &format!("{}, in {}", memory.scope, memory.dir))?;
        if !memory.tools.is_empty() {
            let fenced = memory.tools.join(", ");
            screen.field("", PLAIN, &format!("with {fenced} there and nowhere else"))?;
        }
    }
    Ok(())
}

fn notes(screen: &mut Screen<'_>, agent: &AgentEntry) -> io::Result<()> {
    for note in &agent.notes {
        let (label, style) = remark(note.severity());
        screen.field(label, style, &note.message())?;
    }
    Ok(())
}

/// What a remark on an agent is called, and how it is shown.
pub(super) fn remark(severity: Severity) -> (&'static str, Style) {
    if severity == Severity::Note { ("note", PLAIN) } else { ("flag", CAUTION) }
}
