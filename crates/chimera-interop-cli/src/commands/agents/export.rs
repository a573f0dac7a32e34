//! `agents export`.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;
use std::io;

use anstyle::Style;
use chimera_interop::view::{ExportReport, ExportedAgent, UnexportedAgent};
use chimera_interop::{Cause, Code, ExportOptions, Harness, Kind, Root, Utf8Path};
use chimera_model::text;

use crate::args::ExportArgs;
use crate::screen::{BAD, BOLD, CAUTION, DIM, GOOD, PLAIN, Screen};
use crate::words::count;
use crate::{App, Failure, absolute, hints};

/// A note that holds for more agents than this counts them, or it would bury what was lost.
const MOST_NAMED: usize = 12;
const SOME_ARE_OFF: &str = "some harnesses' agents or plugins are off; `--all` reads them too";

pub(in crate::commands) fn run(app: &mut App<'_>, args: ExportArgs) -> Result<(), Failure> {
    let mut options = ExportOptions::new(args.to);
    if !args.names.is_empty() {
        options = options.with_names(&args.names);
    }
    if let Some(dir) = &args.out {
        options = options.with_out(absolute(dir, app.process)?);
    }
    if args.allow_wider {
        options = options.allowing_wider();
    }
    let plan = app.interop.plan_export(&options).inspect_err(|refusal| {
        let is_off = |root: &Root| root.holds(Kind::Agent) && root.is_off();
        if refusal.cause == Cause::NotFound && !app.json && app.interop.roots().iter().any(is_off) {
            app.screen.aside(CAUTION, "note", SOME_ARE_OFF);
        }
    })?;
    let writes = !args.dry_run && !args.check;
    let report = if writes { plan.apply(args.actor.into())? } else { plan.report().clone() };
    if app.json {
        app.screen.json(&report)?;
    } else {
        print(&mut app.screen, &report, writes)?;
        advise(&mut app.screen, &report, &args);
    }
    let fails = !report.refused.is_empty() || (args.check && report.has_changes());
    if fails { Err(Failure::Reported) } else { Ok(()) }
}

/// What matters most comes last, where it is seen.
fn print(screen: &mut Screen<'_>, report: &ExportReport, writes: bool) -> io::Result<()> {
    let [written, removed] =
        if writes { ["written", "removed"] } else { ["to write", "to remove"] };
    let by_reason = |agents: &[UnexportedAgent]| {
        group(agents.iter().map(|agent| (agent.reason.clone(), agent.name.to_string())))
    };
    section(screen, (BOLD, "Left out"), by_reason(&report.left_out))?;

    let exported = report.exported.iter().map(|agent| {
        let state = if agent.changed { written } else { "unchanged" };
        (folder_of(&agent.path), (state, title(agent)))
    });
    let gone = report
        .removed
        .iter()
        .map(|path| (folder_of(path), (removed, path.file_name().unwrap_or_default().to_owned())));
    for (dir, files) in group(exported.chain(gone)) {
        screen.line(&[(BOLD, &screen.shorten(dir))])?;
        for (state, names) in group(files) {
            screen.wrapped((DIM, &format!("  {state:<11}")), PLAIN, &names.join(", "))?;
        }
        screen.line(&[])?;
    }

    let by_list = |pick: fn(&ExportedAgent) -> &Vec<String>| {
        let agents = report.exported.iter().filter(|agent| !pick(agent).is_empty());
        group(agents.map(|agent| (text::one_line(&pick(agent).join(", ")), agent.name.to_string())))
    };
    let notes = notes(report, screen.is_verbose());
    section(screen, (BOLD, "Notes"), notes)?;
    section(screen, (CAUTION, "Lost"), by_list(|agent| &agent.lost))?;
    section(screen, (BAD, "Gained"), by_list(|agent| &agent.gained))?;
    let kept = report.kept.iter().map(|kept| (kept.reason.clone(), kept.path.to_string()));
    section(screen, (CAUTION, "Kept"), group(kept))?;
    section(screen, (BAD, "Refused"), by_reason(&report.refused))?;

    let those = |pick: fn(&&ExportedAgent) -> bool| report.exported.iter().filter(pick).count();
    let numbers = [
        (those(|agent| agent.changed), written),
        (those(|agent| !agent.changed), "unchanged"),
        (report.removed.len(), removed),
        (report.left_out.len(), "left out"),
        (report.kept.len(), "kept"),
        (report.refused.len(), "refused"),
    ];
    let differences = [
        (those(|agent| !agent.lost.is_empty()), "lost something"),
        (those(|agent| !agent.gained.is_empty()), "gained something"),
    ];
    let summary = match [&numbers[..], &differences].map(in_words) {
        [numbers, _] if numbers.is_empty() => "no agents to export".to_owned(),
        [numbers, differences] if differences.is_empty() => numbers,
        both => both.join("; "),
    };
    let style = if report.refused.is_empty() { GOOD } else { BAD };
    screen.wrapped((style, &format!("{}: ", report.to.display_name())), PLAIN, &summary)
}

