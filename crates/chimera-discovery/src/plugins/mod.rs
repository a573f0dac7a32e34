//! Active plugins: those that the host passes, and those that Claude Code has installed and enabled.

mod enabled;
mod installed;
mod json;
mod manifest;

use std::cell::OnceCell;

use camino::Utf8PathBuf;
use chimera_model::{Code, Diagnostic, Origin, Plugin, Scope, Source};

pub(crate) use self::json::owners;
pub(crate) use self::manifest::MANIFEST;
use crate::discovery::Search;
use crate::root::Root;
use crate::scan::Scan;

/// One plugin, and where its definitions are.
pub(crate) struct Contents {
    pub(crate) plugin: Plugin,
    pub(crate) skills: Vec<Root>,
    pub(crate) agents: Vec<Root>,
}

/// Finds the active plugins the first time that they are asked for.
#[derive(Default)]
pub(crate) struct Active(OnceCell<Vec<Contents>>);

/// What stands for all plugins while they are switched off.
pub(crate) fn unsearched() -> Origin {
    Origin::new(Scope::Plugin, Source::foreign("plugins"))
}

impl Search<'_> {
    pub(crate) fn plugins(&self, scan: &mut Scan<'_>) -> &[Contents] {
        self.plugins.0.get_or_init(|| {
            let mut reader = Reader::default();
            let passed = self.discovery.sources.plugins.iter();
            let mut all: Vec<Contents> = passed.filter_map(|dir| reader.passed(dir)).collect();
            all.extend(installed::active(&self.discovery.environment, &self.layout, &mut reader));
            let active = reader.drop_namesakes(all);
            scan.diagnostics.append(&mut reader.diagnostics);
            scan.consulted.append(&mut reader.consulted);
            active
        })
    }
}

/// Reads the files that describe plugins, and keeps what it has to report.
#[derive(Default)]
pub(crate) struct Reader {
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Every file that was looked for.
    pub(crate) consulted: Vec<Utf8PathBuf>,
}

impl Reader {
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
