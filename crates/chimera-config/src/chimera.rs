//! What the owners of the two Chimera programs already have, besides `config.toml`.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::FileSystem;
use chimera_model::{Code, Diagnostic, Host};
use toml::de::DeValue;

use crate::env_file::EnvFile;
use crate::{Environment, Key, Layer, Settings};

const HOME: &str = "CHIMERA_HOME";
const POLICY_FILE: &str = "CHIMERA_POLICY_FILE";

const TO_TOML: &str = "move its `skills` table to config.toml";

/// The files beside `config.toml` that are not read.
const OTHER_CONFIGS: [&str; 3] = ["config.yaml", "config.yml", "config.json"];
/// The parts of the data folder that are not read: what each holds, and what to do.
const OTHER_DATA: [(&str, &str, &str); 4] = [
    ("chimera-hooks.json", "hooks", "have the host run them"),
    ("agents.json", "saved agents", "write each as a file in `agents`"),
    ("skills.json", "learned skills", "export each to a folder in `skills`"),
    ("commands", "slash commands", "move each `x.md` to `skills/x/SKILL.md`"),
];

/// Where the `.env` is. Chimera does not move it with either of its folders.
pub(crate) fn env_path(file_name: &str, environment: &Environment) -> Option<Utf8PathBuf> {
    Some(usual_dir(environment)?.join(file_name))
}

fn usual_dir(environment: &Environment) -> Option<Utf8PathBuf> {
    Some(environment.home()?.join(Host::default().folder()))
}

/// The variables that are taken from the `.env`.
pub(crate) fn variables() -> Vec<String> {
    let of_keys = Key::fixed().filter_map(|key| key.variable(&Host::default()));
    of_keys.chain([HOME, POLICY_FILE].map(String::from)).collect()
}

/// The path in the variable `name`, if it is set.
fn named_path(
    name: &str,
    environment: &Environment,
    env_file: &EnvFile,
) -> Result<Option<Utf8PathBuf>, Diagnostic> {
    const ABSOLUTE: &str = "set it to an absolute path in UTF-8";
    let unusable = |remedy: &str| {
        differs(&format!("{name} cannot be used, so what it names is not read"), remedy)
    };
    if let Some(path) = environment.dir_variable(name) {
        return path.map(Some).map_err(|_| unusable(ABSOLUTE));
    }
    let Some(value) = env_file.variable(name) else { return Ok(None) };
    let path = value.and_then(|value| environment.owners_dir(value).map_err(|_| ABSOLUTE));
    path.map(Some).map_err(|remedy| env_file.locate(name, unusable(remedy)))
}

/// The folder that `CHIMERA_HOME` names, if it is set.
pub(crate) fn data_dir(
    environment: &Environment,
    env_file: &EnvFile,
) -> Result<Option<Utf8PathBuf>, Diagnostic> {
    named_path(HOME, environment, env_file)
}

/// Whether the `.env` may move the data folder, and the policy in it, to a place that is not known.
pub(crate) fn hides_data_dir(env_file: &EnvFile) -> bool {
    env_file.variable(HOME).is_some_and(|value| value.is_err())
}

/// Where the deployment policy is, if there is one.
pub(crate) fn policy_path(
    file_name: &str,
    environment: &Environment,
    env_file: &EnvFile,
    settings: &Settings,
) -> Result<Option<Utf8PathBuf>, Diagnostic> {
    let data = settings.data_dir().map(Utf8Path::to_owned).or_else(|| usual_dir(environment));
    Ok(named_path(POLICY_FILE, environment, env_file)?.or(data.map(|dir| dir.join(file_name))))
}

/// Warns of `[storage] root`, if `table` is that and `CHIMERA_HOME` does not outrank it.
pub(crate) fn storage_root(
    name: &str,
    table: &DeValue<'_>,
    settings: &Settings,
) -> Option<Diagnostic> {
    let is_in_force =
        name == "storage" && table.get("root").is_some() && settings.data_dir.is_none();
    let problem = "`storage.root` is not read, nor are the skills and agents that it leads to";
    is_in_force.then(|| differs(problem, "set CHIMERA_HOME to that folder"))
}

fn differs(problem: &str, remedy: &str) -> Diagnostic {
    Diagnostic::new(Code::ChimeraDiffers, problem).with_remedy(remedy)
}

/// A warning for each file or folder that would give Chimera another result.
pub(crate) fn differences(
    fs: &dyn FileSystem,
    environment: &Environment,
    settings: &Settings,
) -> Vec<Diagnostic> {
    let Some(own) = environment.host_dir(&Host::default()) else { return Vec::new() };
    let moved = settings.data_dir();
    let data = moved.map(Utf8Path::to_owned).or_else(|| usual_dir(environment));
    let data = data.unwrap_or_else(|| own.clone());
    let mut warnings = Vec::new();
    let mut warn = |path: Utf8PathBuf, problem: &str, remedy: &str| {
        if fs.metadata(&path).is_ok() {
            warnings.push(differs(problem, remedy).with_path(&*path));
        }
    };
    for name in OTHER_CONFIGS {
        warn(own.join(name), "this file is not read, so its settings do not apply", TO_TOML);
    }
    for (name, holds, remedy) in OTHER_DATA {
        warn(
            data.join(name),
            &format!("this is not read, so Chimera's {holds} will not apply"),
            remedy,
        );
    }
    let is_one_folder = data == own || fs.resolve(&data).ok() == fs.resolve(&own).ok();
    if !is_one_folder {
        for name in ["skills", "agents"] {
            if moved.is_some() {
                let problem = format!("this folder is read, although Chimera reads only {HOME}");
                warn(own.join(name), &problem, &format!("move what you use of it to {data}"));
            } else {
                let problem = "this folder is not read, because CHIMERA_CONFIG_HOME replaces it";
                warn(data.join(name), problem, &format!("set {HOME} to {data}"));
            }
        }
    }
    let is_undecided = |key| settings.layers(key) == [Layer::Default];
    if is_undecided(&Key::ScanPlugins)
        || (settings.scan_plugins() && is_undecided(&Key::ScanForeign))
    {
        warn(
            moved.unwrap_or(&own).join("plugins"),
            "the skills of Chimera's plugins are off",
            "set `skills.scan-foreign` and `skills.scan-plugins` to true, or the second to false",
        );
    }
    warnings
}
