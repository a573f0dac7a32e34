//! What each harness lacks of the owner's skills and agents, and what it would cost to give it those.

use std::collections::HashSet;
use std::io;

use chimera_interop::audit::HindranceKind;
use chimera_interop::view::{HarnessEntry, HarnessTable, SkillListing};
use chimera_interop::{Harness, Kind};

use super::Rows;
use super::summary::{FILE_TITLES, NAME_COLUMNS, cell};
use crate::screen::{BOLD, CAUTION, DIM, PLAIN, Screen};
use crate::words::{pad, thousands};

/// So few skills are better linked, since a server's tools and instructions take room too.
const FEW: usize = 10;

/// What one harness has in no form.
pub(in crate::commands) struct Lack {
    harness: Harness,
    skills: usize,
    agents: usize,
    /// The characters that links to all those skills would add to its list, if that is known.
    added: Option<usize>,
}

/// What each of `harnesses` lacks of `rows`, if it lacks any.
pub(in crate::commands) fn find(
    table: &HarnessTable,
    rows: &Rows<'_>,
    harnesses: &[Harness],
) -> Vec<Lack> {
    let lack = |&harness: &Harness| {
        let skills = lacked(rows.of_kind(Kind::Skill), &table.skills, harness);
        let agents = lacked(rows.of_kind(Kind::Agent), &table.agents, harness).len();
        let costs = skills.iter().filter_map(|skill| skill.seen_by[&harness].would_add);
        let added = costs.reduce(usize::saturating_add);
        (skills.len() + agents > 0).then_some(Lack { harness, skills: skills.len(), agents, added })
    };
    harnesses.iter().filter_map(lack).collect()
}

/// The first of `entries` for each name that `harness` meets nowhere in `all`.
fn lacked<'a>(
    entries: impl Iterator<Item = &'a HarnessEntry>,
    all: &[HarnessEntry],
    harness: Harness,
) -> Vec<&'a HarnessEntry> {
    let met =
        all.iter().filter(|entry| entry.seen_by[&harness].cause != Some(HindranceKind::Elsewhere));
    let mut names = HashSet::<_>::from_iter(met.map(|entry| entry.name.bare()));
    // What no harness loads from its own folders is switched off or broken, and nobody misses it.
    let is_wanted = |entry: &HarnessEntry| {
        entry.seen_by.values().any(|seen| seen.loads)
            || !entry.seen_by.values().any(|seen| seen.is_in_folders)
    };
    entries.filter(|entry| is_wanted(entry) && names.insert(entry.name.bare())).collect()
}

pub(super) fn print(
    screen: &mut Screen<'_>,
    table: &HarnessTable,
    rows: &Rows<'_>,
    harnesses: &[Harness],
) -> io::Result<()> {
    let lacks = find(table, rows, harnesses);
    if lacks.is_empty() {
        return Ok(());
    }
    screen.line(&[])?;
    let titles = String::from_iter(FILE_TITLES.map(|title| cell(title, title)));
    let has_cost = lacks.iter().any(|lack| lack.added.is_some());
    let cost = if has_cost { "   links to those skills would add" } else { "" };
    screen.line(&[(BOLD, &pad("Lacking", NAME_COLUMNS)), (DIM, &titles), (DIM, cost)])?;
    for &Lack { harness, skills, agents, added } in &lacks {
        let number = |all| if all == 0 { "-".to_owned() } else { thousands(all) };
        let files = cell(FILE_TITLES[0], &number(skills)) + &cell(FILE_TITLES[1], &number(agents));
        let name = pad(harness.display_name(), NAME_COLUMNS);
        let (cost, cuts) =
            added.map(|added| describe_cost(&table.listings[&harness], added)).unwrap_or_default();
        screen.line(&[(PLAIN, &name), (PLAIN, &files), (PLAIN, &cost), (CAUTION, cuts)])?;
    }
    print_ways(screen, &lacks)
}

/// What `added` characters do to `listing`, which grows only as far as its budget.
fn describe_cost(listing: &SkillListing, added: usize) -> (String, &'static str) {
    let room = listing.budget.zip(listing.characters).map(|(all, sent)| all.saturating_sub(sent));
    let sent = |added| format!("   {} characters a request", thousands(added));
    let whole = listing.uncut_characters.unwrap_or_default();
    match listing.budget.zip(room) {
        Some((budget, _)) if whole > budget => {
            ("   ".into(), "more cuts, since its budget is spent")
        }
        Some((_, room)) if added > room => (sent(room), ", and then cuts"),
        _ => (sent(added), ""),
    }
}

fn print_ways(screen: &mut Screen<'_>, lacks: &[Lack]) -> io::Result<()> {
    let rerun = screen.rerun().clone();
    let mut way = |label: &str, text: &str| screen.wrapped((DIM, &pad(label, 14)), PLAIN, text);
    if lacks.iter().any(|lack| lack.skills > 0) {
        way("  a skill", &format!("`{}` says where to link it", rerun.command("why NAME")))?;
    }
    let with_many = lacks.iter().filter(|lack| lack.skills > FEW).map(|lack| lack.harness);
    let (gemini, others): (Vec<_>, Vec<_>) = with_many.partition(|&own| own == Harness::Gemini);
    if !others.is_empty() {
        way("  many", "serve them for searching, as `chimera-interop mcp --help` shows")?;
    }
    if !gemini.is_empty() {
        let text = "it tells its model not to follow a served skill, so give it the few that it needs: `gemini skills link FOLDER`";
        way("  Gemini CLI", text)?;
    }
    let mut without_agents = lacks.iter().filter(|lack| lack.agents > 0);
    let target = match (without_agents.next(), without_agents.next()) {
        (None, _) => return Ok(()),
        (Some(only), None) => only.harness.as_str(),
        _ => "HARNESS",
    };
    let export = rerun.adding("--all", &format!("agents export --to {target}"));
    screen.line(&[(DIM, &pad("  agents", 14)), (PLAIN, "$ "), (PLAIN, &export)])
}
