//! `agents list`: a card for each of a few agents, and a line for each of many.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;

use chimera_interop::Severity;
use chimera_interop::view::AgentEntry;

use super::card;
use crate::App;
use crate::commands::listing::{LongList, Row};
use crate::screen::{DIM, PLAIN, Screen};
use crate::words::count;

/// The cards of this many agents fill two screens.
const MOST_CARDS: usize = 10;
/// The most remarks below a long list.
const MOST_REMARKS: usize = 5;
/// The most agents that a remark names. More are counted.
const MOST_NAMED: usize = 2;

pub(super) fn print(app: &mut App<'_>, agents: &[AgentEntry]) -> io::Result<()> {
    if agents.len() > MOST_CARDS {
        let rows = &Vec::from_iter(agents.iter().map(row));
        let (total, command) = (count(agents.len(), "agent"), app.screen.rerun().agents());
        return LongList { rows, total, command }
            .print(app, |screen| print_remarks(screen, agents));
    }
    for (number, agent) in agents.iter().enumerate() {
        if number > 0 {
            app.screen.line(&[])?;
        }
        card::brief(&mut app.screen, agent)?;
    }
    Ok(())
}

fn row(agent: &AgentEntry) -> Row<'_> {
    let gravest = agent.notes.iter().map(|note| note.severity()).max();
    let mut marks = Vec::from_iter(agent.manual_only.then_some("manual only"));
    marks.extend(gravest.map(|severity| card::remark(severity).0));
    let AgentEntry { name, description, scope, source, .. } = agent;
    Row { name, description, scope: *scope, source, marks }
}

/// Gives each flag and note once: the gravest first, and then the most frequent.
fn print_remarks(screen: &mut Screen<'_>, agents: &[AgentEntry]) -> io::Result<()> {
    let mut remarks = BTreeMap::<(Severity, &str), Vec<&str>>::new();
    for agent in agents {
        for note in &agent.notes {
            remarks.entry((note.severity(), note.problem())).or_default().push(agent.name.as_str());
        }
    }
    let mut remarks = Vec::from_iter(remarks);
    remarks.sort_by_key(|((severity, _), names)| Reverse((*severity, names.len())));
    if !remarks.is_empty() {
        screen.line(&[])?;
    }
    for ((severity, problem), names) in remarks.iter().take(MOST_REMARKS) {
        let whose = match names.len() {
            ..=MOST_NAMED => names.join(", "),
            number => count(number, "agent"),
        };
        let (label, style) = card::remark(*severity);
        screen.wrapped((DIM, &format!("{label}: ")), style, &format!("{problem} ({whose})"))?;
    }
    match remarks.len().saturating_sub(MOST_REMARKS) {
        0 => Ok(()),
        more => screen.paragraph(PLAIN, &format!("and {more} more, each shown with its agent")),
    }
}
