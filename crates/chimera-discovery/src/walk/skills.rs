//! The walk below one folder of skills.
//!
//! It goes breadth first and tries `SKILL.md` before it lists a folder. So a
//! skill's own folder is not listed, and one huge folder cannot use up the
//! entry limit before its neighbours are seen.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{FileKind, is_absent};
use chimera_model::limits::SKILL_DEPTH;
use chimera_model::{Code, Diagnostic, Handle};

use super::reader::{Reached, Reader, Walked};
use super::skill_head::{load, probe};
use super::{budget, parallel};
use crate::catalog::found::Found;
use crate::files::links;
use crate::files::tree::Lister;
use crate::site::Nesting;
use crate::skill::{SKILL_FILE, is_skill_file, misnamed};

/// Links remembered in order to name loops. Loops are survived without them.
const MOST_LINKS: usize = 256;

type Entry = (String, FileKind);

/// What one entry of a folder turned out to be.
enum Child {
    Candidate(Arc<Found>),
    /// A folder that has to be listed.
    Group(Box<Reached>),
    Nothing,
}

struct Walk<'a> {
    reader: &'a Reader<'a>,
    lister: Lister<'a>,
    files: Vec<Arc<Found>>,
    /// Each folder link met so far: the real folder it lies in, and where it leads.
    links: Vec<(Utf8PathBuf, Utf8PathBuf)>,
}

pub(super) fn walk(reader: &Reader<'_>, real: Utf8PathBuf) -> Walked {
    let site = reader.site;
    let lister = Lister::new(reader.fs, &site.dir);
    let mut walk = Walk { reader, lister, files: Vec::new(), links: Vec::new() };
    let mut visited = HashSet::from([real.clone()]);
    let top = Reached { path: site.dir.clone(), real: Some(real).filter(|real| *real != site.dir) };
    let mut queue = VecDeque::from([(top, 0)]);
    let mut nested = false;
    while let Some((folder, depth)) = queue.pop_front() {
        let before = walk.files.len();
        let groups = walk.visit(&folder, depth);
        nested |= depth > 0 && walk.files.len() > before;
        for group in groups {
            let is_link = group.real().parent() != Some(folder.real());
            if !(is_link && walk.closes_loop(&folder, &group))
                && visited.insert(group.real().to_owned())
                && (!is_link || reader.claims.folder(site, group.real()))
            {
                queue.push_back((group, depth + 1));
            }
        }
    }
    if nested {
        walk.files.sort_by(|a, b| a.origin().path().cmp(&b.origin().path()));
    }
    (walk.files, walk.lister.diagnostics)
}

