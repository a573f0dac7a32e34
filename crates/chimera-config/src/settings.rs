use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::{
    Approval, Conventions, Diagnostic, Harness, Host, Kind, Models, Name, OptIn, Reach, Review,
    Role, ToolRule,
};

use crate::value::OrExpected;
use crate::{DisabledList, InvalidSetting, Key, SettingValue};

/// The folders of other harnesses that are scanned unless `skills.foreign-dirs` is set.
pub fn default_foreign_skill_dirs() -> &'static [&'static str] {
    static DIRS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let harnesses = Harness::DEFAULT_FOR_SKILLS.iter();
        harnesses.flat_map(|harness| harness.user_dirs(Kind::Skill)).copied().collect()
    });
    &DIRS
}

/// The settings that together switch on every source of every harness.
pub fn all_sources() -> Vec<(Key, SettingValue)> {
    let all_but_claude = Harness::ALL.iter().filter(|harness| **harness != Harness::Claude);
    vec![
        (Key::ScanForeign, true.into()),
        (Key::SkillHarnesses, Harness::ALL.iter().collect()),
        (Key::ScanProject, true.into()),
        (Key::ScanPlugins, true.into()),
        (Key::ScanCommands, true.into()),
        (Key::ClaudeAgents, true.into()),
        (Key::Harnesses, all_but_claude.collect()),
    ]
}

/// Who set a value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// No one did.
    Default,
    /// This config file.
    File(Utf8PathBuf),
    /// This environment variable.
    Variable(String),
    /// The host or the command line.
    Argument,
    /// Something could not be read, so the value is the narrowest there is.
    Fallback,
    /// This `.env`, which is Chimera's. It ranks just below the variables.
    EnvFile(Utf8PathBuf),
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Layer::Default => "default",
            Layer::File(path) | Layer::EnvFile(path) => path.as_str(),
            Layer::Variable(name) => name,
            Layer::Argument => "argument",
            Layer::Fallback => "narrowest, after an error",
        })
    }
}

