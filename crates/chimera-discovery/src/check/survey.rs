//! Telling what a path holds from where its files lie.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::{Config, Environment};
use chimera_frontmatter::Dialect;
use chimera_fs::{FileKind, FileSystem, unreadable};
use chimera_model::{Code, Diagnostic, Origin, Scope, Source};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::layout::{Layout, join_plainly, repository_of};
use crate::plan::plugins::json::{Reader, owners};
use crate::plan::plugins::manifest::MANIFEST;
use crate::site::{Format, Nesting, Site};
use crate::skill::is_skill_file;
use crate::tree;

const DEEPEST: usize = 16;
/// Folders that hold other people's files, or generated ones.
const SKIPPED: [&str; 5] = [".git", "node_modules", "target", ".venv", "__pycache__"];

/// The roots under one path.
pub(super) struct Survey<'a> {
    layout: &'a Layout<'a>,
    fs: &'a Arc<dyn FileSystem>,
    /// Whose the caller says that the files are.
    dialect: Option<&'static Dialect>,
    /// The origin of files here, outside any plugin.
    origin: Origin,
    /// Roots whose names can clash, by the project, plugin or folder that has them.
    pub(super) groups: BTreeMap<Utf8PathBuf, Vec<Site>>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// Folders that are already accounted for.
    claimed: HashMap<Utf8PathBuf, Format>,
}

impl<'a> Survey<'a> {
    pub(super) fn of(
        path: &Utf8Path,
        dialect: Option<&'static Dialect>,
        layout: &'a Layout<'a>,
        fs: &'a Arc<dyn FileSystem>,
    ) -> Survey<'a> {
        let path = &join_plainly(&layout.project, path);
        let (groups, diagnostics, claimed) = Default::default();
        let mut survey = Survey {
            layout,
            fs,
            dialect,
            origin: origin_at(path, layout),
            groups,
            diagnostics,
            claimed,
        };
        let understood = match fs.metadata(path) {
            Err(error) => {
                survey.diagnostics.push(unreadable(path, &error));
                true
            }
            Ok(_) if fs.kind(path) == Some(FileKind::Folder) => survey.folder(path),
            Ok(_) => survey.file(path),
        };
        if !understood {
            let nothing =
                Diagnostic::new(Code::NothingToCheck, "no skill, agent or plugin is here");
            survey.diagnostics.push(nothing.with_path(&**path));
        }
        survey
    }

    fn file(&mut self, path: &Utf8Path) -> bool {
        let (name, dir) = (path.file_name().unwrap_or_default(), path.parent().unwrap_or(path));
        let agents = path.ancestors().skip(1).find_map(|above| self.dialect_of(above));
        let agents = self.dialect.or(agents);
        match (agents, path.extension().map(str::to_ascii_lowercase).as_deref()) {
            _ if is_skill_file(name) => self.add_skill(dir),
            _ if path.ends_with(MANIFEST) => self.plugin(dir.parent().unwrap_or(dir)),
            (_, Some("json")) => self.json(path),
            (None, _) if name == self.layout.host.config_file() => {
                let host = self.layout.host;
                let there =
                    Environment::new().with_variable(host.variable("CONFIG_HOME"), dir.as_str());
                let config = Config::new(host.clone(), there).with_known_harnesses(
                    Dialect::harnesses().iter().map(|dialect| dialect.name()),
                );
                self.diagnostics.extend_from_slice(
                    config.with_file_system(Arc::clone(self.fs)).load().diagnostics(),
                );
            }
            (Some(dialect), Some(extension)) if dialect.extension() == extension => {
                self.add(path, Format::Agents(dialect))
            }
            (_, Some(extension)) => {
                let mut dialects =
                    [Dialect::claude()].into_iter().chain(Dialect::harnesses().iter().copied());
                let Some(dialect) = dialects.find(|dialect| dialect.extension() == extension)
                else {
                    return false;
                };
                self.add(path, Format::Agents(dialect));
            }
            _ => return false,
        }
        true
    }

    fn folder(&mut self, top: &Utf8Path) -> bool {
        let (fs, skipped) = (self.layout.fs, skipped_folders(top));
        let tree = tree::list_where(fs, top, DEEPEST, |dir, name, kind| {
            is_skill_file(name)
                || (kind != FileKind::File && !skipped.matched(dir.join(name), true).is_ignore())
        });
        self.diagnostics.extend(tree.diagnostics);
        let paths: Vec<Utf8PathBuf> = tree.entries.iter().map(|(path, _)| top.join(path)).collect();
        let skills: HashSet<&Utf8Path> = paths
            .iter()
            .filter(|path| path.file_name().is_some_and(is_skill_file))
            .filter_map(|path| path.parent())
            .collect();

        let mut found_file = false;
        for dir in [top].into_iter().chain(paths.iter().map(AsRef::as_ref)) {
            if dir.file_name() == Some(".claude-plugin") {
                found_file = true;
                self.json(&dir.join("marketplace.json"));
            }
            match self.claim_on(dir) {
                Some(Format::Agents(_)) if !skills.contains(dir) => continue,
                // Whatever is inside a skill is a resource.
                _ if dir
                    .ancestors()
                    .skip(1)
                    .take_while(|above| !is_hidden(above))
                    .any(|above| skills.contains(above))
                    && !is_hidden(dir) => {}
                _ if !fs.is_missing(&dir.join(MANIFEST))
                    && fs.kind(dir) == Some(FileKind::Folder) =>
                {
                    self.plugin(dir)
                }
                Some(Format::Skills) => {}
                _ if skills.contains(dir) => self.add_skill(dir),
                _ if dir.file_name() == Some("skills") => self.add(dir, Format::Skills),
                _ => self
                    .dialect_of(dir)
                    .into_iter()
                    .for_each(|dialect| self.add(dir, Format::Agents(dialect))),
            }
        }
        if self.groups.is_empty()
            && !found_file
            && has_markdown(fs, top)
            && fs.kind(&top.join(".git")).is_none()
        {
            let dialect = top.ancestors().find_map(|above| self.dialect_of(above));
            self.add(top, Format::Agents(dialect.unwrap_or(Dialect::claude())));
        }
        found_file || !self.groups.is_empty()
    }

    /// What the root that covers `dir` holds. No root's walk enters a hidden folder.
    fn claim_on(&self, dir: &Utf8Path) -> Option<Format> {
        let reachable = dir.ancestors().position(is_hidden).map_or(usize::MAX, |hidden| hidden + 1);
        dir.ancestors().take(reachable).find_map(|above| self.claimed.get(above).copied())
    }

    /// The dialect of the agents folder `dir`, if it is one.
    fn dialect_of(&self, dir: &Utf8Path) -> Option<&'static Dialect> {
        let Layout { host, environment, .. } = self.layout;
        let is_own = |dialect: &&'static Dialect| {
            dialect.project_dirs().iter().any(|own| dir.ends_with(own))
                || dialect.user_dirs().iter().any(|own| {
                    dir.ends_with(&own[2..])
                        || environment.expand(own).is_some_and(|own| own == dir)
                })
        };
        let parent = dir
            .parent()
            .filter(|_| dir.file_name().is_some_and(|name| name.starts_with("agent")))?;
        Dialect::harnesses().iter().copied().find(is_own).or_else(|| {
            let is_hosts = parent.ends_with(host.folder())
                || environment.host_dir(host).is_some_and(|own| own == parent);
            (dir.file_name() == Some("agents"))
                .then(|| if is_hosts { Dialect::native() } else { Dialect::claude() })
        })
    }

    fn add(&mut self, dir: &Utf8Path, format: Format) {
        self.add_site(Site::new(dir, format, self.origin_of(dir)));
    }

    fn add_skill(&mut self, dir: &Utf8Path) {
        self.add_site(Site::skill_or_skills(dir, self.origin_of(dir)));
    }

    /// A part of a plugin is read as the plugin would be, unless it is in a harness's own folder there.
    fn origin_of(&self, dir: &Utf8Path) -> Origin {
        let mut above = dir.ancestors().take_while(|above| !is_hidden(above));
        let plugin = above.find(|it| self.fs.kind(&it.join(MANIFEST)) == Some(FileKind::File));
        let plugin = plugin.and_then(|dir| Reader::new(self.layout.fs).passed(dir));
        plugin.map_or_else(|| self.origin.clone(), |contents| Origin::in_plugin(contents.plugin))
    }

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

    fn plugin(&mut self, dir: &Utf8Path) {
        let mut reader = Reader::new(self.layout.fs);
        let sites = reader.passed(dir).map(|contents| contents.sites).unwrap_or_default();
        self.diagnostics.extend(reader.diagnostics);
        // A plugin's sites have their links resolved, and `dir` may not.
        let real = self.fs.resolve(dir).unwrap_or_default();
        let claim = |site: &Site| Some((dir.join(site.dir.strip_prefix(&real).ok()?), site.format));
        self.claimed.extend(sites.iter().filter_map(claim));
        self.groups.entry(dir.join(MANIFEST)).or_default().extend(sites);
    }

    fn json(&mut self, path: &Utf8Path) {
        let mut reader = Reader::new(self.layout.fs);
        reader.object(path, &self.origin, "it cannot be used");
        self.diagnostics.extend(reader.diagnostics);
    }
}

