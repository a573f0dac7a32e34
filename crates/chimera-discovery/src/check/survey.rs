//! Telling what a path holds from where its files lie.

use std::collections::{BTreeMap, HashMap};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::{Config, Environment, file};
use chimera_frontmatter::Dialect;
use chimera_model::{Code, Diagnostic, Origin, Scope, Source};

use crate::layout::{join_plainly, repository_of};
use crate::plugins::{self, MANIFEST};
use crate::root::{Holds, Root};
use crate::skills::is_skill_file;
use crate::{Discovery, tree};

const DEEPEST: usize = 16;
/// Folders that hold other people's files, or generated ones.
const SKIPPED: [&str; 5] = [".git", "node_modules", "target", ".venv", "__pycache__"];

/// The roots under one path.
pub(super) struct Survey<'a> {
    discovery: &'a Discovery,
    /// The origin of files here, outside any plugin.
    origin: Origin,
    /// Roots whose names can clash, by the project, plugin or folder that has them.
    pub(super) groups: BTreeMap<Utf8PathBuf, Vec<Root>>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// Folders that are already accounted for.
    claimed: HashMap<Utf8PathBuf, Holds>,
}

impl<'a> Survey<'a> {
    pub(super) fn of(path: &Utf8Path, discovery: &'a Discovery) -> Survey<'a> {
        let absolute = camino::absolute_utf8(discovery.project().join(path));
        let path = &join_plainly("".into(), absolute.as_deref().unwrap_or(path));
        let (groups, diagnostics, claimed) = Default::default();
        let mut survey =
            Survey { discovery, origin: origin_at(path, discovery), groups, diagnostics, claimed };
        let understood = match path.symlink_metadata() {
            Err(error) => {
                survey.diagnostics.push(file::unreadable(path, &error));
                true
            }
            Ok(_) if path.is_dir() => survey.folder(path),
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
        match (agents, path.extension().map(str::to_ascii_lowercase).as_deref()) {
            _ if is_skill_file(name) => self.add(dir, Holds::SkillOrSkills),
            _ if path.ends_with(MANIFEST) => self.plugin(dir.parent().unwrap_or(dir)),
            (_, Some("json")) => self.json(path),
            (None, _) if name == "config.toml" => {
                let host = &self.discovery.host;
                let there =
                    Environment::new().with_variable(host.variable("CONFIG_HOME"), dir.as_str());
                let config = Config::new(host.clone(), there).with_known_harnesses(
                    Dialect::harnesses().iter().map(|dialect| dialect.name()),
                );
                self.diagnostics.extend_from_slice(config.load().diagnostics());
            }
            (Some(dialect), Some(extension)) if dialect.extension() == extension => {
                self.add(path, Holds::Agents(dialect))
            }
            (_, Some(extension)) => {
                let mut dialects =
                    [Dialect::claude()].into_iter().chain(Dialect::harnesses().iter().copied());
                let Some(dialect) = dialects.find(|dialect| dialect.extension() == extension)
                else {
                    return false;
                };
                self.add(path, Holds::Agents(dialect));
            }
            _ => return false,
        }
        true
    }

    fn folder(&mut self, top: &Utf8Path) -> bool {
        let keep = |name: &str, kind: std::fs::FileType| {
            is_skill_file(name) || (!kind.is_file() && !SKIPPED.contains(&name))
        };
        let tree = tree::list_where(top, DEEPEST, keep);
        self.diagnostics.extend(tree.diagnostics);
        let paths: Vec<Utf8PathBuf> =
            tree.entries.iter().map(|entry| top.join(&entry.relative)).collect();
        let skills: std::collections::HashSet<&Utf8Path> = paths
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
                Some(Holds::Agents(_)) if !skills.contains(dir) => continue,
                // Whatever is inside a skill is a resource.
                _ if dir
                    .ancestors()
                    .skip(1)
                    .take_while(|above| !is_hidden(above))
                    .any(|above| skills.contains(above))
                    && !is_hidden(dir) => {}
                _ if !file::is_missing(&dir.join(MANIFEST)) && dir.is_dir() => self.plugin(dir),
                Some(Holds::Skills | Holds::SkillOrSkills) => {}
                _ if skills.contains(dir) => self.add(dir, Holds::SkillOrSkills),
                _ if dir.file_name() == Some("skills") => self.add(dir, Holds::Skills),
                _ => self
                    .dialect_of(dir)
                    .into_iter()
                    .for_each(|dialect| self.add(dir, Holds::Agents(dialect))),
            }
        }
        if self.groups.is_empty() && !found_file && has_markdown(top) && !top.join(".git").exists()
        {
            let dialect = top.ancestors().find_map(|above| self.dialect_of(above));
            self.add(top, Holds::Agents(dialect.unwrap_or(Dialect::claude())));
        }
        found_file || !self.groups.is_empty()
    }

