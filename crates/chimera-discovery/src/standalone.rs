//! Loading for a host that wants only a loader, and has no name or settings to give.

use std::path::Path;

use camino::Utf8Path;
use chimera_config::{Environment, Key, SettingValue, Settings};
use chimera_fs::not_utf8;
use chimera_model::{
    Agent, Code, Diagnostic, Harness, Host, Kind, SKILL_FILE, Scope, Skill, skill_folder,
};

use crate::{Candidate, Catalog, Dialect, Discovery, Outcome, Place, PlaceState, Root, read_skill};

/// What [`scan_roots_with`] takes besides the roots.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ScanOptions {
    /// Absent for this process's.
    environment: Option<Environment>,
    switches_of: Option<Harness>,
    max_agent_files: Option<usize>,
    disabled_skills: Vec<String>,
    disabled_agents: Vec<String>,
}

impl ScanOptions {
    /// The options of [`scan_roots`].
    pub fn new() -> ScanOptions {
        ScanOptions::default()
    }

    /// Uses this home, or none, and reads neither the process's home nor its variables.
    pub fn home(self, home: Option<&Path>) -> ScanOptions {
        let environment = home.map(|home| Environment::new().with_home(home)).unwrap_or_default();
        ScanOptions { environment: Some(environment), ..self }
    }

    /// Leaves out, from every root, what the settings of `harness` switch off.
    ///
    /// Without this call, no harness's settings are read. With it, the other harnesses' settings are
    /// read too, and each applies to that harness's own folders.
    pub fn switches_of(self, harness: Harness) -> ScanOptions {
        ScanOptions { switches_of: Some(harness), ..self }
    }

    /// Switches off these skills, or agents, as the owner's `disabled` lists do. Calls add up.
    pub fn disabled(
        mut self,
        kind: Kind,
        names: impl IntoIterator<Item: AsRef<str>>,
    ) -> ScanOptions {
        let list =
            if kind == Kind::Agent { &mut self.disabled_agents } else { &mut self.disabled_skills };
        list.extend(names.into_iter().map(|name| name.as_ref().to_owned()));
        self
    }

    /// Sets how many files are read from one agents folder, which is 200 by default.
    pub fn max_agent_files(self, most: usize) -> ScanOptions {
        ScanOptions { max_agent_files: Some(most), ..self }
    }

    fn settings(&self, host: &Host) -> Settings {
        let count = |most: usize| SettingValue::Number(most.try_into().unwrap_or(i64::MAX));
        Settings::new(host)
            .overriding(self.max_agent_files.map(|most| (Key::MaxAgentFiles, count(most))))
            .overriding([
                (Key::DisabledSkills, self.disabled_skills.iter().collect()),
                (Key::DisabledAgents, self.disabled_agents.iter().collect()),
            ])
    }
}

/// Finds the skills and agents in `roots`, of which the first to have a name wins it.
///
/// A root that is relative, or that lies in `project`, holds repository files. No settings are
/// read, and `~` is this process's home. This blocks on the disk.
pub fn scan_roots(project: impl AsRef<Path>, roots: impl IntoIterator<Item = Root>) -> Catalog {
    scan_roots_with(project, roots, &ScanOptions::new())
}

/// Like [`scan_roots`], with another home, off-switches or a higher limit.
pub fn scan_roots_with(
    project: impl AsRef<Path>,
    roots: impl IntoIterator<Item = Root>,
    options: &ScanOptions,
) -> Catalog {
    let host = Host::default();
    let settings = options.settings(&host);
    let environment = options.environment.clone().unwrap_or_else(Environment::from_process);
    let mut discovery = Discovery::new(project, host, environment).with_plan(roots);
    discovery.heeds_switches = options.switches_of.is_some();
    discovery.client = options.switches_of;
    discovery.scan(&settings)
}

/// Reads one skill, with its body. `path` is its folder or its `SKILL.md`.
///
/// The path is taken as [`scan_roots`] takes a root, so a link in `project` may not lead out of
/// it. This blocks on the disk.
pub fn read_skill_at(
    project: impl AsRef<Path>,
    path: impl AsRef<Path>,
) -> Result<Skill, Diagnostic> {
    let path = Utf8Path::from_path(path.as_ref()).ok_or_else(|| not_utf8(&path))?;
    let dir = skill_folder(path).unwrap_or(path);
    let catalog = scan_roots(project, [Root::skills(dir).with_depth(0)]);
    if let Some(skill) = catalog.skills().first() {
        return read_skill(skill);
    }
    if let Some(Outcome::Rejected(reason)) = catalog.candidates().first().map(Candidate::outcome) {
        return Err(reason.clone());
    }
    // Skills further down draw a warning, but they are not why this one is missing.
    let cause = catalog.diagnostics().iter().find(|problem| problem.code() != Code::DepthLimit);
    Err(cause.cloned().unwrap_or_else(|| {
        Diagnostic::new(Code::Unreadable, "there is no skill here")
            .with_remedy(format!("give the path of a `{SKILL_FILE}`, or of its folder"))
            .with_path(path)
    }))
}

/// Reads the agent whose file is at `path`, which is absolute or relative to `project`.
///
/// Nothing says whose the file is, so it is taken for a repository's wherever it lies. For one of
/// the owner's, scan [`Root::agents`] of that file. This blocks on the disk.
pub fn read_agent_at(
    project: impl AsRef<Path>,
    path: impl AsRef<Path>,
    dialect: &'static Dialect,
) -> Result<Agent, Diagnostic> {
    let path = Utf8Path::from_path(path.as_ref()).ok_or_else(|| not_utf8(&path))?;
    // With no files to spend, a folder gives none of its agents.
    let options = ScanOptions::new().max_agent_files(0);
    let root = Root::agents(path, dialect).with_scope(Scope::Project).with_depth(1);
    let catalog = scan_roots_with(project, [root], &options);
    let place = catalog.places().first();
    let is_own = |file: &&Candidate| file.origin().path() == place.and_then(Place::dir);
    let file = catalog.candidates().first().filter(is_own);
    if let Some(agent) = file.and_then(Candidate::agent) {
        return Ok(agent.clone());
    }
    let reason = match (file.map(Candidate::outcome), place.map(Place::state)) {
        (Some(Outcome::Rejected(reason) | Outcome::Skipped(reason)), _) => Some(reason),
        (_, Some(PlaceState::Unreadable)) => catalog.diagnostics().last(),
        _ => None,
    };
    Err(reason.cloned().unwrap_or_else(|| {
        Diagnostic::new(Code::Unreadable, "there is no agent here")
            .with_remedy(format!("give the path of a `.{}` file", dialect.extension()))
            .with_path(path)
    }))
}
