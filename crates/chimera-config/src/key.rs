use std::fmt;
use std::str::FromStr;

use chimera_model::{Alias, Cause, Conventions, Host, Name, Refusal, Role, text};

pub(crate) const TABLES: [&str; 4] = ["skills", "agents", "models", "policy"];
pub(crate) const PLUGIN_TOOLS: &str = "plugin-tools";

/// The name of a setting.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Key {
    /// `skills.scan-foreign`
    ScanForeign,
    /// `skills.foreign-dirs`
    ForeignDirs,
    /// `skills.scan-project`
    ScanProject,
    /// `skills.scan-plugins`
    ScanPlugins,
    /// `skills.bundled`
    Bundled,
    /// `skills.disabled`
    DisabledSkills,
    /// `agents.claude`
    ClaudeAgents,
    /// `agents.harnesses`
    Harnesses,
    /// `agents.disabled`
    DisabledAgents,
    /// `agents.max-files`
    MaxAgentFiles,
    /// `agents.plugin-tools.<plugin>`, where `*` stands for each plugin with no entry of its own
    PluginTools(Name),
    /// `models.haiku` and the other aliases
    AliasRole(Alias),
    /// `models.weak` and the other roles
    RoleModel(Role),
    /// `policy.reach`
    Reach,
    /// `policy.approval`
    Approval,
    /// `policy.deny`
    Deny,
    /// `policy.trust-workspace`
    TrustWorkspace,
    /// `skills.harnesses`
    SkillHarnesses,
    /// `skills.scan-commands`
    ScanCommands,
    /// `policy.allow`
    Allow,
    /// `policy.review`
    Review,
}

/// A name that is not a setting's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{written}` is not a setting{}", .nearest.as_ref().map(|key| format!("; did you mean `{key}`?")).unwrap_or_default())]
pub struct UnknownKey {
    pub(crate) written: String,
    pub(crate) nearest: Option<Key>,
}

impl Key {
    /// Every key but those of single plugins, in the order in which they are shown.
    pub(crate) fn fixed() -> impl Iterator<Item = Key> {
        use Key::*;
        [ScanForeign, ForeignDirs, SkillHarnesses, ScanProject, ScanPlugins, ScanCommands]
            .into_iter()
            .chain([Bundled, DisabledSkills])
            .chain([ClaudeAgents, Harnesses, DisabledAgents, MaxAgentFiles])
            .chain(Alias::ALL.iter().copied().map(AliasRole))
            .chain(Role::ALL.iter().copied().map(RoleModel))
            .chain([Reach, Approval, Deny, TrustWorkspace, Allow, Review])
    }

    /// The tables that lead to the key in the file, and then the key.
    pub(crate) fn path(&self) -> Vec<&str> {
        match self {
            Key::ScanForeign => vec!["skills", "scan-foreign"],
            Key::ForeignDirs => vec!["skills", "foreign-dirs"],
            Key::SkillHarnesses => vec!["skills", "harnesses"],
            Key::ScanCommands => vec!["skills", "scan-commands"],
            Key::ScanProject => vec!["skills", "scan-project"],
            Key::ScanPlugins => vec!["skills", "scan-plugins"],
            Key::Bundled => vec!["skills", "bundled"],
            Key::DisabledSkills => vec!["skills", "disabled"],
            Key::ClaudeAgents => vec!["agents", "claude"],
            Key::Harnesses => vec!["agents", "harnesses"],
            Key::DisabledAgents => vec!["agents", "disabled"],
            Key::MaxAgentFiles => vec!["agents", "max-files"],
            Key::PluginTools(plugin) => vec!["agents", PLUGIN_TOOLS, plugin.as_str()],
            Key::AliasRole(alias) => vec!["models", alias.as_str()],
            Key::RoleModel(role) => vec!["models", role.as_str()],
            Key::Reach => vec!["policy", "reach"],
            Key::Approval => vec!["policy", "approval"],
            Key::Allow => vec!["policy", "allow"],
            Key::Review => vec!["policy", "review"],
            Key::Deny => vec!["policy", "deny"],
            Key::TrustWorkspace => vec!["policy", "trust-workspace"],
        }
    }

    /// Its name within its table.
    pub(crate) fn leaf(&self) -> &str {
        self.path()[1]
    }

    /// Whether its value is a list.
    pub fn is_list(&self) -> bool {
        use Key::*;
        matches!(
            self,
            ForeignDirs
                | SkillHarnesses
                | DisabledSkills
                | Harnesses
                | DisabledAgents
                | PluginTools(_)
                | Deny
                | Allow
        )
    }

    /// Whether its value is a list of tools.
    pub(crate) fn is_tool_list(&self) -> bool {
        matches!(self, Key::Allow | Key::Deny | Key::PluginTools(_))
    }

    /// The environment variable that overrides this setting for `host`.
    pub fn variable(&self, host: &Host) -> Option<String> {
        let if_conventional =
            |ending: String| Conventions::of(host).variables.contains(&&*ending).then_some(ending);
        let ending = match self {
            Key::ScanForeign => "SKILLS_FOREIGN".to_owned(),
            Key::ClaudeAgents => "CLAUDE_AGENTS".to_owned(),
            Key::AliasRole(alias) => format!("CLAUDE_AGENT_{}", alias.as_str().to_uppercase()),
            Key::Reach => "REACH".to_owned(),
            Key::Approval => "APPROVAL".to_owned(),
            Key::Deny => "TOOL_DENYLIST".to_owned(),
            Key::TrustWorkspace => "TRUST_WORKSPACE".to_owned(),
            Key::Allow => if_conventional("TOOL_ALLOWLIST".to_owned())?,
            Key::RoleModel(Role::Top) => if_conventional("ORCHESTRATOR_MODEL".to_owned())?,
            Key::RoleModel(role) => {
                if_conventional(format!("{}_MODEL", role.as_str().to_uppercase()))?
            }
            _ => return None,
        };
        Some(host.variable(&ending))
    }
}

/// Keys take dashes or underscores, in any case.
pub(crate) fn normalize(written: &str) -> String {
    written.trim().to_ascii_lowercase().replace('_', "-")
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.path().join("."))
    }
}

impl FromStr for Key {
    type Err = UnknownKey;

    fn from_str(written: &str) -> Result<Key, UnknownKey> {
        let normal = normalize(written);
        let prefix = format!("agents.{PLUGIN_TOOLS}.");
        if normal.starts_with(&prefix) && normal.len() > prefix.len() {
            return Ok(Key::PluginTools(written.trim()[prefix.len()..].trim_matches('"').into()));
        }
        Key::fixed().find(|key| key.to_string() == normal).ok_or_else(|| {
            // Only the last part is compared: the table may be the mistake.
            let (table, leaf) = normal.split_once('.').unwrap_or(("", &normal));
            let mut keys: Vec<Key> = Key::fixed().collect();
            keys.sort_by_key(|key| key.path()[0] != table);
            let slip = text::near(leaf, keys.iter().map(Key::leaf)).first().copied();
            let resembles = |name: &str| {
                slip.map_or(name.contains(leaf) || leaf.contains(name), |slip| slip == name)
            };
            let nearest = keys.iter().find(|key| resembles(key.leaf())).cloned();
            UnknownKey { written: text::one_line(written), nearest }
        })
    }
}

impl From<UnknownKey> for Refusal {
    fn from(error: UnknownKey) -> Refusal {
        Refusal::new(Cause::NotFound, error)
    }
}
