//! Active plugins: those that the host passes, and those that Claude Code has installed and enabled.

mod enabled;
mod installed;
mod json;
mod manifest;

use std::cell::OnceCell;

use camino::Utf8PathBuf;
use chimera_model::{Code, Diagnostic, Kind, Origin, Plugin, Scope, Source};

pub(crate) use self::json::owners;
pub(crate) use self::manifest::MANIFEST;
use crate::discovery::Search;
use crate::root::{Place, PlaceState, Root};
use crate::scan::Scan;

/// One plugin, and where its definitions are.
pub(crate) struct Contents {
    pub(crate) plugin: Plugin,
    pub(crate) skills: Vec<Root>,
    pub(crate) agents: Vec<Root>,
}

/// Finds the active plugins the first time that they are asked for.
#[derive(Default)]
pub(crate) struct Active(OnceCell<(Vec<Contents>, Vec<Inactive>)>);

/// A plugin that is known but not active.
struct Inactive {
    name: String,
    why: String,
}

/// What stands for all plugins while they are switched off.
pub(crate) fn unsearched() -> Origin {
    Origin::new(Scope::Plugin, Source::foreign("plugins"))
}

impl Search<'_> {
    /// Searches each active plugin for definitions of `kind`, and records the others.
    pub(crate) fn plugins(&self, kind: Kind, scan: &mut Scan<'_>) {
        let (active, inactive) = self.plugins.0.get_or_init(|| {
            let mut reader = Reader::default();
            let passed = self.discovery.sources.plugins.iter();
            let mut all: Vec<Contents> = passed.filter_map(|dir| reader.passed(dir)).collect();
            all.extend(installed::active(&self.discovery.environment, &self.layout, &mut reader));
            let active = reader.drop_namesakes(all);
            scan.diagnostics.append(&mut reader.diagnostics);
            scan.consulted.append(&mut reader.consulted);
            (active, reader.inactive)
        });
        let roots = active.iter().flat_map(|contents| {
            if kind == Kind::Skill { &contents.skills } else { &contents.agents }
        });
        roots.for_each(|root| scan.search(root));
        for Inactive { name, why } in inactive {
            let origin = Origin::new(Scope::Plugin, Source::foreign(&format!("plugin:{name}")));
            scan.place(Place::new(kind, origin, PlaceState::Inactive(why.clone())), Vec::new());
        }
    }
}

/// Reads the files that describe plugins, and keeps what it has to report.
#[derive(Default)]
pub(crate) struct Reader {
    pub(crate) diagnostics: Vec<Diagnostic>,
    inactive: Vec<Inactive>,
    /// Every file that was looked for.
    pub(crate) consulted: Vec<Utf8PathBuf>,
}

impl Reader {
    fn keep_off(&mut self, name: &str, why: impl Into<String>) {
        self.inactive.push(Inactive { name: name.to_owned(), why: why.into() });
    }
    fn drop_namesakes(&mut self, all: Vec<Contents>) -> Vec<Contents> {
        let mut active: Vec<Contents> = Vec::new();
        for contents in all {
            let plugin = &contents.plugin;
            match active
                .iter()
                .map(|first| &first.plugin)
                .find(|first| first.name() == plugin.name())
            {
                Some(first) if first.dir() == plugin.dir() => {}
                Some(first) => {
                    let problem = format!(
                        "this plugin is left out, because the one in {} is also called `{}`",
                        first.dir(),
                        first.name()
                    );
                    self.diagnostics.push(
                        Diagnostic::new(Code::PluginNameClash, problem).with_path(plugin.dir()),
                    );
                }
                None => active.push(contents),
            }
        }
        active
    }
}
