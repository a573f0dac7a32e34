//! Telling what a path holds: from where its files lie, and then from their names and headers.
//!
//! A check and a review both start here. `below` gives what lies below the path, less each
//! `exclusion`. `places` knows a harness's folders, and `plugins` those that a manifest or a
//! `marketplace` names. What is left is `loose`, and is sorted as a `collection`, by a `guess` at
//! each file.

mod below;
mod collection;
mod exclusion;
mod guess;
mod inline;
mod loose;
mod marketplace;
mod packages;
mod places;
mod plugins;
mod resources;
mod tracked;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::{Config, Environment};
use chimera_discovery::steps::{
    Declared, FileFormat, Layout, Nesting, PluginFiles, Site, Texts, misnamed,
};
use chimera_frontmatter::Dialect;
use chimera_fs::{FileKind, FileSystem, Tree, parallel, tidy, unreadable};
use chimera_model::{Code, Diagnostic, Manifest, Origin, Scope, Source, is_skill_file};
use foldhash::{HashMap, HashSet};

pub(crate) use self::below::{DEEPEST, SKIPPED, matters};
use self::below::{PathsBelow, is_repository};
use self::collection::Odds;
pub(crate) use self::exclusion::Excluded;
pub use self::exclusion::Exclusion;
pub(crate) use self::guess::has_extension;
use self::guess::may_define;
pub(crate) use self::packages::{Marketplace, Packages};
pub(crate) use self::places::harness_folder;
use self::places::{is_hidden, is_named_for_tests, named_for};
pub(crate) use self::plugins::MOST_SHARERS;
pub(crate) use self::resources::RESOURCE_FOLDERS;
use self::resources::skill_above;

/// What the files around a path say of it.
#[derive(PartialEq, Eq)]
enum Role {
    /// It lies inside a skill.
    Resource,
    Plugin,
    Other,
}

/// The sites under one path.
pub(crate) struct Survey<'a> {
    layout: &'a Layout<'a>,
    fs: &'a Arc<dyn FileSystem>,
    /// Whose the caller says that the files are.
    dialect: Option<&'static Dialect>,
    /// The origin of files here, outside any plugin.
    origin: Origin,
    /// Sites whose names can clash, by the project, plugin or folder that has them.
    pub(crate) groups: BTreeMap<Utf8PathBuf, Vec<Site>>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) packages: Packages,
    /// Folders that are already accounted for.
    claimed: HashMap<Utf8PathBuf, FileFormat>,
    /// How many plugins have each site, by its real folder.
    sharers: HashMap<(Utf8PathBuf, FileFormat, Option<Arc<Declared>>), usize>,
    /// The plugins that lack a site, because too many others have it.
    pub(crate) partial: HashSet<String>,
    /// What is excluded or ignored below the path.
    pub(crate) left_out: BTreeSet<Utf8PathBuf>,
    /// The folders where a warning is likely false: test data, and an unknown program's files.
    pub(crate) doubtful: BTreeSet<Utf8PathBuf>,
    texts: &'a Texts<'a>,
}

