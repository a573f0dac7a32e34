//! What a harness has of the plugins that a comparison meets.

use std::collections::HashSet;

use camino::Utf8Path;
use chimera_config::Settings;
use chimera_discovery::Root;
use chimera_discovery::steps::{Findings, IdleCause, Located, Part, Scanner};
use chimera_fs::FileSystem;
use chimera_model::{ConvertedCommands, Handle, Harness, Kind, Name, Plugin, Review, Row};
use foldhash::HashMap;

use super::folders::{Route, WalkedSite};
use super::hindrance::Hindrance;
use super::table::Table;
use crate::audit::with_review;

/// The names of the commands that `harness` has from its plugins. `skills` are all that it has met.
pub(super) fn commands_of(
    harness: Harness,
    skills: &Table,
    scanner: &Scanner<'_>,
    settings: &Settings,
) -> HashSet<Name> {
    let (settings, mut findings) = (&with_review(settings, Review::Off), Findings::default());
    let plan = [Root::plugins_of(harness, Kind::Skill)];
    let located = Located::all(&plan, &[Part::Commands], scanner.layout(), settings, &mut findings);
    scanner.walk(located, settings, &mut findings);

    let converts = Row::of(harness).plugins.and_then(|own| own.converted_commands);
    let met = skills.rows.iter().filter(|skill| skill.is_met_by(harness));
    let met: HashSet<&Name> = met.map(|skill| skill.name()).collect();
    let commands = findings.candidates.iter().filter(|command| {
        let origin = command.origin();
        // A harness that makes skills of commands leaves some out.
        let is_converted = |ConvertedCommands { prefix, .. }| {
            let name = origin.unqualified(command.name()).as_str().replace(':', "-");
            met.contains(&origin.qualify(&format!("{prefix}{name}")))
        };
        command.record().as_skill().is_some()
            && origin.plugin().and_then(Plugin::installer).is_some()
            && converts.is_none_or(is_converted)
    });
    commands.map(|command| command.name().clone()).collect()
}

/// Why one harness lacks a plugin's skill or agent that none of its folders leads to.
pub(super) struct Absences<'a> {
    fs: &'a dyn FileSystem,
    harness: Harness,
    kind: Kind,
    /// By name, the plugins that it knows of and does not load.
    pub(super) idle: HashMap<Handle, Hindrance>,
    /// The names of those that it loads.
    active: HashSet<Handle>,
    /// What is said of any other plugin, if it may have some that no file tells of.
    unrecorded: Option<Hindrance>,
    /// The answer for each plugin's folder so far.
    known: HashMap<&'a Utf8Path, Hindrance>,
}

impl<'a> Absences<'a> {
    pub(super) fn new(
        fs: &'a dyn FileSystem,
        kind: Kind,
        route: &Route,
        walked: &[WalkedSite],
    ) -> Absences<'a> {
        let (mut idle, mut unrecorded) = (HashMap::default(), None);
        for plugin in &route.idle {
            let why = match plugin.cause {
                IdleCause::Owner | IdleCause::Repository => Hindrance::switched_off(&plugin.why),
                IdleCause::Unknown => Hindrance::unrecorded(&plugin.why),
                IdleCause::NotInstalled => continue,
            };
            match &plugin.name {
                Some(name) => drop(idle.insert(Handle::lossy(name), why)),
                None => unrecorded = Some(why),
            }
        }
        let active = route.sites.iter().filter_map(|&site| walked[site].site.origin.plugin());
        let active: HashSet<Handle> = active.map(|plugin| plugin.name().clone()).collect();
        // Another marketplace's plugin of the same name may be on.
        idle.retain(|name, _| !active.contains(name));
        Absences {
            fs,
            harness: route.harness,
            kind,
            idle,
            active,
            unrecorded,
            known: HashMap::default(),
        }
    }

    pub(super) fn of(&mut self, plugin: &'a Plugin) -> &Hindrance {
        let (harness, kind) = (self.harness, self.kind);
        if self.active.contains(plugin.name()) {
            return self
                .known
                .entry(plugin.dir())
                .or_insert_with(|| Hindrance::in_other_copy(kind));
        } else if let Some(why) = self.idle.get(plugin.name()).or(self.unrecorded.as_ref()) {
            return why;
        }
        self.known.entry(plugin.dir()).or_insert_with(|| {
            let plugins = Row::of(harness).plugins.filter(|own| own.kinds.contains(&kind));
            let mut manifests = plugins.into_iter().flat_map(|own| own.manifests);
            let has_one =
                manifests.any(|manifest| !self.fs.is_missing(&plugin.dir().join(manifest.path)));
            Hindrance::in_other_plugin(harness, kind, has_one)
        })
    }
}