impl Walk<'_> {
    /// Loads the skills in and just below `folder`, and returns the folders left to search.
    fn visit(&mut self, folder: &Reached, depth: usize) -> Vec<Reached> {
        let (reader, site) = (self.reader, self.reader.site);
        let entries = self.lister.list(&folder.path, |name, _| site.rules.enters(name));
        if let Some((name, _)) = entries.iter().find(|(name, _)| is_skill_file(name)) {
            let file = folder.child(name);
            let path = file.path.clone();
            let load = || load(reader, &folder.path, file, probe(reader, &path));
            self.files.extend(reader.within_budget(&path, load));
            match site.rules.nesting {
                Nesting::Anywhere => {}
                Nesting::AtTop if depth == 0 => {}
                _ => return Vec::new(),
            }
        } else {
            let warn =
                |(name, _): &Entry| misnamed::warn(reader.fs, &folder.path, name, &site.origin);
            self.lister.diagnostics.extend(entries.iter().find_map(warn));
        }
        if depth == site.depth() {
            self.warn_of_depth(&folder.path, &entries);
            return Vec::new();
        }
        if depth == 0 && site.rules.is_chimeras {
            let flat = entries.iter().filter_map(|(name, _)| flat_command(&folder.path, name));
            self.lister.diagnostics.extend(flat);
        }
        self.inspect_all(folder, &entries, depth)
    }

    /// Loads the skills among `entries` as far as the budget goes, and returns the other folders.
    fn inspect_all(&mut self, folder: &Reached, entries: &[Entry], depth: usize) -> Vec<Reached> {
        let (reader, budget) = (self.reader, self.reader.budget);
        // Threads stop soon after the budget ends. Exactly where it ends is decided in order below.
        let taken = AtomicUsize::new(0);
        let has_room = || taken.load(Ordering::Relaxed) < budget.left();
        let children = parallel::map_while(entries, has_room, |entry| {
            let child = inspect(reader, folder, entry, depth);
            let cost = if let Child::Candidate(found) = &child { budget::cost(found) } else { 0 };
            taken.fetch_add(cost, Ordering::Relaxed);
            (child, cost)
        });
        let (mut groups, mut left_out) = (Vec::new(), entries);
        for (child, cost) in children.into_iter().take_while(|_| budget.left() > 0) {
            budget.spend(cost);
            left_out = &left_out[1..];
            match child {
                Child::Candidate(found) => self.files.push(found),
                Child::Group(group) => groups.push(*group),
                Child::Nothing => {}
            }
        }
        if let Some((first, _)) = left_out.first() {
            reader.leave_out(&folder.path.join(first), left_out.len());
        }
        groups
    }

    fn warn_of_depth(&mut self, dir: &Utf8Path, entries: &[Entry]) {
        let depth = self.reader.site.depth();
        // A host that asks for a shallow walk expects folders below it, but not a skill.
        let may_hide_skill = |(name, kind): &Entry| {
            *kind != FileKind::File
                && (depth >= SKILL_DEPTH
                    || self.reader.fs.metadata(&dir.join(name).join(SKILL_FILE)).is_ok())
        };
        if entries.iter().any(may_hide_skill) {
            let problem = format!("folders more than {depth} deep are not searched for skills");
            self.lister.diagnostics.push(Diagnostic::new(Code::DepthLimit, problem).with_path(dir));
        }
    }

    /// Reports the link `group` if the walk would come back from it to `parent`.
    fn closes_loop(&mut self, parent: &Reached, group: &Reached) -> bool {
        let mut reached = vec![group.real()];
        let mut unused: Vec<_> = self.links.iter().collect();
        while let Some(dir) = reached.pop() {
            if parent.real().starts_with(dir) {
                self.lister.diagnostics.push(links::cycle(&group.path, group.real().as_str()));
                return true;
            }
            let onward = unused.extract_if(.., |(from, _)| from.starts_with(dir));
            reached.extend(onward.map(|(_, to)| to.as_path()));
        }
        if self.links.len() < MOST_LINKS {
            self.links.push((parent.real().to_owned(), group.real().to_owned()));
        }
        false
    }
}

fn inspect(reader: &Reader<'_>, parent: &Reached, (name, kind): &Entry, depth: usize) -> Child {
    let (fs, mut entry) = (reader.fs, parent.child(name));
    let refuse = |path, name, reason| {
        Child::Candidate(reader.refuse(path, Handle::lossy(name).as_str(), reason))
    };
    match kind {
        FileKind::Folder => {}
        _ if is_skill_file(name) => return Child::Nothing,
        FileKind::Link if fs.kind(&entry.path) != Some(FileKind::File) => {
            match links::resolve(fs, &entry.path, &reader.site.origin) {
                Ok(real) if fs.kind(&real) == Some(FileKind::Folder) => entry.real = Some(real),
                Ok(_) => return Child::Nothing,
                Err(reason) => return refuse(entry.path, name, reason),
            }
        }
        FileKind::File if links::may_stand_for_folder(name) => {
            match links::through_text(fs, &entry.path, &reader.site.origin) {
                // No other program can open a path through a text link, so the target stands in.
                Ok(Some(path)) if fs.kind(&path) == Some(FileKind::Folder) => {
                    entry = Reached { path, real: None };
                }
                Ok(_) => return Child::Nothing,
                Err(reason) => return refuse(entry.path, name, reason),
            }
        }
        _ => {
            let stem = name.strip_suffix(".md").filter(|stem| depth == 0 && !is_readme(stem));
            let Some(stem) = stem else { return Child::Nothing };
            let problem = "a skill is a folder, so this file is not one";
            let reason = Diagnostic::new(Code::LooseFile, problem).with_path(&*entry.path);
            return refuse(entry.path, stem, reason);
        }
    }
    if reader.site.apart.contains(entry.real()) || reader.site.apart.contains(&entry.path) {
        return Child::Nothing;
    }
    // Listing a skill's folder finds both the skill and those inside it.
    if reader.site.rules.nesting == Nesting::Anywhere {
        return Child::Group(entry.into());
    }
    let file = entry.child(SKILL_FILE);
    match probe(reader, &file.path) {
        Err(error) if is_absent(&error) => Child::Group(entry.into()),
        probe => Child::Candidate(load(reader, &entry.path, file, probe)),
    }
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

/// Names in capitals, such as `README` and `LICENSE`, are never meant as skills.
pub(super) fn is_readme(stem: &str) -> bool {
    !stem.contains(char::is_lowercase) || stem.eq_ignore_ascii_case("readme")
}
