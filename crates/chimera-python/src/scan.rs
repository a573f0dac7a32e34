//! `scan`, which turns its arguments into an `Interop`.

use std::sync::LazyLock;

use chimera_interop::fs::FileKind;
use chimera_interop::view::Refusal;
use chimera_interop::{
    Cache, Cause, Dialect, Environment, Host, Interop, Key, Kind, Plan, Root, SettingValue,
    Settings,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyMapping;

use crate::arguments::{Many, Path, Text};
use crate::catalog::Catalog;
use crate::definition::{Definition, Held};
use crate::error::{detached, invalid, raised};

/// Each scan reads the settings anew, but parses only the files that have changed.
static CACHE: LazyLock<Cache> = LazyLock::new(Cache::default);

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
    settings: Option<&Bound<'_, PyMapping>>,
) -> PyResult<Catalog> {
    // The variables are read under the interpreter's lock, so that no other thread is setting one.
    let mut environment = Environment::from_process();
    if let Some(home) = home {
        let home = home.absolute(py, &environment)?;
        environment = environment.with_home(home);
    }
    let project = project.absolute(py, &environment)?;
    let host = Host::new(host).map_err(|error| invalid(py, error))?.avoiding_harness_config();
    let definitions = definitions.map_or_else(Vec::new, |definitions| definitions.0);
    let mut builder = Interop::builder(&project)
        .host(host.clone())
        .environment(environment)
        .cache(CACHE.clone())
        .plan(plan(skill_dirs, agent_dirs, definitions));
    if all_sources {
        builder = builder.all_sources();
    }
    if let Some(touched) = touched {
        builder = builder.touched(touched.0.iter().map(|path| &path.0).collect());
    }
    if let Some(settings) = settings {
        for item in settings.items()? {
            let (key, value) = setting(&host, &item)?;
            builder = builder.argument(key, value);
        }
    }
    detached(py, || {
        let interop = builder.build();
        let fs = interop.file_system();
        let real = fs.resolve(&project).ok().filter(|real| fs.kind(real) == Some(FileKind::Folder));
        let missing =
            || Refusal::new(Cause::NotFound, format!("the project {project} is not a folder"));
        let project = real.ok_or_else(missing)?.into();
        Ok(Catalog { found: interop.scan(), interop, project })
    })
}

/// Reads one item of `settings`. A bad one is the host's mistake and not the owner's, so it raises.
fn setting(host: &Host, item: &Bound<'_, PyAny>) -> PyResult<(Key, SettingValue)> {
    let py = item.py();
    let (Text(key), value): (Text, Bound<'_, PyAny>) = item.extract()?;
    let key = key.parse::<Key>().map_err(|error| raised(py, error.into()))?;
    let value: SettingValue = if let Ok(on) = value.extract::<bool>() {
        on.into()
    } else if let Ok(number) = value.extract::<i64>() {
        number.into()
    } else if let Ok(Path(text)) = value.extract() {
        text.as_str().into()
    } else if let Ok(items) = value.extract::<Vec<Path>>() {
        items.into_iter().map(|item| item.0).collect()
    } else {
        let expected = "a bool, an int, a string or a list of strings";
        return Err(PyTypeError::new_err(format!("the value of `{key}` must be {expected}")));
    };
    Settings::new(host)
        .with(key.clone(), value.clone())
        .map_err(|error| raised(py, error.into()))?;
    Ok((key, value))
}

fn plan(
    skill_dirs: Option<Many<Path>>,
    agent_dirs: Option<Many<Path>>,
    definitions: Vec<Definition>,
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
    if definitions.is_empty() {
        return plan;
    }
    let (mut skills, mut agents) = (Vec::new(), Vec::new());
    for definition in definitions {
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