    /// What the root that covers `dir` holds. No root's walk enters a hidden folder.
    fn claim_on(&self, dir: &Utf8Path) -> Option<Holds> {
        let reachable = dir.ancestors().position(is_hidden).map_or(usize::MAX, |hidden| hidden + 1);
        dir.ancestors().take(reachable).find_map(|above| self.claimed.get(above).copied())
    }

    /// The dialect of the agents folder `dir`, if it is one.
    fn dialect_of(&self, dir: &Utf8Path) -> Option<&'static Dialect> {
        let Discovery { host, environment, .. } = self.discovery;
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

    fn add(&mut self, dir: &Utf8Path, holds: Holds) {
        // A part of a plugin is read as the plugin would be, unless it is in a harness's own folder there.
        let plugin_dir = dir
            .ancestors()
            .take_while(|above| !is_hidden(above))
            .find(|above| above.join(MANIFEST).is_file());
        let plugin = plugin_dir.and_then(|dir| plugins::Reader::default().passed(dir));
        let origin = plugin
            .map_or_else(|| self.origin.clone(), |contents| Origin::in_plugin(contents.plugin));
        let parent = dir.parent().unwrap_or(dir);
        let group = match holds {
            Holds::SkillOrSkills => parent,
            _ if is_hidden(parent) => parent.parent().unwrap_or(parent),
            _ => dir,
        };
        let roots = self.groups.entry(group.to_owned()).or_default();
        // The host's own folder outranks the others.
        let rank = if parent.ends_with(self.discovery.host.folder()) { 0 } else { roots.len() };
        roots.insert(rank, Root { dir: dir.to_owned(), holds, origin });
        self.claimed.insert(dir.to_owned(), holds);
    }

    fn plugin(&mut self, dir: &Utf8Path) {
        let mut reader = plugins::Reader::default();
        let roots: Vec<Root> = reader
            .passed(dir)
            .into_iter()
            .flat_map(|contents| [contents.skills, contents.agents])
            .flatten()
            .collect();
        self.diagnostics.extend(reader.diagnostics);
        // A plugin's roots have their links resolved, and `dir` may not.
        let real = dir.canonicalize_utf8().unwrap_or_default();
        self.claimed.extend(
            roots.iter().filter_map(|root| {
                Some((dir.join(root.dir.strip_prefix(&real).ok()?), root.holds))
            }),
        );
        self.groups.entry(dir.join(MANIFEST)).or_default().extend(roots);
    }

    fn json(&mut self, path: &Utf8Path) {
        let mut reader = plugins::Reader::default();
        reader.object(path, &self.origin, "it cannot be used");
        self.diagnostics.extend(reader.diagnostics);
    }
}

fn is_hidden(dir: &Utf8Path) -> bool {
    dir.file_name().is_some_and(|name| name.starts_with('.'))
}

fn has_markdown(dir: &Utf8Path) -> bool {
    tree::list(dir, 1).entries.iter().any(|entry| {
        entry.relative.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
    })
}

/// Files in a repository are held to its link rules. A harness's folder in the home is the owner's.
fn origin_at(path: &Utf8Path, discovery: &Discovery) -> Origin {
    let home = discovery.environment.home();
    let in_home = home.and_then(|home| path.strip_prefix(home).ok());
    let in_harness_folder = in_home.is_some_and(|rest| rest.as_str().starts_with('.'));
    match repository_of(path, home)
        .filter(|_| !in_harness_folder)
        .and_then(|root| root.canonicalize_utf8().ok())
    {
        Some(root) => Origin::new(Scope::Project, Source::native("check")).with_boundary(root),
        None => plugins::owners(),
    }
}
