//! Active plugins: those that the host passes, and those that Chimera or Claude Code has switched on.

mod chimera;
mod commands;
mod enabled;
pub(crate) mod installed;
pub(crate) mod json;
mod manifest;
mod moved;
mod skills_dir;

use std::collections::{BTreeSet, HashMap};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Settings;
use chimera_model::{Code, Diagnostic, Handle, Origin, Scope, Source};

use self::json::PluginFiles;
use self::manifest::Contents;
use self::skills_dir::SkillsDirPlugins;
use crate::catalog::findings::Findings;
use crate::catalog::place::{Place, PlaceState};
use crate::files::layout::Layout;
use crate::format::Part;
use crate::site::Site;

/// The plugins of one scan.
pub(super) struct Plugins<'a> {
    layout: &'a Layout<'a>,
    files: PluginFiles<'a>,
    /// Read the first time that they are asked for.
    installed: Option<Vec<Contents>>,
    among_skills: SkillsDirPlugins,
    /// The folder of the first plugin to have each name, for each part.
    holders: HashMap<(Part, Handle), Utf8PathBuf>,
}

impl<'a> Plugins<'a> {
    /// Also looks for plugins in `sites`, which are Claude Code's skills folders.
    pub(super) fn new(layout: &'a Layout<'a>, sites: &[Site], are_on: bool) -> Plugins<'a> {
        let mut files = PluginFiles::new(layout.fs);
        let among_skills = skills_dir::find(sites, are_on, layout, &mut files);
        Plugins { layout, files, installed: None, among_skills, holders: HashMap::new() }
    }

    /// The real folders in those sites that are no ordinary skills.
    pub(super) fn folders_among_skills(&self) -> &BTreeSet<Utf8PathBuf> {
        &self.among_skills.folders
    }

    /// Where the plugin in `dir` has `part`.
    pub(super) fn passed(&mut self, dir: &Utf8Path, part: Part) -> Vec<Site> {
        let Some(contents) = self.files.passed(dir) else { return Vec::new() };
        let has = |path: &Utf8Path| self.layout.fs.metadata(path).is_ok();
        if has(&dir.join(PluginFiles::MARKETPLACE))
            && !contents.sites.iter().any(|site| has(&site.dir))
        {
            let problem = "this folder is a marketplace, with no skills or agents of its own";
            let warning = Diagnostic::new(Code::PluginMissing, problem).with_path(dir);
            let remedy = "pass the folder of a plugin that it lists";
            self.files.diagnostics.push(warning.with_remedy(remedy));
        }
        self.sites(&contents, part)
    }

    /// Where the installed plugins have `part`, and a place for each that is off.
    pub(super) fn installed(&mut self, part: Part, settings: &Settings) -> (Vec<Site>, Vec<Place>) {
        let all = self.installed.take();
        let all = all.unwrap_or_else(|| {
            let mut all = chimera::active(self.layout, settings, &mut self.files);
            all.extend(installed::active(self.layout, &mut self.files));
            // Those among skills come last, so that a repository cannot take an installed one's name.
            all.append(&mut self.among_skills.active);
            all
        });
        let sites = all.iter().flat_map(|contents| self.sites(contents, part)).collect();
        self.installed = Some(all);
        // A plugin that is off has been listed with the skills, so its commands need no line.
        let inactive =
            self.files.inactive.iter().filter(|_| part != Part::Commands).map(|(name, why)| {
                let origin = Origin::new(Scope::Plugin, Source::foreign(&format!("plugin:{name}")));
                Place::new(part, origin, PlaceState::Inactive(why.clone()))
            });
        (sites, inactive.collect())
    }

    /// Hands over what has been met so far.
    pub(super) fn report(&mut self, findings: &mut Findings) {
        findings.diagnostics.append(&mut self.files.diagnostics);
        findings.consulted.append(&mut self.files.consulted);
        findings.reserved_prefixes.append(&mut self.files.reserved_prefixes);
    }

    /// Where a plugin has `part`, which is nowhere if an earlier plugin has its name.
    fn sites(&mut self, contents: &Contents, part: Part) -> Vec<Site> {
        let Contents { plugin, sites, .. } = contents;
        let key = (part, plugin.name().clone());
        let Some(first) = self.holders.get(&key) else {
            self.holders.insert(key, plugin.dir().to_owned());
            return match part {
                Part::Commands => self.files.command_sites(contents),
                _ => sites.iter().filter(|site| site.format.part() == part).cloned().collect(),
            };
        };
        if first != plugin.dir() {
            let problem = format!(
                "this plugin is left out, because the one in {first} is also called `{}`",
                plugin.name()
            );
            let clash = Diagnostic::new(Code::PluginNameClash, problem);
            self.files.diagnostics.push(clash.with_path(plugin.dir()));
        }
        Vec::new()
    }
}
