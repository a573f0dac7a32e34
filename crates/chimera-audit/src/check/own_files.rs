//! Files of its own that a skill refers to but lacks.
//!
//! Most paths in a skill are not its own: they are examples, or lie in the user's project. So a
//! path counts only if both its folder and the way that it is mentioned say that it is the skill's.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use camino::Utf8Path;
use chimera_discovery::steps::Layout;
use chimera_discovery::{Candidate, Catalog};
use chimera_fs::links;
use chimera_model::{Code, Diagnostic, Location, Origin};

use super::mentions::{Manner, Mention, mentions};
use super::rules::MOST_WARNINGS;
use super::spelling::Spelling;
use crate::survey::{RESOURCE_FOLDERS, SKIPPED};

/// The resource folders in which skills keep documents, and projects seldom do.
const DOCUMENT_FOLDERS: [&str; 3] = ["references", "reference", "resources"];
/// Folders that a skill fills when it is set up, besides those that no check enters.
const BUILT_FOLDERS: [&str; 3] = ["build", "dist", "venv"];
const SCRIPT_EXTENSIONS: [&str; 10] =
    ["sh", "bash", "ps1", "py", "js", "mjs", "cjs", "ts", "rb", "pl"];
/// Names that mean a project's file, even where the skill has a page such as `agents.md`.
const PROJECT_FILES: [&str; 7] =
    ["readme", "changelog", "contributing", "agents", "claude", "gemini", "skill"];
/// Names that stand for any file.
const PLACEHOLDERS: [&str; 7] = ["xxx", "foo", "bar", "name", "file", "filename", "topic"];
/// A list of this many paths, none of which the skill has, is no index of its files.
const TELLING_ENTRIES: usize = 3;
/// Each is asked for each file that the skill lacks.
const MOST_NEIGHBOURS: usize = 50;

/// The lint, with what it knows of all the skills in the check.
pub(super) struct OwnFiles<'a> {
    pub(super) layout: &'a Layout<'a>,
    /// The folder of each skill, by the name of that folder.
    skills: HashMap<&'a str, Vec<&'a Utf8Path>>,
}

impl<'a> OwnFiles<'a> {
    pub(super) fn new(catalogs: &'a [Catalog], layout: &'a Layout<'a>) -> OwnFiles<'a> {
        let mut skills = HashMap::<_, Vec<_>>::new();
        for dir in catalogs.iter().flat_map(Catalog::candidates).filter_map(folder_of) {
            skills.entry(dir.file_name().unwrap_or_default()).or_default().push(dir);
        }
        OwnFiles { layout, skills }
    }

    /// A folder that is missing as a whole is reported once.
    pub(super) fn lint(&self, candidate: &Candidate, text: &str) -> Vec<Diagnostic> {
        let Some(dir) = folder_of(candidate) else { return Vec::new() };
        let (fs, origin) = (self.layout.fs, candidate.origin());
        let has = |base: &Utf8Path, path: &str| !links::is_missing(fs, &base.join(path), origin);
        let above = LazyCell::new(|| self.folders_above(dir, origin));
        let neighbours = LazyCell::new(|| self.skills_named_in(text, dir));
        let is_elsewhere = |Mention { path, manner, .. }: &Mention| {
            let is_in = |bases: &[&Utf8Path]| bases.iter().any(|base| has(base, path));
            (*manner < Manner::Anchored && is_in(&above))
                || (*manner < Manner::Linked && is_in(&neighbours))
        };
        // Where only `SKILL.md` is linked, its files lie beside the target.
        let homes = [Some(dir), origin.real_path().and_then(Utf8Path::parent)];
        let is_own = |path: &str| homes.iter().flatten().any(|home| has(home, path));

        let (mut spelling, mut reported) = (Spelling::new(fs, dir), HashSet::new());
        let mentions = mentions(text);
        let strange_lists = LazyCell::new(|| strange_lists(&mentions, is_own));
        let warnings = mentions.iter().filter_map(|mention| {
            let path = mention.path.as_str();
            let folder = path.split_once('/').map(|(folder, _)| folder);
            let (missing, problem) = match spelling.in_any_case(path) {
                Some(spelled) if spelled == path || is_project_file(mention) => return None,
                Some(_) => (path, "the letter case differs, so Linux finds no such file".into()),
                None if !counts(mention, folder, is_own, || {
                    !strange_lists.contains(&mention.list)
                }) || is_own(path) =>
                {
                    return None;
                }
                None => match folder.filter(|folder| !is_own(folder)) {
                    Some(folder) => (folder, format!("it has no `{folder}` folder")),
                    None => (path, "it has no such file".into()),
                },
            };
            // The skill may make the file, by sending a command's output there.
            let is_made = || text.contains(&format!(" > {path}"));
            if is_elsewhere(mention) || !reported.insert(missing.to_owned()) || is_made() {
                return None;
            }
            let problem = format!("the skill refers to `{path}`, but {problem}");
            let warning = Diagnostic::new(Code::FileMissing, problem)
                .with_path(origin.path())
                .with_location(Location::new(text, mention.span.clone()));
            Some(match spelling.nearest(path) {
                Some(near) => warning.with_remedy(format!("did you mean `{near}`?")),
                None => warning,
            })
        });
        warnings.take(MOST_WARNINGS).collect()
    }

    /// Authors also write paths from the top of their plugin or repository, or of a group of skills.
    fn folders_above<'p>(&self, dir: &'p Utf8Path, origin: &'p Origin) -> Vec<&'p Utf8Path> {
        let real = origin.real_path().and_then(Utf8Path::parent).unwrap_or(dir);
        let Some(top) = self.layout.repository_of(real).or(origin.boundary()) else {
            return Vec::new();
        };
        let above = [dir, real].into_iter().flat_map(|dir| dir.ancestors().skip(1));
        above.filter(|above| above.starts_with(top)).collect()
    }

    /// The other skills that `text` names, whose files it may speak of.
    fn skills_named_in(&self, text: &str, own: &Utf8Path) -> Vec<&'a Utf8Path> {
        let mut seen = HashSet::from([own.file_name().unwrap_or_default()]);
        let words = text.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
        let named = words.filter_map(|word| self.skills.get(word).filter(|_| seen.insert(word)));
        named.flatten().copied().take(MOST_NEIGHBOURS).collect()
    }
}

