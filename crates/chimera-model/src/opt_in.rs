use std::sync::Arc;

use crate::Harness;

/// Something that the owner's settings must allow before a source is searched.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum OptIn {
    /// `skills.scan-foreign` is on.
    ForeignScan,
    /// `skills.foreign-dirs` has this folder.
    ForeignDir(Arc<str>),
    /// `skills.scan-project` is on.
    ProjectScan,
    /// `skills.scan-plugins` is on.
    PluginScan,
    /// `skills.scan-commands` is on.
    CommandScan,
    /// `skills.bundled` is on.
    Bundled,
    /// `skills.harnesses` has this harness.
    SkillsOf(Harness),
    /// `agents.claude` is on.
    ClaudeAgents,
    /// `agents.harnesses` has this harness.
    AgentsOf(Harness),
}
