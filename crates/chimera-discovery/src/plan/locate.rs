//! From a root as it is written to the folders that it stands for on this machine.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Settings;
use chimera_fs::{join_plainly, links};
use chimera_model::{Code, Diagnostic, Harness, Kind, OptIn, Origin, Scope, Source};

use super::plugins::Plugins;
use super::root::{Holds, Root};
use crate::catalog::findings::Findings;
use crate::catalog::place::{Place, PlaceState};
use crate::catalog::record::Record;
use crate::files::layout::{Layout, is_relative};
use crate::format::{FileFormat, Part};
use crate::site::{Nesting, Site, WalkRules};

/// What a root comes to.
#[derive(Debug)]
pub enum Located {
    /// A folder, which has yet to be walked.
    Site(Site),
    /// A place that needs no walk, with its definitions if they are in memory.
    Settled(Place, Vec<Arc<Record>>),
}

impl Located {
    /// Where the roots of `plan` have each of `parts`. Problems on the way go to `findings`.
    pub fn all(
        plan: &[Root],
        parts: &[Part],
        layout: &Layout<'_>,
        settings: &Settings,
        findings: &mut Findings,
    ) -> Vec<Located> {
        let located = Locator::new(layout, settings, plan).locate_all(parts, Root::has, findings);
        located.into_iter().map(|(_, located)| located).collect()
    }
}

/// Locates the roots of one plan, in its order.
pub(crate) struct Locator<'a> {
    layout: &'a Layout<'a>,
    settings: &'a Settings,
    plan: &'a [Root],
    plugins: Plugins<'a>,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(
        layout: &'a Layout<'a>,
        settings: &'a Settings,
        plan: &'a [Root],
    ) -> Locator<'a> {
        let installed = plan
            .iter()
            .find(|root| root.holds == Holds::InstalledPlugins(Harness::Claude, Kind::Skill));
        // A plugin in a skills folder counts as installed, so only a plan with those has any.
        let mut sites = Vec::new();
        if installed.is_some() {
            sites.extend(plan.iter().filter_map(|root| claude_skills(root, layout)));
        }
        // The owner's plugin keeps its name against a repository's.
        sites.sort_by_key(|site| !site.origin.scope().is_trusted());
        let plugins = Plugins::new(layout, &sites, installed.is_some_and(|root| !root.is_off()));
        Locator { layout, settings, plan, plugins }
    }

    /// Passes over the plan once for each of `parts`, and takes the roots that `keep` picks.
    ///
    /// Each result comes with the index of its root.
    pub(crate) fn locate_all(
        mut self,
        parts: &[Part],
        keep: fn(&Root, Part) -> bool,
        findings: &mut Findings,
    ) -> Vec<(usize, Located)> {
        let mut located = Vec::new();
        for &part in parts {
            for (index, root) in self.plan.iter().enumerate().filter(|(_, root)| keep(root, part)) {
                let start = findings.diagnostics.len();
                located
                    .extend(self.locate(root, part, findings).into_iter().map(|one| (index, one)));
                findings.note_obstacles(start, index, part.kind());
            }
        }
        located
    }

    fn locate(&mut self, root: &Root, part: Part, findings: &mut Findings) -> Vec<Located> {
        let layout = self.layout;
        let source = match (root.source(), &root.holds) {
            (Some(source), _) => source.clone(),
            (None, Holds::Plugin(dir, _)) => {
                Source::foreign(&format!("plugin:{}", dir.file_name().unwrap_or_default()))
            }
            (None, _) => layout.host.source(),
        };
        let (mut needs, mut opt_ins) = (root.needs.clone(), root.opt_ins.clone());
        if root.is_plugin() && part == Part::Commands {
            needs.extend(self.settings.lacks(&OptIn::CommandScan));
            opt_ins.push(OptIn::CommandScan);
        }
        let place = |state| {
            let origin = Origin::new(root.scope().unwrap_or(Scope::User), source.clone());
            Place {
                format: root.dialect().map(FileFormat::Agents),
                awaited: root.awaited,
                ..Place::new(part, origin, state)
            }
        };
        let (sites, inactive) = match &root.holds {
            _ if !needs.is_empty() => {
                let off = place(PlaceState::Off(needs));
                return vec![Located::Settled(off, Vec::new())];
            }
            _ if root.unusable.is_some() => {
                findings.diagnostics.extend(root.unusable.clone());
                return vec![Located::Settled(place(PlaceState::Unreadable), Vec::new())];
            }
            Holds::InMemory(_, found) => {
                return vec![Located::Settled(place(PlaceState::Searched), found.clone())];
            }
            Holds::Folder(entry, format) => {
                let site = self.folder(entry, &source, findings).map(|dir| {
                    let mut site = folder_site(root, entry, &dir, *format, layout);
                    site.origin = site.origin.with_opt_ins(opt_ins);
                    // The worktree may yet get a folder of its own.
                    findings.consulted.extend((site.dir != dir).then_some(dir));
                    if is_claude_skills(root) {
                        site.apart.clone_from(self.plugins.folders_among_skills());
                    }
                    site
                });
                // Most nested folders have none of these, so they are watched and not reported.
                let site = site.filter(|Site { dir, origin, .. }| {
                    let is_absent =
                        root.nested_in.is_some() && links::is_missing(layout.fs, dir, origin);
                    findings.consulted.extend(is_absent.then(|| dir.clone()));
                    !is_absent
                });
                self.plugins.report(findings);
                return site.map(Located::Site).into_iter().collect();
            }
            Holds::Plugin(entry, _) => {
                let dir = self.folder(entry, &source, findings);
                (dir.map(|dir| self.plugins.passed(&dir, part)).unwrap_or_default(), Vec::new())
            }
            Holds::InstalledPlugins(harness, _) => {
                let on = self.plan.iter().filter(|root| root.has(part) && !root.is_off());
                let all = Vec::from_iter(on.filter_map(|root| match root.holds {
                    Holds::InstalledPlugins(harness, _) => Some(harness),
                    _ => None,
                }));
                self.plugins.installed(*harness, &all, part, self.settings)
            }
        };
        self.plugins.report(findings);
        let sites = sites.into_iter().map(|site| {
            let nesting = match root.rules.nesting {
                Nesting::Anywhere => Nesting::Anywhere,
                _ => site.rules.nesting,
            };
            let depth = site.rules.depth.or(root.rules.depth);
            let origin = site.origin.with_opt_ins(opt_ins.clone());
            Located::Site(Site {
                rules: WalkRules { nesting, depth, ..root.rules },
                origin,
                ..site
            })
        });
        sites.chain(inactive.into_iter().map(|place| Located::Settled(place, Vec::new()))).collect()
    }

    fn folder(
        &self,
        entry: &Utf8Path,
        source: &Source,
        findings: &mut Findings,
    ) -> Option<Utf8PathBuf> {
        let dir = spelled_out(entry, self.layout);
        if dir.is_none() && source.is_foreign() {
            // A host with no home has no owner's folders; that matters only if one was asked for.
            let problem = format!("`{entry}` was not searched, because no home folder is known");
            findings.diagnostics.push(Diagnostic::new(Code::HomeUnknown, problem));
        }
        dir
    }
}