impl<'a> Survey<'a> {
    pub(crate) fn of(
        path: &Utf8Path,
        dialect: Option<&'static Dialect>,
        excluded: &Excluded,
        layout: &'a Layout<'a>,
        fs: &'a Arc<dyn FileSystem>,
        texts: &'a Texts<'a>,
    ) -> Survey<'a> {
        let path = &tidy(&layout.project.join(path));
        let mut survey = Survey::empty(path, dialect, layout, fs, texts);
        let understood = match fs.metadata(path) {
            Err(error) => {
                survey.diagnostics.push(unreadable(path, &error));
                true
            }
            Ok(_) if fs.kind(path) == Some(FileKind::Folder) => {
                survey.folder(path, PathsBelow::of(layout.fs, path, excluded))
                    || survey.left_out.iter().any(|path| excluded.covers(path, true))
            }
            Ok(_) => survey.file(path),
        };
        if !understood {
            let nothing =
                Diagnostic::new(Code::NothingToCheck, "no skill, agent or plugin is here");
            survey.diagnostics.push(nothing.with_path(&**path));
        }
        survey
    }

    /// The sites in `tree`, a listing of `top` that has at least each entry that [`matters`].
    ///
    /// No `.gitignore` applies, so a repository cannot hide a file that it has committed.
    pub(crate) fn of_listed(
        top: &Utf8Path,
        tree: &Tree,
        layout: &'a Layout<'a>,
        fs: &'a Arc<dyn FileSystem>,
        texts: &'a Texts<'a>,
    ) -> Survey<'a> {
        let mut survey = Survey::empty(top, None, layout, fs, texts);
        survey.folder(top, PathsBelow::listed(top, tree));
        survey
    }

    fn empty(
        path: &Utf8Path,
        dialect: Option<&'static Dialect>,
        layout: &'a Layout<'a>,
        fs: &'a Arc<dyn FileSystem>,
        texts: &'a Texts<'a>,
    ) -> Survey<'a> {
        Survey {
            layout,
            fs,
            dialect,
            origin: origin_at(path, layout),
            groups: BTreeMap::new(),
            diagnostics: Vec::new(),
            packages: Packages::new(origin_at(path, layout)),
            claimed: HashMap::default(),
            sharers: HashMap::default(),
            partial: HashSet::default(),
            left_out: BTreeSet::new(),
            doubtful: BTreeSet::new(),
            texts,
        }
    }

    /// Adds what the file at `path` stands for, and says whether it is of a kind that is checked.
    fn file(&mut self, path: &Utf8Path) -> bool {
        let (name, dir) = (path.file_name().unwrap_or_default(), path.parent().unwrap_or(path));
        match name {
            _ if is_skill_file(name) => self.add_skill(dir),
            _ if self.misnamed(path) => {}
            _ if self.marketplace(path) => {}
            _ if self.manifest(path) => {}
            _ if self.is_settings(path) => self.add_settings(path),
            _ if has_extension(path, "json") => self.json(path),
            _ if name == self.layout.host.config_file() && self.place_of(path).is_none() => {
                self.config(dir)
            }
            _ if may_define(path) => self.given(path),
            _ => return false,
        }
        true
    }

    /// Adds the sites below `top`, and says whether it holds anything to check.
    fn folder(&mut self, top: &Utf8Path, below: PathsBelow) -> bool {
        let fs = self.layout.fs;
        let plugins = self.plugins_among(top, &below);
        let PathsBelow { paths, left_out, diagnostics, .. } = below;
        self.diagnostics.extend(diagnostics);
        self.left_out = left_out;
        let skills: HashSet<&Utf8Path> = paths
            .iter()
            .filter(|path| path.file_name().is_some_and(is_skill_file))
            .filter_map(|path| path.parent())
            .collect();

        let is_resource = |dir| skill_above(fs, dir, |above| skills.contains(above)).is_some();
        let dirs: Vec<&Utf8Path> =
            [top].into_iter().chain(paths.iter().map(AsRef::as_ref)).collect();
        let roles = parallel::map(&dirs, |dir| {
            if is_resource(dir) {
                Role::Resource
            } else if plugins.contains(*dir) {
                Role::Plugin
            } else {
                Role::Other
            }
        });

        // A repository's own name says nothing of what it holds.
        let is_named = named_for(top).is_some() && !is_repository(fs, top);
        let is_one_collection = is_named || self.place_of(top).is_some();

        self.packages.projects.push(top.to_owned());
        let (mut found_file, mut collections) = (false, Vec::new());
        for (dir, role) in dirs.into_iter().zip(roles) {
            found_file |= dir.file_name() == Some(".claude-plugin");
            found_file |= self.marketplaces_in(dir, top);
            if role == Role::Resource {
                continue;
            }
            match self.claim_on(dir) {
                Some(FileFormat::Agents(_) | FileFormat::Commands(_)) if !skills.contains(dir) => {
                    continue;
                }
                _ if role == Role::Plugin => self.plugin(dir),
                Some(FileFormat::Skills) if self.is_reached(dir, &skills) => {}
                _ if skills.contains(dir) => self.add_skill(dir),
                _ if self.is_for_skills(dir, top, &paths) => self.add(dir, FileFormat::Skills),
                _ if dir == top => {}
                _ if self.misnamed(dir) => found_file = true,
                _ => match harness_folder(dir, self.layout) {
                    Some(format) => self.add(dir, format),
                    None if collections.last().is_some_and(|outer| dir.starts_with(outer)) => {}
                    None if is_collection(dir) && !is_one_collection => collections.push(dir),
                    None => {}
                },
            }
        }
        for path in collections {
            self.collection(path, Odds::Even);
        }
        let is_taken = found_file || self.claim_on(top).is_some();
        if !is_taken && (self.groups.is_empty() || is_one_collection || named_for(top).is_some()) {
            self.given(top);
        }
        // A `.jsonc` ranks above the `.json` beside it.
        for path in paths.iter().rev() {
            if self.is_settings(path) && !is_resource(path) {
                self.add_settings(path);
            }
        }
        self.leave_out();
        self.note_test_data(top);
        found_file || !self.groups.is_empty()
    }

    /// Whether `dir` is named `skills`, and is not documentation about them, as `docs/skills` may be.
    fn is_for_skills(&self, dir: &Utf8Path, top: &Utf8Path, paths: &[Utf8PathBuf]) -> bool {
        let below = || {
            paths[paths.partition_point(|path| path < dir)..]
                .iter()
                .take_while(|path| path.starts_with(dir))
        };
        dir.file_name() == Some("skills")
            && match dir.parent() {
                Some(parent) if is_hidden(parent) => true,
                _ if is_repository(self.layout.fs, dir) => false,
                Some(parent) if dir == top || parent == top => true,
                _ => below().any(|path| path.file_name().is_some_and(is_skill_file)),
            }
    }

    /// Keeps each walk from what is excluded or ignored, which must not even take a name.
    fn leave_out(&mut self) {
        let left_out = &self.left_out;
        for sites in self.groups.values_mut() {
            sites.retain(|site| !site.dir.ancestors().any(|dir| left_out.contains(dir)));
            for Site { dir, apart, .. } in sites {
                let below =
                    left_out.range(dir.clone()..).take_while(|path| path.starts_with(&*dir));
                apart.extend(below.cloned());
            }
        }
    }

    /// Notes each folder that is named for tests. It may hold real definitions, so it is not skipped.
    fn note_test_data(&mut self, top: &Utf8Path) {
        let folder_of = |site: &'_ Site| {
            let above = site.dir.ancestors().skip(1).take_while(|dir| *dir != top);
            let is_group =
                |dir: &Utf8Path| self.groups.contains_key(&dir.join(Manifest::CLAUDE.path));
            let outermost = above.filter(|dir| is_named_for_tests(dir) && !is_group(dir)).last();
            Some(outermost?.strip_prefix(top).ok()?.to_owned())
        };
        let folders: BTreeSet<_> = self.groups.values().flatten().filter_map(folder_of).collect();
        for folder in folders {
            let problem = "this looks like test data, so only its errors are reported";
            let note = Diagnostic::new(Code::Unclassified, problem).with_path(&*top.join(&folder));
            let remedy = format!("if it is, exclude `{folder}`; if not, check it by name");
            self.diagnostics.push(note.with_remedy(remedy));
            self.doubtful.insert(top.join(folder));
        }
    }

    /// What the site that covers `dir` holds. No walk enters a hidden folder.
    fn claim_on(&self, dir: &Utf8Path) -> Option<FileFormat> {
        let reachable = dir.ancestors().position(is_hidden).map_or(usize::MAX, |hidden| hidden + 1);
        dir.ancestors().take(reachable).find_map(|above| self.claimed.get(above).copied())
    }

    /// Whether a site covers `dir` with none of the `skills` between, where a walk would stop.
    fn is_reached(&self, dir: &Utf8Path, skills: &HashSet<&Utf8Path>) -> bool {
        let mut open = dir.ancestors().take_while(|above| *above == dir || !skills.contains(above));
        open.any(|above| self.claimed.contains_key(above))
    }

    /// The format of the harness's or plugin's folder of agents or commands that `path` is in.
    fn place_of(&self, path: &Utf8Path) -> Option<FileFormat> {
        path.ancestors().find_map(|dir| harness_folder(dir, self.layout)).or_else(|| {
            let plugin = self.plugin_above(path)?;
            let path = self.fs.resolve(plugin).ok()?.join(path.strip_prefix(plugin).ok()?);
            let sites = self.sites_of(plugin, &mut PluginFiles::new(self.layout.fs));
            let mut sites = sites.into_iter().filter(|site| site.format != FileFormat::Skills);
            sites.find(|site| path.starts_with(&site.dir)).map(|site| site.format)
        })
    }

    fn add(&mut self, dir: &Utf8Path, format: FileFormat) {
        self.add_site(Site::new(dir, format, self.origin_of(dir)));
    }

    fn add_skill(&mut self, dir: &Utf8Path) {
        self.add_site(Site::skill_or_skills(dir, self.origin_of(dir)));
    }

    /// A part of a plugin is read as the plugin would be, unless it is in a harness's own folder there.
    fn origin_of(&self, dir: &Utf8Path) -> Origin {
        let plugin =
            self.plugin_above(dir).and_then(|dir| PluginFiles::new(self.layout.fs).plugin_in(dir));
        plugin.map_or_else(|| self.origin.clone(), Origin::in_plugin)
    }

    /// Puts `site` in the group of its project, or of the folder that holds its skill, or in its own.
    fn add_site(&mut self, site: Site) {
        let parent = site.dir.parent().unwrap_or(&site.dir);
        let group = match site.rules.nesting {
            Nesting::Nowhere => parent,
            _ if is_hidden(parent) => parent.parent().unwrap_or(parent),
            _ => &site.dir,
        };
        self.claimed.insert(site.dir.clone(), site.format);
        self.groups.entry(group.to_owned()).or_default().push(site);
    }

    /// Adds the plugin whose manifest is `path`, and says whether there is one.
    fn manifest(&mut self, path: &Utf8Path) -> bool {
        let plugin = Manifest::plugin_of(path).filter(|dir| self.is_plugin(dir));
        plugin.map(|dir| self.plugin(dir)).is_some()
    }

    /// Reports `path` if it was meant as a `SKILL.md`, and says whether it did.
    fn misnamed(&mut self, path: &Utf8Path) -> bool {
        let name = path.file_name().filter(|name| misnamed::stands_out(name));
        let warn = |(dir, name)| misnamed::warn(self.layout.fs, dir, name, &self.origin);
        let warning = path.parent().zip(name).and_then(warn);
        warning.map(|warning| self.diagnostics.push(warning)).is_some()
    }

    /// Reports the problems of the host's settings file in `dir`.
    fn config(&mut self, dir: &Utf8Path) {
        let host = self.layout.host;
        let there = Environment::new().with_variable(host.variable("CONFIG_HOME"), dir.as_str());
        let config = Config::new(host.clone(), there)
            .with_known_harnesses(Dialect::harnesses().iter().map(|dialect| dialect.name()))
            .with_file_system(Arc::clone(self.fs));
        self.diagnostics.extend_from_slice(config.load().diagnostics());
    }

    fn json(&mut self, path: &Utf8Path) {
        let mut files = PluginFiles::new(self.layout.fs);
        files.object(path, &self.origin, "it cannot be used");
        self.diagnostics.extend(files.diagnostics);
        // What a hooks or server file has to hold depends on its plugin's manifests.
        let plugin = path.parent().and_then(|dir| self.plugin_above(dir));
        self.packages.plugins.extend(plugin.map(ToOwned::to_owned));
        self.packages.only = Some(path.to_owned());
    }
}

/// Whether the name of a folder or file says that it holds agents or commands.
fn is_collection(path: &Utf8Path) -> bool {
    named_for(path).is_some() || path.file_name().and_then(guess::by_name).is_some()
}

/// Files in a repository are held to its link rules. A harness's folder in the home is the owner's.
fn origin_at(path: &Utf8Path, layout: &Layout<'_>) -> Origin {
    let home = layout.environment.home();
    let in_home = home.and_then(|home| path.strip_prefix(home).ok());
    let in_harness_folder = in_home.is_some_and(|rest| rest.as_str().starts_with('.'));
    match layout
        .repository_of(path)
        .filter(|_| !in_harness_folder)
        .and_then(|root| layout.fs.resolve(root).ok())
    {
        Some(root) => Origin::new(Scope::Project, Source::native("check")).with_boundary(root),
        None => Origin::new(Scope::User, Source::native("check")),
    }
}
