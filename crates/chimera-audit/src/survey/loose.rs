//! The survey of files that no harness's folder and no manifest accounts for.

use std::collections::HashSet;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::{FileFormat, Site};
use chimera_frontmatter::command_name;
use chimera_fs::{self, FileKind, FileSystem, is_clutter};
use chimera_model::limits::AGENT_DEPTH;
use chimera_model::{Code, Diagnostic, Harness, Kind, Manifest, SKILL_FILE};

use super::Survey;
use super::below::{DEEPEST, is_repository};
use super::collection::{Collection, Odds};
use super::guess::{has_extension, may_define};
use super::places::{is_hidden, named_for};
use super::resources::skill_above;

impl Survey<'_> {
    /// Adds a file or folder that the caller named, and that is no skill or plugin.
    pub(super) fn given(&mut self, path: &Utf8Path) {
        let is_file = self.fs.kind(path) != Some(FileKind::Folder);
        let reads = |format: &FileFormat| match *format {
            FileFormat::Agents(dialect) => has_extension(path, dialect.extension()),
            FileFormat::Commands(harness) => command_name(harness, path).is_some(),
            FileFormat::Skills => false,
        };
        let place = self.place_of(path).filter(|format| !is_file || reads(format));
        let near: Vec<_> = self.near(path).collect();
        let is_skill =
            |dir: &Utf8Path| near.contains(&dir) && self.fs.kind(&dir.join(SKILL_FILE)).is_some();
        // A file beside a `SKILL.md` is a part of that skill, even at the top of a repository.
        let folder = if is_file { path.parent() } else { Some(path) };
        let skill = folder.filter(|dir| is_skill(dir));
        let skill = skill.or_else(|| skill_above(self.layout.fs, path, is_skill));
        match (place, skill, self.dialect) {
            (Some(format), _, None) => self.add(path, format),
            // Whatever is inside a skill is a resource.
            (None, Some(skill), None) => self.add_skill(skill),
            _ => self.collection(path, Odds::High),
        }
    }

    /// Adds a site for each format among the files at or below `path`.
    pub(super) fn collection(&mut self, path: &Utf8Path, odds: Odds) {
        let (fs, origin) = (self.layout.fs, self.origin_of(path));
        let (files, claimed) = self.files_in(path);
        let named = self.near(path).take(AGENT_DEPTH + 2).find(|dir| named_for(dir).is_some());
        let named = named.filter(|dir| *dir == path || !is_repository(fs, dir));
        let above = named.and_then(Utf8Path::parent);
        // The commands of a plugin that is also Gemini CLI's have no site yet.
        let is_in_extension =
            above.is_some_and(|dir| !fs.is_missing(&dir.join(Manifest::GEMINI.path)));
        let odds = match odds {
            _ if is_repository(fs, path) => Odds::Low,
            _ if is_in_extension => Odds::High,
            odds => odds,
        };
        let collection = Collection {
            path,
            expected: self.place_of(path).map(FileFormat::part).or(named.and_then(named_for)),
            odds,
            dialect: self.dialect,
            origin: &origin,
        };
        let (formats, note) = collection.sort(fs, &files, self.texts);
        self.diagnostics.extend(note);

        let sorted = || files.iter().zip(formats.iter().copied());
        let mut added = HashSet::new();
        for (first, format) in sorted().filter_map(|(file, format)| Some((file, format?))) {
            if added.insert(format) {
                let mut site = Site::new(path, format, origin.clone());
                let others = sorted().filter(|(_, own)| *own != Some(format)).map(|(file, _)| file);
                site.apart.extend(others.chain(&claimed).cloned());
                site.rules.depth = Some(DEEPEST);
                // Each format is for another harness, so their names cannot clash.
                self.groups.entry(first.clone()).or_default().push(site);
            }
        }
        // A folder such as `.kiro/agents` has that program's own keys and tools.
        let is_anothers =
            odds == Odds::Even && path.parent().is_some_and(|dir| is_unknown_programs(fs, dir));
        if is_anothers && self.dialect.is_none() && !added.is_empty() {
            let problem = "its program is not known here, so only its errors are reported";
            self.diagnostics.push(Diagnostic::new(Code::Unclassified, problem).with_path(path));
            self.doubtful.insert(path.to_owned());
        }
        let is_collection = odds == Odds::High && !added.is_empty();
        let is_asked_for =
            |file: &Utf8Path| file == path || (is_collection && has_extension(file, "md"));
        for (file, _) in sorted().filter(|(file, format)| format.is_none() && is_asked_for(file)) {
            let problem = "its place, name and header do not say what it is, so it is not checked";
            self.diagnostics.push(Diagnostic::new(Code::Unclassified, problem).with_path(&**file));
        }
    }

    /// The files at or below `path` that could be agents or commands, and what other sites have there.
    fn files_in(&self, path: &Utf8Path) -> (Vec<Utf8PathBuf>, Vec<Utf8PathBuf>) {
        if self.fs.kind(path) != Some(FileKind::Folder) {
            return (Vec::from_iter(may_define(path).then(|| path.to_owned())), Vec::new());
        }
        let tree = chimera_fs::list(self.layout.fs, path, DEEPEST, |dir, name, kind| {
            (kind != FileKind::File || may_define(name.into()))
                && !is_clutter(name)
                && !self.claimed.contains_key(dir)
                && !self.left_out.contains(&dir.join(name))
        });
        let entries = tree.entries.into_iter().map(|(below, kind)| (path.join(below), kind));
        let (claimed, free): (Vec<_>, Vec<_>) =
            entries.partition(|(entry, _)| self.claimed.contains_key(entry));
        let files =
            free.into_iter().filter(|(entry, kind)| *kind != FileKind::Folder && may_define(entry));
        (
            files.map(|(file, _)| file).collect(),
            claimed.into_iter().map(|(entry, _)| entry).collect(),
        )
    }

    /// `path` and the folders above it, up to a hidden one or the top of its repository.
    fn near<'p>(&self, path: &'p Utf8Path) -> impl Iterator<Item = &'p Utf8Path> + use<'p> {
        let top = self.layout.repository_of(path);
        let inside = move |dir: &&Utf8Path| top.is_none_or(|top| dir.starts_with(top));
        path.ancestors().take_while(inside).take_while(|dir| !is_hidden(dir))
    }
}

/// Whether `dir` is hidden, as a program's own folder is, but is none of the harnesses'.
fn is_unknown_programs(fs: &dyn FileSystem, dir: &Utf8Path) -> bool {
    let known = Harness::ALL.iter().flat_map(|harness| harness.project_dirs(Kind::Agent));
    let mut known = known.filter_map(|own| Utf8Path::new(own).iter().next());
    is_hidden(dir) && !is_repository(fs, dir) && !known.any(|name| dir.ends_with(name))
}
