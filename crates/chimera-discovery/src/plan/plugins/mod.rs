//! Active plugins: those that the host passes, and those that Chimera or a harness has switched on.
//!
//! A `harness` module reads that harness's records, which give an `install` for each plugin. Its
//! `manifest` is then opened, and its `contents` give the sites of each part.

mod chimera;
mod contents;
mod enabled;
pub(crate) mod files;
mod harness;
mod install;
mod manifest;
mod moved;
mod paths;

use std::collections::{BTreeSet, HashMap};
use std::mem;
use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Settings;
use chimera_model::{Code, Diagnostic, Handle, Harness, Origin, Plugin, Row, Scope, Source};

use self::contents::Contents;
use self::files::PluginFiles;
use self::harness::claude::skills_dir::{self, SkillsDirPlugins};
use self::install::State;
use crate::catalog::findings::Findings;
use crate::catalog::idle::{IdleCause, IdlePlugin};
use crate::catalog::place::{Place, PlaceState};
use crate::files::layout::Layout;
use crate::format::Part;
use crate::site::Site;

/// The plugins of one scan.
pub(super) struct Plugins<'a> {
    layout: &'a Layout<'a>,
    files: PluginFiles<'a>,
    installed: HashMap<Harness, Rc<Installed>>,
    among_skills: SkillsDirPlugins,
    /// The plugins that have each name, for each part. There is at most one for each harness.
    holders: HashMap<(Part, Handle), Vec<Plugin>>,
    /// The idle plugins that have not been handed over yet.
    idle: Vec<IdlePlugin>,
    /// For each part, the plugins that the repository may have switched off, and in which harness.
    withheld: HashMap<(Part, Handle), Harness>,
}

/// All that one harness has installed.
struct Installed {
    active: Vec<Contents>,
    idle: Vec<IdlePlugin>,
    /// By name, the folder of each that has a record and that the owner may have on.
    folders: HashMap<Handle, Utf8PathBuf>,
}

/// The sites of each installed plugin that the repository switches on, whatever the owner has said.
///
/// Such a plugin may stay off here, but its harness does as the repository asks.
pub fn asked_for_by_repository(layout: &Layout<'_>) -> Vec<Site> {
    // A scan reports what is wrong with these files.
    let (files, mut sites) = (&mut PluginFiles::new(layout.fs), Vec::new());
    for &harness in Harness::ALL {
        for install in harness::installed(harness, layout, files) {
            if let Some(contents) = install.is_asked_for.then(|| files.open(&install)).flatten() {
                sites.extend(files.sites_in(&contents));
            }
        }
    }
    sites
}

/// The sites of the skills that `harness` has made of its active plugins' commands.
///
/// A scan reads the commands themselves, since those skills have lost their restrictions.
pub fn converted_commands(harness: Harness, layout: &Layout<'_>) -> Vec<Site> {
    let converted = Row::of(harness).plugins.and_then(|plugins| plugins.converted_commands);
    let Some(converted) = converted else { return Vec::new() };
    // A scan reports what is wrong with these files.
    let files = &mut PluginFiles::new(layout.fs);
    let mut installs = harness::installed(harness, layout, files);
    installs.retain(|install| install.state == State::On);
    let opened = installs.iter().filter_map(|install| files.open(install));
    opened.map(|contents| contents.site(Part::Skills, converted.folder)).collect()
}