fn folder_of(candidate: &Candidate) -> Option<&Utf8Path> {
    candidate.record().as_skill().filter(|_| !candidate.record().is_command())?.dir()
}

/// The lists and tables that are more likely of the user's files, or of examples.
fn strange_lists(mentions: &[Mention], is_own: impl Fn(&str) -> bool) -> HashSet<usize> {
    let entries: Vec<_> = mentions.iter().filter(|entry| entry.manner == Manner::Listed).collect();
    let lists = entries.chunk_by(|a, b| a.list == b.list);
    lists
        .filter(|list| {
            list.len() >= TELLING_ENTRIES && !list.iter().any(|entry| is_own(&entry.path))
        })
        .map(|list| list[0].list)
        .collect()
}

fn is_project_file(Mention { path, manner, .. }: &Mention) -> bool {
    let is_it = |stem: &str| PROJECT_FILES.iter().any(|name| name.eq_ignore_ascii_case(stem));
    *manner < Manner::Linked && path.strip_suffix(".md").is_some_and(is_it)
}

/// Whether `mention`, whose path starts with `folder`, means a file that the skill should have.
fn counts(
    mention: &Mention,
    folder: Option<&str>,
    has: impl Fn(&str) -> bool,
    is_in_index: impl Fn() -> bool,
) -> bool {
    let path = Utf8Path::new(&mention.path);
    let is_document = path.extension() == Some("md");
    let least = match folder {
        _ if is_script(path) && mention.manner == Manner::Anchored => return true,
        None if is_document => Manner::Linked,
        Some(folder) if DOCUMENT_FOLDERS.contains(&folder) && is_document => Manner::Placed,
        Some(folder) if RESOURCE_FOLDERS.contains(&folder) && has(folder) => {
            if is_in_index() {
                Manner::Listed
            } else {
                Manner::Pointed
            }
        }
        Some(folder) if RESOURCE_FOLDERS.contains(&folder) || has(folder) => Manner::Linked,
        _ => return false,
    };
    let is_placeholder = mention.manner < Manner::Linked
        && path.file_stem().is_some_and(|stem| PLACEHOLDERS.contains(&stem));
    mention.manner >= least && !is_placeholder && path.extension().is_some() && !is_built(path)
}

/// A skill ships its scripts, but it may write any other file, such as its `config.json`, as it runs.
fn is_script(path: &Utf8Path) -> bool {
    let looks_like_one = match path.extension() {
        Some(extension) => SCRIPT_EXTENSIONS.contains(&extension),
        None => path.parent().is_some_and(|dir| dir.ends_with("scripts")),
    };
    looks_like_one && !is_built(path)
}

fn is_built(path: &Utf8Path) -> bool {
    let mut folders = path.iter().rev().skip(1);
    folders.any(|name| BUILT_FOLDERS.contains(&name) || SKIPPED.contains(&name))
}