fn skipped_folders(top: &Utf8Path) -> Gitignore {
    let mut skipped = GitignoreBuilder::new(top);
    let added = SKIPPED.iter().try_for_each(|name| skipped.add_line(None, name).map(drop));
    added.and_then(|()| skipped.build()).unwrap_or_else(|_| Gitignore::empty())
}

fn is_hidden(dir: &Utf8Path) -> bool {
    dir.file_name().is_some_and(|name| name.starts_with('.'))
}

fn has_markdown(fs: &dyn FileSystem, dir: &Utf8Path) -> bool {
    let is_markdown =
        |path: &Utf8Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md"));
    tree::list(fs, dir, 1).entries.iter().any(|(path, _)| is_markdown(path))
}

/// Files in a repository are held to its link rules. A harness's folder in the home is the owner's.
fn origin_at(path: &Utf8Path, layout: &Layout<'_>) -> Origin {
    let home = layout.environment.home();
    let in_home = home.and_then(|home| path.strip_prefix(home).ok());
    let in_harness_folder = in_home.is_some_and(|rest| rest.as_str().starts_with('.'));
    match repository_of(layout.fs, path, home)
        .filter(|_| !in_harness_folder)
        .and_then(|root| layout.fs.resolve(root).ok())
    {
        Some(root) => Origin::new(Scope::Project, Source::native("check")).with_boundary(root),
        None => owners(),
    }
}
