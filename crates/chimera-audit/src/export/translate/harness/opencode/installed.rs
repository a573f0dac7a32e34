//! What has been added to OpenCode, for this project or for all.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::{Layout, settings_of};
use chimera_fs::{FileKind, list};
use chimera_model::{Harness, Node, Row};

#[derive(Default)]
pub(super) struct Installed {
    /// The names of the files in its `tools` folders, which are the names of their tools.
    pub(super) custom_tools: BTreeSet<String>,
    /// What may add tools whose names cannot be known without running it.
    pub(super) unknown: BTreeSet<String>,
    pub(super) has_servers: bool,
    /// The rules in the settings' entries, by the name of their agent.
    rules: BTreeMap<String, Vec<Rule>>,
}

pub(super) struct Rule {
    /// In it, `*` is any text.
    pub(super) permission: String,
    /// Whether some call is allowed, or asked about.
    pub(super) allows: bool,
}

impl Rule {
    fn new(permission: &str, action: &Node) -> Rule {
        let permission = match permission {
            "write" | "patch" => "edit".to_owned(),
            _ => permission.replace('?', "*"),
        };
        let denies = |action: &Node| matches!(action.as_str(), Some("deny" | "false"));
        let denies_each =
            action.as_map().is_some() && action.fields().all(|(_, action)| denies(action));
        Rule { permission, allows: !(denies(action) || denies_each) }
    }
}

impl Installed {
    pub(super) fn read(layout: &Layout<'_>) -> Installed {
        let mut installed = Installed::default();
        for (path, settings) in settings_of(Harness::OpenCode, layout) {
            match settings {
                Ok(settings) => installed.add_settings(&settings),
                Err(_) => installed.add_unreadable(&path),
            }
        }
        for folder in folders(layout) {
            for below in ["tool", "tools"] {
                let names = installed.programs(layout, &folder.join(below));
                installed.custom_tools.extend(names);
            }
            for below in ["plugin", "plugins"] {
                let names = installed.programs(layout, &folder.join(below));
                installed.unknown.extend(names.iter().map(|name| format!("the plugin `{name}`")));
            }
        }
        installed
    }

    pub(super) fn rules_for(&self, agent: &str) -> &[Rule] {
        self.rules.get(agent).map_or(&[], Vec::as_slice)
    }

    fn add_settings(&mut self, settings: &Node) {
        self.has_servers |= fields(settings, "mcp").next().is_some();
        for key in ["plugin", "plugins"] {
            // An entry may be a URL with a token in it, so it is not quoted.
            if settings.get(key).is_some_and(|plugins| !plugins.items().is_empty()) {
                self.unknown.insert(format!("a plugin under `{key}` in its settings"));
            }
        }
        for (agent, entry) in fields(settings, "agent").chain(fields(settings, "mode")) {
            let for_all = entry.get("permission").filter(|action| action.as_str().is_some());
            let rules = fields(entry, "permission")
                .chain(fields(entry, "tools"))
                .chain(for_all.map(|action| ("*", action)));
            let rules = rules.map(|(permission, action)| Rule::new(permission, action));
            self.rules.entry(agent.to_owned()).or_default().extend(rules);
        }
    }

    fn add_unreadable(&mut self, path: &Utf8Path) {
        self.unknown.insert(format!("its unreadable `{}`", path.file_name().unwrap_or_default()));
    }

    /// The names of the programs in `folder`, without their endings.
    fn programs(&mut self, layout: &Layout<'_>, folder: &Utf8Path) -> Vec<String> {
        let Ok(real) = layout.fs.resolve(folder) else { return Vec::new() };
        let is_program = |name: &str| name.ends_with(".js") || name.ends_with(".ts");
        let found =
            list(layout.fs, &real, 1, |_, name, kind| kind != FileKind::Folder && is_program(name));
        if !found.diagnostics.is_empty() {
            self.add_unreadable(folder);
        }
        found.entries.iter().filter_map(|(path, _)| Some(path.file_stem()?.to_owned())).collect()
    }
}

fn fields<'a>(table: &'a Node, key: &str) -> impl Iterator<Item = (&'a str, &'a Node)> {
    table.get(key).into_iter().flat_map(Node::fields)
}

/// The folders from which it loads tools and plugins.
fn folders(layout: &Layout<'_>) -> Vec<Utf8PathBuf> {
    let (row, environment) = (Row::of(Harness::OpenCode), layout.environment);
    let in_home =
        [Some(row.user_folder), Some("~/.opencode"), environment.variable("OPENCODE_CONFIG_DIR")];
    let in_home = in_home.into_iter().flatten().filter_map(|folder| environment.expand(folder));
    let nested = layout.nested.iter().map(|nested| layout.project.join(&nested.dir));
    let in_project =
        layout.levels.iter().cloned().chain(nested).map(|level| level.join(row.project_folder));
    in_home.map(|folder| layout.project.join(folder)).chain(in_project).collect()
}
