//! `scan`, which turns its arguments into an `Interop`.

use std::collections::BTreeMap;

use chimera_interop::{Dialect, Environment, Host, Interop, Key, Kind, Plan, Root, SettingValue};
use pyo3::prelude::*;

use crate::arguments::{Many, Path};
use crate::catalog::Catalog;
use crate::definition::{Definition, Held};
use crate::error::{detached, invalid, raised};

/// The value of a setting, as Python spells it.
#[derive(FromPyObject)]
pub(crate) enum Setting {
    Switch(bool),
    Number(i64),
    Text(String),
    List(Vec<String>),
}

impl From<Setting> for SettingValue {
    fn from(setting: Setting) -> SettingValue {
        match setting {
            Setting::Switch(on) => on.into(),
            Setting::Number(number) => number.into(),
            Setting::Text(text) => text.into(),
            Setting::List(items) => items.into(),
        }
    }
}

/// Finds the skills and agents of `project` and of the owner. A bad file gives a diagnostic.
///
/// Args:
///     project: The folder that the conversation works in.
///     host: The harness's name. `"anvil"` has `.anvil/skills`, `~/.anvil/config.toml` and
///         `ANVIL_SKILLS_FOREIGN`, and nothing of Chimera's.
///     home: Stands in for the owner's home.
///     skill_dirs: The only folders to search for skills. The first to have a name wins it. One that
///         is relative starts from `project`, and holds repository files.
///     agent_dirs: The same for agents, which are in Claude Code's format there.
///     all_sources: Switches on every source of every harness.
///     definitions: Skills and agents from memory, which outrank all files.
///     touched: The files that the conversation has worked on, for nested folders and `paths`.
///     settings: Values above the owner's own, such as `{"policy.approval": "manual"}`.
#[pyfunction]
#[pyo3(signature = (
    project = Path::current(), *, host = "chimera", home = None, skill_dirs = None, agent_dirs = None,
    all_sources = false, definitions = None, touched = None, settings = None,
))]
#[pyo3(text_signature = "(project='.', *, host='chimera', home=None, skill_dirs=None, \
    agent_dirs=None, all_sources=False, definitions=None, touched=None, settings=None)")]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub(crate) fn scan(
    py: Python<'_>,
    project: Path,
    host: &str,
    home: Option<Path>,
    skill_dirs: Option<Many<Path>>,
    agent_dirs: Option<Many<Path>>,
    all_sources: bool,
    definitions: Option<Many<Definition>>,
    touched: Option<Many<Path>>,
    settings: Option<BTreeMap<String, Setting>>,
) -> PyResult<Catalog> {
    // The variables are read under the interpreter's lock, so that no other thread is setting one.
    let mut environment = Environment::from_process();
    if let Some(home) = home {
        environment = environment.with_home(home.absolute(py)?);
    }
    let project = project.absolute(py)?;
    let mut builder = Interop::builder(&project)
        .host(Host::new(host).map_err(|error| invalid(py, error))?)
        .environment(environment)
        .plan(plan(skill_dirs, agent_dirs, definitions.unwrap_or_default()));
    if all_sources {
        builder = builder.all_sources();
    }
    if let Some(touched) = touched {
        builder = builder.touched(touched.0.iter().map(|path| &path.0).collect());
    }
    for (key, value) in settings.unwrap_or_default() {
        builder =
            builder.argument(key.parse::<Key>().map_err(|error| raised(py, error.into()))?, value);
    }
    detached(py, || {
        let interop = builder.build();
        let project = interop.file_system().resolve(&project).unwrap_or(project).into();
        Ok(Catalog { found: interop.scan(), interop, project })
    })
}

fn plan(
    skill_dirs: Option<Many<Path>>,
    agent_dirs: Option<Many<Path>>,
    definitions: Many<Definition>,
) -> Plan {
    let mut plan = Plan::standard();
    if let Some(dirs) = skill_dirs {
        let roots = dirs.0.iter().map(|dir| Root::skills(&dir.0));
        plan = replacing(plan, Kind::Skill, roots.collect());
    }
    if let Some(dirs) = agent_dirs {
        let roots = dirs.0.iter().map(|dir| Root::agents(&dir.0, Dialect::claude()));
        plan = replacing(plan, Kind::Agent, roots.collect());
    }
    if definitions.0.is_empty() {
        return plan;
    }
    let (mut skills, mut agents) = (Vec::new(), Vec::new());
    for definition in definitions.0 {
        match definition.0 {
            Held::Skill(skill) => skills.push(skill),
            Held::Agent(agent) => agents.push(agent),
        }
    }
    let in_memory = [Root::skills_in_memory(skills), Root::agents_in_memory(agents)];
    plan.edited(move |roots| drop(roots.splice(..0, in_memory.clone())))
}

fn replacing(plan: Plan, kind: Kind, own: Vec<Root>) -> Plan {
    plan.edited(move |roots| {
        roots.retain(|root| !root.holds(kind));
        roots.extend_from_slice(&own);
    })
}