/// The value of every setting, and who set it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    host: Host,
    scan_foreign: bool,
    foreign_dirs: Vec<String>,
    skill_harnesses: Vec<Harness>,
    scan_project: bool,
    scan_plugins: bool,
    scan_commands: bool,
    pub(crate) bundled: bool,
    disabled_skills: DisabledList,
    claude_agents: bool,
    harnesses: Vec<Name>,
    disabled_agents: DisabledList,
    max_agent_files: usize,
    plugin_tools: BTreeMap<Name, Vec<ToolRule>>,
    models: Models,
    reach: Reach,
    approval: Approval,
    allow: Option<Vec<ToolRule>>,
    deny: Vec<ToolRule>,
    trust_workspace: bool,
    review: Review,
    layers: BTreeMap<Key, Vec<Layer>>,
    pub(crate) known_harnesses: Option<Vec<Name>>,
    pub(crate) file: Option<Utf8PathBuf>,
    pub(crate) env_file: Option<Utf8PathBuf>,
    pub(crate) data_dir: Option<Utf8PathBuf>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Settings {
    /// The defaults for `host`.
    pub fn new(host: &Host) -> Settings {
        Settings {
            host: host.clone(),
            scan_foreign: false,
            foreign_dirs: default_foreign_skill_dirs().iter().map(ToString::to_string).collect(),
            skill_harnesses: Vec::new(),
            scan_project: false,
            scan_plugins: false,
            scan_commands: false,
            bundled: Conventions::of(host).bundled_by_default,
            disabled_skills: DisabledList::default(),
            claude_agents: true,
            harnesses: Vec::new(),
            disabled_agents: DisabledList::default(),
            max_agent_files: 200,
            plugin_tools: BTreeMap::new(),
            models: Models::default(),
            reach: Reach::WorkspaceShell,
            approval: Approval::Suspicious,
            allow: None,
            deny: Vec::new(),
            trust_workspace: true,
            review: Review::Off,
            layers: BTreeMap::new(),
            known_harnesses: None,
            file: None,
            env_file: None,
            data_dir: None,
            diagnostics: Vec::new(),
        }
    }

    /// Sets one value, as an explicit argument. Denials add to those already there.
    pub fn with(
        mut self,
        key: Key,
        value: impl Into<SettingValue>,
    ) -> Result<Settings, InvalidSetting> {
        self.assign(&key, &value.into(), Layer::Argument)?;
        Ok(self)
    }

    /// Like [`with`](Self::with), for values that are known to be valid.
    ///
    /// A value that its key cannot take is ignored with no error, so pass a user's input to `with`.
    #[must_use]
    pub fn overriding(mut self, values: impl IntoIterator<Item = (Key, SettingValue)>) -> Settings {
        for (key, value) in values {
            self.assign(&key, &value, Layer::Argument).ok();
        }
        self
    }

    pub(crate) fn assign(
        &mut self,
        key: &Key,
        value: &SettingValue,
        layer: Layer,
    ) -> Result<(), InvalidSetting> {
        self.store(key, value).map_err(|expected| InvalidSetting { key: key.clone(), expected })?;
        let layers = self.layers.entry(key.clone()).or_default();
        // Denials add up, so their earlier layers stay. Any other value replaces them.
        layers.retain(|earlier| *key == Key::Deny && *earlier != layer);
        layers.push(layer);
        Ok(())
    }

    fn store(&mut self, key: &Key, value: &SettingValue) -> OrExpected<()> {
        let disabled = || {
            let mut list = DisabledList::default();
            list.extend(value.list()?);
            OrExpected::Ok(list)
        };
        let tools = || value.list().map(|list| list.join(","));
        let not_tools = |error| format!("expected tool names, but {error}");
        match key {
            Key::ScanForeign => self.scan_foreign = value.switch()?,
            Key::ForeignDirs => self.foreign_dirs = value.list()?,
            Key::SkillHarnesses => {
                let named =
                    value.list()?.into_iter().map(|name| SettingValue::Text(name).keyword());
                self.skill_harnesses = named.collect::<OrExpected<_>>()?;
            }
            Key::ScanCommands => self.scan_commands = value.switch()?,
            Key::ScanProject => self.scan_project = value.switch()?,
            Key::ScanPlugins => self.scan_plugins = value.switch()?,
            Key::Bundled => self.bundled = value.switch()?,
            Key::DisabledSkills => self.disabled_skills = disabled()?,
            Key::ClaudeAgents => self.claude_agents = value.switch()?,
            Key::Harnesses => {
                let names: Vec<Name> = value.list()?.into_iter().map(Name::from).collect();
                if let Some(known) = &self.known_harnesses
                    && !names.iter().all(|name| known.contains(name))
                {
                    let known: Vec<&str> = known.iter().map(Name::as_str).collect();
                    return Err(format!("expected any of {}", known.join(", ")));
                }
                self.harnesses = names;
            }
            Key::DisabledAgents => self.disabled_agents = disabled()?,
            Key::MaxAgentFiles => self.max_agent_files = value.count()?,
            Key::PluginTools(plugin) => {
                self.plugin_tools
                    .insert(plugin.clone(), ToolRule::parse_list(&tools()?).map_err(not_tools)?);
            }
            Key::AliasRole(alias) => self.models.set_role(*alias, value.keyword()?),
            Key::RoleModel(role) => self.models.set_id(*role, value.text()?),
            Key::Reach => self.reach = value.keyword()?,
            Key::Approval => self.approval = value.keyword()?,
            Key::Allow => {
                let rules = ToolRule::parse_list(&tools()?).map_err(not_tools)?;
                if rules.iter().any(|rule| rule.scope().is_some()) {
                    return Err("expected whole tools, with no scope".to_owned());
                }
                self.allow = Some(rules);
            }
            Key::Deny => {
                self.deny.extend(ToolRule::parse_denials(&tools()?).map_err(not_tools)?);
                let mut seen = std::collections::HashSet::new();
                self.deny.retain(|rule| seen.insert(rule.clone()));
            }
            Key::TrustWorkspace => self.trust_workspace = value.switch()?,
            Key::Review => self.review = value.keyword()?,
        }
        Ok(())
    }

    /// Takes `value` only as far as it restricts, and says whether it does.
    pub(crate) fn tighten(
        &mut self,
        key: &Key,
        value: &SettingValue,
        layer: Layer,
    ) -> OrExpected<bool> {
        use Key::*;
        match key {
            DisabledSkills => self.disabled_skills.extend(value.list()?),
            DisabledAgents => self.disabled_agents.extend(value.list()?),
            Deny => self.store(key, value)?,
            Allow => {
                let earlier = self.allow.clone();
                self.store(key, value)?;
                if let (Some(allowed), Some(earlier)) = (&mut self.allow, earlier) {
                    allowed.retain(|rule| earlier.contains(rule));
                }
            }
            Reach if self.reach >= value.keyword()? => self.store(key, value)?,
            Approval if self.approval >= value.keyword()? => self.store(key, value)?,
            Review if self.review >= value.keyword()? => self.store(key, value)?,
            ScanForeign | ScanProject | ScanPlugins | ScanCommands | Bundled | ClaudeAgents
            | TrustWorkspace
                if !value.switch()? =>
            {
                self.store(key, value)?;
            }
            // These would widen, or cannot be taken in part.
            Reach | Approval | Review | ScanForeign | ScanProject | ScanPlugins | ScanCommands
            | Bundled | ClaudeAgents | TrustWorkspace | ForeignDirs | SkillHarnesses
            | Harnesses | MaxAgentFiles | PluginTools(_) | AliasRole(_) | RoleModel(_) => {
                return Ok(false);
            }
        }
        // A fallback stays one, so that asking for every source does not undo it.
        if self.layers(key) != [Layer::Fallback] {
            self.layers.insert(key.clone(), vec![layer]);
        }
        Ok(true)
    }

    /// Gives `key` the value that allows least, because its real value cannot be read.
    pub(crate) fn narrow(&mut self, key: &Key) {
        match key {
            Key::ScanForeign => self.scan_foreign = false,
            Key::ForeignDirs => self.foreign_dirs.clear(),
            Key::SkillHarnesses => self.skill_harnesses.clear(),
            Key::ScanCommands => self.scan_commands = false,
            Key::ScanProject => self.scan_project = false,
            Key::ScanPlugins => self.scan_plugins = false,
            Key::Bundled => self.bundled = false,
            Key::ClaudeAgents => self.claude_agents = false,
            Key::Harnesses => self.harnesses.clear(),
            Key::PluginTools(plugin) => drop(self.plugin_tools.insert(plugin.clone(), Vec::new())),
            Key::AliasRole(alias) => self.models.set_role(*alias, Role::Weak),
            Key::Reach => self.reach = Reach::ReadOnly,
            Key::Approval => self.approval = Approval::Manual,
            Key::TrustWorkspace => self.trust_workspace = false,
            Key::Review => self.review = Review::Required,
            Key::DisabledSkills => self.disabled_skills.doubt(),
            Key::DisabledAgents => self.disabled_agents.doubt(),
            Key::MaxAgentFiles | Key::RoleModel(_) | Key::Allow | Key::Deny => return,
        }
        self.layers.insert(key.clone(), vec![Layer::Fallback]);
    }

    /// Every key, in order, including those set for single plugins.
    pub fn keys(&self) -> Vec<Key> {
        let mut keys = Vec::new();
        for key in Key::fixed() {
            keys.push(key.clone());
            // This is the last key of the `agents` table.
            if key == Key::MaxAgentFiles {
                keys.extend(self.plugin_tools.keys().cloned().map(Key::PluginTools));
            }
        }
        keys
    }

    /// The value of `key`, for display.
    pub fn value(&self, key: &Key) -> SettingValue {
        match key {
            Key::ScanForeign => self.scan_foreign.into(),
            Key::ForeignDirs => self.foreign_dirs.iter().collect(),
            Key::SkillHarnesses => self.skill_harnesses.iter().collect(),
            Key::ScanCommands => self.scan_commands.into(),
            Key::ScanProject => self.scan_project.into(),
            Key::ScanPlugins => self.scan_plugins.into(),
            Key::Bundled => self.bundled.into(),
            Key::DisabledSkills => self.disabled_skills.entries().iter().collect(),
            Key::ClaudeAgents => self.claude_agents.into(),
            Key::Harnesses => self.harnesses.iter().collect(),
            Key::DisabledAgents => self.disabled_agents.entries().iter().collect(),
            Key::MaxAgentFiles => {
                SettingValue::Number(self.max_agent_files.try_into().unwrap_or(i64::MAX))
            }
            Key::PluginTools(plugin) => self
                .plugin_tools
                .get(plugin)
                .map_or(SettingValue::Unset, |rules| rules.iter().collect()),
            Key::AliasRole(alias) => self.models.role(*alias).as_str().into(),
            Key::RoleModel(role) => self.models.id(*role).map_or(SettingValue::Unset, Into::into),
            Key::Reach => self.reach.as_str().into(),
            Key::Approval => self.approval.as_str().into(),
            Key::Allow => self.allow().map_or(SettingValue::Unset, |rules| rules.iter().collect()),
            Key::Deny => self.deny.iter().collect(),
            Key::TrustWorkspace => self.trust_workspace.into(),
            Key::Review => self.review.as_str().into(),
        }
    }

    /// Who set `key`. Only [`Key::Deny`], whose layers add up, can have several.
    pub fn layers(&self, key: &Key) -> &[Layer] {
        self.layers.get(key).map_or(&[Layer::Default], Vec::as_slice)
    }

    /// The host that they were made for.
    pub fn host(&self) -> &Host {
        &self.host
    }

    /// The config file that was looked for, whether or not it exists.
    pub fn file(&self) -> Option<&Utf8Path> {
        self.file.as_deref()
    }

    /// Chimera's `.env`, if it was looked for, whether or not it exists.
    pub fn env_file(&self) -> Option<&Utf8Path> {
        self.env_file.as_deref()
    }

    /// The folder of Chimera's skills, agents and plugins, if `CHIMERA_HOME` names one.
    pub fn data_dir(&self) -> Option<&Utf8Path> {
        self.data_dir.as_deref()
    }

    /// The problems met while loading.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether other harnesses' skills are scanned.
    pub fn scan_foreign(&self) -> bool {
        self.scan_foreign
    }

    /// The allowlist of foreign folders, as configured. Earlier entries win a name.
    pub fn foreign_dirs(&self) -> &[String] {
        &self.foreign_dirs
    }

    /// Whether the foreign scan includes active plugins.
    pub fn scan_plugins(&self) -> bool {
        self.scan_plugins
    }

    /// The harnesses whose own folders the foreign scan includes, after the allowlist.
    pub fn skill_harnesses(&self) -> &[Harness] {
        &self.skill_harnesses
    }

    /// Whether the foreign scan includes commands: Claude Code's, and those of the named harnesses.
    pub fn scan_commands(&self) -> bool {
        self.scan_commands
    }

    /// Whether the bundled skills are on.
    pub fn bundled(&self) -> bool {
        self.bundled
    }

    /// The skills, or the agents, that the owner switched off.
    pub fn disabled(&self, kind: Kind) -> &DisabledList {
        if kind == Kind::Agent { &self.disabled_agents } else { &self.disabled_skills }
    }

    /// The setting that withholds `opt_in`, unless the owner has given it.
    pub fn lacks(&self, opt_in: &OptIn) -> Option<Key> {
        let (key, is_given) = match opt_in {
            OptIn::ForeignDir(dir) => {
                (Key::ForeignDirs, self.foreign_dirs.iter().any(|listed| **listed == **dir))
            }
            OptIn::ForeignScan => (Key::ScanForeign, self.scan_foreign),
            OptIn::ProjectScan => (Key::ScanProject, self.scan_project),
            OptIn::PluginScan => (Key::ScanPlugins, self.scan_plugins),
            OptIn::CommandScan => (Key::ScanCommands, self.scan_commands),
            OptIn::Bundled => (Key::Bundled, self.bundled),
            OptIn::SkillsOf(harness) => {
                (Key::SkillHarnesses, self.skill_harnesses.contains(harness))
            }
            OptIn::ClaudeAgents => (Key::ClaudeAgents, self.claude_agents),
            OptIn::AgentsOf(harness) => {
                (Key::Harnesses, self.harnesses.contains(&harness.as_str().into()))
            }
        };
        (!is_given).then_some(key)
    }

    /// Whether Claude Code's agents and plugins' agents are read.
    pub fn claude_agents(&self) -> bool {
        self.claude_agents
    }

    /// How many files are read from one agents folder.
    pub fn max_agent_files(&self) -> usize {
        self.max_agent_files
    }

    /// By plugin, the owner's tool list for its agents that declare none. `*` is every other plugin.
    pub fn plugin_tools(&self) -> &BTreeMap<Name, Vec<ToolRule>> {
        &self.plugin_tools
    }

    /// The owner's model map.
    pub fn models(&self) -> &Models {
        &self.models
    }

    /// How far tools may reach.
    pub fn reach(&self) -> Reach {
        self.reach
    }

    /// When the owner is asked.
    pub fn approval(&self) -> Approval {
        self.approval
    }

    /// The only tools that anyone may use, if the owner has listed them.
    pub fn allow(&self) -> Option<&[ToolRule]> {
        self.allow.as_deref()
    }

    /// The tools that no one may use.
    pub fn deny(&self) -> &[ToolRule] {
        &self.deny
    }

    /// Whether repository text may enter a prompt without tainting the session.
    pub fn trust_workspace(&self) -> bool {
        self.trust_workspace
    }

    /// Whether third-party skills and agents wait for the owner to approve them.
    pub fn review(&self) -> Review {
        self.review
    }
}
