//! The walk below one skills root.
//!
//! It goes breadth first and tries `SKILL.md` before it lists a folder. So a
//! skill's own folder is never listed, and one huge folder cannot use up the
//! entry limit before its neighbours are seen.
//!
//! This is the one walk that does not use `ignore`, which opens each folder that
//! it passes: three more system calls for every skill, on top of five.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, FileType};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::file;
use chimera_model::limits::{ROOT_ENTRIES, SKILL_DEPTH};
use chimera_model::{Code, Diagnostic, Handle, Kind};

use super::load::{load, probe};
use super::{SKILL_FILE, is_skill_file};
use crate::candidate::Found;
use crate::root::Holds;
use crate::scan::{Harvest, Loaded, Visit, entry_limit};
use crate::{links, parallel};

/// Links remembered in order to name loops. Loops are survived without them.
const MOST_LINKS: usize = 256;

pub(super) struct Folder {
    pub(super) path: Utf8PathBuf,
    /// The path with links resolved, where that differs.
    pub(super) real: Option<Utf8PathBuf>,
}

impl Folder {
    fn real(&self) -> &Utf8Path {
        self.real.as_ref().unwrap_or(&self.path)
    }
}

struct Entry {
    name: String,
    kind: FileType,
}

/// What one entry of a folder turned out to be.
enum Child {
    Candidate(Loaded),
    /// A folder that may hold skills further down.
    Group(Folder),
    Nothing,
}

struct Walk<'a> {
    visit: Visit<'a>,
    harvest: Harvest,
    entries_left: usize,
    /// Each folder link met so far: the real folder it lies in, and where it leads.
    links: Vec<(Utf8PathBuf, Utf8PathBuf)>,
}

pub(crate) fn walk(visit @ Visit { root, claims, .. }: Visit<'_>, real: Utf8PathBuf) -> Harvest {
    let mut walk =
        Walk { visit, harvest: Harvest::default(), entries_left: ROOT_ENTRIES, links: Vec::new() };
    let mut visited = HashSet::from([real.clone()]);
    let top = Folder { path: root.dir.clone(), real: Some(real).filter(|real| *real != root.dir) };
    let mut queue = VecDeque::from([(top, 0)]);
    let mut nested = false;
    while let Some((folder, depth)) = queue.pop_front() {
        let (entries, complete) = walk.list(&folder);
        let before = walk.harvest.files.len();
        let groups = walk.visit(&folder, &entries, depth);
        nested |= depth > 0 && walk.harvest.files.len() > before;
        if !complete {
            walk.harvest.diagnostics.push(entry_limit(&root.dir));
            break;
        }
        for group in groups {
            let is_link = group.real().parent() != Some(folder.real());
            if !(is_link && walk.closes_loop(&folder, &group))
                && visited.insert(group.real().to_owned())
                && (!is_link || claims.folder(root, group.real()))
            {
                queue.push_back((group, depth + 1));
            }
        }
    }
    if nested {
        walk.harvest.files.sort_by(|a, b| a.origin().path().cmp(&b.origin().path()));
    }
    walk.harvest
}

