//! Which entries of a walk are skills.
//!
//! It tries `SKILL.md` before it lists a folder, so a skill's own folder is not listed.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use camino::Utf8Path;
use chimera_fs::{Entry, FileKind, Folder, Walk, Way, parallel, path_order};
use chimera_model::limits::SKILL_DEPTH;
use chimera_model::{Code, Diagnostic, Handle, SKILL_FILE, is_skill_file};

use super::budget;
use super::skill_head::load;
use super::visit::{Visit, Walked};
use crate::catalog::record::Record;
use crate::format::is_readme;
use crate::site::Nesting;
use crate::skill::misnamed;

/// What one entry of a folder turned out to be.
enum Child {
    Candidate(Arc<Record>),
    /// A folder that has to be listed.
    Group(Box<Way>),
    Nothing,
}

pub(super) fn walk(visit: &Visit<'_>, top: Way) -> Walked {
    let site = visit.site;
    let is_new = |real: &Utf8Path| visit.claims.folder(site, real);
    let mut walk = Walk::new(visit.fs, top).sharing_links(&is_new);
    let (mut files, mut is_sorted) = (Vec::new(), true);
    while let Some(folders) = walk.next_level(|_, name, _| site.rules.enters(name)) {
        let mut entries = Vec::new();
        for folder in &folders {
            let (own_file, others) = sort_out(visit, folder, &mut walk.diagnostics);
            let others = others.iter().filter(|entry| !is_skill_file(&entry.name));
            entries.extend(own_file.into_iter().chain(others).map(|entry| (folder, entry)));
        }
        for ((folder, _), child) in entries.iter().zip(inspect_all(visit, &entries)) {
            match child {
                Child::Candidate(record) => {
                    files.push(record);
                    is_sorted &= folder.depth == 0;
                }
                Child::Group(way) => walk.enter(folder, *way),
                Child::Nothing => {}
            }
        }
    }
    if !is_sorted {
        fn path(record: &Record) -> &Utf8Path {
            record.origin().path().unwrap_or("".into())
        }
        files.sort_by(|a, b| path_order(path(a), path(b)));
    }
    (files, walk.diagnostics)
}

/// The `SKILL.md` of `folder`, and its entries if more skills may lie among them.
fn sort_out<'f>(
    visit: &Visit<'_>,
    folder: &'f Folder,
    warnings: &mut Vec<Diagnostic>,
) -> (Option<&'f Entry>, &'f [Entry]) {
    let (site, dir, entries) = (visit.site, folder.way.path(), &folder.entries);
    let own_file = entries.iter().find(|entry| is_skill_file(&entry.name));
    let looks_inside_skill = match site.rules.nesting {
        Nesting::Nowhere => false,
        Nesting::AtTop => folder.depth == 0,
        Nesting::Anywhere => true,
    };
    if own_file.is_none() {
        warnings.extend(
            entries
                .iter()
                .find_map(|entry| misnamed::warn(visit.fs, dir, &entry.name, &site.origin)),
        );
    } else if !looks_inside_skill {
        return (own_file, &[]);
    }
    if folder.depth == site.depth() {
        warnings.extend(too_deep(visit, folder));
        return (own_file, &[]);
    }
    if folder.depth == 0 && site.rules.conventions.has_flat_commands {
        warnings.extend(entries.iter().filter_map(|entry| flat_command(dir, &entry.name)));
    }
    (own_file, entries)
}

/// What each of `entries` is, as far as the budget goes.
fn inspect_all(visit: &Visit<'_>, entries: &[(&Folder, &Entry)]) -> Vec<Child> {
    let budget = visit.budget;
    // Threads stop soon after the budget ends. Exactly where it ends is decided in order below.
    let taken = AtomicUsize::new(0);
    let has_room = || taken.load(Ordering::Relaxed) < budget.left();
    let inspected = parallel::map_while(entries, has_room, |(folder, entry)| {
        let child = inspect(visit, folder, entry);
        let cost = if let Child::Candidate(record) = &child { budget::cost(record) } else { 0 };
        taken.fetch_add(cost, Ordering::Relaxed);
        (child, cost)
    });

    let mut children = Vec::with_capacity(inspected.len());
    for (child, cost) in inspected.into_iter().take_while(|_| budget.left() > 0) {
        budget.spend(cost);
        children.push(child);
    }
    if let Some((folder, first)) = entries.get(children.len()) {
        visit.leave_out(&folder.way.path().join(&first.name), entries.len() - children.len());
    }
    children
}

fn inspect(visit: &Visit<'_>, parent: &Folder, Entry { name, kind }: &Entry) -> Child {
    let (site, mut way) = (visit.site, parent.way.child(name));
    if is_skill_file(name) {
        return load(visit, parent.way.path(), way).map_or(Child::Nothing, Child::Candidate);
    }
    let refuse = |path, name, reason| {
        Child::Candidate(visit.refuse(path, Handle::lossy(name).as_str(), reason))
    };
    match way.follow_to_folder(visit.fs, *kind, &site.origin) {
        // No other program can open a path through a text link, so the target stands in.
        Ok(true) if *kind == FileKind::File => way = Way::direct(way.real()),
        Ok(true) => {}
        Ok(false) => {
            let stem =
                name.strip_suffix(".md").filter(|stem| parent.depth == 0 && !is_readme(stem));
            let Some(stem) = stem else { return Child::Nothing };
            let problem = "a skill is a folder, so this file is not one";
            return refuse(
                way.path(),
                stem,
                Diagnostic::new(Code::LooseFile, problem).with_path(way.path()),
            );
        }
        Err(reason) => return refuse(way.path(), name, reason),
    }
    if site.apart.contains(way.real()) || site.apart.contains(way.path()) {
        return Child::Nothing;
    }
    // Listing a skill's folder finds both the skill and those inside it.
    if site.rules.nesting != Nesting::Anywhere
        && let Some(record) = load(visit, way.path(), way.child(SKILL_FILE))
    {
        return Child::Candidate(record);
    }
    Child::Group(way.into())
}

/// Warns that the folders in `folder`, which is as deep as the walk goes, are not searched.
fn too_deep(visit: &Visit<'_>, folder: &Folder) -> Option<Diagnostic> {
    let (dir, depth) = (folder.way.path(), folder.depth);
    // A host that asks for a shallow walk expects folders below it, but not a skill.
    let may_hide_skill = |Entry { name, kind }: &Entry| {
        *kind != FileKind::File
            && (depth >= SKILL_DEPTH || visit.fs.metadata(&dir.join(name).join(SKILL_FILE)).is_ok())
    };
    folder.entries.iter().any(may_hide_skill).then(|| {
        let problem = format!("folders more than {depth} deep are not searched for skills");
        Diagnostic::new(Code::DepthLimit, problem).with_path(dir)
    })
}

/// Warns of a file that chimera-run takes for a slash command.
fn flat_command(dir: &Utf8Path, name: &str) -> Option<Diagnostic> {
    let stem = name.strip_suffix(".md").filter(|stem| !is_readme(stem) && !is_skill_file(name))?;
    let problem = "Chimera offers a flat file as a slash command, but it is not loaded here";
    let warning = Diagnostic::new(Code::ChimeraDiffers, problem).with_path(&*dir.join(name));
    Some(warning.with_remedy(format!(
        "move it to {stem}/{SKILL_FILE}, with `disable-model-invocation: true` to keep it from the model"
    )))
}