fn spelled_out(entry: &Utf8Path, layout: &Layout<'_>) -> Option<Utf8PathBuf> {
    if is_relative(entry) {
        Some(join_plainly(&layout.project, entry))
    } else {
        layout.environment.expand(entry.as_str())
    }
}

/// The site of `root`, whose folder is written as `entry` and lies at `dir`.
fn folder_site(
    root: &Root,
    entry: &Utf8Path,
    dir: &Utf8Path,
    format: FileFormat,
    layout: &Layout<'_>,
) -> Site {
    let scope = root.scope().unwrap_or_else(|| layout.scope_of(entry));
    let source = root.source().cloned().unwrap_or_else(|| layout.host.source());
    let borrowed = (root.scope() == Some(Scope::Project)).then(|| layout.borrowed(dir)).flatten();
    let dir = borrowed.as_deref().unwrap_or(dir);
    let mut origin = layout.origin(scope, source, dir);
    if let Some(nested) = &root.nested_in {
        origin = origin.with_nested_in(nested);
    }
    Site { rules: root.rules, ..Site::new(dir, format, origin) }
}

/// Whether `root` is one of Claude Code's skills folders that hold plugins, and may be read.
fn is_claude_skills(root: &Root) -> bool {
    let Holds::Folder(entry, FileFormat::Skills) = &root.holds else { return false };
    !root.is_off()
        && root.nested_in.is_none()
        && Harness::Claude.project_dirs(Kind::Skill).iter().any(|dir| entry.ends_with(dir))
}

fn claude_skills(root: &Root, layout: &Layout<'_>) -> Option<Site> {
    let entry = root.dir().filter(|_| is_claude_skills(root))?;
    Some(folder_site(root, entry, &spelled_out(entry, layout)?, FileFormat::Skills, layout))
}