impl Walk<'_> {
    /// The entries of `folder` in sorted order, and whether they are all there.
    fn list(&mut self, folder: &Folder) -> (Vec<Entry>, bool) {
        let mut entries = Vec::new();
        let mut problems = Vec::new();
        let mut listing = fs::read_dir(&folder.path)
            .map_err(|error| problems.push(file::unreadable(&folder.path, &error)))
            .into_iter()
            .flatten();
        for entry in listing.by_ref().take(self.entries_left) {
            self.entries_left -= 1;
            match entry.and_then(|entry| Ok((entry.file_name().into_string(), entry.file_type()?)))
            {
                Ok((Ok(name), kind)) => entries.push(Entry { name, kind }),
                Ok((Err(name), _)) => {
                    problems.push(links::not_utf8(folder.path.as_std_path().join(name)))
                }
                Err(error) => problems.push(file::unreadable(&folder.path, &error)),
            }
        }
        let complete = listing.next().is_none();
        entries.retain(|entry| !crate::tree::is_clutter(&entry.name));
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        problems.sort_by(|a, b| a.path().cmp(&b.path()));
        self.harvest.diagnostics.extend(problems);
        (entries, complete)
    }

    /// Loads the skills in and just below `folder`, and returns the folders left to search.
    fn visit(&mut self, folder: &Folder, entries: &[Entry], depth: usize) -> Vec<Folder> {
        if let Some(entry) = entries.iter().find(|entry| is_skill_file(&entry.name)) {
            let path = folder.path.join(&entry.name);
            let probe = probe(&path, self.visit.known);
            self.harvest.add(load(self.visit, folder, path, probe));
            if depth > 0 || self.visit.root.holds == Holds::SkillOrSkills {
                return Vec::new();
            }
        }
        if depth == SKILL_DEPTH {
            if entries.iter().any(|entry| !entry.kind.is_file()) {
                let problem =
                    format!("folders more than {SKILL_DEPTH} deep are not searched for skills");
                self.harvest
                    .diagnostics
                    .push(Diagnostic::new(Code::DepthLimit, problem).with_path(&*folder.path));
            }
            return Vec::new();
        }
        let visit = self.visit;
        let children = parallel::map(entries, |entry| inspect(visit, folder, entry, depth));
        let mut groups = Vec::new();
        for child in children {
            match child {
                Child::Candidate(loaded) => self.harvest.add(loaded),
                Child::Group(group) => groups.push(group),
                Child::Nothing => {}
            }
        }
        groups
    }

    /// Reports the link `group` if the walk would come back from it to `parent`.
    fn closes_loop(&mut self, parent: &Folder, group: &Folder) -> bool {
        let mut reached = vec![group.real()];
        let mut unused: Vec<_> = self.links.iter().collect();
        while let Some(dir) = reached.pop() {
            if parent.real().starts_with(dir) {
                self.harvest.diagnostics.push(links::cycle(&group.path, group.real().as_str()));
                return true;
            }
            reached.extend(
                unused
                    .extract_if(.., |(from, _)| from.starts_with(dir))
                    .map(|(_, to)| to.as_path()),
            );
        }
        if self.links.len() < MOST_LINKS {
            self.links.push((parent.real().to_owned(), group.real().to_owned()));
        }
        false
    }
}

fn inspect(visit: Visit<'_>, parent: &Folder, entry: &Entry, depth: usize) -> Child {
    let Visit { root, known, .. } = visit;
    let path = child(&parent.path, &entry.name);
    let refuse = |path: Utf8PathBuf, name: &str, reason| {
        let origin = root.origin_of(path, None);
        let found = Found::refused(Kind::Skill, Handle::lossy(name).as_str(), origin, reason);
        Child::Candidate(Loaded::Unread(Arc::new(found)))
    };
    let real = if entry.kind.is_dir() {
        parent.real.as_ref().map(|real| child(real, &entry.name))
    } else if is_skill_file(&entry.name) {
        return Child::Nothing;
    } else if entry.kind.is_symlink() && !path.is_file() {
        match links::resolve(&path, &root.origin) {
            Ok(real) if real.is_dir() => Some(real),
            Ok(_) => return Child::Nothing,
            Err(reason) => return refuse(path, &entry.name, reason),
        }
    } else if let Some(stem) =
        entry.name.strip_suffix(".md").filter(|stem| depth == 0 && !is_readme(stem))
    {
        let reason =
            Diagnostic::new(Code::LooseFile, "a skill is a folder, so this file is not one");
        return refuse(path.clone(), stem, reason.with_path(&*path));
    } else {
        return Child::Nothing;
    };
    let folder = Folder { path, real };
    let path = child(&folder.path, SKILL_FILE);
    match probe(&path, known) {
        Err(error) if file::is_absent(&error) => Child::Group(folder),
        probe => Child::Candidate(load(visit, &folder, path, probe)),
    }
}

/// `dir.join(name)`, in one allocation rather than two.
pub(super) fn child(dir: &Utf8Path, name: &str) -> Utf8PathBuf {
    let mut path = Utf8PathBuf::with_capacity(dir.as_str().len() + 1 + name.len());
    path.push(dir);
    path.push(name);
    path
}

/// Names in capitals, such as `README` and `LICENSE`, are never meant as skills.
fn is_readme(stem: &str) -> bool {
    !stem.contains(char::is_lowercase) || stem.eq_ignore_ascii_case("readme")
}