impl<'a> Plugins<'a> {
    /// Also looks for plugins in `sites`, which are Claude Code's skills folders.
    pub(super) fn new(layout: &'a Layout<'a>, sites: &[Site], are_on: bool) -> Plugins<'a> {
        let mut files = PluginFiles::new(layout.fs);
        let among_skills = skills_dir::find(sites, are_on, layout, &mut files);
        let (installed, holders, idle, withheld) = Default::default();
        Plugins { layout, files, installed, among_skills, holders, idle, withheld }
    }

    /// The real folders in those sites that are no ordinary skills.
    pub(super) fn folders_among_skills(&self) -> &BTreeSet<Utf8PathBuf> {
        &self.among_skills.folders
    }

    /// Where the plugin in `dir` has `part`.
    pub(super) fn passed(&mut self, dir: &Utf8Path, part: Part) -> Vec<Site> {
        let Some(contents) = self.files.passed(dir) else { return Vec::new() };
        let fs = self.layout.fs;
        let has = |path: &Utf8Path| fs.metadata(path).is_ok();
        let systems = Harness::ALL.iter().filter_map(|&harness| Row::of(harness).plugins);
        if systems.flat_map(|plugins| plugins.marketplaces).any(|file| has(&dir.join(file)))
            && !PluginFiles::new(fs).sites_in(&contents).iter().any(|site| has(&site.dir))
        {
            let problem = "this folder is a marketplace, with no skills or agents of its own";
            let warning = Diagnostic::new(Code::PluginMissing, problem).with_path(dir);
            let remedy = "pass the folder of a plugin that it lists";
            self.files.diagnostics.push(warning.with_remedy(remedy));
        }
        if !self.takes_name(&contents.plugin, part) {
            return Vec::new();
        }
        harness::passed_sites(&contents, part, &mut self.files)
    }

    /// Where the plugins that `harness` has installed have `part`, and a place for each that is off.
    ///
    /// `all` are the harnesses whose plugins the plan has for that part.
    pub(super) fn installed(
        &mut self,
        harness: Harness,
        all: &[Harness],
        part: Part,
        settings: &Settings,
    ) -> (Vec<Site>, Vec<Place>) {
        let (installed, mut sites, mut idle) = (self.of(harness, settings), Vec::new(), Vec::new());
        for contents in &installed.active {
            let name = contents.plugin.name();
            // A repository can put one among skills, so that takes no name from an installed one.
            let rivals = all.iter().filter(|_| contents.lies_among_skills);
            let rival =
                rivals.copied().find_map(|by| self.of(by, settings).folders.get(name).cloned());
            match (rival, self.withheld.get(&(part, name.clone()))) {
                (Some(rival), _) => self.clash(&contents.plugin, &rival),
                // Or else a repository could choose which harness's copy of a plugin is loaded.
                (None, Some(by)) => {
                    idle.push((name.as_str(), format!("it is off here in {}", by.display_name())))
                }
                (None, None) => {
                    if self.takes_name(&contents.plugin, part) {
                        sites.extend(harness::sites(contents, part, &mut self.files));
                    }
                }
            }
        }
        for plugin in &installed.idle {
            idle.extend(plugin.name.as_deref().map(|name| (name, plugin.why.clone())));
            if let Some(name) = plugin.withheld_name() {
                self.withheld.entry((part, Handle::lossy(name))).or_insert(harness);
            }
        }
        // A plugin that is off has been listed with the skills, so its commands need no line.
        let places = idle.into_iter().filter(|_| part != Part::Commands).map(|(name, why)| {
            let origin = Origin::new(Scope::Plugin, Source::foreign(&format!("plugin:{name}")));
            Place::new(part, origin, PlaceState::Inactive(why))
        });
        (sites, places.collect())
    }

    /// Hands over what has been met so far.
    pub(super) fn report(&mut self, findings: &mut Findings) {
        findings.diagnostics.append(&mut self.files.diagnostics);
        findings.consulted.append(&mut self.files.consulted);
        findings.idle_plugins.append(&mut self.idle);
    }

    /// What `harness` has installed, which is read the first time that it is asked for.
    fn of(&mut self, harness: Harness, settings: &Settings) -> Rc<Installed> {
        if !self.installed.contains_key(&harness) {
            let installed = self.read(harness, settings);
            self.idle.extend_from_slice(&installed.idle);
            self.installed.insert(harness, Rc::new(installed));
        }
        Rc::clone(&self.installed[&harness])
    }

    fn read(&mut self, harness: Harness, settings: &Settings) -> Installed {
        let (layout, files) = (self.layout, &mut self.files);
        let mut installs = Vec::new();
        if harness == Harness::Claude {
            installs = chimera::installed(layout, settings, files);
        }
        installs.extend(harness::installed(harness, layout, files));
        if harness == Harness::Claude {
            installs.append(&mut self.among_skills.installs);
        }

        let (mut active, mut folders) = (Vec::new(), HashMap::new());
        for install in installs {
            let name = match &install.state {
                State::Idle(cause, why) => {
                    // Nothing is wrong with a plugin that is off, but its manifest has its name.
                    let opened = PluginFiles::new(layout.fs).open(&install);
                    let name = opened
                        .map_or(Handle::lossy(&install.name), |own| own.plugin.name().clone());
                    files.keep_off(name.as_str(), *cause, why);
                    (*cause == IdleCause::Repository).then_some(name)
                }
                _ => files.open(&install).map(|contents| {
                    let name = contents.plugin.name().clone();
                    active.push(contents);
                    name
                }),
            };
            if let Some(name) = name.filter(|_| !install.lies_among_skills) {
                folders.entry(name).or_insert(install.dir);
            }
        }
        Installed { active, idle: mem::take(&mut files.idle), folders }
    }

    /// Gives `plugin` its name for `part`, unless another plugin has that.
    ///
    /// What several harnesses have installed under one name is one plugin, in several copies.
    fn takes_name(&mut self, plugin: &Plugin, part: Part) -> bool {
        let holders = self.holders.entry((part, plugin.name().clone())).or_default();
        let Some(first) = holders.iter().find(|holder| !holder.is_copy_of(plugin)) else {
            holders.push(plugin.clone());
            return true;
        };
        let first = first.dir().to_owned();
        self.clash(plugin, &first);
        false
    }

    /// Reports that `plugin` loses its name to the one in `first`, unless that is itself.
    fn clash(&mut self, plugin: &Plugin, first: &Utf8Path) {
        if self.layout.fs.resolve(first).is_ok_and(|real| real == plugin.dir()) {
            return;
        }
        let name = plugin.name();
        let problem =
            format!("this plugin is left out, because the one in {first} is also called `{name}`");
        let clash = Diagnostic::new(Code::PluginNameClash, problem);
        self.files.diagnostics.push(clash.with_path(plugin.dir()));
    }
}