/// Says what the owner may do next.
fn advise(screen: &mut Screen<'_>, report: &ExportReport, args: &ExportArgs) {
    let (cuts, others): (Vec<_>, Vec<_>) =
        report.diagnostics.iter().cloned().partition(|found| found.code() == Code::FileLimit);
    screen.summary(&others);
    screen.diagnostics(&cuts);
    let rerun = screen.rerun().clone();
    let mut note = |text: &str| screen.aside(CAUTION, "note", text);
    if !cuts.is_empty() {
        let raise = rerun.setting("config set agents.max-files NUMBER");
        note(&format!("to export them too, run `{raise}`"));
    }
    if report.exported.is_empty() && report.refused.is_empty() && args.names.is_empty() {
        if !report.off.is_empty() {
            note(SOME_ARE_OFF);
        } else if report.left_out.is_empty() {
            note(&hints::where_to_look(&rerun));
        }
    }
    let wider = report.refused.iter().filter(|agent| !agent.gained.is_empty()).count();
    if wider > 0 {
        note(&format!("`--allow-wider` would write {} even so", count(wider, "agent")));
    }
    if !report.exported.is_empty() && report.to == Harness::Cursor {
        note("this format is from Cursor's documentation; Cursor was not run");
    }
    if args.check && report.has_changes() {
        screen.error("the exports are out of date; run this again without `--check`");
    }
}

/// `2 written, 1 refused`.
fn in_words(numbers: &[(usize, &str)]) -> String {
    let parts = numbers.iter().filter(|(number, _)| *number > 0);
    Vec::from_iter(parts.map(|(number, what)| format!("{number} {what}"))).join(", ")
}

fn folder_of(path: &Utf8Path) -> &Utf8Path {
    path.parent().unwrap_or(path)
}

fn title(agent: &ExportedAgent) -> String {
    if agent.exported_as == agent.name.as_str() {
        agent.name.to_string()
    } else {
        format!("{} (as {})", agent.name, agent.exported_as)
    }
}

/// Each note with its agents. Notes that hold for the same agents come together, one on a line.
fn notes(report: &ExportReport, names_all: bool) -> Vec<(String, Vec<String>)> {
    let pairs = report.exported.iter().flat_map(|agent| {
        agent.notes.iter().map(|note| (text::one_line(note), agent.name.to_string()))
    });
    let mut groups = group(group(pairs).into_iter().map(|(note, names)| (names, note)));
    groups.sort_by_key(|(names, _)| Reverse(names.len()));
    let entry = |(mut names, notes): (Vec<String>, Vec<String>)| {
        if names.len() > MOST_NAMED && !names_all {
            names = vec![format!("{} agents; -v names them", names.len())];
        }
        (notes.join("\n"), names)
    };
    groups.into_iter().map(entry).collect()
}

/// Prints the names of each group, and below them each line of its text.
fn section(
    screen: &mut Screen<'_>,
    heading: (Style, &str),
    groups: Vec<(String, Vec<String>)>,
) -> io::Result<()> {
    if groups.is_empty() {
        return Ok(());
    }
    screen.line(&[heading])?;
    for (text, names) in groups {
        screen.wrapped((PLAIN, "  "), PLAIN, &screen.shorten(names.join(", ")))?;
        for line in text.lines() {
            screen.wrapped((DIM, "    - "), DIM, &screen.shorten(line))?;
        }
    }
    screen.line(&[])
}

/// The values of each key, in the order in which the keys first come.
fn group<K: Clone + Eq + Hash, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let (mut groups, mut positions) = (Vec::new(), HashMap::new());
    for (key, value) in pairs {
        let position = *positions.entry(key).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(value);
    }
    groups
}
