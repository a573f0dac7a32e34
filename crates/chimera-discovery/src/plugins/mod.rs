//! Active plugins: those that the host passes, and those that Claude Code has installed and enabled.

mod enabled;
mod installed;
mod json;
mod manifest;

use std::cell::OnceCell;

use camino::Utf8PathBuf;
use chimera_model::{Code, Diagnostic, Origin, Plugin, Scope, Source};

use crate::Discovery;
use crate::layout::Layout;
use crate::root::Root;
use crate::scan::Scan;

/// One plugin, and where its definitions are.
pub(crate) struct Contents {
    plugin: Plugin,
    pub(crate) agents: Vec<Root>,
}

/// Finds the active plugins the first time that they are asked for.
pub(crate) struct Active<'a> {
    discovery: &'a Discovery,
    layout: &'a Layout,
    found: OnceCell<Vec<Contents>>,
}

/// What stands for all plugins while they are switched off.
pub(crate) fn unsearched() -> Origin {
    Origin::new(Scope::Plugin, Source::foreign("plugins"))
}

impl<'a> Active<'a> {
    pub(crate) fn new(discovery: &'a Discovery, layout: &'a Layout) -> Active<'a> {
        Active { discovery, layout, found: OnceCell::new() }
    }

    pub(crate) fn get(&self, scan: &mut Scan<'_>) -> &[Contents] {
        self.found.get_or_init(|| {
            let mut reader = Reader::default();
            let passed = self.discovery.plugin_dirs.iter();
            let mut all: Vec<Contents> = passed.filter_map(|dir| reader.passed(dir)).collect();
            all.extend(installed::active(&self.discovery.environment, self.layout, &mut reader));
            let active = reader.drop_namesakes(all);
            scan.diagnostics.append(&mut reader.diagnostics);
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
