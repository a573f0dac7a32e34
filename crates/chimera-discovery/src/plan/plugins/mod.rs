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
    /// Each harness's are read the first time that they are asked for.
    installed: HashMap<Harness, Rc<Installed>>,
    among_skills: SkillsDirPlugins,
    /// The plugins that have each name, for each part. There is at most one for each harness.
    holders: HashMap<(Part, Handle), Vec<Plugin>>,
    /// The idle plugins that have not been handed over yet.
    idle: Vec<IdlePlugin>,
    /// The name of each plugin that the repository may have switched off, and in which harness.
    withheld: HashMap<Handle, Harness>,
}

/// All that one harness has installed.
struct Installed {
    active: Vec<Contents>,
    idle: Vec<IdlePlugin>,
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
        self.sites(&contents, part)
    }

    /// Where the plugins that `harness` has installed have `part`, and a place for each that is off.
    pub(super) fn installed(
        &mut self,
        harness: Harness,
        part: Part,
        settings: &Settings,
    ) -> (Vec<Site>, Vec<Place>) {
        let installed = match self.installed.get(&harness) {
            Some(installed) => Rc::clone(installed),
            None => Rc::new(self.read(harness, settings)),
        };
        self.installed.insert(harness, Rc::clone(&installed));
        let sites = installed.active.iter().flat_map(|contents| self.sites(contents, part));
        // A plugin that is off has been listed with the skills, so its commands need no line.
        let idle = installed.idle.iter().filter(|_| part != Part::Commands);
        let places = idle.filter_map(|IdlePlugin { name, why, .. }| {
            let source = Source::foreign(&format!("plugin:{}", name.as_ref()?));
            Some(Place::new(
                part,
                Origin::new(Scope::Plugin, source),
                PlaceState::Inactive(why.clone()),
            ))
        });
        (sites.collect(), places.collect())
    }

    /// Hands over what has been met so far.
    pub(super) fn report(&mut self, findings: &mut Findings) {
        findings.diagnostics.append(&mut self.files.diagnostics);
        findings.consulted.append(&mut self.files.consulted);
        findings.idle_plugins.append(&mut self.idle);
    }

    fn read(&mut self, harness: Harness, settings: &Settings) -> Installed {
        let (layout, files) = (self.layout, &mut self.files);
        let mut installs = Vec::new();
        if harness == Harness::Claude {
            installs = chimera::installed(layout, settings, files);
        }
        installs.extend(harness::installed(harness, layout, files));
        if harness == Harness::Claude {
            // Those among skills come last, so that a repository cannot take an installed one's name.
            installs.append(&mut self.among_skills.installs);
        }

        let mut active = Vec::new();
        for install in installs {
            if let State::Idle(cause, why) = install.state {
                files.keep_off(&install.name, cause, why);
                continue;
            }
            let Some(contents) = files.open(&install) else { continue };
            // Or else a repository could choose which harness's copy of a plugin is loaded.
            match self.withheld.get(contents.plugin.name()) {
                Some(other) => {
                    let why = format!("it is off here in {}", other.display_name());
                    files.keep_off(&install.name, IdleCause::Repository, why);
                }
                None => active.push(contents),
            }
        }
        let idle = mem::take(&mut files.idle);
        for name in idle.iter().filter_map(IdlePlugin::withheld_name) {
            self.withheld.entry(Handle::lossy(name)).or_insert(harness);
        }
        self.idle.extend_from_slice(&idle);
        Installed { active, idle }
    }

    /// Where a plugin has `part`, which is nowhere if another plugin has its name.
    ///
    /// What several harnesses have installed under one name is one plugin, in several copies.
    fn sites(&mut self, contents: &Contents, part: Part) -> Vec<Site> {
        let plugin = &contents.plugin;
        let holders = self.holders.entry((part, plugin.name().clone())).or_default();
        let Some(first) = holders.iter().find(|holder| !holder.is_copy_of(plugin)) else {
            holders.push(plugin.clone());
            return harness::sites(contents, part, &mut self.files);
        };
        if first.dir() != plugin.dir() {
            let problem = format!(
                "this plugin is left out, because the one in {} is also called `{}`",
                first.dir(),
                plugin.name()
            );
            let clash = Diagnostic::new(Code::PluginNameClash, problem);
            self.files.diagnostics.push(clash.with_path(plugin.dir()));
        }
        Vec::new()
    }
}
